// Package informers keeps a cluster's objects current in the graph.
//
// A Set discovers the cluster's kinds and runs a source for each. A source
// reads the API server's lists and watches itself, and has each object judged
// as its bytes arrive, so that nothing larger than a summary is ever held. The
// summaries go through a client-go shared informer to the graph, which is also
// told whenever a source is blind.
package informers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
)

const (
	// Discovery is repeated every pollInterval if nothing else would tell of a new
	// kind, and every idleInterval as a safety net.
	pollInterval = 20 * time.Second
	idleInterval = 3 * time.Minute
	// settleTime merges a burst of CRD changes, and lets discovery catch up with them.
	settleTime = 100 * time.Millisecond
)

// client-go would write to standard error in a format of its own. Whatever
// matters of it is also returned as an error, and reported from there.
func init() { klog.SetSlogLogger(slog.New(slog.DiscardHandler)) }

// Options says what a Set watches.
type Options struct {
	// Cluster is the name that the cluster's objects carry.
	Cluster string
	Config  *rest.Config
	// Namespaces, if any, are all that is watched. Cluster-scoped kinds are then
	// left out, unless Include names them.
	Namespaces []string
	// Include and Exclude pick kinds; see NewSelection.
	Include, Exclude []string
	Rules            *rules.Set
	Log              *slog.Logger
}

// Set watches one cluster.
type Set struct {
	cluster    string
	namespaces []string // one empty name for the whole cluster
	selection  Selection
	sink       *aggregator.Cluster
	log        *slog.Logger
	link       *link

	rules       atomic.Pointer[rules.Set]
	definitions definitions
	// rediscover asks for a new discovery, and rejudge for a new look at the last.
	rediscover, rejudge signal
	discovered          signal // closed after the first discovery
	running             sync.WaitGroup

	mu    sync.Mutex
	found Discovery
	// schemasKnown is set once the CRDs have been read, or cannot be. Custom
	// kinds wait for it, so that they are listed and judged once.
	schemasKnown bool
	kinds        map[health.GroupKind]*watched
	// gaps are the entries in the coverage that stand for no kind.
	gaps   map[health.GroupKind]gap
	warned map[string]bool

	outageMu sync.Mutex
	outage   string
}

// New prepares to watch a cluster. It makes no request.
func New(opts Options, sink *aggregator.Cluster) (*Set, error) {
	if opts.Config == nil || opts.Rules == nil || sink == nil {
		return nil, errors.New("informers: a config, rules and a sink are required")
	}
	namespaces := distinct(opts.Namespaces)
	for _, namespace := range namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return nil, fmt.Errorf("%q is not a namespace's name: one has up to 63 lower-case letters, digits and dashes", namespace)
		}
	}
	if len(namespaces) == 0 {
		namespaces = []string{""}
	}
	selection, err := NewSelection(opts.Include, opts.Exclude)
	if err != nil {
		return nil, err
	}
	link, err := newLink(opts.Config, sink.Awaited)
	if err != nil {
		return nil, fmt.Errorf("cluster %s: %w", opts.Cluster, err)
	}
	log := cmp.Or(opts.Log, slog.New(slog.DiscardHandler)).With("cluster", opts.Cluster)
	s := &Set{
		cluster: opts.Cluster, namespaces: namespaces, selection: selection, sink: sink, log: log, link: link,
		definitions: definitions{log: log, byName: map[string]definition{}},
		rediscover:  newSignal(), rejudge: newSignal(), discovered: make(chan struct{}),
		kinds: map[health.GroupKind]*watched{}, gaps: map[health.GroupKind]gap{}, warned: map[string]bool{},
	}
	s.rules.Store(opts.Rules)
	link.onOutage = func(err error) {
		s.setOutage(err)
		if err == nil {
			s.rediscover.send()
		}
	}
	return s, nil
}

// SetRules replaces the rules. Each kind that they judge differently is listed
// again, and its verdicts change in one step.
func (s *Set) SetRules(set *rules.Set) {
	s.rules.Store(set)
	s.rejudge.send()
}

// Run watches until ctx ends, and returns nil once all has stopped. No fault of
// the cluster ends it: the sink is told, and the work retried. Call it once.
func (s *Set) Run(ctx context.Context) error {
	defer s.link.close()
	defer s.running.Wait()
	s.running.Go(func() { s.followDiscovery(ctx) })
	// Discovery has long patience, so a probe tells sooner of a server that hangs.
	if sleep(ctx, time.Second, s.discovered); !s.discovered.take() {
		s.running.Go(func() { s.link.await(ctx) })
	}
	select {
	case <-s.discovered:
	case <-ctx.Done():
		return nil
	}
	s.running.Go(func() { s.firstSync(ctx) })
	s.running.Go(func() { s.link.followRights(ctx, s.namespaces, s.renewAll) })
	for {
		select {
		case <-s.rejudge:
			s.reconcile(ctx)
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Set) followDiscovery(ctx context.Context) {
	var (
		retry backoff
		first = true
		// Discovery lags behind what prompts it, so it is repeated at growing intervals.
		interval = pollInterval
	)
	for ctx.Err() == nil {
		found, err := s.link.discover(ctx)
		if err != nil {
			// Being throttled once or twice is no outage.
			if statusCode(err) != http.StatusTooManyRequests || retry.delay > 3*firstDelay {
				s.discoveryFailed(ctx, err, first)
			}
			retry.wait(ctx, err, maxRetryDelay, nil)
			continue
		}
		retry = backoff{}
		s.mu.Lock()
		s.found = found
		s.mu.Unlock()
		s.reconcile(ctx)
		if first {
			first = false
			s.setOutage(nil)
			close(s.discovered)
		} else {
			interval = min(4*interval, idleInterval)
		}
		if len(found.Failed) > 0 || !s.followsCRDs() {
			interval = min(interval, pollInterval)
		}

		select {
		case <-s.rediscover:
			interval = 2 * settleTime
			sleep(ctx, settleTime, nil)
			s.rediscover.take()
		case <-time.After(interval):
		case <-ctx.Done():
		}
	}
}

// discoveryFailed reports the cluster as down only if nothing is known of it
// yet. Later, the watches go on whatever becomes of discovery.
func (s *Set) discoveryFailed(ctx context.Context, err error, first bool) {
	if ctx.Err() != nil {
		return
	}
	switch {
	case first && isOutage(err):
		s.setOutage(s.link.describe(err))
	case first:
		s.setOutage(fmt.Errorf("cannot discover the kinds of the API server at %s: %w", s.link.base.Host, err))
	case !isOutage(err):
		s.log.Warn("cannot look for new kinds", "error", err)
	}
	if isOutage(err) {
		s.link.await(ctx)
	}
}

func (s *Set) setOutage(err error) {
	reason := ""
	if err != nil {
		reason = err.Error()
	}
	s.outageMu.Lock()
	defer s.outageMu.Unlock()
	if reason == s.outage {
		return
	}
	if reason == "" {
		s.log.Info("the cluster is back")
	} else if s.outage == "" {
		s.log.Warn("the cluster is down; retrying", "reason", reason)
	}
	s.outage = reason
	s.sink.SetDown(reason)
}

func (s *Set) currentOutage() string {
	s.outageMu.Lock()
	defer s.outageMu.Unlock()
	return s.outage
}

func (s *Set) followsCRDs() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	crds := s.kinds[crdKind]
	return crds != nil && crds.sources[0].status.isLive()
}

func (s *Set) renewAll() {
	s.log.Info("our rights have changed; renewing every watch")
	for _, src := range s.sources(func(*watched) bool { return true }) {
		src.renew()
	}
}

func (s *Set) sources(pick func(*watched) bool) []*source {
	s.mu.Lock()
	defer s.mu.Unlock()
	var sources []*source
	for _, w := range s.kinds {
		if pick(w) {
			sources = append(sources, w.sources...)
		}
	}
	return sources
}
