package decode

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

var errWireType = errors.New("a field has the wrong protobuf wire type")

// Read fills view from a protobuf message, replacing what it held and reusing
// its slices. The view's strings alias raw, and are valid only while raw is unchanged.
func (p *Plan) Read(raw []byte, view any) error {
	value := reflect.ValueOf(view)
	if value.Type() != p.view {
		return fmt.Errorf("a plan for %v cannot fill %v", p.view, value.Type())
	}
	// The check above is what makes every offset below land on a field of the right type.
	at := value.UnsafePointer()
	p.root.clear(at)
	return p.root.walk(raw, at)
}

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// walk reads a message into the struct at base. Its depth is bounded by the
// view's, whatever the input.
func (t *target) walk(raw []byte, base unsafe.Pointer) error {
	for len(raw) > 0 {
		number, wireType, n := protowire.ConsumeTag(raw)
		if n < 0 {
			return protowire.ParseError(n)
		}
		raw = raw[n:]
		var (
			varint uint64
			data   []byte
		)
		switch wireType {
		case protowire.BytesType:
			data, n = protowire.ConsumeBytes(raw)
		case protowire.VarintType:
			varint, n = protowire.ConsumeVarint(raw)
		default:
			n = protowire.ConsumeFieldValue(number, wireType, raw)
		}
		if n < 0 {
			return protowire.ParseError(n)
		}
		raw = raw[n:]
		if int(number) >= len(t.byNumber) || t.byNumber[number] == nil {
			continue
		}
		field := t.byNumber[number]
		if err := field.set(unsafe.Add(base, field.offset), wireType, varint, data); err != nil {
			return err
		}
	}
	return nil
}

// readSeconds reads a metav1.Time, which is empty or starts with its seconds.
func readSeconds(data []byte, t *health.Time) error {
	const secondsTag = 1<<3 | byte(protowire.VarintType)
	if len(data) == 0 || data[0] != secondsTag {
		return nil
	}
	seconds, n := protowire.ConsumeVarint(data[1:])
	*t = health.Unix(int64(seconds))
	return protowire.ParseError(n)
}

func (t *target) set(at unsafe.Pointer, wireType protowire.Type, varint uint64, data []byte) error {
	switch isVarint, isBytes := wireType == protowire.VarintType, wireType == protowire.BytesType; {
	case t.shape == asString && isBytes:
		*(*string)(at) = unsafe.String(unsafe.SliceData(data), len(data))
	case t.shape == asStruct && isBytes:
		return t.walk(data, at)
	case t.shape == asSlice:
		return t.elem.set(t.grow(at), wireType, varint, data)
	case t.shape == asTime && isBytes:
		return readSeconds(data, (*health.Time)(at))
	case t.shape == asBool && isVarint:
		*(*bool)(at) = varint != 0
	case t.shape == asInt32 && isVarint:
		*(*int32)(at) = int32(varint)
	case t.shape == asInt64 && isVarint:
		*(*int64)(at) = int64(varint)
	case t.shape == asPointer:
		pointer := (*unsafe.Pointer)(at)
		if *pointer == nil {
			*pointer = reflect.New(t.goType.Elem()).UnsafePointer()
		}
		return t.elem.set(*pointer, wireType, varint, data)
	default:
		return errWireType
	}
	return nil
}

// grow appends a cleared element to the slice at at, and returns its address.
func (t *target) grow(at unsafe.Pointer) unsafe.Pointer {
	slice := (*sliceHeader)(at)
	if slice.len == slice.cap {
		reflect.NewAt(t.goType, at).Elem().Grow(1)
	}
	elem := unsafe.Add(slice.data, uintptr(slice.len)*t.elemSize)
	slice.len++
	t.elem.clear(elem)
	return elem
}

// clear zeroes a value, but keeps the capacity of its slices.
func (t *target) clear(at unsafe.Pointer) {
	switch t.shape {
	case asString:
		*(*string)(at) = ""
	case asBool:
		*(*bool)(at) = false
	case asInt32, asTime:
		*(*int32)(at) = 0
	case asInt64:
		*(*int64)(at) = 0
	case asSlice:
		(*sliceHeader)(at).len = 0
	case asPointer:
		*(*unsafe.Pointer)(at) = nil
	case asStruct:
		for _, field := range t.fields {
			field.clear(unsafe.Add(at, field.offset))
		}
	}
}
