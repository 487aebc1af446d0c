package aggregator

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"
	"math/rand/v2"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// ErrBadToken is the error for a resume token that no kubevitals process wrote.
var ErrBadToken = errors.New("malformed resume token")

// Subscription follows the answers that match a filter. The reader pulls the
// latest state when it is ready, so nothing queues up and the writer never waits.
// One goroutine may use it.
type Subscription struct {
	graph  *Graph
	log    *changeLog
	filter Filter
	stamp  uint64 // of this process and this filter
	wake   chan struct{}

	// Written under the graph's write lock, or by the reader under its read lock.
	started  bool
	closed   bool
	behind   bool   // something may have changed for this reader since position
	position uint64 // meaningful only while behind
}

// Update brings a reader up to date. Apply Snapshot, then Removed, then Changed.
type Update struct {
	// Snapshot says to drop everything held: Changed is all there is, in listing order.
	Snapshot bool
	Removed  []health.Ref
	Changed  []*Health
	// Token resumes from just after this update.
	Token string
}

// Subscribe starts following a filter, from a token if it is not empty. A token
// that is too old, from another process or for another filter gives a snapshot.
func (g *Graph) Subscribe(filter Filter, token string) (*Subscription, error) {
	digest := fnv.New64a()
	_, _ = digest.Write([]byte(filter.key()))
	s := &Subscription{graph: g, log: &g.tops, filter: filter, stamp: g.epoch ^ digest.Sum64(), wake: make(chan struct{}, 1), behind: true}
	if filter.All {
		s.log = &g.all
	}
	if token != "" {
		raw, err := base64.RawURLEncoding.DecodeString(token)
		if err != nil || len(raw) != 16 {
			return nil, ErrBadToken
		}
		s.started, s.position = binary.BigEndian.Uint64(raw) == s.stamp, binary.BigEndian.Uint64(raw[8:])
	}
	signal(s.wake)
	g.mu.Lock()
	defer g.mu.Unlock()
	s.log.join(s)
	g.subscriptions.Add(1)
	return s, nil
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.graph.mu.Lock()
	defer s.graph.mu.Unlock()
	if !s.closed {
		s.closed = true
		s.log.leave(s)
		s.graph.subscriptions.Add(-1)
	}
}

// Wake receives when Next may have something to say, as it has at first.
func (s *Subscription) Wake() <-chan struct{} { return s.wake }

// Next returns what has changed since the last call, without waiting. If nothing
// has, the update holds only a token.
func (s *Subscription) Next() Update {
	s.graph.mu.RLock()
	defer s.graph.mu.RUnlock()
	var u Update
	switch {
	case !s.behind:
	case s.started && s.log.reaches(s.position):
		s.catchUp(&u)
	default:
		u.Snapshot, u.Changed = true, s.graph.page(&s.filter, health.Ref{}, math.MaxInt)
	}
	s.started, s.behind = true, false

	var raw [16]byte
	binary.BigEndian.PutUint64(raw[:], s.stamp)
	binary.BigEndian.PutUint64(raw[8:], s.log.head)
	u.Token = base64.RawURLEncoding.EncodeToString(raw[:])
	return u
}

func (s *Subscription) catchUp(u *Update) {
	done := map[*node]struct{}{}
	for position := s.position; position < s.log.head; position++ {
		change := s.log.ring[position%logSize]
		n := change.node
		if _, repeated := done[n]; repeated || !s.filter.matchesRef(n.summary.Ref) {
			continue
		}
		// An object's first change tells what the reader holds of it.
		done[n] = struct{}{}
		if s.filter.matchesFacets(facetsOf(n.health)) {
			u.Changed = append(u.Changed, n.health)
		} else if s.filter.matchesFacets(change.before) {
			u.Removed = append(u.Removed, n.summary.Ref)
		}
	}
}

func (s *Subscription) namespaces() []string {
	if len(s.filter.Namespaces) == 0 {
		return []string{anyNamespace}
	}
	return s.filter.Namespaces
}

func newEpoch() uint64 { return rand.Uint64() } //nolint:gosec // It need only differ between processes.
