package health

import (
	"encoding/binary"
	"unique"
	"unsafe"
)

// packed is a list of strings in one shared allocation. Equal lists compare
// equal with ==, and the zero value is the empty list.
type packed struct{ handle unique.Handle[string] }

// packRoom is what callers of pack make room for on their stack.
const packRoom = 512

func pack(list []byte, text string) []byte {
	return append(binary.AppendUvarint(list, uint64(len(text))), text...)
}

// share keeps none of list: package unique copies a string that it has not seen.
func share(list []byte) packed {
	if len(list) == 0 {
		return packed{}
	}
	return packed{unique.Make(unsafe.String(&list[0], len(list)))}
}

func (p packed) text() string {
	if p == (packed{}) {
		return ""
	}
	return p.handle.Value()
}

// unpack takes the first string off a list.
func unpack(list *string) string {
	size, width := binary.Uvarint(unsafe.Slice(unsafe.StringData(*list), len(*list)))
	end := width + int(size)
	first := (*list)[width:end]
	*list = (*list)[end:]
	return first
}
