package rulefile

import (
	"fmt"
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/conventions"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// Rule is a compiled rule, bound to one kind. It is safe for concurrent use.
type Rule struct {
	spec       *spec
	kind       string
	apiVersion string
	graces     rule.Graces
	paths      []rule.Path
	// statusless is set if the kind's schema cannot hold a status.
	statusless bool
	// fallback is nil unless the rule leaves some objects, or all, to another.
	fallback rule.Dynamic
}

func newRule(s *spec, kind health.Kind, schema *rule.Schema, graces rule.Graces) *Rule {
	// Load has compiled a user's rules, and the tests the shipped ones.
	r := &Rule{spec: s, kind: kind.Kind, apiVersion: kind.APIVersion(), graces: graces, paths: must(s.compiled())}
	r.statusless = schema != nil && schema.Status == rule.StatusImpossible
	if s.form == formNone || s.cases.byConventions {
		r.fallback = conventions.New(kind.GroupKind, schema, graces)
		r.paths = prune(slices.Concat(r.paths, r.fallback.Paths()))
	}
	return r
}

// Name is what answers call the rule: its own name, or else its file's.
func (r *Rule) Name() string { return r.spec.name }

// States is the closed set of states that the rule declares, or nil.
func (r *Rule) States() []string { return r.spec.cases.states }

// Fingerprint differs between rules that could judge an object differently.
func (r *Rule) Fingerprint() string { return r.spec.fingerprint }

// AlwaysHealthy reports whether the rule reads nothing of an object and adds
// nothing to it, so that existing is all there is to know.
func (r *Rule) AlwaysHealthy() bool { return r.spec.form == formAlways && r.spec.policy.empty() }

// OnlyAmends reports whether the rule has no verdict of its own, only edges and
// policy. Judge then asks the conventions; a caller that has a better rule for
// the kind can pass that rule's finding to Amend instead.
func (r *Rule) OnlyAmends() bool { return r.spec.form == formNone }

// Paths lists what Judge and Amend read.
func (r *Rule) Paths() []rule.Path { return r.paths }

// Judge gives the object's verdict. If the rule fails on it, that is Unknown with the error.
func (r *Rule) Judge(object *rule.Object) rule.Finding {
	s := newScope(r, object)
	defer s.release()
	var finding rule.Finding
	switch r.spec.form {
	case formNone:
		finding = r.fallback.Judge(object)
	case formAlways:
		finding = rule.Is(health.Running, "AlwaysHealthy", "").From(object.Meta.CreationTimestamp)
	case formSingle:
		finding = judgeSingle(r.spec.single, object)
	case formMulti:
		finding = r.spec.multi.judge(object)
	case formFlux:
		finding = r.spec.flux.judge(s)
	case formCases:
		finding = r.spec.cases.judge(s)
	}
	return s.finish(finding)
}

// Amend adds the rule's edges and policy to another rule's finding.
func (r *Rule) Amend(object *rule.Object, finding rule.Finding) rule.Finding {
	s := newScope(r, object)
	defer s.release()
	return s.finish(finding)
}

// finish keeps the edges of an object whose verdict failed, so that a broken
// child still shows through it.
func (s *scope) finish(finding rule.Finding) rule.Finding {
	verdictErr := s.err
	s.err = nil
	s.rule.spec.policy.apply(s, &finding)
	if verdictErr != nil {
		s.err = verdictErr
	}
	if s.err == nil {
		return finding
	}
	failed := rule.Is(health.Unknown, "RuleError", fmt.Sprintf("%s:%v", s.rule.spec.file, s.err))
	failed.Policy, failed.Traits = finding.Policy, health.HasStatus
	return failed
}
