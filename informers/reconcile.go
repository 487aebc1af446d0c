package informers

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/aggregator/rules/builtin"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// absentLimit is how long a kind may be missing from discovery before it is
// dropped although the server has not said that it is gone.
const absentLimit = time.Minute

// watched is a kind and its sources, one for each namespace.
type watched struct {
	// kind, schema and rules are what judge was last checked against.
	kind   health.Kind
	schema *rule.Schema
	rules  *rules.Set
	judge  *rules.Judge

	sources []*source
	// private marks a kind that is watched only for our own use.
	private bool
	// absent is when discovery first lacked the kind, or zero.
	absent  time.Time
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// reconcile makes the running sources match the last discovery, the CRDs and the rules.
func (s *Set) reconcile(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	served := make(map[health.GroupKind]health.Kind, len(s.found.Kinds))
	for _, kind := range s.found.Kinds {
		kind.Cluster = s.cluster
		served[kind.GroupKind] = kind
	}
	// A gap may bear the name of a kind that has just appeared, so gaps close first.
	s.reportGaps()

	for gk, w := range s.kinds {
		kind, ok := served[gk]
		switch {
		case s.found.groupFailed(gk.Group):
			// What cannot be seen has not gone.
			w.absent, kind = time.Time{}, w.kind
		case ok && kind.Namespaced == w.kind.Namespaced:
			w.absent = time.Time{}
		case s.isGone(w):
			s.drop(w)
			continue
		default:
			kind = w.kind
		}
		s.update(w, kind)
	}
	for gk, kind := range served {
		if s.kinds[gk] != nil || !s.schemasKnown && !isBuiltIn(gk) {
			continue
		}
		if wanted := s.wants(kind); wanted || gk == crdKind {
			s.start(ctx, kind, !wanted)
		}
	}
}

var builtInGroups = builtin.Groups()

// isBuiltIn goes by the group. That of a CRD always has a dot.
func isBuiltIn(gk health.GroupKind) bool {
	return gk == crdKind || gk == apiServiceKind || !strings.Contains(gk.Group, ".") || slices.Contains(builtInGroups, gk.Group)
}

func (s *Set) wants(kind health.Kind) bool {
	return s.selection.Watches(kind) && (kind.Namespaced || s.namespaces[0] == "" || s.selection.names(kind))
}

// isGone is asked of a kind that discovery lacks. A server that is starting
// leaves out kinds that it still has, and dropping one would resolve its
// failures, so the kind's own address must agree.
func (s *Set) isGone(w *watched) bool {
	if w.absent.IsZero() {
		w.absent = time.Now()
		for _, src := range w.sources {
			src.renew()
		}
	}
	disposable, live := true, false
	for _, src := range w.sources {
		disposable = disposable && src.status.disposable()
		live = live || src.status.isLive()
	}
	return disposable || !live && time.Since(w.absent) > absentLimit
}

func (s *Set) start(ctx context.Context, kind health.Kind, private bool) {
	w := &watched{kind: kind, schema: s.definitions.schema(kind), rules: s.rules.Load(), private: private}
	w.judge = w.rules.Judge(kind, w.schema)
	ctx, w.cancel = context.WithCancel(ctx)
	s.kinds[kind.GroupKind] = w

	namespaces := s.namespaces
	if !kind.Namespaced {
		namespaces = []string{""}
	}
	for _, namespace := range namespaces {
		src := s.newSource(w, namespace)
		w.sources = append(w.sources, src)
		w.running.Add(1)
		s.running.Go(func() {
			defer w.running.Done()
			src.run(ctx)
		})
	}
}

func (s *Set) newSource(w *watched, namespace string) *source {
	gk := w.kind.GroupKind
	src := &source{
		link: s.link, log: s.log.With("kind", gk.String(), "namespace", namespace), sink: s.sink,
		namespace: namespace, builtIn: isBuiltIn(gk), wake: newSignal(), missing: s.rediscover.send,
	}
	if w.private {
		src.sink = discard{}
	}
	switch gk {
	case crdKind:
		src.definitions = &s.definitions
		fallthrough
	case apiServiceKind:
		src.changed = s.rediscover.send
	}
	src.wanted.Store(w.judge)
	src.status.sink, src.status.log, src.status.outage = src.sink, src.log, s.currentOutage
	src.status.start(health.Scope{Kind: w.judge.Kind(), Namespace: namespace})
	return src
}

// update has the kind listed again if its objects could now be judged differently.
func (s *Set) update(w *watched, kind health.Kind) {
	set, schema := s.rules.Load(), s.definitions.schema(kind)
	sameKind := reflect.DeepEqual(kind, w.kind)
	if schema == nil && sameKind {
		schema = w.schema // the CRD is on its way out, and its kind will follow
	}
	if sameKind && set == w.rules && schema == w.schema {
		return
	}
	w.kind, w.rules, w.schema = kind, set, schema
	if judge := set.Judge(kind, schema); !sameKind || judge.Fingerprint() != w.judge.Fingerprint() {
		w.judge = judge
		for _, src := range w.sources {
			src.setJudge(judge)
		}
	}
}

func (s *Set) drop(w *watched) {
	w.cancel()
	w.running.Wait()
	delete(s.kinds, w.kind.GroupKind)
	for _, src := range w.sources {
		src.status.abandon()
		if !w.private {
			s.sink.Drop(health.Scope{Kind: w.judge.Kind(), Namespace: src.namespace})
		}
	}
}

// gap is something that should be watched and has no source, shown as Down.
type gap struct {
	kind   *health.Kind
	reason string
}

// reportGaps shows in the coverage each API group that cannot be discovered and
// each included kind that the cluster does not have.
func (s *Set) reportGaps() {
	gaps := map[health.GroupKind]gap{}
	add := func(gk health.GroupKind, version, reason string) {
		if old, ok := gaps[gk]; !ok || version < old.kind.Version {
			gaps[gk] = gap{&health.Kind{Cluster: s.cluster, GroupKind: gk, Version: version}, reason}
		}
	}
	for gv, err := range s.found.Failed {
		if s.selection.mayWatch(gv.Group) {
			add(health.GroupKind{Group: gv.Group}, gv.Version, fmt.Sprintf("the API %s is unavailable: %v", gv, err))
		}
	}
	running := make([]health.Kind, 0, len(s.kinds))
	for _, w := range s.kinds {
		running = append(running, w.kind)
	}
	for _, p := range unmatched(s.selection.include, slices.Concat(s.found.Kinds, running)) {
		if gk := (health.GroupKind{Group: p.group, Kind: p.name}); !s.found.groupFailed(p.group) {
			add(gk, "", fmt.Sprintf("kinds.include names %q, which this cluster does not serve", p))
		}
	}
	for _, p := range unmatched(s.selection.exclude, s.found.Kinds) {
		s.warnOnce(fmt.Sprintf("kinds.exclude names %q, which this cluster does not serve", p))
	}
	if slices.ContainsFunc(s.found.Kinds, func(k health.Kind) bool { return isSecret(k) && s.selection.names(k) }) {
		s.warnOnce("kinds.include names Secrets, which are never watched")
	}

	maps.DeleteFunc(s.gaps, func(gk health.GroupKind, old gap) bool {
		_, open := gaps[gk]
		if !open {
			s.sink.Drop(health.Scope{Kind: old.kind})
		}
		return !open
	})
	for gk, g := range gaps {
		if s.gaps[gk].reason != g.reason {
			s.gaps[gk] = g
			s.warnOnce(g.reason)
			s.sink.SetSource(health.Scope{Kind: g.kind}, aggregator.Down, g.reason)
		}
	}
}

func (s *Set) warnOnce(message string) {
	if !s.warned[message] {
		s.warned[message] = true
		s.log.Warn(message)
	}
}
