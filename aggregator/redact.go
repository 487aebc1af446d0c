package aggregator

import (
	"slices"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

var hiddenVerdict = unique.Make(health.Verdict{
	Phase: health.Unknown, Reason: "Hidden", Message: "it depends on objects outside its namespace that you may not list",
})

// Redact returns the answer as a reader may see it who can list only the
// visible scopes, or h itself if they may see all of it. The object must be
// visible. Owners, causes and counts of other scopes are left out, but the
// phase stands: hiding a Pod must not make its Deployment look healthy.
//
// An edge that is declared into another namespace would let whoever writes the
// owner probe objects there. So a reader who cannot see all of those gets an
// answer that depends on the owner's own verdict alone, and is never healthy.
// Apply a phase filter to the result, not to h, and see HidesChildren.
func (h *Health) Redact(visible func(health.Scope) bool) *Health {
	r, hid := *h.rolled(), false
	hidden := func(scope health.Scope) bool {
		hide := !visible(scope)
		hid = hid || hide
		return hide
	}
	out := &Health{
		Summary: h.Summary, verdict: h.verdict, ownSince: h.ownSince, Since: h.Since, HealthySince: h.HealthySince, ResourcesSince: h.ResourcesSince,
		Phase: h.Phase, ResourcesHealthy: h.ResourcesHealthy, Stale: h.Stale, Top: h.Top, Relayed: h.Relayed, Queued: h.Queued,
		owners: new(without(h.Owners(), func(owner health.Ref) bool { return hidden(owner.Scope) })),
	}
	if h.HidesChildren(visible) {
		out.keepOnlyOwn(r.plain)
		return out
	}

	r.counts = without(r.counts, func(c Count) bool { return hidden(c.Scope) })
	below := without(r.below, func(c Cause) bool { return hidden(c.Scope) })
	if len(below) < len(r.below) || int(r.total) > len(below) && hid {
		r.total = int32(len(below))
	}
	r.below, r.belowIsBad = below, r.belowIsBad && len(below) > 0
	out.rollup = &r

	hideState := r.lender != nil && hidden(health.Scope{Kind: r.lender, Namespace: h.Summary.Namespace})
	if hideState && r.plain != (health.Stage{}) {
		own := h.Own()
		own.State = r.plain.Verdict.Value().State
		out.verdict = unique.Make(own)
	}
	// A Reviewer's words may name a child.
	hideWords := h.Summary.Extras().Policy.Reviewer != nil && len(r.counts) < len(h.Counts())
	if hideWords {
		own := out.Own()
		own.Message = ""
		out.verdict = unique.Make(own)
	}
	var steps []step
	for _, s := range deref(r.steps) {
		if s.cause != nil && (hidden(s.cause.Scope) || hideWords) {
			s.cause = nil
		}
		if hideState {
			s.state = noState
		}
		if last := len(steps) - 1; last < 0 || steps[last].phase != s.phase || steps[last].state != s.state {
			steps = append(steps, s)
		}
	}
	r.steps = &steps
	if !hid {
		return h
	}
	return out
}

// HidesChildren reports whether the answer draws on objects outside the owner's
// namespace that a reader may not see. Redact then gives the own verdict alone.
func (h *Health) HidesChildren(visible func(health.Scope) bool) bool {
	return slices.ContainsFunc(h.rolled().foreign, func(scope health.Scope) bool { return !visible(scope) })
}

func (h *Health) keepOnlyOwn(plain health.Stage) {
	if plain != (health.Stage{}) {
		h.setStage(plain)
	}
	h.Phase, h.ResourcesHealthy, h.Relayed, h.Queued = h.Own().Phase, health.StatusUnknown, false, false
	if h.Phase == health.Running || h.Stale && !isBad(h.Phase) {
		h.Phase = health.Unknown
	}
	h.Since, h.HealthySince, h.ResourcesSince = h.ownSince, h.ownSince, h.Summary.Created
	if h.Own().Phase == health.Running && !h.Stale {
		h.rollup = &rollup{below: []Cause{{Ref: h.Summary.Ref, Phase: health.Unknown, verdict: hiddenVerdict}}, total: 1}
	}
}

// without returns list less the items to drop, and leaves list as it is.
func without[T any](list []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(list, drop) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), drop)
}
