package informers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
)

const (
	// gapAllowed is how long a kind may be between watches before it is Down.
	gapAllowed = 2 * time.Second
	// catchUp is how long a resumed watch must hold before it is trusted: the
	// events that were missed, or the news that they are gone, come first.
	catchUp = time.Second
	// resumeWithin is the longest gap that is bridged by replaying events. After a
	// longer one, a list gives the present at once and not by way of the past.
	resumeWithin = 15 * time.Second

	maxRetryDelay = 4 * time.Second
	// A forbidden kind can wait longer, since a change of rights wakes it.
	maxForbiddenDelay = time.Minute
)

var (
	errRenew      = errors.New("the watch is being renewed")
	errUnreadable = errors.New("an event cannot be read")
	errClosed     = errors.New("the API server closed the watch at once")
)

// sink is the part of *aggregator.Cluster that one source writes to.
type sink interface {
	Put(*health.Summary)
	Delete(*health.Summary)
	Replace(health.Scope, []*health.Summary)
	SetSource(health.Scope, aggregator.SourceState, string)
}

// discard is the sink of a kind that is watched only for our own use.
type discard struct{}

func (discard) Put(*health.Summary)                                    {}
func (discard) Delete(*health.Summary)                                 {}
func (discard) Replace(health.Scope, []*health.Summary)                {}
func (discard) SetSource(health.Scope, aggregator.SourceState, string) {}

// source keeps one kind, in one namespace or all, current in the sink, and says
// truthfully whether it is. It lists, feeds an informer, and retries for ever.
type source struct {
	link      *link
	log       *slog.Logger
	sink      sink
	namespace string
	// builtIn marks a kind that the API server itself serves.
	builtIn bool
	// definitions is set on the source of CRDs, which feeds it.
	definitions *definitions
	// changed, if set, is called after each list and event; missing, when the kind seems to be gone.
	changed, missing func()

	wanted atomic.Pointer[rules.Judge]
	wake   signal
	// arrived counts listed items, to tell a large kind from one that hangs.
	arrived atomic.Int64
	status  status

	mu        sync.Mutex
	interrupt context.CancelCauseFunc // ends the open watch

	// The rest belongs to run.
	judge    *rules.Judge
	informer *informer // nil until the kind has an object: most never do
	// resourceVersion is where to resume, or empty if a list is due.
	resourceVersion string
	epoch           context.Context // the link's, when the last list began
}

// setJudge has the kind listed again and judged anew.
func (s *source) setJudge(judge *rules.Judge) {
	s.wanted.Store(judge)
	s.renew()
}

// renew makes the source ask the server again now, be it watching or waiting.
func (s *source) renew() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wake.send()
	if s.interrupt != nil {
		s.interrupt(errRenew)
	}
}

func (s *source) run(ctx context.Context) {
	defer s.stopInformer()
	defer s.status.cancelPlan()
	var (
		retry    backoff
		lastCode int
	)
	for {
		held, err := s.attempt(ctx)
		if ctx.Err() != nil {
			return
		}
		code := statusCode(err)
		expired := code == http.StatusGone && (held || code != lastCode)
		if held || code != lastCode {
			retry = backoff{}
		}
		lastCode = code
		if code == http.StatusGone || errors.Is(err, errUnreadable) {
			s.resourceVersion = ""
		}
		if errors.Is(err, errRenew) || held && errors.Is(err, io.EOF) {
			continue
		}

		// A watch that expires or is cut after a good life is routine. It counts
		// as a failure only if the next does not open in time.
		if routine := expired || held && !isAnswer(err); !routine {
			if _, lost := errors.AsType[*net.OpError](err); lost {
				err = s.link.describe(err)
			}
			s.status.fail(err, s.builtIn)
		}
		limit := maxRetryDelay
		switch {
		case isOutage(err):
			s.link.await(ctx)
		case code == http.StatusForbidden:
			limit = maxForbiddenDelay
		case code == http.StatusNotFound && retry == backoff{}:
			s.missing()
		}
		retry.wait(ctx, err, limit, s.wake)
	}
}

// attempt lists if it must, and then watches until that ends. It reports
// whether the watch held, as opposed to failing from the start.
func (s *source) attempt(ctx context.Context) (held bool, err error) {
	s.wake.take()
	if wanted := s.wanted.Load(); wanted != s.judge {
		s.judge, s.resourceVersion = wanted, ""
	}
	// A server that was lost may have come back with other data, as from a backup,
	// and would accept a watch from a version that it has yet to reach.
	if s.resourceVersion != "" && (s.epoch.Err() != nil || s.status.blindFor() > resumeWithin) {
		s.resourceVersion = ""
	}

	var r *response
	if s.resourceVersion == "" {
		s.epoch = s.link.currentEpoch()
		found, err := s.list(ctx)
		if err != nil {
			return false, err
		}
		s.replace(ctx, found)
		r = found.watch
	}
	if r == nil {
		s.status.expectGap()
		if r, err = s.open(ctx, watchQuery(s.resourceVersion), requestStall); err != nil {
			return false, err
		}
	}
	defer r.close()

	opened, from := time.Now(), s.resourceVersion
	s.status.watching()
	err = r.explain(s.follow(ctx, r))
	held = time.Since(opened) >= catchUp
	if errors.Is(err, io.EOF) && !held {
		if held = s.resourceVersion != from; !held {
			err = errClosed
		}
	}
	s.status.expectGap()
	return held, err
}

// replace swaps the kind's objects for a new list, in one step.
func (s *source) replace(ctx context.Context, found listing) {
	s.stopInformer()
	if s.definitions != nil {
		s.definitions.retain(found.items)
	}
	s.status.replace(health.Scope{Kind: s.judge.Kind(), Namespace: s.namespace}, found.items)
	s.resourceVersion = found.resourceVersion
	if len(found.items) > 0 {
		s.informer = startInformer(ctx, found.items, s.sink)
	}
	if s.changed != nil {
		s.changed()
	}
}

func (s *source) stopInformer() {
	if s.informer != nil {
		s.informer.stop()
		s.informer = nil
	}
}

// follow feeds a watch's events to the informer. It always ends with an error.
func (s *source) follow(ctx context.Context, r *response) error {
	// The server ends the watch itself. This is for one that has forgotten it.
	r.stall.Reset(2*watchLifetime + requestStall)
	s.mu.Lock()
	s.interrupt = r.cancel
	s.mu.Unlock()
	if s.wake.take() {
		return errRenew
	}
	for {
		e, err := r.event(&r.buffer)
		if err != nil {
			return err
		}
		if err := s.apply(ctx, r, e); err != nil {
			// Skipping it could leave an old verdict standing, so a list must follow.
			return fmt.Errorf("%w: %w", errUnreadable, err)
		}
	}
}

func (s *source) apply(ctx context.Context, r *response, e event) error {
	if e.kind == watch.Bookmark {
		meta, err := r.metadata(e.object)
		s.resourceVersion = meta.ResourceVersion
		return err
	}
	summary, err := s.summarize(r, e.object)
	if err != nil {
		return err
	}
	if s.informer == nil {
		s.informer = startInformer(ctx, nil, s.sink)
	}
	s.informer.send(e.kind, summary)
	s.resourceVersion = summary.ResourceVersion
	if s.definitions != nil && e.kind == watch.Deleted {
		s.definitions.remove(summary)
	}
	if s.changed != nil {
		s.changed()
	}
	return nil
}
