package aggregator

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

func TestCausesAreTheDeepestAndCapped(t *testing.T) {
	w := newWorld(t, object(apps, "app", health.Progressing), object(sets, "set", health.Progressing, "app"), object(pods, "p", health.Pending, "set"))
	w.want("app", "Progressing Unknown app:Progressing p:Pending")
	for i := range 7 {
		w.Put(object(pods, fmt.Sprint("p", i), health.Degraded, "set"))
	}
	w.Put(object(pods, "worst", health.Failed, "set"))
	w.want("app", "Failed False worst:Failed p0:Degraded p1:Degraded p2:Degraded p3:Degraded")
	if _, total := w.get("app").Causes(); total != 8 {
		t.Errorf("total is %d, want 8", total)
	}
}

func TestAFailureBeingReplacedArrivesAsDegraded(t *testing.T) {
	app, old := object(apps, "app", health.Progressing), object(sets, "old", health.Progressing, "app")
	app.Revision, old.Revision = 1, 1
	w := newWorld(t, app, old, object(pods, "p", health.Failed, "old"))
	w.want("app", "Failed False p:Failed")
	fixed := *app
	fixed.Generation, fixed.ObservedGeneration = 2, 1
	w.Put(&fixed)
	w.want("app", "Degraded False p:Degraded")
	observed := fixed
	observed.ObservedGeneration, observed.Revision = 2, 2
	w.Put(&observed)
	w.want("app", "Degraded False p:Degraded")
}

func TestAReplicaSetAtZeroCountsOnlyForAPodThatIsStuck(t *testing.T) {
	old, leaving := object(sets, "old", health.Running, "app"), object(pods, "p", health.Terminating, "old")
	old.Traits |= health.Dormant
	leaving.Extra = &health.Extra{Later: []health.Stage{stage(health.Degraded, start+600)}}
	w := newWorld(t, object(apps, "app", health.Running), old, leaving, object(pods, "q", health.Degraded, "old"))
	w.want("app", "Running True")
	w.Delete(w.get("q").Summary)
	w.pass(10 * time.Minute)
	w.want("app", "Degraded False p:Degraded")
}

func TestTheSizeOfWhatEveryObjectHas(t *testing.T) {
	if got := [...]uintptr{unsafe.Sizeof(health.Summary{}), unsafe.Sizeof(Health{}), unsafe.Sizeof(node{}), unsafe.Sizeof(edge{})}; got != [...]uintptr{160, 64, 48, 48} {
		t.Errorf("a summary, an answer, a node and an edge have %v bytes", got)
	}
}

func TestANameReusedWithANewUIDLosesItsChildren(t *testing.T) {
	old := object(apps, "app", health.Running)
	w := newWorld(t, old, object(pods, "p", health.Failed, "app"))
	reborn := *old
	reborn.UID = "new"
	w.Put(&reborn)
	w.Delete(old)
	w.want("app", "Running True")
	if !w.get("p").Top {
		t.Error("the orphan is not a top owner")
	}
}

func TestANewObjectWaitsAMomentForItsOwner(t *testing.T) {
	pod := object(pods, "p", health.Pending)
	pod.Created, pod.Owners = start, health.NewOwners(health.Owner{GroupKind: sets.GroupKind, UID: "late"})
	w := newWorld(t, pod)
	if w.get("p").Top {
		t.Error("it flashed up as a top owner")
	}
	if w.pass(ownerLag); !w.get("p").Top {
		t.Error("it stayed hidden although its owner never came")
	}
}

func TestACycleHasATopOwnerThatShowsItsFailure(t *testing.T) {
	w := newWorld(t, object(apps, "a", health.Running, "b"), object(apps, "b", health.Running, "a", "b"), object(pods, "p", health.Failed, "b"))
	if tops := w.List(Filter{}); len(tops) != 1 || brief(tops[0]) != "Degraded False p:Failed" {
		t.Fatalf("top owners are %v", tops)
	}
	w.Put(object(pods, "p", health.Running, "b"))
	w.want("a", "Running True")
}

func TestDepthIsLimited(t *testing.T) {
	for depth, want := range map[int]string{MaxDepth: "Degraded False p:Failed", MaxDepth + 1: "Unknown Unknown p:Unknown"} {
		chain := []*health.Summary{object(pods, "p", health.Failed, fmt.Sprint(depth-1))}
		for i := range depth {
			chain = append(chain, object(apps, fmt.Sprint(i), health.Running, fmt.Sprint(i-1)))
		}
		newWorld(t, chain...).want("0", want)
	}
}

func TestBlindness(t *testing.T) {
	pulling := object(pods, "pulling", health.Progressing)
	pulling.Extra = &health.Extra{Later: []health.Stage{stage(health.Failed, start+10)}}
	w := newWorld(t, pulling, withPolicy(object(sets, "set", health.Progressing), health.Policy{Expects: []health.GroupKind{pods.GroupKind}}),
		object(pods, "good", health.Running, "set"), object(pods, "bad", health.Failed, "set"))
	scope := health.Scope{Kind: pods}
	w.SetSource(scope, Down, "refused")
	w.pass(StaleAfter - time.Second)
	w.want("good", "Running True")
	w.want("pulling", "Progressing True pulling:Progressing")
	w.pass(time.Second)
	w.want("good", "Unknown True good:Unknown")
	w.want("set", "Degraded Unknown bad:Failed")
	if h := w.get("good"); !h.Stale || h.Own().Phase != health.Running {
		t.Errorf("a stale object is %s", describe(h))
	}
	w.SetSource(scope, Live, "")
	w.want("good", "Running True")
	w.want("pulling", "Failed True pulling:Failed")
}

func TestAForbiddenKindLeavesOnlyResourcesHealthyUnknown(t *testing.T) {
	w := newWorld(t, object(apps, "app", health.Running))
	w.Drop(health.Scope{Kind: pods})
	w.Put(withPolicy(object(sets, "set", health.Running, "app"), health.Policy{Expects: []health.GroupKind{pods.GroupKind}}))
	w.want("app", "Running True")
	w.SetSource(health.Scope{Kind: pods}, Forbidden, "no rights")
	w.want("app", "Running Unknown")
	w.Replace(health.Scope{Kind: pods}, nil)
	w.want("app", "Running True")
}

func TestDeclaredChildren(t *testing.T) {
	w := newWorld(t, withPolicy(object(apps, "app", health.Running), health.Policy{Children: []health.Child{
		{GroupKind: sets.GroupKind, Name: "set"}, {GroupKind: health.GroupKind{Kind: "Secret"}, Name: "unwatched"},
	}}))
	w.want("app", "Unknown Unknown set:Unknown")
	if w.get("app").Relayed {
		t.Error("a missing child has no alert of its own")
	}
	w.Put(object(sets, "set", health.Failed))
	w.want("app", "Degraded False set:Failed")
	if app, set := w.get("app"), w.get("set"); !app.Relayed || !set.Top || set.Relayed {
		t.Errorf("the fault should belong to the nearer top owner: %s; %s", describe(app), describe(set))
	}
}

func TestDeadlineCountsFromTheAttempt(t *testing.T) {
	undated := withPolicy(object(apps, "app", health.Progressing), health.Policy{Deadline: 3 * time.Minute})
	undated.Since, undated.Created = 0, start-86400
	w := newWorld(t, undated, object(pods, "p", health.Pending, "app"))
	w.pass(79 * time.Second)
	w.want("app", "Progressing Unknown app:Progressing p:Pending")
	w.pass(time.Second)
	w.want("app", "Failed Unknown app:Failed p:Pending")
}

func TestBlindnessNeitherPassesNorForgivesADeadline(t *testing.T) {
	policy := health.Policy{Deadline: time.Minute}
	queued := withPolicy(object(apps, "queued", health.Pending), policy)
	queued.Traits |= health.Queued
	w := newWorld(t, queued, withPolicy(object(apps, "late", health.Running), policy), object(pods, "p", health.Pending, "late"))
	w.want("late", "Failed Unknown late:Failed p:Pending")
	for _, kind := range allKinds {
		w.SetSource(health.Scope{Kind: kind}, Down, "refused")
	}
	w.pass(StaleAfter)
	w.want("late", "Failed Unknown late:Failed p:Unknown")
	w.want("queued", "Unknown True queued:Unknown")
}

func TestOwnersCarryStateAndWaitWithQueuedWork(t *testing.T) {
	workload := object(sets, "workload", health.Pending, "job")
	workload.Stage, workload.Traits = stateOf(health.Pending, "QuotaReserved"), health.LendsState|health.Queued
	w := newWorld(t, object(fleets, "cron", health.Running), object(apps, "job", health.Pending, "cron"), workload)
	if job, cron := w.get("job"), w.get("cron"); job.Own().State != "QuotaReserved" || !cron.Queued || cron.Own().State != "" {
		t.Errorf("got %s and %s", describe(job), describe(cron))
	}
}

func TestTimesMoveOnlyWithTheirStatus(t *testing.T) {
	w := newWorld(t, object(apps, "app", health.Running), object(pods, "p", health.Running, "app"))
	for i, phase := range []health.Phase{health.Degraded, health.Failed} {
		w.pass(time.Minute)
		s := object(apps, "app", phase)
		s.Since = w.time - 1
		w.Put(s)
		if h := w.get("app"); h.Since != w.time-1 || h.HealthySince != start+59 || h.ResourcesSince != start-100 || len(h.Transitions()) != i+1 {
			t.Errorf("%s: got %+v", phase, h)
		}
	}
	for range MaxTransitions {
		w.Put(object(apps, "app", health.Running))
		w.Put(object(apps, "app", health.Pending))
	}
	if kept := w.get("app").Transitions(); len(kept) != MaxTransitions || kept[MaxTransitions-1].To != health.Pending {
		t.Errorf("kept %v", kept)
	}
}

func TestARelistOfTheSameObjectsSaysNothing(t *testing.T) {
	w := newWorld(t, object(apps, "app", health.Running), object(pods, "p", health.Degraded, "app"))
	sub, _ := w.Subscribe(Filter{All: true}, "")
	sub.Next()
	w.SetSource(health.Scope{Kind: pods}, Down, "expired")
	w.Replace(health.Scope{Kind: pods}, []*health.Summary{object(pods, "p", health.Degraded, "app")})
	if u := sub.Next(); u.Snapshot || len(u.Changed)+len(u.Removed) > 0 {
		t.Errorf("got %+v", u)
	}
}

func TestTokens(t *testing.T) {
	w := newWorld(t, object(apps, "app", health.Running))
	next := func(g *Graph, filter Filter, token string) Update {
		sub, err := g.Subscribe(filter, token)
		if err != nil {
			t.Fatal(err)
		}
		defer sub.Close()
		return sub.Next()
	}
	token := next(w.Graph, Filter{}, "").Token
	if next(w.Graph, Filter{}, token).Snapshot || !next(w.Graph, Filter{All: true}, token).Snapshot || !next(newWorld(t).Graph, Filter{}, token).Snapshot {
		t.Error("a token should serve its own filter and process, and no other")
	}
	quiet, _ := w.Subscribe(Filter{Namespaces: []string{"elsewhere"}}, "")
	quiet.Next()
	for i := range logSize + 1 {
		w.Put(object(apps, "app", health.Degraded+health.Phase(i%2)))
	}
	if !next(w.Graph, Filter{}, token).Snapshot || quiet.Next().Snapshot {
		t.Error("only a reader that missed changes of its own should get a snapshot")
	}
	if _, err := w.Subscribe(Filter{}, "nonsense"); !errors.Is(err, ErrBadToken) {
		t.Errorf("got %v", err)
	}
}

func TestPagesAddUpToTheList(t *testing.T) {
	c := newChaos(t, 1, true)
	for range 100 {
		c.step()
	}
	var paged []*Health
	for after := (health.Ref{}); ; after = paged[len(paged)-1].Summary.Ref {
		page := c.Page(Filter{All: true}, after, 2)
		if paged = append(paged, page...); len(page) < 2 {
			break
		}
	}
	if list := c.List(Filter{All: true}); len(list) < 5 || !slices.Equal(paged, list) {
		t.Errorf("%d paged, %d listed", len(paged), len(list))
	}
}

func TestNothingShowsBeforeSyncAndADownClusterHoldsUpNoOther(t *testing.T) {
	g := New(Options{Clusters: []string{"", "down"}})
	g.Cluster("").Put(object(apps, "app", health.Running))
	if g.Ready() || len(g.List(Filter{}))+len(g.Census())+len(g.FindUID("app")) > 0 {
		t.Fatal("there is an answer before the sync")
	}
	g.Cluster("").Synced()
	g.Cluster("down").SetDown("refused")
	if coverage := g.Coverage(); !g.Ready() || len(g.List(Filter{})) != 1 || !coverage[1].Stale || coverage[0].State != Live {
		t.Errorf("ready is %t with %+v", g.Ready(), coverage)
	}
}

func TestRunAppliesGracesAndLogsTransitions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		g := New(Options{Clusters: []string{""}, Log: slog.New(slog.NewTextHandler(&log, nil))})
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go g.Run(ctx)
		pod := object(pods, "p", health.Progressing, "app")
		pod.Extra = &health.Extra{Later: []health.Stage{stage(health.Failed, health.TimeOf(time.Now()).Add(5*time.Minute))}}
		c := g.Cluster("")
		c.Put(object(apps, "app", health.Progressing))
		c.Put(pod)
		c.Synced()
		time.Sleep(5 * time.Minute)
		synctest.Wait()
		const want = `name=app from_phase=Progressing to_phase=Failed from_state="" to_state="" cause=Pod/a/p reason=IsFailed`
		if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), want) {
			t.Errorf("logged %q", log.String())
		}
	})
}

func BenchmarkUpdate(b *testing.B) {
	for _, children := range []int{10, 10_000} {
		b.Run(fmt.Sprint(children, "children"), func(b *testing.B) {
			objects := []*health.Summary{object(apps, "app", health.Running), object(sets, "set", health.Running, "app")}
			for i := range children {
				objects = append(objects, object(pods, fmt.Sprint("p", i), health.Running+health.Phase(i%2)*(health.Failed-health.Running), "set"))
			}
			w := newWorld(b, objects...)
			flips := [...]*health.Summary{object(pods, "p0", health.Degraded, "set"), object(pods, "p0", health.Running, "set")}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				w.Put(flips[i%2])
			}
		})
	}
}
