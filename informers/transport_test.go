package informers

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/test/bufconn"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
)

// tappedConn counts writes, and swallows them once frozen.
type tappedConn struct {
	net.Conn
	writes *atomic.Int64
	frozen *atomic.Bool
}

func (c tappedConn) Write(p []byte) (int, error) {
	c.writes.Add(1)
	if c.frozen.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

// timeless ignores deadlines, which bufconn applies late and from another goroutine.
type timeless struct{ net.Conn }

func (timeless) SetDeadline(time.Time) error      { return nil }
func (timeless) SetReadDeadline(time.Time) error  { return nil }
func (timeless) SetWriteDeadline(time.Time) error { return nil }

type timelessListener struct{ net.Listener }

func (l timelessListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return timeless{conn}, err
}

// overHTTP2 requests what handler writes, through TLS and client-go's transport.
func overHTTP2(t *testing.T, tap tappedConn, handler http.HandlerFunc) io.Reader {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		t.Fatal(err)
	}
	listener := bufconn.Listen(4 * streamWindow)
	server := &http.Server{Handler: handler, TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}}}
	go func() { _ = server.ServeTLS(timelessListener{listener}, "", "") }()
	l, err := newLink(&rest.Config{
		Host: "https://127.0.0.1", TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
		Dial: func(context.Context, string, string) (_ net.Conn, err error) {
			tap.Conn, err = listener.Dial()
			return timeless{tap}, err
		},
	}, alwaysAwaited)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := l.do(t.Context(), http.MethodGet, "/", nil, "*/*", "")
	if err != nil || resp.ProtoMajor != 2 {
		t.Fatalf("got %v and %v, want HTTP/2", resp, err)
	}
	t.Cleanup(func() {
		resp.Body.Close()
		server.Close()
		time.Sleep(time.Minute) // for the connection's timers
	})
	return resp.Body
}

func TestHTTP2(t *testing.T) {
	const events, size = 1000, 8 << 10
	var (
		writes atomic.Int64
		frozen atomic.Bool
	)
	synctest.Test(t, func(t *testing.T) {
		body := overHTTP2(t, tappedConn{writes: &writes, frozen: &frozen}, func(w http.ResponseWriter, req *http.Request) {
			for range events {
				_, _ = w.Write(make([]byte, size))
				_ = http.NewResponseController(w).Flush()
				time.Sleep(3 * time.Millisecond)
			}
			_, _ = w.Write(bytes.Repeat([]byte{1}, 8*streamWindow))
			_ = http.NewResponseController(w).Flush()
			<-req.Context().Done()
		})
		in := &buffer{in: body}
		read := func(n int) {
			for range n {
				if _, err := in.take(size); err != nil {
					t.Fatal(err)
				}
			}
		}

		if read(events); writes.Load() > events/8 {
			t.Errorf("%d events were answered with %d writes", events, writes.Load())
		}
		time.Sleep(time.Second) // the server fills the window
		start := time.Now()
		if read(8 * streamWindow / size); time.Since(start) > 0 {
			t.Errorf("held window updates stalled a bulk transfer for %v", time.Since(start))
		}

		time.Sleep(10 * time.Minute) // quiet, and alive
		frozen.Store(true)
		start = time.Now()
		if _, err := in.take(1); err == nil || time.Since(start) < pingTimeout || time.Since(start) > 25*time.Second {
			t.Errorf("%v after the freeze, the stream ended with %v", time.Since(start), err)
		}
	})
}
