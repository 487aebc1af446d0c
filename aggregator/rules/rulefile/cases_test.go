package rulefile

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

const casesRule = `
stateFrom: status.phase
states: [Up, Done, Waiting]
messageFrom: status.note
cases:
  - {when: flag(spec.suspend), phase: Suspended}
  - {condition: [Stalled=True, Dead], phase: Failed}
  - {condition: Ready=False, because: [Starting], phase: Progressing, after: unready, becomes: Degraded}
  - {condition: Ready=False, phase: Degraded}
  - {condition: Accepted=False, in: status.parents, phase: Degraded, reasonFrom: "'By' + kind"}
  - {stateIn: [Done], phase: Succeeded, since: status.ended}
  - {stateIn: [Waiting], phase: Pending, queued: true}
  - {condition: Ready=True, phase: Running}
`

func TestCases(t *testing.T) {
	checkVerdicts(t, widgetRule(t, casesRule), []verdictCase{
		{"status: {conditions: [{type: Ready, status: 'True'}]}", health.Running, "Ready", ""},
		{"status: {conditions: [{type: Ready, status: true}]}", health.Running, "Ready", ""},
		{"status: {note: n, conditions: [{type: Ready, status: 'False', reason: R, message: m}]}", health.Degraded, "R", "m"},
		{"status: {note: hello, phase: Done}", health.Succeeded, "Done", "hello"},
		{"status: {conditions: [{type: Dead}, {type: Ready, status: 'True'}]}", health.Failed, "Dead", ""},
		{"status: {parents: [{}, {conditions: [{type: Accepted, status: 'False', message: m}]}]}", health.Degraded, "ByWidget", "m"},
		{"status: {phase: Novel}", health.Unknown, "NoCaseMatched", `no case of the rule fits its status, with state "Novel"`},
		{"status: {conditions: {Ready: 'True'}}", health.Unknown, "NoCaseMatched", ""},
		{"", health.Pending, "NoStatus", ""},
		{"spec: {suspend: [1]}", health.Unknown, "RuleError", `rules.yaml:8: flag() cannot read suspend: it is "[1]"`},

		// The newest of repeated conditions counts.
		{`status: {conditions: [{type: Ready, status: 'False', lastTransitionTime: '2021-01-01T00:00:00Z'},
		  {type: Ready, status: 'True', lastTransitionTime: '2020-01-01T00:00:00Z'}]}`, health.Degraded, "Ready", ""},
		// A status speaks for its own generation only, and the spec for the present one.
		{"status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}", health.Progressing, "NotObserved", ""},
		{"status: {observedGeneration: '1', phase: Done}", health.Progressing, "NotObserved", ""},
		{"status: {observedGeneration: -1}", health.Progressing, "NotObserved", ""},
		{"status: {observedGeneration: 7f6c, phase: Done}", health.Succeeded, "Done", ""},
		{"status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", health.Progressing, "NotObserved", ""},
		{"status: {observedGeneration: -1, conditions: [{type: Ready, status: 'False', observedGeneration: 2}]}", health.Degraded, "Ready", ""},
		{"status: {conditions: [{type: Stalled, status: 'True', observedGeneration: 1}, {type: Ready, status: 'True', observedGeneration: 2}]}", health.Running, "Ready", ""},
		{"spec: {suspend: true}\nstatus: {observedGeneration: 1}", health.Suspended, "Suspended", ""},
	})
	checkVerdicts(t, widgetRule(t, casesRule+"ignoreGeneration: true\notherwise: conventions"), []verdictCase{
		{"status: {observedGeneration: 1, phase: Done}", health.Succeeded, "Done", ""},
		{"status: {conditions: [{type: Ready, status: Unknown, reason: Fine}]}", health.Progressing, "Fine", ""},
	})
}

func TestCaseTimesTraitsAndStates(t *testing.T) {
	graces := defaultGraces
	graces.Unready = time.Minute
	r := setOf(t, widgetHead+casesRule).For(widget, nil, graces)
	for object, want := range map[string]rule.Finding{
		"status: {phase: up, conditions: [{type: Ready, status: 'False', reason: Starting, lastTransitionTime: '1970-01-01T00:00:20Z'}]}": {
			Verdict: health.Verdict{Phase: health.Progressing, State: "Up", Reason: "Starting"}, Since: 20,
			Later: []rule.Step{{At: 80, Verdict: health.Verdict{Phase: health.Degraded, State: "Up", Reason: "Starting"}}},
		},
		"status: {phase: Novel, conditions: [{type: Ready, status: 'False', reason: Starting}]}": {
			Verdict: health.Verdict{Phase: health.Progressing, Reason: "Starting"},
		},
		"status: {phase: Done, ended: '1970-01-01T00:00:30Z', observedGeneration: 2}": {
			Verdict: health.Verdict{Phase: health.Succeeded, State: "Done", Reason: "Done"}, Since: 30, Traits: health.Finished, ObservedGeneration: 2,
		},
		"status: {phase: Waiting}": {Verdict: health.Verdict{Phase: health.Pending, State: "Waiting", Reason: "Waiting"}, Traits: health.Queued},
	} {
		if diff := cmp.Diff(want, judge(t, r, object)); diff != "" {
			t.Errorf("%s:\n%s", object, diff)
		}
	}
}

func TestHelpers(t *testing.T) {
	const object = `
top: 1
status:
  count: '3'
  byName: {b: {v: 2}, a: {v: 1}}
  conditions: [{type: Ready, status: 'False', reason: R, message: M, lastTransitionTime: T}, {type: Old, status: 'True', observedGeneration: 1}, {type: New, observedGeneration: 2}]
  parents: [{conditions: [{type: Accepted, status: 'True'}]}]`
	for _, expression := range []string{
		"text(spec.a.b) == '' && num(spec.a) == 0 && !flag(spec.a) && items(spec.a) == [] && !present(spec.a)",
		"num(status.count) == 3 && text(self.top) == '1' && present(status.byName) && text(metadata.labels['a.b/c']) == 'd'",
		"items(status.byName).map(e, num(e.v)) == [1, 2]",
		"isFalse('Ready') && !isTrue('Ready') && reason('Ready') + message('Ready') + since('Ready') == 'RMT'",
		"!isTrue('Old') && !isFalse('Old') && !hasCondition('Old') && hasCondition('Ready') && reason('None') == ''",
		"status.parents.all(p, isTrue(p.conditions, 'Accepted') && !isTrue('Accepted'))",
		"isTrue(status.conditions + status.parents[0].conditions, 'Accepted') && text(status.conditions[0].reason) == 'R'",
	} {
		if got := judge(t, widgetRule(t, fmt.Sprintf("cases: [{when: %q, phase: Running}]", expression)), object); got.Phase != health.Running {
			t.Errorf("%s: %+v", expression, got.Verdict)
		}
	}
}

func TestPathsAreOnlyThoseUsed(t *testing.T) {
	r := widgetRule(t, `current: "has(spec.a.b) && spec.?c['d'].hasValue() && status.list.all(x, x.y == spec.e[x.k].z) && num(spec.a.b.c) > 0"`)
	want := []rule.Path{{"spec", "a", "b"}, {"spec", "c", "d"}, {"spec", "e"}, {"status", "conditions"}, {"status", "list"}, {"status", "observedGeneration"}}
	if diff := cmp.Diff(want, r.Paths()); diff != "" {
		t.Error(diff)
	}
}

func TestPolicy(t *testing.T) {
	r := widgetRule(t, `
cases: [{when: "text(status.phase) == 'Gone'", phase: Failed}, {phase: Running}]
progressDeadline: 5m
retries: true
tolerant: true
expects: {kind: Pod}
revision: {label: rev, valueFrom: status.rev}
history:
  - {group: batch, kind: Job, which: finished, except: "[status.rev, '']"}
  - {when: "false", which: all}
children:
  - refs: status.refs
  - {refs: status.rev, group: apps, kind: Deployment, namespace: other}
  - {refs: status.absent}
  - {refs: status.refs, when: "false"}
  - {labels: {app: x}, labelsFrom: {owner: metadata.name}, kind: Pod}
  - {labelsFrom: {owner: metadata.name}, anyNamespace: true}
  - {labels: {app: x}, labelsFrom: {owner: spec.absent}}
`)
	job, pod := health.GroupKind{Group: "batch", Kind: "Job"}, health.GroupKind{Kind: "Pod"}
	want := health.Policy{
		Children: []health.Child{
			{GroupKind: job, Namespace: "web", Name: "a"},
			{GroupKind: job, Namespace: "far", Name: "b"},
			{GroupKind: pod, Namespace: "web", Name: "Pod", Uncreated: true},
			{GroupKind: health.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "ClusterRole"}, Name: "system:view"},
			{GroupKind: pod, Namespace: "far", Name: "c"},
			{GroupKind: health.GroupKind{Group: "apps", Kind: "Deployment"}, Namespace: "other", Name: "r1"},
		},
		Selectors: []health.Selector{
			{GroupKind: pod, Namespace: "web", Labels: []health.Label{{Key: "app", Value: "x"}, {Key: "owner", Value: "w"}}},
			{Labels: []health.Label{{Key: "owner", Value: "w"}}},
		},
		Expects: []health.GroupKind{pod},
		History: []health.History{{GroupKind: job, Which: health.FinishedRuns, Except: []string{"r1"}}},
		Retry:   health.Retrying, Current: health.Label{Key: "rev", Value: "r1"}, Tolerant: true, Deadline: 5 * time.Minute,
	}
	got := judge(t, r, `status: {rev: r1, refs: [{apiVersion: batch/v1, kind: Job, name: a}, {group: batch, kind: Job, namespace: far, name: b},
  {apiVersion: v1, kind: Pod}, {id: _system__view_rbac.authorization.k8s.io_ClusterRole}, {id: far_c__Pod}]}`)
	if diff := cmp.Diff(want, got.Policy); diff != "" {
		t.Error(diff)
	}
	if got := judge(t, r, "status: {rev: r, phase: Gone}").Policy.Retry; got != health.Exhausted {
		t.Errorf("a Failed owner's retry is %v", got)
	}
	checkVerdicts(t, r, []verdictCase{{"status: {rev: r, refs: [a]}", health.Unknown, "RuleError", `rules.yaml:14: the reference to "a" has no kind`}})
}

func TestEdgesOutliveAFailedVerdict(t *testing.T) {
	got := judge(t, widgetRule(t, "current: status.absent\nchildren: {kind: Pod, refs: \"['p']\"}"), "status: {}")
	if got.Reason != "RuleError" || len(got.Policy.Children) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestCostLimit(t *testing.T) {
	object := "status: {s: " + strings.Repeat("x", 20_000) + ", l: [" + strings.Repeat("1,", 2000) + "1]}"
	for name, expression := range map[string]string{
		"loops":            "status.l.all(a, status.l.all(b, status.l.all(c, true)))",
		"doubled strings":  "[status.s]" + strings.Repeat(".map(s, s + s)", 30) + " == []",
		"doubled lists":    "size([status.l]" + strings.Repeat(".map(l, l + l)", 30) + "[0]) == 0",
		"shared lists":     "[1]" + strings.Repeat(".map(l, [l, l])", 40) + " == []",
		"a squared string": "status.s.replace('', status.s) == ''",
		"a join":           "status.l.map(n, 'a').join(status.s) == ''",
		"sets":             "sets.intersects(status.l, status.l.map(n, 2))",
		"membership":       "status.l.all(a, !(2 in status.l))",
		"helpers":          "status.l.all(a, !isTrue(status.l, 'x'))",
	} {
		r := widgetRule(t, fmt.Sprintf("current: %q", "size(status.l) < 10 || "+expression))
		if got := judge(t, r, object); got.Phase != health.Unknown || !strings.Contains(got.Message, "cost limit") {
			t.Errorf("%s: %+v", name, got.Verdict)
		}
		if got := judge(t, r, "status: {l: []}"); got.Phase != health.Running {
			t.Errorf("%s: the next object: %+v", name, got.Verdict)
		}
	}
}

func TestALargeApplicationIsWithinTheCostLimit(t *testing.T) {
	r := Shipped().For(health.Kind{GroupKind: health.GroupKind{Group: "argoproj.io", Kind: "Application"}}, nil, defaultGraces)
	resource := map[string]any{"group": "apps", "version": "v1", "kind": "Deployment", "namespace": "payments", "name": "payments-gateway", "status": "Synced"}
	resources := make([]any, 10_000)
	for i := range resources {
		resources[i] = resource
	}
	object := project(t, r.Paths(), "spec: {destination: {name: in-cluster}}\nstatus: {health: {status: Healthy}}")
	object.Fields["status"].(map[string]any)["resources"] = resources
	if got := r.Judge(object); got.Phase != health.Running || len(got.Policy.Children) != len(resources) {
		t.Errorf("%+v with %d children", got.Verdict, len(got.Policy.Children))
	}
}

func TestJudgeFromManyGoroutines(t *testing.T) {
	const object = "status: {x: [{a: b}], conditions: [{type: Ready, status: 'True'}]}"
	var group sync.WaitGroup
	for _, body := range []string{casesRule, `multiMatch:
  healthy: {matchFields: [{key: 'status.x[?(@.a=="b")].a', operator: Exists}]}
  unhealthy: {matchConditions: [{type: Ready, status: 'False'}]}`} {
		r := widgetRule(t, body)
		projected := project(t, r.Paths(), object)
		for range 4 {
			group.Go(func() {
				for range 100 {
					if got := r.Judge(projected); got.Phase != health.Running {
						t.Errorf("got %+v", got.Verdict)
					}
				}
			})
		}
	}
	group.Wait()
}
