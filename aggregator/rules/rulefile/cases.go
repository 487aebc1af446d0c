package rulefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// caseList is the cases form: the first case that matches gives the verdict.
type caseList struct {
	list []*ruleCase
	// defaults gives the words that neither a case nor its condition does.
	defaults words
	states   []string
	// otherwise is the phase of an object whose status fits no case; zero is Unknown.
	otherwise        health.Phase
	byConventions    bool
	ignoreGeneration bool
}

type ruleCase struct {
	node *yaml.Node

	condition, status string
	because, stateIn  []string
	when              *expr

	phase, becomes health.Phase
	after          func(*rule.Graces) time.Duration
	traits         health.Traits
	words
}

// words is what a verdict says beside its phase.
type words struct {
	state, reason, message text
	since                  *expr
}

// text is written out under a key, or computed under the same key with From.
type text struct {
	literal string
	from    *expr
}

var phases = func() map[string]health.Phase {
	names := map[string]health.Phase{}
	for p := health.Succeeded; p <= health.Failed; p++ {
		names[p.String()] = p
	}
	return names
}()

var namedGraces = map[string]func(*rule.Graces) time.Duration{
	"replicaFailure": func(g *rule.Graces) time.Duration { return g.ReplicaFailure },
	"imagePull":      func(g *rule.Graces) time.Duration { return g.ImagePull },
	"unready":        func(g *rule.Graces) time.Duration { return g.Unready },
	"terminating":    func(g *rule.Graces) time.Duration { return g.Terminating },
	"metrics":        func(g *rule.Graces) time.Duration { return g.Metrics },
	"noStatus":       func(g *rule.Graces) time.Duration { return g.NoStatus },
	"unsynced":       func(g *rule.Graces) time.Duration { return g.Unsynced },
}

// reading wraps the reader of a key that makes the rule read paths natively.
func (r ruleReader) reading(read func(*yaml.Node), paths ...rule.Path) func(*yaml.Node) {
	return func(n *yaml.Node) {
		r.spec.paths = append(r.spec.paths, paths...)
		read(n)
	}
}

func (r ruleReader) caseKeys(known keys) keys {
	c := &r.spec.cases
	for key, read := range r.wordKeys(&c.defaults, keys{
		"cases": r.reading(func(n *yaml.Node) {
			r.each(n, func(n *yaml.Node) { c.list = append(c.list, r.ruleCase(n)) })
			if len(c.list) == 0 {
				r.fail(n, "cases is empty")
			}
		}, observedPath, conditionsPath),
		"states":           r.strings(&c.states),
		"ignoreGeneration": r.bool(&c.ignoreGeneration),
		"otherwise": func(n *yaml.Node) {
			if c.byConventions = resolve(n).Value == "conventions"; c.byConventions {
				r.text(n)
			} else {
				c.otherwise = oneOf(r.reader, n, phases)
			}
		},
	}) {
		known[key] = r.inForm(formCases, read)
	}
	return known
}

func (r ruleReader) wordKeys(w *words, known keys) keys {
	r.textKeys(known, "state", &w.state)
	r.textKeys(known, "reason", &w.reason)
	r.textKeys(known, "message", &w.message)
	known["since"] = r.expr(&w.since, yieldsText)
	return known
}

func (r ruleReader) textKeys(known keys, key string, t *text) {
	once := func(read func(*yaml.Node)) func(*yaml.Node) {
		return func(n *yaml.Node) {
			if *t != (text{}) {
				r.fail(n, "give %s or %sFrom, not both", key, key)
			}
			read(n)
		}
	}
	known[key], known[key+"From"] = once(r.string(&t.literal)), once(r.expr(&t.from, yieldsText))
}

func (r ruleReader) ruleCase(n *yaml.Node) *ruleCase {
	c := &ruleCase{node: n}
	trait := func(trait health.Traits) func(*yaml.Node) {
		return func(n *yaml.Node) {
			var set bool
			if r.bool(&set)(n); set {
				c.traits |= trait
			}
		}
	}
	has := r.mapping(n, r.wordKeys(&c.words, keys{
		"condition": func(n *yaml.Node) {
			kind, status, hasStatus := strings.Cut(r.text(n), "=")
			c.condition, c.status = strings.TrimSpace(kind), conditionStatus(strings.TrimSpace(status))
			if c.condition == "" || strings.HasSuffix(c.condition, "!") || hasStatus && !slices.Contains([]string{"True", "False", "Unknown"}, c.status) {
				r.fail(n, "write a condition as Ready, Ready=True, Ready=False or Ready=Unknown")
			}
		},
		"because": r.strings(&c.because),
		"stateIn": r.strings(&c.stateIn),
		"when":    r.expr(&c.when, yieldsBool),
		"phase":   func(n *yaml.Node) { c.phase = oneOf(r.reader, n, phases) },
		"becomes": func(n *yaml.Node) { c.becomes = oneOf(r.reader, n, phases) },
		"after": func(n *yaml.Node) {
			if c.after = namedGraces[resolve(n).Value]; c.after != nil {
				r.text(n)
				return
			}
			d := r.duration(n)
			c.after = func(*rule.Graces) time.Duration { return d }
		},
		"finished": trait(health.Finished),
		"queued":   trait(health.Queued),
		"dormant":  trait(health.Dormant),
	}))
	previous := r.spec.cases.list
	switch {
	case !has["phase"]:
		r.fail(n, "a case needs a phase")
	case has["after"] != has["becomes"]:
		r.fail(n, "after and becomes go together")
	case has["because"] && !has["condition"]:
		r.fail(n, "because lists the reasons of a condition, and the case has none")
	case len(previous) > 0 && previous[len(previous)-1].matchesAll():
		r.fail(n, "this case is never reached: the one before it matches everything")
	}
	if c.phase == health.Succeeded {
		c.traits |= health.Finished
	}
	return c
}

func (c *ruleCase) matchesAll() bool { return c.condition == "" && c.stateIn == nil && c.when == nil }

// checkStates needs the whole rule, since its keys come in any order.
func (r ruleReader) checkStates() {
	l := &r.spec.cases
	for _, c := range l.list {
		if c.stateIn != nil && l.defaults.state.from == nil {
			r.fail(c.node, "stateIn needs the rule's stateFrom")
		}
		if c.after != nil && c.condition == "" && c.since == nil && l.defaults.since == nil {
			r.fail(c.node, "after needs a time to count from: a condition, or since")
		}
		if state := c.state.literal; state != "" && l.states != nil && !slices.Contains(l.states, state) {
			r.fail(c.node, "state %q is not in states", state)
		}
	}
}

func (l *caseList) judge(s *scope) rule.Finding {
	generation := s.object.Meta.Generation
	observed := s.observedGeneration()
	stale := observed != 0 && observed < generation
	state := s.text(l.defaults.state)
	finding := l.decide(s, state, stale)
	if finding.Phase == 0 {
		finding = unobserved(observed, generation)
		finding.State = state
	}
	if !s.deferred {
		finding.ObservedGeneration = observed
	}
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
		if stale && (c.condition != "" || c.stateIn != nil || c.when == nil || c.when.readsStatus) {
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
		s.deferred = true
		return s.rule.fallback.Judge(s.object)
	case len(status) == 0:
		return rule.Is(health.Pending, "NoStatus", "its controller has not reported a status").
			From(s.object.Meta.CreationTimestamp).After(s.rule.graces.NoStatus, health.Unknown)
	}
	finding := l.verdict(s, &ruleCase{phase: cmp.Or(l.otherwise, health.Unknown)}, nil, state)
	if l.otherwise == 0 {
		finding.Reason = cmp.Or(finding.Reason, "NoCaseMatched")
		finding.Message = cmp.Or(finding.Message, "no case of the rule fits this status")
	}
	return finding
}

func (c *ruleCase) match(s *scope, state string) (matched condition, ok bool) {
	if c.stateIn != nil && indexFold(c.stateIn, state) < 0 {
		return nil, false
	}
	if c.condition != "" {
		matched = s.condition(s.conditions, c.condition)
		if matched == nil || c.status != "" && matched.status() != c.status || c.because != nil && indexFold(c.because, matched.reason()) < 0 {
			return nil, false
		}
	}
	return matched, c.when == nil || s.holds(c.when)
}

func (l *caseList) verdict(s *scope, c *ruleCase, matched condition, state string) rule.Finding {
	finding := rule.Is(c.phase, cmp.Or(s.text(c.reason), matched.reason()), cmp.Or(s.text(c.message), matched.message()))
	finding.State, finding.Traits = cmp.Or(s.text(c.state), state), c.traits
	if finding.Reason == "" {
		finding.Reason = cmp.Or(s.text(l.defaults.reason), finding.State, c.condition)
	}
	if finding.Message == "" {
		finding.Message = s.text(l.defaults.message)
	}
	if finding.Since = cmp.Or(asTime(s.text(text{from: c.since})), matched.since()); finding.Since == 0 {
		finding.Since = asTime(s.text(text{from: l.defaults.since}))
	}
	if c.after != nil {
		finding = finding.After(c.after(&s.rule.graces), c.becomes)
	}
	return finding
}

func unobserved(observed, generation int64) rule.Finding {
	finding := rule.Is(health.Progressing, "GenerationNotObserved", fmt.Sprintf("its controller has not yet reported on generation %d", generation))
	finding.ObservedGeneration = observed
	return finding
}
