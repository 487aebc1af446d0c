package health

import (
	"iter"
	"slices"
	"strings"
)

// Label is one label or annotation.
type Label struct{ Key, Value string }

// Labels is an immutable set of labels or annotations. Equal sets made close
// together share their memory, so the Pods of one ReplicaSet pay for their
// labels once. It satisfies apimachinery's labels.Labels.
type Labels struct{ packed }

// NewLabels copies pairs, which it sorts in place.
func NewLabels(pairs []Label) Labels {
	slices.SortFunc(pairs, func(a, b Label) int { return strings.Compare(a.Key, b.Key) })
	list := make([]byte, 0, packRoom)
	for _, pair := range pairs {
		list = pack(pack(list, pair.Key), pair.Value)
	}
	return Labels{share(list)}
}

// Equal reports whether two sets hold the same pairs.
func (l Labels) Equal(other Labels) bool { return l.equal(other.packed) }

// All yields keys and values in key order.
func (l Labels) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for rest := l.text(); rest != ""; {
			if !yield(unpack(&rest), unpack(&rest)) {
				return
			}
		}
	}
}

// Lookup returns the value of key, and whether the set has it.
func (l Labels) Lookup(key string) (string, bool) {
	for k, value := range l.All() {
		if k == key {
			return value, true
		}
	}
	return "", false
}

// Get returns the value of key, or "".
func (l Labels) Get(key string) string {
	value, _ := l.Lookup(key)
	return value
}

// Has reports whether the set has key.
func (l Labels) Has(key string) bool {
	_, found := l.Lookup(key)
	return found
}
