package health

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unique"
	"unsafe"
)

// Label is one label or annotation.
type Label struct{ Key, Value string }

// Labels is an immutable set of labels or annotations. Equal sets share their
// memory and compare equal with ==, so the Pods of one ReplicaSet pay for their
// labels once. It satisfies apimachinery's labels.Labels.
type Labels struct{ packed unique.Handle[string] }

// NewLabels copies pairs, which it sorts in place.
func NewLabels(pairs []Label) Labels {
	if len(pairs) == 0 {
		return Labels{}
	}
	slices.SortFunc(pairs, func(a, b Label) int { return strings.Compare(a.Key, b.Key) })
	packed := make([]byte, 0, 512)
	for _, pair := range pairs {
		packed = append(binary.AppendUvarint(packed, uint64(len(pair.Key))), pair.Key...)
		packed = append(binary.AppendUvarint(packed, uint64(len(pair.Value))), pair.Value...)
	}
	// unique.Make copies a string that it has not seen, so packed stays on the stack.
	return Labels{unique.Make(unsafe.String(&packed[0], len(packed)))}
}

// All yields keys and values in key order.
func (l Labels) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if l == (Labels{}) {
			return
		}
		for rest := l.packed.Value(); rest != ""; {
			var key, value string
			key, rest = unpack(rest)
			value, rest = unpack(rest)
			if !yield(key, value) {
				return
			}
		}
	}
}

func unpack(packed string) (text, rest string) {
	size, width := binary.Uvarint(unsafe.Slice(unsafe.StringData(packed), len(packed)))
	end := width + int(size)
	return packed[width:end], packed[end:]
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
