package systems

import (
	"cmp"
	"strings"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/builtin"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

const kueueGroup = "kueue.x-k8s.io"

// Kueue returns the rules for Kueue's kinds, in v1beta1 and v1beta2 alike.
func Kueue() []rule.Typed {
	return []rule.Typed{
		rule.For[workload](kueueGroup, "Workload", builtin.QueueStates...),
		rule.For[queue](kueueGroup, "ClusterQueue"),
		rule.For[queue](kueueGroup, "LocalQueue"),
		rule.For[queue](kueueGroup, "AdmissionCheck"),
		rule.For[queue](kueueGroup, "MultiKueueCluster"),
	}
}

// workload does not hold its conditions to a generation. They record events, and
// Kueue does not write them again when a priority or spec.active changes.
type workload struct {
	rule.Header
	Spec struct {
		Active    *bool  `json:"active"`
		QueueName string `json:"queueName"`
	} `json:"spec"`
	Status struct {
		Conditions rule.Conditions `json:"conditions"`
		Checks     []struct {
			Name    string `json:"name"`
			State   string `json:"state"`
			Message string `json:"message"`
		} `json:"admissionChecks"`
	} `json:"status"`
}

// provisioningRequests wait for capacity, fail and expire in the ordinary course
// of a queue. The admission check that made one says what that means for the Workload.
var provisioningRequests = []health.History{
	{GroupKind: health.GroupKind{Group: "autoscaling.x-k8s.io", Kind: "ProvisioningRequest"}, Which: health.AllChildren},
}

func (w *workload) Judge(*rule.Graces) rule.Finding {
	state := w.state()
	f := w.own(state).InState(state)
	f.Policy.History = provisioningRequests
	if f.Phase == health.Pending {
		f.Traits |= health.Queued
	}
	if !f.Traits.Has(health.Dormant) {
		f.Traits |= health.LendsState
	}
	return f
}

// state is Kueue's own: neither eviction nor spec.active enters into it.
func (w *workload) state() string {
	for _, state := range []string{"Finished", "Admitted", "QuotaReserved"} {
		if w.Status.Conditions.Get(state).True() {
			return state
		}
	}
	return "Pending"
}

func (w *workload) own(state string) rule.Finding {
	conditions := w.Status.Conditions
	evicted, target := conditions.Get("Evicted"), conditions.Get("DeactivationTarget")
	inactive := w.Spec.Active != nil && !*w.Spec.Active
	switch {
	case state == "Finished":
		return finished(conditions.Get("Finished"))
	// When Kueue itself deactivates a workload, only a person can bring it back.
	case target.True():
		return target.As(health.Failed)
	case w.checks("Rejected") != "":
		return rule.Is(health.Failed, "AdmissionCheckRejected", w.checks("Rejected"))
	case inactive && evicted.True() && strings.HasPrefix(evicted.Reason, "DeactivatedDueTo"):
		return evicted.As(health.Failed)
	case inactive:
		return rule.Is(health.Suspended, "Deactivated", "")
	case evicted.True() && (state != "Pending" || !strings.HasPrefix(evicted.Reason, "Deactivated")):
		// Admitted stays True until the job has stopped, but it is on its way back to the queue.
		f := evicted.As(health.Pending)
		if reserved := conditions.Get("QuotaReserved"); reserved.False() && reserved.Message != "" && reserved.Message != f.Message {
			f.Message += "; " + reserved.Message
		}
		return f
	case state == "Admitted":
		return admitted(conditions)
	case state == "QuotaReserved":
		f := rule.Is(health.Pending, "UnsatisfiedAdmissionChecks", w.checks("Pending", "Retry", ""))
		if waiting := conditions.Get("Admitted"); f.Message == "" {
			f.Reason, f.Message = cmp.Or(waiting.Reason, "QuotaReserved"), cmp.Or(waiting.Message, "waiting for admission")
		}
		return f.From(conditions.Get("QuotaReserved").LastTransitionTime)
	case conditions.Get("QuotaReserved").Exists():
		return conditions.Get("QuotaReserved").As(health.Pending)
	}
	return rule.Is(health.Pending, "Queued", "waiting in queue "+w.Spec.QueueName).From(w.Meta.CreationTimestamp)
}

// checks describes the admission checks that are in one of the given states.
func (w *workload) checks(states ...string) string {
	var found []string
	for _, check := range w.Status.Checks {
		for _, state := range states {
			if check.State == state {
				text := "admission check " + check.Name + " is " + cmp.Or(state, "Pending") + ": " + check.Message
				found = append(found, strings.TrimSuffix(text, ": "))
			}
		}
	}
	return strings.Join(found, "; ")
}

func admitted(conditions rule.Conditions) rule.Finding {
	since := conditions.Get("Admitted").LastTransitionTime
	switch ready := conditions.Get("PodsReady"); {
	case ready.False() && ready.Reason == "WaitForRecovery":
		return ready.As(health.Degraded)
	case ready.False():
		return ready.As(health.Progressing).From(max(since, ready.LastTransitionTime))
	}
	return rule.Is(health.Running, "Admitted", "").From(since)
}

func finished(c rule.Condition) rule.Finding {
	var f rule.Finding
	switch {
	// Early releases gave one reason for both ends.
	case c.Reason == "Succeeded" || c.Reason == "JobFinished" && strings.Contains(c.Message, "successfully"):
		f = rule.Is(health.Succeeded, "Succeeded", "").From(c.LastTransitionTime)
	case c.Reason == "Failed" || c.Reason == "FailedToStart" || c.Reason == "JobFinished":
		f = c.As(health.Failed)
	// The rest say nothing of the job, which goes on under another Workload or is gone.
	case c.Reason == "WorkloadSliceReplaced":
		f = c.As(health.Succeeded)
		f.Traits = health.Dormant
	default:
		f = c.As(health.Unknown)
		f.Traits = health.Dormant
	}
	f.Traits |= health.Finished
	return f
}

// queue is any of Kueue's kinds that report an Active condition.
type queue struct {
	rule.Header
	Spec struct {
		ClusterQueue string `json:"clusterQueue"`
	} `json:"spec"`
	Status struct {
		Conditions rule.Conditions `json:"conditions"`
	} `json:"status"`
}

func (q *queue) Judge(graces *rule.Graces) rule.Finding {
	f := q.own(graces)
	f.Confirm(q.Status.Conditions.Get("Active").ObservedGeneration, &q.Meta)
	return f
}

func (q *queue) own(graces *rule.Graces) rule.Finding {
	switch active := q.Status.Conditions.Get("Active"); {
	case !active.Exists():
		return rule.NoStatus(&q.Meta, graces)
	case active.ObservedGeneration.Behind(&q.Meta):
		return rule.Unobserved(active.ObservedGeneration, &q.Meta)
	case active.True():
		return rule.Is(health.Running, "Active", "").From(active.LastTransitionTime)
	case !active.False():
		return active.As(health.Unknown)
	case active.Reason == "Stopped":
		return active.As(health.Suspended)
	case active.Reason == "Terminating":
		return active.As(health.Terminating)
	case active.Reason == "ClusterQueueIsInactive" && q.Spec.ClusterQueue != "":
		f := active.As(health.Degraded)
		kind := health.GroupKind{Group: kueueGroup, Kind: "ClusterQueue"}
		f.Policy.Children = []health.Child{{GroupKind: kind, Name: q.Spec.ClusterQueue, Optional: true}}
		f.Policy.Reviewer = stoppedUpstream{}
		return f
	default:
		return active.As(health.Degraded)
	}
}

// stoppedUpstream finds a LocalQueue Suspended if its ClusterQueue is inactive on purpose.
type stoppedUpstream struct{}

func (stoppedUpstream) Review(children []*health.Summary, now health.Time) health.Review {
	for _, child := range children {
		if stage, _ := child.At(now); child.Kind.Kind == "ClusterQueue" && stage.Verdict.Value().Phase == health.Suspended {
			stage.Verdict = unique.Make(health.Verdict{
				Phase: health.Suspended, Reason: "ClusterQueueStopped", Message: "ClusterQueue " + child.Name + " is stopped", Rule: "kueue/LocalQueue",
			})
			return health.Review{Own: stage}
		}
	}
	return health.Review{}
}
