package systems

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/decode"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

const flinkGroup = "flink.apache.org"

var (
	flinkDeployments = health.GroupKind{Group: flinkGroup, Kind: "FlinkDeployment"}

	flinkStates = []string{
		"Created", "Deploying", "Initializing", "Reconciling", "Running", "Restarting", "Failing", "Failed",
		"Cancelling", "Canceled", "Finished", "Suspended", "Upgrading", "RollingBack", "RolledBack", "Error", "Missing",
	}
	blueGreenStates = []string{
		"InitializingBlue", "ActiveBlue", "ActiveGreen",
		"TransitioningToBlue", "TransitioningToGreen", "SavepointingBlue", "SavepointingGreen",
	}
)

// Flink returns the rules for the Flink operator's kinds.
func Flink() []rule.Typed {
	return []rule.Typed{
		rule.For[flinkDeployment](flinkGroup, flinkDeployments.Kind, flinkStates...),
		rule.For[flinkSessionJob](flinkGroup, "FlinkSessionJob", flinkStates...),
		rule.For[blueGreen](flinkGroup, "FlinkBlueGreenDeployment", blueGreenStates...),
		rule.For[stateSnapshot](flinkGroup, "FlinkStateSnapshot"),
	}
}

// stateOf returns the one of states that the operator spells as word, such as
// ROLLING_BACK, or "" so that the set stays closed.
func stateOf(word string, states []string) string {
	word = strings.ReplaceAll(word, "_", "")
	if at := slices.IndexFunc(states, func(state string) bool { return strings.EqualFold(state, word) }); at >= 0 {
		return states[at]
	}
	return ""
}

// flinkError returns the message of status.error, which is plain text or an exception as JSON.
func flinkError(text string) string {
	var exception struct {
		Message string `json:"message"`
	}
	if strings.HasPrefix(text, "{") && decode.JSON([]byte(text), &exception) == nil {
		return cmp.Or(exception.Message, text)
	}
	return text
}

type flinkJobStatus struct {
	State string `json:"state"`
}

// flinkResource is what a FlinkDeployment and a FlinkSessionJob share. The phase
// comes from the job's present state. lifecycleState STABLE only means that the
// spec once ran, and the Running condition is not always refreshed.
type flinkResource struct {
	rule.Header
	Spec struct {
		Job            *flinkJobStatus `json:"job"`
		DeploymentName string          `json:"deploymentName"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration rule.Generation `json:"observedGeneration"`
		Error              string          `json:"error"`
		Lifecycle          string          `json:"lifecycleState"`
		JobManager         string          `json:"jobManagerDeploymentStatus"`
		Job                flinkJobStatus  `json:"jobStatus"`
		Conditions         rule.Conditions `json:"conditions"`
		Reconciliation     struct {
			State string `json:"state"`
			Error string `json:"error"` // where v1alpha1 has it
		} `json:"reconciliationStatus"`
	} `json:"status"`
}

type flinkDeployment struct{ flinkResource }

func (d *flinkDeployment) Judge(graces *rule.Graces) rule.Finding {
	f := d.judge(d.Spec.Job != nil, graces)
	f.Policy.Expects = []health.GroupKind{deployments}
	return f
}

type flinkSessionJob struct{ flinkResource }

func (j *flinkSessionJob) Judge(graces *rule.Graces) rule.Finding {
	f := j.judge(true, graces)
	// The operator stops updating a job while its cluster is down, so RUNNING is only as good as the cluster.
	if j.Spec.DeploymentName != "" && f.Phase != health.Suspended && !f.Traits.Has(health.Finished) {
		f.Policy.Children = []health.Child{{GroupKind: flinkDeployments, Namespace: j.Meta.Namespace, Name: j.Spec.DeploymentName, Optional: true}}
	}
	return f
}

func flinkIs(phase health.Phase, state, message string) rule.Finding {
	return rule.Is(phase, state, message).InState(state)
}

func (r *flinkResource) judge(hasJob bool, graces *rule.Graces) rule.Finding {
	f := r.lifecycle(hasJob, graces)
	f.Confirm(r.Status.ObservedGeneration, &r.Meta)
	if problem := flinkError(cmp.Or(r.Status.Error, r.Status.Reconciliation.Error)); problem != "" {
		switch f.Phase {
		case health.Suspended, health.Succeeded: // An error from when it ran is not cleared.
		case health.Failed, health.Degraded:
			f.Message = problem
		default:
			// This includes a spec that failed validation, whose generation is never observed.
			f.Phase, f.Reason, f.Message, f.Later = health.Degraded, "Error", problem, nil
		}
	}
	if running := r.Status.Conditions.Get("Running"); f.Since == 0 && running.Reason == f.State {
		f.Since = running.LastTransitionTime
	}
	return f
}

func (r *flinkResource) lifecycle(hasJob bool, graces *rule.Graces) rule.Finding {
	status := &r.Status
	job := stateOf(status.Job.State, flinkStates)
	// The operator's lifecycleState repeats the reconciliation's state, except before the first deployment.
	step := cmp.Or(status.Lifecycle, status.Reconciliation.State)
	switch {
	case r.Spec.Job != nil && strings.EqualFold(r.Spec.Job.State, "suspended"):
		// This comes before the generation, which is not observed while a job is suspended.
		stopped := slices.Contains([]string{"", "Suspended", "Finished", "Canceled", "Failed"}, job)
		if stopped || step == "SUSPENDED" {
			return flinkIs(health.Suspended, "Suspended", "")
		}
		return rule.Is(health.Progressing, "Suspending", "waiting for the job to stop").InState(job)
	case status.ObservedGeneration.Behind(&r.Meta):
		return rule.Unobserved(status.ObservedGeneration, &r.Meta).InState("Upgrading")
	case step == "CREATED":
		return flinkIs(health.Pending, "Created", "not deployed yet").From(r.Meta.CreationTimestamp)
	case step == "UPGRADING" || step == "SUSPENDED":
		// The job's state is that of the run before, which was stopped for this.
		return flinkIs(health.Progressing, "Upgrading", "deploying the new spec")
	case step == "ROLLING_BACK":
		return flinkIs(health.Degraded, "RollingBack", "the new spec did not become stable")
	case step == "FAILED" || job == "Failed":
		return flinkIs(health.Failed, "Failed", "the job has failed")
	case step == "ROLLED_BACK":
		return flinkIs(health.Degraded, "RolledBack", "the new spec did not become stable, so the last stable one was restored")
	case step == "DELETING" || step == "DELETED":
		return rule.Is(health.Terminating, "Deleting", "")
	case step == "" && status.JobManager == "" && status.Job.State == "":
		return rule.NoStatus(&r.Meta, graces).InState("Created")
	}
	return r.deployed(hasJob, job)
}

func (r *flinkResource) deployed(hasJob bool, job string) rule.Finding {
	switch manager := r.Status.JobManager; {
	// The JobManager of a job that has ended is shut down after a while.
	case hasJob && job == "Finished":
		f := flinkIs(health.Succeeded, job, "")
		f.Traits = health.Finished
		return f
	case hasJob && job == "Canceled":
		return flinkIs(health.Degraded, job, "the job was cancelled, but its spec says running")
	case manager == "ERROR":
		return flinkIs(health.Degraded, "Error", "the JobManager cannot start")
	case manager == "MISSING" && r.Status.Lifecycle == "STABLE":
		return flinkIs(health.Degraded, "Missing", "the JobManager's Deployment is gone")
	case hasJob && (job == "Failing" || job == "Restarting"):
		return flinkIs(health.Degraded, job, "the job is "+strings.ToLower(job))
	case manager != "READY" && (manager != "" || !hasJob):
		return flinkIs(health.Progressing, "Deploying", "the JobManager is not ready")
	case !hasJob || job == "Running":
		return flinkIs(health.Running, "Running", "")
	case job == "" && r.Status.Job.State != "":
		return rule.Is(health.Unknown, "StateUnknown", "the job's state is "+r.Status.Job.State)
	}
	return flinkIs(health.Progressing, cmp.Or(job, "Deploying"), "the job is not running yet")
}

type blueGreen struct {
	rule.Header
	Status struct {
		Error string         `json:"error"`
		State string         `json:"blueGreenState"`
		Job   flinkJobStatus `json:"jobStatus"`
	} `json:"status"`
}

func (b *blueGreen) Judge(graces *rule.Graces) rule.Finding {
	state := stateOf(b.Status.State, blueGreenStates)
	colour, active := strings.CutPrefix(state, "Active")
	var f rule.Finding
	switch job := b.Status.Job.State; {
	case job == "SUSPENDED":
		f = rule.Is(health.Suspended, "Suspended", "")
	case job == "FAILING" || job == "FAILED" || b.Status.Error != "":
		f = rule.Is(health.Degraded, "Failing", flinkError(b.Status.Error))
	case job == "RUNNING" && active:
		f = rule.Is(health.Running, "Running", "")
	case b.Status.State == "" && job == "":
		f = rule.NoStatus(&b.Meta, graces)
	default:
		f = rule.Is(health.Progressing, cmp.Or(state, "Reconciling"), "")
	}
	f.Policy.Expects = []health.GroupKind{flinkDeployments}
	if active && f.Phase != health.Degraded {
		// The other colour is on its way out, or was left behind by an abandoned transition.
		serving := []string{b.Meta.Name + "-" + strings.ToLower(colour)}
		f.Policy.History = []health.History{{GroupKind: flinkDeployments, Which: health.AllChildren, Except: serving}}
	}
	return f.InState(state)
}

// stateSnapshot is a savepoint or a checkpoint, which the job that it was taken of owns.
type stateSnapshot struct {
	rule.Header
	Status struct {
		State string      `json:"state"`
		Error string      `json:"error"`
		Ended health.Time `json:"resultTimestamp"`
	} `json:"status"`
}

func (s *stateSnapshot) Judge(graces *rule.Graces) rule.Finding {
	var f rule.Finding
	switch status := &s.Status; status.State {
	case "":
		return rule.NoStatus(&s.Meta, graces)
	case "TRIGGER_PENDING":
		return flinkIs(health.Pending, "TriggerPending", flinkError(status.Error))
	case "IN_PROGRESS":
		return flinkIs(health.Progressing, "InProgress", "")
	case "COMPLETED":
		f = flinkIs(health.Succeeded, "Completed", "")
	case "FAILED":
		f = flinkIs(health.Failed, "Failed", flinkError(status.Error))
	case "ABANDONED": // The job stopped first, which is the job's to report.
		f = flinkIs(health.Failed, "Abandoned", flinkError(status.Error))
		f.Traits = health.Dormant
	default:
		return rule.Is(health.Unknown, "StateUnknown", "the state is "+status.State)
	}
	f.Traits |= health.Finished
	return f.From(s.Status.Ended)
}
