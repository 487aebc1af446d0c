package e2e

import (
	"fmt"
	"testing"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

func TestRolloutClocksSurviveARestart(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	deploy := func(name, version, image string) {
		object := harness.Parse(t, harness.Deployment(name, image, 1))[0]
		object.SetLabels(map[string]string{"version": version})
		cp.ApplyObject(t, ns, object)
	}
	for _, name := range []string{"a", "b", "c"} {
		deploy(name, "v1", "shop:1")
	}
	config := harness.WriteFile(t, "config.yaml", `rollouts:
- name: shop
  filter: {kinds: [Deployment]}
  revision: {label: version, value: v2}
  strategy: {type: Progressive, progressive: {maxConcurrency: 3, minSuccessTime: 6s, progressDeadline: 6s}}`)
	svc := cp.Serve(t, "--namespace", ns, "--config", config)
	gist := func(s *harness.Service) (got string) {
		harness.Eventually(t, func() error {
			answer, err := pb.NewRolloutServiceClient(s.Conn).GetRollout(t.Context(), &pb.GetRolloutRequest{Rollout: &pb.GetRolloutRequest_Name{Name: "shop"}})
			got = fmt.Sprint(answer.GetRollout().GetState(), " ", rolloutGist(answer.GetRollout()))
			return err
		})
		return got
	}
	const breached = "ROLLOUT_STATE_BREACHED a=succeeded b=time_out"
	svc.WaitPhase(t, ns, "Deployment/b", pb.Phase_PHASE_RUNNING)
	deploy("a", "v2", "shop:2")
	deploy("b", "v2", "shop:crash")
	harness.Eventually(t, func() error {
		if got := gist(svc); got != breached {
			return fmt.Errorf("got %s", got)
		}
		return nil
	})

	time.Sleep(2 * time.Second) // The objects' times are rounded up.
	svc.Restart(t)
	if got := gist(svc); got != breached {
		t.Errorf("the first answer after a restart is %s", got)
	}
	if got := gist(cp.Serve(t, "--namespace", ns, "--config", config)); got != breached {
		t.Errorf("the first answer of a second replica is %s", got)
	}

	t.Log("a target that has long been healthy soaks from when it got the label")
	svc.Stop(t)
	deploy("c", "v2", "shop:1")
	svc.Restart(t)
	if got := gist(svc); got != breached+" c=soak" {
		t.Errorf("got %s", got)
	}
}

// The clocks rest on what the API server does with the times in managedFields.
func TestWhichWritesAreDated(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Apply(t, ns, harness.Deployment("web", "shop:1", 1))
	cp.Patch(t, ns, "Deployment/web", "{spec: {minReadySeconds: 1}}")
	svc := cp.Serve(t, "--namespace", ns)
	ref := svc.WaitHealth(t, ns, "Deployment/web", func(*pb.Health) bool { return true }).GetRef()
	for _, step := range []struct {
		what, patch string
		subresource []string
		resets      bool
	}{
		{"a status", "{status: {collisionCount: 1}}", []string{"status"}, false},
		{"a removal", "{spec: {minReadySeconds: null}}", nil, false},
		{"a label", "{metadata: {labels: {version: v2}}}", nil, true},
		{"a scale", "{spec: {replicas: 2}}", []string{"scale"}, true},
	} {
		time.Sleep(2 * time.Second)
		before := time.Now()
		cp.Patch(t, ns, "Deployment/web", step.patch, step.subresource...)
		answer, err := pb.NewHealthServiceClient(svc.Conn).GetGeneration(t.Context(), &pb.GetGenerationRequest{Ref: ref})
		harness.Must(t, err)
		if age := answer.GetSinceEdit().AsDuration(); (age <= time.Since(before)) != step.resets {
			t.Errorf("after %s, the last edit is %v ago", step.what, age)
		}
	}
	for _, entry := range cp.Get(t, ns, "Deployment/web").GetManagedFields() {
		if (entry.Time == nil) != (entry.Subresource == "scale") {
			t.Errorf("the entry of %s for %q has the time %v", entry.Manager, entry.Subresource, entry.Time)
		}
	}
}

func TestAControllerGetsTimeToReact(t *testing.T) {
	cliBothWays(t, func(t *testing.T, u cliUser) {
		group := u.ns + ".example.com"
		defer u.cp.Delete(t, "", u.cp.InstallCRD(t, harness.CRD{Group: group, Kind: "Gizmo"}))
		object := "Gizmo." + group + "/g"
		apply := func(size int) string {
			return u.apply(t, fmt.Sprintf("{apiVersion: %s/v1, kind: Gizmo, metadata: {name: g, labels: {size: '%d'}}, spec: {size: %[2]d}}", group, size))
		}
		const ready, stalled = "{conditions: [{type: Ready, status: 'True'}]}", "{conditions: [{type: Stalled, status: 'True', reason: TooBig}]}"
		const reacting = "gets a moment to react"
		applied := apply(1)
		u.cp.SetStatus(t, u.ns, object, ready)
		cliExpect(t, u.start(t, applied, "wait -f -").Wait(t), 0)

		t.Log("the old health does not pass")
		wait := u.start(t, apply(2), "wait -f -")
		cliAwait(t, wait, reacting)
		u.cp.SetStatus(t, u.ns, object, stalled)
		cliExpect(t, wait.Wait(t), 1, "TooBig")

		t.Log("the old failure does not fail, in a wait or in a rollout")
		wait = u.start(t, apply(3), "wait -f -")
		file := fmt.Sprintf("{filter: {kinds: [gizmos.%s], namespaces: [%s]}, revision: {label: size, value: '3'}}", group, u.ns)
		rollout := harness.Spawn(t, harness.Command{Args: append([]string{"rollout", "watch", "-f", harness.WriteFile(t, "rollout.yaml", file)}, u.flags[2:]...)})
		cliAwait(t, wait, reacting)
		cliAwait(t, rollout, "JustEdited")
		u.cp.SetStatus(t, u.ns, object, ready)
		cliExpect(t, wait.Wait(t), 0)
		cliExpect(t, rollout.Wait(t), 0, "Done")

		t.Log("an old edit is not waited for, however new the status")
		time.Sleep(time.Second)
		u.cp.SetStatus(t, u.ns, object, "{note: fresh}")
		cliExpect(t, u.run(t, "wait gizmos."+group+"/g --timeout 0"), 0)

		t.Log("after an edit, get shows the old health as assumed")
		apply(4)
		cliExpect(t, u.run(t, "get gizmos."+group+" g -o json"), 0, "PHASE_RUNNING", "generationAssumed")
	})
}
