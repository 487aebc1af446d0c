package informers

import (
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// readerOf gives so many bytes at each read, at once.
type readerOf struct{ size int }

func (r *readerOf) Read(p []byte) (int, error) { return min(r.size, len(p)), nil }

func TestOnlyATrickleThatNobodyAwaitsIsDelayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		socket, awaited, closed := &readerOf{100}, false, make(chan struct{})
		r := newDozingReader(socket, func() bool { return awaited }, closed)
		buffer := make([]byte, maxRead)
		expect := func(what string, reads int, want time.Duration) {
			t.Helper()
			began := time.Now()
			for range reads {
				if _, err := r.Read(buffer); err != nil {
					t.Fatal(err)
				}
			}
			if got := time.Since(began); got != want {
				t.Errorf("%s: delayed by %v, want %v", what, got, want)
			}
		}
		expect("a handshake", 5, 0)
		time.Sleep(alertTime)
		expect("a trickle", 4, 4*dozeTime)
		awaited = true
		expect("a trickle that somebody awaits", 4, 0)
		awaited, socket.size = false, maxRead
		expect("a list", 2*trickle/maxRead, dozeTime)
		socket.size = 100
		expect("a lull in the list", 4, 0)
		time.Sleep(alertTime)
		expect("a trickle again", 1, dozeTime)
		close(closed)
		expect("a closed connection", 1, 0)
	})
}

func TestAnUnwatchedGraphIsAtMostOneDozeBehind(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		r.unwatched = true
		r.start(Options{})
		r.after(time.Minute)
		for range 3 {
			r.api.Put(pod("web", corev1.PodRunning))
			r.after(dozeTime)
			r.want(phases{"web": health.Running})
			r.api.Put(pod("web", corev1.PodFailed))
			r.after(dozeTime)
			r.want(phases{"web": health.Failed})
		}
	})
}
