package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

func TestCoreOnStreamingLists(t *testing.T) { coreScenario(t, harness.Shared(t), true) }

func TestCoreOnPlainLists(t *testing.T) {
	coreScenario(t, harness.New(t, harness.Options{Controllers: true, NoStreamingLists: true}), false)
}

// coreScenario follows real controllers through WatchHealth and the gauges.
func coreScenario(t *testing.T, cp *harness.ControlPlane, streaming bool) {
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	cp.Apply(t, ns, harness.Deployment("web", "web:1", 2))
	cp.WaitPods(t, ns, "app=web", 2)

	// An account of its own sets this service's requests apart in the audit log.
	token := cp.Token(t, ns, "core")
	cp.Apply(t, "", fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: core-%[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, namespace: %[1]s, name: core}]`, ns))
	svc := harness.StartService(t, harness.ServiceOptions{Command: harness.Command{Args: []string{"serve", "--kubeconfig", cp.KubeconfigFor(t, token)}}})
	stream := svc.Watch(t, &pb.Filter{Namespaces: []string{ns}})

	labels := func(object string, more ...string) []string {
		kind, name, _ := strings.Cut(object, "/")
		return append([]string{"namespace=" + ns, "kind=" + kind, "name=" + name}, more...)
	}
	expect := func(t *testing.T, object, phase string) *pb.Health {
		t.Helper()
		stream.WaitPhase(t, object, pb.Phase(pb.Phase_value["PHASE_"+strings.ToUpper(phase)]))
		svc.WaitMetric(t, 1, "kubevitals_phase", labels(object, "phase="+phase)...)
		return stream.Get(object)
	}

	t.Run("rollout", func(t *testing.T) {
		expect(t, "Deployment/web", "Running")
		cp.Apply(t, ns, harness.Deployment("web", "web:starting", 2))
		expect(t, "Deployment/web", "Progressing")
		// Each new Pod stays in ContainerCreating until it is made ready here.
		harness.Eventually(t, func() error {
			done := 0
			pods := cp.List(t, ns, "Pod", "app=web")
			for _, pod := range pods {
				if text := fmt.Sprint(pod.Object); strings.Contains(text, "ContainerCreating") {
					cp.SetPod(t, ns, pod.GetName(), harness.Ready)
				} else if strings.Contains(text, "web:starting") && strings.Contains(text, "phase:Running") {
					done++
				}
			}
			if done != 2 || len(pods) != 2 {
				return fmt.Errorf("%d of %d Pods are new and ready", done, len(pods))
			}
			return nil
		})
		expect(t, "Deployment/web", "Running")
		if seen := stream.Phases("Deployment/web"); slices.Contains(seen, pb.Phase_PHASE_DEGRADED) || slices.Contains(seen, pb.Phase_PHASE_FAILED) {
			t.Errorf("a normal rollout went through %v", seen)
		}
		svc.WaitNoMetric(t, "kubevitals_cause_info", labels("Deployment/web")...)
	})

	t.Run("crash loop under a kind installed after start", func(t *testing.T) {
		cp.InstallCRD(t, harness.CRD{Group: ns + ".example.com", Kind: "CoreApp"})
		app := cp.Apply(t, ns, fmt.Sprintf(`{apiVersion: %s.example.com/v1, kind: CoreApp, metadata: {name: shop},
  status: {conditions: [{type: Ready, status: "True"}]}}`, ns))[0]
		cp.Apply(t, ns, harness.OwnedBy(t, app, harness.Deployment("shop", "shop:1", 2)))
		svc.WaitPhase(t, ns, "Deployment/shop", pb.Phase_PHASE_RUNNING)
		expect(t, "CoreApp/shop", "Running")

		pod := cp.WaitPods(t, ns, "app=shop", 2)[0]
		cp.SetPod(t, ns, pod, harness.CrashLoop)
		causes := expect(t, "CoreApp/shop", "Degraded").GetCauses()
		if len(causes) != 1 || harness.Name(causes[0].GetRef()) != "Pod/"+pod || causes[0].GetReason() != "CrashLoopBackOff" || causes[0].GetNode() != harness.NodeName {
			t.Errorf("the causes are %v, want the crash loop of %s", causes, pod)
		}
		svc.WaitMetric(t, 1, "kubevitals_cause_info", labels("CoreApp/shop", "reason=CrashLoopBackOff", "cause_kind=Pod", "cause_name="+pod)...)
		svc.WaitMetric(t, 1, "kubevitals_resources_healthy", labels("CoreApp/shop", "status=False")...)
		if owned := stream.Get("Deployment/shop"); owned != nil {
			t.Errorf("an owned Deployment is streamed as a top owner: %v", owned)
		}
	})

	t.Run("quota", func(t *testing.T) {
		cp.Apply(t, ns, `{apiVersion: v1, kind: ResourceQuota, metadata: {name: full}, spec: {hard: {pods: "1"}},
  status: {hard: {pods: "1"}, used: {pods: "4"}}}`)
		cp.Apply(t, ns, harness.Deployment("refused", "web:1", 1))
		causes := expect(t, "Deployment/refused", "Failed").GetCauses()
		if len(causes) == 0 || !strings.Contains(causes[0].GetMessage(), "exceeded quota: full") {
			t.Errorf("the causes are %v, want the controller's message", causes)
		}
		svc.WaitMetric(t, 1, "kubevitals_cause_info", labels("Deployment/refused", "reason=FailedCreate")...)
	})

	t.Run("deletion", func(t *testing.T) {
		cp.Delete(t, ns, "Deployment/web")
		stream.WaitRemoved(t, "Deployment/web")
		svc.WaitNoMetric(t, "kubevitals_phase", labels("Deployment/web")...)
		svc.WaitMetric(t, 1, "kubevitals_objects", "namespace="+ns, "kind=Pod", "phase=Running")
	})

	t.Run("requests", func(t *testing.T) {
		user := "system:serviceaccount:" + ns + ":core"
		for _, resource := range []string{"pods", "deployments", "configmaps", "coreapps"} {
			if streamed, listed := cp.ListPaths(t, user, resource); streaming != (streamed > 0) || streaming != (listed == 0) {
				t.Errorf("%s took %d streaming lists and %d LISTs, with streaming lists %t", resource, streamed, listed, streaming)
			}
		}
		for _, r := range cp.Requests(t, user) {
			if r.Resource == "secrets" || !slices.Contains([]string{"get", "list", "watch"}, r.Verb) && !strings.HasSuffix(r.Resource, "reviews") {
				t.Errorf("the service asked for %+v", r)
			}
		}
	})

	t.Run("grpcurl", func(t *testing.T) {
		grpcurl := harness.Spawn(t, harness.Command{Path: harness.Tool(t, "grpcurl"), Args: []string{
			"-plaintext", "-connect-timeout=60", "-d", fmt.Sprintf(`{"filter": {"namespaces": [%q], "names": ["refused"]}}`, ns),
			svc.GRPCAddr, "kubevitals.v1.HealthService/WatchHealth",
		}})
		prints := func(text string) {
			harness.Must(t, grpcurl.Await(func() error {
				if !strings.Contains(grpcurl.Stdout(), text) {
					return fmt.Errorf("no %s in %q", text, grpcurl.Stdout())
				}
				return nil
			}))
		}
		prints(`"synced": true`)
		prints("PHASE_FAILED")
		cp.Delete(t, ns, "Deployment/refused")
		prints(`"removed"`)
	})

	if result := svc.Stop(t); result.Code != 0 {
		t.Errorf("with a stream open, SIGTERM gave exit code %d", result.Code)
	}
}
