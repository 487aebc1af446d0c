package server

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func TestWatchKeepsItsPromises(t *testing.T) {
	g, c := synced(object(apps, "shop/a", health.Failed), object(apps, "shop/b", health.Running))
	r := run(t, Options{Graph: g, heartbeat: 20 * time.Millisecond})
	failed := &pb.Filter{Phases: []pb.Phase{pb.Phase_PHASE_FAILED}}
	w := new(reader).connect(as(t, ""), t, r, failed)

	m := w.next(t)
	equal(t, "snapshot", []any{m.Snapshot, m.Synced, names(m.Changed)}, []any{true, true, []string{"shop/a"}})
	equal(t, "heartbeat", w.next(t), &pb.WatchHealthResponse{ResumeToken: m.ResumeToken})

	c.Put(object(apps, "shop/a", health.Running))
	m = w.news(t)
	equal(t, "leaving the filter", []any{m.Snapshot, m.Synced, m.Removed[0].Name}, []any{false, false, "a"})

	w.hangUp()
	c.Put(object(apps, "shop/b", health.Failed))
	m = w.connect(as(t, ""), t, r, failed).next(t)
	equal(t, "resume", []any{m.Snapshot, m.Synced, names(m.Changed)}, []any{false, true, []string{"shop/b"}})

	equal(t, "another filter", w.connect(as(t, ""), t, r, nil).next(t).Snapshot, true)
	other, _ := synced()
	equal(t, "another process", w.connect(as(t, ""), t, inProcess(t, other), nil).next(t).Snapshot, true)

	w.connect(as(t, ""), t, r, nil).next(t)
	r.stop()
	failsWith(t, w.end(), codes.Unavailable, "shutting down")
}

func TestWatchOfAKindThatComesLater(t *testing.T) {
	g, c := synced()
	w := new(reader).connect(as(t, ""), t, inProcess(t, g), &pb.Filter{Kinds: []string{"widgets"}})
	equal(t, "synced", w.next(t).Synced, true)
	c.Put(object(testKind("example.com", "Widget"), "shop/a", health.Pending))
	equal(t, "changed", names(w.next(t).Changed), []string{"shop/a"})
}

func TestAStalledReaderGetsTheLatestStateAndHoldsNobodyUp(t *testing.T) {
	g, c := synced()
	r := run(t, Options{Graph: g})
	stall := func() *reader {
		conn, err := grpc.NewClient(r.GRPCAddr(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(64<<10))
		must(t, err)
		t.Cleanup(func() { must(t, conn.Close()) })
		w := new(reader).connect(as(t, ""), t, pb.NewHealthServiceClient(conn), nil)
		w.next(t)
		return w
	}
	stalled, prompt := stall(), new(reader).connect(as(t, ""), t, r, nil)
	stall() // This one never reads again, and must not hold up the shutdown.
	prompt.next(t)

	const changes = 400
	for i := range changes {
		s := object(apps, "shop/a", health.Failed)
		s.Stage = verdict(health.Failed, fmt.Sprint(i), strings.Repeat("x", 2000))
		c.Put(s)
		equal(t, "the prompt reader's", prompt.news(t).Changed[0].Own.Reason, fmt.Sprint(i))
	}
	messages := 1
	for stalled.news(t).Changed[0].Own.Reason != fmt.Sprint(changes-1) {
		messages++
	}
	if messages > changes/4 {
		t.Errorf("the stalled reader got %d of %d changes, as if from a queue", messages, changes)
	}
	r.stop()
}

func TestEncodingsOfOwnedObjectsAreKeptOnlyWhileShared(t *testing.T) {
	owner := object(apps, "shop/a", health.Running)
	g, _ := synced(owner, object(pods, "shop/p", health.Running, owner))
	kept := func() []bool {
		all := g.List(aggregator.Filter{All: true})
		return []bool{all[0].Memo.Load() != nil, all[1].Memo.Load() != nil}
	}
	conn, stop := InProcess(g)
	client := pb.NewHealthServiceClient(conn)
	new(reader).connect(as(t, ""), t, client, &pb.Filter{All: true}).next(t)
	equal(t, "one reader", kept(), []bool{false, true})
	new(reader).connect(as(t, ""), t, client, &pb.Filter{All: true}).next(t)
	equal(t, "two readers", kept(), []bool{true, true})
	stop()
	equal(t, "none", kept(), []bool{false, true})
}

// mutate makes one random change to a small cluster.
func mutate(random *rand.Rand, c *aggregator.Cluster, live map[string]*health.Summary) {
	kinds := []*health.Kind{apps, deployments, pods}
	path := func() string { return fmt.Sprintf("ns%d/o%d", random.IntN(2), random.IntN(4)) }
	level, at := random.IntN(len(kinds)), path()
	key := kinds[level].Kind + at
	old := live[key]
	if old != nil && random.IntN(5) == 0 {
		c.Delete(old)
		delete(live, key)
		return
	}
	var owners []*health.Summary
	if owner := live[kinds[max(level-1, 0)].Kind+path()]; owner != nil {
		owners = append(owners, owner)
	}
	s := object(kinds[level], at, health.Phase(1+random.IntN(health.PhaseCount-1)), owners...)
	s.Labels = health.NewLabels([]health.Label{{Key: "team", Value: fmt.Sprint("t", random.IntN(2))}})
	if s.UID = fmt.Sprint(random.Uint64()); old != nil && random.IntN(6) > 0 {
		s.UID = old.UID
	}
	if level == 0 && random.IntN(3) == 0 {
		namespace, name, _ := strings.Cut(path(), "/")
		s.Extra = &health.Extra{Policy: health.Policy{Children: []health.Child{{GroupKind: deployments.GroupKind, Namespace: namespace, Name: name}}}}
	}
	if random.IntN(8) == 0 { // Large enough that an update takes several chunks.
		s.Stage = verdict(s.Verdict.Value().Phase, "Long", strings.Repeat("x", maxTextBytes))
	}
	live[key] = s
	c.Put(s)
}

func TestAReaderThatDropsAndResumesHoldsTheList(t *testing.T) {
	filters := []*pb.Filter{
		{}, {All: true}, {Namespaces: []string{"ns0"}, All: true}, {LabelSelector: "team=t1"}, {Kinds: []string{"deploy", "apps"}, All: true},
		{Phases: []pb.Phase{pb.Phase_PHASE_FAILED, pb.Phase_PHASE_DEGRADED, pb.Phase_PHASE_UNKNOWN}, All: true},
	}
	rights := [][]string{{"*/*"}, {"*/ns0"}, {"apps/*", "pods/ns1"}, {"apps/ns0", "deployments/*"}, {}}
	for seed := range uint64(2 * len(filters)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, filter := rand.New(rand.NewPCG(seed, 1)), filters[seed/2]
			g, c := synced()
			api := newReviewer(t, map[string][]string{"ann": {"*/*"}})
			opts := Options{Graph: g, heartbeat: 5 * time.Millisecond}
			if seed%2 == 1 {
				opts = withLogin(t, g, api)
			}
			r, ctx, live := run(t, opts), as(t, "ann"), map[string]*health.Summary{}
			w := new(reader).connect(ctx, t, r, filter)
			for range 12 {
				api.grant("ann", rights[random.IntN(len(rights))]...)
				for range 30 {
					mutate(random, c, live)
					switch random.IntN(12) {
					case 0:
						w.connect(ctx, t, r, filter)
					case 1, 2:
						w.next(t)
					}
				}
				// A reader that never gets there fails at the context's deadline.
				for want := listAll(ctx, t, r, filter, int32(1+random.IntN(9))); w.token == "" || !w.holds(want); {
					w.next(t)
				}
			}
		})
	}
}
