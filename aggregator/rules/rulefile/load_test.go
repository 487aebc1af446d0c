package rulefile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

func TestBadRulesNameFileLineAndReason(t *testing.T) {
	bomb := "cases:\n  - &a0 {when: 'true', phase: Running}\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("  - &a%d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	const sides = "multiMatch:\n  unhealthy: {matchConditions: [{type: A, status: B}]}\n  healthy: "
	for body, want := range map[string]string{
		"alwaysHealty: {}":                      `3: unknown key "alwaysHealty"`,
		"kind: Other":                           `3: "kind" is given twice`,
		"":                                      "1: the rule says nothing",
		"group: example.com\ncurrent: a":        "1: a rule needs either apiVersion or group",
		"alwaysHealthy: false":                  "3: write alwaysHealthy: {}",
		"alwaysHealthy: {}\ncurrent: a":         "4: a rule takes one of",
		"failed: a":                             "1: inProgress and failed need current",
		"current:":                              "3: expected a single value",
		"current: !has(a.b)":                    "3: YAML reads",
		"current: ! has(a.b)":                   "3: YAML reads",
		"current: |\n  a &&\n  b +* c":          "5: ",
		"current: a.exsts(x, x)":                "3: unknown function exsts",
		"current: " + strings.Repeat("a", 5000): "3: expression code point size exceeds limit",
		"current: " + strings.Repeat("(-", 200) + "a":         "3: ",
		"current: a.matches('(')":                             "3: error parsing regexp",
		"cases: [\n\tx: {":                                    "4: ",
		"current: !has(a.b) || c":                             "3: did not find expected comment or line break; YAML reads",
		"cases: []":                                           "3: cases is empty",
		"cases:\n- {when: staus.x, phase: Running}":           "4: undeclared reference to 'staus'",
		"cases:\n- {when: text(spec.x), phase: Running}":      `4: "text(spec.x)" gives string, not true or false`,
		"cases:\n- {when: text(spec.x) == 1, phase: Running}": "4: found no matching overload",
		"cases:\n- when: \"[1]" + strings.Repeat(".map(l, {l: l})", 22) + " == []\"\n  phase: Running": "4: the keys of a map must be literals",
		"cases:\n- {phase: Healthy}":                           `4: "Healthy" is not one of Degraded,`,
		"cases:\n- {when: 'true'}":                             "4: a case needs a phase",
		"cases:\n- {phase: Running}\n- {phase: Failed}":        "5: this case is never reached",
		"cases:\n- {condition: A!=True, phase: Running}":       "4: write a condition as",
		"cases:\n- {condition: A=Flase, phase: Running}":       "4: write a condition as",
		"cases:\n- {stateIn: A, phase: Running}":               "4: stateIn needs the rule's stateFrom",
		"cases:\n- {phase: Running, after: 5m}":                "4: after and becomes go together",
		"cases: {phase: Pending, after: 5m, becomes: Failed}":  "3: after needs a time to count from",
		"states: [A]\ncases:\n- {state: B, phase: Running}":    `5: state "B" is not in states`,
		"progressDeadline: 300":                                `3: "300" is not a positive duration`,
		"children: [{kind: Pod}]":                              "3: an entry of children needs either refs or labels",
		"children: &loop [*loop]":                              "3: nested more than",
		"multiMatch: {healthy: {}}":                            "3: each side of multiMatch",
		sides + "{matchFields: [{key: a, operator: In}]}":      "5: operator In needs values",
		sides + "{matchFields: {key: 'a[', operator: Exists}}": "5: key is not a JSONPath",
		"current: a\n---\n" + widgetHead + "current: b":        "5: Widget.example.com already has a rule at ",
		"current: a\n---\napiVersion: example.com\nkind: A":    `5: "example.com" is not an apiVersion`,
		"current: a\n---\ngroup: example.com/v1\nkind: A":      `5: "example.com/v1" is not an API group`,
		bomb: "4: with its aliases expanded",
	} {
		path := write(t, filepath.Join(t.TempDir(), "bad.yaml"), widgetHead+body)
		if _, err := Load([]string{path}); err == nil || !strings.HasPrefix(err.Error(), path+":"+want) {
			t.Errorf("%.80s\n got %.200v\nwant %s", body, err, want)
		}
	}
}

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "big.yaml"), strings.Repeat("#\n", maxFileBytes))
	if _, err := Load([]string{path}); err == nil || !strings.Contains(err.Error(), "big.yaml") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyADeliberatelyEmptyFileLoads(t *testing.T) {
	for text, loads := range map[string]bool{"": false, "\r\n": false, "rules: []": true, "# none yet": true} {
		if _, err := Load([]string{write(t, filepath.Join(t.TempDir(), "rules.yaml"), text)}); (err == nil) != loads {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestLayoutsGiveTheSameRule(t *testing.T) {
	const one = "{apiVersion: example.com/v1, kind: Widget, singleConditionType: Ready}"
	block := widgetHead + "singleConditionType: Ready\n"
	want := setOf(t, one).For(widget, nil, defaultGraces).Fingerprint()
	for _, text := range []string{
		block, "- " + one, "rules: [" + one + "]", "---\n# note\n---\n" + block + "---\n", "\ufeff" + strings.ReplaceAll(block, "\n", "\r\n"),
		`{"apiVersion": "example.com/v1", "kind": "Widget", "singleConditionType": "Ready"}`,
	} {
		set, err := Load([]string{filepath.Dir(write(t, filepath.Join(t.TempDir(), "rules.yaml"), text))})
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if r := set.For(widget, nil, defaultGraces); r == nil || r.Fingerprint() != want {
			t.Errorf("%q gives another rule", text)
		}
	}
	if setOf(t, strings.Replace(one, "Ready", "Synced", 1)).For(widget, nil, defaultGraces).Fingerprint() == want {
		t.Error("another rule has the same fingerprint")
	}
}

func TestTheClosestRuleWins(t *testing.T) {
	set := setOf(t, `
- &base {name: any, group: "*", kind: "*", alwaysHealthy: {}}
- {<<: *base, name: column, column: Lamp}
- {<<: *base, name: suffix, group: "*.example.com"}
- {<<: *base, name: group, group: a.example.com}
- {<<: *base, name: kind, group: "*.example.com", kind: [Widget, Gadget]}
- {name: v1, apiVersion: b.example.com/v1, kind: Widget, alwaysHealthy: {}}
- {name: v2, apiVersion: b.example.com/v2, kind: Widget, alwaysHealthy: {}}
`)
	for _, c := range []struct{ group, version, kind, column, want string }{
		{"other.org", "v1", "A", "", "any"},
		{"other.org", "v1", "A", "LAMP", "column"},
		{"example.com", "v1", "A", "", "any"},
		{"z.example.com", "v1", "A", "", "suffix"},
		{"a.example.com", "v1", "A", "", "group"},
		{"a.example.com", "v1", "Gadget", "", "kind"},
		{"b.example.com", "v2", "Widget", "", "v2"},
		{"b.example.com", "v3", "Widget", "", "v1"},
		{"apps", "v1", "Deployment", "", ""},
		{"networking.k8s.io", "v1", "Ingress", "", ""},
	} {
		got := ""
		kind := health.Kind{GroupKind: health.GroupKind{Group: c.group, Kind: c.kind}, Version: c.version}
		if r := set.For(kind, &rule.Schema{Columns: []rule.Column{{Name: c.column}}}, defaultGraces); r != nil {
			got = r.Name()
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	if got, want := set.Groups(), []string{"a.example.com", "b.example.com"}; !slices.Equal(got, want) {
		t.Errorf("groups are %v", got)
	}
}

// mount lays a file out as the kubelet does a ConfigMap's, swapping the link to its directory.
func mount(t *testing.T, dir, version, text string) {
	t.Helper()
	write(t, filepath.Join(dir, version, "rules.yaml"), text)
	if err := os.Symlink(version, filepath.Join(dir, "..tmp")); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(dir, "..tmp"), filepath.Join(dir, "..data")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("..data/rules.yaml", filepath.Join(dir, "rules.yaml")); err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
}

func TestWatch(t *testing.T) {
	dir := t.TempDir()
	mount(t, dir, "..1", widgetHead+"name: one\nalwaysHealthy: {}")
	ctx, cancel := context.WithCancel(t.Context())
	ticks, seen, done := make(chan time.Time), make(chan string, 100), make(chan struct{})
	go func() {
		defer close(done)
		watch(ctx, []string{dir}, ticks, func() {
			if set, err := Load([]string{dir}); err != nil {
				seen <- "error"
			} else {
				seen <- set.For(widget, nil, defaultGraces).Name()
			}
		})
	}()
	defer func() { cancel(); <-done }()
	expect := func(want ...string) {
		t.Helper()
		// Two whole polls see a change; the ticks around them cover a poll under way.
		for range 4 {
			ticks <- time.Time{}
		}
		var got []string
		for len(seen) > 0 {
			got = append(got, <-seen)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("saw %v, want %v", got, want)
		}
	}
	expect("one")
	expect()
	mount(t, dir, "..2", widgetHead+"name: two\nalwaysHealthy: {}")
	expect("two")
	write(t, filepath.Join(dir, ".extra.yaml.swp"), "junk")
	expect()
	extra := write(t, filepath.Join(dir, "extra.yml"), "junk")
	expect("error")
	if err := os.Remove(extra); err != nil {
		t.Fatal(err)
	}
	expect("two")
}

// FuzzRules holds that no file panics, that every refusal has a place, and that
// a rule says the same of the paths that it asks for as of the whole object.
func FuzzRules(f *testing.F) {
	for _, body := range []string{
		casesRule,
		"singleConditionType: Ready",
		"current: status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True') && spec.?list[0].hasValue()",
		"failed: has(spec.a.b) && size(spec) > 1\ncurrent: \"'%s'.format([spec.a.b]).replace('x', 'y') in status.parents.map(p, text(p.name))\"",
		"multiMatch: {healthy: {matchFields: [{key: 'spec.list[0].k', operator: In, values: [v]}]}, unhealthy: {matchConditions: [{type: A, status: B}]}}",
		"children: [{refs: status.parents, kind: Pod}, {labelsFrom: {a: spec.a.b}}]\nhistory: {which: all, except: items(spec.list).map(e, e.k)}",
	} {
		f.Add(widgetHead + body)
	}
	const object = `
spec: {a: {b: x, c: 1.5}, list: [{k: v, n: 1}, {k: null}], suspend: false}
status: {phase: Up, parents: [{name: p, conditions: []}], conditions: [{type: Ready, status: 'True', reason: R}]}`
	whole := project(f, []rule.Path{{}}, object)
	f.Fuzz(func(t *testing.T, text string) {
		specs, err := parseChecked("f.yaml", []byte(text))
		if err != nil && !strings.HasPrefix(err.Error(), "f.yaml:") {
			t.Fatalf("no place in %q", err)
		}
		for _, s := range specs {
			r := newRule(s, widget, nil, defaultGraces)
			got, want := judge(t, r, object), r.Judge(whole)
			if got.Phase == 0 || got.Phase != want.Phase {
				t.Errorf("with paths %v:\n%s", r.Paths(), cmp.Diff(want, got))
			}
		}
	})
}
