package live

import (
	"testing"
	"time"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
)

// ago is a timestamp that had passed d ago, at the latest.
func (w *world) ago(d time.Duration) health.Time { return health.TimeOf(w.now.Add(-d - time.Second)) }

func (w *world) wrote(edited, written time.Duration) func(*health.Summary) {
	return func(s *health.Summary) { s.Edited, s.Written = w.ago(edited), w.ago(written) }
}

func TestClocksOfATargetFirstSeenOnTheRevision(t *testing.T) {
	const m, undated = time.Minute, -1
	for name, c := range map[string]struct {
		phase                   health.Phase
		edited, written, since  time.Duration
		unobserved, failedSince bool
		want                    time.Duration
	}{
		"healthy before the edit":           {phase: running, edited: 5 * m, written: 5 * m, since: 60 * m, want: 5 * m},
		"healthy after it":                  {phase: running, edited: 5 * m, written: 4 * m, since: 3 * m, want: 3 * m},
		"Ready all through the change":      {phase: running, edited: 9 * m, written: m, since: 60 * m, want: m},
		"healthy with no timestamp":         {phase: running, edited: 9 * m, written: m, since: undated, want: m},
		"written in the future":             {phase: running, edited: -9 * m, written: -9 * m, since: 60 * m},
		"broken before the edit":            {phase: health.Degraded, edited: 5 * m, written: m, since: 60 * m, want: 5 * m},
		"broken long after it":              {phase: health.Degraded, edited: 60 * m, written: m, since: 2 * m, want: 2 * m},
		"broken with no timestamp":          {phase: health.Progressing, edited: 60 * m, written: 3 * m, since: undated, want: 3 * m},
		"one trouble turned into another":   {phase: health.Progressing, edited: 20 * m, written: m, since: 19 * m, failedSince: true, want: 19 * m},
		"an edit that nothing has answered": {phase: health.Progressing, edited: 20 * m, written: 20 * m, since: undated, unobserved: true, want: 20 * m},
		"a generation that no edit dates":   {phase: health.Progressing, edited: 60 * m, written: 50 * m, since: undated, unobserved: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "")
			w.put("west/canary", "v2", c.phase, w.wrote(c.edited, c.written), func(s *health.Summary) {
				if s.Since = w.ago(c.since); c.since == undated {
					s.Since = 0
				}
				if c.unobserved {
					s.Generation++
				}
				if c.failedSince {
					s.Extra = &health.Extra{Later: []health.Stage{{Verdict: unique.Make(health.Verdict{Phase: health.Failed}), Since: w.ago(m)}}}
				}
			})
			w.follow(byRing)
			if got := w.now.Sub(w.tracker.Answer(w.visible).Targets[0].Since); got != c.want {
				t.Errorf("the clock has run for %v, want %v", got, c.want)
			}
		})
	}
}

func TestAChildDatesItsOwnersDeadline(t *testing.T) {
	for since, want := range map[time.Duration]string{11 * time.Minute: "TimeOut", 9 * time.Minute: "Progressing", 0: "Progressing"} {
		w := newWorld(t, "")
		w.put("west/canary", "v2", health.Degraded, func(s *health.Summary) {
			s.Name, s.UID, s.Owners = "child", "child", health.NewOwners(health.Owner{GroupKind: s.Kind.GroupKind, Name: "shop", UID: "west/canary"})
			if s.Since = w.ago(since); since == 0 {
				s.Since = 0
			}
		})
		w.put("west/canary", "v2", running, w.wrote(time.Hour, time.Hour))
		w.follow(tolerant)
		w.want(map[string]State{"TimeOut": Done}[want], "canary="+want)
	}
}

func TestWhatTheGraphSawOverrulesTimestamps(t *testing.T) {
	w := newWorld(t, "")
	wrote := w.wrote(time.Hour, time.Hour)
	w.put("west/canary", "v2", running, wrote)
	w.pass(time.Minute)
	w.put("west/canary", "v2", health.Progressing, wrote)
	w.pass(9 * time.Minute)
	w.put("west/canary", "v2", health.Degraded, wrote)
	w.follow(byRing)
	w.want(Progressing, "canary=Progressing")
	w.pass(time.Minute + time.Second)
	w.want(Breached, "canary=TimeOut")
}

func TestATargetFirstSeenStaleSoaksFromItsReturn(t *testing.T) {
	w := newWorld(t, "")
	w.put("west/canary", "v2", running, w.wrote(time.Hour, time.Hour))
	w.setSource("west", aggregator.Down)
	w.pass(time.Hour)
	w.follow(byRing)
	w.sync("west")
	w.want(Progressing, "canary=soak 2m0s")
}

func assumed(s *health.Summary) {
	s.Generation, s.ObservedGeneration, s.Traits = 2, 2, s.Traits|health.GenerationAssumed
}

func TestAnAssumedGenerationGetsTimeToReact(t *testing.T) {
	w := canaryAndProd(t, byRing)
	w.put("west/canary", "v2", health.Failed, assumed)
	if a := w.want(Progressing, "canary=Unknown, prod=ToApply"); a.Targets[0].Reason != "JustEdited" || !a.Recheck.Equal(w.now.Add(health.ReactionTime)) {
		t.Errorf("reason %q, recheck at %v", a.Targets[0].Reason, a.Recheck)
	}
	w.pass(health.ReactionTime)
	w.want(Breached, "canary=Failed, prod=ToApply")

	w = canaryAndProd(t, byRing)
	w.put("west/canary", "v2", running, assumed)
	w.pass(health.ReactionTime - time.Second)
	w.want(Progressing, "canary=Progressing, prod=ToApply")
	w.pass(time.Second)
	w.put("west/canary", "v2", running, assumed, w.wrote(0, 0), func(s *health.Summary) { s.Generation, s.ObservedGeneration = 3, 3 })
	w.want(Progressing, "canary=soak 2m0s, prod=ToApply")
}

func TestTheTimeToReactCountsFromTheEdit(t *testing.T) {
	w := newWorld(t, "")
	w.put("west/a", "v2", running, assumed, w.wrote(time.Hour, 0))
	w.put("west/b", "v2", running, assumed, w.wrote(3*time.Second, 0))
	w.put("west/c", "v2", running, assumed)
	w.put("west/d", "v2", running, assumed, func(s *health.Summary) { s.Generation, s.ObservedGeneration = 1, 1 })
	w.follow("")
	w.want(Progressing, "a=Succeeded, b=Progressing, c=Progressing, d=Succeeded")
	w.pass(2 * time.Second)
	w.want(Progressing, "a=Succeeded, b=Succeeded, c=Progressing, d=Succeeded")
	w.pass(3 * time.Second)
	w.want(Done, "a=Succeeded, b=Succeeded, c=Succeeded, d=Succeeded")
}

func TestANewWriteTimeAloneIsNoUpdate(t *testing.T) {
	w := newWorld(t, "")
	w.put("west/a", "v2", running, w.wrote(time.Hour, time.Hour))
	changes, err := w.graph.Subscribe(aggregator.Filter{}, "")
	if err != nil {
		t.Fatal(err)
	}
	defer changes.Close()
	changes.Next()
	w.put("west/a", "v2", running, w.wrote(0, 0))
	if update := changes.Next(); len(update.Changed) > 0 {
		t.Errorf("got %+v", update)
	}
}
