package rulefile

import (
	"fmt"
	"testing"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

func TestAlwaysHealthy(t *testing.T) {
	for _, body := range []string{"alwaysHealthy: {}", "alwaysHealthy: true", "healthRule: {alwaysHealthy: {}}"} {
		r := widgetRule(t, body)
		checkVerdicts(t, r, []verdictCase{{"status: {phase: Failed}", health.Running, "AlwaysHealthy", ""}})
		if !r.AlwaysHealthy() || len(r.Paths()) != 0 {
			t.Errorf("%s: AlwaysHealthy is %v, and it reads %v", body, r.AlwaysHealthy(), r.Paths())
		}
	}
}

func TestSingleConditionType(t *testing.T) {
	const reason = "ReadyCondition"
	checkVerdicts(t, widgetRule(t, "healthRule: {singleConditionType: Ready}"), []verdictCase{
		{"status: {conditions: [{type: Ready, status: 'True'}]}", health.Running, reason, ""},
		{"status: {conditions: [{type: Ready, status: 'False', message: broken}]}", health.Degraded, reason, "broken"},
		{"status: {conditions: [{type: Ready, status: Unknown}]}", health.Unknown, reason, ""},
		{"status: {conditions: [{type: Ready, status: 'true'}]}", health.Unknown, reason, ""},
		{"", health.Unknown, reason, ""},
		{"status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", health.Running, reason, ""},
		{"status: {conditions: [{type: Ready, status: 'False'}, {type: Ready, status: 'True'}]}", health.Degraded, reason, ""},
		{"status: {conditions: [{type: Ready, status: 'True'}, {type: Other, status: true}]}", health.Unknown, reason, ""},
		{"status: {conditions: [{type: Ready, status: 'True'}, {type: Other, lastTransitionTime: soon}]}", health.Unknown, reason, ""},
		{"status: {conditions: [{type: Ready, status: 'True'}, 7]}", health.Unknown, reason, ""},
		{"status: {conditions: [{type: Ready, status: 'True'}, {type: [a]}]}", health.Unknown, reason, ""},
	})
}

func TestMultiMatch(t *testing.T) {
	checkVerdicts(t, widgetRule(t, `
multiMatch:
  healthy:
    matchConditions: [{type: Ready, status: True}]
    matchFields: [{key: status.phase, operator: In, values: [Up]}]
  unhealthy:
    matchFields:
      - {key: '{.status.error}', operator: Exists, messagePath: .status.error}
      - {key: 'status.conditions[?(@.type=="Ready")].reason', operator: In, values: [Gone], messagePath: 'a[?('}
    matchConditions: [{type: Stuck, status: Unknown}]
`), []verdictCase{
		{"status: {phase: Up, conditions: [{type: Ready, status: 'True', message: fine}]}", health.Running, "MatchedCondition", "fine"},
		{"status: {phase: Down, conditions: [{type: Ready, status: 'True'}]}", health.Unknown, "NoMatchesFulfilled", ""},
		{"status: {phase: Up}", health.Unknown, "NoMatchesFulfilled", ""},
		{"status: {phase: Up, error: oops, conditions: [{type: Ready, status: 'True'}]}", health.Degraded, "MatchedField", "oops"},
		{"status: {error: oops, conditions: [{type: Stuck, status: Unknown, message: hm}]}", health.Degraded, "MatchedCondition", "hm"},
		{"status: {conditions: [{type: Ready, status: 'False', reason: Gone}]}", health.Degraded, "MatchedField", ""},
	})
}

func TestMatchFieldOperators(t *testing.T) {
	for _, c := range []struct {
		key, status string
		want        [4]bool // In, NotIn, Exists, DoesNotExist
	}{
		{"status.x", "{x: '3'}", [4]bool{true, false, true, false}},
		{"status.x", "{x: other}", [4]bool{false, true, true, false}},
		{"status.x", "{x: 3}", [4]bool{false, true, true, false}},
		{"status.x", "{x: false}", [4]bool{false, true, true, false}},
		{"status.x", "{x: ['3']}", [4]bool{false, true, true, false}},
		{"status.x", "{x: {}}", [4]bool{false, true, true, false}},
		{"status.x", "{x: null}", [4]bool{false, true, false, true}},
		{"status.x", "{}", [4]bool{false, false, false, true}},
		{"status.x.y", "null", [4]bool{false, false, false, true}},
		{"status.x[?(@.a=='b')].v", "{x: [{a: c}, {}]}", [4]bool{false, false, false, true}},
		{"status.x[*]", "{x: ['3', '3']}", [4]bool{}},
		{"status.x[4]", "{x: ['3']}", [4]bool{}},
		{"$.status..z", "{x: {z: '3'}}", [4]bool{true, false, true, false}},
		{`metadata.labels.a\.b/c`, "{}", [4]bool{false, true, true, false}},
	} {
		for i, operator := range []string{"In", "NotIn", "Exists", "DoesNotExist"} {
			r := widgetRule(t, fmt.Sprintf(`multiMatch:
  healthy: {matchFields: [{key: %q, operator: %s, values: ['3']}]}
  unhealthy: {matchConditions: [{type: Never, status: 'True'}]}`, c.key, operator))
			if got := judge(t, r, "status: "+c.status).Phase == health.Running; got != c.want[i] {
				t.Errorf("%s %s on %s: matched is %v", c.key, operator, c.status, got)
			}
		}
	}
}

func TestFluxExpressions(t *testing.T) {
	r := setOf(t, `
healthCheckExprs:
  - apiVersion: example.com/v1beta1
    kind: Widget
    inProgress: "status.conditions.exists(e, e.type == 'Issuing' && e.status == 'True')"
    failed: status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'False')
    current: status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')
`).For(widget, nil, defaultGraces)
	checkVerdicts(t, r, []verdictCase{
		{"status: {conditions: [{type: Ready, status: 'True'}]}", health.Running, "Current", ""},
		{"status: {conditions: [{type: Ready, status: 'False', message: denied}]}", health.Failed, "Failed", "denied"},
		{"status: {conditions: [{type: Ready, status: 'False'}, {type: Issuing, status: 'True'}]}", health.Progressing, "InProgress", ""},
		{"status: {conditions: [{type: Ready, status: Unknown}]}", health.Progressing, "InProgress", ""},
		{"status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}", health.Progressing, "NotObserved", ""},
		{"status: {}", health.Unknown, "RuleError", "rules.yaml:5: no such key: conditions"},
		{"", health.Unknown, "RuleError", ""},
	})
}

func TestFluxLanguage(t *testing.T) {
	const object = "data: {k: aGk=}\nready: true\nstatus: {count: 2, names: [a, b], at: '2020-01-01T00:00:00Z'}"
	for _, expression := range []string{
		"ready", "has(data.k)", "!has(status.other)", "status.count > 1.5", "status.count == 2.0", "status.?a.?b.orValue(true)",
		"string(base64.decode(data.k)) == 'hi'", "sets.contains(status.names, ['a'])", "status.names.join() == 'ab'",
		"status.names.join('-').replace('-', '+') == 'a+b'", "'%s!'.format([data.k]).indexOf('!') == 4", "type(status.count) == int",
		"timestamp(status.at).getHours() == 0", "status[status.names[0] == 'a' ? 'count' : ''] == 2", "metadata.generation == 2",
		"status.names.exists(status, status == 'b')", "kind == 'Widget' && metadata.labels['a.b/c'] == 'd'", "status.?count.optMap(c, c + 1).value() == 3",
	} {
		if got := judge(t, widgetRule(t, fmt.Sprintf("current: %q", expression)), object); got.Phase != health.Running {
			t.Errorf("%s: %+v", expression, got.Verdict)
		}
	}
	checkVerdicts(t, widgetRule(t, "current: status.count"), []verdictCase{
		{object, health.Unknown, "RuleError", "rules.yaml:3: the expression gave int, not true or false"},
	})
}
