package files

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// name is what makes two documents copies of one object.
type name struct {
	health.GroupKind
	namespace, name string
}

func nameOf(s *health.Summary) name { return name{s.Kind.GroupKind, s.Namespace, s.Name} }

// madeUpUID is the same in every run, and is a UUID of version 8, which no API server gives out.
func (n name) madeUpUID() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{n.Group, n.Kind, n.namespace, n.name}))
	return fmt.Sprintf("%x-%x-8%03x-8%03x-%x", sum[:4], sum[4:6], sum[6], sum[7], sum[8:14])
}

// objects holds the last copy of each object. The summaries are not shared yet, so they may change.
type objects struct {
	all    []*health.Summary
	byName map[name]int
}

func (o *objects) put(s *health.Summary) {
	if i, found := o.byName[nameOf(s)]; found {
		o.all[i] = s
		return
	}
	o.byName[nameOf(s)] = len(o.all)
	o.all = append(o.all, s)
}

// link gives every object a uid of its own, and points ownerReferences at their
// owners by name where a uid is missing on either side.
func (o *objects) link() []*health.Summary {
	taken := make(map[string]bool, len(o.all))
	madeUp := map[*health.Summary]bool{}
	for _, s := range o.all {
		// A manifest copied and renamed by hand still has the uid of the original.
		if s.UID == "" || taken[s.UID] {
			s.UID, madeUp[s] = nameOf(s).madeUpUID(), true
		}
		taken[s.UID] = true
	}
	for _, s := range o.all {
		var refs []health.Owner
		for ref := range s.Owners.All() {
			wanted := name{ref.GroupKind, s.Namespace, ref.Name}
			if owner := o.findOwner(wanted); owner != nil && (ref.UID == "" || madeUp[owner]) {
				ref.UID = owner.UID
			} else if ref.UID == "" {
				ref.UID = wanted.madeUpUID()
			}
			refs = append(refs, ref)
		}
		s.Owners = health.NewOwners(refs...)
	}
	return slices.Clip(o.all)
}

// findOwner looks in the child's namespace, then among objects that have none.
func (o *objects) findOwner(wanted name) *health.Summary {
	for _, wanted.namespace = range []string{wanted.namespace, ""} {
		if i, found := o.byName[wanted]; found {
			return o.all[i]
		}
	}
	return nil
}
