package rulefile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// policySpec is what a rule says of the objects that an owner has.
type policySpec struct {
	edges             []*edge
	history           []*historySpec
	expects           []health.GroupKind
	revision          labelSpec
	deadline          time.Duration
	retries, tolerant bool
}

// edge declares children by reference or by label.
type edge struct {
	health.GroupKind
	when, refs   *expr
	labels       []*labelSpec
	namespace    text
	anyNamespace bool
}

type labelSpec struct {
	key   string
	value text
}

type historySpec struct {
	health.History
	when, except *expr
}

func (p *policySpec) empty() bool {
	return len(p.edges)+len(p.history)+len(p.expects) == 0 && p.revision.key == "" && p.deadline == 0 && !p.retries && !p.tolerant
}

func (r ruleReader) policyKeys(known keys) keys {
	p := &r.spec.policy
	known["children"] = func(n *yaml.Node) {
		r.each(n, func(n *yaml.Node) { p.edges = append(p.edges, r.edge(n)) })
	}
	known["history"] = func(n *yaml.Node) {
		r.each(n, func(n *yaml.Node) { p.history = append(p.history, r.history(n)) })
	}
	known["expects"] = func(n *yaml.Node) {
		r.each(n, func(n *yaml.Node) {
			var kind health.GroupKind
			if !r.kindMapping(n, &kind, keys{})["kind"] {
				r.fail(n, "an entry of expects needs a kind")
			}
			p.expects = append(p.expects, kind)
		})
	}
	known["revision"] = func(n *yaml.Node) {
		if len(r.mapping(n, keys{"label": r.string(&p.revision.key), "valueFrom": r.expr(&p.revision.value.from, yieldsText)})) < 2 {
			r.fail(n, "revision needs label and valueFrom")
		}
	}
	known["progressDeadline"] = func(n *yaml.Node) { p.deadline = r.duration(n) }
	known["retries"], known["tolerant"] = r.bool(&p.retries), r.bool(&p.tolerant)
	return known
}

// kindMapping reads a mapping that may name a kind beside its other keys.
func (r ruleReader) kindMapping(n *yaml.Node, into *health.GroupKind, known keys) map[string]bool {
	known["group"], known["kind"] = r.string(&into.Group), r.string(&into.Kind)
	has := r.mapping(n, known)
	switch {
	case has["group"] && !has["kind"]:
		r.fail(n, "group needs a kind")
	case has["kind"] && (!groupSyntax.MatchString(into.Group) || !kindSyntax.MatchString(into.Kind) || strings.Contains(into.String(), "*")):
		r.fail(n, "%q in group %q is not one kind", into.Kind, into.Group)
	}
	return has
}

func (r ruleReader) edge(n *yaml.Node) *edge {
	e := &edge{}
	labels := func(computed bool) func(*yaml.Node) {
		return func(n *yaml.Node) {
			r.pairs(n, func(key, value *yaml.Node) {
				label := &labelSpec{key: key.Value}
				if computed {
					r.expr(&label.value.from, yieldsText)(value)
				} else {
					label.value.literal = r.text(value)
				}
				e.labels = append(e.labels, label)
			})
		}
	}
	known := keys{
		"when": r.expr(&e.when, yieldsBool), "refs": r.expr(&e.refs, yieldsAny),
		"labels": labels(false), "labelsFrom": labels(true), "anyNamespace": r.bool(&e.anyNamespace),
	}
	r.textKeys(known, "namespace", &e.namespace)
	r.kindMapping(n, &e.GroupKind, known)
	switch {
	case (e.refs == nil) == (e.labels == nil):
		r.fail(n, "an entry of children needs either refs or labels")
	case e.anyNamespace && (e.refs != nil || e.namespace != text{}):
		r.fail(n, "anyNamespace goes with labels, and without namespace")
	}
	return e
}

func (r ruleReader) history(n *yaml.Node) *historySpec {
	h := &historySpec{}
	has := r.kindMapping(n, &h.GroupKind, keys{
		"when":   r.expr(&h.when, yieldsBool),
		"except": r.expr(&h.except, yieldsAny),
		"which": func(n *yaml.Node) {
			h.Which = oneOf(r.reader, n, map[string]health.Which{
				"all": health.AllChildren, "finished": health.FinishedRuns,
				"beforeLastFinished": health.BeforeLastFinished, "beforeNewest": health.BeforeNewest,
			})
		},
	})
	if !has["which"] {
		r.fail(n, "an entry of history needs which")
	}
	return h
}

// apply adds to the finding's policy. Its slices may be shared, so they are never appended to in place.
func (p *policySpec) apply(s *scope, finding *rule.Finding) {
	if p.empty() {
		return
	}
	policy := &finding.Policy
	policy.Children, policy.Selectors, policy.History = slices.Clip(policy.Children), slices.Clip(policy.Selectors), slices.Clip(policy.History)
	for _, e := range p.edges {
		if e.when == nil || s.holds(e.when) {
			e.declare(s, policy)
		}
	}
	for _, h := range p.history {
		if h.when != nil && !s.holds(h.when) {
			continue
		}
		history := h.History
		for _, name := range s.list(h.except) {
			if name := asText(name); name != "" {
				history.Except = append(history.Except, name)
			}
		}
		policy.History = append(policy.History, history)
	}
	policy.Expects = append(slices.Clip(policy.Expects), p.expects...)
	if value := s.text(p.revision.value); value != "" {
		policy.Current = health.Label{Key: p.revision.key, Value: value}
	}
	policy.Deadline = cmp.Or(p.deadline, policy.Deadline)
	policy.Tolerant = policy.Tolerant || p.tolerant
	if p.retries {
		switch finding.Phase {
		case health.Succeeded:
			policy.Retry = health.Satisfied
		case health.Failed:
			policy.Retry = health.Exhausted
		default:
			policy.Retry = health.Retrying
		}
	}
}

func (e *edge) declare(s *scope, policy *health.Policy) {
	namespace := cmp.Or(s.text(e.namespace), s.object.Meta.Namespace)
	if e.refs != nil {
		for _, ref := range s.list(e.refs) {
			child, ok := e.child(ref, namespace)
			if ok && child.Kind == "" {
				s.fail(e.refs, "the reference to %q has no kind", child.Name)
			} else if ok {
				policy.Children = append(policy.Children, child)
			}
		}
		return
	}
	selector := health.Selector{GroupKind: e.GroupKind}
	if !e.anyNamespace {
		selector.Namespace = namespace
	}
	for _, label := range e.labels {
		value := s.text(label.value)
		if value == "" && label.value.from != nil {
			return
		}
		selector.Labels = append(selector.Labels, health.Label{Key: label.key, Value: value})
	}
	policy.Selectors = append(policy.Selectors, selector)
}

// child reads a name, an object reference or an entry of a Flux inventory.
func (e *edge) child(ref any, namespace string) (child health.Child, ok bool) {
	fields, isMap := ref.(map[string]any)
	if !isMap {
		return health.Child{GroupKind: e.GroupKind, Namespace: namespace, Name: asText(ref)}, asText(ref) != ""
	}
	if id, isText := fields["id"].(string); isText && fields["name"] == nil {
		return inventoryChild(id)
	}
	child = health.Child{GroupKind: e.GroupKind, Namespace: cmp.Or(asText(fields["namespace"]), namespace), Name: asText(fields["name"])}
	if kind := asText(fields["kind"]); kind != "" && kind != child.Kind {
		child.GroupKind = health.GroupKind{Kind: kind}
	}
	if group, _, found := strings.Cut(asText(fields["apiVersion"]), "/"); found {
		child.Group = group
	}
	child.Group = cmp.Or(asText(fields["group"]), asText(fields["apiGroup"]), child.Group)
	if child.Name == "" {
		child.Name, child.Uncreated = child.Kind, true
	}
	return child, child.Name != ""
}

// inventoryChild reads namespace_name_group_kind, where __ in the name is a colon.
func inventoryChild(id string) (child health.Child, ok bool) {
	parts := strings.Split(id, "_")
	n := len(parts)
	if n < 4 {
		return child, false
	}
	return health.Child{
		GroupKind: health.GroupKind{Group: parts[n-2], Kind: parts[n-1]},
		Namespace: parts[0],
		Name:      strings.ReplaceAll(strings.Join(parts[1:n-2], "_"), "__", ":"),
	}, true
}
