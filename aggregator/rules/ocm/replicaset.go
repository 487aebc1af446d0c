package ocm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type replicaSet struct {
	rule.Header
	Spec struct {
		Template      specDigest `json:"manifestWorkTemplate"`
		PlacementRefs []struct {
			Name     string         `json:"name"`
			Strategy map[string]any `json:"rolloutStrategy"`
		} `json:"placementRefs"`
	} `json:"spec"`
	Status struct {
		Conditions rule.Conditions `json:"conditions"`
		Summary    workCounts      `json:"summary"`
		Placements []struct {
			Name string `json:"name"`
			// Groups reads like "2 (5 / 8 clusters applied)".
			Groups  string     `json:"availableDecisionGroups"`
			Summary workCounts `json:"summary"`
		} `json:"placementSummary"`
	} `json:"status"`
}

type workCounts struct {
	DesiredTotal int `json:"desiredTotal"`
	Total        int `json:"total"`
	Available    int `json:"available"`
	Degraded     int `json:"degraded"`
}

func (s *replicaSet) Judge(graces *rule.Graces) rule.Finding {
	f, waiting := s.reported(graces)
	review, err := s.reviewer()
	switch {
	case err == nil:
		review.reported, review.waiting = f.Phase, waiting
		f.Policy.Reviewer = review
	case f.Phase == health.Running:
		// The hub got along with it, so it is no reason to wake anyone.
		f = rule.Is(health.Unknown, "InvalidStrategy", err.Error())
	default:
		f = rule.Is(health.Failed, "InvalidStrategy", err.Error())
	}
	f.Confirm(s.Status.Conditions.Observed(), &s.Meta)
	f.Policy.Selectors = []health.Selector{{GroupKind: workKind, Labels: []health.Label{{Key: setLabel, Value: s.Meta.Namespace + "." + s.Meta.Name}}}}
	for _, ref := range s.Spec.PlacementRefs {
		f.Policy.Selectors = append(f.Policy.Selectors, health.Selector{
			GroupKind: decisionKind, Namespace: s.Meta.Namespace, Labels: []health.Label{{Key: placementLabel, Value: ref.Name}},
		})
	}
	// Decisions tell the reviewer the groups. They are no part of the set's health.
	f.Policy.History = []health.History{{GroupKind: decisionKind, Which: health.AllChildren}}
	return f
}

// reported is the verdict by the set's own status, which never shows a timeout or
// a breach. waiting is set if the controller only waits for the works to get there.
func (s *replicaSet) reported(graces *rule.Graces) (f rule.Finding, waiting bool) {
	conditions, counts := s.Status.Conditions, s.Status.Summary
	verified, rolledOut, applied := conditions.Get("PlacementVerified"), conditions.Get("PlacementRolledOut"), conditions.Get("ManifestworkApplied")
	for _, c := range []rule.Condition{verified, rolledOut, applied} {
		if c.ObservedGeneration.Behind(&s.Meta) {
			return rule.Unobserved(c.ObservedGeneration, &s.Meta), false
		}
	}
	since := max(rolledOut.LastTransitionTime, applied.LastTransitionTime)
	available := fmt.Sprintf("%d of %d clusters available", counts.Available, max(counts.DesiredTotal, counts.Total))
	switch {
	case len(conditions) == 0:
		return rule.NoStatus(&s.Meta, graces), false
	case verified.False() && verified.Reason == "PlacementDecisionEmpty":
		return verified.As(health.Pending), false
	case verified.False():
		return verified.As(health.Pending).After(graces.Unsynced, health.Degraded), false
	case counts.Degraded > 0:
		return rule.Is(health.Degraded, "WorksDegraded", fmt.Sprintf("%d of %d ManifestWorks degraded", counts.Degraded, counts.Total)).From(since), false
	case applied.True() && (rolledOut.True() || !rolledOut.Exists()):
		return rule.Is(health.Running, "Complete", available).From(since), false
	default:
		return rule.Is(health.Progressing, "RollingOut", available).From(since), true
	}
}

func (s *replicaSet) reviewer() (*reviewer, error) {
	r := &reviewer{template: s.Spec.Template}
	for i, ref := range s.Spec.PlacementRefs {
		strategy, err := rollout.ParseStoredStrategy(ref.Strategy)
		if err != nil {
			return nil, fmt.Errorf("spec.placementRefs[%d].rolloutStrategy.%w", i, err)
		}
		r.placements = append(r.placements, placementRef{name: ref.Name, strategy: strategy})
	}
	if len(r.placements) == 1 {
		r.placements[0].desired = s.Status.Summary.DesiredTotal
	}
	byName := map[string]*placementRef{}
	for i := range r.placements {
		byName[r.placements[i].name] = &r.placements[i]
	}
	for _, status := range s.Status.Placements {
		if p := byName[status.Name]; p != nil {
			groups, _, _ := strings.Cut(status.Groups, " ")
			p.groups, _ = strconv.Atoi(groups)
			p.desired = max(p.desired, status.Summary.DesiredTotal)
		}
	}
	return r, nil
}
