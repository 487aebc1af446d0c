package ocm

import (
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// managedCluster does not hold its conditions to a generation: the hub itself
// edits the spec, to taint a cluster that it cannot reach.
type managedCluster struct {
	rule.Header
	Spec struct {
		Accepted bool `json:"hubAcceptsClient"`
	} `json:"spec"`
	Status struct {
		Conditions rule.Conditions `json:"conditions"`
	} `json:"status"`
}

func (c *managedCluster) Judge(graces *rule.Graces) rule.Finding {
	conditions := c.Status.Conditions
	joined, available := conditions.Get("ManagedClusterJoined"), conditions.Get("ManagedClusterConditionAvailable")
	switch clock := conditions.Get("ManagedClusterConditionClockSynced"); {
	case !c.Spec.Accepted && !available.True():
		return rule.Is(health.Pending, "NotAccepted", "the hub does not accept the cluster").From(c.Meta.CreationTimestamp)
	case !available.Exists(), !available.True() && !joined.True():
		return rule.Is(health.Pending, "Joining", "waiting for the cluster's agent").From(c.Meta.CreationTimestamp)
	case !available.True():
		// Unknown is an agent that has stopped renewing its lease, as with a silent kubelet.
		return available.As(health.Degraded)
	case clock.False():
		return clock.As(health.Progressing).After(graces.Unsynced, health.Degraded)
	}
	return rule.Is(health.Running, "Available", "").From(available.LastTransitionTime)
}
