package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/clients"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const (
	// discoveryGrace is how long a service gets to start watching a kind that was just installed.
	discoveryGrace = 30 * time.Second
	// typoGrace is the same for a kind on the command line, which is more likely misspelt.
	typoGrace = 2 * time.Second
	// maxFilterNames keeps a filter within the service's limits. With more, it is left wider.
	maxFilterNames = 500
)

// aim turns what was asked for into targets and a filter that covers them.
func (w *waiter) aim(ctx context.Context, conn *connection, q *query, targets []*target) error {
	s := w.session
	if err := w.chooseClusters(ctx, conn); err != nil {
		return err
	}
	w.awaitKinds(ctx, q.kindWords())
	if err := q.resolve(s); err != nil {
		return err
	}
	if w.Selector != "" || w.All {
		w.query, w.filter = q, q.filter
		warnings, err := q.blindSpots(s)
		for _, warning := range warnings {
			warn(w.progress.out, warning)
		}
		return err
	}
	for i, op := range q.operands {
		kinds := q.kinds[i]
		if len(kinds) > 1 {
			return fmt.Errorf("%q is ambiguous: write %s or %s", op.kind, s.kinds.word(kinds[0].GroupKind), s.kinds.word(kinds[1].GroupKind))
		}
		targets = append(targets, &target{key: clients.Key{Namespace: q.namespace, Group: kinds[0].Group, Kind: kinds[0].Kind, Name: op.name}})
	}
	if len(s.clusters) > 1 && slices.ContainsFunc(targets, func(t *target) bool { return t.applied }) {
		return errors.New("the input is from one cluster; name it with one --context")
	}

	// The filter names no kind, because one may not have been discovered yet.
	w.filter = &pb.Filter{Clusters: s.clusters, All: true}
	everywhere := false
	for _, t := range targets {
		w.filter.Names, w.filter.Namespaces = append(w.filter.Names, t.key.Name), append(w.filter.Namespaces, t.key.Namespace)
		if k := s.kinds.exact(t.groupKind()); k == nil || !k.namespaced {
			everywhere = true
		}
		for _, cluster := range s.clusters {
			each := *t
			each.key.Cluster = cluster
			w.targets = append(w.targets, &each)
		}
	}
	if w.filter.Names = distinct(w.filter.Names); len(w.filter.Names) > maxFilterNames {
		w.filter.Names = nil
	}
	if w.filter.Namespaces = distinct(w.filter.Namespaces); everywhere || len(w.filter.Namespaces) > maxFilterNames {
		w.filter.Namespaces = nil
	}
	return nil
}

// awaitKinds gives a service a moment to find a kind that came with the same apply.
func (w *waiter) awaitKinds(ctx context.Context, words []string) {
	unknown := func(word string) bool {
		_, err := w.session.kinds.resolve(word)
		return err != nil
	}
	for start := time.Now(); slices.ContainsFunc(words, unknown) && time.Since(start) < typoGrace; {
		if time.Sleep(minStep); w.session.refresh(ctx, w.contexts) != nil {
			return
		}
	}
}

// chooseClusters keeps a namesake in another of the service's clusters from deciding the wait.
func (w *waiter) chooseClusters(ctx context.Context, conn *connection) error {
	s := w.session
	if len(s.clusters) <= 1 || len(w.contexts) > 0 {
		return nil
	}
	config, _ := conn.kubeconfig().RawConfig()
	if !slices.Contains(s.clusters, config.CurrentContext) {
		return fmt.Errorf("the service watches several clusters; choose with --context: %s", strings.Join(s.clusters, ", "))
	}
	w.contexts = []string{config.CurrentContext}
	return s.refresh(ctx, w.contexts)
}

// locate finds the watch that will see t. It is an error if there can be none.
func (w *waiter) locate(t *target) error {
	k := w.session.kinds.exact(t.groupKind())
	var source *pb.KindCoverage
	if k != nil {
		if !k.namespaced {
			t.key.Namespace = ""
		}
		source = k.source(t.key.Cluster, t.key.Namespace)
	}
	forbidden := source.GetState() == pb.SourceState_SOURCE_STATE_FORBIDDEN
	switch {
	case source != nil && !forbidden:
		t.located = true
	case t.statusless || t.applied && source.GetBasis() == pb.Basis_BASIS_EXISTENCE:
		t.outcome, t.final, t.note = passed, true, "not watched, and has no health to wait for"
	case forbidden:
		return fmt.Errorf("cannot wait for %s: %s", w.name(t), oneLine(source.GetReason()))
	case k != nil:
		return fmt.Errorf("cannot wait for %s: the service does not watch it there, or you may not see it", w.name(t))
	case builtIn(t.key.Group):
		return unknownKindError{t.groupKind().String(), w.session.kinds.suggest(strings.ToLower(t.key.Kind))}
	case t.applied && time.Since(w.progress.start) > discoveryGrace:
		return fmt.Errorf("cannot wait for %s: the kind %s is not watched, or you may not see it", w.name(t), t.groupKind())
	default:
		t.note = fmt.Sprintf("the kind %s is not known yet", t.groupKind())
	}
	return nil
}

// confirm learns from the API server which object, at which generation, an answer
// must be about: a service may lag behind a write that has already returned.
func (w *waiter) confirm(ctx context.Context, t *target) error {
	ref := t.health.GetRef()
	current, err := pb.NewHealthServiceClient(w.session.Conn()).GetGeneration(ctx, &pb.GetGenerationRequest{Ref: ref})
	switch status.Code(err) {
	case codes.OK, codes.NotFound:
	case codes.Unimplemented:
		// With no API server behind it, the service has nothing to lag behind.
		current = &pb.GetGenerationResponse{Uid: ref.GetUid()}
	default:
		return err
	}
	switch {
	case !t.applied:
		t.uid, t.generation = current.GetUid(), current.GetGeneration()
	case t.uid == current.GetUid():
		// The input may be an export that was edited and applied, and so be behind.
		t.generation = max(t.generation, current.GetGeneration())
	}
	t.confirmed, t.reactBy = ref.GetUid(), time.Now().Add(health.ReactionTime-current.GetSinceEdit().AsDuration())
	return nil
}
