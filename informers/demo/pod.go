package demo

import (
	"fmt"
	"hash/crc32"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
)

// fate is what a Pod's container does.
type fate int

const (
	serves fate = iota
	cannotPull
	crashes
	completes
	fails
)

// In seconds.
const (
	startTime   = 3
	backOffTime = 10
)

// pod is a Pod of one container, with the kubelet that runs it.
type pod struct {
	*corev1.Pod
	cluster *cluster
	fate    fate
	// work is how many seconds a container that ends will run.
	work int
}

// suffix makes five characters of a generated name.
func suffix(seed any) string {
	return rand.SafeEncodeString(fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, seed))))[:5]
}

func (c *cluster) newPod(owner fakeapi.Object, image string, fate fate) *pod {
	c.pods++
	p := &pod{cluster: c, fate: fate, Pod: &corev1.Pod{
		ObjectMeta: c.meta(owner.GetNamespace(), fmt.Sprint(owner.GetName(), "-", rand.String(5)), owner),
		Spec: corev1.PodSpec{
			NodeName: fmt.Sprint("node-", 1+c.pods%3), RestartPolicy: corev1.RestartPolicyAlways,
			Containers: []corev1.Container{{Name: "app", Image: image}},
		},
		Status: corev1.PodStatus{
			Phase: corev1.PodPending, StartTime: new(c.now),
			Conditions: []corev1.PodCondition{
				{Type: corev1.PodReady, Status: corev1.ConditionFalse, Reason: "ContainersNotReady", LastTransitionTime: c.now},
				{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: c.now},
			},
			ContainerStatuses: []corev1.ContainerStatus{{Name: "app", Image: image, State: waiting("ContainerCreating", "")}},
		},
	}}
	p.GenerateName = owner.GetName() + "-"
	return p
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func (p *pod) container() *corev1.ContainerStatus { return &p.Status.ContainerStatuses[0] }
func (p *pod) ready() bool                        { return p.container().Ready }
func (p *pod) startCrashing()                     { p.fate = crashes }

// step moves the container on by a second, and puts the Pod.
func (p *pod) step() {
	c, container := p.cluster, p.container()
	running, last := container.State.Running, container.LastTerminationState.Terminated
	switch {
	case c.age(p.CreationTimestamp) < startTime || container.State.Terminated != nil:
	case p.fate == cannotPull:
		container.State = waiting("ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q: repository not found", container.Image))
	case running == nil && last == nil:
		p.start(true)
	case running == nil && c.age(last.FinishedAt) >= backOffTime:
		container.RestartCount++
		p.start(false)
	case running == nil || p.fate == serves || c.age(running.StartedAt) < max(p.work, 2):
	case p.fate == crashes:
		container.LastTerminationState = p.exit(137, "OOMKilled")
		container.State = waiting("CrashLoopBackOff", fmt.Sprintf("back-off %ds restarting failed container=app pod=%s", backOffTime, p.Name))
	case p.fate == completes:
		container.State, p.Status.Phase = p.exit(0, "Completed"), corev1.PodSucceeded
	default:
		container.State, p.Status.Phase = p.exit(1, "Error"), corev1.PodFailed
	}
	c.put(p.Pod)
}

func (p *pod) start(ready bool) {
	p.Status.Phase = corev1.PodRunning
	p.container().State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: p.cluster.now}}
	p.setReady(ready)
}

func (p *pod) exit(code int32, reason string) corev1.ContainerState {
	p.setReady(false)
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: code, Reason: reason, StartedAt: p.container().State.Running.StartedAt, FinishedAt: p.cluster.now,
	}}
}

func (p *pod) setReady(ready bool) {
	if ready == p.ready() {
		return
	}
	p.container().Ready = ready
	p.Status.Conditions[0] = corev1.PodCondition{Type: corev1.PodReady, Status: status(ready), LastTransitionTime: p.cluster.now}
	if !ready {
		p.Status.Conditions[0].Reason = "ContainersNotReady"
	}
}

func status(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}
