// Package live follows rollouts on the graph. It turns the owners that a filter
// selects into the gate's targets, and remembers what their objects do not tell:
// what was seen of their clocks, and which have disappeared.
package live

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
)

const (
	// Linger is how long a rollout without a name is followed after its last use.
	Linger = time.Hour
	// MaxPerCaller and MaxTrackers bound the rollouts without a name. At the first
	// limit a caller's longest idle one makes room; nobody displaces another's.
	MaxPerCaller, MaxTrackers = 256, 1024

	// lookInterval merges changes, and is how soon a broken watch is noticed: the
	// graph announces one only when it turns stale.
	lookInterval = 200 * time.Millisecond
)

// ErrTooMany is the error for a rollout beyond the limits.
var ErrTooMany = errors.New("too many rollouts are being followed")

// Registry holds every rollout that is being followed.
type Registry struct {
	graph *aggregator.Graph
	named []*Tracker
	added chan struct{}

	mu     sync.Mutex
	leases map[leaseKey]*lease
}

type leaseKey struct {
	caller string
	spec   [sha256.Size]byte
}

type lease struct {
	*Tracker
	users     int
	idleSince time.Time
}

// NewRegistry follows the named rollouts, for as long as Run runs.
func NewRegistry(g *aggregator.Graph, named []spec.Rollout) (*Registry, error) {
	if err := spec.CheckNamed(named); err != nil {
		return nil, err
	}
	r := &Registry{graph: g, added: make(chan struct{}, 1), leases: map[leaseKey]*lease{}}
	for i := range named {
		t, err := newTracker(g, &named[i])
		if err != nil {
			return nil, err
		}
		r.named = append(r.named, t)
	}
	return r, nil
}

// Named returns the rollouts of the config file, in its order.
func (r *Registry) Named() []*Tracker { return r.named }

// Follow returns the caller's tracker for a spec, which it starts if there is
// none. Call release when done with it. Any error but ErrTooMany is the spec's.
func (r *Registry) Follow(caller string, s *spec.Rollout) (t *Tracker, release func(), err error) {
	key := leaseKey{caller, sha256.Sum256(fmt.Appendf(nil, "%#v", *s))}
	r.mu.Lock()
	defer r.mu.Unlock()
	l := r.leases[key]
	if l == nil {
		if t, err = newTracker(r.graph, s); err != nil {
			return nil, nil, err
		}
		if !r.makeRoom(caller) {
			t.close()
			return nil, nil, ErrTooMany
		}
		l = &lease{Tracker: t}
		r.leases[key] = l
		select {
		case r.added <- struct{}{}:
		default:
		}
	}
	l.users++
	return l.Tracker, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		l.users--
		l.idleSince = r.graph.Now()
	}, nil
}

func (r *Registry) makeRoom(caller string) bool {
	held := 0
	var oldest *leaseKey
	for key, l := range r.leases {
		if key.caller != caller {
			continue
		}
		if held++; l.users == 0 && (oldest == nil || l.idleSince.Before(r.leases[*oldest].idleSince)) {
			oldest = &key
		}
	}
	if held < MaxPerCaller && len(r.leases) < MaxTrackers {
		return true
	}
	if oldest != nil {
		r.drop(*oldest)
	}
	return oldest != nil
}

func (r *Registry) drop(key leaseKey) {
	r.leases[key].close()
	delete(r.leases, key)
}

// Run keeps every tracker up to date until ctx ends. With none, it sleeps.
func (r *Registry) Run(ctx context.Context) {
	for {
		var tick <-chan time.Time
		if r.look() {
			tick = time.After(lookInterval)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		case <-r.added:
		}
	}
}

// look updates the trackers, and reports whether there are any.
func (r *Registry) look() bool {
	trackers := slices.Clone(r.named)
	r.mu.Lock()
	for key, l := range r.leases {
		if l.users == 0 && r.graph.Now().Sub(l.idleSince) >= Linger {
			r.drop(key)
		} else {
			trackers = append(trackers, l.Tracker)
		}
	}
	r.mu.Unlock()
	if len(trackers) == 0 {
		return false
	}
	view := readCoverage(r.graph)
	for _, t := range trackers {
		t.mu.Lock()
		t.look(view)
		t.mu.Unlock()
	}
	return true
}
