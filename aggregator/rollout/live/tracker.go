package live

import (
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
)

// MaxTargets is the most objects that a rollout may select, and the most missing
// ones that it remembers. One that selects more starts nothing and is never done.
const MaxTargets = 20_000

// Tracker follows one rollout. It is safe for concurrent use.
type Tracker struct {
	graph    *aggregator.Graph
	spec     *spec.Rollout
	strategy rollout.Strategy
	filter   aggregator.Filter

	mu sync.Mutex
	// changes serves only to tell that the selection must be read again.
	changes  *aggregator.Subscription
	coverage uint64
	sources  []source
	records  map[identity]*record
	overflow bool
	changed  chan struct{} // closed, and replaced, when any of the above has changed
}

// identity leaves out the UID: an object that is created again is the same target.
type identity struct {
	cluster         string
	kind            health.GroupKind
	namespace, name string
}

func newTracker(g *aggregator.Graph, s *spec.Rollout) (*Tracker, error) {
	strategy, err := s.Check()
	if err != nil {
		return nil, err
	}
	selector, err := labels.Parse(s.Filter.LabelSelector)
	if err != nil {
		return nil, fmt.Errorf("filter.labelSelector: %w", err)
	}
	t := &Tracker{graph: g, spec: s, strategy: strategy, records: map[identity]*record{}, changed: make(chan struct{})}
	t.filter = aggregator.Filter{
		Clusters: s.Filter.Clusters, Namespaces: s.Filter.Namespaces, Kinds: s.Filter.Kinds, Names: s.Filter.Names,
		Selector: selector, All: s.Filter.All,
	}
	t.changes, err = g.Subscribe(t.filter, "")
	return t, err
}

// Name is the rollout's name in the config file, or "".
func (t *Tracker) Name() string { return t.spec.Name }

func (t *Tracker) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.changes.Close()
}

// look brings the records up to date. The coverage must have been read before
// the objects are, so that a source taken for live has all its objects listed.
func (t *Tracker) look(view coverage) {
	if view.number < t.coverage {
		return
	}
	t.coverage = view.number
	sources := sourcesOf(&t.filter, view.clusters)
	update := t.changes.Next()
	if !update.Snapshot && len(update.Changed)+len(update.Removed) == 0 && slices.EqualFunc(sources, t.sources, sameSource) {
		return
	}
	t.sources = sources
	troubled := slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return s.trouble == "" })

	selected := t.graph.Page(t.filter, health.Ref{}, MaxTargets+1)
	t.overflow = len(selected) > MaxTargets
	now, before := t.graph.Now(), t.records
	t.records = make(map[identity]*record, len(before))
	for _, h := range selected[:min(len(selected), MaxTargets)] {
		s := h.Summary
		id := identity{s.Kind.Cluster, s.Kind.GroupKind, s.Namespace, s.Name}
		r := before[id]
		if r == nil || r.missing || r.health.Summary.UID != s.UID {
			r = &record{}
		}
		trouble := ""
		if i := slices.IndexFunc(troubled, func(s source) bool { return s.holds(id) }); i >= 0 {
			trouble = troubled[i].trouble
		} else if h.Stale {
			trouble = "its kind cannot be watched"
		}
		r.see(h, t.statusOf(h), trouble, now)
		t.records[id] = r
	}
	for id, r := range before {
		if t.records[id] == nil && len(t.records) < len(selected)+MaxTargets {
			r.missing = true
			r.lose("it was deleted, or no longer matches the filter; list it under skip if that is meant", now)
			t.records[id] = r
		}
	}
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *Tracker) revisionOf(s *health.Summary) string {
	if key := t.spec.Revision.Label; key != "" {
		return s.Labels.Get(key)
	}
	return s.Annotations.Get(t.spec.Revision.Annotation)
}

func (t *Tracker) statusOf(h *aggregator.Health) rollout.Status {
	switch s := h.Summary; {
	case t.revisionOf(s) != t.spec.Revision.Value:
		return rollout.ToApply
	case s.ObservedGeneration < s.Generation:
		return rollout.Progressing
	case h.Phase.Healthy() == health.StatusTrue:
		return rollout.Succeeded
	case h.Phase == health.Failed:
		return rollout.Failed
	default:
		return rollout.Progressing
	}
}
