package aggregator

import (
	"slices"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// joinOwners links n to the owners that its ownerReferences name, and waits for those not here.
func (c *Cluster) joinOwners(n *node) {
	for reference := range n.summary.Owners.All() {
		uid := reference.UID
		if owner := c.byUID[uid]; owner == nil {
			c.orphans.add(uid, n)
		} else if mayOwn(owner, n) {
			c.link(owner, n, viaReference)
		}
	}
}

// ownerLag is how long after its creation an object may wait for its owner, which
// comes by another watch. Until then it does not flash up as a top owner.
const ownerLag = 3 * time.Second

// awaitsOwner returns until when an object with no owner in the graph waits for one, or zero.
func (c *Cluster) awaitsOwner(s *health.Summary) health.Time {
	now, until := c.graph.now, s.Created.Add(ownerLag)
	if c.whole || until <= now || s.Created > now.Add(ownerLag) {
		return 0
	}
	for reference := range s.Owners.All() {
		if src := c.kinds[reference.GroupKind].sourceOf(s.Namespace); src != nil && src.state == Live {
			return until
		}
	}
	return 0
}

// leaveOwners undoes joinOwners for the summary that n had then.
func (c *Cluster) leaveOwners(n *node, joined *health.Summary) {
	for reference := range joined.Owners.All() {
		c.orphans.remove(reference.UID, n)
	}
	for e := range n.owners {
		c.unlink(e, viaReference)
	}
}

func (c *Cluster) adoptOrphans(owner *node) {
	for child := range c.orphans[owner.summary.UID] {
		if mayOwn(owner, child) {
			c.link(owner, child, viaReference)
		}
	}
	delete(c.orphans, owner.summary.UID)
}

// mayOwn is Kubernetes' own condition: a reference across namespaces counts as absent.
func mayOwn(owner, child *node) bool {
	return owner.summary.Namespace == "" || owner.summary.Namespace == child.summary.Namespace
}

// detach removes every edge of n. Children that still refer to it wait for it again.
func (c *Cluster) detach(n *node) {
	const everyWay = viaReference | viaDeclaration
	for e := range n.owners {
		c.unlink(e, everyWay)
	}
	if n.family == nil {
		return
	}
	for _, e := range slices.Clone(n.family.edges) {
		if e.via&viaReference != 0 {
			c.orphans.add(n.summary.UID, e.child)
		}
		c.unlink(e, everyWay)
	}
	n.family = nil
}

func (c *Cluster) link(owner, child *node, how via) {
	if owner == child {
		return
	}
	for e := range child.owners {
		if e.owner == owner {
			c.setVia(e, e.via|how)
			return
		}
	}
	if owner.family == nil {
		owner.family = &family{particulars: &noParticulars}
	}
	e := &edge{owner: owner, child: child, next: child.up, index: int32(len(owner.family.edges))}
	owner.family.edges = append(owner.family.edges, e)
	child.up = e
	if child.family != nil && owner.up != nil {
		c.suspects = append(c.suspects, owner)
	}
	c.moved = append(c.moved, child)
	c.setVia(e, how)
}

func (c *Cluster) unlink(e *edge, how via) {
	c.setVia(e, e.via&^how)
	if e.via != 0 {
		return
	}
	f := e.owner.family
	last := f.edges[len(f.edges)-1]
	f.edges[e.index], last.index = last, e.index
	f.edges = slices.Delete(f.edges, len(f.edges)-1, len(f.edges))
	place := &e.child.up
	for *place != e {
		place = &(*place).next
	}
	*place = e.next
	if e.looped {
		c.suspects = append(c.suspects, e.owner)
	}
	c.moved = append(c.moved, e.child)
}

func (c *Cluster) setVia(e *edge, how via) {
	if e.via == how {
		return
	}
	// What the family has counted depends on the way, so it is taken back first.
	e.owner.family.observe(e, nil)
	e.via = how
	c.touch(e)
	c.markDirty(e.child)
}

// touch makes the owner look at the child again.
func (c *Cluster) touch(e *edge) {
	e.owner.family.touch(e)
	c.markDirty(e.owner)
}
