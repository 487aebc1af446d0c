// Package clients is the Go client of kubevitals. It asks a running service
// once ([Client.Get], [Client.List]), follows its changes through restarts
// ([Client.Watch]), or keeps a local copy of them ([Mirror]).
//
// It depends on gRPC and the generated API alone.
package clients

import (
	"context"
	"crypto/tls"
	"fmt"
	"iter"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	kubevitalsv1 "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// window bounds what a stream has received and its reader has not yet taken.
const window = 4 << 20

// Options says how to connect. The zero value suits a service on loopback.
type Options struct {
	// TLS configures the connection. If it is nil, the system's roots are
	// trusted, and only a loopback address with no Token is spoken to in clear text.
	TLS *tls.Config
	// Token supplies a Kubernetes bearer token for each call. It implies TLS.
	Token TokenSource
}

// Client is a connection to one service. It is safe for concurrent use.
type Client struct {
	conn  grpc.ClientConnInterface
	api   kubevitalsv1.HealthServiceClient
	close func() error
}

// New returns a client of the service at addr, which is "host:port". It
// connects on first use, and again whenever the connection is lost.
func New(addr string, opts Options) (*Client, error) {
	host, port, err := net.SplitHostPort(addr)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || strings.ContainsAny(host, "/@?# ") {
		return nil, fmt.Errorf("address %q is not HOST:PORT, such as 127.0.0.1:7070", addr)
	}
	transport := credentials.NewTLS(opts.TLS)
	if opts.TLS == nil && opts.Token == nil && isLoopback(host) {
		transport = insecure.NewCredentials()
	}
	dial := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithDisableServiceConfig(),
		// To size a window that can grow, gRPC answers every message with a ping, which the service must wake for.
		grpc.WithStaticStreamWindowSize(window),
		grpc.WithStaticConnWindowSize(4 * window),
		// gRPC's own backoff grows to two minutes: too long to be blind after a restart.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: minRetryDelay, Multiplier: 1.6, Jitter: 0.2, MaxDelay: maxRetryDelay},
			MinConnectTimeout: 10 * time.Second,
		}),
		// A ping goes out only after two missed heartbeats. It closes a dead
		// connection, which the next stream would otherwise be opened on.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 2 * heartbeat, Timeout: 10 * time.Second}),
	}
	if opts.Token != nil {
		dial = append(dial, grpc.WithPerRPCCredentials(bearer(opts.Token)))
	}
	conn, err := grpc.NewClient("dns:///"+addr, dial...)
	if err != nil {
		return nil, fmt.Errorf("address %q: %w", addr, err)
	}
	c := FromConn(conn)
	c.close = conn.Close
	return c, nil
}

// FromConn returns a client on a connection that the caller made and will close.
func FromConn(conn grpc.ClientConnInterface) *Client {
	return &Client{conn: conn, api: kubevitalsv1.NewHealthServiceClient(conn), close: func() error { return nil }}
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "" || strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Close ends the connection that [New] made, and with it every watch.
func (c *Client) Close() error { return c.close() }

// Conn returns the connection, for use with the generated clients.
func (c *Client) Conn() grpc.ClientConnInterface { return c.conn }

// Get returns one object, what it owns and its recent transitions. The error
// has the gRPC code NotFound if there is no such object.
func (c *Client) Get(ctx context.Context, ref *kubevitalsv1.ObjectRef) (*kubevitalsv1.GetHealthResponse, error) {
	return c.api.GetHealth(ctx, &kubevitalsv1.GetHealthRequest{Ref: ref})
}

// Coverage says which kinds are watched, how each is judged, and where the service is blind.
func (c *Client) Coverage(ctx context.Context) (*kubevitalsv1.GetCoverageResponse, error) {
	return c.api.GetCoverage(ctx, &kubevitalsv1.GetCoverageRequest{})
}

// List yields the objects that match filter, fetching a page at a time. A nil
// filter matches every top owner. An error ends the sequence.
func (c *Client) List(ctx context.Context, filter *kubevitalsv1.Filter) iter.Seq2[*kubevitalsv1.Health, error] {
	return func(yield func(*kubevitalsv1.Health, error) bool) {
		req := &kubevitalsv1.ListHealthRequest{Filter: filter, PageSize: 5000}
		for {
			page, err := c.api.ListHealth(ctx, req)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range page.GetItems() {
				if !yield(item, nil) {
					return
				}
			}
			if req.PageToken = page.GetNextPageToken(); req.PageToken == "" {
				return
			}
		}
	}
}
