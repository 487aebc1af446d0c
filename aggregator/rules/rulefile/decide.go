package rulefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

func (l *caseList) judge(s *scope) rule.Finding {
	observed := s.observedGeneration()
	stale := observed != 0 && observed < s.object.Meta.Generation
	state := s.text(l.defaults.state)
	finding := l.decide(s, state, stale)
	if finding.Phase == 0 {
		finding = rule.Unobserved(rule.Generation(observed), s.object.Meta)
		finding.State = state
	}
	finding.ObservedGeneration = cmp.Or(finding.ObservedGeneration, max(observed, rule.NeverObserved))
	if l.states != nil {
		finding.State = l.closed(finding.State)
		for i := range finding.Later {
			finding.Later[i].State = l.closed(finding.Later[i].State)
		}
	}
	return finding
}

// closed returns the declared spelling of a state, or "".
func (l *caseList) closed(state string) string {
	if i := indexFold(l.states, state); i >= 0 {
		return l.states[i]
	}
	return ""
}

func indexFold(list []string, word string) int {
	return slices.IndexFunc(list, func(item string) bool { return strings.EqualFold(item, word) })
}

// decide has no phase to give for a stale status, unless a case that reads only the spec matches.
func (l *caseList) decide(s *scope, state string, stale bool) rule.Finding {
	for _, c := range l.list {
		if stale && (c.conditions != nil || c.stateIn != nil || c.when == nil || c.when.readsStatus) {
			continue
		}
		if matched, ok := c.match(s, state); ok {
			return l.verdict(s, c, matched, state)
		}
	}
	switch status, _ := s.object.Fields["status"].(map[string]any); {
	case stale:
		return rule.Finding{}
	case l.byConventions:
		return s.rule.fallback.Judge(s.object)
	case len(status) == 0 && s.rule.statusless:
		return rule.Exists(s.object.Meta)
	case len(status) == 0:
		return rule.NoStatus(s.object.Meta, &s.rule.graces)
	}
	if l.otherwise != 0 {
		return l.verdict(s, &ruleCase{phase: l.otherwise}, nil, state)
	}
	finding := rule.Is(health.Unknown, "NoCaseMatched", "no case of the rule fits its status")
	if state != "" {
		finding.Message += fmt.Sprintf(", with state %q", state)
	}
	finding.State = state
	return finding
}

func (c *ruleCase) match(s *scope, state string) (matched condition, ok bool) {
	if c.stateIn != nil && indexFold(c.stateIn, state) < 0 {
		return nil, false
	}
	if c.conditions != nil {
		if matched = c.find(s); matched == nil {
			return nil, false
		}
	}
	return matched, c.when == nil || s.holds(c.when)
}

func (c *ruleCase) find(s *scope) condition {
	if c.in == nil {
		return c.findIn(s, s.conditions)
	}
	for _, holder := range s.list(c.in) {
		list, _ := lookup(holder, conditionsPath[1:]).([]any)
		if found := c.findIn(s, list); found != nil {
			return found
		}
	}
	return nil
}

func (c *ruleCase) findIn(s *scope, list []any) condition {
	for _, wanted := range c.conditions {
		found := s.condition(list, wanted.kind)
		if found != nil && (wanted.status == "" || found.status() == wanted.status) && (c.because == nil || indexFold(c.because, found.reason()) >= 0) {
			return found
		}
	}
	return nil
}

func (l *caseList) verdict(s *scope, c *ruleCase, matched condition, state string) rule.Finding {
	finding := rule.Is(c.phase, cmp.Or(s.text(c.reason), matched.reason()), cmp.Or(s.text(c.message), matched.message()))
	finding.State, finding.Traits = cmp.Or(s.text(c.state), state), c.traits
	if finding.Reason == "" {
		finding.Reason = cmp.Or(s.text(l.defaults.reason), finding.State, asText(matched["type"]))
	}
	if finding.Message == "" {
		finding.Message = s.text(l.defaults.message)
	}
	if finding.Since = cmp.Or(asTime(s.text(text{from: c.since})), matched.since()); finding.Since == 0 {
		finding.Since = asTime(s.text(text{from: l.defaults.since}))
	}
	finding.Reason = cmp.Or(finding.Reason, c.phase.String())
	if c.after != nil {
		finding = finding.After(c.after(&s.rule.graces), c.becomes)
	}
	return finding
}
