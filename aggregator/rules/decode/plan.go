package decode

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// Plan says where each wanted field of a protobuf message goes in a view. It is
// safe for concurrent use.
type Plan struct {
	view reflect.Type
	root *target
}

type shape uint8

const (
	asString shape = iota
	asBool
	asInt32
	asInt64
	asTime
	asStruct
	asSlice
	asPointer
)

// target is a place in a view, and how to fill it.
type target struct {
	shape  shape
	offset uintptr // from the start of the enclosing struct
	// byNumber is indexed by field number, and fields holds the same without the gaps.
	byNumber, fields []*target
	// The rest describe a slice or a pointer.
	goType   reflect.Type
	elem     *target
	elemSize uintptr
}

// mapEntry is how protobuf writes an entry of a map: the upstream of a health.Label.
type mapEntry struct {
	Key   string `protobuf:"bytes,1"`
	Value string `protobuf:"bytes,2"`
}

// Compile matches the JSON names in the struct that view points to with those in
// upstream, a k8s.io/api struct, whose tags give the field numbers. A field that
// upstream lacks is an error, unless the view tags it `wire:"optional"`.
func Compile(view, upstream any) (*Plan, error) {
	viewType := reflect.TypeOf(view)
	root, err := compile(viewType.Elem(), reflect.TypeOf(upstream))
	if err != nil {
		return nil, fmt.Errorf("%v: %w", viewType, err)
	}
	return &Plan{viewType, root}, nil
}

var scalarShapes = map[reflect.Kind]shape{
	reflect.String: asString, reflect.Bool: asBool, reflect.Int32: asInt32, reflect.Int64: asInt64,
}

func compile(view, upstream reflect.Type) (*target, error) {
	if upstream.Kind() == reflect.Pointer {
		upstream = upstream.Elem()
	}
	scalar, isScalar := scalarShapes[view.Kind()]
	switch {
	case view == reflect.TypeFor[health.Time]() && upstream == reflect.TypeFor[metav1.Time]():
		return &target{shape: asTime}, nil
	case view == reflect.TypeFor[rule.Pairs]() && upstream == reflect.TypeFor[map[string]string]():
		return container(asSlice, view, reflect.TypeFor[mapEntry]())
	case view.Kind() == reflect.Pointer:
		return container(asPointer, view, upstream)
	case view.Kind() != upstream.Kind():
	case isScalar:
		return &target{shape: scalar}, nil
	case view.Kind() == reflect.Slice:
		return container(asSlice, view, upstream.Elem())
	case view.Kind() == reflect.Struct:
		t := &target{shape: asStruct}
		return t, t.addFields(view, upstream, 0)
	}
	return nil, fmt.Errorf("cannot read %v into %v", upstream, view)
}

func container(s shape, view, upstreamElem reflect.Type) (*target, error) {
	elem, err := compile(view.Elem(), upstreamElem)
	return &target{shape: s, goType: view, elem: elem, elemSize: view.Elem().Size()}, err
}

func (t *target) addFields(view, upstream reflect.Type, base uintptr) error {
	for field := range view.Fields() {
		if field.Anonymous && field.Tag.Get("json") == "" {
			if err := t.addFields(field.Type, upstream, base+field.Offset); err != nil {
				return err
			}
			continue
		}
		name := jsonName(field)
		source, number := find(upstream, name)
		if source == nil {
			if field.Tag.Get("wire") == "optional" {
				continue
			}
			return fmt.Errorf("%v has no field %q", upstream, name)
		}
		t.byNumber = append(t.byNumber, make([]*target, max(0, number+1-len(t.byNumber)))...)
		if field.Type == reflect.TypeFor[rule.Unread]() {
			t.fields = slices.DeleteFunc(t.fields, func(hidden *target) bool { return hidden == t.byNumber[number] })
			t.byNumber[number] = nil
			continue
		}
		member, err := compile(field.Type, source)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		member.offset = base + field.Offset
		t.byNumber[number] = member
		t.fields = append(t.fields, member)
	}
	return nil
}

// find returns the type and the protobuf number of the field with a JSON name.
func find(upstream reflect.Type, name string) (reflect.Type, int) {
	for field := range upstream.Fields() {
		if tag := strings.Split(field.Tag.Get("protobuf"), ","); len(tag) > 1 && jsonName(field) == name {
			if number, err := strconv.Atoi(tag[1]); err == nil {
				return field.Type, number
			}
		}
	}
	return nil, 0
}

func jsonName(field reflect.StructField) string {
	if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
		return name
	}
	return field.Name
}
