package aggregator

import "github.com/kubevitals/kubevitals/aggregator/health"

func (c *Cluster) markDirty(n *node) {
	if !n.dirty && !n.gone {
		n.dirty = true
		c.dirty = append(c.dirty, n)
	}
}

// settle does the work that writes have left: edges first, then the answers,
// children before their owners, so that each object is folded once.
func (c *Cluster) settle() {
	if !c.synced {
		return
	}
	for _, n := range drain(&c.relinks) {
		if n.relink = false; !n.gone {
			c.relink(n)
		}
	}
	if len(c.suspects) > 0 {
		c.breakCycles()
	}
	if len(c.moved) > 0 {
		c.measureDepths()
	}
	for depth := c.sortDirty(); depth >= 0; depth-- {
		for _, n := range c.byDepth[depth] {
			if n.dirty = false; !n.gone {
				c.refresh(n)
			}
		}
		reset(&c.byDepth[depth], 64)
		c.sortDirty() // owners, which are all less deep
	}
	c.graph.wakeBy(c.timers.next())
}

// sortDirty files the dirty nodes by depth, and returns the greatest, or -1.
func (c *Cluster) sortDirty() int {
	deepest := -1
	for _, n := range c.dirty {
		for int(n.depth) >= len(c.byDepth) {
			c.byDepth = append(c.byDepth, nil)
		}
		c.byDepth[n.depth] = append(c.byDepth[n.depth], n)
		deepest = max(deepest, int(n.depth))
	}
	reset(&c.dirty, 64)
	return deepest
}

// refresh recomputes one answer. The change climbs only if it matters to an owner.
func (c *Cluster) refresh(n *node) {
	b := c.bucket(n.summary.Scope)
	before := n.health
	after, wake := c.fold(n, b.kind)
	c.timers.set(n, wake)

	changed := before == nil || !sameAnswer(before, after)
	if changed {
		c.date(n, before, after)
	} else {
		after.inherit(before)
	}
	c.publish(n, b, after, changed)

	matters := changed || !sameWeight(before, after)
	for e := range n.owners {
		switch {
		case e.cut || e.owner.depth == MaxDepth:
		case matters || e.owner.summary.Extras().Policy.Reviewer != nil:
			c.touch(e)
		case e.seen == before:
			e.seen = after // lets the old summary go
		}
	}
}

// publish makes h the answer for n; nil is none.
func (c *Cluster) publish(n *node, b *bucket, h *Health, changed bool) {
	before := n.health
	n.health = h
	if !changed {
		return
	}
	b.count(before, -1)
	b.count(h, 1)
	was := facetsOf(before)
	c.graph.all.record(n, was)
	if was.top || h != nil && h.Top {
		c.graph.tops.record(n, was)
	}
}

// date sets the times and the transitions of a changed answer. Times come from
// the objects where they can, so that another process gives the same.
func (c *Cluster) date(n *node, before, h *Health) {
	now := c.graph.now
	if before == nil {
		h.Since = min(firstSince(n, h), now)
		h.HealthySince, h.ResourcesSince = h.Since, h.Since
		c.noteTransition(nil, h)
		return
	}
	h.Since, h.HealthySince, h.ResourcesSince = before.Since, before.HealthySince, before.ResourcesSince
	if h.Phase != before.Phase {
		// Health begins when it is seen: what ended the trouble may be gone without a trace.
		h.Since = now
		if since := h.evidence(); h.Phase.Healthy() != health.StatusTrue && since != 0 && (since >= before.Since || before.Stale) {
			h.Since = min(since, now)
		}
	}
	if h.Phase.Healthy() != before.Phase.Healthy() {
		h.HealthySince = h.Since
	}
	if h.ResourcesHealthy != before.ResourcesHealthy {
		h.ResourcesSince = now
	}
	h.setSteps(before.rolled().steps)
	if h.Phase != before.Phase || h.Own().State != before.Own().State {
		c.noteTransition(before, h)
	}
}

// firstSince is when the phase began for an object that is new to the graph.
func firstSince(n *node, h *Health) health.Time {
	since := max(h.evidence(), h.Summary.Created)
	if h.Phase == health.Running && n.family != nil {
		for _, e := range n.family.edges {
			if e.phase == health.Running {
				since = max(since, e.seen.Since)
			}
		}
	}
	return since
}

// drain empties a work list and returns what it held.
func drain[T any](list *[]T) []T {
	held := *list
	*list = nil
	return held
}

// reset empties a work list, and keeps its room unless a bulk change made that more than usual.
func reset[T any](list *[]T, usual int) {
	if cap(*list) > usual {
		*list = nil
		return
	}
	clear(*list)
	*list = (*list)[:0]
}
