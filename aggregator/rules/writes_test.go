package rules

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

func TestWritesAreDated(t *testing.T) {
	at := func(second int, subresource string) string {
		return fmt.Sprintf(`{"time":"1970-01-01T00:00:%02dZ","subresource":%q,"fieldsV1":{"time":"2030-01-01T00:00:00Z"}}`, second, subresource)
	}
	list := func(entries ...string) string { return "[" + strings.Join(entries, ",") + "]" }
	for fields, want := range map[string][2]health.Time{
		list(at(20, ""), at(10, ""), at(30, "status")): {20, 30},
		list(at(10, "status"), at(20, "")):             {20, 20},
		list(at(10, ""), at(20, "scale")):              {20, 20},
		list(at(10, ""), `{"subresource":"scale"}`):    {10, 10},
		list(at(10, "status")):                         {0, 10},
		list(at(10, ""), `{"manager":"undated"}`):      {},
		list(at(10, ""), `{"time":"noon"}`):            {},
		list(at(10, ""), `{"time":7}`, `[]`):           {},
		`null`:                                         {},
		`{"odd":true}`:                                 {},
	} {
		for _, j := range []*Judge{judgeOf("apps", "v1", "Deployment"), judgeOf("example.com", "v1", "Widget")} {
			s := must(j.JSON([]byte(`{"metadata":{"managedFields":` + fields + `,"name":"a"}}`)))
			if got := [2]health.Time{s.Edited, s.Written}; got != want || s.Verdict.Value().Reason == "Unreadable" {
				t.Errorf("%v with %s: got %v and %v, want %v", j.kind.GroupKind, fields, got, s.Verdict.Value(), want)
			}
		}
	}
}

func TestPodsWritesAreNotRead(t *testing.T) {
	j, pod := judgeOf("", "v1", "Pod"), runningPod()
	pod.ManagedFields[0].Time = new(metav1.Unix(10, 0))
	for _, s := range []*health.Summary{must(j.Proto(must(pod.Marshal()))), must(j.JSON(must(json.Marshal(pod))))} {
		if s.Edited != 0 || s.Written != 0 || s.Name != pod.Name {
			t.Errorf("%s was edited at %d and written at %d", s.Name, s.Edited, s.Written)
		}
	}
}

func TestAGenerationIsAssumedWhereACustomStatusNamesNone(t *testing.T) {
	const ready = `"conditions":[{"type":"Ready","status":"True"}]`
	for _, c := range []struct {
		group, kind, status string
		want                bool
	}{
		{"example.com", "Widget", ready, true},
		{"example.com", "Widget", ready + `,"observedGeneration":2`, false},
		{"example.com", "Widget", ready + `,"observedGeneration":1`, false},
		{"example.com", "Widget", `"conditions":[{"type":"Ready","status":"True","observedGeneration":2}]`, false},
		{"carto.run", "Workload", ready, true},
		{"carto.run", "Workload", ready + `,"observedGeneration":2`, false},
		{"flink.apache.org", "FlinkDeployment", `"observedGeneration":2`, false},
		{"argoproj.io", "ArgoCD", `"phase":"Available"`, true},
		{"kueue.x-k8s.io", "ClusterQueue", `"conditions":[{"type":"Active","status":"True","observedGeneration":2}]`, false},
		{"batch", "Job", `"active":1`, false},
		{"", "ConfigMap", "", false},
	} {
		s := must(judgeOf(c.group, "v1", c.kind).JSON([]byte(`{"metadata":{"name":"a","generation":2},"status":{` + c.status + `}}`)))
		if got := s.Traits.Has(health.GenerationAssumed); got != c.want {
			t.Errorf("%s with {%s}: assumed is %v", c.kind, c.status, got)
		}
	}
}
