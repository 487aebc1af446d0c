package aggregator

import (
	"context"
	"log/slog"
	"slices"
	"time"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// MaxTransitions bounds the transitions kept for one object.
const MaxTransitions = 10

// Transition is a change of phase or state.
type Transition struct {
	Time               health.Time
	From, To           health.Phase
	FromState, ToState string
	// Cause is the first cause after the change, or nil.
	Cause *Cause
}

// loggedTransition is a top owner's transition that waits for the log.
type loggedTransition struct {
	ref health.Ref
	Transition
}

// step is what is kept of a transition: where it led. Every owner has up to
// MaxTransitions of them after a first one that says where it started.
type step struct {
	state unique.Handle[string]
	cause *Cause
	time  health.Time
	phase health.Phase
}

var noState = unique.Make("")

func stepTo(h *Health, now health.Time) step {
	s := step{state: noState, time: now, phase: h.Phase}
	if state := h.Own().State; state != "" {
		s.state = unique.Make(state)
	}
	if causes, _ := h.Causes(); len(causes) == 1 {
		s.cause = &causes[0] // shared with the levels below
	} else if len(causes) > 1 {
		s.cause = new(causes[0])
	}
	return s
}

func transition(from, to step) Transition {
	return Transition{to.time, from.phase, to.phase, from.state.Value(), to.state.Value(), to.cause}
}

// Transitions returns the latest changes of phase or state, oldest first. They
// are kept for top owners and for objects with children.
func (h *Health) Transitions() (transitions []Transition) {
	steps := deref(h.rolled().steps)
	for i := 1; i < len(steps); i++ {
		transitions = append(transitions, transition(steps[i-1], steps[i]))
	}
	return transitions
}

func (h *Health) setSteps(steps *[]step) {
	if steps == nil {
		return
	}
	if h.rollup == nil {
		h.rollup = &rollup{}
	}
	h.rollup.steps = steps
}

// noteTransition records the change from before, which is nil for a new object, to h.
func (c *Cluster) noteTransition(before, h *Health) {
	keep := before != nil && (h.Top || h.rollup != nil)
	log := h.Top && c.graph.log != nil && c.announced
	if !keep && !log {
		return
	}
	from, to := step{state: noState}, stepTo(h, c.graph.now)
	if before != nil {
		kept := deref(before.rolled().steps)
		if len(kept) == 0 {
			kept = []step{stepTo(before, 0)}
			kept[0].cause = nil
		}
		from = kept[len(kept)-1]
		h.setSteps(new(slices.Concat(kept[max(0, len(kept)-MaxTransitions):], []step{to})))
	}
	if log {
		c.graph.unlogged = append(c.graph.unlogged, loggedTransition{h.Summary.Ref, transition(from, to)})
	}
}

func (t *loggedTransition) writeTo(log *slog.Logger) {
	ctx := context.Background()
	if !log.Enabled(ctx, slog.LevelInfo) {
		return
	}
	attrs := append(make([]slog.Attr, 0, 14),
		slog.String("cluster", t.ref.Kind.Cluster),
		slog.String("namespace", t.ref.Namespace),
		slog.String("group", t.ref.Kind.Group),
		slog.String("kind", t.ref.Kind.Kind),
		slog.String("name", t.ref.Name),
		slog.String("from_phase", t.From.String()),
		slog.String("to_phase", t.To.String()),
		slog.String("from_state", t.FromState),
		slog.String("to_state", t.ToState),
	)
	if t.Cause != nil {
		verdict := t.Cause.Verdict()
		attrs = append(attrs,
			slog.String("cause", t.Cause.String()), slog.String("reason", verdict.Reason), slog.String("message", verdict.Message))
	}
	// Going to the handler spares a walk of the stack.
	record := slog.NewRecord(time.Now(), slog.LevelInfo, "transition", 0)
	record.AddAttrs(attrs...)
	_ = log.Handler().Handle(ctx, record) // there is nowhere to report it
}
