package builtin

import (
	"cmp"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// QueueStates are the states of a Kueue Workload, which its Job carries too.
var QueueStates = []string{"Pending", "QuotaReserved", "Admitted", "Finished"}

type job struct {
	rule.Header
	Spec struct {
		Suspend     bool   `json:"suspend"`
		Parallelism *int32 `json:"parallelism"`
	} `json:"spec"`
	Status struct {
		Conditions rule.Conditions `json:"conditions"`
		StartTime  health.Time     `json:"startTime"`
		Active     int32           `json:"active"`
		Ready      *int32          `json:"ready"`
		Succeeded  int32           `json:"succeeded"`
		Failed     int32           `json:"failed"`
	} `json:"status"`
}

func (j *job) Judge(graces *rule.Graces) rule.Finding {
	conditions := j.Status.Conditions
	var f rule.Finding
	failed, target := conditions.Get("Failed"), conditions.Get("FailureTarget")
	switch complete, met := conditions.Get("Complete"), conditions.Get("SuccessCriteriaMet"); {
	case failed.True() || target.True():
		// FailureTarget is as final as Failed, which only waits for the Pods to stop.
		if !failed.True() {
			failed = target
		}
		f = failed.As(health.Failed)
		f.Traits, f.Policy.Retry = health.Finished, health.Exhausted
	case complete.True() || met.True():
		// So is SuccessCriteriaMet as final as Complete.
		if !complete.True() {
			complete = met
		}
		f = rule.Is(health.Succeeded, "Complete", "").From(complete.LastTransitionTime)
		f.Traits, f.Policy.Retry = health.Finished, health.Satisfied
	case j.Spec.Suspend:
		f = j.suspended()
		f.Policy.Retry = health.Satisfied // No attempt is wanted now, and suspending kills the Pods.
	case orOne(j.Spec.Parallelism) == 0:
		f = rule.Is(health.Suspended, "ParallelismZero", "")
		f.Policy.Retry = health.Satisfied
	default:
		f = j.started(graces)
		f.Policy.Retry = health.Retrying
	}
	f.Policy.Expects = pods
	return f
}

func (j *job) suspended() rule.Finding {
	since := cmp.Or(j.Status.Conditions.Get("Suspended").LastTransitionTime, j.Meta.CreationTimestamp)
	queue := cmp.Or(j.Meta.Labels.Get("kueue.x-k8s.io/queue-name"), j.Meta.Annotations.Get("kueue.x-k8s.io/queue-name"))
	if queue == "" {
		f := rule.Is(health.Suspended, "JobSuspended", "").From(since)
		f.Policy.Reviewer = heldByQueue{}
		return f
	}
	f := rule.Is(health.Pending, "Queued", "waiting for admission in queue "+queue).From(since)
	f.Traits = health.Queued
	return f
}

// heldByQueue finds a suspended Job Pending if its Workload is, for Kueue can be
// set to manage Jobs that name no queue.
type heldByQueue struct{}

func (heldByQueue) Review(children []*health.Summary, _ health.Time) health.Review {
	for _, child := range children {
		if child.Traits.Has(health.LendsState) && child.Traits.Has(health.Queued) {
			queued := health.Verdict{Phase: health.Pending, Reason: "Queued", Message: "waiting for admission", Rule: RuleName("Job")}
			return health.Review{Own: health.Stage{Verdict: unique.Make(queued), Since: child.Since}}
		}
	}
	return health.Review{}
}

func (j *job) started(graces *rule.Graces) rule.Finding {
	status := &j.Status
	switch {
	case status.Active > 0 && (status.Ready == nil || *status.Ready > 0):
		return rule.Is(health.Running, "Active", "").From(status.StartTime)
	case status.Active+status.Succeeded+status.Failed > 0:
		f := rule.Is(health.Progressing, "NoPodReady", "no Pod is at work")
		if status.Succeeded+status.Failed == 0 {
			f.Since = status.StartTime
		}
		f.Policy.Reviewer = podAtWork{}
		return f
	case status.StartTime != 0:
		// The controller reports a Pod that a quota or a webhook refused only in an Event.
		f := rule.Is(health.Progressing, "NoPods", "no Pod has been created; the Job's Events tell why")
		return f.From(status.StartTime).After(graces.Unready, health.Degraded)
	}
	return rule.Is(health.Pending, "NotStarted", "").From(cmp.Or(j.Status.Conditions.Get("Suspended").LastTransitionTime, j.Meta.CreationTimestamp))
}

// podAtWork finds a Job Running although it counts no Pod ready, as happens
// once the first of a Pod's containers has completed.
type podAtWork struct{}

func (podAtWork) Review(children []*health.Summary, now health.Time) health.Review {
	for _, child := range children {
		if stage, _ := child.At(now); child.Traits.Has(health.Replica) && stage.Verdict.Value().Phase == health.Running {
			stage.Verdict = unique.Make(health.Verdict{Phase: health.Running, Reason: "Active", Rule: RuleName("Job")})
			return health.Review{Own: stage}
		}
	}
	return health.Review{}
}
