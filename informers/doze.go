package informers

import (
	"io"
	"time"
)

const (
	// dozeTime is how long events may gather in the socket.
	dozeTime = 25 * time.Millisecond
	// More than trickle bytes at one waking is a list or a storm, which a pause
	// would hold back. It keeps the reader awake for alertTime, as connecting does.
	trickle   = streamWindow / 4
	alertTime = time.Second
)

// dozingReader takes a steady trickle of events several at a time, as long as
// nobody is waiting for them. Most of an event's cost is that of waking up with
// cold caches. An event that follows a silence is read at once.
type dozingReader struct {
	in io.Reader
	// awaited reports whether somebody would notice a delay.
	awaited func() bool
	closed  <-chan struct{}

	drained    bool // the last read took all there was
	taken      int  // since the reader was last drained
	alertUntil time.Time
}

func alwaysAwaited() bool { return true }

func newDozingReader(in io.Reader, awaited func() bool, closed <-chan struct{}) *dozingReader {
	return &dozingReader{in: in, awaited: awaited, closed: closed, alertUntil: time.Now().Add(alertTime)}
}

func (r *dozingReader) Read(p []byte) (int, error) {
	if r.drained {
		if r.taken > trickle {
			r.alertUntil = time.Now().Add(alertTime)
		} else if !r.awaited() && time.Until(r.alertUntil) <= 0 {
			select {
			case <-time.After(dozeTime):
			case <-r.closed:
			}
		}
		r.taken = 0
	}
	n, err := r.in.Read(p)
	r.drained, r.taken = n < len(p), r.taken+n
	return n, err
}
