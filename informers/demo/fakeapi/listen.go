package fakeapi

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"k8s.io/client-go/rest"
)

// Serve answers requests with handler, in memory and with no socket, until ctx
// ends. It returns the way to it, and a function that waits for its end.
func Serve(ctx context.Context, handler http.Handler) (_ *rest.Config, wait func()) {
	listener := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	var running sync.WaitGroup
	running.Go(func() { _ = server.Serve(listener) }) // it ends only by Close
	running.Go(func() {
		<-ctx.Done()
		_ = server.Close()
	})
	return &rest.Config{
		Host: "http://demo.invalid",
		Dial: listener.dial,
		// No proxy, whatever the environment says.
		Proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	}, running.Wait
}

// pipeListener accepts the connections that its dial makes.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case l.conns <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (*pipeListener) Addr() net.Addr { return &net.UnixAddr{Net: "pipe", Name: "fakeapi"} }
