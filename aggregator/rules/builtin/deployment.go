package builtin

import (
	"cmp"
	"strings"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type deployment struct {
	rule.Header
	Spec struct {
		Replicas *int32 `json:"replicas"`
		Paused   bool   `json:"paused"`
		Strategy struct {
			Type string `json:"type"`
		} `json:"strategy"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration rule.Generation `json:"observedGeneration"`
		Replicas           int32           `json:"replicas"`
		UpdatedReplicas    int32           `json:"updatedReplicas"`
		AvailableReplicas  int32           `json:"availableReplicas"`
		Conditions         rule.Conditions `json:"conditions"`
	} `json:"status"`
}

func (d *deployment) Judge(graces *rule.Graces) rule.Finding {
	status := &d.Status
	progress, failure := status.Conditions.Get("Progressing"), status.Conditions.Get("ReplicaFailure")
	f := d.rollout(progress)
	review := blame{revision: revision(&d.Meta), otherwise: f.Verdict, serving: status.AvailableReplicas > 0}

	switch {
	case unobserved(status.ObservedGeneration, status.Replicas, &d.Meta):
		f = rule.Unobserved(status.ObservedGeneration, &d.Meta)
	case orOne(d.Spec.Replicas) == 0: // Whatever failed is no longer wanted.
	case failure.True():
		f = replicaFailure(failure, review.serving, graces)
		if d.timedOut(progress) {
			f.Phase, f.Later = health.Failed, nil
		}
		review.refusal = strings.Clone(f.Reason)
	case d.Spec.Strategy.Type == "Recreate" && status.UpdatedReplicas == 0 && status.Replicas > 0:
		// The new template has not been tried: the old Pods are stopped first, under the old condition.
	case d.timedOut(progress):
		f = progress.As(health.Failed)
		_, rest, _ := strings.Cut(progress.Message, `ReplicaSet "`)
		name, _, _ := strings.Cut(rest, `"`)
		review.timedOut = strings.Clone(name)
	case progress.False() && progress.Reason == "ReplicaSetCreateError":
		f = replicaFailure(progress, review.serving, graces)
	}
	f.Revision, f.Policy.Expects = review.revision, replicaSets
	if review.refusal != "" || review.timedOut != "" {
		f.Policy.Reviewer = review
	}
	return f
}

func (d *deployment) timedOut(progress rule.Condition) bool {
	return progress.Reason == "ProgressDeadlineExceeded" && !d.Spec.Paused
}

// rollout judges by the counts alone.
func (d *deployment) rollout(progress rule.Condition) rule.Finding {
	if d.Spec.Paused {
		f := rule.Is(health.Suspended, "DeploymentPaused", "")
		if progress.Reason == f.Reason {
			f.Since = progress.LastTransitionTime
		}
		return f
	}
	wanted, status := orOne(d.Spec.Replicas), &d.Status
	f := replicas{
		wanted:    wanted,
		available: status.AvailableReplicas,
		outdated:  min(wanted, status.Replicas) - status.UpdatedReplicas,
		surplus:   status.Replicas - wanted,
	}.judge()
	available := status.Conditions.Get("Available")
	switch {
	case f.Phase == health.Running:
		f.Since = max(progress.LastUpdateTime, available.LastTransitionTime)
	case progress.True() && progress.Reason != "NewReplicaSetAvailable":
		// Progressing stays True from one rollout to the next, so only its update time is this one's.
		f.Since = cmp.Or(progress.LastUpdateTime, progress.LastTransitionTime)
	case available.False() && !progress.False():
		f.Since = available.LastTransitionTime
	}
	return f
}

// blame checks a Deployment's bad conditions against its ReplicaSets. The
// controller does not reset them for a rollback, and copies ReplicaFailure from
// old ReplicaSets too, so under the generation that fixes a failure it can go on
// reporting the previous revision's.
type blame struct {
	revision uint32
	// timedOut is the ReplicaSet that ProgressDeadlineExceeded names, and refusal
	// is the reason of ReplicaFailure. One of them is set.
	timedOut, refusal string
	serving           bool
	// otherwise is the verdict if the condition is not about the present revision.
	otherwise health.Verdict
}

func (b blame) Review(children []*health.Summary, now health.Time) health.Review {
	var review health.Review
	superseded, confirmed := false, false
	for _, child := range children {
		if child.Kind.GroupKind != replicaSets[0] {
			continue
		}
		// Recreate scales the old ReplicaSet to zero before the new revision has a number.
		if child.Revision > 0 && child.Revision < b.revision || b.refusal != "" && child.Traits.Has(health.Dormant) {
			superseded = superseded || b.refusal != "" || child.Name == b.timedOut
			continue
		}
		stage, _ := child.At(now)
		if verdict := stage.Verdict.Value(); b.refusal != "" && verdict.Reason == b.refusal {
			confirmed = true
			if !b.serving && verdict.Phase != health.Failed {
				verdict.Phase = health.Failed
				review.Blamed = map[*health.Summary]health.Stage{child: {Verdict: unique.Make(verdict), Since: stage.Since}}
			}
		}
	}
	if superseded && !confirmed {
		b.otherwise.Rule = RuleName("Deployment")
		review.Own.Verdict = unique.Make(b.otherwise)
	}
	return review
}
