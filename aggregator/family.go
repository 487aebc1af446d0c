package aggregator

import (
	"container/heap"
	"maps"
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// family is the running total of an owner's children. A child's change takes its
// old share out and puts the new one in, whatever the number of its siblings.
type family struct {
	edges   []*edge
	touched []*edge       // children to look at again at the next fold
	self    *[]health.Ref // the owner, shared by the answers of children that have no other

	// Of the children that count.
	counts      []Count // by scope; copied before a change while published
	runningPods int32
	blind       int32
	published   bool

	// particulars is the shared, empty noParticulars until particularize is called.
	*particulars
}

// particulars is the part of a family that stays empty while all is plain and healthy.
type particulars struct {
	// Of all children, counted or not.
	failed  map[*edge]struct{} // the only ones whose weight terms and marks can change, History aside
	lenders []*edge
	foreign foreignScopes
	marks   *marks // nil until needed
	terms   terms  // as of the last fold
	blames  bool   // a Reviewer holds some child to a verdict other than its own

	// Of the children that count and are not healthy.
	phases       PhaseCounts
	unwell       unwellHeap
	bad, waiting tier
	failedPods   int32
}

var noParticulars particulars

// particularize must come before any write to the particulars.
func (f *family) particularize() {
	if f.particulars == &noParticulars {
		f.particulars = &particulars{}
	}
}

// shedParticulars lets go of particulars that hold nothing.
func (f *family) shedParticulars() {
	if len(f.failed)+len(f.lenders)+len(f.foreign.uses)+len(f.terms.history)+len(f.unwell) == 0 && !f.blames {
		f.particulars = &noParticulars
	}
}

// tier totals the children that are bad, or those that are waiting.
type tier struct {
	children int32
	causes   int64 // paths to a cause: they multiply where owners share children
	near     int32 // children whose trouble belongs to no other top owner
	queued   int32
}

func (f *family) touch(e *edge) {
	if !e.touched {
		e.touched = true
		f.touched = append(f.touched, e)
	}
}

// observe replaces what the family has seen of a child, and leaves it uncounted.
func (f *family) observe(e *edge, seen *Health) {
	f.count(e, weight{})
	before := e.seen
	e.seen = seen
	// In before out, so that a mark that this child alone holds is not lost on the way.
	f.note(e, seen, 1)
	f.note(e, before, -1)

	if seen != nil && seen.Phase == health.Failed {
		if f.particularize(); f.failed == nil {
			f.failed = map[*edge]struct{}{}
		}
		f.failed[e] = struct{}{}
	} else {
		delete(f.failed, e)
	}
	if before != nil && before.Summary.Traits.Has(health.LendsState) {
		f.lenders = slices.DeleteFunc(f.lenders, func(lender *edge) bool { return lender == e })
	}
	if seen != nil && seen.Summary.Traits.Has(health.LendsState) {
		f.particularize()
		f.lenders = append(f.lenders, e)
	}
}

func (f *family) note(e *edge, child *Health, delta int32) {
	if child == nil {
		return
	}
	if f.marks != nil {
		f.marks.note(child, delta)
	}
	if namespace := e.owner.summary.Namespace; namespace != "" && namespace != child.Summary.Namespace {
		f.noteForeign(child.Summary.Scope, delta)
	}
	for _, scope := range child.rolled().foreign {
		f.noteForeign(scope, delta)
	}
}

// count gives a child a new weight.
func (f *family) count(e *edge, w weight) {
	if e.phase != 0 {
		f.tally(e, -1)
	}
	e.weight = w
	if e.phase != 0 {
		f.tally(e, 1)
	}
}

func (f *family) tally(e *edge, delta int32) {
	child := e.seen
	f.tallyScope(child.Summary.Scope, e.phase, delta)
	if child.blind {
		f.blind += delta
	}
	// By its own verdict, so that going stale does not turn Degraded into Failed.
	isPod := child.Summary.Traits.Has(health.Replica)
	if isPod && child.Own().Phase == health.Running {
		f.runningPods += delta
	}
	if e.phase.Healthy() == health.StatusTrue {
		return
	}

	f.particularize()
	f.phases[e.phase] += delta
	if isPod && e.phase == health.Failed {
		f.failedPods += delta
	}
	t := &f.waiting
	if isBad(e.phase) {
		t = &f.bad
	}
	t.children += delta
	t.causes += int64(delta) * int64(child.deepestTotal())
	if !child.Relayed && (e.via&viaReference != 0 || !child.Top && !child.owned) {
		t.near += delta
	}
	if child.Queued {
		t.queued += delta
	}
	if delta > 0 {
		e.rank = int32(len(f.unwell))
		heap.Push(&f.unwell, e)
	} else {
		heap.Remove(&f.unwell, int(e.rank))
	}
}

func (f *family) tallyScope(scope health.Scope, phase health.Phase, delta int32) {
	if f.published {
		f.counts, f.published = slices.Clone(f.counts), false
	}
	at, found := slices.BinarySearchFunc(f.counts, scope, func(c Count, scope health.Scope) int {
		return compareScopes(c.Scope, scope)
	})
	if !found {
		f.counts = slices.Insert(f.counts, at, Count{Scope: scope})
	}
	f.counts[at].Phases[phase] += delta
	if f.counts[at].Phases == (PhaseCounts{}) {
		f.counts = slices.Delete(f.counts, at, at+1)
	}
}

// lender returns the newest child that lends its state, or nil.
func (f *family) lender() *Health {
	if len(f.lenders) == 0 {
		return nil
	}
	return slices.MaxFunc(f.lenders, func(a, b *edge) int {
		if a, b := a.seen.Summary, b.seen.Summary; a.Created != b.Created {
			return int(a.Created) - int(b.Created)
		}
		return CompareRefs(a.seen.Summary.Ref, b.seen.Summary.Ref)
	}).seen
}

// foreignScopes are the scopes outside an owner's namespace that its answer draws on.
type foreignScopes struct {
	uses   map[health.Scope]int32
	sorted []health.Scope // nil after a change
}

func (f *family) noteForeign(scope health.Scope, delta int32) {
	if f.particularize(); f.foreign.uses == nil {
		f.foreign.uses = map[health.Scope]int32{}
	}
	uses := f.foreign.uses[scope] + delta
	f.foreign.uses[scope] = uses
	if uses == 0 {
		delete(f.foreign.uses, scope)
	}
	if uses == 0 || uses == delta {
		f.foreign.sorted = nil
	}
}

func (s *foreignScopes) list() []health.Scope {
	if s.sorted == nil && len(s.uses) > 0 {
		s.sorted = slices.SortedFunc(maps.Keys(s.uses), compareScopes)
	}
	return s.sorted
}
