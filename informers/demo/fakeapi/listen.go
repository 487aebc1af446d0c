package fakeapi

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"google.golang.org/grpc/test/bufconn"
	"k8s.io/client-go/rest"
)

// Serve answers requests with handler, in memory and with no socket, until ctx
// ends. It returns the way to it, and a function that waits for its end.
func Serve(ctx context.Context, handler http.Handler) (_ *rest.Config, wait func()) {
	listener := bufconn.Listen(64 << 10)
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	var running sync.WaitGroup
	running.Go(func() { _ = server.Serve(listener) }) // it ends only by Close
	running.Go(func() {
		<-ctx.Done()
		_ = server.Close()
	})
	return &rest.Config{
		Host: "http://demo.invalid",
		Dial: func(ctx context.Context, _, _ string) (net.Conn, error) { return listener.DialContext(ctx) },
		// No proxy, whatever the environment says.
		Proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	}, running.Wait
}
