package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func coverageCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "coverage [KIND[,KIND]...]",
		Short: "Show how each kind is judged, and where kubevitals is blind",
		Long: `Show how each kind is judged, and where kubevitals is blind.

A kind is judged by a rule, by convention, or by existence if it has no status.
Kinds that are forbidden or stale come first, with the reason.`,
		Example: `  kubevitals coverage -A
  kubevitals coverage certificates --addr 127.0.0.1:7070`,
	}
	var format string
	var noHeaders bool
	sel, conn := &Selection{}, newConnection(env, cmd)
	sel.addScopeFlags(cmd)
	addFormatFlag(cmd, &format, formatTable, formatWide, formatJSON, formatYAML)
	cmd.Flags().BoolVar(&noHeaders, "no-headers", false, "print no header line")
	conn.completeObjects(cmd, sel)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		// A service is asked about all that it watches, and even before it has synced.
		remote := conn.address() != ""
		sel.allNamespaces = sel.allNamespaces || remote && sel.Namespace == ""
		conn.unsynced = remote
		if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "/") }) && len(args) > 1 {
			args = []string{strings.Join(args, ",")}
		}
		s, q, err := conn.openQuery(ctx, sel, args)
		if err != nil {
			return err
		}
		defer s.close()

		answer := &pb.GetCoverageResponse{Clusters: s.coverage.GetClusters()}
		for _, source := range q.sources(s) {
			if q.namespace == "" || source.GetNamespace() == "" || source.GetNamespace() == q.namespace {
				answer.Kinds = append(answer.Kinds, source)
			}
		}
		if isEncoding(format) {
			return writeMessage(cmd.OutOrStdout(), answer, format)
		}
		t := newTerminal(cmd.OutOrStdout())
		printCoverage(t, answer, format == formatWide, noHeaders, time.Now())
		err = t.flush()
		for _, cluster := range answer.GetClusters() {
			if cluster.GetState() != pb.SourceState_SOURCE_STATE_LIVE {
				warn(cmd.ErrOrStderr(), clusterTrouble(cluster))
			}
		}
		return err
	}
	return cmd
}

// sourceName is "Deployment.apps", or the API version of a group that could not be discovered.
func sourceName(source *pb.KindCoverage) string {
	if source.GetKind() == "" {
		return source.GetApiVersion()
	}
	return groupKind(source.GetApiVersion(), source.GetKind()).String()
}

func printCoverage(t *terminal, coverage *pb.GetCoverageResponse, wide, noHeaders bool, now time.Time) {
	sources := slices.Clone(coverage.GetKinds())
	// Blind spots first, then kinds in use.
	rank := func(s *pb.KindCoverage) int {
		switch {
		case s.GetState() != pb.SourceState_SOURCE_STATE_LIVE:
			return 0
		case s.GetObjects() > 0:
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(sources, func(a, b *pb.KindCoverage) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.GetCluster(), b.GetCluster()), cmp.Compare(sourceName(a), sourceName(b)))
	})
	text := func(get func(*pb.KindCoverage) string) func(*pb.KindCoverage) span {
		return func(s *pb.KindCoverage) span { return span{text: cmp.Or(get(s), "-")} }
	}
	columns := []struct {
		title string
		shown bool
		cell  func(*pb.KindCoverage) span
	}{
		{"CLUSTER", len(coverage.GetClusters()) > 1, text((*pb.KindCoverage).GetCluster)},
		{"NAMESPACE", slices.ContainsFunc(sources, func(s *pb.KindCoverage) bool { return s.GetNamespace() != "" }), text((*pb.KindCoverage).GetNamespace)},
		{"KIND", true, text(sourceName)},
		{"APIVERSION", wide, text((*pb.KindCoverage).GetApiVersion)},
		{"SHORTNAMES", wide, text(func(s *pb.KindCoverage) string { return strings.Join(s.GetShortNames(), ",") })},
		{"STATE", true, func(s *pb.KindCoverage) span { return sourceStateSpan(s, now) }},
		{"OBJECTS", true, text(func(s *pb.KindCoverage) string { return strconv.Itoa(int(s.GetObjects())) })},
		{"JUDGED-BY", true, text(basisWord)},
		{"DETAIL", true, func(s *pb.KindCoverage) span {
			if s.GetBasis() == pb.Basis_BASIS_RULE {
				return span{text: cmp.Or(s.GetReason(), s.GetRule())}
			}
			return span{text: s.GetReason()}
		}},
	}
	var header []string
	rows := make([][]span, len(sources))
	for _, column := range columns {
		if !column.shown {
			continue
		}
		if !noHeaders {
			header = append(header, column.title)
		}
		for i, source := range sources {
			rows[i] = append(rows[i], column.cell(source))
		}
	}
	t.table(header, rows, false)
}

func basisWord(s *pb.KindCoverage) string {
	if s.GetBasis() == pb.Basis_BASIS_UNSPECIFIED {
		return ""
	}
	return strings.ToLower(enumWord(s.GetBasis().String()))
}

func sourceStateSpan(s *pb.KindCoverage, now time.Time) span {
	word := stateWord(s.GetState())
	if s.GetDownSince() != nil {
		word = fmt.Sprintf("%s (%s)", word, age(s.GetDownSince(), now))
	}
	switch s.GetState() {
	case pb.SourceState_SOURCE_STATE_LIVE:
		return span{word, green}
	case pb.SourceState_SOURCE_STATE_STALE, pb.SourceState_SOURCE_STATE_FORBIDDEN:
		return span{word, red}
	default:
		return span{word, yellow}
	}
}
