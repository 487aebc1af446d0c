package manifest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

// outline gives "line kind/name" for each object, and the text of each error.
func outline(paths []string, input string) []string {
	var got []string
	for d, err := range Objects(paths, strings.NewReader(input)) {
		if err != nil {
			got = append(got, err.Error())
		} else {
			got = append(got, fmt.Sprintf("%d %s/%s", d.Line, d.Kind, d.Name))
		}
	}
	return got
}

func podYAML(name string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata:\n  name: " + name + "\n"
}
func podJSON(name string) string {
	return `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"` + name + `"}}`
}

const notObject = "not a Kubernetes object: "

var forms = []struct {
	name, input string
	want        []string
}{
	{"empty", "", nil},
	{"helm template", "---\n# Source: a.yaml\n---\n\n--- # b\n" + podYAML("a") + "...\n%YAML 1.2\n---\nnull\n---\n" + podYAML("b"),
		[]string{"6 Pod/a", "15 Pod/b"}},
	{"CRLF and BOM", strings.ReplaceAll("\uFEFF"+podYAML("a")+"---\n"+podYAML("b"), "\n", "\r\n"), []string{"1 Pod/a", "6 Pod/b"}},
	{"CR", strings.ReplaceAll("# c\n"+podYAML("a")+"---\n"+podYAML("b"), "\n", "\r"), []string{"2 Pod/a", "7 Pod/b"}},
	{"appended file with a BOM", podYAML("a") + "\uFEFF---\n" + podYAML("b"), []string{"1 Pod/a", "6 Pod/b"}},
	{"marker inside a block scalar", podYAML("a") + "data: |\n  ---\n  x\n", []string{"1 Pod/a"}},
	{"Markdown fences", "```yaml\n" + podYAML("a") + "```\n```json\n" + podJSON("b") + "\n```", []string{"2 Pod/a", "8 Pod/b"}},
	{"flow style", "---\n{\n  apiVersion: \"v1\",\n  kind: \"Pod\",\n  metadata: {name: \"a\",},\n}\n", []string{"2 Pod/a"}},
	{"JSON Lines", podJSON("a") + "\n\n" + podJSON("b") + podJSON("c"), []string{"1 Pod/a", "3 Pod/b", "3 Pod/c"}},
	{"JSON among YAML", "--- " + podJSON("a") + "\n# c\n---\n" + podYAML("b"), []string{"1 Pod/a", "4 Pod/b"}},
	{"JSON array", "[\n" + podJSON("a") + ",\n" + podJSON("b") + "\n]", []string{"2 Pod/a", "3 Pod/b"}},
	{"YAML sequence", "- " + podJSON("a") + "\n- " + podJSON("b"), []string{"1 Pod/a", "2 Pod/b"}},
	{"list of lists", `{"kind":"List","items":[{"items":[` + podJSON("a") + `],"kind":"List"},null]}`, []string{"1 Pod/a"}},
	{"empty lists", "kind: List\nitems: []\n---\nkind: PodList\nitems: null\n", nil},
	{"typed list, kind last", "apiVersion: v1\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\nkind: PodList\n", []string{"3 Pod/a", "4 Pod/b"}},
	{"object named like a list", "apiVersion: x.io/v1\nitems: [a, {b: c}]\nkind: AllowList\nmetadata: {name: a}\n", []string{"1 AllowList/a"}},
	{"generateName", "apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: run-}", []string{"1 Job/run-"}},
	{"cluster-info dump", `{
    "kind": "PodList",
    "apiVersion": "v1",
    "items": [
        {"metadata": {"name": "a"}}
    ]
}
==== START logs for container c of pod n/a ====
` + podJSON("logged") + `
---
no newline==== END logs for container c of pod n/a ====
` + podYAML("b") + "==== START logs for container c of pod n/b ====\n", []string{"5 Pod/a", "12 Pod/b"}},

	{"broken YAML", podYAML("a") + "---\na: b\nc: d: e\n---\n" + podYAML("b"),
		[]string{"1 Pod/a", "stdin:7: invalid YAML: mapping values are not allowed in this context", "9 Pod/b"}},
	{"broken JSON", podJSON("a") + "\n{\"a\":\n x}\n{\"a\":{\"b\":1\n" + podJSON("b"), []string{
		"1 Pod/a", "stdin:3: invalid JSON: invalid character 'x' at start of value", "stdin:4: the JSON that starts here is cut short", "5 Pod/b"}},
	{"list cut short", "apiVersion: v1\nitems:\n- " + podJSON("a"), []string{"3 Pod/a", "stdin:1: " + notObject + "it has no kind"}},
	{"missing marker", podYAML("a") + podYAML("b"), []string{`stdin:5: "apiVersion" appears twice; is a --- missing between two documents?`}},
	{"key with two values", podYAML("a") + "  name: a\n  name: b\n", []string{`stdin:6: "name" appears twice in one mapping`}},
	{"template", podYAML("{{ .Name }}"), []string{"stdin:4: a key is not a string; is this a template that was never rendered?"}},
	{"tab", podYAML("a") + "spec:\n\tx: y\n", []string{"stdin:6: invalid YAML: found character that cannot start any token; a line is indented with a tab"}},
	{"no-break space", "apiVersion:\u00a0v1\nkind: Pod\n", []string{
		"stdin:2: invalid YAML: mapping values are not allowed in this context; a no-break space stands where a space should"}},
	{"mistyped kind", strings.Replace(podYAML("a"), "Pod", "pod", 1) + "---\n{apiVersion: x.io/v1, kind: db, metadata: {name: b}}", []string{
		`stdin:1: "pod" is not a kind of "v1": a kind is one word, and its letter case matters`, "6 db/b"}},
	{"table", "NAME READY\nweb 1/1\n", []string{"stdin:1: " + errNotMapping.Error()}},
	{"items that are no objects", "kind: List\nitems:\n- 7\n- metadata: {name: a}\n",
		[]string{"stdin:3: " + errNotMapping.Error(), "stdin:4: " + notObject + "it has no kind"}},
	{"alias cycle", "a: &a [*a]", []string{"stdin:1: " + errAliases.Error()}},
	{"merge cycle", "a: &a {<<: *a}", []string{"stdin:1: " + errAliases.Error()}},
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		if diff := cmp.Diff(form.want, outline([]string{"-"}, form.input)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", form.name, diff)
		}
	}
}

func TestYAMLValues(t *testing.T) {
	for input, want := range map[string]string{
		"a: &a {x: 1, z: 2}\nb: {<<: [*a, {w: 3, x: 9}], z: 4}":     `{"a":{"x":1,"z":2},"b":{"z":4,"x":1,"w":3}}`,
		"c: [{status: True}, {status: false}, {status: Unknown}]":   `{"c":[{"status":"True"},{"status":"False"},{"status":"Unknown"}]}`,
		"a: [yes, 'yes', Off, ~, 0x10, 1.5, 1e3, .inf, !!str 1]":    `{"a":[true,"yes",false,null,16,1.5,1000,".inf","1"]}`,
		"a: [2026-01-02T03:04:05Z, 2026-01-02 03:04:05+00:00]":      `{"a":["2026-01-02T03:04:05Z","2026-01-02T03:04:05Z"]}`,
		"metadata: {labels: {v: 1.10, b: true}, name: 7, other: 2}": `{"metadata":{"labels":{"v":"1.10","b":"true"},"other":2,"name":"7"}}`,
	} {
		var got []string
		for d, err := range Documents("f", strings.NewReader(input)) {
			value := jsontext.Value(d.JSON).Clone()
			if err != nil || value.Compact() != nil {
				t.Fatalf("%s: %s, %v", input, d.JSON, err)
			}
			got = append(got, string(value))
		}
		if len(got) != 1 || got[0] != want {
			t.Errorf("%s:\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	deep, long := strings.Repeat("[", MaxDepth+1), strings.Repeat("x", MaxSize+1<<17)
	for name, test := range map[string]struct {
		input string
		want  error
	}{
		"alias bomb": {bomb, errAliases},
		"deep YAML":  {"a: " + deep, errTooDeep},
		"deep JSON":  {`{"a":` + deep, errTooDeep},
		"long YAML":  {"a: " + long, errTooLarge},
		"long JSON":  {`{"a":"` + long + `"}`, errTooLarge},
	} {
		got := outline([]string{"-"}, test.input+"\n---\n"+podYAML("next"))
		if len(got) != 2 || !strings.HasSuffix(got[0], test.want.Error()) || !strings.HasSuffix(got[1], "Pod/next") {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}

// A list too long to parse whole gives what its items would give by themselves.
func TestLongListsAreCutFaithfully(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	awkward := []string{"- a\n- b\n", "---\nitems:\n", "# no comment", "\n\n", "yes", "1e3", "{\"a\":\n1}", strings.Repeat("long words ", 4000)}
	var items, want []any
	for i := range 2 * spoolPlain / 12000 {
		spec := []any{awkward[random.IntN(len(awkward))], map[string]any{"items": []any{awkward[random.IntN(len(awkward))]}}}
		metadata := map[string]any{"name": fmt.Sprint("p", i)}
		items = append(items, map[string]any{"metadata": metadata, "spec": spec})
		want = append(want, map[string]any{"metadata": metadata, "spec": spec, "apiVersion": "v1", "kind": "Pod"})
	}
	asJSON, _ := json.Marshal(map[string]any{"apiVersion": "v1", "items": items, "kind": "PodList"}, json.Deterministic(true), jsontext.Multiline(true))
	asYAML, _ := yaml.JSONToYAML(asJSON)
	for _, input := range []string{string(asJSON), string(asYAML)} {
		lines := strings.Split(input, "\n")
		var got []any
		for d, err := range Documents("f", strings.NewReader(input)) {
			var object any
			if err != nil || json.Unmarshal(d.JSON, &object) != nil {
				t.Fatalf("%.100s, %v", d.JSON, err)
			}
			if start := strings.Join(lines[d.Line-1:d.Line+2], ""); !strings.Contains(start, d.Name) {
				t.Fatalf("%s is not on line %d", d.Name, d.Line)
			}
			got = append(got, object)
		}
		if !cmp.Equal(want, got) {
			t.Errorf("%d objects differ from the %d written as %.20q", len(got), len(want), input)
		}
	}
}

func TestLongListKeepsLinesAndAnchors(t *testing.T) {
	padding := "  - {apiVersion: v1, kind: Pod, metadata: {name: big}, pad: " + strings.Repeat("x", wholeList) + "}\n"
	for input, want := range map[string][]string{
		"items:\n" + padding + "  - a: b: c\n  - " + podJSON("a") + "\nkind: List\nkind: Other\n": {
			"2 Pod/big", "stdin:3: invalid YAML: mapping values are not allowed in this context", "4 Pod/a",
			`stdin:6: "kind" appears twice; is a --- missing between two documents?`},
		"kind: List\nitems:\n  - &a " + podJSON("a") + "\n" + padding + "  - *a\n": {"3 Pod/a", "4 Pod/big", "5 Pod/a"},
	} {
		if diff := cmp.Diff(want, outline([]string{"-"}, input)); diff != "" {
			t.Error(diff)
		}
	}
}

// endless is a list that never ends, so only a reader that streams yields anything.
type endless struct{ item, rest string }

func (e *endless) Read(p []byte) (int, error) {
	if e.rest == "" {
		e.rest = e.item
	}
	n := copy(p, e.rest)
	e.rest = e.rest[n:]
	return n, nil
}

func TestStreams(t *testing.T) {
	for _, input := range []*endless{
		{rest: `{"items":[`, item: podJSON("a") + ","},
		{rest: "items:\n", item: "- " + podJSON(strings.Repeat("a", 999)) + "\n"},
		{item: podJSON("a") + "\n"},
		{item: "---\n" + podYAML(strings.Repeat("a", 999))},
	} {
		for d, err := range Objects([]string{"-"}, input) {
			if err != nil || d.Kind != "Pod" {
				t.Errorf("%q: got %v, %v", input.item, d, err)
			}
			break
		}
	}
}

func TestDirectory(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a.yaml": podYAML("a"), "sub/b.JSON": podJSON("b"), "sub/logs.txt": "text", ".git/c.yaml": podYAML("c"),
		"values.yaml": "replicas: 2", "patch.yaml": "- add\n", "z.yml": "metadata: {name: z}", "empty/README": "",
		"kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	want := []string{
		"1 Pod/a", "1 Pod/b", "z.yml:1: " + notObject + "it has no kind",
		"values.yaml:1: " + notObject + "it has no kind", "open absent: no such file or directory",
		"empty: holds no file that ends in .yaml, .yml, .json, .jsonl, .ndjson",
	}
	if diff := cmp.Diff(want, outline([]string{".", "values.yaml", "absent", "empty"}, "")); diff != "" {
		t.Error(diff)
	}
}

func FuzzDocuments(f *testing.F) {
	for _, form := range forms {
		f.Add(form.input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for d, err := range Documents("f", strings.NewReader(input)) {
			if err != nil {
				if !strings.HasPrefix(err.Error(), "f:") {
					t.Errorf("an error without a place: %v", err)
				}
			} else if !jsontext.Value(d.JSON).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) || d.Line < 1 {
				t.Errorf("line %d: %s", d.Line, d.JSON)
			}
		}
	})
}

func BenchmarkDocuments(b *testing.B) {
	var env []any
	for i := range 60 {
		env = append(env, map[string]any{"name": fmt.Sprint("VARIABLE_", i), "value": "a value of ordinary length"})
	}
	pod, _ := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": "a"}, "spec": env})
	list := jsontext.Value(`{"apiVersion":"v1","items":[` + strings.Repeat(string(pod)+",", 2000) + `null],"kind":"List"}`)
	asYAML, _ := yaml.JSONToYAML(list)
	_ = list.Indent()
	for name, input := range map[string]string{"JSON": string(list), "YAML": string(asYAML)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			b.ReportAllocs()
			for b.Loop() {
				for _, err := range Documents("f", strings.NewReader(input)) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
