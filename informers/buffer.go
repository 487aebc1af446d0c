package informers

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"sync"
)

const (
	// maxObjectSize is ten times what the API server accepts by default.
	maxObjectSize = 32 << 20
	// idleSize is all that a watch holds while it waits for an event.
	idleSize = 256
)

var errTooLarge = fmt.Errorf("an object is larger than %d MiB", maxObjectSize>>20)

// slabs holds spare buffers by the base-2 logarithm of their size.
var slabs [bits.UintSize]sync.Pool

// buffer hands out slices of a stream in place. It borrows its memory while
// bytes are pending and gives it back before it waits, so that hundreds of
// quiet watches cost next to nothing. A slice is valid until the next call.
type buffer struct {
	in      io.Reader
	pending []byte  // read and not yet handed out; its capacity runs to the end of idle or slab
	slab    *[]byte // nil while idle serves
	// busy is set while the stream has more to give than was asked for.
	busy bool
	idle [idleSize]byte
}

// take returns the next n bytes. The error is io.EOF only if there were none.
func (b *buffer) take(n int) ([]byte, error) {
	for len(b.pending) < n {
		if err := b.fill(n); err != nil {
			return nil, err
		}
	}
	out := b.pending[:n]
	b.pending = b.pending[n:]
	return out, nil
}

// line returns the next line, which the stream's end may close as well.
func (b *buffer) line() ([]byte, error) {
	for searched := 0; ; {
		if i := bytes.IndexByte(b.pending[searched:], '\n'); i >= 0 {
			return b.take(searched + i + 1)
		}
		searched = len(b.pending)
		if err := b.fill(searched + 1); errors.Is(err, errCutShort) {
			return b.take(searched)
		} else if err != nil {
			return nil, err
		}
	}
}

var errCutShort = errors.New("the response ended in the middle of an object")

// fill reads at least one byte, having made room for want in all.
func (b *buffer) fill(want int) error {
	if want > maxObjectSize {
		return errTooLarge
	}
	switch {
	case len(b.pending) == 0 && want <= idleSize && !b.busy:
		b.release()
		b.pending = b.idle[:0]
	case cap(b.pending) < want || len(b.pending) == 0:
		b.grow(want)
	}
	room := b.pending[len(b.pending):cap(b.pending)]
	room = room[:min(len(room), maxRead)]
	n, err := io.ReadAtLeast(b.in, room, 1)
	b.pending = b.pending[:len(b.pending)+n]
	b.busy = n == len(room)
	if errors.Is(err, io.EOF) && len(b.pending) > 0 {
		return errCutShort
	}
	return err
}

// grow moves what is pending to the start of a slab that holds want bytes.
func (b *buffer) grow(want int) {
	slab := b.slab
	if slab == nil || len(*slab) < want {
		class := bits.Len(uint(max(want, 2*maxRead) - 1))
		if slab, _ = slabs[class].Get().(*[]byte); slab == nil {
			slab = new(make([]byte, 1<<class))
		}
	}
	pending := (*slab)[:copy(*slab, b.pending)]
	if slab != b.slab {
		b.release()
	}
	b.slab, b.pending = slab, pending
}

// release gives the memory back, with whatever is pending in it.
func (b *buffer) release() {
	if b.slab != nil {
		slabs[bits.Len(uint(len(*b.slab)-1))].Put(b.slab)
	}
	b.slab, b.pending = nil, nil
}
