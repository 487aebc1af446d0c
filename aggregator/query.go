package aggregator

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// List returns the answers that match a filter, in the order of CompareRefs.
// With Names and All it is how to find one object.
func (g *Graph) List(filter Filter) []*Health { return g.Page(filter, health.Ref{}, math.MaxInt) }

// Page returns the first limit answers of List that come after a ref, of whose
// Kind it reads only Cluster and GroupKind. The zero ref is before all.
func (g *Graph) Page(filter Filter, after health.Ref, limit int) []*Health {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.page(&filter, after, limit)
}

func (g *Graph) page(filter *Filter, after health.Ref, limit int) []*Health {
	var page []*Health
	names := slices.Compact(slices.Sorted(slices.Values(filter.Names)))
	for _, c := range g.clusters {
		if !c.synced || after.Kind != nil && c.name < after.Kind.Cluster {
			continue
		}
		buckets, resumes := c.buckets, after.Kind != nil && c.name == after.Kind.Cluster
		if resumes {
			buckets = buckets[c.bucketPosition(after.Scope):]
		}
		for _, b := range buckets {
			if !filter.All && b.tops == 0 || !filter.MatchesScope(b.scope()) {
				continue
			}
			nodes := b.named(names)
			if resumes && compareScopes(b.scope(), after.Scope) == 0 {
				nodes = nodes[sort.Search(len(nodes), func(i int) bool { return nodes[i].summary.Name > after.Name }):]
			}
			for _, n := range nodes {
				if len(page) >= limit {
					return page
				}
				if filter.matchesFacets(facetsOf(n.health)) {
					page = append(page, n.health)
				}
			}
		}
	}
	return page
}

// named returns the nodes with the given sorted names, or all if none is given.
func (b *bucket) named(names []string) []*node {
	if len(names) == 0 {
		return b.nodes
	}
	var nodes []*node
	for _, name := range names {
		if _, n := b.position(name); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// FindUID returns the answers for a UID: at most one for each cluster.
func (g *Graph) FindUID(uid string) []*Health {
	g.mu.RLock()
	defer g.mu.RUnlock()
	var found []*Health
	for _, c := range g.clusters {
		if n := c.byUID[uid]; n != nil && n.health != nil {
			found = append(found, n.health)
		}
	}
	return found
}

// Child is an owned object as its owner sees it.
type Child struct {
	*Health
	// Counted is false for history and whatever else does not count.
	Counted bool
}

// CompareChildren orders children worst first, with those that do not count last.
func CompareChildren(a, b Child) int {
	if a.Counted != b.Counted {
		if a.Counted {
			return -1
		}
		return 1
	}
	if order := cmp.Compare(b.Phase, a.Phase); order != 0 {
		return order
	}
	return CompareRefs(a.Summary.Ref, b.Summary.Ref)
}

// Children returns what an object owns, in no order. Edges that close a cycle
// are left out. A declared child that does not exist is there, with no UID.
func (g *Graph) Children(ref health.Ref) []Child {
	g.mu.RLock()
	defer g.mu.RUnlock()
	c := g.Cluster(ref.Kind.Cluster)
	if c == nil {
		return nil
	}
	n := c.find(ref.Kind.GroupKind, ref.Namespace, ref.Name)
	if n == nil || n.family == nil || n.summary.UID != ref.UID {
		return nil
	}
	children := make([]Child, 0, len(n.family.edges))
	for _, e := range n.family.edges {
		if e.seen != nil {
			children = append(children, Child{e.seen, e.phase != 0})
		}
	}
	return children
}

// Census counts all objects by scope and phase, in listing order.
func (g *Graph) Census() []Count {
	g.mu.RLock()
	defer g.mu.RUnlock()
	var census []Count
	for _, c := range g.clusters {
		if c.synced {
			census = slices.Grow(census, len(c.buckets))
			for _, b := range c.buckets {
				census = append(census, Count{b.scope(), b.phases})
			}
		}
	}
	return census
}
