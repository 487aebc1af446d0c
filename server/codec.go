package server

import (
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// spliced is a message some of whose fields are already encoded. Protobuf allows
// fields to be joined in this way, so the readers of an object share one encoding,
// and one who stops reading holds no copy of it.
type spliced struct {
	// fields are mem.SliceBuffers, which gRPC neither changes nor frees.
	fields mem.BufferSlice
	rest   proto.Message
}

// codec is gRPC's protobuf codec, which also knows spliced.
type codec struct{ encoding.CodecV2 }

func newCodec() codec { return codec{encoding.GetCodecV2(protocodec.Name)} }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	message, ok := v.(spliced)
	if !ok {
		return c.CodecV2.Marshal(v)
	}
	rest, err := c.CodecV2.Marshal(message.rest)
	return append(message.fields, rest...), err
}

// decoded returns an answer as a reader would decode it.
func decoded(answer any) (proto.Message, error) {
	data, err := newCodec().Marshal(answer)
	if err != nil {
		return nil, err
	}
	defer data.Free()
	if message, ok := answer.(spliced); ok {
		answer = message.rest
	}
	out := answer.(proto.Message).ProtoReflect().New().Interface()
	return out, proto.Unmarshal(data.Materialize(), out)
}
