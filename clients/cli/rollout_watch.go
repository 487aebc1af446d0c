package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const rolloutRetry = 500 * time.Millisecond

// rolloutWatch is one run of the command.
type rolloutWatch struct {
	file, turn, format string
	timeout            time.Duration

	cmd *cobra.Command
	// last is the latest answer, and shown the gist of each of its targets.
	last  *pb.Rollout
	shown map[string]bool
	// seen names every object that has been a target.
	seen map[string]bool
}

func rolloutWatchCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch (-f FILE | NAME)",
		Short: "Follow a rollout until it is done or breached",
		Long: `Follow a rollout that a file describes, or one that the config file names, and
print each change. Nothing is written to a cluster.

Exit codes: 0 done, 1 breach, 2 timeout, 3 error.`,
		Example: `  kubevitals rollout watch -f rollout.yaml --context east --context west
  kubevitals rollout watch -f rollout.yaml --until-turn prod && kubectl apply -k prod
  kubevitals rollout watch shop --addr 127.0.0.1:7070 -o json`,
	}
	w, conn := &rolloutWatch{cmd: cmd, seen: map[string]bool{}}, newConnection(env, cmd)
	f := cmd.Flags()
	f.StringVarP(&w.file, "filename", "f", "", "read the rollout from `FILE`; - is standard input")
	f.StringVar(&w.turn, "until-turn", "", "exit 0 as soon as every target of `GROUP` may start, or has started")
	f.DurationVar(&w.timeout, "timeout", time.Hour, "give up after this long; 0 looks once")
	addFormatFlag(cmd, &w.format, formatTable, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return orExitError(cmd, w.run(conn, args)) }
	return cmd
}

func (w *rolloutWatch) run(conn *connection, args []string) error {
	request, err := w.request(args)
	if err != nil {
		return err
	}
	ctx, cancel := withTimeout(w.cmd.Context(), w.timeout)
	defer cancel()
	filter := request.GetSpec().GetFilter()
	s, err := conn.openFor(ctx, filter.GetNamespaces(), filter.GetKinds())
	if err == nil {
		defer s.close()
		// A context that the user named is a cluster in which they expect targets.
		if filter != nil && len(filter.GetClusters()) == 0 && len(conn.local.Contexts) > 0 && !slices.Contains(s.clusters, "") {
			filter.Clusters = s.clusters
		}
		err = w.follow(ctx, s, request)
	} else if !errors.Is(err, errSyncing) {
		return err
	}
	if err != nil && !errors.As(err, &ExitError{}) && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return ExitError{exitTimeout, fmt.Errorf("timed out after %v: %s", w.timeout, cmp.Or(w.last.GetMessage(), err.Error()))}
	}
	return err
}

func (w *rolloutWatch) request(args []string) (*pb.WatchRolloutRequest, error) {
	switch {
	case w.timeout < 0:
		return nil, errors.New("--timeout cannot be negative")
	case w.file == "" && len(args) == 1:
		return &pb.WatchRolloutRequest{Rollout: &pb.WatchRolloutRequest_Name{Name: args[0]}}, nil
	case w.file == "" || len(args) > 0:
		return nil, errors.New("give either -f FILE, or the name of one rollout in the config file")
	}
	described, err := readRolloutFile(w.file, w.cmd.InOrStdin(), rolloutSpecProto)
	return &pb.WatchRolloutRequest{Rollout: &pb.WatchRolloutRequest_Spec{Spec: described}}, err
}

func rolloutSpecProto(data []byte) (*pb.RolloutSpec, error) {
	r, err := spec.ParseRollout(data)
	if err != nil {
		return nil, err
	}
	if _, err := r.Check(); err != nil {
		return nil, err
	}
	strategy, err := structpb.NewStruct(r.Strategy)
	patterns := func(list []spec.Pattern) (out []*pb.TargetPattern) {
		for _, p := range list {
			out = append(out, &pb.TargetPattern{Cluster: p.Cluster, Namespace: p.Namespace, Name: p.Name, Group: p.Group})
		}
		return out
	}
	f := r.Filter
	return &pb.RolloutSpec{
		Strategy:   strategy,
		Filter:     &pb.Filter{Clusters: f.Clusters, Namespaces: f.Namespaces, Kinds: f.Kinds, Names: f.Names, LabelSelector: f.LabelSelector, All: f.All},
		Revision:   &pb.RolloutRevision{Label: r.Revision.Label, Annotation: r.Revision.Annotation, Value: r.Revision.Value},
		GroupLabel: r.GroupLabel, GroupByCluster: r.GroupByCluster, Groups: r.Groups,
		Expect: patterns(r.Expect), Skip: patterns(r.Skip),
	}, err
}

// follow reads streams, through restarts of the service, until there is an outcome.
func (w *rolloutWatch) follow(ctx context.Context, s *session, request *pb.WatchRolloutRequest) error {
	for warned := false; ; {
		stream, err := pb.NewRolloutServiceClient(s.Conn()).WatchRollout(ctx, request)
		for err == nil {
			var msg *pb.WatchRolloutResponse
			if msg, err = stream.Recv(); msg.GetRollout() != nil {
				if over, err := w.take(msg.GetRollout()); over {
					return err
				}
				warned = false
			}
		}
		if _, limited := ctx.Deadline(); limited && status.Code(err) == codes.DeadlineExceeded {
			<-ctx.Done() // The service can notice the deadline first.
		}
		if ctx.Err() != nil || w.timeout == 0 || status.Code(err) != codes.Unavailable && !errors.Is(err, io.EOF) {
			return s.explain(err)
		}
		if !warned {
			warn(w.cmd.ErrOrStderr(), s.explain(err).Error()+"; trying again")
			warned = true
		}
		select {
		case <-ctx.Done():
		case <-time.After(rolloutRetry):
		}
	}
}

// take prints an answer, and says whether and how the command ends with it.
func (w *rolloutWatch) take(r *pb.Rollout) (over bool, err error) {
	if name := w.forgotten(r); name != "" {
		return true, fmt.Errorf("%s was a target, and went missing while the service restarted", name)
	}
	if err := w.print(r); err != nil {
		return true, err
	}
	w.last = r
	inTurn := slices.DeleteFunc(slices.Clone(r.GetTargets()), func(t *pb.RolloutTarget) bool { return t.GetGroup() != w.turn })
	switch state := r.GetState(); {
	case state == pb.RolloutState_ROLLOUT_STATE_BREACHED || state == pb.RolloutState_ROLLOUT_STATE_FAILED:
		return true, ExitError{Code: exitFailed}
	case w.turn != "" && len(inTurn) == 0 && r.GetOmittedTargets() == 0 && !slices.ContainsFunc(r.GetTargets(), isUnknownTarget):
		return true, fmt.Errorf("--until-turn: no target is in a group %q", w.turn)
	case state == pb.RolloutState_ROLLOUT_STATE_DONE:
		return true, nil
	case w.turn != "" && len(inTurn) > 0 && r.GetOmittedTargets() == 0 && !slices.ContainsFunc(inTurn, isHeldTarget):
		return true, nil
	case w.timeout == 0:
		return true, ExitError{Code: exitTimeout}
	default:
		return false, nil
	}
}

func isUnknownTarget(t *pb.RolloutTarget) bool {
	return t.GetStatus() == pb.TargetStatus_TARGET_STATUS_UNKNOWN
}

func isHeldTarget(t *pb.RolloutTarget) bool {
	return isUnknownTarget(t) || t.GetStatus() == pb.TargetStatus_TARGET_STATUS_TO_APPLY && !t.GetMayStart()
}

// forgotten returns an earlier target that r knows nothing of. The service
// remembers a deleted target, but not across its own restart.
func (w *rolloutWatch) forgotten(r *pb.Rollout) string {
	present, partial := map[string]bool{}, r.GetOmittedTargets() > 0
	for _, t := range r.GetTargets() {
		// A stand-in for a cluster that is out of sight holds the rollout in their place.
		partial = partial || t.GetRef() == nil && isUnknownTarget(t)
		if t.GetRef() != nil && t.GetStatus() != pb.TargetStatus_TARGET_STATUS_SKIP {
			w.seen[t.GetName()] = true
		}
		present[t.GetName()] = true
	}
	for name := range w.seen {
		if !present[name] && !partial {
			return name
		}
	}
	return ""
}

func (w *rolloutWatch) print(r *pb.Rollout) error {
	if w.format == formatJSON {
		line, err := compactJSON(r)
		if err == nil {
			_, err = fmt.Fprintf(w.cmd.OutOrStdout(), "%s\n", line)
		}
		return err
	}
	now := time.Now()
	stamp, shown := span{now.Format(time.TimeOnly), dim}, map[string]bool{}
	var rows [][]span
	for _, t := range r.GetTargets() {
		// A message can change with every Pod, so only a new reason earns a line.
		gist := fmt.Sprint(t.GetName(), t.GetGroup(), t.GetStatus(), t.GetMayStart(), t.GetUntil().AsTime(), t.GetReason())
		if shown[gist] = true; w.shown[gist] {
			continue
		}
		detail := targetOutlook(t.GetMayStart(), t.GetSoaking(), t.GetUntil().AsTime().Sub(now))
		// The API numbers the statuses as the gate does, from 1.
		s := min(rollout.Status(t.GetStatus()-1), rollout.Unknown)
		if s != rollout.ToApply && s != rollout.Skip {
			detail = join("; ", detail, join(": ", t.GetReason(), t.GetMessage()))
		}
		rows = append(rows, []span{stamp, {text: t.GetName()}, {text: t.GetGroup()}, targetStatusSpan(s), {text: detail}})
	}
	w.shown = shown
	out := newTerminal(w.cmd.OutOrStdout())
	out.table(nil, rows, false)
	if r.GetMessage() != w.last.GetMessage() || r.GetState() != w.last.GetState() {
		out.line(stamp, span{"   " + enumWord(r.GetState().String()), bold}, span{text: ": " + r.GetMessage()})
	}
	return out.flush()
}
