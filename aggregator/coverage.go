package aggregator

import (
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Freshness is how current the view of a kind or a cluster is.
type Freshness struct {
	State SourceState
	// Stale is set once it has been Down or Forbidden for StaleAfter, or at once if it was never Live.
	Stale     bool
	Reason    string
	DownSince health.Time
}

// ClusterCoverage describes one cluster and its watches.
type ClusterCoverage struct {
	Name string
	Freshness
	Kinds []KindCoverage
}

// KindCoverage describes the watch of one scope.
type KindCoverage struct {
	health.Scope
	Freshness
	Objects int
}

// Coverage says what is watched and where the graph is blind, in listing order.
func (g *Graph) Coverage() []ClusterCoverage {
	g.mu.RLock()
	defer g.mu.RUnlock()
	now := health.TimeOf(g.clock())
	coverage := make([]ClusterCoverage, len(g.clusters))
	for i, c := range g.clusters {
		kinds := c.kindCoverage()
		coverage[i] = ClusterCoverage{Name: c.name, Freshness: c.freshness(kinds, now), Kinds: kinds}
	}
	return coverage
}

func (c *Cluster) kindCoverage() []KindCoverage {
	var kinds []KindCoverage
	for _, k := range c.kinds {
		for _, src := range k.sources {
			kind := KindCoverage{Scope: src.scope, Freshness: Freshness{src.state, src.blind(), src.reason, src.downSince}}
			for namespace, b := range k.buckets {
				if src.scope.Namespace == "" || src.scope.Namespace == namespace {
					kind.Objects += len(b.nodes)
				}
			}
			kinds = append(kinds, kind)
		}
	}
	slices.SortFunc(kinds, func(a, b KindCoverage) int { return compareScopes(a.Scope, b.Scope) })
	return kinds
}

// freshness takes a cluster for down when it is said to be, or when no watch works.
func (c *Cluster) freshness(kinds []KindCoverage, now health.Time) Freshness {
	switch {
	case c.downReason != "":
		return Freshness{Down, !c.synced || c.downSince.Add(StaleAfter) <= now, c.downReason, c.downSince}
	case !c.synced:
		return Freshness{State: Syncing}
	}
	latest := Freshness{State: Live}
	for _, kind := range kinds {
		if kind.State == Live {
			return Freshness{State: Live}
		}
		if kind.DownSince > latest.DownSince {
			latest = kind.Freshness
		}
	}
	return latest
}
