package conventions

import (
	"cmp"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// rank orders what a status can show. The greatest decides the verdict.
type rank uint8

const (
	noSign rank = iota
	// reached is a milestone, with no word of the end.
	reached
	// likelyWell is good news that does not speak for the whole object.
	likelyWell
	// unfamiliar is a state in words that we do not know.
	unfamiliar
	well
	untold
	warned
	tooFew
	unready
	// wanting is a fault that work under way, or a pause, would explain.
	wanting
	working
	waiting
	resting
	going
	finished
	unobserved
	faulty
	hopeless
)

var phases = [...]health.Phase{
	noSign: health.Pending, reached: health.Progressing, likelyWell: health.Running, unfamiliar: health.Pending,
	well: health.Running, untold: health.Unknown, warned: health.Degraded, tooFew: health.Progressing,
	unready: health.Progressing, wanting: health.Degraded, working: health.Progressing, waiting: health.Pending,
	resting: health.Suspended, going: health.Terminating, finished: health.Succeeded, unobserved: health.Progressing,
	faulty: health.Degraded, hopeless: health.Failed,
}

// voice orders clues of one rank by how well they explain it.
type voice uint8

const (
	ofField voice = iota
	ofState
	ofCondition
	ofPrimary
)

// clue is one thing that a status shows, in the controller's words.
type clue struct {
	rank            rank
	voice           voice
	reason, message string
	since           health.Time
}

// beats is a total order, so that the order of a map never changes the verdict.
func (c *clue) beats(other *clue) bool {
	if c.rank != other.rank {
		return c.rank > other.rank
	}
	return cmp.Or(
		cmp.Compare(c.voice, other.voice),
		cmp.Compare(min(len(c.message), 1), min(len(other.message), 1)),
		cmp.Compare(c.since, other.since),
		cmp.Compare(other.reason, c.reason),
		cmp.Compare(other.message, c.message),
	) > 0
}

func (c *clue) consider(other clue) {
	if other.beats(c) {
		*c = other
	}
}

// evidence is what a status has shown so far.
type evidence struct {
	best clue
	// notReady makes the object Degraded if it lasts, unless it is queued.
	notReady clue
	// lasting makes the object Degraded at lastingAt, whatever it is doing.
	lasting   clue
	lastingAt health.Time
}

func (e *evidence) add(c clue, r rank) {
	c.rank = r
	e.best.consider(c)
}

func (e *evidence) addNotReady(c clue, r rank) {
	e.add(c, r)
	if c.since != 0 {
		c.rank = unready
		e.notReady.consider(c)
	}
}

func (e *evidence) ifItLasts(c clue, grace time.Duration) {
	e.degradeAt(c, c.since.Add(grace))
}

func (e *evidence) degradeAt(c clue, at health.Time) {
	if at != 0 && (e.lastingAt == 0 || at < e.lastingAt || at == e.lastingAt && c.beats(&e.lasting)) {
		e.lasting, e.lastingAt = c, at
	}
}

// patience multiplies the grace of an object that is not ready while its
// controller says that it is at work: a cloud database takes half an hour to create.
const patience = 6

// finding turns the evidence into a verdict, and what time makes of it.
func (e *evidence) finding(state string, isRun bool, graces *rule.Graces) rule.Finding {
	best := &e.best
	f := rule.Is(phases[best.rank], best.reason, best.message).From(best.since)
	f.State = state
	switch best.rank {
	case well, likelyWell, finished:
		f.Message = "" // Healthy objects are the many: they share one verdict.
	case noSign, unfamiliar, reached:
		if e.lastingAt == 0 {
			f = f.After(graces.NoStatus, health.Unknown)
		}
	case tooFew, unready:
		e.ifItLasts(e.notReady, graces.Unready)
	case working:
		if !isRun {
			e.ifItLasts(e.notReady, patience*graces.Unready)
		}
	case waiting:
		if strings.Contains(meaningOf(best.reason).joined, "queue") {
			f.Traits = health.Queued
		}
	default:
	}
	if best.rank < resting && f.Phase != health.Degraded {
		f = f.Then(e.lastingAt, health.Verdict{Phase: health.Degraded, State: state, Reason: e.lasting.reason, Message: e.lasting.message})
	}
	return f
}
