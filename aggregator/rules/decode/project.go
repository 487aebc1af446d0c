package decode

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// Projection reads an object's metadata and a fixed set of paths. It is safe
// for concurrent use.
type Projection struct{ root *branch }

// branch is a node of the tree of wanted paths.
type branch struct {
	name     string
	whole    bool
	children map[string]*branch
}

// Project returns the projection onto paths.
func Project(paths []rule.Path) *Projection {
	root := &branch{}
	for _, path := range paths {
		at := root
		for _, name := range path {
			if at.children == nil {
				at.children = map[string]*branch{}
			}
			if at.children[name] == nil {
				at.children[name] = &branch{name: name}
			}
			at = at.children[name]
		}
		at.whole = true
	}
	return &Projection{root}
}

// child returns the key and the branch of a member, or a nil branch if it is not wanted.
func (b *branch) child(name []byte) (string, *branch) {
	if b.whole {
		return string(name), b
	}
	if next := b.children[string(name)]; next != nil {
		return next.name, next
	}
	return "", nil
}

// reader decodes from memory: jsontext reads a bytes.Buffer in place.
type reader struct {
	jsontext.Decoder
	input bytes.Buffer
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func read(raw []byte, use func(*jsontext.Decoder) error) error {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.input = *bytes.NewBuffer(raw)
	r.Reset(&r.input, options)
	if err := use(&r.Decoder); err != nil {
		return err
	}
	if _, err := r.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("unexpected data after the object")
	}
	return nil
}

// Object reads one object's JSON, and keeps none of raw. A value that stands
// where a path expected a map is kept, so that a rule can tell odd from absent.
func (p *Projection) Object(raw []byte) (*rule.Object, error) {
	var header rule.Header
	fields := map[string]any{}
	err := read(raw, func(dec *jsontext.Decoder) error {
		if dec.PeekKind() != '{' {
			return errors.Join(errors.New("not an object"), dec.SkipValue())
		}
		return members(dec, func(name []byte) (err error) {
			key, wanted := p.root.child(name)
			switch isMeta := string(name) == "metadata"; {
			case isMeta && wanted == nil:
				return explain(json.UnmarshalDecode(dec, &header.Meta))
			case isMeta:
				fields[key], err = wanted.metadata(dec, &header.Meta)
			case wanted != nil:
				fields[key], err = wanted.value(dec)
			default:
				err = dec.SkipValue()
			}
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return &rule.Object{Meta: &header.Meta, Fields: fields}, nil
}

// metadata reads the metadata both into meta and as a value, for a rule that has a path into it.
func (b *branch) metadata(dec *jsontext.Decoder, meta *rule.Meta) (value any, err error) {
	raw, err := dec.ReadValue()
	if err != nil {
		return nil, err
	}
	if err := JSON(raw, meta); err != nil {
		return nil, err
	}
	err = read(raw, func(dec *jsontext.Decoder) (err error) {
		value, err = b.value(dec)
		return err
	})
	return value, err
}

func (b *branch) value(dec *jsontext.Decoder) (any, error) {
	switch dec.PeekKind() {
	case '{':
		fields := map[string]any{}
		err := members(dec, func(name []byte) (err error) {
			key, wanted := b.child(name)
			if wanted == nil {
				return dec.SkipValue()
			}
			fields[key], err = wanted.value(dec)
			return err
		})
		return fields, err
	case '[':
		return b.list(dec)
	default:
		return scalar(dec)
	}
}

func (b *branch) list(dec *jsontext.Decoder) (any, error) {
	if _, err := dec.ReadToken(); err != nil {
		return nil, err
	}
	items := []any{}
	for dec.PeekKind() != ']' {
		item, err := b.value(dec)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := dec.ReadToken()
	return items, err
}

func scalar(dec *jsontext.Decoder) (any, error) {
	raw, err := dec.ReadValue()
	if err != nil {
		return nil, err
	}
	switch kind := raw.Kind(); kind {
	case '"':
		return string(unquote(raw)), nil
	case '0':
		if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
			return n, nil
		}
		// The syntax is valid, and a number out of range becomes an infinity.
		n, _ := strconv.ParseFloat(string(raw), 64)
		return n, nil
	case 'n':
		return nil, nil
	default:
		return kind == 't', nil
	}
}
