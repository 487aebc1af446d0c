package informers

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

const (
	// connectTimeout bounds the dial, and then the TLS handshake.
	connectTimeout = 5 * time.Second
	// A frozen server is noticed within pingAfter+pingTimeout.
	pingAfter   = 12 * time.Second
	pingTimeout = 10 * time.Second

	// streamWindow bounds what one stream has received and not yet decoded.
	streamWindow = 2 << 20
	// maxRead is the most that is taken from a stream at once, and so the most
	// that one window update returns.
	maxRead = 32 << 10

	// A TLS record of at most controlSize bytes holds only HTTP/2 bookkeeping.
	controlSize = 56
	// Holding maxHeld of them withholds at most a quarter of streamWindow.
	maxHeld  = streamWindow / maxRead / 4
	holdTime = 100 * time.Millisecond
)

// tuned returns a copy of config that suits many long watches. The transport is
// still client-go's own, with its proxies and its rotation of certificates.
func tuned(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Timeout = 0               // it would cut watches
	config.DisableCompression = true // inflating costs more than all the decoding
	if config.UserAgent == "" {
		config.UserAgent = "kubevitals"
	}
	if config.Transport != nil {
		return config
	}

	// A dialer of our own also makes client-go build a transport that nobody shares.
	dial := config.Dial
	if dial == nil {
		dial = (&net.Dialer{Timeout: connectTimeout, KeepAlive: 30 * time.Second}).DialContext
	}
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &batchedConn{Conn: conn, in: bufio.NewReaderSize(conn, 2*maxRead)}, nil
	}
	config.WrapTransport = transport.Wrappers(tuneHTTP2, config.WrapTransport)
	return config
}

func tuneHTTP2(outer http.RoundTripper) http.RoundTripper {
	for rt := outer; ; {
		switch t := rt.(type) {
		case utilnet.RoundTripperWrapper:
			rt = t.WrappedRoundTripper()
		case *http.Transport:
			t.TLSHandshakeTimeout = connectTimeout
			t.HTTP2 = &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingTimeout, MaxReceiveBufferPerStream: streamWindow}
			return outer
		default:
			return outer
		}
	}
}

// batchedConn saves system calls, which cost more than decoding does. Go's
// HTTP/2 client answers every 4 KiB that it reads with a window update, so each
// watch event would be followed by a write that also wakes the API server.
// Such tiny writes are held for a moment and sent together, in order.
type batchedConn struct {
	net.Conn
	in *bufio.Reader

	mu    sync.Mutex
	held  []byte
	count int
	timer *time.Timer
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
