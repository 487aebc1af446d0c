package aggregator

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"
	"unique"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// chaos changes a small world at random. Names and UIDs are few, so that owners
// arrive late, are shared, form cycles, and come back under a new UID.
type chaos struct {
	*world
	*rand.Rand
	objects map[int]*health.Summary
	// wild adds what plain does not model: deadlines, reviewers, stuck deletions and outages.
	wild bool
}

const slots = 12

func newChaos(t *testing.T, seed uint64, wild bool) *chaos {
	return &chaos{newWorld(t), rand.New(rand.NewPCG(seed, 0)), map[int]*health.Summary{}, wild}
}

func slotRef(slot int) health.Ref {
	kind := []*health.Kind{pods, pods, sets, apps, pods, fleets}[slot%6]
	ref := health.Ref{Scope: health.Scope{Kind: kind, Namespace: "a"}, Name: fmt.Sprintf("%c-%d", 'x'+slot%3/2, slot)}
	if slot >= 9 {
		ref.Namespace = "b"
	}
	if !kind.Namespaced {
		ref.Namespace = ""
	}
	return ref
}

func (c *chaos) oneIn(n int) bool { return c.IntN(n) == 0 }

func (c *chaos) phase() health.Phase {
	return []health.Phase{health.Running, health.Failed, health.Phase(1 + c.IntN(9))}[c.IntN(3)]
}

func (c *chaos) uid(slot int) string { return fmt.Sprint(slot, "/", c.IntN(6)/5) }

func (c *chaos) summary(slot int) *health.Summary {
	ref := slotRef(slot)
	s := object(ref.Kind, ref.Name, c.phase())
	s.Ref, s.UID, s.StemLength = ref, c.uid(slot), 1
	s.Created, s.Since = start-health.Time(c.IntN(4)), start-health.Time(c.IntN(4))
	for range c.IntN(3) {
		owner := []int{2, 3, c.IntN(slots)}[c.IntN(3)]
		s.Owners = health.NewOwners(append(slices.Collect(s.Owners.All()), health.Owner{UID: c.uid(owner)})...)
	}
	s.Labels = health.NewLabels([]health.Label{{Key: "l", Value: fmt.Sprint(c.IntN(3))}})
	for trait, odds := range [...]int{4, 15, 15, 2, 4, 0, 8, 8} {
		if odds > 0 && c.oneIn(odds) {
			s.Traits ^= 1 << trait
		}
	}
	s.Revision, s.Generation, s.ObservedGeneration = uint32(c.IntN(3)), 2, 2-int64(c.IntN(10)/9)
	s.Extra = &health.Extra{Policy: c.policy()}
	if c.oneIn(4) && (c.wild || s.Verdict.Value().Phase != health.Terminating) {
		s.Extra.Later = []health.Stage{stage(c.phase(), c.time+health.Time(c.IntN(20)))}
	}
	return s
}

func (c *chaos) policy() (p health.Policy) {
	p.Retry, p.Tolerant = health.Retry(c.IntN(4)), c.oneIn(10)
	if c.oneIn(5) {
		p.History = []health.History{{GroupKind: pods.GroupKind, Which: health.Which(c.IntN(4))}}
	}
	if c.oneIn(6) {
		p.Current = health.Label{Key: "l", Value: "0"}
	}
	if c.oneIn(5) {
		child := slotRef(c.IntN(slots))
		p.Children = []health.Child{{GroupKind: child.Kind.GroupKind, Namespace: child.Namespace, Name: child.Name}}
	}
	if c.oneIn(8) {
		p.Selectors = []health.Selector{{GroupKind: allKinds[c.IntN(3)].GroupKind, Labels: []health.Label{{Key: "l", Value: "1"}}}}
	}
	if c.wild && c.oneIn(4) {
		p.Deadline = time.Duration(c.IntN(60)) * time.Second
	}
	if c.wild && c.oneIn(8) {
		p.Reviewer = blameOldest{}
	}
	return p
}

// blameOldest fails the children of one age.
type blameOldest struct{}

func (blameOldest) Review(children []*health.Summary, _ health.Time) health.Review {
	review, last := health.Review{Blamed: map[*health.Summary]health.Stage{}}, ""
	for _, child := range children {
		if child.Created == start-3 {
			review.Blamed[child], last = stage(health.Failed, start), max(last, child.Name)
			review.Own = health.Stage{Verdict: unique.Make(health.Verdict{Phase: health.Degraded, Message: last + " is late"}), Since: start}
		}
	}
	return review
}

func (c *chaos) step() {
	slot := c.IntN(slots)
	switch old, choice := c.objects[slot], c.IntN(12); {
	case choice == 0:
		c.pass(time.Duration(c.IntN(10)) * time.Second)
	case choice == 1 && old != nil:
		c.Delete(old)
		delete(c.objects, slot)
	case choice == 2:
		c.relist(slotRef(slot).Kind)
	case choice < 7 && old != nil:
		s := *old
		if !c.wild {
			s.Extra = &health.Extra{Policy: old.Extra.Policy}
		}
		s.Stage = stage(c.phase(), start-health.Time(c.IntN(4)))
		c.objects[slot] = &s
		c.Put(&s)
	default:
		c.objects[slot] = c.summary(slot)
		c.Put(c.objects[slot])
	}
}

func (c *chaos) relist(kind *health.Kind) {
	var listed []*health.Summary
	for slot := range slots {
		if slotRef(slot).Kind != kind {
			continue
		}
		if c.oneIn(5) {
			delete(c.objects, slot)
		} else if c.oneIn(3) {
			c.objects[slot] = c.summary(slot)
		}
		if s := c.objects[slot]; s != nil {
			listed = append(listed, s)
		}
	}
	c.Replace(health.Scope{Kind: kind}, listed)
}

func (c *chaos) shuffled() (objects []*health.Summary) {
	for _, slot := range c.Perm(slots) {
		if s := c.objects[slot]; s != nil {
			objects = append(objects, s)
		}
	}
	return objects
}

func TestAnyOrderOfEventsGivesWhatPlainRecomputationGives(t *testing.T) {
	t.Parallel()
	for seed := range uint64(60) {
		c := newChaos(t, seed, false)
		for step := range 120 {
			c.step()
			p := plain{c.shuffled(), c.time}
			if got := len(c.List(Filter{All: true})); got != len(p.objects) {
				t.Fatalf("seed %d, step %d: %d objects, want %d", seed, step, got, len(p.objects))
			}
			for _, s := range p.objects {
				if fault := differs(c.get(s.Name), p.answer(s)); fault != "" {
					t.Fatalf("seed %d, step %d: %s: %s", seed, step, s.Ref, fault)
				}
			}
		}
	}
}

func differs(h *Health, want plainAnswer) string {
	var counts PhaseCounts
	for _, count := range h.Counts() {
		for phase, n := range count.Phases {
			counts[phase] += n
		}
	}
	if h.Phase != want.phase || h.ResourcesHealthy != want.resources || h.Top != want.top || counts != want.counts {
		return fmt.Sprintf("got %s, want %+v", describe(h), want)
	}
	causes, total := h.Causes()
	blamed := 0
	for i, cause := range causes {
		if isBad(cause.Phase) && !want.blamed[cause.Ref] || i > 0 && cause.Phase > causes[i-1].Phase && causes[i-1].Ref != h.Summary.Ref {
			return fmt.Sprintf("got causes %s, want some of %v, worst first", brief(h), want.blamed)
		} else if isBad(cause.Phase) {
			blamed++
		}
	}
	if isBad(h.Phase) && (total < len(want.blamed) || total <= MaxCauses && blamed != len(want.blamed)) {
		return fmt.Sprintf("got causes %s of %d, want %v", brief(h), total, want.blamed)
	}
	return ""
}

func TestAnyOrderOfEventsGivesWhatAFreshGraphGives(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		c := newChaos(t, seed, true)
		for step := range 150 {
			c.step()
			if kind := allKinds[c.IntN(4)]; c.oneIn(30) {
				c.SetSource(health.Scope{Kind: kind}, Down, "outage")
				c.pass(StaleAfter)
				c.step()
				c.SetSource(health.Scope{Kind: kind}, Live, "")
			}
			fresh := newWorld(t, c.shuffled()...)
			fresh.pass(time.Duration(c.time-start) * time.Second)
			got, want := c.List(Filter{All: true}), fresh.List(Filter{All: true})
			for i := range want {
				if describe(got[i]) != describe(want[i]) {
					t.Fatalf("seed %d, step %d:\n got %s\nwant %s", seed, step, describe(got[i]), describe(want[i]))
				}
			}
			if !slices.Equal(c.Census(), fresh.Census()) {
				t.Fatalf("seed %d, step %d: census %v, want %v", seed, step, c.Census(), fresh.Census())
			}
		}
		for _, s := range c.objects {
			c.Delete(s)
		}
		if left := len(c.byUID) + len(c.buckets) + len(c.orphans) + len(c.declared) + len(c.timers) +
			len(c.selectors.owners) + len(c.selectors.labelling); left != 0 {
			t.Fatalf("seed %d: %d entries are left in an empty graph", seed, left)
		}
		if !reflect.ValueOf(noParticulars).IsZero() {
			t.Fatalf("seed %d: the shared particulars were written to: %+v", seed, noParticulars)
		}
	}
}

func TestAReaderWithDropsAndResumesHoldsWhatListReturns(t *testing.T) {
	t.Parallel()
	filters := []Filter{
		{}, {All: true}, {Namespaces: []string{"a"}, Kinds: []string{"pods", "App.example.com"}},
		{Phases: []health.Phase{health.Failed, health.Degraded}}, {All: true, Selector: labels.SelectorFromSet(labels.Set{"l": "1"})},
	}
	for seed := range uint64(100) {
		c, filter := newChaos(t, seed, true), filters[seed%5]
		held, token := map[health.Ref]*Health{}, ""
		sub, _ := c.Subscribe(filter, "")
		for step := range 200 {
			c.step()
			if c.oneIn(10) {
				if c.oneIn(2) {
					sub.Next() // lost on the way
				}
				sub.Close()
				c.step()
				sub, _ = c.Subscribe(filter, token)
			}
			if c.oneIn(3) {
				continue
			}
			select {
			case <-sub.Wake():
				u := sub.Next()
				if u.Snapshot != (token == "") {
					t.Fatalf("seed %d, step %d: snapshot is %t", seed, step, u.Snapshot)
				}
				for _, ref := range u.Removed {
					if held[ref] == nil {
						t.Fatalf("seed %d, step %d: removed %s, which the reader never had", seed, step, ref)
					}
					delete(held, ref)
				}
				for _, h := range u.Changed {
					held[h.Summary.Ref] = h
				}
				token = u.Token
			default:
			}
			got := slices.SortedFunc(maps.Values(held), func(a, b *Health) int { return CompareRefs(a.Summary.Ref, b.Summary.Ref) })
			if !slices.EqualFunc(got, c.List(filter), func(a, b *Health) bool { return describe(a) == describe(b) && a.Since == b.Since }) {
				t.Fatalf("seed %d, step %d: the reader holds %d objects that differ from the list", seed, step, len(got))
			}
		}
	}
}
