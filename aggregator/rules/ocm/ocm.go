// Package ocm holds the rules for Open Cluster Management's hub kinds.
package ocm

import (
	"strconv"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

const (
	workGroup    = "work.open-cluster-management.io"
	clusterGroup = "cluster.open-cluster-management.io"

	// setRule names the rule in the verdicts that a review gives.
	setRule = "open-cluster-management/ManifestWorkReplicaSet"

	// On a ManifestWork.
	setLabel           = workGroup + "/manifestworkreplicaset"
	workPlacementLabel = workGroup + "/placementname"
	// On a PlacementDecision.
	placementLabel  = clusterGroup + "/placement"
	groupIndexLabel = clusterGroup + "/decision-group-index"
	groupNameLabel  = clusterGroup + "/decision-group-name"
)

var (
	workKind     = health.GroupKind{Group: workGroup, Kind: "ManifestWork"}
	decisionKind = health.GroupKind{Group: clusterGroup, Kind: "PlacementDecision"}
)

// Rules returns the rule of each kind.
func Rules() []rule.Typed {
	return []rule.Typed{
		rule.For[work](workGroup, workKind.Kind),
		rule.For[replicaSet](workGroup, "ManifestWorkReplicaSet"),
		rule.For[placement](clusterGroup, "Placement"),
		rule.For[decision](clusterGroup, decisionKind.Kind),
		rule.For[managedCluster](clusterGroup, "ManagedCluster"),
	}
}

type placement struct {
	rule.Header
	Status struct {
		Conditions rule.Conditions `json:"conditions"`
	} `json:"status"`
}

func (p *placement) Judge(graces *rule.Graces) rule.Finding {
	f := p.own(graces)
	f.Confirm(p.Status.Conditions.Observed(), &p.Meta)
	return f
}

func (p *placement) own(graces *rule.Graces) rule.Finding {
	misconfigured := p.Status.Conditions.Current("PlacementMisconfigured", &p.Meta)
	satisfied := p.Status.Conditions.Get("PlacementSatisfied")
	switch {
	case misconfigured.True():
		return misconfigured.As(health.Failed)
	case !satisfied.Exists():
		return rule.NoStatus(&p.Meta, graces)
	case satisfied.ObservedGeneration.Behind(&p.Meta):
		return rule.Unobserved(satisfied.ObservedGeneration, &p.Meta)
	case satisfied.True():
		return satisfied.As(health.Running)
	case !satisfied.False():
		return satisfied.As(health.Unknown)
	case satisfied.Reason == "NoManagedClusterMatched" || satisfied.Reason == "AllManagedClusterSetsEmpty":
		// A sound placement may wait for its first cluster for as long as it likes.
		return satisfied.As(health.Pending)
	default:
		return satisfied.As(health.Pending).After(graces.Unsynced, health.Degraded)
	}
}

type decision struct {
	rule.Header
	Status struct {
		Decisions []struct {
			ClusterName string `json:"clusterName"`
		} `json:"decisions"`
	} `json:"status"`
}

// decisionFacts are some of a placement's clusters, all in one decision group.
type decisionFacts struct {
	placement, group string
	index            int
	clusters         []string
}

func (d *decision) Judge(*rule.Graces) rule.Finding {
	// A hub from before decision groups sets no index, and has one group.
	index, _ := strconv.ParseUint(d.Meta.Labels.Get(groupIndexLabel), 10, 31)
	facts := &decisionFacts{placement: d.Meta.Labels.Get(placementLabel), group: d.Meta.Labels.Get(groupNameLabel), index: int(index)}
	for _, entry := range d.Status.Decisions {
		facts.clusters = append(facts.clusters, entry.ClusterName)
	}
	f := rule.Exists(&d.Meta)
	f.Facts = facts
	return f
}
