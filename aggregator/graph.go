// Package aggregator keeps the graph of owners and what they own, and folds each
// object's own verdict and its children's health into one answer.
//
// One lock guards everything. Writers (a Cluster's methods, and timers) change
// the graph and settle it before they let go, so readers never see a change
// half applied. Answers are immutable, and stay valid after the call.
package aggregator

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Options configures a Graph.
type Options struct {
	// Clusters names the clusters that will be written to.
	Clusters []string
	// Now is the clock; nil is time.Now.
	Now func() time.Time
	// Log gets one line for each transition of a top owner; nil is none.
	Log *slog.Logger
}

// Graph holds the objects of one or more clusters and the answer for each.
type Graph struct {
	clock    func() time.Time
	log      *slog.Logger
	clusters []*Cluster // by name; fixed
	ready    chan struct{}
	rearm    chan struct{} // tells Run that the next timer is earlier than it thinks
	epoch    uint64        // tells this process's resume tokens from another's

	subscriptions atomic.Int32

	mu       sync.RWMutex
	now      health.Time // never goes back, so a verdict never returns to an earlier stage
	armed    health.Time // when Run next wakes
	tops     changeLog
	all      changeLog
	unlogged []loggedTransition // written once the lock is free
}

// New returns an empty graph. Its timers fire only while Run runs.
func New(opts Options) *Graph {
	g := &Graph{
		clock: opts.Now,
		log:   opts.Log,
		ready: make(chan struct{}),
		rearm: make(chan struct{}, 1),
		epoch: newEpoch(),
	}
	if g.clock == nil {
		g.clock = time.Now
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(opts.Clusters))) {
		g.clusters = append(g.clusters, newCluster(g, name))
	}
	return g
}

// Evaluate returns the settled graph of some objects, each given once, at one
// time. They are taken for the whole cluster: a declared child that is not among
// them does not exist, unless it is a Secret.
func Evaluate(summaries []*health.Summary, now time.Time) *Graph {
	names := []string{""}
	if len(summaries) > 0 {
		names[0] = summaries[0].Kind.Cluster
	}
	g := New(Options{Clusters: names, Now: func() time.Time { return now }})
	c := g.clusters[0]
	c.whole = true
	for _, s := range inListingOrder(summaries) {
		c.source(health.Scope{Kind: s.Kind}).synced = true
		c.put(s)
	}
	for _, k := range c.kinds {
		for _, src := range k.sources {
			src.state = Live
		}
	}
	c.Synced()
	return g
}

// Cluster returns the writing side of a cluster named in Options, or nil.
func (g *Graph) Cluster(name string) *Cluster {
	for _, c := range g.clusters {
		if c.name == name {
			return c
		}
	}
	return nil
}

// Now is the graph's clock.
func (g *Graph) Now() time.Time { return g.clock() }

// Ready reports whether answers may be served: a cluster has synced, and every
// other has synced too or is known to be down. It never turns false again.
func (g *Graph) Ready() bool {
	select {
	case <-g.ready:
		return true
	default:
		return false
	}
}

// WhenReady returns a channel that is closed once the graph is ready.
func (g *Graph) WhenReady() <-chan struct{} { return g.ready }

func (g *Graph) checkReady() {
	synced := slices.ContainsFunc(g.clusters, func(c *Cluster) bool { return c.synced })
	awaited := slices.ContainsFunc(g.clusters, func(c *Cluster) bool { return !c.synced && c.downReason == "" })
	if synced && !awaited && !g.Ready() {
		close(g.ready)
	}
}

// Run applies graces and staleness as they come due, until ctx ends.
func (g *Graph) Run(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		case <-g.rearm:
		}
		if next := g.Advance(); next != 0 {
			// The cap bounds the error when the wall clock is stepped.
			timer.Reset(min(next.Std().Sub(g.clock()), time.Minute))
		}
	}
}

// Advance applies whatever has come due, and returns when something next will, or zero.
func (g *Graph) Advance() health.Time {
	g.lock()
	defer g.unlock()
	var next health.Time
	for _, c := range g.clusters {
		c.expireSources()
		c.fireTimers()
		c.settle()
		next = health.Earliest(next, health.Earliest(c.timers.next(), c.nextStale()))
	}
	g.armed = next
	return next
}

// wakeBy makes Run wake no later than at.
func (g *Graph) wakeBy(at health.Time) {
	if health.Earliest(g.armed, at) != g.armed {
		g.armed = at
		signal(g.rearm)
	}
}

func (g *Graph) lock() {
	g.mu.Lock()
	g.now = max(g.now, health.TimeOf(g.clock()))
}

func (g *Graph) unlock() {
	unlogged := g.unlogged
	g.unlogged = nil
	g.mu.Unlock()
	for i := range unlogged {
		unlogged[i].writeTo(g.log)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
