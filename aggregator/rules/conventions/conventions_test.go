package conventions

import (
	"cmp"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"sigs.k8s.io/yaml"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/decode"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

const createdText = "2026-01-01T00:00:00Z"

var created = timestamp(createdText)

type testCase struct {
	Want, Kind, Reason, Message, State, Traits string
	Observed                                   int64
	Conditions                                 []string
	Spec, Status                               any
	Annotations, Labels, Columns               map[string]string
}

func loadCases(t testing.TB) (cases []testCase) {
	t.Helper()
	source, err := os.ReadFile("testdata/cases.yaml")
	if err == nil {
		err = yaml.UnmarshalStrict(source, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

var shorthand = regexp.MustCompile(`^(.+)=(\w+)(?:\((\w+)(?:: (.*))?\))?$`)

func (c *testCase) object() []byte {
	var conditions []any
	for _, condition := range c.Conditions {
		part := shorthand.FindStringSubmatch(condition)
		conditions = append(conditions, map[string]any{
			"type": part[1], "status": part[2], "reason": part[3], "message": part[4], "lastTransitionTime": createdText,
		})
	}
	if conditions != nil {
		c.Status = cmp.Or[any](c.Status, map[string]any{})
		c.Status.(map[string]any)["conditions"] = conditions
	}
	meta := map[string]any{"name": "x", "generation": 2, "creationTimestamp": createdText, "annotations": c.Annotations}
	if c.Labels != nil {
		meta["labels"] = c.Labels
	}
	raw, _ := json.Marshal(map[string]any{"metadata": meta, "spec": c.Spec, "status": c.Status}, json.Deterministic(true))
	return raw
}

func (c *testCase) schema() *rule.Schema {
	schema := new(rule.Schema)
	for name, path := range c.Columns {
		schema.Columns = append(schema.Columns, rule.Column{Name: name, JSONPath: path})
	}
	return schema
}

func judge(kind string, schema *rule.Schema, raw []byte) (rule.Finding, error) {
	conventions := New(health.GroupKind{Group: "example.com", Kind: cmp.Or(kind, "Widget")}, schema, rule.DefaultGraces())
	object, err := decode.Project(conventions.Paths()).Object(raw)
	if err != nil {
		return rule.Finding{}, err
	}
	return conventions.Judge(object), nil
}

// timeline returns the phases in the form of testdata/cases.yaml, and the last verdict.
func timeline(f rule.Finding) (string, health.Verdict) {
	var phases []string
	verdict := f.Verdict
	for _, age := range []time.Duration{0, 5 * time.Minute, 10 * time.Minute, time.Hour} {
		for _, step := range f.Later {
			if step.At <= created.Add(age) {
				verdict = step.Verdict
			}
		}
		phases = append(phases, verdict.Phase.String())
	}
	for n := len(phases); n > 1 && phases[n-1] == phases[n-2]; n-- {
		phases = phases[:n-1]
	}
	return strings.Join(phases, " "), verdict
}

func TestCases(t *testing.T) {
	traits := map[string]health.Traits{"finished": health.Finished, "queued": health.Queued}
	for _, c := range loadCases(t) {
		raw := c.object()
		f, err := judge(c.Kind, c.schema(), raw)
		if err != nil {
			t.Fatal(err)
		}
		phases, last := timeline(f)
		if phases != c.Want || f.Traits != health.HasStatus|traits[c.Traits] || f.ObservedGeneration != c.Observed ||
			last.Reason != cmp.Or(c.Reason, last.Reason) || last.Message != cmp.Or(c.Message, last.Message) || last.State != cmp.Or(c.State, last.State) {
			t.Errorf("%+v\n got %s: %+v", c, phases, f)
		}
	}
}

// A schema lets fewer fields be decoded, and maps are walked in any order. Neither may change a phase.
func TestSchemaAndMapOrderChangeNothing(t *testing.T) {
	types := map[reflect.Kind]string{reflect.Slice: "array", reflect.Map: "object"}
	for _, c := range loadCases(t) {
		raw, schema := c.object(), c.schema()
		want, _ := judge(c.Kind, schema, raw)
		if status, _ := c.Status.(map[string]any); status != nil {
			schema.Fields = map[string]string{}
			for key, value := range status {
				schema.Fields[key] = types[reflect.TypeOf(value).Kind()]
			}
		}
		for range 10 {
			if got, _ := judge(c.Kind, schema, raw); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\n got %+v\nwant %+v", raw, got, want)
			}
		}
	}
}

func TestNoStatus(t *testing.T) {
	raw := new(testCase).object()
	for _, schema := range []*rule.Schema{nil, {Status: rule.StatusDeclared}} {
		f, _ := judge("", schema, raw)
		if phases, _ := timeline(f); phases != "Pending Unknown" || f.Traits != health.HasStatus || f.ObservedGeneration != rule.NeverObserved {
			t.Errorf("schema %+v: %s, %+v", schema, phases, f)
		}
	}
	if f, _ := judge("", &rule.Schema{Status: rule.StatusPossible}, raw); f.Phase != health.Running || f.Traits != 0 {
		t.Errorf("schemaless: %+v", f)
	}
}

func TestReadyCountThatWasLeftOut(t *testing.T) {
	c := testCase{Status: map[string]any{"replicas": 2, "phase": "Running"}}
	schema := &rule.Schema{Fields: map[string]string{"phase": "string", "replicas": "integer", "readyReplicas": "integer"}}
	if f, _ := judge("", schema, c.object()); f.Phase != health.Progressing || f.Message != "0 of 2 replicas are ready" {
		t.Errorf("got %+v", f)
	}
}

func TestSince(t *testing.T) {
	const later = "2026-02-01T00:00:00Z"
	for status, want := range map[string]health.Time{
		`{"conditions":[{"type":"Ready","status":"True","lastTransitionTime":"` + later + `"}]}`:                                              timestamp(later),
		`{"phase":"Succeeded","finishedAt":"` + later + `"}`:                                                                                  timestamp(later),
		`{"conditions":[{"type":"Progressing","status":"True","lastTransitionTime":"` + createdText + `","lastUpdateTime":"` + later + `"}]}`: timestamp(later),
		// A deadline counted from creation would fail an old object at once.
		`{"phase":"Updating"}`:             0,
		`{"replicas":2,"readyReplicas":1}`: 0,
	} {
		raw := `{"metadata":{"creationTimestamp":"` + createdText + `"},"status":` + status + `}`
		if f, _ := judge("", nil, []byte(raw)); f.Since != want {
			t.Errorf("%s: since %v, want %v", status, f.Since.Std(), want.Std())
		}
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"TLSCertNotFound": "tls cert not found", "HEALTH_OK": "health ok", "ResourcesUpToDate": "resources uptodate",
		"ImagePullBackOff": "image pull backoff", "timed out, é 3x": "timedout x", "": "",
	} {
		if got := strings.Join(split(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func crdWith(version string) []byte {
	raw, _ := yaml.YAMLToJSON([]byte(`spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets, shortNames: [w]},
  versions: [{name: v1, ` + version + `}]}`))
	return raw
}

func TestParseCRD(t *testing.T) {
	const keeps, subresource = "x-kubernetes-preserve-unknown-fields: true", ", subresources: {status: {}}"
	root := func(schema string) string { return "schema: {openAPIV3Schema: {" + schema + "}}" }
	status := func(schema string) string { return root("properties: {status: {type: object, " + schema + "}}") }
	for version, want := range map[string]rule.Schema{
		root("properties: {spec: {}}"):               {Status: rule.StatusImpossible},
		root("properties: {spec: {}}") + subresource: {Status: rule.StatusImpossible},
		status("") + subresource:                     {Status: rule.StatusImpossible},
		root(keeps):                                  {Status: rule.StatusPossible},
		status(keeps):                                {Status: rule.StatusPossible},
		root(keeps) + subresource:                    {Status: rule.StatusDeclared},
		status(keeps + ", properties: {a: {}}"):      {Status: rule.StatusDeclared},
		status("properties: {a: {type: array}}") + ", additionalPrinterColumns: [{name: A, jsonPath: .a}]": {
			Status: rule.StatusDeclared, Fields: map[string]string{"a": "array"}, Columns: []rule.Column{{Name: "A", JSONPath: ".a"}}},
	} {
		wantCRD := CRD{
			GroupKind: health.GroupKind{Group: "example.com", Kind: "Widget"}, Plural: "widgets", ShortNames: []string{"w"},
			Versions: map[string]*rule.Schema{"v1": &want},
		}
		if got, err := ParseCRD(crdWith(version)); err != nil || !reflect.DeepEqual(got, wantCRD) {
			t.Errorf("%s: got %+v, %+v, %v", version, got, got.Versions["v1"], err)
		}
	}
	if _, err := ParseCRD([]byte(`{"spec":{}}`)); err == nil {
		t.Error("a CRD without names was accepted")
	}
}

func FuzzConventions(f *testing.F) {
	crd := crdWith("additionalPrinterColumns: [{name: Ready, jsonPath: .status.a.b}]")
	for _, c := range loadCases(f) {
		f.Add(c.Kind, crd, c.object())
	}
	f.Fuzz(func(t *testing.T, kind string, rawCRD, raw []byte) {
		crd, _ := ParseCRD(rawCRD)
		first, err := judge(kind, crd.Versions["v1"], raw)
		if err != nil {
			return
		}
		if again, _ := judge(kind, crd.Versions["v1"], raw); first.Phase == 0 || !reflect.DeepEqual(first, again) {
			t.Errorf("first %+v\nthen %+v", first, again)
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	c := testCase{
		Spec: map[string]any{"replicas": 3}, Conditions: []string{"Ready=True(Serving: all is well)", "Synced=True(Done)", "Degraded=False"},
		Status: map[string]any{"observedGeneration": 2, "phase": "Running", "replicas": 3, "readyReplicas": 3, "url": "https://example.com"},
	}
	conventions := New(health.GroupKind{Kind: "Widget"}, nil, rule.DefaultGraces())
	projection, raw := decode.Project(conventions.Paths()), c.object()
	object, _ := projection.Object(raw)
	b.Run("decode", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			_, _ = projection.Object(raw)
		}
	})
	b.Run("judge", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			conventions.Judge(object)
		}
	})
}
