package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// applyCommon applies what holds for every kind, over what its rule found.
func (j *Judge) applyCommon(meta *rule.Meta, f *rule.Finding) {
	if f.Phase == 0 {
		f.Phase, f.Reason = health.Unknown, "NoVerdict"
	}
	// The conventions set this themselves: they must first decide whether a status is due.
	if exists := f.Phase == health.Running && f.Reason == rule.ReasonExists; j.kind.Basis == health.ByRule && !exists {
		f.Traits |= health.HasStatus
	}
	if !j.builtIn && f.ObservedGeneration == 0 && f.Traits.Has(health.HasStatus) {
		f.Traits |= health.GenerationAssumed
	}
	if rule.Ignores(meta.Annotations) {
		f.Traits |= health.Ignored
	}
	if meta.DeletionTimestamp != 0 {
		applyDeletion(meta, f, j.graces.Terminating)
	} else if text := meta.Annotations.Get(rule.DeadlineAnnotation); text != "" {
		applyDeadline(text, f)
	}
}

// applyDeletion keeps the words of a rule that itself found the object
// Terminating, since it may know what the deletion waits for.
func applyDeletion(meta *rule.Meta, f *rule.Finding, grace time.Duration) {
	var details []string
	if f.Phase == health.Terminating && f.Message != "" {
		details = append(details, f.Message)
	}
	if len(meta.Finalizers) > 0 {
		details = append(details, "waiting for finalizers: "+strings.Join(meta.Finalizers, ", "))
	}
	f.Phase, f.Reason, f.Message = health.Terminating, "Deleting", strings.Join(details, "; ")
	f.Since, f.Later = meta.DeletionTimestamp, nil
	f.Policy.Reviewer = nil // It could only talk over the deletion.
	// Whatever kept the object from counting before, it counts once it is stuck.
	f.Traits &^= health.Dormant | health.Finished | health.Evicted | health.Queued

	stuck := f.Verdict
	stuck.Phase, stuck.Reason = health.Degraded, "StuckTerminating"
	stuck.Message = strings.Join(append([]string{"still there " + grace.String() + " after it was due to be deleted"}, details...), "; ")
	*f = f.Then(f.Since.Add(grace), stuck)
}

// applyDeadline sets the annotation's deadline in place of the rule's. If it
// cannot be read, every verdict says so, and one that the deadline would have
// decided is Unknown.
func applyDeadline(text string, f *rule.Finding) {
	deadline, err := time.ParseDuration(strings.TrimSpace(text))
	if err == nil && deadline > 0 {
		f.Policy.Deadline = deadline
		return
	}
	complaint := fmt.Sprintf("%s is %.40q, not a positive duration such as 90s or 10m", rule.DeadlineAnnotation, text)
	complain := func(v *health.Verdict) {
		if v.Phase == health.Pending || v.Phase == health.Progressing {
			v.Phase, v.Reason = health.Unknown, "InvalidProgressDeadline"
		}
		v.Message = strings.TrimSuffix(complaint+"; "+v.Message, "; ")
	}
	complain(&f.Verdict)
	f.Later = slices.Clone(f.Later)
	for i := range f.Later {
		complain(&f.Later[i].Verdict)
	}
}
