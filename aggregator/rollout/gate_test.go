package rollout_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
)

var now = time.Date(2027, 3, 9, 14, 0, 0, 0, time.UTC)

func TestCases(t *testing.T) {
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	type answer struct {
		Rollout, TimedOut   []string
		MaxFailureBreach    bool
		RecheckAfterSeconds float64
	}
	lines := slices.Collect(bytes.Lines(data))
	if len(lines) != 35 {
		t.Fatalf("%d cases, want 35", len(lines))
	}
	for _, line := range lines {
		var c struct {
			Name string
			Want answer
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			plan, err := spec.ParsePlan(line)
			if err != nil {
				t.Fatal(err)
			}
			step := plan.Strategy.Plan(plan.Targets, plan.Now)
			got := answer{step.Rollout, step.TimedOut, step.Breach, step.Recheck.Seconds()}
			if diff := cmp.Diff(c.Want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestPercentagesRoundUpExactly(t *testing.T) {
	for _, c := range []struct{ percent, total, want int32 }{
		{7, 100, 7}, {14, 50, 7}, {28, 25, 7}, {1, 1, 1}, {1, 101, 2}, {0, 9, 0}, {100, 9, 9}, {250, 9, 9}, {50, 0, 0},
	} {
		if got := (rollout.Size{N: c.percent, Percent: true}).Of(int(c.total)); got != int(c.want) {
			t.Errorf("%d%% of %d = %d, want %d", c.percent, c.total, got, c.want)
		}
	}
}

func TestBlindTargets(t *testing.T) {
	perGroup := rollout.Strategy{Type: rollout.ProgressivePerGroup, MaxFailures: rollout.Size{N: 5}, HasDeadline: true, ProgressDeadline: time.Minute}
	progressive := func(slots, failures int32) rollout.Strategy {
		return rollout.Strategy{Type: rollout.Progressive, MaxConcurrency: rollout.Size{N: slots}, MaxFailures: rollout.Size{N: failures}}
	}
	for name, c := range map[string]struct {
		strategy rollout.Strategy
		last     rollout.Status
		group    int
		want     rollout.Status
		start    []string
	}{
		"success is not believed":           {perGroup, rollout.Succeeded, 0, rollout.Unknown, nil},
		"no deadline runs out":              {perGroup, rollout.Progressing, 0, rollout.Unknown, nil},
		"a tolerated failure holds too":     {perGroup, rollout.Failed, 0, rollout.Failed, nil},
		"a timeout stands":                  {perGroup, rollout.TimeOut, 0, rollout.TimeOut, nil},
		"a skipped target does not matter":  {perGroup, rollout.Skip, 0, rollout.Skip, []string{"b", "c"}},
		"its own group goes on":             {perGroup, rollout.ToApply, 1, rollout.Unknown, []string{"b", "c"}},
		"an earlier group goes on":          {perGroup, rollout.ToApply, 2, rollout.Unknown, []string{"b", "c"}},
		"of no known group, it holds all":   {perGroup, rollout.Unknown, rollout.AnyGroup, rollout.Unknown, nil},
		"and holds Progressive":             {progressive(9, 9), rollout.Unknown, rollout.AnyGroup, rollout.Unknown, nil},
		"it may have spent the budget":      {progressive(9, 0), rollout.Succeeded, 0, rollout.Unknown, nil},
		"within the budget it holds a slot": {progressive(2, 1), rollout.Succeeded, 0, rollout.Unknown, []string{"b"}},
		"All has no order to keep":          {rollout.Strategy{}, rollout.Unknown, rollout.AnyGroup, rollout.Unknown, []string{"b", "c"}},
	} {
		t.Run(name, func(t *testing.T) {
			targets := []rollout.Target{
				{Name: "a", GroupIndex: c.group, Status: c.last, Since: now.Add(-time.Hour), Blind: true},
				{Name: "b", GroupIndex: 1}, {Name: "c", GroupIndex: 1},
			}
			step := c.strategy.Plan(targets, now)
			if got := started(targets, step); step.Standings[0].Status != c.want || !slices.Equal(got, c.start) || step.Breach {
				t.Errorf("status %v, started %v, breach %v; want %v and %v", step.Standings[0].Status, got, step.Breach, c.want, c.start)
			}
			if alone := c.strategy.Plan(targets[:1], now); alone.Finished != (c.last == rollout.Skip) {
				t.Errorf("alone, finished = %v", alone.Finished)
			}
		})
	}
}

func TestNoTargetsIsNotFinished(t *testing.T) {
	if step := new(rollout.Strategy).Plan(nil, now); step.Finished {
		t.Error("an empty rollout is finished")
	}
}

func TestATimeToComeIsNow(t *testing.T) {
	s := rollout.Strategy{Type: rollout.Progressive, MinSuccessTime: time.Minute}
	if step := s.Plan([]rollout.Target{{Name: "a", Status: rollout.Succeeded, Since: now.Add(time.Hour)}}, now); step.Recheck != time.Minute {
		t.Errorf("recheck after %v, want the soak", step.Recheck)
	}
}

func started(targets []rollout.Target, step rollout.Step) (names []string) {
	for i, standing := range step.Standings {
		if standing.MayStart {
			names = append(names, targets[i].Name)
		}
	}
	return names
}

func randomRollout(r *rand.Rand) (rollout.Strategy, []rollout.Target) {
	size := func() rollout.Size {
		if r.IntN(2) == 0 {
			return rollout.Size{N: r.Int32N(101), Percent: true}
		}
		return rollout.Size{N: r.Int32N(5)}
	}
	s := rollout.Strategy{
		Type: rollout.Type(r.IntN(3)), MaxConcurrency: size(), MaxFailures: size(),
		MinSuccessTime: time.Duration(r.IntN(3)) * time.Minute,
		HasDeadline:    r.IntN(3) > 0, ProgressDeadline: time.Duration(r.IntN(5)) * time.Minute,
	}
	for range r.IntN(3) {
		s.Mandatory = append(s.Mandatory, rollout.GroupRef{Index: r.IntN(6)})
	}
	targets := make([]rollout.Target, 1+r.IntN(14))
	for i := range targets {
		targets[i] = rollout.Target{Name: fmt.Sprint("t", i), GroupIndex: r.IntN(4)}
	}
	return s, targets
}

// checkStep restates the gate's promises target by target, with none of its bookkeeping.
func checkStep(s rollout.Strategy, targets []rollout.Target, step rollout.Step) error {
	mandatory := func(i int) bool {
		return s.Type != rollout.All && slices.Contains(s.Mandatory, rollout.GroupRef{Index: targets[i].GroupIndex})
	}
	count := func(match func(i int, st rollout.Standing) bool) (n int) {
		for i, st := range step.Standings {
			if match(i, st) {
				n++
			}
		}
		return n
	}
	turn := func(i int) int {
		switch {
		case mandatory(i):
			return targets[i].GroupIndex - 100
		case s.Type == rollout.ProgressivePerGroup:
			return targets[i].GroupIndex
		}
		return 0
	}
	breach := false
	for i, st := range step.Standings {
		peer := func(j int, _ rollout.Standing) bool { return s.Type == rollout.Progressive || turn(j) == turn(i) }
		failures := count(func(j int, o rollout.Standing) bool { return peer(j, o) && o.Status.IsFailure() })
		breach = breach || s.Type != rollout.All && st.Status.IsFailure() && (mandatory(i) || failures > s.MaxFailures.Of(count(peer)))
		earlier := count(func(j int, o rollout.Standing) bool {
			return turn(j) < turn(i) && (o.Status == rollout.ToApply || o.Status == rollout.Progressing || o.Soaking || targets[j].Blind)
		})
		slots := s.MaxConcurrency.Of(count(func(j int, _ rollout.Standing) bool { return !mandatory(j) }))
		switch {
		case targets[i].Blind && (st.Status == rollout.Succeeded || st.MayStart || step.Finished):
			return fmt.Errorf("%s is blind, and was believed", targets[i].Name)
		case !st.MayStart:
		case step.Breach || earlier > 0 || targets[i].Status != rollout.ToApply:
			return fmt.Errorf("%s starts out of turn", targets[i].Name)
		case s.Type == rollout.Progressive && !mandatory(i) && slots > 0 && len(step.Rollout) > slots:
			return fmt.Errorf("%s starts as one of %d, in %d slots", targets[i].Name, len(step.Rollout), slots)
		}
	}
	if breach != step.Breach {
		return fmt.Errorf("breach = %v", step.Breach)
	}
	return nil
}

// Whole rollouts are played out, so that the states are ones that occur; a few
// targets also start against advice, or go blind.
func TestNothingStartsAfterABreachOrBeyondMaxConcurrency(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	var breached, finished int
	for run := range 1500 {
		s, targets := randomRollout(r)
		for at := now; at.Before(now.Add(time.Hour)); at = at.Add(time.Minute) {
			step := s.Plan(targets, at)
			if err := checkStep(s, targets, step); err != nil {
				t.Fatalf("run %d: %v\n%+v\n%+v", run, err, s, targets)
			}
			if len(step.Rollout) == 0 && !step.Finished && !step.Breach && !slices.ContainsFunc(targets, func(t rollout.Target) bool { return t.Blind }) {
				t.Fatalf("run %d: stuck for no reason\n%+v\n%+v", run, s, targets)
			}
			r.Shuffle(len(targets), func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
			shuffled := s.Plan(targets, at)
			if !slices.Equal(shuffled.Rollout, step.Rollout) {
				t.Fatalf("run %d: the order of targets changed %v to %v", run, step.Rollout, shuffled.Rollout)
			}
			if step.Breach {
				breached++
				break
			}
			if step.Finished {
				finished++
				break
			}
			advance(r, targets, shuffled, at)
		}
	}
	if breached < 200 || finished < 200 {
		t.Errorf("only %d runs breached and %d finished", breached, finished)
	}
}

func advance(r *rand.Rand, targets []rollout.Target, step rollout.Step, at time.Time) {
	for i := range targets {
		t := &targets[i]
		t.Blind = r.IntN(40) == 0
		switch dice := r.IntN(100); {
		case step.Standings[i].MayStart && dice < 80, dice == 0:
			t.Status, t.Since = rollout.Progressing, at
		case t.Status == rollout.Progressing && dice < 60:
			t.Status, t.Since = rollout.Succeeded, at
		case t.Status == rollout.Progressing && dice < 66:
			t.Status = rollout.Failed
		}
	}
}

func BenchmarkPlan10000(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	targets := make([]rollout.Target, 10_000)
	for i, n := range r.Perm(len(targets)) {
		targets[i] = rollout.Target{Name: fmt.Sprintf("cluster-%05d", n), Group: fmt.Sprint("wave-", n/100), GroupIndex: n / 100}
		if n < 2000 {
			targets[i].Status, targets[i].Since = rollout.Succeeded, now.Add(-time.Hour)
		}
	}
	for _, kind := range []rollout.Type{rollout.All, rollout.Progressive, rollout.ProgressivePerGroup} {
		s := rollout.Strategy{
			Type: kind, Mandatory: []rollout.GroupRef{{Name: "wave-0"}}, MaxConcurrency: rollout.Size{N: 25, Percent: true},
			MinSuccessTime: time.Minute, HasDeadline: true, ProgressDeadline: time.Hour,
		}
		b.Run(kind.String(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if step := s.Plan(targets, now); len(step.Rollout) == 0 {
					b.Fatal("nothing may start")
				}
			}
		})
	}
}
