package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// extra returns the finding's timers, policy and facts: nil if it has none, and
// a shared Extra if nothing in it is particular to the object.
func (j *Judge) extra(f *rule.Finding) *health.Extra {
	if len(f.Later) == 0 && f.Facts == nil && isStatic(&f.Policy) {
		return j.extras.get(&f.Policy)
	}
	extra := &health.Extra{Policy: f.Policy, Facts: f.Facts}
	// Only a policy's Current is ever read from protobuf; its other strings are constants or come from JSON.
	extra.Policy.Current.Value = strings.Clone(f.Policy.Current.Value)
	for _, step := range f.Later {
		extra.Later = append(extra.Later, j.stage(step.Verdict, step.At))
	}
	slices.SortStableFunc(extra.Later, func(a, b health.Stage) int { return cmp.Compare(a.Since, b.Since) })
	return extra
}

func isStatic(p *health.Policy) bool {
	return len(p.Children) == 0 && len(p.Selectors) == 0 && p.Current == (health.Label{}) && p.Reviewer == nil &&
		!slices.ContainsFunc(p.History, func(h health.History) bool { return len(h.Except) > 0 || h.EndedBy != 0 })
}

func sameStatic(a, b *health.Policy) bool {
	return a.Retry == b.Retry && a.Tolerant == b.Tolerant && a.Deadline == b.Deadline &&
		slices.Equal(a.Expects, b.Expects) &&
		slices.EqualFunc(a.History, b.History, func(x, y health.History) bool {
			return x.GroupKind == y.GroupKind && x.Which == y.Which
		})
}

// sharedExtras holds the static policies that one rule has given. A rule has
// few, but annotations can set any deadline, so the list is capped.
type sharedExtras struct {
	mu    sync.Mutex
	known []*health.Extra
}

const maxSharedExtras = 32

func (s *sharedExtras) get(policy *health.Policy) *health.Extra {
	if sameStatic(policy, &health.Policy{}) {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, extra := range s.known {
		if sameStatic(policy, &extra.Policy) {
			return extra
		}
	}
	extra := &health.Extra{Policy: *policy}
	if len(s.known) < maxSharedExtras {
		s.known = append(s.known, extra)
	}
	return extra
}
