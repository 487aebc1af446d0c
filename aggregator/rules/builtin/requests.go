package builtin

import (
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// outcome returns the end of a request that runs once, if it has ended.
func outcome(conditions rule.Conditions, success string) (f rule.Finding, ended bool) {
	for _, conditionType := range []string{"Denied", "Failed", success} {
		if c := conditions.Get(conditionType); c.True() {
			if f = c.As(health.Failed); conditionType == success {
				f = rule.Is(health.Succeeded, success, "").From(c.LastTransitionTime)
			}
			f.Traits = health.Finished
			return f, true
		}
	}
	return f, false
}

// certificateRequest is a CertificateSigningRequest or a PodCertificateRequest.
type certificateRequest struct {
	rule.Header
	Status struct {
		Conditions  rule.Conditions `json:"conditions"`
		Certificate string          `json:"certificate"`
	} `json:"status"`
}

func (r *certificateRequest) Judge(*rule.Graces) rule.Finding {
	if f, ended := outcome(r.Status.Conditions, "Issued"); ended {
		return f
	}
	approved := r.Status.Conditions.Get("Approved")
	if r.Status.Certificate != "" {
		f := rule.Is(health.Succeeded, "Issued", "").From(approved.LastTransitionTime)
		f.Traits = health.Finished
		return f
	}
	if approved.True() {
		return rule.Is(health.Progressing, "Approved", "waiting for the signer").From(approved.LastTransitionTime)
	}
	// Many clusters leave kubelets' serving requests unanswered until they expire.
	f := rule.Is(health.Pending, "AwaitingApproval", "").From(r.Meta.CreationTimestamp)
	f.Traits = health.Queued
	return f
}

type storageVersionMigration struct{ conditioned }

func (m *storageVersionMigration) Judge(graces *rule.Graces) rule.Finding {
	if f, ended := outcome(m.Status.Conditions, "Succeeded"); ended {
		return f
	}
	if running := m.Status.Conditions.Get("Running"); running.True() {
		return running.As(health.Progressing)
	}
	return rule.NoStatus(&m.Meta, graces)
}

// podGroup is a gang of Pods. They tell for themselves if they stay unschedulable.
type podGroup struct{ conditioned }

func (g *podGroup) Judge(*rule.Graces) rule.Finding {
	switch scheduled := g.Status.Conditions.Get("PodGroupInitiallyScheduled"); {
	case scheduled.True():
		return rule.Is(health.Running, "Scheduled", "").From(scheduled.LastTransitionTime)
	case scheduled.Exists():
		return scheduled.As(health.Pending)
	}
	return awaitingConsumer(&g.Meta)
}

type resourceClaim struct {
	rule.Header
	Status struct {
		Allocation *struct{} `json:"allocation"`
		Devices    []struct {
			Conditions rule.Conditions `json:"conditions"`
		} `json:"devices"`
	} `json:"status"`
}

func (c *resourceClaim) Judge(graces *rule.Graces) rule.Finding {
	if c.Status.Allocation == nil {
		return awaitingConsumer(&c.Meta)
	}
	for _, device := range c.Status.Devices {
		if ready := device.Conditions.Get("Ready"); ready.False() {
			return ready.As(health.Progressing).After(graces.Unready, health.Degraded)
		}
	}
	return rule.Is(health.Running, "Allocated", "")
}
