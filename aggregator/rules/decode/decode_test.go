package decode_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevitals/kubevitals/aggregator/rules/decode"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type fields = map[string]any

func TestProjection(t *testing.T) {
	const object = `{"kind":"K","spec":{"n":3,"f":0.5,"big":1e30,"s":"a\nb","t":true,"z":null},
		"metadata":{"name":"x","generation":2,"labels":{"a":"b"},"managedFields":[{"f":{}}]},
		"st\u0061tus":{"conditions":[{"type":"A","reason":"R"},7,{}],"odd":"text"}}`
	spec := fields{"n": int64(3), "f": 0.5, "big": 1e30, "s": "a\nb", "t": true, "z": nil}
	for name, c := range map[string]struct {
		paths []rule.Path
		want  fields
	}{
		"nothing":            {nil, fields{}},
		"a subtree":          {[]rule.Path{{"spec"}}, fields{"spec": spec}},
		"the wider wins":     {[]rule.Path{{"spec", "n"}, {"spec"}, {"spec", "f"}}, fields{"spec": spec}},
		"an empty parent":    {[]rule.Path{{"spec", "absent"}, {"absent", "too"}}, fields{"spec": fields{}}},
		"into the metadata":  {[]rule.Path{{"metadata", "labels"}}, fields{"metadata": fields{"labels": fields{"a": "b"}}}},
		"odd is not missing": {[]rule.Path{{"status", "odd", "x"}}, fields{"status": fields{"odd": "text"}}},
		"through a list": {
			[]rule.Path{{"status", "conditions", "type"}},
			fields{"status": fields{"conditions": []any{fields{"type": "A"}, int64(7), fields{}}}},
		},
	} {
		raw := []byte(object)
		got, err := decode.Project(c.paths).Object(raw)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		clear(raw)
		if diff := cmp.Diff(c.want, got.Fields); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if got.Meta.Name != "x" || got.Meta.Generation != 2 || got.Meta.Labels.Get("a") != "b" {
			t.Errorf("%s: metadata is %+v", name, got.Meta)
		}
	}
}

func TestProjectionRefusesWhatIsNotOneObject(t *testing.T) {
	deep := `{"a":` + strings.Repeat("[", 20000)
	for _, raw := range []string{``, `[]`, `null`, `{"a":`, `{"a":[1,}`, `{} {}`, `{"metadata":3}`, deep} {
		if _, err := decode.Project([]rule.Path{{}}).Object([]byte(raw)); err == nil {
			t.Errorf("%.20q was accepted", raw)
		}
	}
}

func TestCompileRefusesAViewThatDoesNotFit(t *testing.T) {
	type misspelt struct {
		Status struct {
			Phase string `json:"phaze"`
		} `json:"status"`
	}
	type mistyped struct {
		Status struct {
			Phase int32 `json:"phase"`
		} `json:"status"`
	}
	for _, view := range []any{new(misspelt), new(mistyped)} {
		if _, err := decode.Compile(view, corev1.Pod{}); err == nil {
			t.Errorf("%T compiled", view)
		}
	}
	plan, err := decode.Compile(new(rule.Header), corev1.Pod{})
	if err != nil {
		t.Fatal(err)
	}
	if plan.Read(nil, new(misspelt)) == nil {
		t.Error("a plan filled a view of another type")
	}
}
