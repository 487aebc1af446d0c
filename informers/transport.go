package informers

import (
	"context"
	"net"
	"net/http"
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
	streamWindow = 1 << 20
	// maxRead is the most that is taken from a stream at once, and so the most
	// that one window update returns.
	maxRead = 32 << 10
)

// tuned returns a copy of config that suits many long watches. The transport is
// still client-go's own, with its proxies and its rotation of certificates.
func tuned(config *rest.Config, awaited func() bool) *rest.Config {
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
		return newBatchedConn(conn, awaited), nil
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
