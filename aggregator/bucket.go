package aggregator

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// kindState is what a cluster knows of one kind.
type kindState struct {
	*health.Kind // the latest description; for a kind that is only declared, just its name
	sources      map[string]*source
	buckets      map[string]*bucket
	// wanted holds the owners that declare a child of this kind, by its name.
	wanted index[objectName]
	// expected lists the kinds that objects of this kind have said they own.
	expected []health.GroupKind
}

type objectName struct{ namespace, name string }

func (k *kindState) noteExpected(extra *health.Extra) {
	if extra == nil {
		return
	}
	for kind := range expectedKinds(&extra.Policy) {
		if !slices.Contains(k.expected, kind) {
			k.expected = append(k.expected, kind)
		}
	}
}

// expectedKinds yields the kinds that an owner is known to own, apart from children that it names.
func expectedKinds(policy *health.Policy) iter.Seq[health.GroupKind] {
	return func(yield func(health.GroupKind) bool) {
		for _, kind := range policy.Expects {
			if !yield(kind) {
				return
			}
		}
		for _, selector := range policy.Selectors {
			if selector.Kind != "" && !yield(selector.GroupKind) {
				return
			}
		}
	}
}

// bucket holds the objects of one kind in one namespace.
type bucket struct {
	kind      *kindState
	namespace string
	nodes     []*node // by name; a map would cost six times the memory
	phases    PhaseCounts
	tops      int
}

func (b *bucket) scope() health.Scope { return health.Scope{Kind: b.kind.Kind, Namespace: b.namespace} }

// position returns where a name is or belongs, and its node if it is there.
func (b *bucket) position(name string) (int, *node) {
	if last := len(b.nodes) - 1; last < 0 || b.nodes[last].summary.Name < name {
		return last + 1, nil // as throughout a list
	}
	at, found := slices.BinarySearchFunc(b.nodes, name, func(n *node, name string) int { return strings.Compare(n.summary.Name, name) })
	if !found {
		return at, nil
	}
	return at, b.nodes[at]
}

func (b *bucket) count(h *Health, delta int) {
	if h == nil {
		return
	}
	b.phases[h.Phase] += int32(delta)
	if h.Top {
		b.tops += delta
	}
}

func (c *Cluster) kind(name health.GroupKind) *kindState {
	k := c.kinds[name]
	if k == nil {
		k = &kindState{
			Kind:    &health.Kind{Cluster: c.name, GroupKind: name},
			sources: map[string]*source{},
			buckets: map[string]*bucket{},
		}
		c.kinds[name] = k
	}
	return k
}

// forgetKind lets go of a kind that nothing refers to any more.
func (c *Cluster) forgetKind(k *kindState) {
	if len(k.sources)+len(k.buckets)+len(k.wanted) == 0 {
		delete(c.kinds, k.GroupKind)
	}
}

func (c *Cluster) bucket(scope health.Scope) *bucket {
	k := c.kind(scope.Kind.GroupKind)
	b := k.buckets[scope.Namespace]
	if b == nil {
		if len(k.sources) == 0 {
			k.Kind = scope.Kind
		}
		b = &bucket{kind: k, namespace: scope.Namespace}
		k.buckets[scope.Namespace] = b
		c.buckets = slices.Insert(c.buckets, c.bucketPosition(scope), b)
	}
	return b
}

// bucketPosition is the place of the first bucket that is not before scope.
func (c *Cluster) bucketPosition(scope health.Scope) int {
	at, _ := slices.BinarySearchFunc(c.buckets, scope, func(b *bucket, scope health.Scope) int {
		return compareScopes(b.scope(), scope)
	})
	return at
}

func (c *Cluster) removeFromBucket(b *bucket, n *node) {
	at, _ := b.position(n.summary.Name)
	if b.nodes = slices.Delete(b.nodes, at, at+1); len(b.nodes) == 0 {
		at := c.bucketPosition(b.scope())
		c.buckets = slices.Delete(c.buckets, at, at+1)
		delete(b.kind.buckets, b.namespace)
		c.forgetKind(b.kind)
	}
}

func (c *Cluster) find(kind health.GroupKind, namespace, name string) *node {
	if k := c.kinds[kind]; k != nil {
		if b := k.buckets[namespace]; b != nil {
			_, n := b.position(name)
			return n
		}
	}
	return nil
}

func (c *Cluster) nodesIn(scope health.Scope) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		k := c.kinds[scope.Kind.GroupKind]
		if k == nil {
			return
		}
		for namespace, b := range k.buckets {
			if scope.Namespace != "" && scope.Namespace != namespace {
				continue
			}
			for _, n := range b.nodes {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// compareScopes orders the scopes of one cluster by namespace, group and kind.
func compareScopes(a, b health.Scope) int {
	if order := strings.Compare(a.Namespace, b.Namespace); order != 0 || a.Kind == b.Kind {
		return order
	}
	return cmp.Or(strings.Compare(a.Kind.Group, b.Kind.Group), strings.Compare(a.Kind.Kind, b.Kind.Kind))
}

// CompareRefs is the listing order: by cluster, namespace, group, kind and name.
func CompareRefs(a, b health.Ref) int {
	if a.Kind != b.Kind && a.Kind.Cluster != b.Kind.Cluster {
		return strings.Compare(a.Kind.Cluster, b.Kind.Cluster)
	}
	if order := compareScopes(a.Scope, b.Scope); order != 0 {
		return order
	}
	return strings.Compare(a.Name, b.Name)
}
