package aggregator

import (
	"slices"
	"sync/atomic"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Health is the answer for one object. It is immutable, as is all that its
// methods return; a change makes a new one.
type Health struct {
	// Summary gives the object's identity, labels and generations. Its verdict is
	// as it was read: use Own.
	Summary *health.Summary
	// Memo is for a reader to keep its encoding of this answer in.
	Memo atomic.Pointer[[]byte]

	owners *[]health.Ref
	rollup *rollup

	// The own stage is taken apart so that its padding is used: an answer fills 64 bytes.
	verdict  unique.Handle[health.Verdict]
	ownSince health.Time

	// Since is when Phase began. HealthySince and ResourcesSince are when the
	// statuses of Healthy and ResourcesHealthy last changed. Each may be missing.
	Since, HealthySince, ResourcesSince health.Time

	// Phase is the own verdict merged with everything that the object owns.
	Phase            health.Phase
	ResourcesHealthy health.Status
	// Stale is set while the object's kind cannot be watched.
	Stale bool
	// Top is set for an object that has no ownerReference to one in the graph, and has a status or children.
	Top bool
	// Relayed is set if every cause belongs to another top owner, below this one.
	Relayed bool
	// Queued is set if the object only waits its turn, which is no fault however long it takes.
	Queued bool

	owned bool // has an ownerReference to an object in the graph
	blind bool // is known to own, at any depth, a kind that cannot be watched
}

// rollup is the part of an answer that only owners have.
type rollup struct {
	steps *[]step

	counts     []Count
	below      []Cause // among descendants: bad ones if belowIsBad, else waiting ones
	total      int32
	belowIsBad bool

	// What Redact needs.
	foreign []health.Scope
	lender  *health.Kind
	plain   health.Stage // the own verdict before children had a say, if they had
}

var noRollup rollup

func (h *Health) rolled() *rollup {
	if h.rollup == nil {
		return &noRollup
	}
	return h.rollup
}

// PhaseCounts is a number of objects in each phase.
type PhaseCounts [health.PhaseCount]int32

// Count is the number of objects of one scope, by phase.
type Count struct {
	health.Scope
	Phases PhaseCounts
}

// Own is the object's own verdict; while it is stale, the last one seen.
func (h *Health) Own() health.Verdict { return h.verdict.Value() }

func (h *Health) stage() health.Stage { return health.Stage{Verdict: h.verdict, Since: h.ownSince} }

func (h *Health) setStage(stage health.Stage) { h.verdict, h.ownSince = stage.Verdict, stage.Since }

// Owners returns the owners that are in the graph, by reference or by declaration.
func (h *Health) Owners() []health.Ref { return deref(h.owners) }

// Counts returns the directly owned objects that count, by the phase in which they reach this one.
func (h *Health) Counts() []Count { return h.rolled().counts }

func deref[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// evidence is when the phase began by the objects' own timestamps, or zero.
func (h *Health) evidence() (since health.Time) {
	if h.Phase == h.Own().Phase {
		since = h.ownSince
	}
	if since != 0 && !h.rolled().belowIsBad || h.Own().Phase == health.Failed {
		return since
	}
	for _, cause := range h.deepest() {
		since = health.Earliest(since, cause.since)
	}
	return since
}

// sameAnswer reports whether a reader could tell two answers for one object apart, times aside.
func sameAnswer(a, b *Health) bool {
	s, t := a.Summary, b.Summary
	r, q := a.rolled(), b.rolled()
	return a.Phase == b.Phase && a.verdict == b.verdict && a.ResourcesHealthy == b.ResourcesHealthy &&
		a.Stale == b.Stale && a.Top == b.Top && a.Relayed == b.Relayed && a.Queued == b.Queued &&
		s.Kind == t.Kind && s.Labels.Equal(t.Labels) && s.Annotations.Equal(t.Annotations) &&
		s.Generation == t.Generation && s.ObservedGeneration == t.ObservedGeneration && !(s.Traits ^ t.Traits).Has(health.GenerationAssumed) &&
		(deref(s.Node) == deref(t.Node) || a.Phase.Healthy() == health.StatusTrue) && slices.Equal(a.Owners(), b.Owners()) &&
		r.total == q.total && r.lender == q.lender && r.plain.Verdict == q.plain.Verdict &&
		slices.EqualFunc(r.below, q.below, sameCause) && slices.Equal(r.counts, q.counts) && slices.Equal(r.foreign, q.foreign)
}

// inherit gives h all that is not computed, from an equal answer.
func (h *Health) inherit(from *Health) {
	h.Since, h.HealthySince, h.ResourcesSince = from.Since, from.HealthySince, from.ResourcesSince
	h.setSteps(from.rolled().steps)
	h.Memo.Store(from.Memo.Load())
}
