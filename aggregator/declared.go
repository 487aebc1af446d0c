package aggregator

import (
	"slices"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// declaration records where an owner with declared children is indexed.
type declaration struct {
	children []wantedChild
	labels   []health.Label
	// scopes are those of the named children, each once.
	scopes []health.Scope
}

type wantedChild struct {
	kind *kindState
	objectName
}

// selectorIndex joins objects and the owners that select them, by each selector's first label.
type selectorIndex struct {
	keys      []string // the only labels that objects are indexed by
	owners    index[health.Label]
	labelling index[health.Label]
}

func sameDeclarations(a, b *health.Policy) bool {
	return slices.Equal(a.Children, b.Children) && slices.EqualFunc(a.Selectors, b.Selectors, func(a, b health.Selector) bool {
		return a.GroupKind == b.GroupKind && a.Namespace == b.Namespace && slices.Equal(a.Labels, b.Labels)
	})
}

func (c *Cluster) markRelink(n *node) {
	if !n.relink {
		n.relink = true
		c.relinks = append(c.relinks, n)
	}
}

func (c *Cluster) relinkAll(owners nodeSet) {
	for owner := range owners {
		c.markRelink(owner)
	}
}

func (c *Cluster) relabel(n *node, before, after health.Labels) {
	for _, key := range c.selectors.keys {
		if value, found := before.Lookup(key); found {
			label := health.Label{Key: key, Value: value}
			c.selectors.labelling.remove(label, n)
			c.relinkAll(c.selectors.owners[label])
		}
		if value, found := after.Lookup(key); found {
			label := health.Label{Key: key, Value: value}
			c.selectors.labelling.add(label, n)
			c.relinkAll(c.selectors.owners[label])
		}
	}
}

func (c *Cluster) indexLabel(key string) {
	if slices.Contains(c.selectors.keys, key) {
		return
	}
	c.selectors.keys = append(c.selectors.keys, key)
	for _, b := range c.buckets {
		for _, n := range b.nodes {
			if value, found := n.summary.Labels.Lookup(key); found {
				c.selectors.labelling.add(health.Label{Key: key, Value: value}, n)
			}
		}
	}
}

func (c *Cluster) undeclare(owner *node) {
	d := c.declared[owner]
	if d == nil {
		return
	}
	delete(c.declared, owner)
	for _, child := range d.children {
		child.kind.wanted.remove(child.objectName, owner)
		c.forgetKind(child.kind)
	}
	for _, label := range d.labels {
		c.selectors.owners.remove(label, owner)
	}
}

// relink makes an owner's declared edges those that its policy asks for now.
func (c *Cluster) relink(owner *node) {
	c.undeclare(owner)
	d, wanted := &declaration{}, nodeSet{}
	policy := &owner.summary.Extras().Policy
	c.findNamed(owner, policy.Children, d, wanted)
	for _, selector := range policy.Selectors {
		c.findSelected(owner, selector, d, wanted)
	}
	if len(d.children)+len(d.labels) > 0 {
		c.declared[owner] = d
	}

	if owner.family != nil {
		for _, e := range slices.Clone(owner.family.edges) {
			if _, keep := wanted[e.child]; !keep {
				c.unlink(e, viaDeclaration)
			} else if e.via&viaDeclaration != 0 {
				delete(wanted, e.child)
			}
		}
	}
	for child := range wanted {
		c.link(owner, child, viaDeclaration)
	}
	c.markDirty(owner)
}

func (c *Cluster) findNamed(owner *node, children []health.Child, d *declaration, wanted nodeSet) {
	seen := make(map[health.Child]bool, len(children))
	for _, child := range children {
		k := c.kind(child.GroupKind)
		known := len(k.sources)+len(k.buckets) > 0
		if known && !k.Namespaced {
			child.Namespace = ""
		} else if known && child.Namespace == "" {
			child.Namespace = owner.summary.Namespace
		}
		if seen[child] {
			continue
		}
		seen[child] = true

		name := objectName{child.Namespace, child.Name}
		k.wanted.add(name, owner)
		d.children = append(d.children, wantedChild{k, name})
		scope := health.Scope{Kind: k.Kind, Namespace: child.Namespace}
		if !slices.Contains(d.scopes, scope) {
			d.scopes = append(d.scopes, scope)
		}

		ref := health.Ref{Scope: scope, Name: child.Name}
		if child.Uncreated {
			wanted[absent(ref, uncreated)] = struct{}{}
		} else if n := c.find(child.GroupKind, child.Namespace, child.Name); n != nil {
			wanted[n] = struct{}{}
		} else if !child.Optional && c.wouldSee(k, child.Namespace) {
			wanted[absent(ref, notFound)] = struct{}{}
		}
	}
}

func (c *Cluster) findSelected(owner *node, selector health.Selector, d *declaration, wanted nodeSet) {
	if len(selector.Labels) == 0 {
		return
	}
	first := selector.Labels[0]
	c.indexLabel(first.Key)
	c.selectors.owners.add(first, owner)
	d.labels = append(d.labels, first)
	for n := range c.selectors.labelling[first] {
		if selects(selector, n.summary) {
			wanted[n] = struct{}{}
		}
	}
}

func selects(selector health.Selector, s *health.Summary) bool {
	if selector.Kind != "" && selector.GroupKind != s.Kind.GroupKind ||
		selector.Namespace != "" && selector.Namespace != s.Namespace {
		return false
	}
	return !slices.ContainsFunc(selector.Labels, func(label health.Label) bool {
		value, found := s.Labels.Lookup(label.Key)
		return !found || value != label.Value
	})
}

var (
	notFound  = unique.Make(health.Verdict{Phase: health.Unknown, Reason: "NotFound", Message: "its owner lists it, but it does not exist"})
	uncreated = unique.Make(health.Verdict{Phase: health.Unknown, Reason: "NotCreated", Message: "its owner has not created it"})
)

// absent returns a stand-in for a declared child. Only its owner knows of it.
func absent(ref health.Ref, why unique.Handle[health.Verdict]) *node {
	s := &health.Summary{Ref: ref, Stage: health.Stage{Verdict: why}}
	return &node{summary: s, health: standIn(s, s.Stage), gone: true}
}
