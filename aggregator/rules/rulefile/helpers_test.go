package rulefile

import (
	"os"
	"path/filepath"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/decode"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

const widgetHead = "apiVersion: example.com/v1\nkind: Widget\n"

var widget = health.Kind{GroupKind: health.GroupKind{Group: "example.com", Kind: "Widget"}, Version: "v1"}

var defaultGraces = rule.DefaultGraces()

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func setOf(t testing.TB, text string) *Set {
	t.Helper()
	specs, err := parseChecked("rules.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return &Set{files: []*file{{specs: func() []*spec { return specs }}}}
}

func widgetRule(t testing.TB, body string) *Rule {
	t.Helper()
	return setOf(t, widgetHead+body).For(widget, nil, defaultGraces)
}

// project reads paths of the object web/w, at generation 2, whose other fields are the YAML in body.
func project(t testing.TB, paths []rule.Path, body string) *rule.Object {
	t.Helper()
	raw, err := yaml.YAMLToJSON([]byte(widgetHead +
		"metadata: {name: w, namespace: web, generation: 2, creationTimestamp: '1970-01-01T00:00:10Z', labels: {a.b/c: d}}\n" + body))
	if err != nil {
		t.Fatal(err)
	}
	object, err := decode.Project(paths).Object(raw)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// judge gives the rule only the paths that it asks for, as a real judge does.
func judge(t testing.TB, r *Rule, body string) rule.Finding {
	t.Helper()
	return r.Judge(project(t, r.Paths(), body))
}

type verdictCase struct {
	object          string
	phase           health.Phase
	reason, message string
}

func checkVerdicts(t *testing.T, r *Rule, cases []verdictCase) {
	t.Helper()
	for _, c := range cases {
		if got := judge(t, r, c.object); got.Phase != c.phase || got.Reason != c.reason || c.message != "" && got.Message != c.message {
			t.Errorf("%s\n got %v %s %q\nwant %v %s %q", c.object, got.Phase, got.Reason, got.Message, c.phase, c.reason, c.message)
		}
	}
}
