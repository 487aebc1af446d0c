package informers

import (
	"cmp"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
)

// status is what the sink has been told about one source. Timers report as
// well as the source, so every report is made under the lock.
type status struct {
	sink sink
	log  *slog.Logger
	// outage says why the whole cluster is down, if it is.
	outage func() string
	// settled is closed once the first list has arrived, or is not worth waiting for.
	settled chan struct{}

	mu     sync.Mutex
	scope  health.Scope
	state  aggregator.SourceState
	reason string
	code   int       // of the last refusal, or zero
	listed bool      // whether the sink has had a list
	since  time.Time // when the source last stopped being Live
	// plan is a report that will be made unless another comes first.
	plan      *time.Timer
	isSettled bool
}

func (s *status) start(scope health.Scope) {
	s.settled = make(chan struct{})
	s.scope, s.state = scope, aggregator.Syncing
	s.sink.SetSource(scope, aggregator.Syncing, "")
}

func (s *status) replace(scope health.Scope, items []*health.Summary) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unplan()
	s.sink.Replace(scope, items)
	s.note(aggregator.Live, "")
	s.scope, s.listed = scope, true
	s.settle()
}

// watching notes that a watch is open. If the source was not Live, it is once the watch has caught up.
func (s *status) watching() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unplan()
	if s.state != aggregator.Live {
		s.after(catchUp, aggregator.Live, func() string { return "" })
	}
}

// expectGap notes that no watch is open, which is no news unless it lasts.
func (s *status) expectGap() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.state != aggregator.Live:
		s.unplan()
	case s.plan == nil:
		s.after(gapAllowed, aggregator.Down, func() string {
			return cmp.Or(s.outage(), "waiting for the API server to list or watch again")
		})
	}
}

// fail reports an error. The first sync goes on waiting only if the error is
// likely to pass; for a built-in kind, any but a refusal is.
func (s *status) fail(err error, builtIn bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unplan()
	s.code = statusCode(err)
	passing := isOutage(err) || s.code == http.StatusTooManyRequests || builtIn
	switch {
	case s.code == http.StatusForbidden:
		s.report(aggregator.Forbidden, err.Error())
	case s.code != http.StatusNotFound && passing && !s.isSettled:
		s.reason = err.Error() // for giveUp
		return
	default:
		s.report(aggregator.Down, err.Error())
	}
	s.settle()
}

// giveUp stops the first sync from waiting for the source, which goes on trying.
func (s *status) giveUp(waited time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isSettled {
		return
	}
	reason := s.reason
	if reason == "" {
		reason = "the API server has sent nothing for " + waited.String()
	}
	s.report(aggregator.Down, reason)
	s.settle()
}

// blindFor is how long ago the source stopped being Live, or zero if it is.
func (s *status) blindFor() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state == aggregator.Live {
		return 0
	}
	return time.Since(s.since)
}

func (s *status) isLive() bool { return s.blindFor() == 0 }

// disposable reports whether nothing would be lost with the source: it has never
// listed, or the server says that there is no such kind.
func (s *status) disposable() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.listed || s.code == http.StatusNotFound
}

func (s *status) cancelPlan() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unplan()
}

func (s *status) after(d time.Duration, state aggregator.SourceState, reason func() string) {
	var timer *time.Timer
	timer = time.AfterFunc(d, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.plan == timer {
			s.plan = nil
			s.report(state, reason())
		}
	})
	s.plan = timer
}

func (s *status) unplan() {
	if s.plan != nil {
		s.plan.Stop()
		s.plan = nil
	}
}

func (s *status) report(state aggregator.SourceState, reason string) {
	if state != s.state || reason != s.reason {
		s.sink.SetSource(s.scope, state, reason)
		s.note(state, reason)
	}
}

func (s *status) note(state aggregator.SourceState, reason string) {
	if state != s.state {
		s.log.Debug("watch changed state", "state", state, "reason", reason)
		if s.state == aggregator.Live {
			s.since = time.Now()
		}
	}
	if state == aggregator.Live {
		s.code = 0
	}
	s.state, s.reason = state, reason
}

func (s *status) settle() {
	if !s.isSettled {
		s.isSettled = true
		close(s.settled)
	}
}

// abandon is for a source that has stopped for good: nobody need wait for it.
func (s *status) abandon() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settle()
}
