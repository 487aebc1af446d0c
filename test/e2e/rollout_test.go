package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

const rolloutFile = `name: shop
filter: {kinds: [Deployment], namespaces: [%s]}
revision: {label: version, value: v2}
groupLabel: ring
groups: [canary, stage, edge, prod]
strategy:
  type: ProgressivePerGroup
  progressivePerGroup:
    mandatoryDecisionGroups: [{groupName: canary}]
    minSuccessTime: 2s
    progressDeadline: 8s
    maxFailures: 1
`

// rolloutKubeconfig has a context for each control plane.
func rolloutKubeconfig(t *testing.T, planes map[string]*harness.ControlPlane) string {
	t.Helper()
	merged := clientcmdapi.NewConfig()
	for name, cp := range planes {
		config, err := clientcmd.LoadFromFile(cp.Kubeconfig)
		harness.Must(t, err)
		merged.Clusters[name], merged.AuthInfos[name] = config.Clusters[harness.ContextName], config.AuthInfos[harness.ContextName]
		merged.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	text, err := clientcmd.Write(*merged)
	harness.Must(t, err)
	return harness.WriteFile(t, "kubeconfig", string(text))
}

// rolloutGist spells each target as "name=word", and leaves out those that wait their turn.
func rolloutGist(r *pb.Rollout) string {
	var words []string
	for _, target := range r.GetTargets() {
		name, word := target.GetRef().GetName(), strings.ToLower(strings.TrimPrefix(target.GetStatus().String(), "TARGET_STATUS_"))
		switch {
		case target.GetRef() == nil:
			name = target.GetName()
		case target.GetMayStart():
			word = "start"
		case target.GetSoaking():
			word = "soak"
		}
		if word != "to_apply" {
			words = append(words, name+"="+word)
		}
	}
	return strings.Join(words, " ")
}

func TestRolloutOverTwoClusters(t *testing.T) {
	// east has the real controllers. In west, which is killed, the test writes the status.
	east, west := harness.Shared(t), harness.New(t, harness.Options{})
	ns := east.Namespace(t)
	east.Kubelet(t, ns)
	west.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+ns+"}}")
	deploy := func(cp *harness.ControlPlane, name, version, image string) {
		ring, _, _ := strings.Cut(name, "-")
		object := harness.Parse(t, harness.Deployment(name, image, 1))[0]
		object.SetLabels(map[string]string{"ring": ring, "version": version})
		cp.ApplyObject(t, ns, object)
	}
	edgeReady := func(generation int) {
		west.SetStatus(t, ns, "Deployment/edge", fmt.Sprintf("{observedGeneration: %d, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}", generation))
	}
	for _, name := range []string{"canary", "stage-a", "stage-b", "prod-a", "prod-b"} {
		deploy(east, name, "v1", "shop:1")
	}
	deploy(west, "edge", "v1", "shop:1")
	edgeReady(1)

	described := fmt.Sprintf(rolloutFile, ns)
	file := harness.WriteFile(t, "rollout.yaml", described)
	config := harness.WriteFile(t, "config.yaml", "rollouts:\n- "+strings.ReplaceAll(described, "\n", "\n  "))
	clusters := []string{"--kubeconfig", rolloutKubeconfig(t, map[string]*harness.ControlPlane{"east": east, "west": west}), "--context", "east", "--context", "west"}
	svc := harness.StartService(t, harness.ServiceOptions{Command: harness.Command{Args: append([]string{"serve", "--config", config, "--namespace", ns}, clusters...)}})
	client := pb.NewRolloutServiceClient(svc.Conn)
	is := func(want string) func() error {
		return func() error {
			answer, err := client.GetRollout(t.Context(), &pb.GetRolloutRequest{Rollout: &pb.GetRolloutRequest_Name{Name: "shop"}})
			if got := rolloutGist(answer.GetRollout()); err == nil && got != want {
				return fmt.Errorf("got %s\nwant %s\n%v", got, want, answer)
			}
			return err
		}
	}
	watch := func(code int, text string, args ...string) {
		t.Helper()
		if r := harness.CLI(t, append([]string{"rollout", "watch"}, args...)...); r.Code != code || !strings.Contains(r.Stdout, text) {
			t.Fatalf("want exit code %d and %q, got %+v", code, text, r)
		}
	}

	t.Log("the canary goes first, and soaks")
	harness.Eventually(t, is("canary=start"))
	stream, err := client.WatchRollout(t.Context(), &pb.WatchRolloutRequest{Rollout: &pb.WatchRolloutRequest_Name{Name: "shop"}})
	harness.Must(t, err)
	applied := time.Now()
	deploy(east, "canary", "v2", "shop:2")
	for {
		message, err := stream.Recv()
		harness.Must(t, err)
		if r := message.GetRollout(); rolloutGist(r) == "canary=succeeded stage-a=start stage-b=start" {
			if since := r.GetTargets()[0].GetSince().AsTime(); since.Before(applied) || time.Since(since) < 2*time.Second {
				t.Fatalf("applied at %v, soaking from %v, and already done", applied, since)
			}
			break
		} else if gist := rolloutGist(r); strings.Contains(gist, "stage") || time.Since(applied) > harness.Patience {
			t.Fatalf("before the canary has soaked: %s", gist)
		}
	}
	watch(0, "may start", append([]string{"-f", file, "--until-turn", "stage"}, clusters...)...)

	t.Log("one timeout is tolerated")
	deploy(east, "stage-a", "v2", "shop:2")
	deploy(east, "stage-b", "v2", "shop:crash")
	const staged = "canary=succeeded stage-a=succeeded stage-b=time_out"
	harness.Eventually(t, is(staged+" edge=start"))
	svc.WaitMetric(t, 1, "kubevitals_rollout_targets", "rollout=shop", "status=TimeOut")
	svc.WaitMetric(t, 0, "kubevitals_rollout_breached", "rollout=shop")

	t.Log("the status of the old generation does not count")
	deploy(west, "edge", "v2", "shop:2")
	harness.Eventually(t, is(staged+" edge=time_out prod-a=start prod-b=start"))
	edgeReady(2)
	harness.Eventually(t, is(staged+" edge=succeeded prod-a=start prod-b=start"))

	t.Log("a cluster that is lost takes back the next group's turn")
	west.KillAPIServer()
	harness.Eventually(t, is(staged+" edge=unknown"))
	harness.Consistently(t, time.Second, is(staged+" edge=unknown"))
	watch(2, "Stale", "shop", "--addr", svc.GRPCAddr, "--until-turn", "prod", "--timeout", "0")

	t.Log("a cluster that is down at start holds up the rollout, and no other cluster")
	svc.Restart(t)
	svc.WaitMetric(t, 0, "kubevitals_cluster_up", "cluster=west")
	svc.WaitMetric(t, 1, "kubevitals_phase", "cluster=east", "name=canary", "phase=Running")
	harness.Eventually(t, is("west/*/*/*=unknown "+staged+" */*/*/*=unknown"))
	watch(2, "west/*/*/*", append([]string{"-f", file, "--timeout", "0"}, clusters...)...)
	harness.Must(t, west.StartAPIServer())
	harness.Eventually(t, is(staged+" edge=succeeded prod-a=start prod-b=start"))
	svc.WaitMetric(t, 1, "kubevitals_phase", "cluster=west", "name=edge", "phase=Running")
	if items := svc.List(t, &pb.Filter{Clusters: []string{"west"}, Kinds: []string{"Deployment"}}); len(items) != 1 || items[0].GetRef().GetCluster() != "west" {
		t.Errorf("west has %v", items)
	}

	t.Log("two failures in one group are a breach")
	deploy(east, "prod-a", "v2", "shop:crash")
	deploy(east, "prod-b", "v2", "shop:invalid")
	watch(1, "Breached", "shop", "--addr", svc.GRPCAddr)
	svc.WaitMetric(t, 1, "kubevitals_rollout_breached", "rollout=shop")

	t.Log("mended, it is done")
	for _, name := range []string{"prod-a", "prod-b", "stage-b"} {
		deploy(east, name, "v2", "shop:2")
	}
	svc.WaitMetric(t, 6, "kubevitals_rollout_targets", "rollout=shop", "status=Succeeded")
	watch(0, "Done: 6 of 6 succeeded", "shop", "--addr", svc.GRPCAddr)
}
