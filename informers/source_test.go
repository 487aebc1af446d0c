package informers

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
)

// staysLive checks a kind's state ten times a second.
func (r *rig) staysLive(kind string, d time.Duration) {
	r.Helper()
	for range d / (100 * time.Millisecond) {
		r.wantState(kind, aggregator.Live)
		r.after(100 * time.Millisecond)
	}
}

func TestRoutineEndsAreNotDown(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		r.api.Put(pod("web", corev1.PodRunning))
		r.start(Options{})
		for _, end := range []func(){r.api.EndWatches, func() { r.cut(false) }} {
			r.after(time.Minute)
			end()
			r.staysLive("Pod", 5*time.Second)
		}
		r.after(time.Hour) // the fake server forgets to end its watches
		r.staysLive("Pod", time.Second)
		r.api.Put(pod("late", corev1.PodRunning))
		r.want(phases{"web": health.Running, "late": health.Running})
		if r.lists("pods") != 1 {
			r.Errorf("a watch was not resumed: %v", r.asked("pods"))
		}
	})
}

func TestExpiredVersionRelistsQuietly(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		gone := pod("gone", corev1.PodRunning)
		r.api.Put(gone)
		r.api.Put(pod("same", corev1.PodRunning))
		r.start(Options{})
		r.after(time.Minute)
		sub, _ := r.graph.Subscribe(aggregator.Filter{All: true}, "")
		defer sub.Close()
		before := sub.Next().Changed[1].Summary

		r.cut(false)
		r.api.Delete(gone)
		r.api.Compact()
		r.staysLive("Pod", 5*time.Second)
		r.want(phases{"same": health.Running})
		if update := sub.Next(); r.lists("pods") != 2 || len(update.Changed) > 0 || len(update.Removed) != 1 {
			r.Errorf("after %d lists the update is %+v", r.lists("pods"), update)
		}
		if r.graph.List(aggregator.Filter{})[0].Summary != before {
			r.Error("the relist kept a second copy of an unchanged object")
		}
	})
}

func TestOutage(t *testing.T) {
	for name, tc := range map[string]struct {
		begin   func(*rig)
		staleBy time.Duration
	}{
		"killed": {func(r *rig) { r.cut(true) }, 35 * time.Second},
		// The open watches stay silent, and HTTP/1.1 has no ping.
		"frozen":              {func(r *rig) { r.fault("*", hang) }, 60 * time.Second},
		"behind a dead proxy": {func(r *rig) { r.fault("*", refuse(http.StatusBadGateway)); r.cut(false) }, 35 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			onBothPaths(t, func(r *rig) {
				gone := pod("gone", corev1.PodRunning)
				r.api.Put(gone)
				r.api.Put(pod("reborn", corev1.PodRunning))
				r.api.Put(pod("failed", corev1.PodFailed))
				r.start(Options{})
				r.after(time.Minute + time.Millisecond)

				tc.begin(r)
				r.after(tc.staleBy)
				r.want(phases{"gone": health.Unknown, "reborn": health.Unknown, "failed": health.Failed})
				dials := r.dials.Load()
				if r.after(time.Minute); r.dials.Load()-dials > 60 {
					r.Errorf("%d dials in a minute: the kinds do not share one retry loop", r.dials.Load()-dials)
				}
				r.api.Delete(gone)
				r.api.Put(pod("reborn", corev1.PodSucceeded))

				r.revive()
				r.fault("*", nil)
				r.after(12 * time.Second)
				r.want(phases{"reborn": health.Succeeded, "failed": health.Failed})
			})
		})
	}
}

// A server restored from a backup takes a watch from a version that it has not reached, and says nothing.
func TestRestoredServerIsListedAgain(t *testing.T) {
	inRig(t, func(r *rig) {
		for range 10 {
			r.api.Put(pod("lost", corev1.PodRunning))
		}
		r.start(Options{})
		r.after(time.Minute)
		r.cut(true)
		r.after(time.Second)
		backup := fakeapi.New()
		backup.Put(pod("old", corev1.PodFailed))
		r.fault("*", backup.ServeHTTP)
		r.revive()
		r.after(5 * time.Second)
		r.want(phases{"old": health.Failed})
	})
}

func TestLiveOnlyOnceCaughtUp(t *testing.T) {
	inRig(t, func(r *rig) {
		r.start(Options{})
		r.after(time.Minute)
		// The server accepts each watch, and only then says that it cannot serve it.
		r.fault("pods", func(w http.ResponseWriter, _ *http.Request) {
			_ = http.NewResponseController(w).Flush()
			time.Sleep(300 * time.Millisecond)
			fmt.Fprintln(w, `{"type":"ERROR","object":{"code":503,"message":"no storage"}}`)
		})
		r.api.EndWatches()
		r.after(time.Second)
		for range 100 {
			r.wantState("Pod", aggregator.Down)
			r.after(100 * time.Millisecond)
		}
		r.fault("pods", nil)
		r.after(maxRetryDelay + 2*catchUp)
		r.wantState("Pod", aggregator.Live)
	})
}

func TestHonoursRetryAfterWithJitter(t *testing.T) {
	inRig(t, func(r *rig) {
		r.fault("pods", func(w http.ResponseWriter, req *http.Request) {
			w.Header().Set("Retry-After", "7")
			refuse(http.StatusTooManyRequests)(w, req)
		})
		r.start(Options{})
		for range 120 {
			r.set.renewAll() // not even a change of rights cuts it short
			r.after(time.Second)
		}
		r.after(2 * time.Minute)
		asked, gaps := r.asked("pods"), map[time.Duration]bool{}
		for i := 1; i < len(asked); i++ {
			gap := asked[i].at.Sub(asked[i-1].at)
			if gap < 7*time.Second || gap > 7*time.Second+maxRetryDelay {
				r.Errorf("retried after %v", gap)
			}
			gaps[gap] = true
		}
		if len(gaps) < 5 {
			r.Errorf("the retries have no jitter: %v", gaps)
		}
	})
}

func TestRightsRevokedAndGranted(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		grant := func(rules string) {
			r.fault("selfsubjectrulesreviews", func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `{"status":{"resourceRules":[%s]}}`, rules)
			})
		}
		grant(`{"resources":["pods"]},{"resources":["jobs"]}`)
		r.api.Put(pod("web", corev1.PodRunning))
		r.start(Options{})
		before := len(r.asked("pods"))
		grant(`{"resources":["jobs"]},{"resources":["pods"]}`)
		if r.after(time.Minute); len(r.asked("pods")) != before {
			r.Error("the same rights in another order renewed a watch")
		}

		grant(`{"resources":["jobs"]}`)
		r.fault("pods", refuse(http.StatusForbidden))
		r.after(rightsInterval)
		r.wantState("Pod", aggregator.Forbidden)
		r.staysLive("Job.batch", 3*time.Second)
		r.after(5 * time.Minute)
		r.want(phases{"web": health.Unknown})

		grant(`{"resources":["pods"]},{"resources":["jobs"]}`)
		r.fault("pods", nil)
		r.after(rightsInterval)
		r.want(phases{"web": health.Running})
	})
}

func TestServerThatIgnoresStreaming(t *testing.T) {
	inRig(t, func(r *rig) {
		r.api.Install(widgets, true)
		r.api.Put(widget("gadget", "True"))
		r.fault("widgets", func(w http.ResponseWriter, req *http.Request) {
			query := req.URL.Query()
			query.Del("sendInitialEvents")
			req.URL.RawQuery = query.Encode()
			r.api.ServeHTTP(w, req)
		})
		r.start(Options{})
		r.after(streamStall + time.Second)
		r.want(phases{"gadget": health.Running})
	})
}

// A list or an event that is damaged must never be taken for the truth.
func TestDamagedResponsesAreRetried(t *testing.T) {
	for name, body := range map[string]string{
		"empty":      "",
		"a web page": "<html>Sign in</html>\n",
		"not a list": `{"kind":"Status"}` + "\n",
		"cut short":  `{"kind":"WidgetList","items":[{"metadata":{"name":"a","uid":"a"}},`,
		"nameless":   `{"type":"MODIFIED","object":{"metadata":{}}}` + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				r.api.Define(widgets, true)
				r.api.Put(widget("gadget", "True"))
				r.start(Options{})
				r.after(time.Minute)
				r.fault("widgets", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
				r.api.EndWatches()
				r.after(time.Minute)
				r.want(phases{"gadget": health.Unknown})
				if asked := len(r.asked("widgets")); asked > 80 {
					r.Errorf("%d requests in a minute", asked)
				}
				r.fault("widgets", nil)
				r.after(maxRetryDelay)
				r.want(phases{"gadget": health.Running})
			})
		})
	}
}

func TestAnyFaultsEndInTheTruth(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			inRig(t, func(r *rig) {
				random := rand.New(rand.NewPCG(seed, 0))
				r.streams = seed%2 == 0
				r.start(Options{Include: []string{"pods"}})
				pods, truth := map[string]*corev1.Pod{}, phases{}
				for range 300 {
					name := fmt.Sprint("pod-", random.IntN(12))
					switch n := random.IntN(20); {
					case n < 3:
						pods[name], truth[name] = pod(name, corev1.PodRunning), health.Running
						r.api.Put(pods[name])
					case n < 8 && pods[name] != nil:
						pods[name].Status.Phase, truth[name] = corev1.PodFailed, health.Failed
						r.api.Put(pods[name])
					case n < 10 && pods[name] != nil:
						r.api.Delete(pods[name])
						delete(pods, name)
						delete(truth, name)
					case n < 12:
						r.after(time.Duration(random.IntN(8000)) * time.Millisecond)
					default:
						[]func(){
							r.api.Compact, r.api.EndWatches, r.revive, r.set.renewAll,
							func() { r.cut(random.IntN(3) == 0) },
							func() { r.fault("pods", refuse([]int{403, 404, 429, 500}[random.IntN(4)])) },
							func() { r.fault("pods", nil) }, func() { r.fault("pods", nil) },
						}[n-12]()
					}
				}
				r.revive()
				r.fault("pods", nil)
				r.after(maxForbiddenDelay + 10*time.Second)
				r.want(truth)
			})
		})
	}
}
