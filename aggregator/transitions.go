package aggregator

import (
	"context"
	"log/slog"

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

// noteTransition records the step from before, which is empty for a new object, to h.
func (c *Cluster) noteTransition(before, h *Health) {
	keep := before.Phase != 0 && (h.Top || h.rollup != nil)
	log := h.Top && c.graph.log != nil && c.announced
	if !keep && !log {
		return
	}
	t := Transition{Time: c.graph.now, From: before.Phase, To: h.Phase, FromState: before.Own().State, ToState: h.Own().State}
	if causes, _ := h.Causes(); len(causes) > 0 {
		t.Cause = new(causes[0])
	}
	if keep {
		kept := before.Transitions()
		kept = kept[max(0, len(kept)-MaxTransitions+1):]
		h.transitions = new(append(append(make([]Transition, 0, len(kept)+1), kept...), t))
	}
	if log {
		c.graph.unlogged = append(c.graph.unlogged, loggedTransition{h.Summary.Ref, t})
	}
}

func (t *loggedTransition) writeTo(log *slog.Logger) {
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
	log.LogAttrs(context.Background(), slog.LevelInfo, "transition", attrs...)
}
