package aggregator

// logSize is how many changes a reader may fall behind before it gets a fresh snapshot.
const logSize = 1 << 14

// changeLog remembers which objects changed lately, and what a filter saw of each
// before. That is enough to tell any reader what to update and what to remove,
// with no memory of what the reader holds.
type changeLog struct {
	// kept is set by the first reader. Until then there is nobody to remember for.
	kept    bool
	head    uint64 // the number of changes so far
	ring    []change
	readers map[string]map[*Subscription]struct{} // by namespace, or under anyNamespace
}

// anyNamespace is not a valid name, so it cannot be one that a filter selects objects by.
const anyNamespace = "*"

type change struct {
	node   *node
	before facets
}

// record notes that the answer for n has changed, and wakes the readers that it concerns.
func (l *changeLog) record(n *node, before facets) {
	if !l.kept {
		return
	}
	if len(l.ring) < logSize {
		l.ring = append(l.ring, change{})
	}
	l.ring[l.head%logSize] = change{n, before}
	after := facetsOf(n.health)
	for _, namespace := range [...]string{anyNamespace, n.summary.Namespace} {
		for s := range l.readers[namespace] {
			if !s.behind && s.filter.matchesRef(n.summary.Ref) && (s.filter.matchesFacets(before) || s.filter.matchesFacets(after)) {
				s.behind, s.position = true, l.head
				signal(s.wake)
			}
		}
	}
	l.head++
}

// reaches reports whether every change from a position on is remembered.
func (l *changeLog) reaches(position uint64) bool {
	return position <= l.head && l.head-position <= uint64(len(l.ring))
}

func (l *changeLog) join(s *Subscription) {
	if !l.kept {
		l.kept, l.readers = true, map[string]map[*Subscription]struct{}{}
	}
	for _, namespace := range s.namespaces() {
		if l.readers[namespace] == nil {
			l.readers[namespace] = map[*Subscription]struct{}{}
		}
		l.readers[namespace][s] = struct{}{}
	}
}

func (l *changeLog) leave(s *Subscription) {
	for _, namespace := range s.namespaces() {
		if delete(l.readers[namespace], s); len(l.readers[namespace]) == 0 {
			delete(l.readers, namespace)
		}
	}
}
