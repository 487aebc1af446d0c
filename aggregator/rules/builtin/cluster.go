package builtin

import (
	"cmp"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// conditioned is the start of a view that needs no more of a status than its conditions.
type conditioned struct {
	rule.Header
	Status struct {
		Conditions rule.Conditions `json:"conditions"`
	} `json:"status"`
}

// impaired judges a bad condition. One that has been so since the object was
// created is a first start, and gets the time that a Pod does.
func impaired(c rule.Condition, meta *rule.Meta, graces *rule.Graces) rule.Finding {
	const firstReport = 15 * time.Second
	if c.LastTransitionTime != 0 && c.LastTransitionTime <= meta.CreationTimestamp.Add(firstReport) {
		return c.As(health.Progressing).After(graces.Unready, health.Degraded)
	}
	return c.As(health.Degraded)
}

type node struct {
	conditioned
	Spec struct {
		Unschedulable bool `json:"unschedulable"`
	} `json:"spec"`
}

func (n *node) Judge(graces *rule.Graces) rule.Finding {
	conditions := n.Status.Conditions
	ready := conditions.Get("Ready")
	var f rule.Finding
	switch {
	case !ready.Exists():
		f = rule.NoStatus(&n.Meta, graces)
	case ready.False():
		f = impaired(ready, &n.Meta, graces)
	case !ready.True():
		return ready.As(health.Degraded) // The kubelet is silent, so the other conditions are old.
	case n.Spec.Unschedulable:
		f = rule.Is(health.Suspended, "Cordoned", "")
	default:
		f = rule.Is(health.Running, "Ready", "").From(ready.LastTransitionTime)
	}
	for _, c := range conditions.Newest() {
		if isNodeProblem(c) {
			f = worst(f, impaired(c, &n.Meta, graces))
		}
	}
	return f
}

// isNodeProblem knows the kubelet's conditions, and the words that problem
// detectors use. Others, such as EtcdIsVoter, only inform.
func isNodeProblem(c rule.Condition) bool {
	if c.False() {
		return c.Type != "Ready" && (strings.HasSuffix(c.Type, "Ready") || strings.HasSuffix(c.Type, "Healthy"))
	}
	for _, word := range []string{
		"Pressure", "Unavailable", "Unhealthy", "Unreachable", "Problem", "Deadlock", "Readonly", "ReadOnly",
		"Corrupt", "Frequent", "Error", "Failure", "OutOfDisk",
	} {
		if c.True() && strings.Contains(c.Type, word) {
			return true
		}
	}
	return false
}

type namespace struct {
	rule.Header
	Status struct {
		Phase      string          `json:"phase"`
		Conditions rule.Conditions `json:"conditions"`
	} `json:"status"`
}

func (n *namespace) Judge(*rule.Graces) rule.Finding {
	switch n.Status.Phase {
	case "", "Active":
		return rule.Is(health.Running, "Active", "").From(n.Meta.CreationTimestamp)
	case "Terminating":
		// Each of a Namespace's conditions is something that holds up its deletion.
		var obstacles []string
		for _, c := range n.Status.Conditions.Newest() {
			if c.True() {
				obstacles = append(obstacles, cmp.Or(c.Message, c.Type))
			}
		}
		return rule.Is(health.Terminating, "Deleting", strings.Join(obstacles, "; "))
	}
	return unknownPhase(n.Status.Phase)
}

func unknownPhase(phase string) rule.Finding {
	return rule.Is(health.Unknown, "PhaseUnknown", "the phase is "+phase)
}

type apiService struct{ conditioned }

func (a *apiService) Judge(graces *rule.Graces) rule.Finding {
	switch available := a.Status.Conditions.Get("Available"); {
	case !available.Exists():
		return rule.NoStatus(&a.Meta, graces)
	case available.True() && available.Reason == "Local":
		return rule.Exists(&a.Meta) // The API server keeps one for each of its own groups, always available.
	case available.True():
		return rule.Is(health.Running, "Available", "").From(available.LastTransitionTime)
	default:
		return available.As(health.Progressing).After(graces.Unsynced, health.Degraded)
	}
}

type customResourceDefinition struct{ conditioned }

func (d *customResourceDefinition) Judge(graces *rule.Graces) rule.Finding {
	conditions := d.Status.Conditions
	switch names, established := conditions.Get("NamesAccepted"), conditions.Get("Established"); {
	case names.False() && established.True():
		return names.As(health.Degraded) // It is still served under the names that it had.
	case names.False():
		return names.As(health.Failed)
	case !established.Exists():
		return rule.NoStatus(&d.Meta, graces)
	case !established.True():
		return established.As(health.Progressing).After(graces.Unsynced, health.Degraded)
	case conditions.Get("NonStructuralSchema").True():
		return conditions.Get("NonStructuralSchema").As(health.Degraded)
	default:
		return rule.Is(health.Running, "Established", "").From(established.LastTransitionTime)
	}
}

type flowSchema struct{ conditioned }

func (s *flowSchema) Judge(graces *rule.Graces) rule.Finding {
	if dangling := s.Status.Conditions.Get("Dangling"); dangling.True() {
		return dangling.As(health.Progressing).After(graces.Unsynced, health.Degraded)
	}
	return rule.Exists(&s.Meta)
}

type componentStatus struct {
	rule.Header
	Conditions rule.Conditions `json:"conditions"`
}

func (c *componentStatus) Judge(*rule.Graces) rule.Finding {
	switch healthy := c.Conditions.Get("Healthy"); {
	case healthy.True():
		return rule.Is(health.Running, "Healthy", "")
	case healthy.False():
		return rule.Is(health.Degraded, "Unhealthy", healthy.Message)
	default:
		return rule.Is(health.Unknown, "NoStatus", healthy.Message)
	}
}
