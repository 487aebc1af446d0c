package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubevitals/kubevitals/clients"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func watchCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch [KIND[/NAME]]...",
		Short: "Print transitions as they happen",
		Long: `Print transitions as they happen.

It starts with how things stand, then prints a line whenever an object's phase,
state or cause changes. It reconnects by itself, and says when it is cut off.`,
		Example: `  kubevitals watch -A
  kubevitals watch deploy/web -n shop
  kubevitals watch -A --phase failed -o json`,
	}
	w, sel, conn := &watcher{}, &Selection{}, newConnection(env, cmd)
	sel.addFlags(cmd)
	addFormatFlag(cmd, &w.format, formatTable, formatWide, formatJSON, formatYAML)
	cmd.Flags().BoolVar(&w.changesOnly, "watch-only", false, "leave out how things stand at the start")
	cmd.Flags().BoolVar(&w.noHeaders, "no-headers", false, "print no header line")
	conn.completeObjects(cmd, sel)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return w.start(cmd, conn, sel, args) }
	return cmd
}

// watcher prints the difference between what it last showed and each update.
type watcher struct {
	format                 string
	changesOnly, noHeaders bool

	session  *session
	query    *query
	terminal *terminal
	errOut   io.Writer

	// shown is nil before the first update.
	shown map[clients.Key]*pb.Health
	// widths only grow, so that columns move as seldom as they can.
	widths []int
}

func (w *watcher) start(cmd *cobra.Command, conn *connection, sel *Selection, args []string) error {
	if w.format == formatName || w.format == formatTree {
		return fmt.Errorf("a watch cannot print -o %s", w.format)
	}
	s, q, err := conn.openQuery(cmd.Context(), sel, args)
	if err != nil {
		return err
	}
	defer s.close()
	w.session, w.query, w.terminal, w.errOut = s, q, newTerminal(cmd.OutOrStdout()), cmd.ErrOrStderr()
	return w.run(cmd.Context())
}

func (w *watcher) run(ctx context.Context) error {
	warnings, err := w.query.blindSpots(w.session)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		warn(w.errOut, warning)
	}
	connected := true
	for update, err := range w.session.Watch(ctx, w.query.filter) {
		switch {
		case ctx.Err() != nil:
			return nil // An interrupt is the way to end a watch.
		case err != nil:
			return w.session.explain(err)
		case update.Disconnected != nil:
			if connected {
				warn(w.errOut, fmt.Sprintf("disconnected at %s, retrying: %v", clock(time.Now()), w.session.explain(update.Disconnected)))
			}
			connected = false
			continue
		case !connected:
			connected = true
			notify(w.errOut, span{"reconnected at " + clock(time.Now()), green})
		}
		if err := w.print(update, time.Now()); err != nil {
			return err
		}
	}
	return nil
}

func clock(t time.Time) string { return t.Local().Format(time.TimeOnly) }

func (w *watcher) print(u clients.Update, now time.Time) error {
	u.Changed = slices.DeleteFunc(u.Changed, func(h *pb.Health) bool { return !w.query.matches(h.GetRef()) })
	u.Removed = slices.DeleteFunc(u.Removed, func(ref *pb.ObjectRef) bool { return !w.query.matches(ref) })
	first := w.shown == nil
	if first {
		w.shown = map[clients.Key]*pb.Health{}
	}
	if isEncoding(w.format) {
		if first && w.changesOnly || !u.Snapshot && len(u.Changed)+len(u.Removed) == 0 {
			return nil
		}
		return w.encode(&pb.WatchHealthResponse{Snapshot: u.Snapshot, Synced: u.Snapshot, Removed: u.Removed, Changed: u.Changed})
	}

	header, place := placeColumns(w.session, w.query)
	if first {
		// The worst come last, next to the lines that will follow.
		slices.SortStableFunc(u.Changed, func(a, b *pb.Health) int { return int(lookOf(a.GetPhase()).Phase) - int(lookOf(b.GetPhase()).Phase) })
	}
	var rows [][]span
	for _, c := range w.changes(u) {
		row := append([]span{{clock(now), dim}}, place(c.ref)...)
		rows = append(rows, append(row, c.from, c.to, span{text: c.why}))
	}
	if first {
		title := titles(slices.Concat([]string{"TIME"}, header, []string{"FROM", "TO", "CAUSE"}))
		w.widths = measure(nil, title)
		for i := len(title) - 3; i < len(title)-1; i++ {
			w.widths[i] = len("Progressing")
		}
		if !w.noHeaders {
			rows = append([][]span{title}, rows...)
		}
	}
	for _, row := range rows {
		w.widths = measure(w.widths, row)
	}
	if first && w.changesOnly {
		rows = rows[:len(rows)-len(u.Changed)]
	}
	for _, row := range rows {
		w.terminal.row(w.widths, row, w.format != formatWide)
	}
	if err := w.terminal.flush(); err != nil {
		return err
	}
	if first && len(u.Changed) == 0 {
		notify(w.errOut, span{"Nothing" + w.query.where() + " matches yet.", dim})
	}
	return nil
}

// change is one line of a watch.
type change struct {
	ref      *pb.ObjectRef
	from, to span
	why      string
}

// changes applies an update, and returns the part of it that a person would call news.
func (w *watcher) changes(u clients.Update) []change {
	if u.Snapshot {
		gone := maps.Clone(w.shown)
		for _, h := range u.Changed {
			delete(gone, clients.KeyOf(h.GetRef()))
		}
		for _, key := range slices.SortedFunc(maps.Keys(gone), clients.Key.Compare) {
			u.Removed = append(u.Removed, gone[key].GetRef())
		}
	}
	standing := func(h *pb.Health) span {
		if h == nil {
			return span{"-", dim}
		}
		return phaseAndState(h.GetPhase(), h.GetOwn().GetState())
	}
	var changes []change
	for _, ref := range u.Removed {
		if before := w.shown[clients.KeyOf(ref)]; before != nil {
			delete(w.shown, clients.KeyOf(ref))
			changes = append(changes, change{ref, span{text: standing(before).text}, span{"Gone", dim}, w.whyGone()})
		}
	}
	for _, h := range u.Changed {
		before := w.shown[clients.KeyOf(h.GetRef())]
		w.shown[clients.KeyOf(h.GetRef())] = h
		if before == nil || gistOf(before) != gistOf(h) {
			changes = append(changes, change{h.GetRef(), span{text: standing(before).text}, standing(h), w.session.kinds.why(h, w.format == formatWide)})
		}
	}
	return changes
}

func (w *watcher) whyGone() string {
	switch filter := w.query.filter; {
	case len(filter.GetPhases()) > 0:
		return "now in another phase, or deleted"
	case filter.GetLabelSelector() != "":
		return "deleted or relabelled"
	case !filter.GetAll():
		return "deleted, or no longer a top owner"
	default:
		return "deleted"
	}
}

// gist is what must differ for a change to be worth a line. Messages are left
// out, as they count seconds and replicas.
type gist struct {
	phase         pb.Phase
	state, reason string
	stale         bool
}

func gistOf(h *pb.Health) gist {
	g := gist{phase: h.GetPhase(), state: h.GetOwn().GetState(), stale: h.GetStale()}
	if causes := h.GetCauses(); len(causes) > 0 {
		g.reason = causes[0].GetReason()
	}
	return g
}

// encode prints one line of JSON, or one YAML document.
func (w *watcher) encode(msg *pb.WatchHealthResponse) error {
	if w.format == formatYAML {
		w.terminal.line(span{text: "---"})
		if err := writeMessage(w.terminal.out, msg, formatYAML); err != nil {
			return err
		}
		return w.terminal.flush()
	}
	text, err := compactJSON(msg)
	if err != nil {
		return err
	}
	w.terminal.line(span{text: string(text)})
	return w.terminal.flush()
}
