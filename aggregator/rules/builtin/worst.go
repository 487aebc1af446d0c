package builtin

import (
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// worst merges two findings of one object into the one that, at every moment,
// has the worse phase. On a tie a has the word, and the words change only with
// the phase, so that merging many findings leaves few steps.
func worst(a, b rule.Finding) rule.Finding {
	merged := a
	if b.Phase > a.Phase {
		merged = b
	}
	merged.Later = nil

	var times []health.Time
	for _, step := range slices.Concat(a.Later, b.Later) {
		times = append(times, step.At)
	}
	slices.Sort(times)
	current := merged.Verdict
	for _, t := range times {
		next := verdictAt(&a, t)
		if other := verdictAt(&b, t); other.Phase > next.Phase {
			next = other
		}
		if next.Phase != current.Phase {
			merged, current = merged.Then(t, next), next
		}
	}
	return merged
}

func verdictAt(f *rule.Finding, t health.Time) health.Verdict {
	verdict := f.Verdict
	for _, step := range f.Later {
		if step.At <= t {
			verdict = step.Verdict
		}
	}
	return verdict
}
