package server

import (
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"regexp"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
)

// A share whose stream has ended is kept a while, so that a resume gets only what changed.
const (
	maxParked, maxParkedObjects = 32, 10_000
	parkedFor                   = 5 * time.Minute
)

// share is what a reader with partial rights holds. Updates are compared with it,
// so the reader hears only of changes to what it may see: a hidden one sends
// nothing, and a lost right sends removals.
//
// Its resume token is a digest of the holdings. The graph's token would count
// hidden changes, and would outlast a change of rights.
type share struct {
	watch *watch
	// filter is the watch's without its phases: see view.selects.
	filter aggregator.Filter
	held   map[uint64]holding // by key
	digest uint64
	// charged is how much of the caller's quota the share has taken.
	charged int
	user    string
	// claimed is the token that the reader came with, while held is not yet known to match it.
	claimed *string
}

type holding struct {
	summary *health.Summary
	digest  uint64
}

var isShareToken = regexp.MustCompile(`^s\.[0-9a-f]{16}$`).MatchString

func newShare(w *watch, token string) *share {
	s := &share{watch: w, filter: w.filter, held: map[uint64]holding{}, user: w.caller.Name(), claimed: &token}
	s.filter.Phases = nil
	s.digest = maphash.String(w.seed, fmt.Sprintf("%q %q", s.user, fmt.Sprint(w.filter)))
	if parked, found := w.parked.Get(token); found {
		held := parked.(map[uint64]holding)
		digest := s.digest
		for _, h := range held {
			digest ^= h.digest
		}
		// They differ for another user or filter.
		if shareToken(digest) == token {
			s.held, s.digest, s.claimed = maps.Clone(held), digest, nil
		}
	}
	return s
}

func shareToken(digest uint64) string { return fmt.Sprintf("s.%016x", digest) }

func (s *share) token() string { return shareToken(s.digest) }

func (s *share) park() {
	s.watch.held.release(s.user, s.charged)
	if len(s.held) <= maxParkedObjects {
		s.watch.parked.Add(s.token(), s.held, parkedFor)
	}
}

func (s *share) key(ref health.Ref) uint64 {
	return maphash.Comparable(s.watch.seed, [2]string{ref.Kind.Cluster, ref.UID})
}

// apply sends the difference between the holdings and the caller's view of an update.
func (s *share) apply(ctx context.Context, update aggregator.Update) error {
	var v view
	var shown, unshown []*aggregator.Health
	err := s.watch.caller.Decide(ctx, func(visible func(health.Scope) bool) {
		v, shown, unshown = visible, shown[:0], unshown[:0]
		for _, h := range update.Changed {
			if v.selects(h, s.watch.filter.Phases) {
				shown = append(shown, h)
				v.redact(h) // Asks about every scope that the answer mentions.
			} else if !update.Snapshot {
				unshown = append(unshown, h)
			}
		}
	})
	if err != nil {
		return err
	}
	if err := s.charge(shown, update.Snapshot); err != nil {
		return err
	}
	if s.claimed != nil {
		if current, err := s.checkClaim(v, shown); current || err != nil {
			return err
		}
	}

	gone := update.Removed
	for _, h := range unshown {
		gone = append(gone, h.Summary.Ref)
	}
	if update.Snapshot {
		gone = s.heldExcept(shown)
	}
	for _, ref := range gone {
		if err := s.remove(ref); err != nil {
			return err
		}
	}
	return s.put(v, shown, true)
}

// charge takes the quota for the most that the share can hold after an update.
func (s *share) charge(shown []*aggregator.Health, snapshot bool) error {
	need := len(shown)
	if !snapshot {
		need += len(s.held)
	}
	if err := s.watch.held.take(s.user, need-s.charged); err != nil {
		return err
	}
	s.charged = need
	return nil
}

// checkClaim reports whether the reader already holds what is shown. If not, a snapshot begins.
func (s *share) checkClaim(v view, shown []*aggregator.Health) (current bool, err error) {
	claimed, empty := *s.claimed, s.digest
	s.claimed = nil
	if isShareToken(claimed) {
		if err := s.put(v, shown, false); err != nil || s.token() == claimed {
			return true, err
		}
		s.digest = empty
		clear(s.held)
	}
	s.watch.beginSnapshot()
	return false, nil
}

func (s *share) heldExcept(shown []*aggregator.Health) []health.Ref {
	rest := maps.Clone(s.held)
	for _, h := range shown {
		delete(rest, s.key(h.Summary.Ref))
	}
	refs := make([]health.Ref, 0, len(rest))
	for _, h := range rest {
		refs = append(refs, h.summary.Ref)
	}
	return refs
}

func (s *share) remove(ref health.Ref) error {
	key := s.key(ref)
	h, held := s.held[key]
	if !held {
		return nil
	}
	delete(s.held, key)
	s.digest ^= h.digest
	return s.watch.out.remove(ref)
}

// put records answers as held, and may send those that differ from what was.
func (s *share) put(v view, shown []*aggregator.Health, send bool) error {
	for _, h := range shown {
		field, err := s.watch.encoder.encode(v.redact(h))
		if err != nil {
			return err
		}
		key, digest := s.key(h.Summary.Ref), maphash.Bytes(s.watch.seed, *field)
		before := s.held[key]
		s.held[key] = holding{h.Summary, digest}
		s.digest ^= before.digest ^ digest
		if send && digest != before.digest {
			if err := s.watch.out.add(field); err != nil {
				return err
			}
		}
	}
	return nil
}
