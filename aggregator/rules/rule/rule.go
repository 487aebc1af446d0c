// Package rule is what every rule is written against: the fields that it reads
// and the finding that it returns.
package rule

import (
	"slices"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Finding is a rule's answer for one object. Rules never read the clock: what
// time changes goes in Later. Deletion and the kubevitals.io annotations are
// applied afterwards, the same for every rule.
type Finding struct {
	// Verdict needs no Rule; it is filled in.
	health.Verdict
	// Since is when the verdict began by the object's own timestamps, or zero.
	// Deadlines count from it, so it must not be older than the present attempt.
	Since health.Time
	Later []Step
	// ObservedGeneration is the generation that the status speaks for, or zero if it does not say.
	ObservedGeneration int64
	Traits             health.Traits
	Revision           uint32
	Node               string
	Policy             health.Policy
	Facts              any
}

// Step is a verdict that takes over at a time.
type Step struct {
	At health.Time
	health.Verdict
}

// Is starts a finding.
func Is(phase health.Phase, reason, message string) Finding {
	return Finding{Verdict: health.Verdict{Phase: phase, Reason: reason, Message: message}}
}

// From sets when the verdict began.
func (f Finding) From(since health.Time) Finding {
	f.Since = since
	return f
}

// InState sets the state of the verdict and of those that follow it.
func (f Finding) InState(state string) Finding {
	f.State, f.Later = state, slices.Clone(f.Later)
	for i := range f.Later {
		f.Later[i].State = state
	}
	return f
}

// After makes the verdict turn to phase, in the same words, once grace has
// passed from f.Since. Without that timestamp it never does.
func (f Finding) After(grace time.Duration, phase health.Phase) Finding {
	next := f.Verdict
	next.Phase = phase
	return f.Then(f.Since.Add(grace), next)
}

// Then makes next the verdict from at, unless at is zero.
func (f Finding) Then(at health.Time, next health.Verdict) Finding {
	if at != 0 {
		f.Later = append(f.Later[:len(f.Later):len(f.Later)], Step{at, next})
	}
	return f
}

// Object is what a Dynamic rule reads.
type Object struct {
	Meta *Meta
	// Fields holds the paths that the rule asked for, as in an unstructured object:
	// map[string]any, []any, string, int64, float64, bool and nil.
	Fields map[string]any
}

// Path leads from an object's root to a subtree. It passes through lists, so
// {"status", "conditions", "type"} keeps that field of every condition. An
// empty Path is the whole object.
type Path []string

// Dynamic is a rule that learns its fields at run time: a rule file's, or the
// conventions. Judge is called from many goroutines.
type Dynamic interface {
	Paths() []Path
	Judge(*Object) Finding
}
