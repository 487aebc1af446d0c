package server

import (
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/kubevitals/kubevitals/aggregator"
)

// Field numbers in health.proto.
const (
	healthField  = 1 // ListHealthResponse.items, WatchHealthResponse.changed, and health in GetHealthResponse and TreeNode
	removedField = 2 // WatchHealthResponse.removed
)

// encoder encodes an answer once for all its readers. It keeps the bytes of a top
// owner. The other objects are many times more, and would add a third to the
// service's memory, so theirs are kept only while several streams read them.
type encoder struct {
	graph *aggregator.Graph
	// allReaders is the number of streams whose filter has All.
	allReaders atomic.Int32
}

var drafts = sync.Pool{New: func() any { return new(draft) }}

// encode returns h as the field healthField.
func (e *encoder) encode(h *aggregator.Health) (*mem.SliceBuffer, error) {
	if memo := h.Memo.Load(); memo != nil {
		return (*mem.SliceBuffer)(memo), nil
	}
	d := drafts.Get().(*draft)
	defer drafts.Put(d)
	field, err := encodeField(healthField, d.fill(h))
	if err == nil && (h.Top || e.allReaders.Load() > 1) {
		h.Memo.Store((*[]byte)(field))
	}
	return field, err
}

func (e *encoder) leaveAll() {
	if e.allReaders.Add(-1) != 1 {
		return
	}
	for _, h := range e.graph.List(aggregator.Filter{All: true}) {
		if !h.Top {
			h.Memo.Store(nil)
		}
	}
}

func encodeField(number protowire.Number, message proto.Message) (*mem.SliceBuffer, error) {
	size := proto.Size(message)
	field := make([]byte, 0, protowire.SizeTag(number)+protowire.SizeBytes(size))
	field = protowire.AppendVarint(protowire.AppendTag(field, number, protowire.BytesType), uint64(size))
	field, err := proto.MarshalOptions{UseCachedSize: true}.MarshalAppend(field, message)
	return (*mem.SliceBuffer)(&field), err
}
