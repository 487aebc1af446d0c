package main

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The reference cluster: each Widget owns a Deployment with two ReplicaSets, the newer of which owns ten Pods.
const (
	referenceApps = 5000
	namespaces    = 50
	podsPerApp    = 10
	objectsPerApp = podsPerApp + 4
)

var (
	widgetKind     = schema.GroupVersionKind{Group: "bench.example.com", Version: "v1", Kind: "Widget"}
	deploymentKind = appsv1.SchemeGroupVersion.WithKind("Deployment")
	replicaSetKind = appsv1.SchemeGroupVersion.WithKind("ReplicaSet")
	podKind        = corev1.SchemeGroupVersion.WithKind("Pod")

	created = metav1.NewTime(time.Now().Add(-24 * time.Hour).Truncate(time.Second))
)

type object interface {
	runtime.Object
	metav1.Object
}

func namespaceOf(app int) string { return fmt.Sprintf("team-%02d", app%namespaces) }
func nameOf(app int) string      { return fmt.Sprintf("service-%05d", app) }

func digest(words ...string) string {
	hash := fnv.New128a()
	must(hash.Write([]byte(strings.Join(words, "/") + "/0123456789abcdef")))
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func uidOf(kind schema.GroupVersionKind, name string) types.UID {
	d := digest(kind.Kind, name)
	return types.UID(d[:8] + "-" + d[8:12] + "-" + d[12:16] + "-" + d[16:20] + "-" + d[20:])
}

func typeOf(kind schema.GroupVersionKind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
}

func ownedBy(kind schema.GroupVersionKind, name string) []metav1.OwnerReference {
	return []metav1.OwnerReference{*metav1.NewControllerRef(&metav1.ObjectMeta{Name: name, UID: uidOf(kind, name)}, kind)}
}

// managedFields returns the entries of two managers, of about size bytes as JSON.
func managedFields(apiVersion string, size int) (entries []metav1.ManagedFieldsEntry) {
	for _, manager := range []string{"controller", "reporter"} {
		fields := map[string]any{}
		for i := range (size/2 - 160) / 58 {
			fields[fmt.Sprintf(`f:field%02d`, i)] = map[string]any{".": struct{}{}, "f:name": struct{}{}, "f:value": struct{}{}, "f:kind": struct{}{}}
		}
		entries = append(entries, metav1.ManagedFieldsEntry{
			Manager: manager, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: apiVersion, Time: &created,
			FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(string(must(json.Marshal(map[string]any{"f:spec": fields})))),
		})
	}
	return entries
}

var (
	podFields    = managedFields("v1", 3700)
	appsFields   = managedFields("apps/v1", 3000)
	widgetFields = managedFields(widgetKind.GroupVersion().String(), 1700)
)

func labelsOf(app int) map[string]string {
	return map[string]string{
		"app.kubernetes.io/name": nameOf(app), "app.kubernetes.io/version": "1.4.2", "app.kubernetes.io/component": "server",
		"team": namespaceOf(app),
	}
}

func metaOf(kind schema.GroupVersionKind, app int, name string, fields []metav1.ManagedFieldsEntry) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, Namespace: namespaceOf(app), UID: uidOf(kind, name), Generation: 1, CreationTimestamp: created,
		Labels: labelsOf(app), ManagedFields: fields,
	}
}

var podSpec = func() corev1.PodSpec {
	probe := &corev1.Probe{
		ProbeHandler:   corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromInt32(8080), Scheme: "HTTP"}},
		TimeoutSeconds: 1, PeriodSeconds: 10, SuccessThreshold: 1, FailureThreshold: 3,
	}
	amounts := corev1.ResourceList{"cpu": resource.MustParse("250m"), "memory": resource.MustParse("256Mi")}
	spec := corev1.PodSpec{
		RestartPolicy: "Always", DNSPolicy: "ClusterFirst", ServiceAccountName: "default", SchedulerName: "default-scheduler",
		Volumes: []corev1.Volume{{Name: "settings", VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: "settings"}, DefaultMode: new(int32(0o644)),
		}}}},
	}
	for _, name := range []string{"main", "proxy"} {
		container := corev1.Container{
			Name: name, Image: "registry.example.com/apps/" + name + ":1.4.2", ImagePullPolicy: "IfNotPresent",
			Ports:     []corev1.ContainerPort{{Name: name, ContainerPort: 8080, Protocol: "TCP"}},
			Resources: corev1.ResourceRequirements{Requests: amounts, Limits: amounts}, LivenessProbe: probe, ReadinessProbe: probe,
			VolumeMounts:           []corev1.VolumeMount{{Name: "settings", MountPath: "/etc/settings", ReadOnly: true}},
			TerminationMessagePath: "/dev/termination-log", TerminationMessagePolicy: "File",
		}
		for i := range 5 {
			container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint("SETTING_", i), Value: digest(name)})
		}
		spec.Containers = append(spec.Containers, container)
	}
	return spec
}()

func templateOf(app int) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labelsOf(app)}, Spec: podSpec}
}

// widget returns the custom resource of an app, whose Ready condition has been as given since a time.
func widget(app int, ready bool, since metav1.Time) *unstructured.Unstructured {
	settings := map[string]any{}
	for i := range 30 {
		settings[fmt.Sprintf("section-%02d.setting", i)] = digest(nameOf(app), fmt.Sprint(i))
	}
	condition := func(kind string, holds bool) any {
		c := map[string]any{
			"type": kind, "status": "True", "reason": "Reconciled", "message": "all is as the spec asks",
			"observedGeneration": int64(1), "lastTransitionTime": since.UTC().Format(time.RFC3339),
		}
		if !holds {
			c["status"], c["reason"], c["message"] = "False", "BackendError", "the backend refused the connection"
		}
		return c
	}
	u := &unstructured.Unstructured{Object: map[string]any{
		"metadata": must(runtime.DefaultUnstructuredConverter.ToUnstructured(new(metaOf(widgetKind, app, nameOf(app), widgetFields)))),
		"spec":     map[string]any{"replicas": int64(podsPerApp), "image": podSpec.Containers[0].Image, "settings": settings},
		"status": map[string]any{
			"observedGeneration": int64(1), "url": "https://" + nameOf(app) + ".example.com",
			"conditions": []any{condition("Configured", true), condition("Deployed", true), condition("Ready", ready)},
		},
	}}
	u.SetGroupVersionKind(widgetKind)
	return u
}

func deployment(app int) *appsv1.Deployment {
	d := &appsv1.Deployment{
		TypeMeta: typeOf(deploymentKind), ObjectMeta: metaOf(deploymentKind, app, nameOf(app), appsFields),
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(podsPerApp)), Selector: &metav1.LabelSelector{MatchLabels: labelsOf(app)}, Template: templateOf(app),
		},
		Status: appsv1.DeploymentStatus{
			ObservedGeneration: 1, Replicas: podsPerApp, UpdatedReplicas: podsPerApp, ReadyReplicas: podsPerApp, AvailableReplicas: podsPerApp,
			Conditions: []appsv1.DeploymentCondition{
				{Type: "Available", Status: "True", Reason: "MinimumReplicasAvailable", Message: "Deployment has minimum availability."},
				{Type: "Progressing", Status: "True", Reason: "NewReplicaSetAvailable", Message: fmt.Sprintf("ReplicaSet %q has successfully progressed.", replicaSetName(app, 2))},
			},
		},
	}
	for i := range d.Status.Conditions {
		d.Status.Conditions[i].LastTransitionTime, d.Status.Conditions[i].LastUpdateTime = created, created
	}
	d.OwnerReferences, d.Annotations = ownedBy(widgetKind, nameOf(app)), map[string]string{"deployment.kubernetes.io/revision": "2"}
	return d
}

func replicaSetName(app, revision int) string {
	return nameOf(app) + "-" + digest(nameOf(app), fmt.Sprint(revision))[:10]
}

// replicaSet returns revision 1, which is at zero, or revision 2.
func replicaSet(app, revision int) *appsv1.ReplicaSet {
	replicas := int32(podsPerApp * (revision - 1))
	name := replicaSetName(app, revision)
	rs := &appsv1.ReplicaSet{
		TypeMeta: typeOf(replicaSetKind), ObjectMeta: metaOf(replicaSetKind, app, name, appsFields),
		Spec: appsv1.ReplicaSetSpec{Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: labelsOf(app)}, Template: templateOf(app)},
		Status: appsv1.ReplicaSetStatus{
			ObservedGeneration: 1, Replicas: replicas, FullyLabeledReplicas: replicas, ReadyReplicas: replicas, AvailableReplicas: replicas,
		},
	}
	rs.OwnerReferences, rs.Labels["pod-template-hash"] = ownedBy(deploymentKind, nameOf(app)), name[len(name)-10:]
	rs.Annotations = map[string]string{
		"deployment.kubernetes.io/revision":         fmt.Sprint(revision),
		"deployment.kubernetes.io/desired-replicas": "10", "deployment.kubernetes.io/max-replicas": "13",
	}
	return rs
}

// pod returns a running Pod of an app, whose readiness has been as given since a time.
func pod(app, index int, ready bool, since metav1.Time) *corev1.Pod {
	owner := replicaSetName(app, 2)
	p := &corev1.Pod{
		TypeMeta: typeOf(podKind), ObjectMeta: metaOf(podKind, app, fmt.Sprintf("%s-%05d", owner, index), podFields), Spec: podSpec,
		Status: corev1.PodStatus{Phase: "Running", HostIP: "192.0.2.1", PodIP: "198.51.100.1", StartTime: &created, QOSClass: "Guaranteed"},
	}
	p.GenerateName, p.OwnerReferences, p.Labels["pod-template-hash"] = owner+"-", ownedBy(replicaSetKind, owner), owner[len(owner)-10:]
	p.Annotations = map[string]string{"prometheus.io/scrape": "true", "checksum/settings": digest(owner)}
	p.Spec.NodeName = fmt.Sprintf("worker-%04d", (app*podsPerApp+index)%1000)
	for _, kind := range []corev1.PodConditionType{"PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"} {
		condition := corev1.PodCondition{Type: kind, Status: "True", LastTransitionTime: created}
		if kind == "Ready" || kind == "ContainersReady" {
			if condition.LastTransitionTime = since; !ready {
				condition.Status, condition.Reason, condition.Message = "False", "ContainersNotReady", "containers with unready status: [main]"
			}
		}
		p.Status.Conditions = append(p.Status.Conditions, condition)
	}
	for i, container := range podSpec.Containers {
		id := digest(p.Name, container.Name)
		p.Status.ContainerStatuses = append(p.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Ready: ready || i > 0, Started: new(true), Image: container.Image,
			ImageID: container.Image + "@sha256:" + id + id, ContainerID: "containerd://" + id + id,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: created}},
		})
	}
	return p
}

// appObjects returns the healthy objects of one app.
func appObjects(app int) []object {
	objects := []object{widget(app, true, created), deployment(app), replicaSet(app, 1), replicaSet(app, 2)}
	for i := range podsPerApp {
		objects = append(objects, pod(app, i, true, created))
	}
	return objects
}

// flip says what update number i does: even ones break an app, and odd ones mend
// the one that was broken some time before. Each changes a top owner's phase.
func flip(i int) (app int, ready bool) {
	if i%2 == 0 || i/2 < brokenAtOnce {
		return (i/2 + i%2*referenceApps/2) % referenceApps, false
	}
	return (i/2 - brokenAtOnce) % referenceApps, true
}

const brokenAtOnce = 100
