package rulefile

import (
	"fmt"
	"sync"

	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// scope is the judging of one object. Its expressions share one cost limit. It
// keeps the first error, and evaluates nothing after it.
type scope struct {
	rule       *Rule
	object     *rule.Object
	conditions []any
	err        error
	// strict makes an absent spec or status an error, as it is in Flux, instead of empty.
	strict bool

	frame *interpreter.ExecutionFrame
	meter *meter
	// unspent is the meter's tracker before any cost.
	unspent cost.Tracker
}

var scopes = sync.Pool{New: func() any {
	m := newMeter()
	return &scope{meter: m, unspent: *m.tracker}
}}

func newScope(r *Rule, object *rule.Object) *scope {
	s, _ := scopes.Get().(*scope)
	s.rule, s.object = r, object
	s.conditions, _ = lookup(object.Fields, conditionsPath).([]any)
	return s
}

func (s *scope) release() {
	if s.frame != nil {
		s.frame.Close()
		*s.meter.tracker = s.unspent
	}
	s.rule, s.object, s.conditions, s.err, s.frame = nil, nil, nil, nil, nil
	scopes.Put(s)
}

// scopeName is how helpers find the scope. No expression can spell it.
const scopeName = "@scope"

func scopeOf(frame *interpreter.ExecutionFrame) *scope {
	value, _ := frame.ResolveName(scopeName)
	s, _ := value.(*scope)
	return s
}

var noFields = map[string]any{}

// ResolveName implements CEL's Activation.
func (s *scope) ResolveName(name string) (any, bool) {
	switch name {
	case scopeName:
		return s, true
	case "self":
		return s.object.Fields, true
	case "kind":
		return s.rule.kind, true
	case "apiVersion":
		return s.rule.apiVersion, true
	}
	value, found := s.object.Fields[name]
	if value == nil && !s.strict && (name == "spec" || name == "status" || name == "metadata") {
		return noFields, true
	}
	return value, found
}

// Parent implements CEL's Activation.
func (s *scope) Parent() interpreter.Activation { return nil }

func (s *scope) fail(e *expr, format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("%d: %s", e.line, fmt.Sprintf(format, args...))
	}
}

// eval is null after an error.
func (s *scope) eval(e *expr) ref.Val {
	if s.err != nil {
		return types.NullValue
	}
	if s.frame == nil {
		s.frame = must(interpreter.NewExecutionFrame(s))
		s.frame.SetCostTracker(s.meter.tracker)
	}
	s.strict = e.yields == yieldsFluxBool
	value, _, err := e.program.Eval(s.frame)
	if err != nil {
		s.fail(e, "%v", err)
		return types.NullValue
	}
	return value
}

func (s *scope) holds(e *expr) bool {
	value := s.eval(e)
	result, ok := value.(types.Bool)
	if !ok {
		s.fail(e, "the expression gave %s, not true or false", value.Type().TypeName())
	}
	return bool(result)
}

func (s *scope) value(e *expr) any {
	switch {
	case e == nil:
		return nil
	case e.program == nil:
		return lookup(s.object.Fields, e.field)
	}
	value := s.eval(e)
	if weight(value, maxCost) > maxCost {
		s.fail(e, "the result is over the cost limit")
		return nil
	}
	return native(value)
}

func (s *scope) text(t text) string {
	if t.from == nil {
		return t.literal
	}
	return asText(s.value(t.from))
}

// list takes a lone value for a list of one.
func (s *scope) list(e *expr) []any {
	switch value := s.value(e).(type) {
	case nil:
		return nil
	case []any:
		return value
	default:
		return []any{value}
	}
}

// condition returns the newest of a type, the later entry on a tie. It is nil
// if there is none, or if that one speaks for an earlier generation.
func (s *scope) condition(list []any, kind string) condition {
	var newest condition
	for _, entry := range list {
		fields, _ := entry.(map[string]any)
		if name, _ := fields["type"].(string); name == kind && (newest == nil || s.supersedes(fields, newest)) {
			newest = fields
		}
	}
	if observed := s.observed(newest["observedGeneration"]); observed != 0 && observed < s.object.Meta.Generation {
		return nil
	}
	return newest
}

// supersedes orders repeated conditions as the rules in Go do.
func (s *scope) supersedes(later, earlier condition) bool {
	typed := func(c condition, status string) rule.Condition {
		return rule.Condition{
			Status: status, ObservedGeneration: rule.Generation(s.observed(c["observedGeneration"])),
			LastTransitionTime: asTime(c["lastTransitionTime"]), LastUpdateTime: asTime(c["lastUpdateTime"]),
		}
	}
	return rule.Conditions{typed(earlier, "False"), typed(later, "True")}.Get("").True()
}

// observed reads an observedGeneration. It is zero for one that says nothing, such as a hash.
func (s *scope) observed(value any) int64 {
	if value == nil || s.rule.spec.cases.ignoreGeneration {
		return 0
	}
	n, _ := asInt(value)
	if _, isText := value.(string); isText && n > s.object.Meta.Generation {
		return 0
	}
	return n
}

// observedGeneration is the newest that the status or a condition speaks for:
// some controllers move the status's only when they succeed.
func (s *scope) observedGeneration() int64 {
	newest := s.observed(lookup(s.object.Fields, observedPath))
	for _, entry := range s.conditions {
		fields, _ := entry.(map[string]any)
		if observed := s.observed(fields["observedGeneration"]); observed > 0 {
			newest = max(newest, observed)
		}
	}
	return newest
}
