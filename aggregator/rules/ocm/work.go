package ocm

import (
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type work struct {
	rule.Header
	Spec   specDigest `json:"spec"`
	Status struct {
		Conditions rule.Conditions `json:"conditions"`
	} `json:"status"`
}

// workFacts are a work's record in the rollout of its set.
type workFacts struct {
	spec   specDigest
	status rollout.Status
	since  health.Time
}

func (w *work) Judge(graces *rule.Graces) rule.Finding {
	f := w.verdict(graces)
	f.Confirm(w.Status.Conditions.Observed(), &w.Meta)
	if w.Meta.Labels.Get(setLabel) != "" {
		status, since := w.record()
		f.Facts = workFacts{w.Spec, status, since}
	}
	return f
}

func (w *work) current(conditionType string) rule.Condition {
	return w.Status.Conditions.Current(conditionType, &w.Meta)
}

// lagging returns the first of some conditions that speaks for an earlier generation, if one does.
func (w *work) lagging(conditionTypes ...string) rule.Condition {
	for _, conditionType := range conditionTypes {
		if c := w.Status.Conditions.Get(conditionType); c.ObservedGeneration.Behind(&w.Meta) {
			return c
		}
	}
	return rule.Condition{}
}

func (w *work) verdict(graces *rule.Graces) rule.Finding {
	applied, available := w.current("Applied"), w.current("Available")
	progressing, degraded, complete := w.current("Progressing"), w.current("Degraded"), w.current("Complete")
	switch deleting, lagging := w.current("Deleting"), w.lagging("Applied", "Progressing", "Degraded", "Available"); {
	case len(w.Status.Conditions) == 0:
		return rule.NoStatus(&w.Meta, graces)
	case deleting.True():
		return deleting.As(health.Terminating)
	case applied.False():
		// The agent keeps trying, and what is missing may be on its way in another work.
		return applied.As(health.Degraded)
	case degraded.True():
		return degraded.As(health.Degraded)
	case complete.True():
		// The agent stops at completion, and what it ran may since have been cleaned up.
		return complete.As(health.Succeeded)
	case lagging.Exists():
		return rule.Unobserved(lagging.ObservedGeneration, &w.Meta)
	case progressing.True():
		return progressing.As(health.Progressing)
	case available.False():
		return available.As(health.Degraded)
	case !applied.True():
		return rule.Is(health.Progressing, "NotApplied", "the agent has not applied the manifests").From(w.Meta.CreationTimestamp)
	case progressing.Exists() && !progressing.False():
		return progressing.As(health.Progressing)
	case available.True():
		return available.As(health.Running).From(max(available.LastTransitionTime, progressing.LastTransitionTime))
	case available.Exists():
		return available.As(health.Unknown)
	case progressing.False():
		return progressing.As(health.Running)
	default:
		return rule.Is(health.Progressing, "Applied", "the agent has not yet found the resources").From(applied.LastTransitionTime)
	}
}

// record is what the set's controller makes of a work that has the set's template.
// Most works have no rule that gives them Progressing: Degraded, then Available, stand in.
func (w *work) record() (rollout.Status, health.Time) {
	applied, available := w.current("Applied"), w.current("Available")
	progressing, degraded := w.current("Progressing"), w.current("Degraded")
	switch {
	case !applied.True() || w.lagging("Progressing", "Degraded").Exists():
		return rollout.ToApply, 0
	case degraded.True() && (progressing.True() || !progressing.Exists()):
		return rollout.Failed, degraded.LastTransitionTime
	case progressing.False():
		return rollout.Succeeded, progressing.LastTransitionTime
	case progressing.Exists():
		return rollout.Progressing, progressing.LastTransitionTime
	case w.lagging("Available").Exists():
		return rollout.ToApply, 0
	case available.True() || w.current("Complete").True():
		return rollout.Succeeded, available.LastTransitionTime
	default:
		return rollout.Progressing, max(applied.LastTransitionTime, available.LastTransitionTime)
	}
}
