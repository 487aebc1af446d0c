package aggregator

import (
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// plain recomputes answers from nothing, in the slowest and most obvious way.
// It shares no code with the graph but the listing order.
type plain struct {
	objects []*health.Summary
	now     health.Time
}

type plainAnswer struct {
	phase     health.Phase
	resources health.Status
	top       bool
	// blamed holds the deepest bad descendants or, failing that, the object itself if it is bad.
	blamed map[health.Ref]bool
	counts PhaseCounts
}

func (p plain) refers(child, owner *health.Summary) bool {
	for reference := range child.Owners.All() {
		if reference.UID == owner.UID && (owner.Namespace == "" || owner.Namespace == child.Namespace) {
			return child != owner
		}
	}
	return false
}

func (p plain) names(declared health.Child, s *health.Summary) bool {
	return declared.GroupKind == s.Kind.GroupKind && declared.Name == s.Name && declared.Namespace == s.Namespace
}

func (p plain) owns(owner, child *health.Summary) bool {
	policy := owner.Extras().Policy
	return owner != child && (p.refers(child, owner) ||
		slices.ContainsFunc(policy.Children, func(c health.Child) bool { return p.names(c, child) }) ||
		slices.ContainsFunc(policy.Selectors, func(s health.Selector) bool {
			return s.GroupKind == child.Kind.GroupKind && child.Labels.Get(s.Labels[0].Key) == s.Labels[0].Value
		}))
}

func (p plain) reaches(from, to *health.Summary, visited map[*health.Summary]bool) bool {
	visited[from] = true
	return from == to || slices.ContainsFunc(p.objects, func(next *health.Summary) bool {
		return !visited[next] && p.owns(from, next) && p.reaches(next, to, visited)
	})
}

// carries is owns, less the edges that are left out of a cycle.
func (p plain) carries(owner, child *health.Summary) bool {
	return p.owns(owner, child) && (CompareRefs(owner.Ref, child.Ref) < 0 || !p.reaches(child, owner, map[*health.Summary]bool{}))
}

func (p plain) own(s *health.Summary) (health.Phase, health.Time) {
	stage, _ := s.At(p.now)
	return stage.Verdict.Value().Phase, stage.Since
}

func (p plain) isHistory(owner, child *health.Summary, siblings []*health.Summary) bool {
	later := func(is func(*health.Summary, health.Phase) bool) bool {
		return slices.ContainsFunc(siblings, func(s *health.Summary) bool {
			phase, _ := p.own(s)
			return s.Kind == child.Kind && s.Created > child.Created && is(s, phase)
		})
	}
	over := func(s *health.Summary) bool { return s.Traits.Has(health.Finished) }
	newer := later(func(*health.Summary, health.Phase) bool { return true })
	policy := owner.Extras().Policy
	for _, h := range policy.History {
		if h.GroupKind == child.Kind.GroupKind && (h.Which == health.AllChildren ||
			h.Which == health.FinishedRuns && over(child) || h.Which == health.BeforeNewest && newer ||
			h.Which == health.BeforeLastFinished && later(func(s *health.Summary, _ health.Phase) bool { return over(s) })) {
			return true
		}
	}
	if phase, _ := p.own(child); phase != health.Failed {
		return false
	}
	redone := later(func(s *health.Summary, phase health.Phase) bool {
		return phase == health.Succeeded && s.Stem() == child.Stem()
	})
	if !over(child) {
		return redone && child.Kind != pods
	}
	return map[health.Retry]bool{
		health.NoRetry:   redone || child.Traits.Has(health.Evicted) && newer,
		health.Retrying:  newer,
		health.Exhausted: later(func(s *health.Summary, phase health.Phase) bool { return over(s) && phase == health.Failed }),
		health.Satisfied: true,
	}[policy.Retry]
}

func (p plain) softens(owner, child *health.Summary) bool {
	policy := owner.Extras().Policy
	phase, attempt := p.own(owner)
	_, ended := p.own(child)
	return policy.Tolerant || owner.ObservedGeneration < owner.Generation ||
		child.Revision != 0 && child.Revision < owner.Revision ||
		child.Labels.Has(policy.Current.Key) && child.Labels.Get(policy.Current.Key) != policy.Current.Value ||
		child.Traits.Has(health.Finished) && (policy.Retry == health.Retrying ||
			(phase == health.Pending || phase == health.Progressing) && max(ended, child.Created) < attempt)
}

func (p plain) answer(s *health.Summary) plainAnswer {
	a := plainAnswer{blamed: map[health.Ref]bool{}}
	children := slices.DeleteFunc(slices.Clone(p.objects), func(child *health.Summary) bool { return !p.carries(s, child) })
	hasChildren := slices.ContainsFunc(p.objects, func(child *health.Summary) bool { return p.owns(s, child) })
	for _, declared := range s.Extras().Policy.Children {
		if slices.ContainsFunc(p.objects, func(o *health.Summary) bool { return p.names(declared, o) }) {
			continue
		}
		hasChildren = true
		kind := allKinds[slices.IndexFunc(allKinds, func(k *health.Kind) bool { return k.GroupKind == declared.GroupKind })]
		missing := &health.Summary{Ref: health.Ref{Scope: health.Scope{Kind: kind}}}
		if missing.Stage = stage(health.Unknown, 0); !p.isHistory(s, missing, children) {
			a.counts[health.Unknown]++
		}
	}
	var failedPod, runningPod bool
	for _, child := range children {
		own, _ := p.own(child)
		if child.Traits.Has(health.Ignored|health.Dormant) || own == health.Terminating || p.isHistory(s, child, children) {
			continue
		}
		below := p.answer(child)
		if below.phase == health.Failed && p.softens(s, child) {
			below.phase = health.Degraded
		}
		a.counts[below.phase]++
		failedPod = failedPod || child.Kind == pods && below.phase == health.Failed
		runningPod = runningPod || child.Kind == pods && own == health.Running
		if below.phase >= health.Degraded {
			for ref := range below.blamed {
				a.blamed[ref] = true
			}
		}
	}

	n := a.counts
	bad, waiting := n[health.Failed]+n[health.Degraded] > 0, n[health.Pending]+n[health.Progressing] > 0
	a.resources = health.StatusTrue
	if waiting || n[health.Unknown] > 0 {
		a.resources = health.StatusUnknown
	} else if bad {
		a.resources = health.StatusFalse
	}
	own, _ := p.own(s)
	for _, row := range []struct {
		matches bool
		phase   health.Phase
	}{
		{own == health.Terminating || own == health.Succeeded || own == health.Failed, own},
		{(own == health.Running || own == health.Suspended) && bad, health.Degraded},
		{failedPod && runningPod, health.Degraded},
		{n[health.Failed] > 0, health.Failed},
		{n[health.Degraded] > 0, health.Degraded},
		{own == health.Running && n[health.Unknown] > 0, health.Unknown},
		{own == health.Running && waiting, health.Progressing},
		{true, own},
	} {
		if a.phase = row.phase; row.matches {
			break
		}
	}
	if len(a.blamed) == 0 && a.phase >= health.Degraded {
		a.blamed[s.Ref] = true
	}
	a.top = (hasChildren || s.Traits.Has(health.HasStatus)) &&
		!slices.ContainsFunc(p.objects, func(owner *health.Summary) bool { return p.refers(s, owner) && p.carries(owner, s) })
	return a
}
