package server

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
)

// maxReasonBytes keeps a controller that writes sentences as reasons from bloating a series.
const maxReasonBytes = 128

// writeGauges renders the graph. The graph has one object to a name and one count
// to a scope, so no series repeats.
func (s *Server) writeGauges(w *exposition) {
	graph := s.opts.Graph
	ready := graph.Ready()
	w.family("kubevitals_ready", "Whether the first sync has finished.")
	w.begin().end(one(ready))
	writeCoverage(w, graph.Coverage())
	if !ready {
		return
	}
	owners := graph.List(aggregator.Filter{})
	writeOwners(w, owners)
	writeOwnerLabels(w, owners, s.labels)
	writeUnhealthy(w, slices.DeleteFunc(owners, func(h *aggregator.Health) bool { return h.Phase.Healthy() == health.StatusTrue }))
	writeCensus(w, graph.Census())
	writeRollouts(w, s.rollouts.Named())
}

func one(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

func (w *exposition) scope(scope health.Scope) *exposition {
	return w.begin().label("cluster", scope.Kind.Cluster).label("namespace", scope.Namespace).label("group", scope.Kind.Group).label("kind", scope.Kind.Kind)
}

func (w *exposition) owner(h *aggregator.Health) *exposition {
	return w.scope(h.Summary.Scope).label("name", h.Summary.Name)
}

func writeOwners(w *exposition, owners []*aggregator.Health) {
	w.family("kubevitals_phase", "The phase of a top owner, merged with everything that it owns.")
	for _, h := range owners {
		w.owner(h).label("phase", h.Phase.String()).end(1)
	}
	w.family("kubevitals_resources_healthy", "The status of a top owner's ResourcesHealthy condition.")
	for _, h := range owners {
		w.owner(h).label("status", h.ResourcesHealthy.String()).end(1)
	}
	w.family("kubevitals_state", "A system's own word for where a top owner stands.")
	for _, h := range owners {
		if states := h.Summary.Kind.States; len(states) > 0 && !h.Stale && slices.Contains(states, h.Own().State) {
			w.owner(h).label("state", h.Own().State).end(1)
		}
	}
}

func writeUnhealthy(w *exposition, owners []*aggregator.Health) {
	w.family("kubevitals_phase_since_timestamp_seconds", "When the phase of a top owner that is not healthy began.")
	for _, h := range owners {
		if h.Since != 0 {
			w.owner(h).end(int64(h.Since))
		}
	}
	w.family("kubevitals_cause_info", "The first cause of a top owner that is not healthy.")
	for _, h := range owners {
		if causes, _ := h.Causes(); len(causes) > 0 {
			cause := causes[0]
			w.owner(h).label("reason", clip(cause.Verdict().Reason, maxReasonBytes)).label("cause_kind", cause.Kind.Kind).label("cause_name", cause.Name).end(1)
		}
	}
	flag := func(name, help string, set func(*aggregator.Health) bool) {
		w.family(name, help)
		for _, h := range owners {
			if set(h) {
				w.owner(h).end(1)
			}
		}
	}
	flag("kubevitals_queued", "A top owner that only waits its turn.", func(h *aggregator.Health) bool { return h.Queued })
	flag("kubevitals_relayed", "A top owner whose fault belongs to a nearer one.", func(h *aggregator.Health) bool { return h.Relayed })
	flag("kubevitals_stale", "A top owner whose kind cannot be watched.", func(h *aggregator.Health) bool { return h.Stale })
}

func writeCensus(w *exposition, census []aggregator.Count) {
	w.family("kubevitals_objects", "The number of objects, top owners or not.")
	for _, count := range census {
		for phase, n := range count.Phases {
			if n > 0 {
				w.scope(count.Scope).label("phase", health.Phase(phase).String()).end(int64(n))
			}
		}
	}
}

// stands reports whether answers that rest on a source still hold.
func stands(f aggregator.Freshness) bool {
	return f.State == aggregator.Live || f.State == aggregator.Down && !f.Stale
}

func writeCoverage(w *exposition, clusters []aggregator.ClusterCoverage) {
	// A kind has a watch for each namespace if the service is limited to some.
	type source struct {
		cluster string
		health.GroupKind
	}
	var sources []source
	down, forbidden := map[source]bool{}, map[source]bool{}
	w.family("kubevitals_cluster_up", "Whether answers for a cluster stand.")
	for _, cluster := range clusters {
		w.begin().label("cluster", cluster.Name).end(one(stands(cluster.Freshness)))
		for _, kind := range cluster.Kinds {
			s := source{cluster.Name, kind.Kind.GroupKind}
			wasDown, seen := down[s]
			if !seen {
				sources = append(sources, s)
			}
			down[s] = wasDown || !stands(kind.Freshness)
			if kind.State == aggregator.Forbidden {
				forbidden[s] = true
			}
		}
	}
	series := func(s source) *exposition {
		return w.begin().label("cluster", s.cluster).label("group", s.Group).label("kind", s.Kind)
	}
	w.family("kubevitals_source_up", "Whether answers for a kind stand.")
	for _, s := range sources {
		series(s).end(one(!down[s]))
	}
	w.family("kubevitals_source_forbidden", "A kind that the service may not list or watch.")
	for _, s := range sources {
		if forbidden[s] {
			series(s).end(1)
		}
	}
}

// exportedLabel is an object's label and its name in kubevitals_owner_labels.
type exportedLabel struct{ key, name string }

var notInLabelName = regexp.MustCompile(`[^a-zA-Z0-9]`)

func exportedLabels(keys []string) ([]exportedLabel, error) {
	var labels []exportedLabel
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		name := "label_" + notInLabelName.ReplaceAllString(key, "_")
		if i := slices.IndexFunc(labels, func(l exportedLabel) bool { return l.name == name }); i >= 0 {
			return nil, fmt.Errorf("exportLabels: %q and %q would both be exported as %s", labels[i].key, key, name)
		}
		labels = append(labels, exportedLabel{key, name})
	}
	return labels, nil
}

func writeOwnerLabels(w *exposition, owners []*aggregator.Health, labels []exportedLabel) {
	w.family("kubevitals_owner_labels", "The labels of a top owner that the configuration exports.")
	for _, h := range owners {
		begun := false
		for _, label := range labels {
			if value := h.Summary.Labels.Get(label.key); value != "" {
				if !begun {
					begun = true
					w.owner(h)
				}
				w.label(label.name, value)
			}
		}
		if begun {
			w.end(1)
		}
	}
}
