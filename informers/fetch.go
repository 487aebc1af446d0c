package informers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/features"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
)

const (
	pageSize = 1000
	// A watch is renewed after between one and two watchLifetimes.
	watchLifetime = 5 * time.Minute
	// A streaming list that is silent for streamStall has probably met a server
	// that ignores the option. Other requests get the server's own minute.
	streamStall  = 20 * time.Second
	requestStall = 65 * time.Second
)

var errStalled = errors.New("the API server stopped sending")

// response is an open request whose body is being read.
type response struct {
	*wire
	buffer
	ctx    context.Context
	cancel context.CancelCauseFunc
	body   io.Closer
	// stall cancels the request unless it is stopped or put off.
	stall    *time.Timer
	patience time.Duration
}

func (r *response) close() {
	r.stall.Stop()
	r.cancel(nil)
	if r.body != nil {
		_ = r.body.Close()
	}
	r.release()
}

// explain puts the reason for a cancellation in the place of its effect.
func (r *response) explain(err error) error {
	if err != nil && !isAnswer(err) && r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	return err
}

func (s *source) open(ctx context.Context, query url.Values, patience time.Duration) (*response, error) {
	r := &response{wire: jsonWire, patience: patience}
	r.ctx, r.cancel = s.link.request(ctx)
	ctx, done := s.link.inTurn(r.ctx)
	defer done()
	r.stall = time.AfterFunc(patience, func() { r.cancel(errStalled) })
	resp, err := s.link.do(ctx, http.MethodGet, s.path(), query, s.accept(query.Has("watch")), "") //nolint:bodyclose // r.close does
	if err != nil {
		defer r.close()
		return nil, r.explain(err)
	}
	r.in, r.body = resp.Body, resp.Body
	if isProtobuf(resp) {
		r.wire = protoWire
	}
	return r, nil
}

func (s *source) path() string {
	kind := s.judge.Kind()
	prefix := path.Join("/apis", kind.Group, kind.Version)
	if kind.Group == "" {
		prefix = path.Join("/api", kind.Version)
	}
	if s.namespace != "" {
		return path.Join(prefix, "namespaces", s.namespace, kind.Resource)
	}
	return path.Join(prefix, kind.Resource)
}

// accept asks for the least that the judge needs. Any judge can read whole JSON.
func (s *source) accept(watching bool) string {
	format := s.judge.Format()
	if s.definitions != nil {
		format = rules.JSON
	}
	switch format {
	case rules.Protobuf:
		return mediaProtobuf + "," + mediaJSON
	case rules.Metadata:
		as := ";g=meta.k8s.io;v=v1;as=PartialObjectMetadata"
		if !watching {
			as += "List"
		}
		return mediaProtobuf + as + "," + mediaJSON + as + "," + mediaJSON
	default:
		return mediaJSON
	}
}

func watchQuery(resourceVersion string) url.Values {
	lifetime := watchLifetime + rand.N(watchLifetime)
	return url.Values{
		"watch":               {"true"},
		"allowWatchBookmarks": {"true"},
		"resourceVersion":     {resourceVersion},
		"timeoutSeconds":      {strconv.Itoa(int(lifetime.Seconds()))},
	}
}

// listing is all of a kind at one resource version.
type listing struct {
	items           []*health.Summary
	resourceVersion string
	// watch, if the list was streamed, goes on with the changes since.
	watch *response
}

// list reads the kind as it is now, never from a cache that lags.
func (s *source) list(ctx context.Context) (listing, error) {
	if !features.FeatureGates().Enabled(features.WatchListClient) {
		return s.listPages(ctx)
	}
	found, err := s.listStream(ctx)
	if err != nil && ctx.Err() == nil && mayNotStream(err) {
		return s.listPages(ctx)
	}
	return found, err
}

// mayNotStream reports whether a plain list could succeed where a streaming one failed so.
func mayNotStream(err error) bool {
	switch statusCode(err) {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests,
		http.StatusBadGateway, http.StatusServiceUnavailable:
		return false
	}
	return isAnswer(err) || errors.Is(err, errStalled) || errors.Is(err, io.EOF) || errors.Is(err, errMalformed)
}

func (s *source) listStream(ctx context.Context) (listing, error) {
	query := watchQuery("")
	query.Del("resourceVersion")
	query.Set("sendInitialEvents", "true")
	query.Set("resourceVersionMatch", string(metav1.ResourceVersionMatchNotOlderThan))
	r, err := s.open(ctx, query, streamStall)
	if err != nil {
		return listing{}, err
	}
	found := listing{watch: r}
	for found.resourceVersion == "" {
		if err := s.readInitial(r, &found); err != nil {
			defer r.close()
			return listing{}, r.explain(err)
		}
	}
	return found, nil
}

// readInitial applies one event of a streaming list. The last sets the resource version.
func (s *source) readInitial(r *response, found *listing) error {
	e, err := r.event(&r.buffer)
	if err != nil {
		return err
	}
	switch e.kind {
	case watch.Added:
		s.collect(r, e.object, found)
	case watch.Bookmark:
		meta, err := r.metadata(e.object)
		if meta.Annotations[metav1.InitialEventsAnnotationKey] == "true" {
			found.resourceVersion = meta.ResourceVersion
		}
		return err
	default:
		// The API server sends no change before the list's end. A server that
		// does has ignored the option, and will never mark the end.
		return fmt.Errorf("%w: a change came before the end of the list", errMalformed)
	}
	return nil
}

func (s *source) listPages(ctx context.Context) (listing, error) {
	var found listing
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	for {
		r, err := s.open(ctx, query, requestStall)
		if err != nil {
			return listing{}, err
		}
		meta, err := r.list(&r.buffer, func(object []byte) { s.collect(r, object, &found) })
		if err == nil {
			// Over HTTP/1.1, only a body that was read to its end frees the connection for reuse.
			_, _ = io.CopyN(io.Discard, r.in, maxRead)
		}
		err = r.explain(err)
		r.close()
		if err != nil || meta.Continue == "" {
			found.resourceVersion = meta.ResourceVersion
			return found, err
		}
		if meta.Continue == query.Get("continue") {
			return listing{}, fmt.Errorf("%w: the list repeats a page", errMalformed)
		}
		query.Set("continue", meta.Continue)
		if meta.RemainingItemCount != nil {
			found.items = slices.Grow(found.items, int(min(max(*meta.RemainingItemCount, 0), 1<<20)))
		}
	}
}

// collect adds one item to a list that is arriving.
func (s *source) collect(r *response, object []byte, found *listing) {
	r.stall.Reset(r.patience)
	s.arrived.Add(1)
	summary, err := s.summarize(r, object)
	if err != nil {
		s.log.Warn("left out an object that cannot be read", "error", err)
		return
	}
	if s.informer != nil {
		summary = s.informer.held(summary)
	}
	found.items = append(found.items, summary)
}

func (s *source) summarize(r *response, object []byte) (*health.Summary, error) {
	if r.protobuf {
		return s.judge.Proto(object)
	}
	summary, err := s.judge.JSON(object)
	if err == nil && s.definitions != nil {
		s.definitions.put(summary, object)
	}
	return summary, err
}
