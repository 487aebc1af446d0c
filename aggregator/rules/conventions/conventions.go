// Package conventions judges kinds that nobody wrote a rule for, by the habits
// that operators share.
package conventions

import (
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type conventions struct {
	schema *rule.Schema
	graces rule.Graces
}

// New returns the conventions for one kind. schema is nil if the CRD is not at hand.
func New(_ health.GroupKind, schema *rule.Schema, graces rule.Graces) rule.Dynamic {
	return &conventions{schema, graces}
}

func (c *conventions) Paths() []rule.Path { return []rule.Path{{"status"}} }

func (c *conventions) Judge(object *rule.Object) rule.Finding {
	status, _ := object.Fields["status"].(map[string]any)
	if len(status) == 0 && c.schema != nil && c.schema.Status != rule.StatusDeclared {
		return rule.Is(health.Running, "Exists", "")
	}
	finding := rule.Is(health.Unknown, "NoHealthReported", "")
	if len(status) == 0 {
		finding = rule.Is(health.Pending, "NoStatus", "").From(object.Meta.CreationTimestamp).After(c.graces.NoStatus, health.Unknown)
	}
	conditions, _ := status["conditions"].([]any)
	for _, entry := range conditions {
		condition, _ := entry.(map[string]any)
		if condition["type"] != "Ready" {
			continue
		}
		reason, _ := condition["reason"].(string)
		message, _ := condition["message"].(string)
		finding = rule.Is(health.Progressing, reason, message)
		if condition["status"] == "True" {
			finding = rule.Is(health.Running, reason, "")
		}
	}
	finding.ObservedGeneration, _ = status["observedGeneration"].(int64)
	finding.Traits = health.HasStatus
	return finding
}
