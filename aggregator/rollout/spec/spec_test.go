package spec

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/kubevitals/kubevitals/aggregator/rollout"
)

const typedPlan = `---
# as a person types it
strategy:
  type: Progressive
  progressive:
    maxConcurrency: 010
    mandatoryDecisionGroups: [{groupName: 1.10}]
now: 2027-03-09 15:00:00+01:00
targets:
- &first {name: 007, group: 1.10, status: succeeded, since: 2027-03-09T13:00:00Z}
- {<<: *first, name: no}
---
`

const shop = `
name: shop
filter: {kinds: [Deployment], labelSelector: app=shop}
revision: {label: version, value: 1.10}
`

func TestAPlanIsReadAsTyped(t *testing.T) {
	now := time.Date(2027, 3, 9, 14, 0, 0, 0, time.UTC)
	want := &Plan{
		Strategy: rollout.Strategy{Type: rollout.Progressive, MaxConcurrency: rollout.Size{N: 10}, Mandatory: []rollout.GroupRef{{Name: "1.10"}}},
		Now:      now,
		Targets: []rollout.Target{
			{Name: "007", Group: "1.10", Status: rollout.Succeeded, Since: now.Add(-time.Hour)},
			{Name: "no", Group: "1.10", Status: rollout.Succeeded, Since: now.Add(-time.Hour)},
		},
	}
	got, err := ParsePlan([]byte(typedPlan))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestAPlanAsProgramsWriteJSON(t *testing.T) {
	got, err := ParsePlan([]byte("{\n\t" + `"strategy": {"all": {"maxFailures": 2.0}},
		"targets": [{"name": "a\/\ud83d\ude80\"", "groupIndex": 1.0, "status": "Skip"}]}`))
	want := &Plan{
		Strategy: rollout.Strategy{MaxFailures: rollout.Size{N: 2}},
		Targets:  []rollout.Target{{Name: "a/\U0001F680\"", GroupIndex: 1, Status: rollout.Skip}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestBadPlans(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":                             "the file is empty",
		"targets: []\n---\ntargets: []":         "a second document",
		"[1]":                                   "line 1: the rollout must be a map",
		"strategy: {}":                          "targets: the list is missing",
		"strategy: All":                         "line 1: strategy must be a map",
		"targets: {a: b}":                       "line 1: targets must be a list",
		"targets:\n-\n":                         "line 2: targets has an empty entry",
		"targets: []\ntargets: []":              "already defined",
		"targets: []\ntimeout: 5m":              "use progressDeadline",
		"strategy: {all: {timeout: 5m}}":        "strategy.all.timeout: there is no such field; use progressDeadline",
		"now: 2027-03-09T14:00:00":              "now:",
		"targets:\n- {name: a, state: x}":       `line 2: no field "state"`,
		"targets: [{name: [a]}]":                "name must be a single value",
		"targets: [{name: a}]":                  `target 1 ("a"): status:`,
		"targets: [{status: Skip}]":             "name: it is missing",
		"a: &a [*a]":                            `no field "a"`,
		"want: &a [*a]":                         "contains itself",
		"{" + strings.Repeat("a: 1,", 99) + "}": "more than 64 fields",

		"targets: [{name: a, status: Skip, since: 5m}]":                                   "since:",
		"targets: [{name: a, status: Skip, groupIndex: -1}]":                              "groupIndex:",
		"targets: [{name: a, status: Skip}, {name: a, status: Skip}]":                     `target 2 ("a"): name:`,
		"targets: [{name: a, status: Skip, group: x}, {name: b, status: Skip, group: y}]": `group "y" needs another`,
	} {
		if _, err := ParsePlan([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestNamedRollouts(t *testing.T) {
	var config struct{ Rollouts []Rollout }
	if err := yaml.Unmarshal([]byte("rollouts:\n- "+strings.ReplaceAll(shop, "\n", "\n  ")), &config); err != nil {
		t.Fatal(err)
	}
	if err := CheckNamed(config.Rollouts); err != nil || config.Rollouts[0].Revision.Value != "1.10" {
		t.Errorf("%v: %+v", err, config.Rollouts)
	}
	if err := CheckNamed(append(config.Rollouts, config.Rollouts[0])); err == nil {
		t.Error("two rollouts may share a name")
	}
	if err := CheckNamed([]Rollout{{}}); err == nil || !strings.Contains(err.Error(), "no name") {
		t.Errorf("a rollout without a name: %v", err)
	}
}

func TestBadRollouts(t *testing.T) {
	const filter = "filter: {kinds: [deploy]}\n"
	for text, want := range map[string]string{
		"revision: {label: v, value: a}":                   "filter.kinds:",
		"filter: {kinds: [deploy], labelSelector: 'a in'}": "filter.labelSelector:",
		"filter: {kinds: [deploy], namespaces: ['']}":      "filter.namespaces: has an empty entry",
		"filter: {kinds: [deploy], phases: [Failed]}":      `no field "phases"`,
		filter:                          "revision: set either",
		filter + "revision: {label: v}": "revision.value:",
		filter + "revision: {label: v, value: 'shop:2'}":   "revision.value:",
		filter + "revision: {annotation: 'a b', value: c}": "revision.annotation:",
		shop + "strategy: {type: ProgressivePerGroup}":     "groupLabel:",
		shop + "groups: [a]":                               "groupLabel:",
		shop + "groupLabel: ring\ngroupByCluster: true":    "groupLabel:",
		shop + "groupLabel: ring\ngroups: [a, a]":          "listed twice",
		shop + "skip: [{}]":                                "skip: has an empty entry",
		shop + "groupLabel: ring\nstrategy: {type: Progressive, progressive: {mandatoryDecisionGroups: [{groupIndex: 0}]}}": "groups: list the groups",
	} {
		r, err := ParseRollout([]byte(text))
		if err == nil {
			_, err = r.Check()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzFiles(f *testing.F) {
	f.Add([]byte(typedPlan))
	f.Add([]byte(shop + "groupLabel: ring\ngroups: [a]\nexpect: [{name: b}]\nstrategy: {type: ProgressivePerGroup, progressivePerGroup: {maxFailures: 5%}}"))
	f.Add([]byte(`{"strategy": {"all": {"progressDeadline": "7m"}}, "targets": [{"name": "a", "status": "Failed", "since": null}], "want": {}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := ParseRollout(data); err == nil {
			_, _ = r.Check()
		}
		plan, err := ParsePlan(data)
		if err != nil {
			return
		}
		step := plan.Strategy.Plan(plan.Targets, plan.Now)
		for i, standing := range step.Standings {
			if standing.MayStart && (step.Breach || plan.Targets[i].Status != rollout.ToApply) {
				t.Errorf("%q starts out of turn", plan.Targets[i].Name)
			}
		}
	})
}
