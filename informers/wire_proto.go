package informers

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

// protoMagic opens every object, and is followed by a runtime.Unknown that wraps it.
const protoMagic = "k8s\x00"

// Field numbers, from apimachinery's generated.proto files.
const (
	fieldEventType   = 1 // WatchEvent.type
	fieldEventObject = 2 // WatchEvent.object
	fieldExtension   = 1 // RawExtension.raw
	fieldUnknownRaw  = 2 // Unknown.raw
	fieldMetadata    = 1 // metadata of any object or list
	fieldItems       = 2 // items of any list
)

func protoEvent(in *buffer) (event, error) {
	header, err := in.take(4)
	if err != nil {
		return event{}, err
	}
	frame, err := takeAll(in, uint64(binary.BigEndian.Uint32(header)))
	if err != nil {
		return event{}, err
	}
	kind, err := eventType(protoField(frame, fieldEventType))
	if err != nil {
		return event{}, err
	}
	wrapped := protoField(protoField(frame, fieldEventObject), fieldExtension)
	if kind == watch.Error {
		return event{}, watchError(protoStatus(wrapped))
	}
	object, err := unwrap(wrapped)
	return event{kind: kind, object: object}, err
}

func unwrap(wrapped []byte) ([]byte, error) {
	unknown, ok := bytes.CutPrefix(wrapped, []byte(protoMagic))
	object := protoField(unknown, fieldUnknownRaw)
	if !ok || object == nil {
		return nil, fmt.Errorf("%w: it is not a Kubernetes object", errMalformed)
	}
	return object, nil
}

func protoStatus(wrapped []byte) (status metav1.Status, err error) {
	object, err := unwrap(wrapped)
	if err == nil {
		err = status.Unmarshal(object)
	}
	return status, err
}

func protoMetadata(object []byte) (meta metav1.ObjectMeta, err error) {
	err = meta.Unmarshal(protoField(object, fieldMetadata))
	return meta, err
}

// protoField returns a length-delimited field of a message, or nil.
func protoField(message []byte, want protowire.Number) []byte {
	for len(message) > 0 {
		number, wireType, n := protowire.ConsumeTag(message)
		if n < 0 {
			break
		}
		message = message[n:]
		if number == want && wireType == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message)
			return value
		}
		if n = protowire.ConsumeFieldValue(number, wireType, message); n < 0 {
			break
		}
		message = message[n:]
	}
	return nil
}

// protoList walks into the envelope and the list without holding either.
func protoList(in *buffer, visit func(object []byte)) (metav1.ListMeta, error) {
	var meta metav1.ListMeta
	magic, err := takeAll(in, uint64(len(protoMagic)))
	if err != nil {
		return meta, err
	}
	if string(magic) != protoMagic {
		return meta, fmt.Errorf("%w: it is not a Kubernetes object", errMalformed)
	}
	fields := fieldReader{in: in, left: math.MaxUint64}
	for inList := false; fields.left > 0; {
		number, size, err := fields.header()
		if err != nil {
			return meta, err
		}
		if !inList && number == fieldUnknownRaw {
			inList, fields.left = true, size
			continue
		}
		value, err := fields.take(size)
		switch {
		case err != nil || !inList:
		case number == fieldItems:
			visit(value)
		case number == fieldMetadata:
			err = meta.Unmarshal(value)
		}
		if err != nil {
			return meta, err
		}
	}
	return meta, nil
}

// fieldReader reads from a stream the fields of a message that has left bytes to go.
type fieldReader struct {
	in   *buffer
	left uint64
}

// header reads a field's number and size. Lists have only length-delimited fields.
func (f *fieldReader) header() (protowire.Number, uint64, error) {
	tag, err := binary.ReadUvarint(f)
	if err != nil {
		return 0, 0, err
	}
	number, wireType := protowire.DecodeTag(tag)
	if wireType != protowire.BytesType {
		return 0, 0, fmt.Errorf("%w: it is not a list", errMalformed)
	}
	size, err := binary.ReadUvarint(f)
	return number, size, err
}

func (f *fieldReader) take(n uint64) ([]byte, error) {
	if n > f.left {
		return nil, fmt.Errorf("%w: a field overruns its list", errMalformed)
	}
	f.left -= n
	return takeAll(f.in, n)
}

func (f *fieldReader) ReadByte() (byte, error) {
	b, err := f.take(1)
	if err != nil {
		return 0, err
	}
	return b[0], nil
}

// takeAll takes bytes that were promised, so that the stream's end is no clean one.
func takeAll(in *buffer, n uint64) ([]byte, error) {
	if n > maxObjectSize {
		return nil, errTooLarge
	}
	out, err := in.take(int(n))
	if errors.Is(err, io.EOF) {
		err = errCutShort
	}
	return out, err
}
