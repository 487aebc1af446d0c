package builtin

import (
	"cmp"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type pod struct {
	Meta struct {
		rule.Meta
		// Pods are most of a cluster, and no rollout or wait needs to date one's edits.
		ManagedFields rule.Unread `json:"managedFields"`
	} `json:"metadata"`
	Spec struct {
		NodeName        string `json:"nodeName"`
		RestartPolicy   string `json:"restartPolicy"`
		SchedulingGates []struct {
			Name string `json:"name"`
		} `json:"schedulingGates"`
		InitContainers []struct {
			Name          string `json:"name"`
			RestartPolicy string `json:"restartPolicy"`
		} `json:"initContainers"`
	} `json:"spec"`
	Status struct {
		Phase   string `json:"phase"`
		Reason  string `json:"reason"`
		Message string `json:"message"`
		// A Pod's conditions are not held to a generation: the kubelet reports
		// what runs now, and a new toleration or image does not unsay that.
		Conditions     rule.Conditions `json:"conditions"`
		StartTime      health.Time     `json:"startTime"`
		InitContainers []container     `json:"initContainerStatuses"`
		Containers     []container     `json:"containerStatuses"`
	} `json:"status"`
}

func (p *pod) Metadata() *rule.Meta { return &p.Meta.Meta }

func (p *pod) Judge(graces *rule.Graces) rule.Finding {
	var f rule.Finding
	switch p.Status.Phase {
	case "Succeeded":
		f = rule.Is(health.Succeeded, "Completed", "").From(p.finishedAt())
		f.Traits = health.Finished
	case "Failed":
		f = p.failed()
	case "", "Pending", "Running":
		f = p.live(graces)
	default:
		f = rule.Is(health.Unknown, cmp.Or(p.Status.Reason, "PhaseUnknown"), cmp.Or(p.Status.Message, "the phase is "+p.Status.Phase))
		if ready := p.Status.Conditions.Get("Ready"); !ready.True() {
			f = f.From(ready.LastTransitionTime).After(graces.Unready, health.Degraded)
		}
	}
	f.Traits |= health.Replica
	f.Node = p.Spec.NodeName
	return f
}

// containers yields the init containers in order, and then the others.
func (p *pod) containers(yield func(c *container, r role) bool) {
	sidecars := map[string]bool{}
	for _, spec := range p.Spec.InitContainers {
		if spec.RestartPolicy == "Always" {
			sidecars[spec.Name] = true
		}
	}
	for i := range p.Status.InitContainers {
		c, r := &p.Status.InitContainers[i], initializer
		if sidecars[c.Name] {
			r = sidecar
		}
		if !yield(c, r) {
			return
		}
	}
	r := server
	if p.Spec.RestartPolicy == "Never" || p.Spec.RestartPolicy == "OnFailure" {
		r = task
	}
	for i := range p.Status.Containers {
		if !yield(&p.Status.Containers[i], r) {
			return
		}
	}
}

func (p *pod) finishedAt() health.Time {
	var last health.Time
	for c := range p.containers {
		if end := c.State.Terminated; end != nil {
			last = max(last, end.FinishedAt)
		}
	}
	return cmp.Or(last, p.Status.Conditions.Get("Ready").LastTransitionTime, p.Status.StartTime)
}

func (p *pod) failed() rule.Finding {
	reason, message := p.Status.Reason, p.Status.Message
	// The kubelet gives the Pod itself a reason when it evicts it, shuts down or
	// refuses to admit it. Only a missed deadline is the Pod's own doing.
	evicted := reason != "" && reason != "DeadlineExceeded"
	if disruption := p.Status.Conditions.Get("DisruptionTarget"); disruption.True() && reason == "" {
		evicted, reason, message = true, disruption.Reason, disruption.Message
	}
	for c, r := range p.containers {
		// Sidecars are killed when the Pod ends, so their exit says nothing.
		if end := c.State.Terminated; reason == "" && r != sidecar && end != nil && end.ExitCode != 0 {
			reason, message = cmp.Or(end.Reason, "Error"), "container "+c.Name+" "+end.describe()
		}
	}
	f := rule.Is(health.Failed, cmp.Or(reason, "Failed"), message).From(p.finishedAt())
	f.Traits = health.Finished
	if evicted {
		f.Traits |= health.Evicted
	}
	return f
}

func (p *pod) live(graces *rule.Graces) rule.Finding {
	if p.Spec.NodeName == "" && p.Status.Phase != "Running" && len(p.Status.InitContainers)+len(p.Status.Containers) == 0 {
		return p.unscheduled(graces)
	}
	f, tried := p.readiness(graces), p.triedAt()
	for c, r := range p.containers {
		if trouble, found := p.trouble(c, r, tried, graces); found {
			f = worst(trouble, f)
		}
	}
	return f
}

func (p *pod) unscheduled(graces *rule.Graces) rule.Finding {
	scheduled := p.Status.Conditions.Get("PodScheduled")
	if len(p.Spec.SchedulingGates) > 0 || scheduled.Reason == "SchedulingGated" {
		gates := make([]string, len(p.Spec.SchedulingGates))
		for i, gate := range p.Spec.SchedulingGates {
			gates[i] = gate.Name
		}
		f := rule.Is(health.Pending, "SchedulingGated", strings.TrimSpace("held by scheduling gates "+strings.Join(gates, ", ")))
		f.Traits = health.Queued
		return f.From(p.Meta.CreationTimestamp)
	}
	f := rule.Is(health.Pending, "Unscheduled", "waiting for the scheduler").From(p.Meta.CreationTimestamp)
	if scheduled.False() {
		f = scheduled.As(health.Pending)
	}
	return f.After(graces.Unready, health.Degraded)
}

// readiness judges a scheduled Pod as if none of its containers were in trouble.
func (p *pod) readiness(graces *rule.Graces) rule.Finding {
	ready := p.Status.Conditions.Get("Ready")
	if p.Status.Phase == "Running" && (ready.True() || p.atWork(ready)) {
		return rule.Is(health.Running, "Ready", "").From(ready.LastTransitionTime)
	}
	if p.wasReady(ready) || p.turnedLate(ready, graces) {
		return rule.Is(health.Degraded, cmp.Or(ready.Reason, "NotReady"), cmp.Or(ready.Message, "the Pod is no longer ready")).
			From(ready.LastTransitionTime)
	}
	f := rule.Is(health.Progressing, cmp.Or(ready.Reason, "Starting"), ready.Message)
	for c := range p.containers {
		if wait := c.State.Waiting; wait != nil && wait.Reason != "" {
			f.Reason, f.Message = wait.Reason, cmp.Or(wait.Message, f.Message)
			break
		}
	}
	return f.From(max(p.placedAt(), ready.LastTransitionTime)).After(graces.Unready, health.Degraded)
}

// placedAt is when the Pod reached its node, so that time in a queue is not counted as time unready.
func (p *pod) placedAt() health.Time {
	return cmp.Or(p.Status.StartTime, p.Status.Conditions.Get("PodScheduled").LastTransitionTime, p.Meta.CreationTimestamp)
}

// atWork reports whether a Pod that is not Ready is doing its work all the same:
// one of several steps has completed, and every other container is ready.
func (p *pod) atWork(ready rule.Condition) bool {
	completed := false
	for c, r := range p.containers {
		switch {
		case r == task && c.completed():
			completed = true
		case r != initializer && !c.Ready:
			return false
		}
	}
	return completed || !ready.Exists() && len(p.Status.Containers) > 0
}

// wasReady reports whether an unready Pod has been ready. Ready first turns False
// before any container starts, so a later transition came from True.
func (p *pod) wasReady(ready rule.Condition) bool {
	if !ready.Exists() || ready.True() || len(p.Status.Containers) == 0 {
		return false
	}
	for i := range p.Status.Containers {
		if start := p.Status.Containers[i].earliestStart(); start == 0 || start >= ready.LastTransitionTime {
			return false
		}
	}
	return true
}

// turnedLate reports whether Ready last changed so long after the start that the
// Pod was either ready until then or out of time, whatever its containers remember.
func (p *pod) turnedLate(ready rule.Condition, graces *rule.Graces) bool {
	started := max(p.placedAt(), p.Status.Conditions.Get("Initialized").LastTransitionTime)
	return p.Status.Phase == "Running" && started != 0 && ready.LastTransitionTime > started.Add(graces.Unready)
}

// trouble returns what is wrong with one container, if anything. A verdict that
// ends leaves its last step without a phase.
func (p *pod) trouble(c *container, r role, tried health.Time, graces *rule.Graces) (rule.Finding, bool) {
	if wait := c.State.Waiting; wait != nil {
		if last := c.LastState.Terminated; last != nil {
			tried = max(tried, last.FinishedAt)
		}
		switch {
		case wait.Reason == "InvalidImageName":
			return c.waiting(health.Failed).From(tried), true
		case blocksStart(wait.Reason), wait.Reason == "RunContainerError" && c.RestartCount == 0:
			return c.waiting(health.Progressing).From(tried).After(graces.ImagePull, health.Failed), true
		}
	}
	if end := c.State.Terminated; end != nil && end.ExitCode != 0 && r != sidecar && p.Spec.RestartPolicy == "Never" {
		return rule.Is(health.Degraded, cmp.Or(end.Reason, "Error"), "container "+c.Name+" "+end.describe()).From(end.FinishedAt), true
	}
	return c.crashLoop(r)
}

// triedAt is the earliest that a waiting container can have been tried:
// the kubelet does not say when a pull first failed.
func (p *pod) triedAt() health.Time {
	since := p.placedAt()
	for _, step := range []string{"PodReadyToStartContainers", "Initialized", "ContainersReady"} {
		since = max(since, p.Status.Conditions.Get(step).LastTransitionTime)
	}
	for c, r := range p.containers {
		if end := c.State.Terminated; r == initializer && end != nil {
			since = max(since, end.FinishedAt)
		}
	}
	return since
}
