package live

import (
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout"
)

// record is what is known of one target.
type record struct {
	// health is the last answer seen.
	health *aggregator.Health
	status rollout.Status
	// since is when the soak began if status is Succeeded, and otherwise the
	// deadline. It is zero until the target is seen on the revision.
	since        time.Time
	healthySince health.Time
	// reactBy is until when the status may be that of the revision before. It is set
	// once: a kind with no status subresource gets a generation with every status.
	reactBy time.Time

	// trouble is why the target cannot be seen, and blindSince from when.
	trouble    string
	blindSince time.Time
	missing    bool
}

// see dates a target by when it was seen to change, or by its own times if it
// got the revision out of sight.
func (r *record) see(h *aggregator.Health, status rollout.Status, trouble string, now time.Time) {
	watched := r.health != nil && r.trouble == ""
	r.health = h
	if trouble != "" {
		if r.lose(trouble, now); status == rollout.Failed && r.status != rollout.Failed {
			r.status, r.since = status, time.Time{}
		}
		return
	}
	healthy, wasHealthy := status == rollout.Succeeded, r.status == rollout.Succeeded
	switch {
	case status == rollout.ToApply:
		r.since, r.reactBy = time.Time{}, time.Time{}
	case r.since.IsZero() && watched:
		r.since, r.reactBy = now, reactBy(h.Summary, now)
	case r.since.IsZero():
		r.since, r.reactBy = clockStart(h, healthy).Passed(now), reactBy(h.Summary, h.Summary.Edited.Passed(now))
	case healthy != wasHealthy:
		r.since = now
	case healthy && h.HealthySince != r.healthySince:
		// It lost its health between two looks, or was stale.
		r.since = now
	}
	r.status, r.healthySince, r.trouble, r.blindSince = status, h.HealthySince, "", time.Time{}
}

// clockStart is when the soak or the deadline of a target on the revision had
// begun at the latest, or zero. Its health alone will not do: it may have been
// healthy, or broken, for days before it got the revision.
func clockStart(h *aggregator.Health, healthy bool) health.Time {
	s := h.Summary
	if s.Edited == 0 {
		return 0
	}
	if healthy {
		// Ready can stay True all through a change, so only the status's write dates its end.
		return max(s.Written, h.HealthySince)
	}
	since := h.UnhealthySince()
	if s.ObservedGeneration < s.Generation && s.Written == s.Edited {
		since = health.Earliest(since, s.Edited) // Nothing has answered the edit.
	}
	if since == 0 {
		return 0
	}
	return max(since, s.Edited)
}

func reactBy(s *health.Summary, edited time.Time) time.Time {
	if s.Generation <= 1 || !s.Traits.Has(health.GenerationAssumed) {
		return time.Time{}
	}
	return edited.Add(health.ReactionTime)
}

func (r *record) lose(trouble string, now time.Time) {
	if r.trouble = trouble; r.blindSince.IsZero() {
		r.blindSince = now
	}
}

// reacting reports whether the target's outcome cannot be trusted yet. The time
// to react does not run out while the target is out of sight.
func (r *record) reacting(now time.Time) bool {
	if r.trouble != "" {
		now = r.blindSince
	}
	return now.Before(r.reactBy)
}

// target gives the record to the gate. A timeout from before the target went out
// of sight stands, so that an outage does not resolve a breach.
func (r *record) target(strategy *rollout.Strategy, now time.Time) rollout.Target {
	target := rollout.Target{Status: r.status, Since: r.since}
	switch {
	case r.reacting(now):
		// A failure in doubt is no breach, but nothing may start that it would have stopped.
		target.Status, target.Blind = rollout.Progressing, r.status == rollout.Failed
	case r.status == rollout.Succeeded && r.since.Before(r.reactBy):
		target.Since = r.reactBy
	}
	if r.trouble != "" {
		target.Status, target.Blind = strategy.Classify(&target, r.blindSince).Status, true
	}
	return target
}
