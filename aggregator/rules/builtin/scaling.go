package builtin

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/decode"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type autoscaler struct {
	rule.Header
	Status struct {
		ObservedGeneration rule.Generation `json:"observedGeneration"`
		Conditions         rule.Conditions `json:"conditions"`
	} `json:"status"`
}

// Judge takes no notice of ScalingLimited: resting at a bound is what bounds are for.
func (a *autoscaler) Judge(graces *rule.Graces) rule.Finding {
	conditions := a.Status.Conditions
	if text := a.Meta.Annotations.Get("autoscaling.alpha.kubernetes.io/conditions"); text != "" && len(conditions) == 0 {
		// autoscaling/v1 has no field for them.
		conditions = nil
		if err := decode.JSON([]byte(text), &conditions); err != nil {
			return rule.Is(health.Unknown, "Unreadable", "the conditions annotation: "+err.Error())
		}
	}
	switch able, active := conditions.Get("AbleToScale"), conditions.Get("ScalingActive"); {
	case a.Status.ObservedGeneration.Behind(&a.Meta):
		return rule.Unobserved(a.Status.ObservedGeneration, &a.Meta)
	case able.Exists() && !able.True() && !strings.HasPrefix(able.Reason, "Backoff"):
		return able.As(health.Progressing).After(graces.Metrics, health.Degraded)
	case active.False() && active.Reason == "ScalingDisabled":
		return active.As(health.Suspended)
	case active.Exists() && !active.True():
		return active.As(health.Progressing).After(graces.Metrics, health.Degraded)
	case !able.Exists():
		return rule.NoStatus(&a.Meta, graces)
	default:
		return rule.Is(health.Running, "ScalingActive", "").From(max(able.LastTransitionTime, active.LastTransitionTime))
	}
}

type disruptionBudget struct {
	rule.Header
	Status *struct {
		ObservedGeneration rule.Generation `json:"observedGeneration"`
		CurrentHealthy     int32           `json:"currentHealthy"`
		DesiredHealthy     int32           `json:"desiredHealthy"`
		ExpectedPods       int32           `json:"expectedPods"`
		Conditions         rule.Conditions `json:"conditions"`
	} `json:"status"`
}

// Judge does not mind a budget that allows no disruption, so long as it is met.
func (b *disruptionBudget) Judge(graces *rule.Graces) rule.Finding {
	status := b.Status
	if status == nil {
		return rule.NoStatus(&b.Meta, graces)
	}
	allowed := status.Conditions.Get("DisruptionAllowed")
	switch {
	case allowed.Reason == "SyncFailed":
		// The controller leaves observedGeneration as it was when it fails.
		return impaired(allowed, &b.Meta, graces)
	case unobserved(status.ObservedGeneration, status.ExpectedPods, &b.Meta):
		return rule.Unobserved(status.ObservedGeneration, &b.Meta)
	case status.ExpectedPods == 0 && status.CurrentHealthy == 0:
		return rule.Is(health.Running, "NoPods", "") // Its workload is scaled to zero, so there is nothing to protect.
	case status.CurrentHealthy < status.DesiredHealthy:
		allowed.Reason = cmp.Or(allowed.Reason, "InsufficientPods")
		allowed.Message = fmt.Sprintf("%d Pods are healthy, and it needs %d", status.CurrentHealthy, status.DesiredHealthy)
		return impaired(allowed, &b.Meta, graces)
	}
	return rule.Is(health.Running, "BudgetMet", "")
}
