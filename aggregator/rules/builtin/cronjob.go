package builtin

import (
	"fmt"
	"time"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type cronJob struct {
	rule.Header
	Spec struct {
		Suspend     bool   `json:"suspend"`
		FailedLimit *int32 `json:"failedJobsHistoryLimit"`
		Template    struct {
			Meta struct {
				Annotations rule.Pairs `json:"annotations"`
			} `json:"metadata"`
			Spec struct {
				TTL *int32 `json:"ttlSecondsAfterFinished"`
			} `json:"spec"`
		} `json:"jobTemplate"`
	} `json:"spec"`
	Status struct {
		Active       []struct{}  `json:"active"`
		LastSchedule health.Time `json:"lastScheduleTime"`
		LastSuccess  health.Time `json:"lastSuccessfulTime"`
	} `json:"status"`
}

var (
	finishedRuns = []health.History{{GroupKind: jobs[0], Which: health.FinishedRuns}}
	earlierRuns  = []health.History{{GroupKind: jobs[0], Which: health.BeforeLastFinished}}
)

func (c *cronJob) Judge(*rule.Graces) rule.Finding {
	f := rule.Is(health.Running, "Scheduled", "").From(c.Meta.CreationTimestamp)
	f.Policy.History = earlierRuns
	if c.Status.LastSuccess != 0 {
		// The run that made up for a failure may be deleted while the failure is kept.
		// If it is still there it counts, so the bound is the second before it ended.
		f.Policy.History = []health.History{earlierRuns[0], {GroupKind: jobs[0], Which: health.FinishedRuns, EndedBy: c.Status.LastSuccess - 1}}
	}
	if c.Spec.Suspend {
		f = rule.Is(health.Suspended, "CronJobSuspended", "")
		f.Policy.History = finishedRuns
	}
	f.Policy.Expects, f.Policy.Reviewer = jobs, c.lostRun()
	return f
}

const (
	// minTrustedTTL is the shortest TTL under which the CronJob controller is sure
	// to have seen a Job succeed before it was deleted.
	minTrustedTTL = time.Minute
	// runLag is how long a new run may be missing from the watch of Jobs.
	runLag = 15 * time.Second
)

// lostRun returns the reviewer of a CronJob whose last run did not succeed, and
// whose failed runs the cluster deletes. It is nil for any other.
func (c *cronJob) lostRun() health.Reviewer {
	spec, status := &c.Spec, &c.Status
	if spec.Suspend || len(status.Active) > 0 || status.LastSchedule <= status.LastSuccess || rule.Ignores(spec.Template.Meta.Annotations) {
		return nil
	}
	var ttl time.Duration
	if seconds := spec.Template.Spec.TTL; seconds != nil {
		if ttl = time.Duration(*seconds) * time.Second; ttl < minTrustedTTL {
			return nil
		}
	}
	// The controller names a Job after the minute that it was scheduled for.
	run := removedRun{job: fmt.Sprintf("%s-%d", c.Meta.Name, status.LastSchedule/60), scheduled: status.LastSchedule}
	switch {
	case orOne(spec.FailedLimit) == 0:
		run.setting, run.due = "failedJobsHistoryLimit: 0", run.scheduled.Add(runLag)
	case ttl > 0:
		run.setting, run.due = "ttlSecondsAfterFinished", run.scheduled.Add(ttl)
	default:
		return nil
	}
	return run
}

// removedRun finds a CronJob Degraded once the Job of a run that did not succeed is gone.
type removedRun struct {
	job, setting string
	// due is the earliest that the Job's absence is put down to the setting.
	scheduled, due health.Time
}

func (r removedRun) Review(children []*health.Summary, now health.Time) health.Review {
	for _, child := range children {
		if child.Name == r.job && child.Kind.GroupKind == jobs[0] && child.Verdict.Value().Phase != health.Terminating {
			return health.Review{}
		}
	}
	if now < r.due {
		return health.Review{Recheck: r.due}
	}
	verdict := health.Verdict{
		Phase: health.Degraded, Reason: "LastRunFailed", Rule: RuleName("CronJob"),
		Message: fmt.Sprintf("the run scheduled for %s did not succeed, and its Job %s is gone (%s)", r.scheduled.Std().Format(time.RFC3339), r.job, r.setting),
	}
	return health.Review{Own: health.Stage{Verdict: unique.Make(verdict), Since: r.due}}
}
