// Package builtin holds the rules for the kinds that Kubernetes itself serves.
package builtin

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// Rules returns the rule of every built-in kind whose status tells its health.
func Rules() []rule.Typed {
	return []rule.Typed{
		rule.For[pod]("", "Pod").Protobuf("v1", corev1.Pod{}),
		rule.For[replicaSet]("", "ReplicationController").Protobuf("v1", corev1.ReplicationController{}),
		rule.For[replicaSet]("apps", "ReplicaSet").Protobuf("v1", appsv1.ReplicaSet{}),
		rule.For[deployment]("apps", "Deployment").Protobuf("v1", appsv1.Deployment{}),
		rule.For[statefulSet]("apps", "StatefulSet").Protobuf("v1", appsv1.StatefulSet{}),
		rule.For[daemonSet]("apps", "DaemonSet").Protobuf("v1", appsv1.DaemonSet{}),
		rule.For[job]("batch", "Job", QueueStates...).Protobuf("v1", batchv1.Job{}),
		rule.For[cronJob]("batch", "CronJob").Protobuf("v1", batchv1.CronJob{}),
	}
}

// statusless lists, by group, the kinds that have no status, or one that says
// nothing of health: a quota's usage, or the devices behind a claim.
var statusless = map[string][]string{
	"": {
		"Binding", "ConfigMap", "Endpoints", "Event", "LimitRange", "PodTemplate", "ResourceQuota", "Secret", "ServiceAccount",
	},
	"admissionregistration.k8s.io": {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
	"apps":                         {"ControllerRevision"},
	"certificates.k8s.io":          {"ClusterTrustBundle"},
	"coordination.k8s.io":          {"Lease", "LeaseCandidate"},
	"discovery.k8s.io":             {"EndpointSlice"},
	"events.k8s.io":                {"Event"},
	"flowcontrol.apiserver.k8s.io": {"PriorityLevelConfiguration"},
	"internal.apiserver.k8s.io":    {"StorageVersion"},
	"networking.k8s.io":            {"IPAddress", "IngressClass", "NetworkPolicy"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "DeviceTaintRule", "ResourceClaimTemplate", "ResourceSlice"},
	"scheduling.k8s.io":            {"PriorityClass", "Workload"},
	"storage.k8s.io":               {"CSIDriver", "CSINode", "CSIStorageCapacity", "StorageClass", "VolumeAttributesClass"},
}

// Statusless reports whether a kind is built in and healthy by existing.
func Statusless(kind health.GroupKind) bool {
	return slices.Contains(statusless[kind.Group], kind.Kind)
}

// Groups returns the API groups of the kinds that are healthy by existing.
func Groups() []string { return slices.Collect(maps.Keys(statusless)) }

// RuleName is how verdicts name the rule of a built-in kind.
func RuleName(kind string) string { return "kubernetes/" + kind }
