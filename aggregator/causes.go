package aggregator

import (
	"slices"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// MaxCauses caps the causes of one answer.
const MaxCauses = 5

// maxTotalCauses keeps a total from overflowing where owners share children, level upon level.
const maxTotalCauses = 1_000_000

// Cause is an object to blame.
type Cause struct {
	health.Ref
	// Phase is the phase as it reaches the owner.
	Phase health.Phase
	stuck bool // has outlived its deletion
	// Node is where a Pod runs.
	Node    string
	verdict unique.Handle[health.Verdict]
	// since is when the phase began, and began when the symptom did.
	since, began health.Time
}

// Verdict holds the controller's own reason and message.
func (c Cause) Verdict() health.Verdict { return c.verdict.Value() }

func sameCause(a, b Cause) bool {
	return a.Ref == b.Ref && a.Phase == b.Phase && a.Node == b.Node && a.verdict == b.verdict
}

var staleVerdict = unique.Make(health.Verdict{
	Phase: health.Unknown, Reason: "Stale", Message: "its kind cannot be watched, so what was last seen may no longer hold",
})

// asCause blames the object itself.
func (h *Health) asCause() Cause {
	s := h.Summary
	c := Cause{Ref: s.Ref, Phase: h.Own().Phase, Node: deref(s.Node), verdict: h.verdict, since: h.ownSince, began: s.Since}
	if s.Verdict.Value().Phase.Healthy() == health.StatusTrue {
		c.began = h.ownSince // The summary's time is that of its health.
	}
	c.stuck = isBad(c.Phase) && s.Verdict.Value().Phase == health.Terminating
	if h.Stale && !isBad(c.Phase) {
		c.Phase, c.verdict, c.since, c.began = health.Unknown, staleVerdict, 0, 0
	}
	return c
}

// Causes returns at most MaxCauses objects to blame, worst first, and how many
// there are in all: the deepest Failed or Degraded ones that count. If there are
// none, it is the object itself, unless its own verdict is healthy, followed by
// the deepest ones still waiting.
func (h *Health) Causes() (causes []Cause, total int) {
	r := h.rolled()
	self := h.asCause()
	if h.Phase.Healthy() == health.StatusTrue || r.belowIsBad || self.Phase.Healthy() == health.StatusTrue {
		return r.below, int(r.total)
	}
	return append([]Cause{self}, r.below[:min(len(r.below), MaxCauses-1)]...), int(r.total) + 1
}

// deepest returns the causes that an owner takes over, or nil if it takes the object itself.
func (h *Health) deepest() []Cause {
	if r := h.rolled(); r.belowIsBad == isBad(h.Phase) {
		return r.below
	}
	return nil
}

func (h *Health) deepestTotal() int32 {
	if h.deepest() == nil {
		return 1
	}
	return h.rolled().total
}

// causes gathers the first causes of the worse tier that has children.
func (f *family) causes() (below []Cause, total int32, bad bool) {
	t := &f.waiting
	if bad = f.bad.children > 0; bad {
		t = &f.bad
	}
	if only := f.unwell[0]; t.children == 1 && !only.softened && only.seen.deepest() != nil {
		return only.seen.deepest(), only.seen.deepestTotal(), bad
	}
	var room [MaxCauses * MaxCauses]Cause
	found, repeats := room[:0], int64(0)
	// The first five children hold the worst five causes, unless they share some.
	for i, e := range f.unwell.inOrder {
		if i == int(t.children) || i >= MaxCauses && len(found) >= MaxCauses || i == len(room) {
			break
		}
		causes := e.seen.deepest()
		if causes == nil {
			causes = []Cause{e.seen.asCause()}
		}
		for _, cause := range causes {
			if e.softened {
				cause.Phase = health.Degraded
			}
			if at := slices.IndexFunc(found, func(c Cause) bool { return c.Ref == cause.Ref }); at >= 0 {
				found[at].Phase = max(found[at].Phase, cause.Phase)
				repeats++
			} else {
				found = append(found, cause)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Cause) int { return int(b.Phase) - int(a.Phase) })
	return append([]Cause(nil), found[:min(len(found), MaxCauses)]...), int32(min(t.causes-repeats, maxTotalCauses)), bad
}

// unwellHeap holds the counted children that are not healthy, worst first cause first.
type unwellHeap []*edge

func (u unwellHeap) Len() int { return len(u) }

func (u unwellHeap) Less(i, j int) bool {
	if u[i].lead != u[j].lead {
		return u[i].lead > u[j].lead
	}
	return CompareRefs(u[i].child.summary.Ref, u[j].child.summary.Ref) < 0
}

func (u unwellHeap) Swap(i, j int) {
	u[i], u[j] = u[j], u[i]
	u[i].rank, u[j].rank = int32(i), int32(j)
}

func (u *unwellHeap) Push(e any) { *u = append(*u, e.(*edge)) }
func (u *unwellHeap) Pop() any   { return pop((*[]*edge)(u)) }

// inOrder yields the children in order, looking at no more of the heap than it must.
func (u unwellHeap) inOrder(yield func(int, *edge) bool) {
	frontier := append(make([]int, 0, 2*MaxCauses), 0)
	for i := range u {
		best := 0
		for candidate := 1; candidate < len(frontier); candidate++ {
			if u.Less(frontier[candidate], frontier[best]) {
				best = candidate
			}
		}
		at := frontier[best]
		if !yield(i, u[at]) {
			return
		}
		frontier = slices.Delete(frontier, best, best+1)
		for child := 2*at + 1; child <= 2*at+2 && child < len(u); child++ {
			frontier = append(frontier, child)
		}
	}
}
