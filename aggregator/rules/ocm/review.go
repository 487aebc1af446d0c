package ocm

import (
	"cmp"
	"fmt"
	"slices"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout"
)

// reviewer runs a set's works through the rollout gate, one placement at a time.
type reviewer struct {
	template   specDigest
	placements []placementRef
	// reported is the phase by the set's own status.
	reported health.Phase
	waiting  bool
}

type placementRef struct {
	name     string
	strategy rollout.Strategy
	// The numbers of clusters and of decision groups by the set's status, or zero.
	desired, groups int
}

// members are the children that belong to one placement.
type members struct {
	works     []*health.Summary
	decisions []*decisionFacts
}

// tally sums up the placements.
type tally struct {
	health.Review
	clusters, succeeded, failures, timedOut int
	// underWay counts the works that exist and have yet to succeed or fail.
	underWay int
	// open is set unless every cluster is known, and through its soak.
	open bool
	// breach is the first placement that is over its limit.
	breach   *placementRef
	failedAt health.Time
}

func (r *reviewer) Review(children []*health.Summary, now health.Time) health.Review {
	byPlacement := r.sort(children)
	t := tally{Review: health.Review{Blamed: map[*health.Summary]health.Stage{}}}
	for i := range r.placements {
		p := &r.placements[i]
		r.plan(p, byPlacement[p.name], now, &t)
	}
	// A work that fails is the set's failure only through the gate.
	t.Tolerant = t.breach == nil
	progress := fmt.Sprintf("%d of %d clusters done", t.succeeded, t.clusters)
	failures := fmt.Sprintf("%d failed and %d timed out", t.failures-t.timedOut, t.timedOut)
	switch {
	case t.breach != nil:
		t.Own = stage(health.Failed, "MaxFailuresBreached", t.failedAt,
			fmt.Sprintf("the rollout to placement %.253s has stopped: %s, %s", t.breach.name, progress, failures))
	case t.failures > 0:
		t.Own = stage(health.Degraded, "FailuresTolerated", t.failedAt, progress+", "+failures)
	case r.reported == health.Running && t.underWay > 0:
		// The set's conditions carry no generation, so they outlive a change of template.
		t.Own = stage(health.Progressing, "RollingOut", 0, progress)
	case r.waiting && !t.open && t.clusters > 0:
		// Some controllers wait forever for works that never report Progressing.
		t.Own = stage(health.Running, "Complete", 0, progress)
	}
	return t.Review
}

func (r *reviewer) sort(children []*health.Summary) map[string]members {
	byPlacement := map[string]members{}
	for _, child := range children {
		switch facts := child.Extras().Facts.(type) {
		case *decisionFacts:
			m := byPlacement[facts.placement]
			m.decisions = append(m.decisions, facts)
			byPlacement[facts.placement] = m
		case workFacts:
			name := child.Labels.Get(workPlacementLabel)
			if name == "" && len(r.placements) == 1 {
				name = r.placements[0].name
			}
			if m := byPlacement[name]; child.Verdict.Value().Phase != health.Terminating {
				m.works = append(m.works, child)
				byPlacement[name] = m
			}
		}
	}
	return byPlacement
}

// targets returns a placement's clusters, and for each its work or nil. With the
// decisions at hand, a work for a cluster that they no longer select plays no part.
func (r *reviewer) targets(m members) ([]rollout.Target, []*health.Summary) {
	// While a cluster moves between groups it is in two, and the earlier one counts.
	slices.SortFunc(m.decisions, func(a, b *decisionFacts) int { return cmp.Or(a.index-b.index, cmp.Compare(a.group, b.group)) })
	var targets []rollout.Target
	position := map[string]int{}
	add := func(target rollout.Target) {
		if _, known := position[target.Name]; !known {
			position[target.Name] = len(targets)
			targets = append(targets, target)
		}
	}
	for _, d := range m.decisions {
		for _, cluster := range d.clusters {
			add(rollout.Target{Name: cluster, Group: d.group, GroupIndex: d.index})
		}
	}
	if len(m.decisions) == 0 {
		for _, w := range m.works {
			add(rollout.Target{Name: w.Namespace})
		}
	}
	works := make([]*health.Summary, len(targets))
	for _, w := range m.works {
		i, selected := position[w.Namespace]
		if !selected || works[i] != nil && cmp.Or(cmp.Compare(w.Created, works[i].Created), cmp.Compare(w.Name, works[i].Name)) < 0 {
			continue
		}
		works[i], targets[i].Status = w, rollout.ToApply
		if facts := w.Extras().Facts.(workFacts); facts.spec == r.template || facts.spec == 0 || r.template == 0 {
			targets[i].Status, targets[i].Since = facts.status, facts.since.Std()
		}
	}
	return targets, works
}

// withoutDecisions returns a strategy that reports only the breaches that are
// certain from the works alone, which tell neither the groups nor the clusters to come.
func (p *placementRef) withoutDecisions(works int) *rollout.Strategy {
	s := p.strategy
	s.MaxFailures = rollout.Size{N: int32(s.MaxFailures.Of(min(max(works, p.desired), 1<<30)))}
	if p.groups > 1 {
		s.Mandatory = nil
		if s.Type == rollout.ProgressivePerGroup {
			s.MaxFailures.N = int32(min(int(s.MaxFailures.N)*min(p.groups, works), works))
		}
	}
	return &s
}

func (r *reviewer) plan(p *placementRef, m members, now health.Time, t *tally) {
	targets, works := r.targets(m)
	strategy := &p.strategy
	if len(m.decisions) == 0 {
		strategy = p.withoutDecisions(len(targets))
	}
	step := strategy.Plan(targets, now.Std())
	t.clusters += max(len(targets), p.desired)
	t.open = t.open || !step.Finished || len(targets) < p.desired || len(m.decisions)+p.desired == 0
	if step.Breach && t.breach == nil {
		t.breach = p
	}
	if step.Recheck > 0 {
		t.Recheck = health.Earliest(t.Recheck, now.Add(step.Recheck))
	}
	for i, standing := range step.Standings {
		switch {
		case standing.Status == rollout.Succeeded:
			t.succeeded++
		case standing.Status.IsFailure():
			t.blame(works[i], standing, strategy)
		case works[i] != nil:
			t.underWay++
		}
	}
}

func (t *tally) blame(w *health.Summary, standing rollout.Standing, strategy *rollout.Strategy) {
	facts, own := w.Extras().Facts.(workFacts), w.Verdict.Value()
	phase, reason, message, since := health.Degraded, own.Reason, own.Message, facts.since
	if standing.Breaching {
		phase = health.Failed
	}
	t.failures++
	if standing.Status == rollout.TimeOut {
		t.timedOut++
		if facts.status == rollout.Progressing {
			reason, since = "ProgressDeadlineExceeded", since.Add(strategy.ProgressDeadline)
			message = fmt.Sprintf("not done within %s: %s", strategy.ProgressDeadline, cmp.Or(own.Message, own.Reason))
		}
	}
	t.failedAt = max(t.failedAt, since)
	t.Blamed[w] = stage(phase, reason, since, message)
}

func stage(phase health.Phase, reason string, since health.Time, message string) health.Stage {
	return health.Stage{Verdict: unique.Make(health.Verdict{Phase: phase, Reason: reason, Message: message, Rule: setRule}), Since: since}
}
