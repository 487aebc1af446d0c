package systems

import (
	"cmp"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// ArgoCD returns the rule for the Argo CD operator's resource.
func ArgoCD() []rule.Typed {
	return []rule.Typed{rule.For[argoCD]("argoproj.io", "ArgoCD", "Pending", "Available", "Failed", "Unknown")}
}

type componentSpec struct {
	Enabled *bool  `json:"enabled"`
	Remote  string `json:"remote"`
}

func (c componentSpec) deployed() bool { return (c.Enabled == nil || *c.Enabled) && c.Remote == "" }

type argoCD struct {
	rule.Header
	Spec struct {
		Controller componentSpec `json:"controller"`
		Redis      componentSpec `json:"redis"`
		Repo       componentSpec `json:"repo"`
		Server     componentSpec `json:"server"`
		SSO        struct {
			Provider string `json:"provider"`
		} `json:"sso"`
	} `json:"spec"`
	Status struct {
		Phase          string          `json:"phase"`
		Conditions     rule.Conditions `json:"conditions"`
		Controller     string          `json:"applicationController"`
		Redis          string          `json:"redis"`
		Repo           string          `json:"repo"`
		Server         string          `json:"server"`
		SSO            string          `json:"sso"`
		ApplicationSet string          `json:"applicationSetController"`
		Notifications  string          `json:"notificationsController"`
	} `json:"status"`
}

var argoCDWorkloads = []health.GroupKind{deployments, {Group: "apps", Kind: "StatefulSet"}}

// Judge never finds Failed by itself. The operator says Failed for any error in
// reconciling and Pending for any broken Pod, so whether a component will ever
// start is for its Deployment and Pods to say.
func (a *argoCD) Judge(graces *rule.Graces) rule.Finding {
	f := a.own(graces)
	f.Confirm(a.Status.Conditions.Get("Reconciled").ObservedGeneration, &a.Meta)
	f.Policy.Expects = argoCDWorkloads
	// While the instance is available, a broken optional component only impairs it.
	f.Policy.Tolerant = a.Status.Phase == "Available" && f.Phase != health.Running
	switch a.Status.Phase {
	case "Pending", "Available", "Failed":
		return f.InState(a.Status.Phase)
	}
	return f.InState("Unknown")
}

func (a *argoCD) own(graces *rule.Graces) rule.Finding {
	status := &a.Status
	reconciled := status.Conditions.Get("Reconciled")
	unsupported := status.Conditions.Current("UnsupportedConfiguration", &a.Meta)
	failed, starting := a.components()
	switch {
	case reconciled.ObservedGeneration.Behind(&a.Meta):
		return rule.Unobserved(reconciled.ObservedGeneration, &a.Meta)
	case unsupported.True():
		return unsupported.As(health.Degraded)
	case reconciled.False():
		return reconciled.As(health.Degraded)
	case failed != "":
		return rule.Is(health.Degraded, "ComponentFailed", "failed: "+failed)
	case status.Phase == "Failed":
		return rule.Is(health.Degraded, "ReconcileError", "the operator could not reconcile the instance")
	case status.Phase == "":
		return rule.NoStatus(&a.Meta, graces)
	case status.Phase != "Available" && status.Phase != "Pending":
		return rule.Is(health.Unknown, "PhaseUnknown", "the phase is "+status.Phase)
	case starting != "":
		return rule.Is(health.Progressing, "ComponentPending", "not running yet: "+starting)
	case status.Phase == "Pending":
		return rule.Is(health.Progressing, "Pending", "every component runs; waiting for the server's Route or Ingress")
	}
	return rule.Is(health.Running, "Available", "")
}

// components names those that have failed and those still to start. Unknown
// means absent, which is how a disabled component should be.
func (a *argoCD) components() (failed, starting string) {
	spec, status := &a.Spec, &a.Status
	var broken, waiting []string
	for _, c := range []struct {
		name, status string
		required     bool
	}{
		{"applicationController", status.Controller, spec.Controller.deployed()},
		{"redis", status.Redis, spec.Redis.deployed()},
		{"repo", status.Repo, spec.Repo.deployed()},
		{"server", status.Server, spec.Server.deployed()},
		{"sso", status.SSO, spec.SSO.Provider != ""},
		{"applicationSetController", status.ApplicationSet, false},
		{"notificationsController", status.Notifications, false},
	} {
		switch state := cmp.Or(c.status, "Unknown"); {
		case state == "Failed":
			broken = append(broken, c.name)
		case state == "Running":
		case state != "Unknown" || c.required && status.Phase != "Available":
			waiting = append(waiting, c.name)
		}
	}
	return strings.Join(broken, ", "), strings.Join(waiting, ", ")
}
