package fakeapi

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
)

// encoding is the form that a request asked for. Write errors are ignored
// throughout: they mean that the client has left, which ends its request.
type encoding struct {
	gvk                schema.GroupVersionKind
	protobuf, metadata bool
}

func negotiate(r *http.Request, gvk schema.GroupVersionKind) encoding {
	first, _, _ := strings.Cut(r.Header.Get("Accept"), ",")
	metadata := strings.Contains(first, "as=PartialObjectMetadata")
	protobuf := strings.HasPrefix(first, runtime.ContentTypeProtobuf) && (metadata || scheme().Recognizes(gvk))
	return encoding{gvk: gvk, protobuf: protobuf, metadata: metadata}
}

func (e encoding) object(object Object) []byte {
	if e.metadata {
		return e.marshal(meta.AsPartialObjectMetadata(object))
	}
	return e.marshal(object)
}

func (e encoding) marshal(value any) []byte {
	if e.protobuf {
		return must(value.(interface{ Marshal() ([]byte, error) }).Marshal())
	}
	return must(json.Marshal(value))
}

// must panics on an object that cannot be encoded, which only the calling program can have made.
func must(encoded []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return encoded
}

// envelope wraps a protobuf message as the API server does.
func (e encoding) envelope(kind string, message []byte) []byte {
	return append([]byte("k8s\x00"), e.marshal(&runtime.Unknown{
		TypeMeta: runtime.TypeMeta{APIVersion: e.gvk.GroupVersion().String(), Kind: kind}, Raw: message,
	})...)
}

func (e encoding) writeList(w http.ResponseWriter, meta metav1.ListMeta, items [][]byte) {
	if e.metadata {
		e.gvk = metav1.SchemeGroupVersion.WithKind("PartialObjectMetadata")
	}
	if !e.protobuf {
		w.Header().Set("Content-Type", runtime.ContentTypeJSON)
		_, _ = fmt.Fprintf(w, `{"apiVersion":%q,"items":[%s],"kind":"%sList","metadata":%s}`,
			e.gvk.GroupVersion(), bytes.Join(items, []byte(",")), e.gvk.Kind, e.marshal(&meta))
		return
	}
	list := protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), e.marshal(&meta))
	for _, item := range items {
		list = protowire.AppendBytes(protowire.AppendTag(list, 2, protowire.BytesType), item)
	}
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
	_, _ = w.Write(e.envelope(e.gvk.Kind+"List", list))
}

func (e encoding) startWatch(w http.ResponseWriter) {
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	if e.protobuf {
		w.Header().Set("Content-Type", runtime.ContentTypeProtobuf+";stream=watch")
	}
}

func (e encoding) writeEvent(w http.ResponseWriter, change watch.EventType, object []byte) {
	if !e.protobuf {
		_, _ = fmt.Fprintf(w, `{"type":%q,"object":%s}`+"\n", change, object)
		return
	}
	frame := e.marshal(&metav1.WatchEvent{Type: string(change), Object: runtime.RawExtension{Raw: e.envelope(e.gvk.Kind, object)}})
	_, _ = w.Write(binary.BigEndian.AppendUint32(nil, uint32(len(frame))))
	_, _ = w.Write(frame)
}

func writeJSON(w http.ResponseWriter, code int, value any) {
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	w.WriteHeader(code)
	_, _ = w.Write(must(json.Marshal(value)))
}
