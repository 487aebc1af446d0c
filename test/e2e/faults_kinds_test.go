package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

// faultServeAs starts the service as a service account.
func faultServeAs(t *testing.T, cp *harness.ControlPlane, ns, account string, args ...string) *harness.Service {
	t.Helper()
	args = append([]string{"serve", "--kubeconfig", cp.KubeconfigFor(t, cp.Token(t, ns, account))}, args...)
	return harness.StartService(t, harness.ServiceOptions{Command: harness.Command{Args: args}})
}

// faultGrant lets the account "watcher" list and watch some resources, through a Role or a ClusterRole.
func faultGrant(t *testing.T, cp *harness.ControlPlane, role, ns, resources string) {
	t.Helper()
	cp.Apply(t, ns, fmt.Sprintf(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: %[1]s, metadata: {name: %[2]s},
 rules: [{apiGroups: ["*"], resources: [%[3]s], verbs: [list, watch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: %[1]sBinding, metadata: {name: %[2]s},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %[1]s, name: %[2]s},
 subjects: [{kind: ServiceAccount, namespace: %[2]s, name: watcher}]}`, role, ns, resources))
}

func TestFaultRights(t *testing.T) {
	t.Parallel()
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	cp.Apply(t, ns, harness.Deployment("web", "web:1", 1)+"---"+harness.Job("task", "succeed"))
	faultGrant(t, cp, "ClusterRole", ns, "deployments, replicasets, jobs")
	config := harness.WriteFile(t, "config.yaml", "kinds: {include: [pods, deployments, replicasets, jobs]}")
	svc := faultServeAs(t, cp, ns, "watcher", "--config", config)

	resources := func(want pb.ConditionStatus) func(*pb.Health) bool {
		return func(h *pb.Health) bool {
			return slices.ContainsFunc(h.GetConditions(), func(c *pb.Condition) bool { return c.GetType() == "ResourcesHealthy" && c.GetStatus() == want })
		}
	}
	faultAwaitTroubles(t, svc, map[string]string{"Pod": `cannot watch resource "pods"`})
	svc.WaitMetric(t, 1, "kubevitals_source_forbidden", "kind=Pod")
	svc.WaitHealth(t, ns, "Job/task", resources(pb.ConditionStatus_CONDITION_STATUS_UNKNOWN))

	// One change grants Pods and revokes Deployments, whose watch is open.
	faultGrant(t, cp, "ClusterRole", ns, "pods, replicasets, jobs")
	changed := time.Now()
	faultAwaitTroubles(t, svc, map[string]string{"Deployment": "forbidden"})
	faultWithin(t, "the new rights showed", changed, 20*time.Second)
	svc.WaitHealth(t, ns, "Job/task", resources(pb.ConditionStatus_CONDITION_STATUS_TRUE))
	faultPhases{"Deployment/web": faultUnknown, "Job/task": pb.Phase_PHASE_SUCCEEDED}.await(t, svc, ns)

	// Other kinds have now been quiet for longer than it takes to go stale.
	faultGrant(t, cp, "ClusterRole", ns, "pods, deployments, replicasets, jobs")
	faultAwaitTroubles(t, svc, nil)
	faultPhases{"Deployment/web": faultRunning, "Job/task": pb.Phase_PHASE_SUCCEEDED}.await(t, svc, ns)
}

func TestFaultOnlyARole(t *testing.T) {
	t.Parallel()
	cp := harness.Shared(t)
	ns, other := cp.Namespace(t), cp.Namespace(t)
	faultGrant(t, cp, "Role", ns, `"*"`)
	faultPods(t, cp, ns, map[string]harness.PodState{"mine": harness.Ready})
	faultPods(t, cp, other, map[string]harness.PodState{"theirs": harness.Ready})
	svc := faultServeAs(t, cp, ns, "watcher", "--namespace", ns)

	// It may not watch CRDs, so it finds this kind by polling.
	const group = "role.faults.example.com"
	cp.InstallCRD(t, harness.CRD{Group: group, Kind: "Latecomer"})
	cp.Apply(t, ns, faultCustom(group, "Latecomer", "late", true))
	faultPhases{"Pod/mine": faultRunning, "Latecomer/late": faultRunning}.await(t, svc, ns)
	faultPhases{}.await(t, svc, other)
	for _, kind := range svc.Coverage(t).GetKinds() {
		if !kind.GetNamespaced() || kind.GetNamespace() != ns || kind.GetState() == pb.SourceState_SOURCE_STATE_FORBIDDEN {
			t.Errorf("the coverage has %v", kind)
		}
	}
	for _, r := range cp.Requests(t, "system:serviceaccount:"+ns+":watcher") {
		if r.Resource == "secrets" || r.Resource == "events" {
			t.Errorf("the service asked for %+v", r)
		}
	}
}

// A broken API would hold up the shared control plane's garbage collector, so this has its own.
func TestFaultBrokenKinds(t *testing.T) {
	t.Parallel()
	cp := harness.New(t, harness.Options{})
	ns := cp.Namespace(t)
	faultPods(t, cp, ns, map[string]harness.PodState{"steady": harness.Ready})
	doomed := cp.InstallCRD(t, harness.CRD{Group: faultGroup, Kind: "Doomed"})
	cp.Apply(t, ns, faultCustom(faultGroup, "Doomed", "one", true)+"\n---\n"+faultCustom(faultGroup, "Doomed", "two", false))
	converted := cp.InstallCRD(t, harness.CRD{Group: "hooks." + faultGroup, Kind: "Converted"})
	cp.Apply(t, ns, faultCustom("hooks."+faultGroup, "Converted", "old", true))
	early := cp.Serve(t)
	faultPhases{"Pod/steady": faultRunning, "Doomed/one": faultRunning, "Doomed/two": faultFailed, "Converted/old": faultRunning}.await(t, early, ns)

	// The Service does not exist, and nothing listens at the webhook's loopback port.
	cp.Apply(t, "", `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.gone.example.com},
 spec: {group: gone.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1, insecureSkipTLSVerify: true,
        service: {namespace: default, name: no-such-service}}}`)
	const version = `served: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}`
	cp.Patch(t, "", converted, fmt.Sprintf(`{spec: {versions: [{name: v1, storage: true, %[1]s}, {name: v2, storage: false, %[1]s}],
 conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://%s/convert"}}}}}`, version, harness.FreeAddr()))
	troubles := map[string]string{"gone.example.com/v1": "unavailable", "Converted": "conversion webhook"}
	faultAwaitTroubles(t, early, troubles)

	late := cp.Serve(t) // it gets ready with both broken from the start
	faultAwaitTroubles(t, late, troubles)
	faultPhases{"Pod/steady": faultRunning, "Doomed/one": faultRunning, "Doomed/two": faultFailed}.await(t, late, ns)

	cp.Delete(t, "", doomed)
	faultPhases{"Pod/steady": faultRunning, "Converted/old": faultUnknown}.await(t, early, ns)
	early.WaitNoMetric(t, "kubevitals_source_up", "kind=Doomed")

	cp.Delete(t, "", "APIService/v1.gone.example.com")
	cp.Patch(t, "", converted, "{spec: {conversion: {strategy: None, webhook: null}}}")
	for _, svc := range []*harness.Service{early, late} {
		faultAwaitTroubles(t, svc, nil)
		faultPhases{"Pod/steady": faultRunning, "Converted/old": faultRunning}.await(t, svc, ns)
	}
}
