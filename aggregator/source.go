package aggregator

import (
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// StaleAfter is how long a watch may be down before its objects are stale.
const StaleAfter = 30 * time.Second

// SourceState is how a watch is doing.
type SourceState uint8

// The states of a watch.
const (
	// Syncing is a first list under way. It is ignored once the watch has had another state.
	Syncing SourceState = iota
	// Live is a watch that has caught up.
	Live
	// Down is a watch that broke or never came up.
	Down
	// Forbidden is Down for lack of rights.
	Forbidden
)

// source is the watch of one scope.
type source struct {
	scope     health.Scope
	state     SourceState
	reason    string
	downSince health.Time // set while Down or Forbidden
	synced    bool        // has been Live
	stale     bool
}

// blind reports whether the scope is known to be out of sight.
func (s *source) blind() bool { return s != nil && s.downSince != 0 && (s.stale || !s.synced) }

// pause holds back a clock while the watch is down: what it last showed may have been mended.
func (s *source) pause(now health.Time) health.Time {
	if s == nil || !s.synced {
		return now
	}
	return health.Earliest(now, s.downSince)
}

// SetSource reports on the watch of a scope. While it is Down or Forbidden no
// grace runs out, and after StaleAfter its objects are stale.
func (c *Cluster) SetSource(scope health.Scope, state SourceState, reason string) {
	c.write(func() { c.setState(c.source(scope), state, reason) })
}

func (c *Cluster) source(scope health.Scope) *source {
	k := c.kind(scope.Kind.GroupKind)
	k.Kind = scope.Kind
	src := k.sources[scope.Namespace]
	if src == nil {
		src = &source{}
		k.sources[scope.Namespace] = src
	}
	src.scope = scope
	return src
}

// sourceOf returns the watch that covers a namespace, or nil.
func (k *kindState) sourceOf(namespace string) *source {
	if k == nil {
		return nil
	}
	if src := k.sources[""]; src != nil {
		return src
	}
	return k.sources[namespace]
}

// wouldSee reports whether an object of a kind would be in the graph if it existed.
func (c *Cluster) wouldSee(k *kindState, namespace string) bool {
	if c.whole {
		return k.GroupKind != health.GroupKind{Kind: "Secret"}
	}
	src := k.sourceOf(namespace)
	return src != nil && src.synced
}

func (c *Cluster) setState(src *source, state SourceState, reason string) {
	if state == Syncing {
		return
	}
	before := *src
	src.state, src.reason = state, reason
	if state == Live {
		src.downSince, src.synced, src.stale = 0, true, false
	} else if src.downSince == 0 {
		src.downSince = c.graph.now
		c.graph.wakeBy(src.downSince.Add(StaleAfter))
	}
	// A watch that has only just broken changes no answer yet.
	if state == Live && before.state != Live || src.blind() != before.blind() {
		c.sourceChanged(src)
	}
}

func (c *Cluster) dropSource(scope health.Scope) {
	k := c.kinds[scope.Kind.GroupKind]
	if k == nil || k.sources[scope.Namespace] == nil {
		return
	}
	c.sourceChanged(k.sources[scope.Namespace])
	delete(k.sources, scope.Namespace)
	c.forgetKind(k)
}

// sourceChanged revisits a scope's objects, and the owners that look for children there.
func (c *Cluster) sourceChanged(src *source) {
	changed := c.kinds[src.scope.Kind.GroupKind]
	for n := range c.nodesIn(src.scope) {
		c.markDirty(n)
	}
	for _, owners := range changed.wanted {
		c.relinkAll(owners)
	}
	for _, k := range c.kinds {
		for _, expected := range k.expected {
			if expected == changed.GroupKind {
				for n := range c.nodesIn(health.Scope{Kind: k.Kind}) {
					c.markDirty(n)
				}
			}
		}
	}
}

// eachFading calls visit for each watch that is down but not yet stale, with the time that it will be.
func (c *Cluster) eachFading(visit func(src *source, staleAt health.Time)) {
	for _, k := range c.kinds {
		for _, src := range k.sources {
			if src.downSince != 0 && !src.stale {
				visit(src, src.downSince.Add(StaleAfter))
			}
		}
	}
}

func (c *Cluster) expireSources() {
	c.eachFading(func(src *source, staleAt health.Time) {
		if staleAt <= c.graph.now {
			src.stale = true
			c.sourceChanged(src)
		}
	})
}

func (c *Cluster) nextStale() (next health.Time) {
	c.eachFading(func(_ *source, staleAt health.Time) { next = health.Earliest(next, staleAt) })
	return next
}

// sight reports whether n is known to own a kind that cannot be watched, and
// the time up to which its children can be judged.
func (c *Cluster) sight(n *node, now health.Time) (blind bool, until health.Time) {
	until = now
	look := func(src *source) {
		blind = blind || src.blind()
		until = src.pause(until)
	}
	policy := &n.summary.Extras().Policy
	for kind := range expectedKinds(policy) {
		look(c.kinds[kind].sourceOf(n.summary.Namespace))
	}
	if len(policy.Children) > 0 {
		for _, scope := range c.declared[n].scopes {
			look(c.kinds[scope.Kind.GroupKind].sourceOf(scope.Namespace))
		}
	}
	return blind, until
}
