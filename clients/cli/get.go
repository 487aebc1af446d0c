package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func getCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "get [KIND[/NAME]]...",
		Short: "List owners, worst first, with the cause of each problem",
		Long: `List owners, worst first, with the cause of each problem.

Without a kind it lists top owners. With one it lists every object of that kind.
AGE is the time that the object has been in its phase.`,
		Example: `  kubevitals get -A
  kubevitals get deploy,sts -n shop -l team=checkout
  kubevitals get -A --phase failed,degraded -o wide`,
	}
	r := newReport(env, cmd)
	addFormatFlag(cmd, &r.format, formatTable, formatWide, formatName, formatTree, formatJSON, formatYAML)
	cmd.Flags().BoolVar(&r.noHeaders, "no-headers", false, "print no header line")
	cmd.Flags().BoolVarP(&r.watch, "watch", "w", false, "go on to print transitions, as the watch command does")
	return cmd
}

// report prints the answer to one query: the body of get, tree and eval.
type report struct {
	out, errOut io.Writer
	now         time.Time
	format      string
	noHeaders   bool
	// trees asks for each object's tree whatever the format, and expand for no folding.
	trees, expand bool
	watch         bool
}

// newReport makes cmd print a report on the objects that its arguments select.
func newReport(env Env, cmd *cobra.Command) *report {
	r, sel, conn := &report{}, &Selection{}, newConnection(env, cmd)
	sel.addFlags(cmd)
	conn.completeObjects(cmd, sel)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if r.watch {
			return (&watcher{format: r.format, noHeaders: r.noHeaders}).start(cmd, conn, sel, args)
		}
		s, q, err := conn.openQuery(cmd.Context(), sel, args)
		if err != nil {
			return err
		}
		defer s.close()
		r.out, r.errOut, r.now = cmd.OutOrStdout(), cmd.ErrOrStderr(), time.Now()
		return r.print(cmd.Context(), s, q)
	}
	return r
}

func (r *report) print(ctx context.Context, s *session, q *query) error {
	warnings, err := q.blindSpots(s)
	if err != nil {
		return err
	}
	// Warnings come last, where a long table does not scroll them away.
	defer func() {
		for _, warning := range warnings {
			warn(r.errOut, warning)
		}
	}()
	if isEncoding(r.format) && !r.trees {
		return writeList(r.out, q.list(ctx, s), r.format)
	}

	var items []*pb.Health
	var notFound error
	for h, err := range q.list(ctx, s) {
		switch {
		case errors.As(err, &notFoundError{}):
			notFound = err
		case err != nil:
			return err
		default:
			items = append(items, h)
		}
	}
	if len(items) == 0 {
		if notFound == nil {
			notify(r.errOut, span{text: nothingFound(q)})
		}
		return notFound
	}
	worstFirst(items)
	if r.trees || r.format == formatTree {
		return cmp.Or(r.printTrees(ctx, s, items), notFound)
	}
	t := newTerminal(r.out)
	if r.format == formatName {
		for _, h := range items {
			t.line(span{text: s.kinds.name(h.GetRef())})
		}
	} else {
		r.printTable(t, s, q, items)
	}
	return cmp.Or(t.flush(), notFound)
}

func nothingFound(q *query) string {
	if q.namespace == "" {
		return "Nothing found."
	}
	return "Nothing found" + q.where() + ". Try -A for every namespace."
}

// placeColumns returns the headers and the cells that say where an object is.
// A column that would be the same in every row is left out.
func placeColumns(s *session, q *query) (header []string, cells func(*pb.ObjectRef) []span) {
	clusters, namespaces := len(s.clusters) > 1, q.namespace == "" && len(q.kinds) == 0
	for _, kinds := range q.kinds {
		for _, k := range kinds {
			namespaces = namespaces || k.namespaced && q.namespace == ""
		}
	}
	if clusters {
		header = append(header, "CLUSTER")
	}
	if namespaces {
		header = append(header, "NAMESPACE")
	}
	return append(header, "NAME"), func(ref *pb.ObjectRef) []span {
		row := make([]span, 0, 10)
		if clusters {
			row = append(row, span{text: ref.GetCluster()})
		}
		if namespaces {
			row = append(row, span{text: cmp.Or(ref.GetNamespace(), "-")})
		}
		return append(row, span{text: s.kinds.name(ref)})
	}
}

func (r *report) printTable(t *terminal, s *session, q *query, items []*pb.Health) {
	wide := r.format == formatWide
	header, place := placeColumns(s, q)
	header = append(header, "PHASE", "AGE")
	if wide {
		header = append(header, "STATE", "OWNS", "RULE", "NODE")
	}
	header = append(header, "CAUSE")
	if r.noHeaders {
		header = nil
	}
	rows, counts := make([][]span, len(items)), map[pb.Phase]int{}
	for i, h := range items {
		counts[h.GetPhase()]++
		row := append(place(h.GetRef()), phaseSpan(h.GetPhase()), span{text: age(h.GetSince(), r.now)})
		if wide {
			owned, node := map[pb.Phase]int{}, ""
			for _, c := range h.GetCounts() {
				owned[c.GetPhase()] += int(c.GetCount())
			}
			if causes := h.GetCauses(); len(causes) > 0 {
				node = causes[0].GetNode()
			}
			for _, text := range []string{h.GetOwn().GetState(), tally(owned), h.GetOwn().GetRule(), node} {
				row = append(row, span{text: cmp.Or(text, "-")})
			}
		}
		rows[i] = append(row, span{text: s.kinds.why(h, wide)})
	}
	t.table(header, rows, !wide)
	// The worst rows are the first to scroll away, so a person also gets the totals.
	if t.width > 0 && len(rows) > 1 && !r.noHeaders {
		t.line()
		t.line(span{tally(counts), dim})
	}
}
