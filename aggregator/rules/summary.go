package rules

import (
	"cmp"
	"slices"
	"unicode/utf8"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// summarize copies what is kept of an object. Strings in meta and f may alias
// the input, so each goes through a concatenation, an interner or package unique,
// which copy what they have not seen.
func (j *Judge) summarize(meta *rule.Meta, f rule.Finding) (*health.Summary, error) {
	name, uid := rule.ValidUTF8(cmp.Or(meta.Name, meta.GenerateName)), rule.ValidUTF8(meta.UID)
	if name == "" {
		return nil, errNoName
	}
	j.applyCommon(meta, &f)

	// One allocation holds all three. The last byte forces a copy when two are empty.
	identity := name + uid + rule.ValidUTF8(meta.ResourceVersion) + " "
	s := &health.Summary{
		Ref: health.Ref{
			Scope: health.Scope{Kind: &j.kind, Namespace: *intern(meta.Namespace)},
			Name:  identity[:len(name)],
			UID:   identity[len(name):][:len(uid)],
		},
		ResourceVersion:    identity[len(name)+len(uid) : len(identity)-1],
		Labels:             health.NewLabels(slices.DeleteFunc(meta.Labels, invalid)),
		Owners:             owners(meta.OwnerReferences),
		Generation:         meta.Generation,
		ObservedGeneration: max(0, cmp.Or(f.ObservedGeneration, meta.Generation)),
		Stage:              j.stage(f.Verdict, f.Since),
		Created:            meta.CreationTimestamp,
		Revision:           f.Revision,
		StemLength:         stemLength(name, meta.GenerateName),
		Traits:             f.Traits,
		Extra:              j.extra(&f),
	}
	s.Edited, s.Written = meta.ManagedFields.Last()
	if f.Node != "" {
		s.Node = intern(f.Node)
	}
	if j.kind.GroupKind != (health.GroupKind{Kind: "Pod"}) {
		s.Annotations = health.NewLabels(slices.DeleteFunc(meta.Annotations, func(pair health.Label) bool {
			return len(pair.Value) > rule.MaxWord || invalid(pair)
		}))
	}
	return s, nil
}

func (j *Judge) stage(v health.Verdict, since health.Time) health.Stage {
	v.Rule = j.kind.Rule
	return health.Stage{Verdict: unique.Make(rule.Tidy(v)), Since: since}
}

func owners(refs []rule.OwnerReference) health.Owners {
	list := make([]health.Owner, 0, 2)
	for _, ref := range refs {
		list = append(list, health.Owner{
			GroupKind: rule.GroupKindOf(rule.ValidUTF8(ref.APIVersion), rule.ValidUTF8(ref.Kind)),
			Name:      rule.ValidUTF8(ref.Name),
			UID:       rule.ValidUTF8(ref.UID),
		})
	}
	return health.NewOwners(list...)
}

func invalid(pair health.Label) bool {
	return !utf8.ValidString(pair.Key) || !utf8.ValidString(pair.Value)
}

// names holds recent namespaces and node names.
var names health.Interner

func intern(name string) *string { return names.Intern(rule.ValidUTF8(name)) }
