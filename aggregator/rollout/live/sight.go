package live

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
)

// coverage is the graph's, numbered so that a tracker never goes back to an older one.
type coverage struct {
	number   uint64
	clusters []aggregator.ClusterCoverage
}

var coverageCount atomic.Uint64

func readCoverage(g *aggregator.Graph) coverage {
	return coverage{coverageCount.Add(1), g.Coverage()}
}

// source is a place where targets could be: a kind in a namespace or in all of
// them, or, where Kind has only a Cluster, whatever is in that cluster.
type source struct {
	health.Scope
	// trouble says why it cannot be seen now, and is empty if it can. A watch that
	// has only just broken counts: a soak must not end on what was true before.
	trouble string
}

func sameSource(a, b source) bool {
	return a.trouble == b.trouble && a.Namespace == b.Namespace && a.Kind.Cluster == b.Kind.Cluster && a.Kind.GroupKind == b.Kind.GroupKind
}

func (s source) holds(id identity) bool {
	return s.Kind.Cluster == id.cluster && (s.Kind.Kind == "" || s.Kind.GroupKind == id.kind) && (s.Namespace == "" || s.Namespace == id.namespace)
}

func troubleOf(f aggregator.Freshness) string {
	if f.State == aggregator.Live {
		return ""
	}
	return cmp.Or(f.Reason, "it has not synced")
}

// sourcesOf lists where a filter's targets could be, each cluster before its kinds.
func sourcesOf(filter *aggregator.Filter, clusters []aggregator.ClusterCoverage) []source {
	var sources []source
	for _, cluster := range clusters {
		if len(filter.Clusters) > 0 && !slices.Contains(filter.Clusters, cluster.Name) {
			continue
		}
		if trouble := troubleOf(cluster.Freshness); trouble != "" {
			sources = append(sources, source{health.Scope{Kind: &health.Kind{Cluster: cluster.Name}}, trouble})
		}
		for _, kind := range cluster.Kinds {
			if selectsKind(filter, kind.Kind) || kind.Kind.Kind == "" && selectsGroup(filter, kind.Kind.Group, clusters) {
				sources = append(sources, source{kind.Scope, troubleOf(kind.Freshness)})
			}
		}
	}
	if len(filter.Namespaces) == 0 {
		return sources
	}
	return slices.DeleteFunc(sources, func(s source) bool { return s.Namespace != "" && !slices.Contains(filter.Namespaces, s.Namespace) })
}

func selectsKind(filter *aggregator.Filter, kind *health.Kind) bool {
	return slices.ContainsFunc(filter.Kinds, kind.Is)
}

// selectsGroup reports whether an API group that one cluster could not discover
// has a selected kind in another.
func selectsGroup(filter *aggregator.Filter, group string, clusters []aggregator.ClusterCoverage) bool {
	return slices.ContainsFunc(clusters, func(cluster aggregator.ClusterCoverage) bool {
		return slices.ContainsFunc(cluster.Kinds, func(kind aggregator.KindCoverage) bool {
			return kind.Kind.Group == group && selectsKind(filter, kind.Kind)
		})
	})
}

// hidden reports whether a reader may not list some of what the filter selects
// from the source. It goes by rights alone, so it tells nothing of what is there.
func (s source) hidden(filter *aggregator.Filter, visible func(health.Scope) bool) bool {
	if s.Namespace != "" || len(filter.Namespaces) == 0 {
		return !visible(s.Scope)
	}
	hidden := false
	for _, namespace := range filter.Namespaces {
		// Every one is asked, so that they are reviewed together.
		hidden = !visible(health.Scope{Kind: s.Kind, Namespace: namespace}) || hidden
	}
	return hidden
}
