package health

import (
	"encoding/binary"
	"unsafe"
)

// packed is a list of strings in one allocation, which equal lists mostly share.
// The zero value is the empty list.
type packed struct {
	_    [0]func() // forbids ==, which would compare addresses
	list *string
}

var packedLists Interner

// packRoom is what callers of pack make room for on their stack.
const packRoom = 512

func pack(list []byte, text string) []byte {
	return append(binary.AppendUvarint(list, uint64(len(text))), text...)
}

// share keeps none of list.
func share(list []byte) packed {
	if len(list) == 0 {
		return packed{}
	}
	return packed{list: packedLists.Intern(unsafe.String(&list[0], len(list)))}
}

func (p packed) text() string {
	if p.list == nil {
		return ""
	}
	return *p.list
}

func (p packed) equal(other packed) bool { return p.list == other.list || p.text() == other.text() }

// adopt makes p use the memory of other, if they are equal.
func (p *packed) adopt(other packed) {
	if p.equal(other) {
		*p = other
	}
}

// unpack takes the first string off a list.
func unpack(list *string) string {
	size, width := binary.Uvarint(unsafe.Slice(unsafe.StringData(*list), len(*list)))
	end := width + int(size)
	first := (*list)[width:end]
	*list = (*list)[end:]
	return first
}
