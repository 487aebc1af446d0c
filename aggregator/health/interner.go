package health

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// Interner lets texts that come close together share their memory. It forgets as
// it goes, so it never grows, and a text that it has forgotten only costs a copy.
// Package unique forgets nothing, but takes more memory than a set of labels does.
type Interner struct {
	recent [1 << 12]atomic.Pointer[string]
}

// maxInterned bounds what an Interner keeps alive.
const maxInterned = 1 << 10

var internSeed = maphash.MakeSeed()

// Intern returns a copy of text, which it does not keep.
func (in *Interner) Intern(text string) *string {
	slot := &in.recent[maphash.String(internSeed, text)%uint64(len(in.recent))]
	if known := slot.Load(); known != nil && *known == text {
		return known
	}
	kept := new(strings.Clone(text))
	if len(text) <= maxInterned {
		slot.Store(kept)
	}
	return kept
}
