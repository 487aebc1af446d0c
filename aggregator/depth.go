package aggregator

// MaxDepth is the longest chain of owners that health is carried up. An object
// with that many owners above it takes its children for Unknown.
const MaxDepth = 1000

// breakCycles decides which edges above the suspects are left out. Within a
// cycle those are the edges that go against the listing order, so the choice
// does not depend on the order of events, and whatever is wrong in a cycle still
// reaches a top owner. It is Tarjan's algorithm, from children to owners.
func (c *Cluster) breakCycles() {
	type mark struct{ order, low, component int }
	marks := map[*node]*mark{}
	var open []*node
	var visit func(n *node) *mark
	visit = func(n *node) *mark {
		m := &mark{order: len(marks) + 1, low: len(marks) + 1}
		marks[n] = m
		first := len(open)
		open = append(open, n)
		for e := range n.owners {
			above := marks[e.owner]
			if above == nil {
				above = visit(e.owner)
			}
			if above.component == 0 {
				m.low = min(m.low, above.low)
			}
		}
		if m.low == m.order {
			for _, member := range open[first:] {
				marks[member].component = m.order
			}
			open = open[:first]
		}
		return m
	}
	for _, n := range drain(&c.suspects) {
		if marks[n] == nil {
			visit(n)
		}
	}

	for n, m := range marks {
		for e := range n.owners {
			e.looped = marks[e.owner].component == m.component
			if cut := e.looped && CompareRefs(e.owner.summary.Ref, n.summary.Ref) > 0; cut != e.cut {
				e.cut = cut
				c.touch(e)
				c.markDirty(n)
				c.moved = append(c.moved, n)
			}
		}
	}
}

// measureDepths recomputes the depth of the moved nodes and all below them, each once.
func (c *Cluster) measureDepths() {
	var floating []*node
	float := func(n *node) {
		if !n.floating {
			n.floating = true
			floating = append(floating, n)
		}
	}
	for _, n := range drain(&c.moved) {
		float(n)
	}
	for i := 0; i < len(floating); i++ { //nolint:intrange // The list grows on the way.
		if f := floating[i].family; f != nil {
			for _, e := range f.edges {
				float(e.child)
			}
		}
	}
	for _, n := range floating {
		c.measure(n)
	}
}

func (c *Cluster) measure(n *node) uint16 {
	if !n.floating {
		return n.depth
	}
	var depth uint16
	for e := range n.owners {
		if !e.cut {
			depth = min(max(depth, c.measure(e.owner)+1), MaxDepth)
		}
	}
	if n.family != nil && (depth == MaxDepth) != (n.depth == MaxDepth) {
		for _, e := range n.family.edges {
			c.touch(e)
		}
	}
	n.depth, n.floating = depth, false
	return depth
}
