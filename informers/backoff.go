package informers

import (
	"context"
	"math/rand/v2"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	firstDelay = 200 * time.Millisecond
	// maxRetryAfter keeps a wild Retry-After from leaving a kind blind for hours.
	maxRetryAfter = 2 * time.Minute
)

// backoff spaces retries. The zero value is a fresh start.
type backoff struct{ delay time.Duration }

// wait sleeps after err: first for as long as the server asked, then for a
// random time that grows up to limit. Only the latter is cut short by wake.
func (b *backoff) wait(ctx context.Context, err error, limit time.Duration, wake signal) {
	sleep(ctx, retryAfter(err), nil)
	sleep(ctx, b.next(limit), wake)
}

func (b *backoff) next(limit time.Duration) time.Duration {
	b.delay = min(max(3*b.delay, firstDelay), limit)
	return b.delay/2 + rand.N(b.delay/2)
}

func retryAfter(err error) time.Duration {
	seconds, _ := apierrors.SuggestsClientDelay(err)
	return min(time.Duration(max(seconds, 0))*time.Second, maxRetryAfter)
}

// sleep returns after d, or sooner if ctx ends or wake is signalled.
func sleep(ctx context.Context, d time.Duration, wake signal) {
	if d <= 0 {
		return
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-wake:
	case <-ctx.Done():
	}
}

// A signal wakes one goroutine. Those sent while it is busy merge into one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// take reports whether a signal was waiting, and clears it.
func (s signal) take() bool {
	select {
	case <-s:
		return true
	default:
		return false
	}
}
