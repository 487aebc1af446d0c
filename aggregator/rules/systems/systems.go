// Package systems holds the rules for operators whose health takes more than a
// rule file can say: Cartographer, Flink, the Argo CD operator and Kueue.
package systems

import (
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// statusless lists, by group, the kinds that only configure their operator.
var statusless = map[string][]string{
	cartographerGroup: {
		"ClusterConfigTemplate", "ClusterDeploymentTemplate", "ClusterImageTemplate",
		"ClusterRunTemplate", "ClusterSourceTemplate", "ClusterTemplate",
	},
	kueueGroup: {
		"Cohort", "MultiKueueConfig", "ProvisioningRequestConfig", "ResourceFlavor", "Topology", "WorkloadPriorityClass",
	},
}

// Statusless reports whether a kind of one of these systems is healthy by existing.
func Statusless(kind health.GroupKind) bool {
	return slices.Contains(statusless[kind.Group], kind.Kind)
}

var deployments = health.GroupKind{Group: "apps", Kind: "Deployment"}
