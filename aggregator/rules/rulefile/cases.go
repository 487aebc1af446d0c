package rulefile

import (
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

	// conditions are alternatives. in gives the objects that hold them, if not the status.
	conditions       []conditionMatch
	because, stateIn []string
	in, when         *expr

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
			r.each(n, func(n *yaml.Node) { c.conditions = append(c.conditions, r.conditionShorthand(n)) })
			if c.conditions == nil {
				r.fail(n, "the list is empty")
			}
		},
		"in":      r.expr(&c.in, yieldsAny),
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
	case (has["because"] || has["in"]) && !has["condition"]:
		r.fail(n, "because and in go with a condition, and the case has none")
	case len(previous) > 0 && previous[len(previous)-1].matchesAll():
		r.fail(n, "this case is never reached: the one before it matches everything")
	}
	if c.phase == health.Succeeded {
		c.traits |= health.Finished
	}
	return c
}

// conditionStatuses includes the Prometheus Operator's own.
var conditionStatuses = []string{"True", "False", "Unknown", "Degraded"}

// conditionShorthand leaves the status empty if any will do.
func (r ruleReader) conditionShorthand(n *yaml.Node) conditionMatch {
	kind, status, hasStatus := strings.Cut(r.text(n), "=")
	m := conditionMatch{strings.TrimSpace(kind), conditionStatus(strings.TrimSpace(status))}
	if m.kind == "" || strings.ContainsAny(m.kind, "!, ") || hasStatus && !slices.Contains(conditionStatuses, m.status) {
		r.fail(n, "write a condition as Ready, Ready=True, Ready=False or Ready=Unknown")
	}
	return m
}

func (c *ruleCase) matchesAll() bool { return c.conditions == nil && c.stateIn == nil && c.when == nil }

// checkStates needs the whole rule, since its keys come in any order.
func (r ruleReader) checkStates() {
	l := &r.spec.cases
	for _, c := range l.list {
		if c.stateIn != nil && l.defaults.state.from == nil {
			r.fail(c.node, "stateIn needs the rule's stateFrom")
		}
		if c.after != nil && c.conditions == nil && c.since == nil && l.defaults.since == nil {
			r.fail(c.node, "after needs a time to count from: a condition, or since")
		}
		if state := c.state.literal; state != "" && l.states != nil && !slices.Contains(l.states, state) {
			r.fail(c.node, "state %q is not in states", state)
		}
	}
}
