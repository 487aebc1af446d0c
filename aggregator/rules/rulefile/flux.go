package rulefile

import (
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// fluxExprs is an entry of a Kustomization's healthCheckExprs.
type fluxExprs struct{ current, inProgress, failed *expr }

func (r ruleReader) fluxKeys(known keys) keys {
	f := &r.spec.flux
	for key, into := range map[string]**expr{"current": &f.current, "inProgress": &f.inProgress, "failed": &f.failed} {
		known[key] = r.inForm(formFlux, r.reading(r.expr(into, yieldsFluxBool), observedPath, conditionsPath))
	}
	return known
}

// judge follows Flux's order. The expressions give no words, so those are Ready's.
func (f *fluxExprs) judge(s *scope) rule.Finding {
	observed, said := lookup(s.object.Fields, observedPath).(int64)
	generation := s.object.Meta.Generation
	if said && generation != 0 && observed != generation {
		return rule.Unobserved(rule.Generation(observed), s.object.Meta)
	}
	var finding rule.Finding
	switch {
	case f.inProgress != nil && s.holds(f.inProgress):
		finding = rule.Is(health.Progressing, "InProgress", "")
	case f.failed != nil && s.holds(f.failed):
		finding = rule.Is(health.Failed, "Failed", "")
	case s.holds(f.current):
		finding = rule.Is(health.Running, "Current", "")
	default:
		finding = rule.Is(health.Progressing, "InProgress", "")
	}
	if ready := s.condition(s.conditions, "Ready"); ready != nil && (ready.status() == "True") == (finding.Phase == health.Running) {
		finding.Message, finding.Since = ready.message(), ready.since()
	}
	finding.ObservedGeneration = observed
	return finding
}
