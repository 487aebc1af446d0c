package demo

import (
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
)

const revisionKey = "deployment.kubernetes.io/revision"

// deployment is a Deployment with its controller, which surges by one Pod and
// never gives up a ready one before its successor is ready.
type deployment struct {
	*appsv1.Deployment
	cluster *cluster
	sets    []*replicaSet // oldest first
}

type replicaSet struct {
	*appsv1.ReplicaSet
	image string
	fate  fate
	pods  []*pod
}

func (c *cluster) newDeployment(namespace, name string, replicas int32, owner fakeapi.Object) *deployment {
	d := &deployment{cluster: c, Deployment: &appsv1.Deployment{
		ObjectMeta: c.meta(namespace, name, owner),
		Spec:       appsv1.DeploymentSpec{Replicas: &replicas, ProgressDeadlineSeconds: new(int32(600))},
		Status: appsv1.DeploymentStatus{Conditions: []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentAvailable}, {Type: appsv1.DeploymentProgressing},
		}},
	}}
	d.Generation = 0
	return d
}

func (d *deployment) current() *replicaSet { return d.sets[len(d.sets)-1] }

func (d *deployment) rollOut(image string, fate fate) {
	c := d.cluster
	d.Generation++
	d.Annotations = map[string]string{revisionKey: strconv.FormatInt(d.Generation, 10)}
	d.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app", Image: image}}
	c.put(d.Deployment)

	set := &replicaSet{image: image, fate: fate, ReplicaSet: &appsv1.ReplicaSet{
		ObjectMeta: c.meta(d.Namespace, d.Name+"-"+suffix(image)+suffix(d.Generation), d.Deployment),
		Spec:       appsv1.ReplicaSetSpec{Replicas: new(int32(0))},
	}}
	set.Annotations = d.Annotations
	c.put(set.ReplicaSet)
	d.sets = append(d.sets, set)
	if oldest := d.sets[0]; len(d.sets) > 3 && len(oldest.pods) == 0 {
		c.delete(oldest.ReplicaSet)
		d.sets = d.sets[1:]
	}
	d.progress(true, "ReplicaSetUpdated", "is progressing")
}

func (d *deployment) step() {
	before := d.Status
	d.scale()
	d.Status = appsv1.DeploymentStatus{ObservedGeneration: d.Generation, Conditions: before.Conditions}
	for _, set := range d.sets {
		set.step(d.cluster)
		d.Status.Replicas += set.Status.Replicas
		d.Status.ReadyReplicas += set.Status.ReadyReplicas
	}
	now, wanted := &d.Status, *d.Spec.Replicas
	now.AvailableReplicas, now.UpdatedReplicas = now.ReadyReplicas, d.current().Status.Replicas

	if now.AvailableReplicas >= wanted {
		d.setCondition(0, true, "MinimumReplicasAvailable", "Deployment has minimum availability.")
	} else {
		d.setCondition(0, false, "MinimumReplicasUnavailable", "Deployment does not have minimum availability.")
	}
	switch progress := &now.Conditions[1]; {
	case now.Replicas == wanted && now.UpdatedReplicas == wanted && now.AvailableReplicas == wanted:
		d.progress(true, "NewReplicaSetAvailable", "has successfully progressed")
	case progress.Reason != "ReplicaSetUpdated":
	case now.UpdatedReplicas > before.UpdatedReplicas || now.ReadyReplicas > before.ReadyReplicas:
		progress.LastUpdateTime = d.cluster.now
	case d.cluster.age(progress.LastUpdateTime) >= int(*d.Spec.ProgressDeadlineSeconds):
		d.progress(false, "ProgressDeadlineExceeded", "has timed out progressing")
	}
	d.cluster.put(d.Deployment)
}

// scale takes away the old Pods that can be spared, and adds the new ones that fit.
func (d *deployment) scale() {
	wanted, total, ready := int(*d.Spec.Replicas), 0, 0
	for _, set := range d.sets {
		total += len(set.pods)
		ready += int(set.Status.ReadyReplicas)
	}
	for _, old := range d.sets[:len(d.sets)-1] {
		if len(old.pods) > 0 && (ready > wanted || !old.pods[0].ready()) {
			if old.pods[0].ready() {
				ready--
			}
			old.remove(d.cluster, 0)
			total--
		}
	}
	for set := d.current(); len(set.pods) < wanted && total <= wanted; total++ {
		set.pods = append(set.pods, d.cluster.newPod(set.ReplicaSet, set.image, set.fate))
	}
}

func (d *deployment) progress(holds bool, reason, what string) {
	d.setCondition(1, holds, reason, fmt.Sprintf("ReplicaSet %q %s.", d.current().Name, what))
}

func (d *deployment) setCondition(i int, holds bool, reason, message string) {
	condition := &d.Status.Conditions[i]
	if condition.Status != status(holds) {
		condition.Status, condition.LastTransitionTime = status(holds), d.cluster.now
	}
	if condition.Message != message {
		condition.Reason, condition.Message, condition.LastUpdateTime = reason, message, d.cluster.now
	}
}

func (s *replicaSet) remove(c *cluster, i int) {
	c.delete(s.pods[i].Pod)
	s.pods = slices.Delete(s.pods, i, i+1)
}

func (s *replicaSet) step(c *cluster) {
	s.Status = appsv1.ReplicaSetStatus{}
	for _, p := range s.pods {
		p.step()
		s.Status.Replicas++
		if p.ready() {
			s.Status.ReadyReplicas++
		}
	}
	if *s.Spec.Replicas != s.Status.Replicas {
		s.Spec.Replicas = new(s.Status.Replicas)
		s.Generation++
	}
	s.Status.AvailableReplicas, s.Status.ObservedGeneration = s.Status.ReadyReplicas, s.Generation
	c.put(s.ReplicaSet)
}
