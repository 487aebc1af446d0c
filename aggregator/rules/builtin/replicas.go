package builtin

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

var (
	pods        = []health.GroupKind{{Kind: "Pod"}}
	replicaSets = []health.GroupKind{{Group: "apps", Kind: "ReplicaSet"}}
	jobs        = []health.GroupKind{{Group: "batch", Kind: "Job"}}
)

// replicas is how far a workload is from what it was asked for.
type replicas struct {
	wanted, available int32
	// outdated still have to be updated, and surplus have to go.
	outdated, surplus int32
}

// judge never finds worse than Progressing: that takes evidence from conditions or Pods.
func (r replicas) judge() rule.Finding {
	switch {
	case r.outdated > 0:
		return rule.Is(health.Progressing, "Updating", fmt.Sprintf("%d of %d replicas have yet to be updated", r.outdated, r.wanted))
	case r.available < r.wanted:
		return rule.Is(health.Progressing, "ReplicasUnavailable", fmt.Sprintf("%d of %d replicas are available", r.available, r.wanted))
	case r.surplus > 0:
		return rule.Is(health.Progressing, "ScalingDown", fmt.Sprintf("%d replicas have yet to stop", r.surplus))
	case r.wanted == 0:
		return rule.Is(health.Running, "ScaledToZero", "")
	}
	return rule.Is(health.Running, "Available", "")
}

// podPolicy is the policy of a controller that replaces Pods that fail.
func (r replicas) podPolicy() health.Policy {
	if r.available >= r.wanted {
		return health.Policy{Expects: pods, Retry: health.Satisfied}
	}
	return health.Policy{Expects: pods, Retry: health.Retrying}
}

// unobserved reports whether a status has yet to speak for the present spec. These
// controllers always write observedGeneration, so none means that they have not
// looked yet, unless replicas were counted: then it was left out of a saved object.
func unobserved(generation rule.Generation, counted int32, meta *rule.Meta) bool {
	return int64(generation) < meta.Generation && (generation != 0 || counted == 0)
}

// observed returns f if the status speaks for the present spec.
func observed(f rule.Finding, generation rule.Generation, counted int32, meta *rule.Meta) rule.Finding {
	if unobserved(generation, counted, meta) {
		return rule.Unobserved(generation, meta)
	}
	return f
}

func orOne(replicas *int32) int32 {
	if replicas == nil {
		return 1
	}
	return *replicas
}

func revision(meta *rule.Meta) uint32 {
	text := meta.Annotations.Get("deployment.kubernetes.io/revision")
	if text == "" {
		return 0
	}
	n, _ := strconv.ParseUint(text, 10, 32) // A malformed revision is none.
	return uint32(n)
}

// replicaFailure judges a ReplicaFailure condition that is True.
func replicaFailure(failure rule.Condition, serving bool, graces *rule.Graces) rule.Finding {
	if !serving {
		return failure.As(health.Failed)
	}
	return failure.As(health.Progressing).After(graces.ReplicaFailure, health.Failed)
}

// replicaSet is also the view of a ReplicationController.
type replicaSet struct {
	rule.Header
	Spec struct {
		Replicas *int32 `json:"replicas"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration rule.Generation `json:"observedGeneration"`
		Replicas           int32           `json:"replicas"`
		AvailableReplicas  int32           `json:"availableReplicas"`
		Conditions         rule.Conditions `json:"conditions"`
	} `json:"status"`
}

func (r *replicaSet) Judge(graces *rule.Graces) rule.Finding {
	wanted, rev := orOne(r.Spec.Replicas), revision(&r.Meta)
	count := replicas{wanted: wanted, available: r.Status.AvailableReplicas, surplus: r.Status.Replicas - wanted}
	f := count.judge()
	if failure := r.Status.Conditions.Get("ReplicaFailure"); failure.True() && wanted > 0 {
		// A later revision starts with nothing while an earlier one serves. Only
		// the Deployment can tell, and it fails at once if none does.
		f = replicaFailure(failure, count.available > 0 || rev > 1, graces)
	}
	f = observed(f, r.Status.ObservedGeneration, r.Status.Replicas, &r.Meta)
	f.Revision, f.Policy = rev, count.podPolicy()
	if wanted == 0 {
		f.Traits |= health.Dormant
	}
	if rev > 0 {
		// A Deployment copies its annotations here and never takes them back, so
		// these were not meant for the ReplicaSet and may be long withdrawn.
		r.Meta.Annotations = slices.DeleteFunc(r.Meta.Annotations, func(pair health.Label) bool {
			return pair.Key == rule.IgnoreAnnotation || pair.Key == rule.DeadlineAnnotation
		})
	}
	return f
}

type statefulSet struct {
	rule.Header
	Spec struct {
		Replicas       *int32 `json:"replicas"`
		UpdateStrategy struct {
			Type          string `json:"type"`
			RollingUpdate struct {
				Partition int32 `json:"partition"`
			} `json:"rollingUpdate"`
		} `json:"updateStrategy"`
		MinReadySeconds int32 `json:"minReadySeconds"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration rule.Generation `json:"observedGeneration"`
		Replicas           int32           `json:"replicas"`
		ReadyReplicas      int32           `json:"readyReplicas"`
		AvailableReplicas  int32           `json:"availableReplicas"`
		UpdatedReplicas    int32           `json:"updatedReplicas"`
		CurrentRevision    string          `json:"currentRevision"`
		UpdateRevision     string          `json:"updateRevision"`
	} `json:"status"`
}

func (s *statefulSet) Judge(*rule.Graces) rule.Finding {
	wanted, strategy := orOne(s.Spec.Replicas), &s.Spec.UpdateStrategy
	count := replicas{wanted: wanted, available: s.Status.ReadyReplicas, surplus: s.Status.Replicas - wanted}
	if s.Spec.MinReadySeconds > 0 {
		count.available = s.Status.AvailableReplicas
	}
	// With OnDelete, and below a partition, Pods of an older revision are what was asked for.
	if strategy.Type != "OnDelete" && (s.Status.UpdateRevision != s.Status.CurrentRevision || s.Status.UpdatedReplicas > 0) {
		count.outdated = min(wanted, s.Status.Replicas) - strategy.RollingUpdate.Partition - s.Status.UpdatedReplicas
	}
	f := observed(count.judge(), s.Status.ObservedGeneration, s.Status.Replicas, &s.Meta)
	f.Policy = count.podPolicy()
	if count.outdated > 0 && s.Status.UpdateRevision != "" {
		f.Policy.Current = health.Label{Key: "controller-revision-hash", Value: s.Status.UpdateRevision}
	}
	return f
}

type daemonSet struct {
	rule.Header
	Spec struct {
		UpdateStrategy struct {
			Type string `json:"type"`
		} `json:"updateStrategy"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration rule.Generation `json:"observedGeneration"`
		Desired            int32           `json:"desiredNumberScheduled"`
		Scheduled          int32           `json:"currentNumberScheduled"`
		Updated            int32           `json:"updatedNumberScheduled"`
		Available          int32           `json:"numberAvailable"`
	} `json:"status"`
}

func (d *daemonSet) Judge(*rule.Graces) rule.Finding {
	count := replicas{wanted: d.Status.Desired, available: d.Status.Available}
	if d.Spec.UpdateStrategy.Type != "OnDelete" {
		count.outdated = d.Status.Scheduled - d.Status.Updated
	}
	f := observed(count.judge(), d.Status.ObservedGeneration, d.Status.Desired, &d.Meta)
	if count.wanted == 0 && f.Phase == health.Running {
		f.Reason = "NoNodeSelected"
		if d.Status.ObservedGeneration == 0 {
			f = rule.Unobserved(0, &d.Meta) // a manifest, whose count is zero because nobody has counted
		}
	}
	f.Policy = count.podPolicy()
	if template := d.Meta.Annotations.Get("deprecated.daemonset.template.generation"); count.outdated > 0 && template != "" {
		f.Policy.Current = health.Label{Key: "pod-template-generation", Value: template}
	}
	return f
}
