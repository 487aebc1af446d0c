package informers

import (
	"bufio"
	"net"
	"sync"
	"time"
)

const (
	// A TLS record of at most controlSize bytes holds only HTTP/2 bookkeeping.
	controlSize = 56
	// Holding maxHeld of them withholds at most half of streamWindow.
	maxHeld  = streamWindow / maxRead / 2
	holdTime = 100 * time.Millisecond
)

// batchedConn saves system calls, which cost more than decoding does. Go's
// HTTP/2 client answers every 4 KiB that it reads with a window update, so each
// watch event would be followed by a write that also wakes the API server.
// Such tiny writes are held for a moment and sent together, in order.
type batchedConn struct {
	net.Conn
	in       *bufio.Reader
	endReads func()

	mu    sync.Mutex
	held  []byte
	count int
	timer *time.Timer
}

func newBatchedConn(conn net.Conn, awaited func() bool) *batchedConn {
	closed := make(chan struct{})
	in := newDozingReader(quietReader(conn), awaited, closed)
	return &batchedConn{Conn: conn, in: bufio.NewReaderSize(in, 2*maxRead), endReads: sync.OnceFunc(func() { close(closed) })}
}

func (c *batchedConn) Close() error {
	defer c.endReads()
	return c.Conn.Close()
}

func (c *batchedConn) Read(p []byte) (int, error) { return c.in.Read(p) }

func (c *batchedConn) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	const tlsApplicationData = 23
	control := len(p) > 0 && len(p) <= controlSize && p[0] == tlsApplicationData
	if !control && c.count == 0 {
		return c.Conn.Write(p)
	}
	c.held = append(c.held, p...)
	c.count++
	switch {
	case !control || c.count == maxHeld:
		if err := c.flush(); err != nil {
			return 0, err
		}
	case c.timer == nil:
		c.timer = time.AfterFunc(holdTime, c.flushLate)
	case c.count == 1:
		c.timer.Reset(holdTime)
	}
	return len(p), nil
}

func (c *batchedConn) flush() error {
	if c.timer != nil {
		c.timer.Stop()
	}
	_, err := c.Conn.Write(c.held)
	c.held, c.count = c.held[:0], 0
	return err
}

func (c *batchedConn) flushLate() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.count > 0 && c.flush() != nil {
		// No writer is here to be told, so the reader is.
		_ = c.Close()
	}
}
