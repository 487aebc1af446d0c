// Package logbuffer stands between a log and its output. A system call for each
// line would cost more than the event that it tells of, and an output that
// blocks must not stop the answers from changing.
package logbuffer

import (
	"io"
	"sync"
	"time"
)

const (
	// delay is how long a line may wait for others.
	delay = 100 * time.Millisecond
	// limit is how much may wait. Every top owner of a large cluster can change at once.
	limit = 16 << 20
	// usual is the size of the buffers that are kept for reuse.
	usual = 64 << 10
)

// Writer takes whole lines, and never blocks.
type Writer struct {
	out     io.Writer
	dropped func(lines int)

	mu      sync.Mutex
	waiting []byte
	lost    int
	timer   *time.Timer

	flushing sync.Mutex
	spare    []byte
}

// New returns a Writer to out. If out is so slow that lines are dropped, it
// calls dropped once there is room again.
func New(out io.Writer, dropped func(lines int)) *Writer { return &Writer{out: out, dropped: dropped} }

func (w *Writer) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case len(w.waiting) > limit:
		w.lost++
		return len(line), nil
	case w.timer == nil:
		w.timer = time.AfterFunc(delay, w.Flush)
	case len(w.waiting) == 0:
		w.timer.Reset(delay)
	}
	w.waiting = append(w.waiting, line...)
	return len(line), nil
}

// Flush writes what waits. Call it before the process ends.
func (w *Writer) Flush() {
	w.flushing.Lock()
	defer w.flushing.Unlock()
	w.mu.Lock()
	lines, lost := w.waiting, w.lost
	w.waiting, w.lost, w.spare = w.spare, 0, nil
	w.mu.Unlock()

	if len(lines) > 0 {
		_, _ = w.out.Write(lines) // there is nowhere to report it
	}
	if cap(lines) <= usual {
		w.spare = lines[:0]
	}
	if lost > 0 {
		w.dropped(lost)
	}
}
