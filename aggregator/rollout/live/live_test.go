package live

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
)

const (
	running = health.Running
	byRing  = `
groupLabel: ring
strategy: {type: ProgressivePerGroup, progressivePerGroup: {minSuccessTime: 2m, progressDeadline: 10m}}`
	tolerant = `
groupLabel: ring
strategy: {type: ProgressivePerGroup, progressivePerGroup: {maxFailures: 100%, progressDeadline: 10m}}`
)

func canaryAndProd(t *testing.T, text string) *world {
	w := newWorld(t, "")
	w.put("west/canary", "v1", running)
	w.put("east/prod", "v1", running)
	w.follow(text)
	w.want(Progressing, "canary=start, prod=ToApply")
	return w
}

func TestTheSoakCountsFromTheRevisionNotFromOldHealth(t *testing.T) {
	w := canaryAndProd(t, byRing)
	w.pass(time.Hour)
	w.put("west/canary", "v2", running)
	w.pass(time.Minute)
	if a := w.want(Progressing, "canary=soak 1m0s, prod=ToApply"); !a.Recheck.Equal(w.now.Add(time.Minute)) {
		t.Errorf("recheck at %v", a.Recheck)
	}
	w.pass(time.Minute)
	w.want(Progressing, "canary=Succeeded, prod=start")
	w.put("east/prod", "v2", running)
	w.pass(2 * time.Minute)
	w.want(Done, "canary=Succeeded, prod=Succeeded")
}

func TestATargetFirstSeenOnTheRevisionStartsItsClocksThen(t *testing.T) {
	w := newWorld(t, "")
	w.put("west/canary-a", "v2", running)
	w.put("west/canary-b", "v2", health.Degraded)
	w.follow(byRing)
	w.want(Progressing, "canary-a=soak 2m0s, canary-b=Progressing")
}

func TestTheSoakRestarts(t *testing.T) {
	for name, upset := range map[string]func(*world){
		"on losing health":          func(w *world) { w.put("west/canary", "v2", health.Degraded); w.pass(time.Second) },
		"even between two looks":    func(w *world) { w.put("west/canary", "v2", health.Degraded) },
		"on leaving the revision":   func(w *world) { w.put("west/canary", "v1", running); w.pass(time.Second) },
		"on being created again":    func(w *world) { w.put("west/canary", "v2", running, func(s *health.Summary) { s.UID = "new" }) },
		"after having been stale":   func(w *world) { w.setSource("west", aggregator.Down); w.pass(time.Hour); w.sync("west") },
		"after having been missing": func(w *world) { w.remove("west/canary"); w.pass(time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			w := canaryAndProd(t, byRing)
			w.put("west/canary", "v2", running)
			w.pass(time.Minute)
			upset(w)
			w.put("west/canary", "v2", running)
			w.want(Progressing, "canary=soak 2m0s, prod=ToApply")
		})
	}
}

func TestFlappingDoesNotRestartTheDeadline(t *testing.T) {
	w := canaryAndProd(t, byRing)
	for i := range 10 {
		w.put("west/canary", "v2", []health.Phase{health.Progressing, health.Degraded, health.Unknown}[i%3])
		w.want(Progressing, "canary=Progressing, prod=ToApply")
		w.pass(time.Minute)
	}
	w.want(Breached, "canary=TimeOut, prod=ToApply")
}

func TestALateBlipGetsADeadlineOfItsOwn(t *testing.T) {
	w := canaryAndProd(t, byRing)
	w.put("west/canary", "v2", running)
	w.pass(time.Hour)
	w.put("west/canary", "v2", health.Progressing)
	w.pass(9 * time.Minute)
	w.want(Progressing, "canary=Progressing, prod=ToApply")
}

func TestAStatusCountsOnlyAtTheCurrentGeneration(t *testing.T) {
	w := canaryAndProd(t, byRing)
	for _, phase := range []health.Phase{running, health.Failed} {
		w.put("west/canary", "v2", phase, func(s *health.Summary) { s.Generation = 2 })
		w.want(Progressing, "canary=Progressing, prod=ToApply")
	}
	w.put("west/canary", "v2", health.Failed)
	if a := w.want(Breached, "canary=Failed, prod=ToApply"); a.Targets[0].Reason != "Because" {
		t.Errorf("the reason is %q", a.Targets[0].Reason)
	}
}

func TestARevisionInAnAnnotation(t *testing.T) {
	w := canaryAndProd(t, tolerant+"\nrevision: {annotation: example.com/commit, value: 'a:1'}")
	w.put("west/canary", "v1", running, func(s *health.Summary) {
		s.Annotations = health.NewLabels([]health.Label{{Key: "example.com/commit", Value: "a:1"}})
	})
	w.want(Progressing, "canary=Succeeded, prod=start")
}

func TestASoakDoesNotEndWhileTheWatchIsBroken(t *testing.T) {
	w := canaryAndProd(t, byRing)
	w.put("west/canary", "v2", running)
	w.pass(115 * time.Second)
	changed := w.want(Progressing, "canary=soak 5s, prod=ToApply").Changed
	w.setSource("west", aggregator.Down)
	w.pass(10 * time.Second)
	select {
	case <-changed:
	default:
		t.Error("readers were not woken")
	}
	w.want(Progressing, "canary=Unknown, prod=ToApply")
	w.sync("west")
	w.want(Progressing, "canary=Succeeded, prod=start")
}

func TestALostTargetHoldsTheNextGroupWhateverTheBudget(t *testing.T) {
	for name, lose := range map[string]func(*world){
		"watch down":   func(w *world) { w.setSource("west", aggregator.Down) },
		"forbidden":    func(w *world) { w.setSource("west", aggregator.Forbidden) },
		"cluster down": func(w *world) { w.graph.Cluster("west").SetDown("timeout") },
		"deleted":      func(w *world) { w.remove("west/canary") },
	} {
		for phase, want := range map[health.Phase]string{running: "Unknown", health.Progressing: "Unknown", health.Failed: "Failed"} {
			t.Run(fmt.Sprint(name, " ", phase), func(t *testing.T) {
				w := canaryAndProd(t, tolerant)
				w.put("west/canary", "v2", phase)
				w.pass(time.Second)
				lose(w)
				w.pass(time.Hour)
				w.want(Progressing, "canary="+want+", prod=ToApply")
			})
		}
	}
}

func TestAnOutageDoesNotResolveABreach(t *testing.T) {
	w := canaryAndProd(t, byRing)
	w.put("west/canary", "v2", health.Progressing)
	w.pass(11 * time.Minute)
	w.setSource("west", aggregator.Down)
	w.pass(time.Hour)
	w.want(Breached, "canary=TimeOut, prod=ToApply")
}

func TestALaterGroupThatIsLostHoldsUpNoEarlierOne(t *testing.T) {
	w := canaryAndProd(t, byRing)
	w.setSource("east", aggregator.Down)
	w.pass(time.Hour)
	w.want(Progressing, "canary=start, prod=Unknown")
}

func TestAClusterDownAtStartMayHoldTheCanary(t *testing.T) {
	w := newWorld(t, "west")
	w.put("east/prod", "v1", running)
	w.follow(byRing)
	w.want(Progressing, "west/*/*/*=Stale, prod=ToApply")
	w.put("west/canary", "v1", running)
	w.sync("west")
	w.want(Progressing, "canary=start, prod=ToApply")
}

func TestAClusterDownAtStart(t *testing.T) {
	const perCluster = "groupByCluster: true\nstrategy: {type: ProgressivePerGroup}"
	for text, want := range map[string]string{
		perCluster:                            "prod=start, west/*/*/*=Stale",
		perCluster + "\ngroups: [west, east]": "west/*/*/*=Stale, prod=ToApply",
		byRing + "\nskip: [{cluster: west}]":  "west/*/*/*=Stale, prod=start",
		byRing + "\nfilter: {kinds: [deployments], clusters: [east]}":       "prod=start",
		byRing + "\nfilter: {kinds: [deployments], clusters: [east, west]}": "west/*/*/*=Stale, prod=ToApply",
	} {
		w := newWorld(t, "west")
		w.put("east/prod", "v1", running)
		w.follow(text)
		w.want(Progressing, want)
	}
}

func TestWhatIsNamedMustExist(t *testing.T) {
	for text, want := range map[string]string{
		"filter: {kinds: [Deployment], labelSelector: app=typo}":   "*/*/*/*=Missing",
		"filter: {kinds: [Deployment, StatefulSet]}":               "*/*/StatefulSet/*=Missing, prod=Succeeded",
		"filter: {kinds: [Deployment], clusters: [east, north]}":   "north/*/*/*=Missing, prod=Succeeded",
		"filter: {kinds: [Deployment], namespaces: [prod, stage]}": "*/stage/*/*=Missing, prod=Succeeded",
		"filter: {kinds: [Deployment], names: [shop, till]}":       "*/*/*/till=Missing, prod=Succeeded",
		"expect: [{cluster: west, name: shop}, {cluster: east}]":   "west/*/*/shop=Missing, prod=Succeeded",
		"groupLabel: ring\ngroups: [canary, prod]":                 "*/*/*/*=Missing, prod=Succeeded",
	} {
		w := newWorld(t, "")
		w.put("east/prod", "v2", running)
		w.follow(text)
		w.want(Progressing, want)
	}
}

func TestAMandatoryGroupWithoutTargetsHoldsTheRest(t *testing.T) {
	w := newWorld(t, "")
	w.put("east/prod", "v1", running)
	w.follow("groupLabel: ring\nstrategy: {type: Progressive, progressive: {maxFailures: 9, mandatoryDecisionGroups: [{groupName: zero}]}}")
	w.want(Progressing, "prod=ToApply, */*/*/*=Missing")
}

func TestAReaderWhoCannotSeeEverythingIsNeverToldToGoOn(t *testing.T) {
	w := canaryAndProd(t, byRing)
	w.visible = func(scope health.Scope) bool { return scope.Namespace == "prod" }
	w.want(Progressing, "*/*/*/*=Hidden, prod=ToApply")
	// The answer is the same whether or not anything is there.
	w.remove("west/canary")
	w.follow(tolerant)
	w.want(Progressing, "*/*/*/*=Hidden, prod=ToApply")
	w.follow(byRing + "\nfilter: {kinds: [Deployment], namespaces: [prod]}")
	w.want(Progressing, "prod=start")
}

func TestATargetWithHiddenChildrenIsUnknown(t *testing.T) {
	w := newWorld(t, "")
	w.put("east/secret", "v1", running)
	w.put("east/prod", "v2", running, func(s *health.Summary) {
		s.Extra = &health.Extra{Policy: health.Policy{Children: []health.Child{{GroupKind: s.Kind.GroupKind, Namespace: "secret", Name: "shop"}}}}
	})
	w.follow("filter: {kinds: [Deployment], namespaces: [prod]}")
	w.want(Done, "prod=Succeeded")
	w.visible = func(scope health.Scope) bool { return scope.Namespace == "prod" }
	w.want(Progressing, "prod=Unknown")
}

func TestAllIsNotDoneWithFailures(t *testing.T) {
	w := newWorld(t, "")
	w.put("east/a", "v2", health.Failed)
	w.put("east/b", "v2", health.Progressing)
	w.follow("")
	w.want(Progressing, "a=Failed, b=Progressing")
	w.put("east/b", "v2", running)
	w.want(Failed, "a=Failed, b=Succeeded")
	w.follow("skip: [{namespace: a}]")
	w.want(Done, "a=Skip, b=Succeeded")
}

func TestGroupsSortAsPeopleCount(t *testing.T) {
	want := []string{"2", "10", "canary", "wave-1", "wave-02", "wave-10", ""}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, compareGroups); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTooManyTargets(t *testing.T) {
	w := newWorld(t, "")
	for i := range MaxTargets + 1 {
		w.put("east/prod", "v2", running, func(s *health.Summary) { s.Name, s.UID = fmt.Sprint(i), fmt.Sprint(i) })
	}
	w.follow("")
	if a := w.tracker.Answer(w.visible); a.State != Progressing || a.Targets[0].Reason != "TooManyTargets" {
		t.Errorf("state %d, first target %+v", a.State, a.Targets[0])
	}
}

func TestTrackersLingerAndAreBounded(t *testing.T) {
	w := newWorld(t, "")
	follow := func(caller string, n int) (*Tracker, func(), error) {
		return w.registry.Follow(caller, w.spec(fmt.Sprintf("revision: {label: version, value: v%d}", n)))
	}
	once := func(caller string, n int) *Tracker {
		tracker, release, err := follow(caller, n)
		if err != nil {
			t.Fatal(err)
		}
		release()
		return tracker
	}
	first := once("ann", 0)
	w.pass(Linger - time.Second)
	if once("ann", 0) != first || once("bob", 0) == first {
		t.Error("a tracker belongs to one caller and one spec")
	}
	for n := range MaxPerCaller {
		if _, _, err := follow("bob", 1+n); err != nil {
			t.Fatal(err)
		}
	}
	if _, _, err := follow("bob", 0); !errors.Is(err, ErrTooMany) {
		t.Errorf("past the limit: %v", err)
	}
	if once("ann", 0) != first {
		t.Error("one caller displaced another's tracker")
	}
	w.pass(Linger)
	w.registry.look()
	if len(w.registry.leases) != MaxPerCaller {
		t.Errorf("%d trackers are left, want those in use", len(w.registry.leases))
	}
}
