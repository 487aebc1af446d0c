package health

import "iter"

// Owner is an ownerReference.
type Owner struct {
	GroupKind
	Name, UID string
}

// Owners is an immutable list of ownerReferences. Equal lists made close
// together share their memory, so siblings pay for theirs once.
type Owners struct{ packed }

// NewOwners copies owners.
func NewOwners(owners ...Owner) Owners {
	list := make([]byte, 0, packRoom)
	for _, owner := range owners {
		list = pack(pack(pack(pack(list, owner.Group), owner.Kind), owner.Name), owner.UID)
	}
	return Owners{share(list)}
}

// Equal reports whether two lists hold the same references in the same order.
func (o Owners) Equal(other Owners) bool { return o.equal(other.packed) }

// All yields the references in their order.
func (o Owners) All() iter.Seq[Owner] {
	return func(yield func(Owner) bool) {
		for rest := o.text(); rest != ""; {
			if !yield(Owner{GroupKind{unpack(&rest), unpack(&rest)}, unpack(&rest), unpack(&rest)}) {
				return
			}
		}
	}
}
