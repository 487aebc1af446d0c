package builtin

import (
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type loadBalancer struct {
	Ingress []struct {
		Ports []struct {
			Error string `json:"error"`
		} `json:"ports"`
	} `json:"ingress"`
}

// judge sets no deadline: some controllers never publish an address.
func (l *loadBalancer) judge(meta *rule.Meta) rule.Finding {
	if len(l.Ingress) == 0 {
		return rule.Is(health.Pending, "NoAddress", "waiting for a load balancer address").From(meta.CreationTimestamp)
	}
	for _, ingress := range l.Ingress {
		for _, port := range ingress.Ports {
			if port.Error != "" {
				return rule.Is(health.Degraded, "PortError", port.Error)
			}
		}
	}
	return rule.Is(health.Running, "AddressAssigned", "")
}

type service struct {
	rule.Header
	Spec struct {
		Type string `json:"type"`
	} `json:"spec"`
	Status struct {
		LoadBalancer loadBalancer    `json:"loadBalancer"`
		Conditions   rule.Conditions `json:"conditions"`
	} `json:"status"`
}

func (s *service) Judge(*rule.Graces) rule.Finding {
	if s.Spec.Type != "LoadBalancer" {
		return rule.Exists(&s.Meta)
	}
	if problem := s.Status.Conditions.Current("LoadBalancerPortsError", &s.Meta); problem.True() {
		return problem.As(health.Degraded)
	}
	return s.Status.LoadBalancer.judge(&s.Meta)
}

type ingress struct {
	rule.Header
	Status struct {
		LoadBalancer loadBalancer `json:"loadBalancer"`
	} `json:"status"`
}

func (i *ingress) Judge(*rule.Graces) rule.Finding { return i.Status.LoadBalancer.judge(&i.Meta) }

type serviceCIDR struct{ conditioned }

func (c *serviceCIDR) Judge(graces *rule.Graces) rule.Finding {
	// The allocator uses a range unless Ready says otherwise.
	if ready := c.Status.Conditions.Get("Ready"); ready.Exists() && !ready.True() {
		return ready.As(health.Progressing).After(graces.Unsynced, health.Degraded)
	}
	return rule.Exists(&c.Meta)
}
