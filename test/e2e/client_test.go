package e2e

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/kubevitals/kubevitals/clients"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

func TestClientMirrorOutlivesTheService(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	for _, name := range []string{"kept", "broken", "deleted", "recreated"} {
		cp.Apply(t, ns, harness.Deployment(name, "shop:1", 1))
	}
	service := cp.Serve(t, "--namespace", ns)
	client, err := clients.New(service.GRPCAddr, clients.Options{})
	harness.Must(t, err)
	defer client.Close()
	filter := &pb.Filter{Kinds: []string{"deploy"}}
	mirror := client.Mirror(filter)
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	running.Go(func() {
		if err := mirror.Run(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("the mirror gave up: %v", err)
		}
	})
	watch := harness.Spawn(t, harness.Command{Args: []string{"watch", "deploy", "-n", ns, "--addr", service.GRPCAddr}})

	const ok, degraded = pb.Phase_PHASE_RUNNING, pb.Phase_PHASE_DEGRADED
	holds := func(want map[string]pb.Phase) func() error {
		return func() error {
			held, err := mirror.List()
			if err != nil {
				return err
			}
			got := map[string]pb.Phase{}
			for _, h := range held {
				got[h.GetRef().GetName()] = h.GetPhase()
			}
			if diff := cmp.Diff(want, got) + cmp.Diff(service.List(t, filter), held, protocmp.Transform()); diff != "" {
				return errors.New(diff)
			}
			return nil
		}
	}
	harness.Eventually(t, holds(map[string]pb.Phase{"kept": ok, "broken": ok, "deleted": ok, "recreated": ok}))
	cliAwait(t, watch, "deployment/deleted")

	service.Kill()
	harness.Eventually(t, func() error {
		if held, err := mirror.List(); err == nil || len(held) != 4 {
			return fmt.Errorf("the mirror holds %d objects, and its error is %w", len(held), err)
		}
		return nil
	})
	cp.SetPod(t, ns, cp.WaitPods(t, ns, "app=broken", 1)[0], harness.CrashLoop)
	cp.Delete(t, ns, "Deployment/deleted")
	cp.Delete(t, ns, "Deployment/recreated")
	again := cp.Apply(t, ns, harness.Deployment("recreated", "shop:2", 1)+"---"+harness.Deployment("new", "shop:1", 1))[0]
	service.Restart(t)

	harness.Eventually(t, holds(map[string]pb.Phase{"kept": ok, "broken": degraded, "recreated": ok, "new": ok}))
	h, err := mirror.Get(clients.Key{Cluster: harness.ContextName, Namespace: ns, Group: "apps", Kind: "Deployment", Name: "recreated"})
	if err != nil || h.GetRef().GetUid() != string(again.GetUID()) {
		t.Errorf("the mirror has %v, %v; want uid %s", h.GetRef(), err, again.GetUID())
	}
	cliAwait(t, watch, "CrashLoopBackOff")
	cliExpect(t, watch.Stop(t), 0, "disconnected at", "reconnected at", "Gone")
}
