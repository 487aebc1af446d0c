package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/status"

	"github.com/kubevitals/kubevitals/clients"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const (
	// settle is how long an outcome must hold. Each kind has a watch of its own, so
	// for a moment an owner and its children can be seen as of different times.
	settle = 500 * time.Millisecond
	// recheck is how often to look again at what no update announces: the coverage, or a failed call.
	recheck = time.Second
	// minStep merges updates that come in a burst.
	minStep = 50 * time.Millisecond
)

// waiter follows its targets in a mirror until they all pass or one fails.
type waiter struct {
	*waitOptions
	session  *session
	contexts []string
	progress *progress

	filter *pb.Filter
	// query is set if the targets are whatever matches it at the time.
	query   *query
	targets []*target
	// blind is why no target can be judged, if that is so. At first the mirror is unsynced.
	blind    string
	unsynced bool
}

// run returns waiting if ctx ends first.
func (w *waiter) run(ctx context.Context) (outcome, error) {
	mirror := w.session.Mirror(w.filter)
	var following sync.WaitGroup
	defer following.Wait()
	mirrorCtx, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	ended := make(chan error, 1)
	following.Go(func() { ended <- mirror.Run(mirrorCtx) })

	current, since := waiting, time.Now()
	for {
		changed := mirror.Changed()
		next, final, err := w.step(ctx, mirror)
		if err != nil {
			return waiting, err
		}
		if next != current {
			current, since = next, time.Now()
		}
		delay := recheck
		if current != waiting {
			delay = settle - time.Since(since)
		}
		if final || delay <= 0 || w.timeout == 0 && !w.unsynced {
			return current, nil
		}
		w.progress.show(w)
		select {
		case <-changed:
			time.Sleep(minStep)
		case <-time.After(delay):
		case err := <-ended:
			return waiting, w.session.explain(err)
		case <-ctx.Done():
			return current, nil
		}
	}
}

// step judges every target. final says that the outcome need not settle.
func (w *waiter) step(ctx context.Context, mirror *clients.Mirror) (result outcome, final bool, err error) {
	objects, err := mirror.List()
	if w.blind, w.unsynced = "", errors.Is(err, clients.ErrNotSynced); err != nil {
		w.blind = w.session.explain(err).Error()
		return waiting, false, nil
	}
	byName := make(map[clients.Key]*pb.Health, len(objects))
	for _, h := range objects {
		key := clients.KeyOf(h.GetRef())
		key.UID = ""
		byName[key] = h
	}
	if w.query != nil {
		w.follow(objects, byName)
	}
	if err := w.locateAll(ctx); err != nil {
		return waiting, false, err
	}
	// After one call about a kind has failed, the rest are spared until the next step.
	unconfirmed := map[clients.Key]error{}
	for _, t := range w.targets {
		if t.final || !t.located {
			continue
		}
		t.health = byName[t.key]
		if kind := (clients.Key{Cluster: t.key.Cluster, Group: t.key.Group, Kind: t.key.Kind}); t.needsConfirming() {
			if unconfirmed[kind] == nil {
				unconfirmed[kind] = w.confirm(ctx, t)
			}
			if err := unconfirmed[kind]; err != nil {
				t.outcome, t.note = waiting, "cannot confirm its generation: "+status.Convert(err).Message()
				continue
			}
		}
		t.judge(w.succeeded)
	}
	if result, final = w.outcome(); result != waiting && !final {
		w.doubtStale(ctx)
		result, final = w.outcome()
	}
	return result, final, nil
}

// follow makes the targets the objects that match the query. A run that has ended stays.
func (w *waiter) follow(objects []*pb.Health, byName map[clients.Key]*pb.Health) {
	known := map[clients.Key]bool{}
	w.targets = slices.DeleteFunc(w.targets, func(t *target) bool {
		known[t.key] = true
		return byName[t.key] == nil && !t.final
	})
	for _, h := range objects {
		key := clients.KeyOf(h.GetRef())
		if key.UID = ""; !known[key] && w.query.matches(h.GetRef()) {
			known[key], w.targets = true, append(w.targets, &target{key: key, located: true})
		}
	}
	if len(w.targets) == 0 {
		w.blind = "nothing" + w.query.where() + " matches yet"
	}
}

func (w *waiter) locateAll(ctx context.Context) error {
	refreshed := false
	for _, t := range w.targets {
		if t.located || t.final {
			continue
		}
		if !refreshed {
			// If this fails, so will the stream, and the mirror will say why.
			refreshed, _ = true, w.session.refresh(ctx, w.contexts)
		}
		if err := w.locate(t); err != nil {
			return err
		}
	}
	return nil
}

func (w *waiter) outcome() (result outcome, final bool) {
	counts, finals := map[outcome]int{}, map[outcome]int{}
	for _, t := range w.targets {
		if counts[t.outcome]++; t.final {
			finals[t.outcome]++
		}
	}
	switch {
	case counts[failed] > 0:
		return failed, finals[failed] > 0
	case counts[waiting] > 0 || len(w.targets) == 0:
		return waiting, false
	default:
		return passed, finals[passed] == len(w.targets) && w.query == nil
	}
}

// doubtStale takes back each outcome that rests on a broken watch. An answer is
// marked stale only after half a minute, which is too long to pass a rollout on.
func (w *waiter) doubtStale(ctx context.Context) {
	err := w.session.refresh(ctx, w.contexts)
	for _, t := range w.targets {
		if t.outcome == waiting || t.final {
			continue
		}
		doubt := err
		if doubt == nil {
			doubt = w.staleness(ctx, t)
		}
		if doubt != nil {
			t.outcome, t.note = waiting, "the answer may be out of date: "+doubt.Error()
		}
	}
}

// staleness returns why the view of t, or of something that it owns, is not live.
func (w *waiter) staleness(ctx context.Context, t *target) error {
	s := w.session
	for _, cluster := range s.coverage.GetClusters() {
		if cluster.GetName() == t.key.Cluster && cluster.GetState() != pb.SourceState_SOURCE_STATE_LIVE {
			return errors.New(clusterTrouble(cluster))
		}
	}
	nodes := []*pb.TreeNode{{Health: t.health}}
	broken := func(k *pb.KindCoverage) bool {
		return k.GetState() != pb.SourceState_SOURCE_STATE_LIVE && k.GetObjects() > 0
	}
	if slices.ContainsFunc(s.coverage.GetKinds(), broken) {
		tree, err := s.Get(ctx, t.health.GetRef())
		if err != nil {
			return s.explain(err)
		}
		nodes[0].Children = tree.GetChildren()
	}
	for i := 0; i < len(nodes); i++ {
		nodes = append(nodes, nodes[i].GetChildren()...)
		ref := nodes[i].GetHealth().GetRef()
		if k := s.kinds.exact(groupKind(ref.GetApiVersion(), ref.GetKind())); k != nil {
			if source := k.source(ref.GetCluster(), ref.GetNamespace()); broken(source) {
				return fmt.Errorf("the watch of %s is %s", k.GroupKind, strings.ToLower(stateWord(source.GetState())))
			}
		}
	}
	return nil
}
