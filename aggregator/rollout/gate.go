// Package rollout is the rollout gate: a pure function from a strategy, the
// targets and the time to which targets may start, which timed out, and whether
// to stop. Strategies are written as in Open Cluster Management.
package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Step is the gate's answer at one moment.
type Step struct {
	// Standings holds one entry for each target, in the order given.
	Standings []Standing
	// Rollout names the targets that are under way or may start, and TimedOut
	// those that this step found past their deadline. Both are sorted.
	Rollout, TimedOut []string
	// Breach means more failures than the strategy tolerates. Nothing may start.
	Breach bool
	// Finished means that there is no breach and nothing left to start, to wait
	// for or to find out. Tolerated failures may remain. No targets is not finished.
	Finished bool
	// Recheck is the time to the nearest deadline or end of a soak, or zero.
	Recheck time.Duration
}

// wave is a set of targets that open together and share a failure limit: one
// group, or all that the strategy does not take by group.
type wave struct {
	index     int
	mandatory bool
	members   []int

	unstarted, active, failures int
	// unseen targets cannot be told; unknown are those of them not counted in failures.
	unseen, unknown int
	// busy targets are Progressing or soaking.
	busy int
}

func (w *wave) finished() bool { return w.unstarted+w.busy+w.unseen == 0 }

func (w *wave) add(i int, standing Standing, blind bool) {
	w.members = append(w.members, i)
	w.unstarted += count(standing.Status == ToApply)
	w.active += count(standing.active())
	w.busy += count(standing.Status == Progressing || standing.Soaking)
	w.failures += count(standing.Status.IsFailure())
	w.unknown += count(standing.Status == Unknown)
	w.unseen += count(standing.Status == Unknown || blind && standing.Status != Skip)
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Plan computes one step. Names must be unique. The order of targets plays no part.
func (s *Strategy) Plan(targets []Target, now time.Time) Step {
	step := Step{Standings: make([]Standing, len(targets))}
	for i := range targets {
		step.Standings[i] = s.Classify(&targets[i], now)
	}
	waves := s.waves(targets, step.Standings)
	for _, w := range waves {
		if s.Type != All && w.failures > s.failureLimit(w, len(targets)) {
			step.Breach = true
			for _, i := range w.members {
				step.Standings[i].Breaching = step.Standings[i].Status.IsFailure()
			}
		}
	}
	open := slices.IndexFunc(waves, func(w *wave) bool { return !w.finished() })
	step.Finished = open < 0 && !step.Breach && len(targets) > 0
	if open >= 0 && !step.Breach {
		s.start(waves[open], targets, step.Standings)
	}
	step.list(targets, now)
	return step
}

// waves returns the waves in the order in which they open.
func (s *Strategy) waves(targets []Target, standings []Standing) []*wave {
	byIndex := map[int]*wave{}
	rest := &wave{}
	for i := range targets {
		t := &targets[i]
		w := byIndex[t.GroupIndex]
		if w == nil {
			w = rest
			mandatory := s.isMandatory(t) || s.Type != All && t.GroupIndex == AnyGroup
			if mandatory || s.Type == ProgressivePerGroup {
				w = &wave{index: t.GroupIndex, mandatory: mandatory}
			}
			byIndex[t.GroupIndex] = w
		}
		w.add(i, standings[i], t.Blind)
	}
	maps.DeleteFunc(byIndex, func(_ int, w *wave) bool { return w == rest })
	return append(slices.SortedFunc(maps.Values(byIndex), func(a, b *wave) int {
		return cmp.Or(count(b.mandatory)-count(a.mandatory), cmp.Compare(a.index, b.index))
	}), rest)
}

func (s *Strategy) failureLimit(w *wave, total int) int {
	switch {
	case w.mandatory:
		return 0
	case s.Type == ProgressivePerGroup:
		return s.MaxFailures.Of(len(w.members))
	default:
		return s.MaxFailures.Of(total)
	}
}

// start marks the targets of the open wave that may start.
func (s *Strategy) start(w *wave, targets []Target, standings []Standing) {
	waiting := slices.DeleteFunc(slices.Clone(w.members), func(i int) bool { return standings[i].Status != ToApply })
	if s.Type == Progressive && !w.mandatory {
		// A target that cannot be seen may be under way, and may have failed.
		if w.failures+w.unknown > s.failureLimit(w, len(targets)) {
			return
		}
		if slots := s.MaxConcurrency.Of(len(w.members)); slots > 0 {
			slices.SortFunc(waiting, func(a, b int) int { return cmp.Compare(targets[a].Name, targets[b].Name) })
			waiting = waiting[:min(max(slots-w.active-w.unknown, 0), len(waiting))]
		}
	}
	for _, i := range waiting {
		standings[i].MayStart = true
	}
}

func (step *Step) list(targets []Target, now time.Time) {
	for i, standing := range step.Standings {
		switch {
		case standing.MayStart || standing.active():
			step.Rollout = append(step.Rollout, targets[i].Name)
		case standing.Status == TimeOut && targets[i].Status != TimeOut:
			step.TimedOut = append(step.TimedOut, targets[i].Name)
		}
		if standing.Until.IsZero() {
			continue
		}
		if left := standing.Until.Sub(now); step.Recheck == 0 || left < step.Recheck {
			step.Recheck = left
		}
	}
	slices.Sort(step.Rollout)
	slices.Sort(step.TimedOut)
}
