package aggregator

import (
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Cluster is the writing side of one cluster's part of the graph. Its methods
// may be called from any goroutine. Nothing is visible to readers before Synced.
type Cluster struct {
	graph *Graph
	name  string

	synced     bool
	announced  bool // the first objects, which have made no transition, are settled
	whole      bool // the objects are all there is, whatever sources say
	downReason string
	downSince  health.Time

	byUID   map[string]*node
	kinds   map[health.GroupKind]*kindState
	buckets []*bucket // in listing order

	orphans   index[string] // children by the UID of an owner that is not here
	declared  map[*node]*declaration
	selectors selectorIndex

	// Work for settle, in the order that it is done.
	relinks  []*node // owners whose declared children may have changed
	suspects []*node // owners that may have joined or left a cycle
	moved    []*node // children whose depth may have changed
	dirty    []*node
	byDepth  [][]*node

	timers timerHeap
}

func newCluster(g *Graph, name string) *Cluster {
	return &Cluster{
		graph:    g,
		name:     name,
		byUID:    map[string]*node{},
		kinds:    map[health.GroupKind]*kindState{},
		declared: map[*node]*declaration{},
	}
}

// Awaited reports whether somebody waits for the next change: a subscription is
// open, or nothing can be served yet.
func (c *Cluster) Awaited() bool { return c.graph.subscriptions.Load() > 0 || !c.graph.Ready() }

// Put adds or updates an object. One with a new UID replaces its namesake.
func (c *Cluster) Put(s *health.Summary) {
	c.write(func() { c.put(s) })
}

// Delete removes an object, unless its name has since passed to another UID.
func (c *Cluster) Delete(s *health.Summary) {
	c.write(func() {
		if n := c.find(s.Kind.GroupKind, s.Namespace, s.Name); n != nil && n.summary.UID == s.UID {
			c.remove(n)
		}
	})
}

// Replace makes summaries the only objects of a scope, and the scope Live, in
// one step. Objects that did not change produce no update.
func (c *Cluster) Replace(scope health.Scope, summaries []*health.Summary) {
	summaries = inListingOrder(summaries)
	c.write(func() {
		src := c.source(scope)
		old := slices.Collect(c.nodesIn(scope))
		for _, n := range old {
			n.unlisted = true
		}
		for _, s := range summaries {
			c.put(s).unlisted = false
		}
		for _, n := range slices.Backward(old) {
			if n.unlisted && !n.gone {
				c.remove(n)
			}
		}
		c.setState(src, Live, "")
	})
}

// inListingOrder makes filling a bucket a matter of appending.
func inListingOrder(summaries []*health.Summary) []*health.Summary {
	order := func(a, b *health.Summary) int { return CompareRefs(a.Ref, b.Ref) }
	if slices.IsSortedFunc(summaries, order) {
		return summaries
	}
	summaries = slices.Clone(summaries)
	slices.SortFunc(summaries, order)
	return summaries
}

// Drop removes a scope and its objects: the kind no longer exists.
func (c *Cluster) Drop(scope health.Scope) {
	c.write(func() {
		for _, n := range slices.Backward(slices.Collect(c.nodesIn(scope))) {
			c.remove(n)
		}
		c.dropSource(scope)
	})
}

// Synced says that every kind found at first has synced or failed, and makes
// the cluster's objects visible, all at once.
func (c *Cluster) Synced() {
	c.write(func() {
		c.synced = true
		c.settle()
		c.announced = true
		c.graph.checkReady()
	})
}

// SetDown says why the cluster cannot be reached, or with "" that it can again.
func (c *Cluster) SetDown(reason string) {
	c.write(func() {
		if c.downReason == "" {
			c.downSince = c.graph.now
		}
		c.downReason = reason
		c.graph.checkReady()
	})
}

func (c *Cluster) write(change func()) {
	c.graph.lock()
	defer c.graph.unlock()
	change()
	c.settle()
}

func (c *Cluster) put(s *health.Summary) *node {
	n := c.byUID[s.UID]
	if n != nil && CompareRefs(n.summary.Ref, s.Ref) == 0 {
		c.byUID[s.UID] = n // The key is a string of the summary: renewing it lets the old one go.
	} else if n = c.find(s.Kind.GroupKind, s.Namespace, s.Name); n == nil {
		return c.add(s)
	} else if n.summary.UID != s.UID {
		c.remove(n)
		return c.add(s)
	}
	old := n.summary
	n.summary = s
	if !old.Owners.Equal(s.Owners) {
		c.leaveOwners(n, old)
		c.joinOwners(n)
	}
	if old.Kind != s.Kind && n.family != nil {
		for _, e := range n.family.edges {
			c.markDirty(e.child) // its answer names this owner's version
		}
	}
	if !old.Labels.Equal(s.Labels) {
		c.relabel(n, old.Labels, s.Labels)
	}
	if old.Extra != s.Extra {
		c.kind(s.Kind.GroupKind).noteExpected(s.Extra)
		if !sameDeclarations(&old.Extras().Policy, &s.Extras().Policy) {
			c.markRelink(n)
		}
	}
	c.markDirty(n)
	return n
}

func (c *Cluster) add(s *health.Summary) *node {
	n, b := &node{summary: s}, c.bucket(s.Scope)
	at, _ := b.position(s.Name)
	b.nodes = slices.Insert(b.nodes, at, n)
	b.kind.noteExpected(s.Extra)
	if c.byUID[s.UID] == nil {
		c.byUID[s.UID] = n
		c.adoptOrphans(n)
	}
	c.joinOwners(n)
	c.relabel(n, health.Labels{}, s.Labels)
	c.relinkAll(b.kind.wanted[objectName{s.Namespace, s.Name}])
	if policy := &s.Extras().Policy; len(policy.Children)+len(policy.Selectors) > 0 {
		c.markRelink(n)
	}
	c.markDirty(n)
	return n
}

func (c *Cluster) remove(n *node) {
	s := n.summary
	b := c.bucket(s.Scope)
	n.gone = true
	c.leaveOwners(n, s)
	c.relabel(n, s.Labels, health.Labels{})
	c.relinkAll(b.kind.wanted[objectName{s.Namespace, s.Name}])
	c.undeclare(n)
	c.detach(n)
	if c.byUID[s.UID] == n {
		delete(c.byUID, s.UID)
	}
	c.timers.set(n, 0)
	if n.health != nil {
		c.publish(n, b, nil, true)
	}
	c.removeFromBucket(b, n)
}
