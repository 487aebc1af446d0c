package informers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
)

const (
	mediaJSON     = "application/json"
	mediaProtobuf = "application/vnd.kubernetes.protobuf"

	probeTimeout = 8 * time.Second
	// readyPatience is how long a server that is back may take to call itself
	// ready. Until it is, it refuses rights that it has not loaded yet.
	readyPatience = 5 * time.Second

	maxConnecting = 4
)

// link is the way to one API server. When the server is lost, one caller
// probes for it while the others wait, so that an outage costs one retry loop
// and its end one connection, however many kinds there are.
type link struct {
	client *http.Client
	base   *url.URL
	// onOutage is told why the server is lost, and nil when it is back.
	onOutage func(error)

	connecting chan struct{} // holds a token for each request that waits for a connection

	prober  chan struct{} // held by the one who probes
	reached time.Time     // when the last good probe ended; guarded by prober

	mu sync.Mutex
	// epoch is cancelled, and replaced, each time that the server is found lost.
	epoch    context.Context
	endEpoch context.CancelCauseFunc
}

// newLink makes no request. See dozingReader for awaited.
func newLink(config *rest.Config, awaited func() bool) (*link, error) {
	config = tuned(config, awaited)
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	l := &link{client: client, base: base, onOutage: func(error) {}, prober: make(chan struct{}, 1), connecting: make(chan struct{}, maxConnecting)}
	l.epoch, l.endEpoch = context.WithCancelCause(context.Background())
	return l, nil
}

func (l *link) close() { utilnet.CloseIdleConnectionsFor(l.client.Transport) }

func (l *link) currentEpoch() context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.epoch
}

// request returns a context that also ends when the server is found lost.
func (l *link) request(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	epoch := l.currentEpoch()
	stop := context.AfterFunc(epoch, func() { cancel(context.Cause(epoch)) })
	return ctx, func(cause error) {
		stop()
		cancel(cause)
	}
}

// inTurn waits until few other requests are looking for a connection. Once an
// HTTP/2 connection has all the streams that it may, every request that finds
// it full dials another, and hundreds of kinds start at the same moment.
func (l *link) inTurn(ctx context.Context) (_ context.Context, done func()) {
	select {
	case l.connecting <- struct{}{}:
	case <-ctx.Done():
		return ctx, func() {}
	}
	release := sync.OnceFunc(func() { <-l.connecting })
	limit := time.AfterFunc(time.Second, release) // so that a slow one holds up nobody
	done = func() {
		limit.Stop()
		release()
	}
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { done() }}), done
}

// await returns when the server has answered since the call, or ctx has ended.
func (l *link) await(ctx context.Context) {
	asked := time.Now()
	select {
	case l.prober <- struct{}{}:
		defer func() { <-l.prober }()
	case <-ctx.Done():
		return
	}
	if l.reached.After(asked) {
		return
	}

	var (
		retry     backoff
		lost      bool
		answering time.Time
	)
	for {
		err := l.probe(ctx)
		if ctx.Err() != nil {
			return
		}
		if isOutage(err) {
			lost, answering = true, time.Time{}
			l.lose(err)
		} else {
			if answering.IsZero() {
				answering = time.Now()
			}
			if !lost || err == nil || apierrors.IsNotFound(err) || time.Since(answering) > readyPatience {
				break
			}
		}
		retry.wait(ctx, err, 2*time.Second, nil)
	}
	l.reached = time.Now()
	if lost {
		l.onOutage(nil)
	}
}

func (l *link) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	resp, err := l.do(ctx, http.MethodGet, "/readyz", nil, "*/*", "")
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

// describe words an outage for someone who has only this line to go by.
func (l *link) describe(err error) error {
	if apierrors.IsUnauthorized(err) {
		return fmt.Errorf("the API server at %s does not accept our credentials: %w", l.base.Host, err)
	}
	return fmt.Errorf("cannot reach the API server at %s: %w", l.base.Host, err)
}

func (l *link) lose(err error) {
	err = l.describe(err)
	l.onOutage(err)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.endEpoch(err)
	l.epoch, l.endEpoch = context.WithCancelCause(context.Background())
}

// do sends one request, with no retry. An answer other than success is an *apierrors.StatusError.
func (l *link) do(ctx context.Context, method, path string, query url.Values, accept, body string) (*http.Response, error) {
	target := l.base.JoinPath(path)
	target.RawQuery = query.Encode()
	req, err := http.NewRequestWithContext(ctx, method, target.String(), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", accept)
	if body != "" {
		req.Header.Set("Content-Type", mediaJSON)
	}
	resp, err := l.client.Do(req)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		// The URL would make every retry's reason a new one.
		err = wrapped.Err
	}
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusCreated {
		defer func() { _ = resp.Body.Close() }()
		return nil, refusal(resp)
	}
	return resp, nil
}

// refusal reads the server's own explanation, if it gave one.
func refusal(resp *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the code alone will do
	var status metav1.Status
	var err error
	if isProtobuf(resp) {
		status, err = protoStatus(body)
	} else {
		err = json.Unmarshal(body, &status)
	}
	if err != nil || status.Message == "" {
		status = metav1.Status{Message: "the API server answered " + resp.Status}
	}
	status.Code = int32(resp.StatusCode)
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		if status.Details == nil {
			status.Details = &metav1.StatusDetails{}
		}
		status.Details.RetryAfterSeconds = int32(seconds)
	}
	return &apierrors.StatusError{ErrStatus: status}
}

func isProtobuf(resp *http.Response) bool {
	return strings.HasPrefix(resp.Header.Get("Content-Type"), mediaProtobuf)
}

// statusCode is the HTTP code of the server's refusal, or zero for any other error.
func statusCode(err error) int {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return int(status.ErrStatus.Code)
	}
	return 0
}

// isAnswer reports whether the error came from the server and not from the way to it.
func isAnswer(err error) bool {
	_, ok := errors.AsType[*apierrors.StatusError](err)
	return ok
}

// isOutage reports whether the error means that no request can succeed: the
// server is out of reach, a proxy says so, or it does not know who we are.
func isOutage(err error) bool {
	code := statusCode(err)
	return err != nil && !isAnswer(err) || code == http.StatusBadGateway || code == http.StatusUnauthorized
}
