package informers

import (
	"context"
	"slices"
	"time"
)

const (
	// The first sync stops waiting when no list has moved for this long. It has
	// more patience with built-in kinds, without which few answers are whole.
	patience        = 5 * time.Second
	builtInPatience = 15 * time.Second
	progressCheck   = 500 * time.Millisecond
)

// firstSync tells the sink when every kind has been listed or has failed.
func (s *Set) firstSync(ctx context.Context) {
	s.awaitLists(ctx, s.sources(func(w *watched) bool { return w.kind.GroupKind == crdKind }))
	s.mu.Lock()
	s.schemasKnown = true
	s.mu.Unlock()
	s.reconcile(ctx)

	s.awaitLists(ctx, s.sources(func(*watched) bool { return true }))
	if ctx.Err() == nil {
		s.sink.Synced()
	}
}

// awaitLists returns when each source has settled. While any list is arriving
// it waits for all, since the others may be queued behind that one.
func (s *Set) awaitLists(ctx context.Context, sources []*source) {
	ticker := time.NewTicker(progressCheck)
	defer ticker.Stop()
	var (
		pending = slices.Clone(sources)
		arrived int64
		quiet   time.Duration // counted in ticks, so that a pause of our own is not held against the server
	)
	for len(pending) > 0 {
		select {
		case <-ctx.Done():
			return
		case <-pending[0].status.settled:
			pending = pending[1:]
			continue
		case <-ticker.C:
		}

		before := arrived
		arrived = 0
		for _, src := range sources {
			arrived += src.arrived.Load()
		}
		if quiet += progressCheck; arrived != before {
			quiet = 0
		}
		if quiet < patience {
			continue
		}
		// If it is the whole server that hangs, there is nothing to serve yet.
		epoch := s.link.currentEpoch()
		if s.link.await(ctx); epoch.Err() != nil || ctx.Err() != nil {
			quiet = 0
			continue
		}
		for _, src := range pending {
			if !src.builtIn || quiet >= builtInPatience {
				src.status.giveUp(quiet)
			}
		}
	}
}
