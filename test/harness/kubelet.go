package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
)

// NodeName is the Node that the fake kubelet registers, and runs every Pod on.
const NodeName = "node-1"

// PodState is what the fake kubelet reports of a Pod. Its value is the word in
// an image's name that asks Kubelet for it.
type PodState string

// The states of a Pod.
const (
	Ready        PodState = "ready"
	Unready      PodState = "unready"  // running, with a failing readiness probe
	Starting     PodState = "starting" // ContainerCreating
	CrashLoop    PodState = "crash"
	InvalidImage PodState = "invalid"
	PullFailure  PodState = "missing" // ImagePullBackOff
	Succeeded    PodState = "succeed"
	Failed       PodState = "fail"
	// Manual leaves the Pod unscheduled, for SetPod.
	Manual PodState = "manual"
)

// Kubelet plays scheduler and kubelet for a namespace, or all if ns is empty,
// until the test ends. It reports each new Pod once, as its first image asks
// ("shop:crash", "missing") or else as Ready, and it finishes deletions.
func (cp *ControlPlane) Kubelet(t testing.TB, ns string) {
	t.Helper()
	cp.registerNode(t)
	ctx, done := t.Context(), make(chan struct{})
	t.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		// A new watch starts with every Pod, so it is also the retry after any error.
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			cp.followPods(ctx, ns)
		}
	}()
}

func (cp *ControlPlane) followPods(ctx context.Context, ns string) {
	events, err := cp.pods(ns).Watch(ctx, metav1.ListOptions{})
	if err != nil {
		return
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		if event.Type != watch.Added && event.Type != watch.Modified {
			continue
		}
		if err := cp.syncPod(ctx, event.Object.(*Object)); err != nil {
			return
		}
	}
}

func (cp *ControlPlane) syncPod(ctx context.Context, object *Object) error {
	pod, err := toPod(object)
	if err != nil {
		return err
	}
	if pod.DeletionTimestamp != nil {
		if *pod.DeletionGracePeriodSeconds == 0 {
			return nil // only finalizers hold it
		}
		return cp.pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{
			GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID)),
		})
	}
	state := stateFor(pod.Spec.Containers[0].Image)
	if state == Manual || len(pod.Status.ContainerStatuses) > 0 || len(pod.Spec.SchedulingGates) > 0 {
		return nil
	}
	if pod.Spec.NodeName == "" {
		return cp.bind(ctx, pod) // and the next event has the bound Pod
	}
	// The version keeps a late event from undoing SetPod.
	return cp.report(ctx, pod, pod.ResourceVersion, state, time.Now())
}

func stateFor(image string) PodState {
	for _, state := range []PodState{Unready, Starting, CrashLoop, InvalidImage, PullFailure, Succeeded, Failed, Manual} {
		if strings.Contains(strings.ToLower(image), string(state)) {
			return state
		}
	}
	return Ready
}

// WaitPods waits until exactly n Pods that are not being deleted match a label
// selector, and returns their names.
func (cp *ControlPlane) WaitPods(t testing.TB, ns, selector string, n int) (names []string) {
	t.Helper()
	Eventually(t, func() error {
		names = nil
		for _, pod := range cp.List(t, ns, "Pod", selector) {
			if pod.GetDeletionTimestamp() == nil {
				names = append(names, pod.GetName())
			}
		}
		if len(names) != n {
			return fmt.Errorf("the Pods with %q are %v, want %d", selector, names, n)
		}
		return nil
	})
	return names
}

// SetPod reports a state of one Pod, with or without Kubelet.
func (cp *ControlPlane) SetPod(t testing.TB, ns, name string, state PodState) {
	t.Helper()
	cp.SetPodSince(t, ns, name, state, time.Now())
}

// SetPodSince is SetPod for a state that began earlier, so that a grace has run out.
func (cp *ControlPlane) SetPodSince(t testing.TB, ns, name string, state PodState, since time.Time) {
	t.Helper()
	cp.registerNode(t)
	Eventually(t, func() error {
		pod, err := toPod(cp.Get(t, ns, "Pod/"+name))
		if err == nil && pod.Spec.NodeName == "" {
			err = cp.bind(t.Context(), pod)
		}
		if err != nil {
			return err
		}
		return cp.report(t.Context(), pod, "", state, since)
	})
}

// registerNode keeps the garbage collector from taking Pods for orphans. The
// Node has no address, so the API server has nothing to dial.
func (cp *ControlPlane) registerNode(t testing.TB) {
	t.Helper()
	cp.node.Lock()
	defer cp.node.Unlock()
	if !cp.registered {
		cp.Apply(t, "", fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s},
  status: {conditions: [{type: Ready, status: "True", reason: KubeletReady}]}}`, NodeName))
		cp.registered = true
	}
}

func (cp *ControlPlane) bind(ctx context.Context, pod *corev1.Pod) error {
	_, err := cp.pods(pod.Namespace).Create(ctx, &Object{Object: map[string]any{
		"apiVersion": "v1", "kind": "Binding",
		"metadata": map[string]any{"name": pod.Name}, "target": map[string]any{"name": NodeName},
	}}, metav1.CreateOptions{}, "binding")
	return err
}

func (cp *ControlPlane) report(ctx context.Context, pod *corev1.Pod, version string, state PodState, since time.Time) error {
	patch, err := json.Marshal(map[string]any{
		"metadata": metav1.ObjectMeta{ResourceVersion: version},
		"status":   podStatus(pod, state, metav1.NewTime(since)),
	})
	if err == nil {
		_, err = cp.pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status")
	}
	return err
}

func (cp *ControlPlane) pods(ns string) dynamic.ResourceInterface {
	return cp.Dynamic.Resource(corev1.SchemeGroupVersion.WithResource("pods")).Namespace(ns)
}

func toPod(object *Object) (*corev1.Pod, error) {
	pod := &corev1.Pod{}
	return pod, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, pod)
}

func podStatus(pod *corev1.Pod, state PodState, since metav1.Time) corev1.PodStatus {
	status := corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &since}
	ready, reason := corev1.ConditionFalse, "ContainersNotReady"
	switch state {
	case Ready:
		ready, reason = corev1.ConditionTrue, ""
	case Starting, InvalidImage, PullFailure:
		status.Phase = corev1.PodPending
	case Succeeded:
		status.Phase, reason = corev1.PodSucceeded, "PodCompleted"
	case Failed:
		status.Phase, reason = corev1.PodFailed, "PodFailed"
	}
	status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: since},
		{Type: corev1.PodInitialized, Status: corev1.ConditionTrue, LastTransitionTime: since},
		{Type: corev1.ContainersReady, Status: ready, Reason: reason, LastTransitionTime: since},
		{Type: corev1.PodReady, Status: ready, Reason: reason, LastTransitionTime: since},
	}
	for _, c := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, containerStatus(c, state, since))
	}
	return status
}

func containerStatus(c corev1.Container, state PodState, since metav1.Time) corev1.ContainerStatus {
	status := corev1.ContainerStatus{Name: c.Name, Image: c.Image, Ready: state == Ready, Started: new(state == Ready || state == Unready)}
	waiting := func(reason, message string) {
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: reason, Message: message}
	}
	ended := func(code int32, reason string) *corev1.ContainerStateTerminated {
		return &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, StartedAt: metav1.NewTime(since.Add(-time.Second)), FinishedAt: since}
	}
	switch state {
	case Starting:
		waiting("ContainerCreating", "")
	case InvalidImage:
		waiting("InvalidImageName", fmt.Sprintf("Failed to apply default image tag %q: invalid reference format", c.Image))
	case PullFailure:
		waiting("ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q", c.Image))
	case CrashLoop:
		waiting("CrashLoopBackOff", "back-off 40s restarting failed container="+c.Name)
		status.RestartCount, status.LastTerminationState.Terminated = 3, ended(1, "Error")
	case Succeeded:
		status.State.Terminated = ended(0, "Completed")
	case Failed:
		status.State.Terminated = ended(1, "Error")
	default:
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: since}
	}
	return status
}
