package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

const (
	ocmWork    = "work.open-cluster-management.io"
	ocmCluster = "cluster.open-cluster-management.io"
)

// ocmAnswers spells all of each answer that does not depend on when it was given.
func ocmAnswers(items []*pb.Health) (answers []string) {
	for _, h := range items {
		answer := fmt.Sprintln(h.GetRef().GetNamespace(), harness.Name(h.GetRef()), h.GetPhase(), h.GetOwn().GetReason(), h.GetOwn().GetMessage(), h.GetConditions()[1].GetStatus())
		for _, cause := range h.GetCauses() {
			answer += fmt.Sprintln(" ", cause.GetRef().GetNamespace(), harness.Name(cause.GetRef()), cause.GetPhase(), cause.GetReason())
		}
		answers = append(answers, answer)
	}
	slices.Sort(answers)
	return answers
}

// The test plays the hub's controllers and the agents.
func TestOpenClusterManagement(t *testing.T) {
	cp := harness.Shared(t)
	kinds := []string{"ManifestWorkReplicaSet", "ManifestWork", "Placement", "PlacementDecision"}
	for _, crd := range []harness.CRD{
		{Group: ocmWork, Kind: kinds[0], Version: "v1alpha1"}, {Group: ocmWork, Kind: kinds[1]},
		{Group: ocmCluster, Kind: kinds[2], Version: "v1beta1"}, {Group: ocmCluster, Kind: kinds[3], Version: "v1beta1"},
	} {
		cp.InstallCRD(t, crd)
	}
	hub, canary, store := cp.Namespace(t), cp.Namespace(t), cp.Namespace(t)
	svc := cp.Serve(t, "--namespace", hub, "--namespace", canary, "--namespace", store)

	const set = "ManifestWorkReplicaSet/agent"
	condition := func(name, status, reason string, generation int64, age time.Duration) string {
		return fmt.Sprintf("{type: %s, status: %q, reason: %s, observedGeneration: %d, lastTransitionTime: %q}",
			name, status, reason, generation, time.Now().Add(-age).UTC().Format(time.RFC3339))
	}
	template := func(version string) string {
		return "{workload: {manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {name: agent}, data: {version: " + version + "}}]}}"
	}
	report := func(status, reason string) {
		cp.SetStatus(t, hub, set, fmt.Sprintf("{summary: {desiredTotal: 2}, conditions: [%s, %s, %s]}", condition("PlacementVerified", "True", "AsExpected", 0, 0),
			condition("PlacementRolledOut", status, reason, 0, 0), condition("ManifestworkApplied", status, reason, 0, 0)))
	}
	work := func(cluster, version, progressing string, age time.Duration) {
		generation := cp.Apply(t, cluster, fmt.Sprintf(`{apiVersion: %s/v1, kind: ManifestWork, spec: %s,
			metadata: {name: agent, labels: {%[1]s/manifestworkreplicaset: %[3]s.agent, %[1]s/placementname: stores}}}`, ocmWork, template(version), hub))[0].GetGeneration()
		cp.SetStatus(t, cluster, "ManifestWork/agent", fmt.Sprintf("{conditions: [%s, %s, %s]}", condition("Applied", "True", "AppliedManifestWorkComplete", generation, age),
			condition("Available", "True", "ResourcesAvailable", generation, age), condition("Progressing", progressing, "Applying", generation, age)))
	}
	expect := func(phase pb.Phase, reason, blamed string) {
		t.Helper()
		svc.WaitHealth(t, hub, set, func(h *pb.Health) bool {
			return h.GetPhase() == phase && h.GetOwn().GetReason() == reason && (blamed == "" || h.GetCauses()[0].GetRef().GetNamespace() == blamed)
		})
		dump := cp.Dump(t, "", kinds...)
		harness.Eventually(t, func() error {
			var offline pb.ListHealthResponse
			harness.Must(t, protojson.Unmarshal([]byte(harness.Output(t, harness.Command{Args: []string{"eval", "-f", dump, "--all", "-o", "json"}})), &offline))
			ours := slices.DeleteFunc(offline.GetItems(), func(h *pb.Health) bool {
				return !slices.Contains([]string{hub, canary, store}, h.GetRef().GetNamespace())
			})
			if want, got := ocmAnswers(ours), ocmAnswers(svc.List(t, &pb.Filter{Kinds: kinds, All: true})); !slices.Equal(got, want) {
				return fmt.Errorf("live:\n%s\neval:\n%s", got, want)
			}
			return nil
		})
	}

	placement := cp.Apply(t, hub, fmt.Sprintf("{apiVersion: %s/v1beta1, kind: Placement, metadata: {name: stores}, spec: {}}", ocmCluster))[0]
	cp.Apply(t, hub, fmt.Sprintf(`{apiVersion: %s/v1alpha1, kind: ManifestWorkReplicaSet, metadata: {name: agent}, spec: {manifestWorkTemplate: %s,
		placementRefs: [{name: stores, rolloutStrategy: {type: Progressive, progressive: {
			progressDeadline: 10m, maxFailures: 1, mandatoryDecisionGroups: [{groupName: canary}]}}}]}}`, ocmWork, template("one")))
	expect(pb.Phase_PHASE_PENDING, "NoStatus", "")

	for index, group := range [][2]string{{"canary", canary}, {"", store}} {
		cp.Apply(t, hub, harness.OwnedBy(t, placement, fmt.Sprintf(`{apiVersion: %s/v1beta1, kind: PlacementDecision, metadata: {name: stores-%d,
			labels: {%[1]s/placement: stores, %[1]s/decision-group-index: "%[2]d", %[1]s/decision-group-name: %[3]q}},
			status: {decisions: [{clusterName: %[4]s}]}}`, ocmCluster, index, group[0], group[1])))
	}
	cp.SetStatus(t, hub, "Placement/stores", "{conditions: ["+condition("PlacementSatisfied", "True", "AllDecisionsScheduled", 0, 0)+"]}")
	svc.WaitPhase(t, hub, "Placement/stores", pb.Phase_PHASE_RUNNING)
	report("False", "Progressing")
	work(canary, "one", "True", 0)
	expect(pb.Phase_PHASE_PROGRESSING, "RollingOut", "")

	t.Log("outside the canary group one timeout is within budget; the deadline passes with no event")
	work(canary, "one", "False", 0)
	work(store, "one", "True", 10*time.Minute-3*time.Second)
	expect(pb.Phase_PHASE_DEGRADED, "FailuresTolerated", store)

	work(store, "one", "False", 0)
	report("True", "Complete")
	expect(pb.Phase_PHASE_RUNNING, "Complete", "")

	t.Log("a new template outdates the conditions, and a late canary is a breach")
	cp.Patch(t, hub, set, "{spec: {manifestWorkTemplate: "+template("two")+"}}")
	expect(pb.Phase_PHASE_PROGRESSING, "RollingOut", "")
	report("False", "Progressing")
	work(canary, "two", "True", time.Hour)
	expect(pb.Phase_PHASE_FAILED, "MaxFailuresBreached", canary)

	t.Log("going back clears it")
	cp.Patch(t, hub, set, "{spec: {manifestWorkTemplate: "+template("one")+"}}")
	expect(pb.Phase_PHASE_PROGRESSING, "RollingOut", "")
	work(canary, "one", "False", 0)
	report("True", "Complete")
	expect(pb.Phase_PHASE_RUNNING, "Complete", "")
}
