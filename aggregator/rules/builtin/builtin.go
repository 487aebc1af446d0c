// Package builtin holds the rules for the kinds that Kubernetes itself serves.
package builtin

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"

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

		rule.For[node]("", "Node").Protobuf("v1", corev1.Node{}),
		rule.For[namespace]("", "Namespace").Protobuf("v1", corev1.Namespace{}),
		rule.For[service]("", "Service").Protobuf("v1", corev1.Service{}),
		rule.For[volumeClaim]("", "PersistentVolumeClaim").Protobuf("v1", corev1.PersistentVolumeClaim{}),
		rule.For[volume]("", "PersistentVolume").Protobuf("v1", corev1.PersistentVolume{}),
		rule.For[volumeAttachment]("storage.k8s.io", "VolumeAttachment").Protobuf("v1", storagev1.VolumeAttachment{}),
		rule.For[ingress]("networking.k8s.io", "Ingress").Protobuf("v1", networkingv1.Ingress{}),
		rule.For[autoscaler]("autoscaling", "HorizontalPodAutoscaler").Protobuf("v2", autoscalingv2.HorizontalPodAutoscaler{}),
		rule.For[disruptionBudget]("policy", "PodDisruptionBudget").Protobuf("v1", policyv1.PodDisruptionBudget{}),
		rule.For[resourceClaim]("resource.k8s.io", "ResourceClaim").Protobuf("v1", resourcev1.ResourceClaim{}),

		// These are few, or have no type in k8s.io/api.
		rule.For[apiService]("apiregistration.k8s.io", "APIService"),
		rule.For[customResourceDefinition]("apiextensions.k8s.io", "CustomResourceDefinition"),
		rule.For[certificateRequest]("certificates.k8s.io", "CertificateSigningRequest"),
		rule.For[certificateRequest]("certificates.k8s.io", "PodCertificateRequest"),
		rule.For[componentStatus]("", "ComponentStatus"),
		rule.For[flowSchema]("flowcontrol.apiserver.k8s.io", "FlowSchema"),
		rule.For[podGroup]("scheduling.k8s.io", "PodGroup"),
		rule.For[serviceCIDR]("networking.k8s.io", "ServiceCIDR"),
		rule.For[storageVersionMigration]("storagemigration.k8s.io", "StorageVersionMigration"),
	}
}

// statusless lists, by group, the kinds that have no status, or one that says
// nothing of health: a quota's usage, or a policy's type checks.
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
