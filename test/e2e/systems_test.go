package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

// systemsStage is a namespace in which a test plays an operator. The API server
// and the built-in controllers are real.
type systemsStage struct {
	t   *testing.T
	cp  *harness.ControlPlane
	svc *harness.Service
	ns  string
	// kinds are those that a dump holds.
	kinds []string
}

func newSystemsStage(t *testing.T, crds ...harness.CRD) *systemsStage {
	t.Parallel()
	s := &systemsStage{t: t, cp: harness.Shared(t), kinds: []string{"Deployment", "ReplicaSet", "Job", "Pod", "ConfigMap"}}
	for _, crd := range crds {
		s.cp.InstallCRD(t, crd)
		s.kinds = append(s.kinds, crd.Kind+"."+crd.Group)
	}
	s.ns = s.cp.Namespace(t)
	s.cp.Kubelet(t, s.ns)
	s.svc = s.cp.Serve(t, "--namespace", s.ns)
	return s
}

func (s *systemsStage) apply(manifest string) *harness.Object {
	s.t.Helper()
	return s.cp.Apply(s.t, s.ns, manifest)[0]
}

// report merges fields into an object's status, with conditions written "Type Status Reason message".
func (s *systemsStage) report(object, fields string, conditions ...string) {
	s.t.Helper()
	s.cp.SetStatus(s.t, s.ns, object, fmt.Sprintf("{conditions: %s, %s}", systemsConditions(conditions...), fields))
}

func systemsConditions(conditions ...string) string {
	for i, text := range conditions {
		part := append(strings.SplitN(text, " ", 4), "", "")
		conditions[i] = fmt.Sprintf("{type: %q, status: %q, reason: %q, message: %q, lastTransitionTime: %q}",
			part[0], part[1], part[2], part[3], time.Now().UTC().Format(time.RFC3339))
	}
	return "[" + strings.Join(conditions, ", ") + "]"
}

func (s *systemsStage) setPod(app string, state harness.PodState) {
	s.t.Helper()
	s.cp.SetPod(s.t, s.ns, s.cp.WaitPods(s.t, s.ns, "app="+app, 1)[0], state)
}

// systemsAnswer is all of an answer that does not depend on when it was first seen.
func systemsAnswer(h *pb.Health) string {
	own := h.GetOwn()
	text := fmt.Sprintf("%v state=%s own=%v reason=%s rule=%s", h.GetPhase(), own.GetState(), own.GetPhase(), own.GetReason(), own.GetRule())
	for _, c := range h.GetConditions() {
		text += fmt.Sprintf(" %s=%v", c.GetType(), c.GetStatus())
	}
	for _, cause := range h.GetCauses() {
		text += fmt.Sprintf(" cause=%s %v %s: %s;", harness.Name(cause.GetRef()), cause.GetPhase(), cause.GetReason(), cause.GetMessage())
	}
	return strings.NewReplacer("PHASE_", "", "CONDITION_STATUS_", "", "STATUS_", "").Replace(text) + " " + own.GetMessage()
}

// expect waits until the answer for an object starts with the phase and holds
// every one of parts, and eval of a dump says the same of every object.
func (s *systemsStage) expect(object, phase string, parts ...string) {
	s.t.Helper()
	kind, name, _ := strings.Cut(object, "/")
	kind, _, _ = strings.Cut(kind, ".")
	harness.Eventually(s.t, func() error {
		live := map[string]string{}
		for _, h := range s.svc.List(s.t, &pb.Filter{Namespaces: []string{s.ns}, All: true}) {
			live[harness.Name(h.GetRef())] = systemsAnswer(h)
		}
		answer := live[kind+"/"+name]
		for _, part := range append(parts, phase) {
			if !strings.HasPrefix(answer, phase) || !strings.Contains(answer, part) {
				return fmt.Errorf("%s: want %s with %q, got %s", object, phase, parts, answer)
			}
		}

		var dump pb.ListHealthResponse
		output := harness.Output(s.t, harness.Command{Args: []string{"eval", "--all", "-o", "json", "-f", s.cp.Dump(s.t, s.ns, s.kinds...)}})
		harness.Must(s.t, protojson.Unmarshal([]byte(output), &dump))
		if len(dump.GetItems()) == 0 {
			return fmt.Errorf("eval found nothing: %s", output)
		}
		for _, h := range dump.GetItems() {
			if name, got := harness.Name(h.GetRef()), systemsAnswer(h); h.GetRef().GetNamespace() == s.ns && got != live[name] {
				return fmt.Errorf("%s:\nlive: %s\neval: %s", name, live[name], got)
			}
		}
		return nil
	})
}

func TestSystemsCartographer(t *testing.T) {
	s := newSystemsStage(t, harness.CRD{Group: "carto.run", Kind: "Workload", Version: "v1alpha1"})
	const workload = "Workload.carto.run/greeter"
	owner := s.apply("{apiVersion: carto.run/v1alpha1, kind: Workload, metadata: {name: greeter}, spec: {image: v1}}")
	s.expect(workload, "PENDING", "reason=NoStatus")

	s.report(workload, "observedGeneration: 1, resources: [{name: settings}]",
		"ResourcesSubmitted False TemplateRejectedByAPIServer configmaps is forbidden", "Ready False")
	s.expect(workload, "DEGRADED", "ResourcesHealthy=UNKNOWN", "configmaps is forbidden")

	resources := func(appHealth string) string {
		return fmt.Sprintf(`resources: [
			{name: settings, stampedRef: {apiVersion: v1, kind: ConfigMap, name: settings}, conditions: %s},
			{name: app, stampedRef: {apiVersion: apps/v1, kind: Deployment, name: app}, conditions: %s}]`,
			systemsConditions("Healthy True AlwaysHealthy"), systemsConditions("Healthy "+appHealth+" AvailableCondition"))
	}
	s.apply(harness.OwnedBy(t, owner, "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"))
	s.apply(harness.OwnedBy(t, owner, harness.Deployment("app", "starting", 1)))
	s.report(workload, resources("Unknown"), "Ready Unknown")
	s.expect(workload, "PROGRESSING", "resource app")

	s.setPod("app", harness.Ready)
	s.report(workload, resources("True"), "Ready True")
	s.expect(workload, "RUNNING", "ResourcesHealthy=TRUE")

	s.cp.Delete(t, s.ns, "ConfigMap/settings")
	s.expect(workload, "UNKNOWN", "cause=ConfigMap/settings")

	// The missing ConfigMap masks the crash in ResourcesHealthy, but not in the phase.
	s.setPod("app", harness.CrashLoop)
	s.expect(workload, "DEGRADED", "ResourcesHealthy=UNKNOWN", "cause=Pod/app-")
}

func TestSystemsFlink(t *testing.T) {
	const group = "flink.apache.org"
	s := newSystemsStage(t,
		harness.CRD{Group: group, Kind: "FlinkDeployment", Version: "v1beta1"},
		harness.CRD{Group: group, Kind: "FlinkSessionJob", Version: "v1beta1"},
		harness.CRD{Group: group, Kind: "FlinkBlueGreenDeployment", Version: "v1beta1"})
	const app, session, job, pair = "FlinkDeployment/app-blue", "FlinkDeployment/session", "FlinkSessionJob/job", "FlinkBlueGreenDeployment/app"
	create := func(object, spec string) string {
		kind, name, _ := strings.Cut(object, "/")
		return fmt.Sprintf("{apiVersion: %s/v1beta1, kind: %s, metadata: {name: %s}, spec: %s}", group, kind, name, spec)
	}
	// The Running condition stays True throughout: it must never decide.
	report := func(object string, generation int, lifecycle, manager, job string) {
		s.report(object, fmt.Sprintf("observedGeneration: %d, lifecycleState: %s, jobManagerDeploymentStatus: %q, jobStatus: {state: %q}",
			generation, lifecycle, manager, job), "Running True Running")
	}

	owner := s.apply(harness.OwnedBy(t, s.apply(create(pair, "{}")), create(app, "{job: {state: running}}")))
	s.report(pair, "blueGreenState: TRANSITIONING_TO_BLUE, jobStatus: {state: RECONCILING}")
	s.apply(harness.OwnedBy(t, owner, harness.Deployment("manager", "ready", 1)))
	report(app, 1, "DEPLOYED", "DEPLOYING", "RECONCILING")
	s.expect(app, "PROGRESSING", "state=Deploying")
	report(app, 1, "STABLE", "READY", "RUNNING")
	s.report(pair, "blueGreenState: ACTIVE_BLUE, jobStatus: {state: RUNNING}")
	s.expect(pair, "RUNNING", "state=ActiveBlue")

	s.setPod("manager", harness.CrashLoop)
	s.expect(pair, "DEGRADED", "cause=Pod/manager-")

	s.cp.Patch(t, s.ns, app, "{spec: {job: {state: suspended}}}")
	s.cp.Delete(t, s.ns, "Deployment/manager")
	report(app, 2, "SUSPENDED", "MISSING", "FINISHED")
	s.expect(app, "SUSPENDED")
	s.cp.Patch(t, s.ns, app, "{spec: {job: {state: running}}}")
	s.expect(app, "PROGRESSING", "state=Upgrading")
	report(app, 3, "FAILED", "READY", "FAILED")
	s.expect(app, "FAILED", "state=Failed")

	s.apply(create(session, "{}"))
	s.apply(create(job, "{deploymentName: session, job: {}}"))
	report(session, 1, "STABLE", "READY", "")
	report(job, 1, "STABLE", "", "RUNNING")
	s.expect(job, "RUNNING")
	report(session, 1, "STABLE", "ERROR", "")
	s.expect(job, "DEGRADED", "cause="+session)
	report(job, 1, "STABLE", "", "FINISHED")
	s.expect(job, "SUCCEEDED", "state=Finished")
}

func TestSystemsArgoCD(t *testing.T) {
	s := newSystemsStage(t, harness.CRD{Group: "argoproj.io", Kind: "ArgoCD", Version: "v1beta1"})
	const instance = "ArgoCD/delivery"
	owner := s.apply("{apiVersion: argoproj.io/v1beta1, kind: ArgoCD, metadata: {name: delivery}, spec: {redis: {enabled: false}}}")
	report := func(phase, server string) {
		s.report(instance, fmt.Sprintf("phase: %s, server: %s, applicationController: Running, repo: Running, redis: Unknown, sso: Unknown", phase, server),
			"Reconciled True Success")
	}

	s.apply(harness.OwnedBy(t, owner, harness.Deployment("server", "starting", 1)))
	report("Pending", "Pending")
	s.expect(instance, "PROGRESSING", "not running yet: server")

	// The operator says Pending for a bad image too.
	s.setPod("server", harness.InvalidImage)
	s.expect(instance, "FAILED", "state=Pending", "cause=Pod/server-", "InvalidImageName")

	s.apply(harness.OwnedBy(t, owner, harness.Deployment("server", "ready", 1)))
	report("Available", "Running")
	s.expect(instance, "RUNNING", "state=Available", "ResourcesHealthy=TRUE")

	s.apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {pods: "0"}}, status: {hard: {pods: "0"}, used: {pods: "1"}}}`)
	s.cp.Delete(t, s.ns, "Pod/"+s.cp.WaitPods(t, s.ns, "app=server", 1)[0])
	report("Pending", "Failed")
	s.expect(instance, "FAILED", "cause=ReplicaSet/server-", "quota")
}

func TestSystemsKueue(t *testing.T) {
	const group = "kueue.x-k8s.io"
	s := newSystemsStage(t,
		harness.CRD{Group: group, Kind: "Workload", Version: "v1beta2"},
		harness.CRD{Group: group, Kind: "LocalQueue", Version: "v1beta2"})
	const job, workload, queue = "Job/train", "Workload." + group + "/train", "LocalQueue/research"
	state := func(phase, state string, parts ...string) {
		t.Helper()
		s.expect(job, phase, append(parts, "state="+state+" ")...)
		s.svc.WaitMetric(t, 1, "kubevitals_state", "namespace="+s.ns, "kind=Job", "name=train", "state="+state)
	}

	s.apply("{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: research}}")
	s.report(queue, "", "Active False Stopped")
	s.expect(queue, "SUSPENDED")
	s.report(queue, "", "Active True Ready")

	held := harness.Parse(t, harness.Job("train", "ready"))[0]
	held.SetLabels(map[string]string{"kueue.x-k8s.io/queue-name": "research"})
	held.Object["spec"].(map[string]any)["suspend"] = true
	s.apply(harness.OwnedBy(t, s.cp.ApplyObject(t, s.ns, held),
		"{apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, metadata: {name: train}, spec: {queueName: research}}"))
	state("PENDING", "Pending")

	s.report(workload, "admissionChecks: [{name: capacity, state: Pending}]", "QuotaReserved True")
	state("PENDING", "QuotaReserved", "admission check capacity")

	admit := func() {
		s.report(workload, "admissionChecks: [{name: capacity, state: Ready}]", "QuotaReserved True", "Admitted True")
		s.cp.Patch(t, s.ns, job, "{spec: {suspend: false}}")
		state("RUNNING", "Admitted")
	}
	admit()

	s.report(workload, "", "QuotaReserved False Pending", "Admitted False NoReservation", "Evicted True Preempted to make room")
	s.cp.Patch(t, s.ns, job, "{spec: {suspend: true}}")
	s.cp.WaitPods(t, s.ns, "app=train", 0)
	state("PENDING", "Pending", "Preempted: to make room")

	s.cp.Patch(t, s.ns, workload, "{spec: {active: false}}")
	s.report(workload, "", "Evicted True DeactivatedDueToRequeuingLimitExceeded")
	state("FAILED", "Pending", "cause=Workload/train")
	s.cp.Patch(t, s.ns, workload, "{spec: {active: true}}")
	admit()

	s.setPod("train", harness.Succeeded)
	s.report(workload, "", "Admitted True", "Finished True Succeeded")
	state("SUCCEEDED", "Finished")
	for _, word := range []string{"QuotaReserved", "Admitted", "Finished"} {
		if !strings.Contains(s.svc.Stderr(), word) {
			t.Errorf("the log has no transition to %s:\n%s", word, s.svc.Stderr())
		}
	}
}

// The real controller keeps ProgressDeadlineExceeded under the generation that fixes it.
func TestSystemsMissedDeadlineDoesNotFailTheFix(t *testing.T) {
	for _, c := range []struct{ strategy, fix string }{
		{"RollingUpdate", "ready"}, // a rollback
		{"RollingUpdate", "ready-again"},
		{"Recreate", "ready"},
		{"Recreate", "ready-again"},
	} {
		t.Run(c.strategy+" "+c.fix, func(t *testing.T) {
			s := newSystemsStage(t)
			const web = "Deployment/web"
			deploy := func(image string, deadline int64) int64 {
				d := harness.Parse(t, harness.Deployment("web", image, 1))[0]
				spec := d.Object["spec"].(map[string]any)
				spec["strategy"], spec["progressDeadlineSeconds"] = map[string]any{"type": c.strategy}, deadline
				return s.cp.ApplyObject(t, s.ns, d).GetGeneration()
			}
			stream := s.svc.Watch(t, &pb.Filter{Namespaces: []string{s.ns}, Kinds: []string{"Deployment"}})
			deploy("ready", 600)
			stream.WaitPhase(t, web, pb.Phase_PHASE_RUNNING)
			// Straight from a complete rollout, a write conflict can keep the controller from ever starting
			// its deadline. A pause replaces the condition that says complete.
			s.cp.Patch(t, s.ns, web, "{spec: {paused: true}}")
			stream.WaitPhase(t, web, pb.Phase_PHASE_SUSPENDED)
			deploy("starting", 600)
			s.cp.Patch(t, s.ns, web, "{spec: {paused: false}}")
			s.expect(web, "PROGRESSING", "ContainerCreating")
			deploy("starting", 1)
			s.expect(web, "FAILED", "ProgressDeadlineExceeded")

			fixed := deploy(c.fix, 600)
			stream.Wait(t, web, func(h *pb.Health) bool { return h.GetGeneration() >= fixed && h.GetPhase() == pb.Phase_PHASE_RUNNING })
			for _, message := range stream.Messages() {
				for _, h := range message.GetChanged() {
					if h.GetGeneration() >= fixed && h.GetPhase() == pb.Phase_PHASE_FAILED {
						t.Errorf("the fix was reported as %s", systemsAnswer(h))
					}
				}
			}
		})
	}
}

func TestSystemsFreshClusterIsHealthy(t *testing.T) {
	t.Parallel()
	svc := harness.New(t, harness.Options{Controllers: true}).Serve(t)
	harness.Eventually(t, func() error {
		all := svc.List(t, &pb.Filter{All: true})
		for _, h := range all {
			if h.GetPhase() != pb.Phase_PHASE_RUNNING || h.GetOwn().GetRule() == "conventions" {
				return fmt.Errorf("%s is %s", harness.Name(h.GetRef()), systemsAnswer(h))
			}
		}
		if len(all) < 100 {
			return fmt.Errorf("only %d objects", len(all))
		}
		return nil
	})
}
