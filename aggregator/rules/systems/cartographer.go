package systems

import (
	"cmp"
	"slices"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

const cartographerGroup = "carto.run"

// Cartographer returns the rules for Cartographer's owners.
func Cartographer() []rule.Typed {
	return []rule.Typed{
		rule.For[blueprintOwner](cartographerGroup, "Workload"),
		rule.For[blueprintOwner](cartographerGroup, "Deliverable"),
	}
}

// blueprintOwner is a Workload or a Deliverable.
type blueprintOwner struct {
	rule.Header
	Status struct {
		ObservedGeneration rule.Generation   `json:"observedGeneration"`
		Conditions         rule.Conditions   `json:"conditions"`
		Resources          []stampedResource `json:"resources"`
	} `json:"status"`
}

type stampedResource struct {
	Name       string `json:"name"`
	StampedRef struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Namespace  string `json:"namespace"`
		Name       string `json:"name"`
	} `json:"stampedRef"`
	Conditions rule.Conditions `json:"conditions"`
}

// child declares the resource's object. Until there is one its kind is not
// known, so it goes by the blueprint's name for it.
func (r *stampedResource) child(meta *rule.Meta) health.Child {
	ref := &r.StampedRef
	if ref.Name == "" {
		kind := health.GroupKind{Group: cartographerGroup, Kind: "Resource"}
		return health.Child{GroupKind: kind, Namespace: meta.Namespace, Name: r.Name, Uncreated: true}
	}
	return health.Child{GroupKind: rule.GroupKindOf(ref.APIVersion, ref.Kind), Namespace: cmp.Or(ref.Namespace, meta.Namespace), Name: ref.Name}
}

// as relays one of the resource's conditions, and names the resource.
func (r *stampedResource) as(c rule.Condition, phase health.Phase) rule.Finding {
	f := c.As(phase)
	f.Message = "resource " + r.Name + ": " + cmp.Or(c.Message, c.Type+" is "+c.Status)
	return f
}

func (o *blueprintOwner) Judge(graces *rule.Graces) rule.Finding {
	f := o.own(graces)
	f.Confirm(o.Status.ObservedGeneration, &o.Meta)
	unhealthy := templateVerdicts{}
	stamped := map[health.GroupKind]int{}
	for i := range o.Status.Resources {
		resource := &o.Status.Resources[i]
		child := resource.child(&o.Meta)
		f.Policy.Children = append(f.Policy.Children, child)
		if child.Uncreated {
			continue
		}
		// An immutable template stamps a new object for each change and keeps the old ones.
		if _, seen := stamped[child.GroupKind]; !seen {
			stamped[child.GroupKind] = len(f.Policy.History)
			f.Policy.History = append(f.Policy.History, health.History{GroupKind: child.GroupKind, Which: health.AllChildren})
		}
		history := &f.Policy.History[stamped[child.GroupKind]]
		history.Except = append(history.Except, child.Name)

		if healthy := resource.Conditions.Get("Healthy"); healthy.False() {
			verdict := resource.as(healthy, health.Degraded)
			unhealthy[stampedName{child.GroupKind, child.Name}] = health.Stage{Verdict: unique.Make(rule.Tidy(verdict.Verdict)), Since: verdict.Since}
		}
	}
	if len(unhealthy) > 0 && f.Phase == health.Degraded {
		f.Policy.Reviewer = unhealthy
	}
	return f
}

func (o *blueprintOwner) own(graces *rule.Graces) rule.Finding {
	status := &o.Status
	if status.ObservedGeneration.Behind(&o.Meta) {
		return rule.Unobserved(status.ObservedGeneration, &o.Meta)
	}
	ready := status.Conditions.Get("Ready")
	if ready.ObservedGeneration.Behind(&o.Meta) {
		return rule.Unobserved(ready.ObservedGeneration, &o.Meta)
	}
	if f, found := o.first(rule.Condition.False, health.Degraded); found {
		return f
	}
	if f, found := o.first(func(c rule.Condition) bool { return c.Exists() && !c.True() }, health.Progressing); found {
		return f
	}
	if !ready.Exists() {
		return rule.NoStatus(&o.Meta, graces)
	}
	// A resource with no health rule can be called healthy before it has an object.
	if at := slices.IndexFunc(status.Resources, func(r stampedResource) bool { return r.StampedRef.Name == "" }); at >= 0 {
		return rule.Is(health.Progressing, "NoStampedObject", "resource "+status.Resources[at].Name+" has no object yet")
	}
	return rule.Is(health.Running, "Ready", "").From(ready.LastTransitionTime)
}

// first relays the most particular condition that matches, since Ready and
// ResourcesHealthy do not say which resource they speak of.
func (o *blueprintOwner) first(matches func(rule.Condition) bool, phase health.Phase) (rule.Finding, bool) {
	for _, conditionType := range []string{"SupplyChainReady", "DeliveryReady", "ResourcesSubmitted"} {
		if c := o.Status.Conditions.Get(conditionType); matches(c) {
			return c.As(phase), true
		}
	}
	for i := range o.Status.Resources {
		for _, conditionType := range []string{"ResourceSubmitted", "Healthy"} {
			if resource := &o.Status.Resources[i]; matches(resource.Conditions.Get(conditionType)) {
				return resource.as(resource.Conditions.Get(conditionType), phase), true
			}
		}
	}
	for _, conditionType := range []string{"ResourcesHealthy", "Ready"} {
		if c := o.Status.Conditions.Get(conditionType); matches(c) {
			return c.As(phase), true
		}
	}
	return rule.Finding{}, false
}

type stampedName struct {
	health.GroupKind
	name string
}

// templateVerdicts holds the objects that their template's health rule calls
// unhealthy. That rule may know what ours does not, so such an object is to
// blame even if it looks healthy to us.
type templateVerdicts map[stampedName]health.Stage

func (t templateVerdicts) Review(children []*health.Summary, now health.Time) health.Review {
	blamed := map[*health.Summary]health.Stage{}
	for _, child := range children {
		verdict, unhealthy := t[stampedName{child.Kind.GroupKind, child.Name}]
		if own, _ := child.At(now); unhealthy && own.Verdict.Value().Phase.Healthy() == health.StatusTrue {
			blamed[child] = verdict
		}
	}
	return health.Review{Blamed: blamed}
}
