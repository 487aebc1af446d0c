package aggregator

import "github.com/kubevitals/kubevitals/aggregator/health"

// node is one object. Most are leaves, which is why all that an owner needs is in family.
type node struct {
	summary *health.Summary
	health  *Health // nil until first settled, and once gone
	up      *edge   // the first edge to an owner; the rest follow by edge.next
	family  *family // nil without children

	wake  health.Time // when the answer next changes by itself, or zero
	timer int32       // place in the timer heap while wake is set
	depth uint16      // the longest chain of owners above, at most MaxDepth

	dirty    bool // waits to be folded
	relink   bool // waits in Cluster.relinks
	floating bool // depth is being recomputed
	unlisted bool // not yet seen in the Replace under way
	gone     bool
}

// owners yields the edges to n's owners. The one just yielded may be unlinked.
func (n *node) owners(yield func(*edge) bool) {
	for e := n.up; e != nil && yield(e); {
		e = e.next
	}
}

// edge joins an owner and a child, once however many references say so.
type edge struct {
	owner, child *node
	next         *edge // to the child's next owner
	// seen is the child's health as the owner's family has counted it.
	seen *Health

	index int32 // place in family.edges
	rank  int32 // place in family.unwell while the child is counted and not healthy

	via     via
	looped  bool // both ends are in one cycle
	cut     bool // left out, to break that cycle
	touched bool // waits in family.touched
	weight
}

// via is the set of reasons for an edge.
type via uint8

const (
	viaReference via = 1 << iota
	viaDeclaration
)

// nodeSet and index are the graph's secondary indexes. The zero index is empty.
type (
	nodeSet             map[*node]struct{}
	index[K comparable] map[K]nodeSet
)

func (x *index[K]) add(key K, n *node) {
	if *x == nil {
		*x = index[K]{}
	}
	if (*x)[key] == nil {
		(*x)[key] = nodeSet{}
	}
	(*x)[key][n] = struct{}{}
}

func (x *index[K]) remove(key K, n *node) {
	delete((*x)[key], n)
	if len((*x)[key]) == 0 {
		delete(*x, key)
	}
}
