package aggregator

import (
	"fmt"
	"slices"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

func isBad(p health.Phase) bool      { return p.Healthy() == health.StatusFalse }
func isUnderWay(p health.Phase) bool { return p == health.Pending || p == health.Progressing }

var childless = family{particulars: &noParticulars}

// fold computes the answer for n from its summary and its children's answers,
// and says when that next changes by itself.
func (c *Cluster) fold(n *node, k *kindState) (*Health, health.Time) {
	s, now := n.summary, c.graph.now
	src := k.sourceOf(s.Namespace)
	ownNow := src.pause(now)
	blind, childrenNow := c.sight(n, ownNow)

	paused := childrenNow < now

	plain, wake := s.At(ownNow)
	h := &Health{Summary: s, Stale: src != nil && src.stale}
	h.setStage(plain)
	review := reviewChildren(n, childrenNow)
	if review.Own != (health.Stage{}) && h.Own().Phase != health.Terminating {
		h.setStage(review.Own)
	}
	f := n.updateFamily(h.stage(), review)

	h.blind = blind || f.blind > 0
	h.ResourcesHealthy = f.resourcesHealthy(h.blind)
	h.Phase = merge(h.Own().Phase, f)
	h.Queued = isUnderWay(h.Phase) &&
		(s.Traits.Has(health.Queued|health.Dormant) || f.waiting.children > 0 && f.waiting.queued == f.waiting.children)
	var deadline health.Time
	if !paused {
		deadline = h.applyDeadline(f, now)
	} else {
		h.keepMissedDeadline(n.health)
	}
	if h.Stale && !isBad(h.Phase) {
		h.Phase, h.Queued = health.Unknown, false
	}
	h.rollUp(f, plain)
	h.setOwners(n)
	if until := c.awaitsOwner(s); h.Top && until != 0 {
		h.Top, wake = false, health.Earliest(wake, until)
	}

	// A paused clock needs no timer: the object is folded again when its watch is back.
	if !paused {
		wake = health.Earliest(wake, deadline)
		if review.Recheck > now {
			wake = health.Earliest(wake, review.Recheck)
		}
	}
	if wake <= now {
		wake = 0
	}
	return h, wake
}

func reviewChildren(n *node, now health.Time) health.Review {
	reviewer := n.summary.Extras().Policy.Reviewer
	if reviewer == nil {
		return health.Review{}
	}
	var children []*health.Summary
	if n.family != nil {
		for _, e := range n.family.edges {
			if !e.cut && !e.child.gone && !e.child.summary.Traits.Has(health.Ignored) {
				children = append(children, e.child.summary)
			}
		}
	}
	return reviewer.Review(children, now)
}

var tooDeep = health.Stage{Verdict: unique.Make(health.Verdict{
	Phase: health.Unknown, Reason: "TooDeep", Message: fmt.Sprintf("it has more than %d levels of owners", MaxDepth),
})}

func (n *node) updateFamily(own health.Stage, review health.Review) *family {
	f := n.family
	if f == nil || len(f.edges) == 0 {
		n.family = nil
		return &childless
	}
	if len(review.Blamed) > 0 || f.blames {
		f.particularize()
		f.blames = len(review.Blamed) > 0
		for _, e := range f.edges {
			f.touch(e)
		}
	}
	f.update(termsOf(n.summary, own, review.Tolerant), func(e *edge) *Health {
		if e.via == 0 || e.cut {
			return nil
		}
		if n.depth == MaxDepth {
			return standIn(&health.Summary{Ref: e.child.summary.Ref, Stage: tooDeep}, tooDeep)
		}
		if blame, blamed := review.Blamed[e.child.summary]; blamed {
			return standIn(e.child.summary, blame)
		}
		return e.child.health
	})
	return f
}

// standIn is an answer that an owner holds for a child in place of the child's own.
func standIn(s *health.Summary, stage health.Stage) *Health {
	return &Health{
		Summary: s, verdict: stage.Verdict, ownSince: stage.Since,
		Phase: stage.Verdict.Value().Phase, ResourcesHealthy: health.StatusTrue, Since: stage.Since,
	}
}

// resourcesHealthy puts Unknown before False, so a starting sibling can mask a
// failure. Nothing else in the answer depends on it.
func (f *family) resourcesHealthy(blind bool) health.Status {
	switch {
	case blind || f.waiting.children > 0:
		return health.StatusUnknown
	case f.bad.children > 0:
		return health.StatusFalse
	default:
		return health.StatusTrue
	}
}

// merge gives the phase of an owner. The first case that matches decides.
func merge(own health.Phase, f *family) health.Phase {
	switch {
	case own == health.Terminating || own == health.Succeeded || own == health.Failed:
		return own
	case (own == health.Running || own == health.Suspended) && f.bad.children > 0:
		return health.Degraded
	case f.failedPods > 0 && f.runningPods > 0:
		return health.Degraded
	case f.phases[health.Failed] > 0:
		return health.Failed
	case f.phases[health.Degraded] > 0:
		return health.Degraded
	case own == health.Running && f.phases[health.Unknown] > 0:
		return health.Unknown
	case own == health.Running && f.waiting.children > 0:
		return health.Progressing
	default:
		return own
	}
}

// rollUp adds what the answer takes from the children.
func (h *Health) rollUp(f *family, plain health.Stage) {
	r := rollup{counts: f.counts, foreign: f.foreign.list()}
	if lender := f.lender(); lender != nil {
		own := h.Own()
		own.State = lender.Own().State
		h.verdict, r.lender = unique.Make(own), lender.Summary.Kind
	}
	if h.stage() != plain {
		r.plain = plain
	}
	if h.Phase.Healthy() != health.StatusTrue && len(f.unwell) > 0 {
		r.below, r.total, r.belowIsBad = f.causes()
		h.Relayed = r.belowIsBad && f.bad.near == 0 || !r.belowIsBad && !isBad(h.Phase) && f.waiting.near == 0
	}
	if f == &childless && h.stage() == plain {
		return
	}
	if f != &childless {
		f.published = true
	}
	h.rollup = new(r)
}

func (h *Health) setOwners(n *node) {
	var refs []health.Ref
	for e := range n.owners {
		h.owned = h.owned || !e.cut && e.via&viaReference != 0
		if n.up.next != nil {
			refs = append(refs, e.owner.summary.Ref)
		}
	}
	h.Top = !h.owned && (n.family != nil || h.Summary.Traits.Has(health.HasStatus))
	if refs != nil {
		slices.SortFunc(refs, CompareRefs)
		h.owners = new(refs)
	} else if n.up != nil {
		h.owners = n.up.owner.selfRef()
	}
}

func (n *node) selfRef() *[]health.Ref {
	if f := n.family; f.self == nil || (*f.self)[0] != n.summary.Ref {
		f.self = &[]health.Ref{n.summary.Ref}
	}
	return n.family.self
}
