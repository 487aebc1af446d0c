package rulefile_test

import (
	"strings"
	"testing"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
)

// BenchmarkUpdate is the whole cost of an update, from JSON to summary, of an object that a shipped rule judges.
func BenchmarkUpdate(b *testing.B) {
	raw := []byte(`{"apiVersion":"source.toolkit.fluxcd.io/v1","kind":"GitRepository","metadata":{"name":"shop","namespace":"flux-system",
"uid":"0b6f6a0e-5c1d-4e57-9a3c-2f4d8e7b1a90","resourceVersion":"81723","generation":3,"creationTimestamp":"2026-01-01T00:00:00Z",
"labels":{"team":"shop"},"managedFields":[{"manager":"source-controller","fieldsV1":{` + strings.Repeat(`"f:someField":{"f:inner":{}},`, 120) + `"f:last":{}}}]},
"spec":{"interval":"1m","url":"https://git.example.com/shop.git","ref":{"branch":"main"},"timeout":"60s"},
"status":{"observedGeneration":3,"artifact":{"revision":"main@sha1:5394cb7f48332b2de7c17dd8b8384bbc84b7e738","size":91318},"conditions":[
{"type":"Ready","status":"True","reason":"Succeeded","message":"stored artifact","observedGeneration":3,"lastTransitionTime":"2026-01-01T00:00:10Z"},
{"type":"ArtifactInStorage","status":"True","reason":"Succeeded","message":"stored artifact","observedGeneration":3,"lastTransitionTime":"2026-01-01T00:00:10Z"}]}}`)
	set, err := rules.Load(rules.Options{})
	if err != nil {
		b.Fatal(err)
	}
	judge := set.Judge(health.Kind{GroupKind: health.GroupKind{Group: "source.toolkit.fluxcd.io", Kind: "GitRepository"}, Version: "v1"}, nil)
	b.SetBytes(int64(len(raw)))
	b.ReportAllocs()
	for b.Loop() {
		if summary, err := judge.JSON(raw); err != nil || summary.Verdict.Value().Phase != health.Running {
			b.Fatal(summary, err)
		}
	}
}
