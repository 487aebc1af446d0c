package informers

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

// lenient spares the checks that the API server has already made.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// jsonEvent reads an event, of which the API server writes one to a line.
func jsonEvent(in *buffer) (event, error) {
	var line []byte
	for len(bytes.TrimSpace(line)) == 0 {
		var err error
		if line, err = in.line(); err != nil {
			return event{}, err
		}
	}
	name, object, ok := cutEnvelope(line)
	if !ok {
		var envelope struct {
			Type   string         `json:"type"`
			Object jsontext.Value `json:"object"`
		}
		if err := json.Unmarshal(line, &envelope, lenient); err != nil {
			return event{}, fmt.Errorf("%w: %w", errMalformed, err)
		}
		name, object = []byte(envelope.Type), envelope.Object
	}
	kind, err := eventType(name)
	if kind == watch.Error {
		var status metav1.Status
		err := json.Unmarshal(object, &status, lenient)
		return event{}, watchError(status, err)
	}
	return event{kind: kind, object: object}, err
}

// cutEnvelope takes apart an event laid out as the API server does it, without
// parsing: the object's one pass is left to its judge.
func cutEnvelope(line []byte) (name, object []byte, ok bool) {
	rest, ok := bytes.CutPrefix(line, []byte(`{"type":"`))
	end := bytes.IndexByte(rest, '"')
	if !ok || end < 0 {
		return nil, nil, false
	}
	object, ok = bytes.CutPrefix(rest[end:], []byte(`","object":`))
	if !ok || !bytes.HasSuffix(object, []byte("}}\n")) {
		return nil, nil, false
	}
	return rest[:end], object[:len(object)-2], true
}

func jsonList(in *buffer, visit func(object []byte)) (metav1.ListMeta, error) {
	var meta metav1.ListMeta
	limited := &objectLimit{in: in.in}
	dec := jsontext.NewDecoder(limited, lenient)
	if err := expect(dec, '{'); err != nil {
		return meta, err
	}
	isList := false
	for dec.PeekKind() != '}' {
		name, err := dec.ReadToken()
		if err != nil {
			return meta, err
		}
		switch field := name.String(); {
		case field == "metadata":
			err = json.UnmarshalDecode(dec, &meta)
		case field == "items" && dec.PeekKind() != 'n':
			isList = true
			err = jsonItems(dec, limited, visit)
		case field == "kind":
			name, err = dec.ReadToken()
			isList = isList || err == nil && strings.HasSuffix(name.String(), "List")
		default:
			isList = isList || field == "items"
			err = dec.SkipValue()
		}
		if err != nil {
			return meta, err
		}
	}
	if !isList {
		return meta, fmt.Errorf("%w: it has no items", errMalformed)
	}
	return meta, nil
}

func jsonItems(dec *jsontext.Decoder, limited *objectLimit, visit func(object []byte)) error {
	if err := expect(dec, '['); err != nil {
		return err
	}
	for dec.PeekKind() != ']' {
		object, err := dec.ReadValue()
		if err != nil {
			return err
		}
		visit(object)
		limited.read = 0
	}
	return expect(dec, ']')
}

func expect(dec *jsontext.Decoder, kind jsontext.Kind) error {
	token, err := dec.ReadToken()
	if errors.Is(err, io.EOF) || err == nil && token.Kind() != kind {
		return fmt.Errorf("%w: it is not a list", errMalformed)
	}
	return err
}

// objectLimit stops a decoder that would buffer one value without end.
type objectLimit struct {
	in   io.Reader
	read int
}

func (l *objectLimit) Read(p []byte) (int, error) {
	if l.read > maxObjectSize {
		return 0, errTooLarge
	}
	n, err := l.in.Read(p[:min(len(p), maxRead)])
	l.read += n
	return n, err
}

func jsonMetadata(object []byte) (metav1.ObjectMeta, error) {
	var partial struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	err := json.Unmarshal(object, &partial, lenient)
	return partial.Metadata, err
}
