package aggregator

import "github.com/kubevitals/kubevitals/aggregator/health"

// marks holds, for each sort of sibling that can make a child history, when the newest was created.
type marks struct {
	newest map[markKey]mark
	moved  bool // since the family last weighed its children
	lost   bool // the last holder of a mark has gone, and the next newest is not known
}

type markKey struct {
	sort siblingSort
	kind health.GroupKind
	stem string
}

type mark struct {
	created health.Time
	holders int32
}

type siblingSort uint8

const (
	anySibling siblingSort = iota
	finishedSibling
	failedSibling
	succeededNamesake
)

func keyOf(sort siblingSort, s *health.Summary) markKey {
	key := markKey{sort: sort, kind: s.Kind.GroupKind}
	if sort == succeededNamesake {
		key.stem = s.Stem()
	}
	return key
}

func (m *marks) note(child *Health, delta int32) {
	s, phase := child.Summary, child.Own().Phase
	finished := s.Traits.Has(health.Finished)
	for sort, is := range [...]bool{
		anySibling:        true,
		finishedSibling:   finished,
		failedSibling:     finished && phase == health.Failed,
		succeededNamesake: phase == health.Succeeded,
	} {
		if is && !m.lost {
			m.hold(keyOf(siblingSort(sort), s), s.Created, delta)
		}
	}
}

func (m *marks) hold(key markKey, created health.Time, delta int32) {
	newest := m.newest[key]
	switch {
	case created > newest.created:
		m.newest[key], m.moved = mark{created, 1}, true
	case created == newest.created:
		m.newest[key] = mark{created, newest.holders + delta}
		if newest.holders+delta == 0 {
			m.moved, m.lost = true, true
		}
	}
}

// hasLater reports whether a sibling of some sort was created after s.
func (f *family) hasLater(sort siblingSort, s *health.Summary) bool {
	if f.particularize(); f.marks == nil {
		f.marks = &marks{newest: map[markKey]mark{}}
		for _, e := range f.edges {
			if e.seen != nil {
				f.marks.note(e.seen, 1)
			}
		}
		f.marks.moved = false
	}
	return f.marks.newest[keyOf(sort, s)].created > s.Created
}
