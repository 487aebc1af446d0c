package aggregator

import (
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// weight is what a child is to its owner. The zero weight does not count.
type weight struct {
	phase health.Phase
	// lead is the phase of the child's first cause, which orders it among its siblings.
	lead health.Phase
	// softened makes failures arrive as Degraded, as causes too.
	softened bool
}

// terms is all of an owner that a child's weight depends on.
type terms struct {
	history []health.History
	leniency
}

type leniency struct {
	current  health.Label
	revision uint32
	// attempt is when the owner's present attempt to progress began.
	attempt health.Time
	retry   health.Retry
	// unobserved is a new spec that the controller has yet to act on: it may replace any child.
	unobserved bool
	tolerant   bool
}

func termsOf(owner *health.Summary, own health.Stage, tolerant bool) terms {
	policy := &owner.Extras().Policy
	t := terms{policy.History, leniency{
		current:    policy.Current,
		revision:   owner.Revision,
		retry:      policy.Retry,
		unobserved: owner.Generation > 1 && owner.ObservedGeneration < owner.Generation,
		tolerant:   tolerant || policy.Tolerant,
	}}
	if isUnderWay(own.Verdict.Value().Phase) {
		t.attempt = own.Since
	}
	return t
}

func sameHistory(a, b []health.History) bool {
	return slices.EqualFunc(a, b, func(a, b health.History) bool {
		return a.GroupKind == b.GroupKind && a.Which == b.Which && a.EndedBy == b.EndedBy && slices.Equal(a.Except, b.Except)
	})
}

// update brings the totals up to date with the touched children and the owner's terms.
func (f *family) update(t terms, look func(*edge) *Health) {
	for _, e := range f.touched {
		f.observe(e, look(e))
	}
	marksMoved := f.marks != nil && f.marks.moved
	if marksMoved {
		if f.marks.moved = false; f.marks.lost {
			f.marks = nil
		}
	}
	switch {
	case !sameHistory(f.terms.history, t.history) || marksMoved && len(t.history) > 0:
		for _, e := range f.edges {
			f.touch(e)
		}
	case marksMoved || f.terms.leniency != t.leniency:
		for e := range f.failed {
			f.touch(e)
		}
	}
	if len(t.history) > 0 {
		f.particularize()
	}
	f.keep(t)
	for _, e := range f.touched {
		e.touched = false
		f.count(e, f.weigh(e.seen))
	}
	f.keep(t) // counting may have made the particulars
	f.shedParticulars()
	reset(&f.touched, 1)
}

// keep stores the terms where they can matter: without particulars, no child is weighed by them.
func (f *family) keep(t terms) {
	if f.particulars != &noParticulars {
		f.terms = t
	}
}

func (f *family) weigh(child *Health) weight {
	if child == nil || !f.matters(child) {
		return weight{}
	}
	w := weight{phase: child.Phase, softened: child.Phase == health.Failed && f.terms.forgives(child)}
	if child.Phase.Healthy() != health.StatusTrue {
		w.lead = child.Phase
		if below := child.deepest(); len(below) > 0 {
			w.lead = below[0].Phase
		}
	}
	if w.softened {
		w.phase, w.lead = health.Degraded, health.Degraded
	}
	return w
}

// matters reports whether a child counts: it is not ignored, on its way out, or history.
func (f *family) matters(child *Health) bool {
	s := child.Summary
	if s.Traits.Has(health.Ignored) || child.Own().Phase == health.Terminating {
		return false
	}
	if s.Traits.Has(health.Dormant) {
		// What is stuck on its way out of an old ReplicaSet would show nowhere else.
		causes, _ := child.Causes()
		if !slices.ContainsFunc(causes, func(c Cause) bool { return c.stuck }) {
			return false
		}
	}
	for _, history := range f.terms.history {
		if f.isDeclaredHistory(history, s) {
			return false
		}
	}
	return child.Own().Phase != health.Failed || !f.isPastFailure(s)
}

func (f *family) isDeclaredHistory(history health.History, s *health.Summary) bool {
	if history.Kind != "" && history.GroupKind != s.Kind.GroupKind || slices.Contains(history.Except, s.Name) {
		return false
	}
	switch history.Which {
	case health.FinishedRuns:
		return s.Traits.Has(health.Finished) && (history.EndedBy == 0 || s.Since <= history.EndedBy)
	case health.BeforeLastFinished:
		return f.hasLater(finishedSibling, s)
	case health.BeforeNewest:
		return f.hasLater(anySibling, s)
	default:
		return true
	}
}

// isPastFailure reports whether a failed child has been made up for.
func (f *family) isPastFailure(s *health.Summary) bool {
	if !s.Traits.Has(health.Finished) {
		// Where a sibling can succeed the kind is one of runs, even if no rule says so.
		return !s.Traits.Has(health.Replica) && f.hasLater(succeededNamesake, s)
	}
	switch f.terms.retry {
	case health.Satisfied:
		return true
	case health.Retrying:
		return f.hasLater(anySibling, s)
	case health.Exhausted:
		return f.hasLater(failedSibling, s)
	default:
		return f.hasLater(succeededNamesake, s) || s.Traits.Has(health.Evicted) && f.hasLater(anySibling, s)
	}
}

// forgives reports whether a child's failure reaches the owner only as Degraded.
func (l *leniency) forgives(child *Health) bool {
	if l.tolerant || l.replaces(child.Summary) {
		return true
	}
	if !child.Summary.Traits.Has(health.Finished) {
		return false
	}
	ended := max(child.ownSince, child.Summary.Created)
	return l.retry == health.Retrying || ended != 0 && ended < l.attempt
}

// replaces reports whether a child is of a revision that a newer one is replacing.
func (l *leniency) replaces(child *health.Summary) bool {
	if l.unobserved || child.Revision != 0 && child.Revision < l.revision {
		return true
	}
	value, found := child.Labels.Lookup(l.current.Key)
	return found && value != l.current.Value
}

// sameWeight reports whether two equal answers for a child are also the same to its owners.
func sameWeight(a, b *Health) bool {
	x, y := a.Summary, b.Summary
	return a.ownSince == b.ownSince && x.Since == y.Since && x.Created == y.Created && x.Traits == y.Traits &&
		x.Revision == y.Revision && x.StemLength == y.StemLength && a.blind == b.blind && a.owned == b.owned &&
		slices.Equal(a.rolled().below, b.rolled().below)
}
