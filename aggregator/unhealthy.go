package aggregator

import "github.com/kubevitals/kubevitals/aggregator/health"

// UnhealthySince returns a time from which the object is known not to have been
// healthy, or zero. Unlike HealthySince it stays put as one trouble turns into
// another, and is never a guess, so a deadline may count from it.
func (h *Health) UnhealthySince() (since health.Time) {
	if h.Phase.Healthy() == health.StatusTrue {
		return 0
	}
	s := h.Summary
	if h.Since > s.Created { // which stands in where nothing dates the phase
		since = h.Since
	}
	for _, cause := range h.rolled().below {
		since = health.Earliest(since, cause.began)
	}
	if h.Own().Phase.Healthy() != health.StatusTrue {
		since = health.Earliest(since, h.asCause().began)
		// A verdict is as old as the last write, unless it is about a generation, which an undated write can raise.
		if h.verdict == s.Verdict && s.ObservedGeneration >= s.Generation {
			since = health.Earliest(since, s.Written)
		}
	}

	// What was seen overrules what the timestamps say.
	var lost Transition
	for _, t := range h.Transitions() {
		if t.From.Healthy() == health.StatusTrue {
			lost = t
		}
	}
	if lost.Time != 0 && lost.To != health.Unknown { // Unknown may be only the start of an outage
		return lost.Time
	}
	if since == 0 {
		return 0
	}
	return max(since, lost.Time)
}
