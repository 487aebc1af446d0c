package informers

import (
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

// event is one watch event, with its object still in the wire's bytes.
type event struct {
	kind watch.EventType
	// object is JSON or a bare protobuf message, valid until the next event is read.
	object []byte
}

// wire is one of the two encodings that the API server speaks.
type wire struct {
	protobuf bool
	// event reads the next event of a watch. A clean end is io.EOF, and an ERROR
	// event is an *apierrors.StatusError.
	event func(*buffer) (event, error)
	// list passes each item of a list to visit as it arrives.
	list func(in *buffer, visit func(object []byte)) (metav1.ListMeta, error)
	// metadata decodes an object's metadata. Only bookmarks need it.
	metadata func(object []byte) (metav1.ObjectMeta, error)
}

var (
	jsonWire  = &wire{event: jsonEvent, list: jsonList, metadata: jsonMetadata}
	protoWire = &wire{event: protoEvent, list: protoList, metadata: protoMetadata, protobuf: true}
)

var errMalformed = errors.New("the response is malformed")

func eventType(name []byte) (watch.EventType, error) {
	for _, known := range [...]watch.EventType{watch.Modified, watch.Added, watch.Deleted, watch.Bookmark, watch.Error} {
		if string(name) == string(known) {
			return known, nil
		}
	}
	return "", fmt.Errorf("%w: unknown event type %.20q", errMalformed, name)
}

// watchError is what an ERROR event means.
func watchError(status metav1.Status, err error) error {
	if err != nil {
		return fmt.Errorf("%w: %w", errMalformed, err)
	}
	return &apierrors.StatusError{ErrStatus: status}
}
