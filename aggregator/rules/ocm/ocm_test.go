package ocm_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
)

var now = time.Date(2027, 3, 9, 14, 0, 0, 0, time.UTC)

// conditions spells "Type=Status[/reason][@generation][~minutes ago]" as a YAML list.
func conditions(words string) string {
	var list []string
	for word := range strings.FieldsSeq(words) {
		word, age, _ := strings.Cut(word, "~")
		word, generation, _ := strings.Cut(word, "@")
		word, reason, _ := strings.Cut(word, "/")
		name, status, _ := strings.Cut(word, "=")
		ago, _ := time.ParseDuration(age + "m")
		list = append(list, fmt.Sprintf("{type: %s, status: %q, reason: %q, observedGeneration: %s, lastTransitionTime: %q}",
			name, status, reason, generation, now.Add(-ago).Format(time.RFC3339)))
	}
	return "[" + strings.Join(list, ", ") + "]"
}

const (
	template = `{workload: {manifests: [{kind: ConfigMap, data: {version: "2"}}, {kind: Deployment, spec: {replicas: 1}}]}}`

	done     = "Applied=True~60 Available=True~60 Progressing=False~50"
	underWay = "Applied=True~60 Available=True~60 Progressing=True/Applying~4"
	late     = "Applied=True~60 Available=True~60 Progressing=True/Applying~30"
	broken   = underWay + " Degraded=True/CrashLoop~1"

	complete   = "PlacementVerified=True PlacementRolledOut=True ManifestworkApplied=True"
	rollingOut = "PlacementVerified=True PlacementRolledOut=False/Progressing ManifestworkApplied=False/Processing"
)

func work(cluster, status string) string {
	return fmt.Sprintf(`
kind: ManifestWork
metadata: {name: agent, namespace: %s, generation: 2, labels: {
  work.open-cluster-management.io/manifestworkreplicaset: fleet.agent, work.open-cluster-management.io/placementname: stores}}
spec: %s
status: {conditions: %s}`, cluster, template, conditions(status))
}

func set(kind, settings, status string, clusters int) string {
	return fmt.Sprintf(`
kind: ManifestWorkReplicaSet
metadata: {name: agent, namespace: fleet, generation: 2}
spec:
  manifestWorkTemplate: %s
  placementRefs: [{name: stores, rolloutStrategy: {type: %s, %s: {progressDeadline: 10m, %s}}}]
status:
  conditions: %s
  summary: {desiredTotal: %d}`, template, kind, strings.ToLower(kind[:1])+kind[1:], settings, conditions(status), clusters)
}

func decision(index int, group string, clusters ...string) string {
	return fmt.Sprintf(`
kind: PlacementDecision
metadata: {name: stores-%d, namespace: fleet, labels: {cluster.open-cluster-management.io/placement: stores,
  cluster.open-cluster-management.io/decision-group-index: "%[1]d", cluster.open-cluster-management.io/decision-group-name: %q}}
status: {decisions: [{clusterName: %s}]}`, index, group, strings.Join(clusters, "}, {clusterName: "))
}

func summarize(t testing.TB, documents ...string) []*health.Summary {
	t.Helper()
	ruleSet, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	judges := map[string]*rules.Judge{}
	var summaries []*health.Summary
	for i, document := range documents {
		kind := health.Kind{GroupKind: health.GroupKind{Group: "work.open-cluster-management.io", Kind: strings.Fields(document)[1]}, Namespaced: true}
		if strings.HasPrefix(kind.Kind, "Placement") {
			kind.Group = "cluster.open-cluster-management.io"
		}
		if judges[kind.Kind] == nil {
			judges[kind.Kind] = ruleSet.Judge(kind, nil)
		}
		raw, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		s, err := judges[kind.Kind].JSON(raw)
		if err != nil {
			t.Fatal(err)
		}
		s.UID = fmt.Sprint(i)
		summaries = append(summaries, s)
	}
	return summaries
}

// answer spells the first object's phase and reason and, if it is bad, its first cause.
func answer(g *aggregator.Graph) string {
	h := g.FindUID("0")[0]
	text := fmt.Sprint(h.Phase, " ", h.Own().Reason)
	if causes, _ := h.Causes(); h.Phase.Healthy() == health.StatusFalse && causes[0].UID != "0" {
		text += fmt.Sprintf(": %s %s %s", causes[0].Namespace, causes[0].Phase, causes[0].Verdict().Reason)
	}
	return text
}

func TestReplicaSet(t *testing.T) {
	const (
		progressive, perGroup = "Progressive", "ProgressivePerGroup"
		canary                = "maxFailures: 5, mandatoryDecisionGroups: [{groupName: canary}]"
		bIsLate               = "Failed MaxFailuresBreached: b Failed ProgressDeadlineExceeded"
		bIsTolerated          = "Degraded FailuresTolerated: b Degraded ProgressDeadlineExceeded"
	)
	old := func(document string) string { return strings.Replace(document, `version: "2"`, `version: "1"`, 1) }
	inEdge := func(document string) string {
		return strings.Replace(document, "placementname: stores", "placementname: edge", 1)
	}
	withEdge := func(document string) string {
		return strings.Replace(document, "placementRefs: [", "placementRefs: [{name: edge, rolloutStrategy: {all: {progressDeadline: 1m}}}, ", 1)
	}
	inTwoGroups := "\n  placementSummary: [{name: stores, availableDecisionGroups: 2 (2 / 4 clusters applied)}]"
	for name, c := range map[string]struct {
		want    string
		objects []string
	}{
		"complete":            {"Running Complete", []string{set(progressive, "", complete, 2), work("a", done), work("b", done)}},
		"inside its deadline": {"Progressing RollingOut", []string{set(progressive, "", rollingOut, 3), work("a", done), work("b", underWay)}},
		"breached":            {bIsLate, []string{set(progressive, "", rollingOut, 3), work("a", done), work("b", late)}},
		"within budget":       {bIsTolerated, []string{set(progressive, "maxFailures: 1", rollingOut, 3), work("b", late), work("c", underWay)}},

		"a failed work breaches at once": {"Failed MaxFailuresBreached: b Failed CrashLoop", []string{set(progressive, "", rollingOut, 3), work("b", broken)}},
		"All never breaches":             {bIsTolerated, []string{set("All", "", rollingOut, 1), work("b", late)}},
		"a percentage is of all clusters, not of the works so far": {bIsTolerated, []string{
			set(progressive, "maxFailures: 20%", rollingOut, 10), work("b", late), work("c", late)}},

		"a work of the old template has no deadline": {"Progressing RollingOut", []string{set(progressive, "", rollingOut, 1), old(work("b", late))}},
		"and its failure is no breach":               {"Degraded RollingOut: b Degraded CrashLoop", []string{set(progressive, "", rollingOut, 1), old(work("b", broken))}},
		"Complete does not outlive its template":     {"Progressing RollingOut", []string{set(progressive, "", complete, 1), old(work("b", done))}},
		"the same spec in other words": {"Running Complete", []string{set(progressive, "", complete, 1), strings.Replace(work("b", done), template,
			`{manifestConfigs: [], executor: null, workload: {manifests: [{data: {version: "2"}, kind: ConfigMap}, {kind: Deployment, spec: {replicas: 1.0}}]}}`, 1)}},
		"conditions of an old generation are no record": {"Progressing RollingOut", []string{
			set(progressive, "", rollingOut, 1), work("b", "Applied=True@2 Progressing=True@1~30")}},

		"works that only report Applied and Available": {"Running Complete", []string{set(progressive, "", rollingOut, 1), work("a", "Applied=True~60 Available=True~60")}},
		"but not with clusters to come":                {"Progressing RollingOut", []string{set(progressive, "", rollingOut, 2), work("a", done)}},
		"nor with their number unknown":                {"Progressing RollingOut", []string{set(progressive, "", rollingOut, 0), work("a", done)}},
		"nor while soaking":                            {"Progressing RollingOut", []string{set(progressive, "minSuccessTime: 2h", rollingOut, 1), work("a", done)}},
		"such a work times out too":                    {bIsLate, []string{set(progressive, "", rollingOut, 1), work("b", "Applied=True~60 Available=False~60")}},

		"a mandatory group tolerates nothing": {bIsLate, []string{
			set(progressive, canary, rollingOut, 2), decision(0, "canary", "b"), decision(1, "", "c"), work("b", late)}},
		"other groups have the budget": {bIsTolerated, []string{
			set(progressive, canary, rollingOut, 2), decision(0, "canary", "a"), decision(1, "", "b"), work("a", done), work("b", late)}},
		"each group has its own budget": {bIsTolerated, []string{
			set(perGroup, "maxFailures: 1", rollingOut, 2), decision(0, "", "b"), decision(1, "", "c"), work("b", late), work("c", late)}},
		"which one group can spend": {bIsLate, []string{
			set(perGroup, "maxFailures: 1", rollingOut, 2), decision(0, "", "b", "c"), work("b", late), work("c", late)}},
		"without the decisions a breach must be certain": {bIsTolerated, []string{
			set(perGroup, "maxFailures: 1", rollingOut, 4) + inTwoGroups, work("b", late), work("c", late)}},
		"as it is with more failures than all groups allow": {bIsLate, []string{
			set(perGroup, "maxFailures: 1", rollingOut, 4) + inTwoGroups, work("b", late), work("c", late), work("d", late)}},
		"a cluster no longer selected plays no part": {"Progressing RollingOut", []string{
			set(progressive, "", rollingOut, 1), decision(0, "", "a"), work("a", underWay), work("b", late)}},

		"each placement has its own strategy": {bIsTolerated, []string{
			withEdge(set(progressive, "", rollingOut, 2)), work("a", underWay), inEdge(work("b", underWay))}},
		"and a breach comes before a tolerated failure": {bIsLate, []string{
			withEdge(set(progressive, "", rollingOut, 2)), inEdge(work("a", late)), work("b", late)}},
		"another set's work is not its own": {"Running Complete", []string{
			set(progressive, "", complete, 1), work("a", done), strings.Replace(work("b", late), "fleet.agent", "other.agent", 1)}},

		"no status":               {"Pending NoStatus", []string{set(progressive, "", "", 0)}},
		"no clusters":             {"Pending PlacementDecisionEmpty", []string{set(progressive, "", "PlacementVerified=False/PlacementDecisionEmpty~60", 0)}},
		"no placement":            {"Degraded PlacementDecisionNotFound", []string{set(progressive, "", "PlacementVerified=False/PlacementDecisionNotFound~60", 0)}},
		"a timeout field":         {"Failed InvalidStrategy", []string{set(progressive, "timeout: 5m", rollingOut, 1)}},
		"an old hub's no timeout": {"Running Complete", []string{set(progressive, "timeout: None", complete, 1)}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := answer(aggregator.Evaluate(summarize(t, c.objects...), now)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestADeadlinePassesWithNoEvent(t *testing.T) {
	clock := now
	g := aggregator.New(aggregator.Options{Clusters: []string{""}, Now: func() time.Time { return clock }})
	for _, s := range summarize(t, set("Progressive", "", rollingOut, 1), work("b", underWay)) {
		g.Cluster("").Put(s)
	}
	g.Cluster("").Synced()
	if clock = g.Advance().Std(); !clock.Equal(now.Add(6 * time.Minute)) {
		t.Fatalf("the timer is set for %v", clock)
	}
	g.Advance()
	if got := answer(g); got != "Failed MaxFailuresBreached: b Failed ProgressDeadlineExceeded" {
		t.Error(got)
	}
}

func TestWorksAndPlacements(t *testing.T) {
	placement := func(status string) string {
		return "kind: Placement\nmetadata: {name: stores, generation: 2}\nstatus: {conditions: " + conditions(status) + "}"
	}
	for document, want := range map[string]health.Phase{
		work("a", ""):                                                    health.Pending,
		work("a", done):                                                  health.Running,
		work("a", late):                                                  health.Progressing,
		work("a", broken):                                                health.Degraded,
		work("a", done+" Degraded=True"):                                 health.Degraded,
		work("a", done+" Deleting=True"):                                 health.Terminating,
		work("a", "Applied=True"):                                        health.Progressing,
		work("a", "Applied=True Available=True"):                         health.Running,
		work("a", "Applied=True Available=False"):                        health.Degraded,
		work("a", "Applied=True Available=Unknown"):                      health.Unknown,
		work("a", "Applied=False Available=True"):                        health.Degraded,
		work("a", "Applied=False@1 Available=True@1"):                    health.Progressing,
		work("a", "Applied=True@2 Available=True@1"):                     health.Progressing,
		work("a", "Applied=True Available=False Complete=True"):          health.Succeeded,
		placement(""):                                                    health.Pending,
		placement("PlacementSatisfied=True"):                             health.Running,
		placement("PlacementSatisfied=True@1"):                           health.Progressing,
		placement("PlacementSatisfied=False/NoIntersection~1"):           health.Pending,
		placement("PlacementSatisfied=False/NoIntersection~60"):          health.Degraded,
		placement("PlacementSatisfied=False/NoManagedClusterMatched~60"): health.Pending,
		placement("PlacementSatisfied=True PlacementMisconfigured=True"): health.Failed,
		decision(0, "", "a"):                                             health.Running,
	} {
		if got := aggregator.Evaluate(summarize(t, document), now).FindUID("0")[0].Phase; got != want {
			t.Errorf("got %v, want %v for%s", got, want, document)
		}
	}
}

func FuzzSetAndWork(f *testing.F) {
	seeds := []string{set("ProgressivePerGroup", "maxFailures: 10%", rollingOut, 3), work("b", late), decision(0, "canary", "b")}
	kinds := summarize(f, seeds...)
	ruleSet, err := rules.Load(rules.Options{})
	if err != nil {
		f.Fatal(err)
	}
	var raw [3][]byte
	var judges [3]*rules.Judge
	for i, seed := range seeds {
		raw[i], _ = yaml.YAMLToJSON([]byte(seed))
		judges[i] = ruleSet.Judge(*kinds[i].Kind, nil)
	}
	f.Add(raw[0], raw[1], raw[2])
	f.Fuzz(func(t *testing.T, set, work, decision []byte) {
		var summaries []*health.Summary
		for i, object := range [][]byte{set, work, decision} {
			if s, err := judges[i].JSON(object); err == nil {
				s.UID = fmt.Sprint(i)
				summaries = append(summaries, s)
			}
		}
		for _, h := range aggregator.Evaluate(summaries, now).List(aggregator.Filter{All: true}) {
			if h.Phase == 0 {
				t.Errorf("%v has no phase", h.Summary.Ref)
			}
		}
	})
}
