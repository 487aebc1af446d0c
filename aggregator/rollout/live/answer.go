package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
)

// State is where a rollout stands as a whole.
type State uint8

const (
	// Progressing has targets that are still to start, under way, soaking or unknown.
	Progressing State = iota
	// Done has only targets that have soaked, are skipped, or are tolerated failures.
	Done
	// Breached has more failures than its strategy tolerates.
	Breached
	// Failed is a rollout of type All that has ended with failures. It never
	// breaches, but neither has anybody declared a failure tolerable.
	Failed
)

// Answer is where a rollout stands at one moment, for one reader.
type Answer struct {
	State   State
	Message string
	// Targets are ordered by group index and name.
	Targets []Target
	Counts  [rollout.StatusCount]int
	// Recheck is when the nearest deadline, soak or time to react ends, or zero.
	Recheck time.Time
	// Changed is closed once anything but the time may have changed the answer.
	Changed <-chan struct{}
}

// Target is one target, or a stand-in for some that cannot be seen.
type Target struct {
	// Target is what the gate was told, and Standing what it said.
	rollout.Target
	Standing rollout.Standing
	// Ref and Phase are zero for a stand-in.
	Ref   health.Ref
	Phase health.Phase
	// Reason and Message say why it has not succeeded.
	Reason, Message string

	place spec.Pattern
}

// Answer looks at the graph and runs the gate, for a reader who may list the visible scopes.
func (t *Tracker) Answer(visible func(health.Scope) bool) *Answer {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.look(readCoverage(t.graph))

	now := t.graph.Now()
	a := &Answer{Changed: t.changed, Targets: make([]Target, 0, len(t.records))}
	for id, r := range t.records {
		if visible(r.health.Summary.Scope) {
			a.Targets = append(a.Targets, t.targetOf(id, r, visible, now))
			if r.reactBy.After(now) {
				a.recheckBy(r.reactBy)
			}
		}
	}
	a.Targets = append(a.Targets, t.standIns(a.Targets, visible)...)
	t.order(a.Targets)

	skipped := newPatterns(t.spec.Skip)
	targets := make([]rollout.Target, len(a.Targets))
	for i := range a.Targets {
		if skipped.match(a.Targets[i].place) {
			a.Targets[i].Status = rollout.Skip
		}
		targets[i] = a.Targets[i].Target
	}
	step := t.strategy.Plan(targets, now)
	for i, standing := range step.Standings {
		a.Targets[i].Standing = standing
		a.Counts[standing.Status]++
		a.recheckBy(standing.Until)
	}
	a.conclude(step, t.strategy.Type)
	return a
}

func (a *Answer) recheckBy(at time.Time) {
	if !at.IsZero() && (a.Recheck.IsZero() || at.Before(a.Recheck)) {
		a.Recheck = at
	}
}

func (t *Tracker) targetOf(id identity, r *record, visible func(health.Scope) bool, now time.Time) Target {
	h := r.health.Redact(visible)
	target := Target{Target: r.target(&t.strategy, now), Ref: h.Summary.Ref, Phase: h.Phase}
	target.Name = strings.Join(slices.DeleteFunc([]string{id.cluster, id.namespace, id.kind.Kind, id.name}, func(part string) bool { return part == "" }), "/")
	if target.Group = h.Summary.Labels.Get(t.spec.GroupLabel); t.spec.GroupByCluster {
		target.Group = id.cluster
	}
	target.place = spec.Pattern{Cluster: id.cluster, Namespace: id.namespace, Name: id.name, Group: target.Group}

	switch s := h.Summary; {
	case r.status != rollout.ToApply && r.health.HidesChildren(visible):
		target.Status, target.Since, target.Blind, target.Phase = rollout.Unknown, time.Time{}, true, health.Unknown
		target.Reason, target.Message = reasonHidden, "its health depends on objects that you may not list"
	case r.missing:
		target.Phase, target.Reason, target.Message = health.Unknown, reasonMissing, r.trouble
	case r.trouble != "":
		target.Reason, target.Message = reasonStale, r.trouble
	case r.status == rollout.ToApply:
		target.Reason, target.Message = "OtherRevision", fmt.Sprintf("its revision is %q", t.revisionOf(s))
	case s.ObservedGeneration < s.Generation:
		target.Reason, target.Message = "NotObserved", fmt.Sprintf("its controller has not reported on generation %d", s.Generation)
	case r.reacting(now):
		target.Reason, target.Message = "JustEdited", "its status does not say which generation it describes, so its controller gets a moment to react"
	case r.status != rollout.Succeeded:
		target.Reason, target.Message = blame(h)
	}
	return target
}

func blame(h *aggregator.Health) (reason, message string) {
	causes, _ := h.Causes()
	if len(causes) == 0 {
		return h.Own().Reason, h.Own().Message
	}
	verdict := causes[0].Verdict()
	if causes[0].Ref == h.Summary.Ref {
		return verdict.Reason, verdict.Message
	}
	return verdict.Reason, strings.TrimSuffix(causes[0].String()+": "+verdict.Message, ": ")
}

// order gives each group its index, and sorts the targets.
func (t *Tracker) order(targets []Target) {
	index, unlisted := map[string]int{}, map[string]bool{}
	for i, group := range t.spec.Groups {
		index[group] = i
	}
	for i := range targets {
		if _, listed := index[targets[i].Group]; !listed && targets[i].GroupIndex != rollout.AnyGroup {
			unlisted[targets[i].Group] = true
		}
	}
	for i, group := range slices.SortedFunc(maps.Keys(unlisted), compareGroups) {
		index[group] = len(t.spec.Groups) + i
	}
	for i := range targets {
		if targets[i].GroupIndex != rollout.AnyGroup {
			targets[i].GroupIndex = index[targets[i].Group]
		}
	}
	slices.SortFunc(targets, func(a, b Target) int {
		if order := cmp.Or(a.GroupIndex-b.GroupIndex, strings.Compare(a.Name, b.Name)); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Ref.UID, b.Ref.UID), strings.Compare(a.Message, b.Message))
	})
}

// compareGroups puts wave-2 before wave-10, and targets with no group last.
func compareGroups(a, b string) int {
	if a == "" || b == "" {
		return len(b) - len(a)
	}
	stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789")
	numberA, numberB := strings.TrimLeft(a[len(stemA):], "0"), strings.TrimLeft(b[len(stemB):], "0")
	return cmp.Or(strings.Compare(stemA, stemB), len(numberA)-len(numberB), strings.Compare(numberA, numberB), strings.Compare(a, b))
}

func (a *Answer) conclude(step rollout.Step, kind rollout.Type) {
	failures := a.Counts[rollout.Failed] + a.Counts[rollout.TimeOut]
	var mayStart, soaking int
	for _, standing := range step.Standings {
		if standing.MayStart {
			mayStart++
		} else if standing.Soaking {
			soaking++
		}
	}
	parts := []string{fmt.Sprintf("%d of %d succeeded", a.Counts[rollout.Succeeded]-soaking, len(a.Targets)-a.Counts[rollout.Skip])}
	for _, part := range []struct {
		count int
		words string
	}{
		{soaking, "soaking"}, {a.Counts[rollout.Progressing], "progressing"}, {a.Counts[rollout.Failed], "failed"},
		{a.Counts[rollout.TimeOut], "timed out"}, {a.Counts[rollout.Unknown], "unknown"}, {mayStart, "may start"},
		{a.Counts[rollout.ToApply] - mayStart, "waiting"}, {a.Counts[rollout.Skip], "skipped"},
	} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprint(part.count, " ", part.words))
		}
	}
	a.Message = strings.Join(parts, ", ")
	switch {
	case step.Breach:
		a.State = Breached
	case step.Finished && kind == rollout.All && failures > 0:
		a.State = Failed
	case step.Finished:
		a.State = Done
	}
}
