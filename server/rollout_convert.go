package server

import (
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rollout/live"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

var rolloutStates = [...]pb.RolloutState{
	live.Progressing: pb.RolloutState_ROLLOUT_STATE_PROGRESSING,
	live.Done:        pb.RolloutState_ROLLOUT_STATE_DONE,
	live.Breached:    pb.RolloutState_ROLLOUT_STATE_BREACHED,
	live.Failed:      pb.RolloutState_ROLLOUT_STATE_FAILED,
}

var targetStatuses = [rollout.StatusCount]pb.TargetStatus{
	rollout.ToApply:     pb.TargetStatus_TARGET_STATUS_TO_APPLY,
	rollout.Progressing: pb.TargetStatus_TARGET_STATUS_PROGRESSING,
	rollout.Succeeded:   pb.TargetStatus_TARGET_STATUS_SUCCEEDED,
	rollout.Failed:      pb.TargetStatus_TARGET_STATUS_FAILED,
	rollout.TimeOut:     pb.TargetStatus_TARGET_STATUS_TIME_OUT,
	rollout.Skip:        pb.TargetStatus_TARGET_STATUS_SKIP,
	rollout.Unknown:     pb.TargetStatus_TARGET_STATUS_UNKNOWN,
}

func parseRolloutSpec(s *pb.RolloutSpec) (*spec.Rollout, error) {
	filter, err := parseFilter(s.GetFilter())
	if err != nil {
		return nil, err
	}
	if len(filter.Phases) > 0 {
		return nil, invalid("filter.phases would drop a target when its health changes, so a rollout cannot have it")
	}
	patterns := func(list []*pb.TargetPattern) (out []spec.Pattern) {
		for _, p := range list {
			out = append(out, spec.Pattern{Cluster: p.GetCluster(), Namespace: p.GetNamespace(), Name: p.GetName(), Group: p.GetGroup()})
		}
		return out
	}
	revision := s.GetRevision()
	return &spec.Rollout{
		Strategy: s.GetStrategy().AsMap(),
		Filter: spec.Filter{
			Clusters: filter.Clusters, Namespaces: filter.Namespaces, Kinds: filter.Kinds, Names: filter.Names,
			LabelSelector: s.GetFilter().GetLabelSelector(), All: filter.All,
		},
		Revision:   spec.Revision{Label: revision.GetLabel(), Annotation: revision.GetAnnotation(), Value: revision.GetValue()},
		GroupLabel: s.GetGroupLabel(), GroupByCluster: s.GetGroupByCluster(), Groups: s.GetGroups(),
		Expect: patterns(s.GetExpect()), Skip: patterns(s.GetSkip()),
	}, nil
}

func rolloutProto(name string, answer *live.Answer) *pb.Rollout {
	out := &pb.Rollout{Name: validText(name), State: rolloutStates[answer.State], Message: answer.Message, RecheckTime: instantProto(answer.Recheck)}
	for s, n := range answer.Counts {
		if n > 0 {
			out.Counts = append(out.Counts, &pb.TargetCount{Status: targetStatuses[s], Count: int32(n)})
		}
	}
	targets, room := make([]*pb.RolloutTarget, len(answer.Targets)), maxItemBytes
	for rank := range 3 {
		for i := range answer.Targets {
			if target := &answer.Targets[i]; room > 0 && urgencyRank(target.Standing) == rank {
				targets[i] = targetProto(target)
				room -= proto.Size(targets[i])
			}
		}
	}
	out.Targets = slices.DeleteFunc(targets, func(target *pb.RolloutTarget) bool { return target == nil })
	out.OmittedTargets = int32(len(answer.Targets) - len(out.Targets))
	return out
}

// urgencyRank is the order in which targets get room in an answer.
func urgencyRank(s rollout.Standing) int {
	switch {
	case s.Status.IsFailure() || s.Status == rollout.Unknown:
		return 0
	case s.MayStart || s.Soaking || s.Status == rollout.Progressing:
		return 1
	default:
		return 2
	}
}

func targetProto(t *live.Target) *pb.RolloutTarget {
	out := &pb.RolloutTarget{
		Name: validText(t.Name), Group: validText(t.Group), GroupIndex: int32(t.GroupIndex),
		Status: targetStatuses[t.Standing.Status], MayStart: t.Standing.MayStart, Soaking: t.Standing.Soaking,
		Since: instantProto(t.Since), Until: instantProto(t.Standing.Until),
		Phase: phaseProto(t.Phase), Reason: validText(t.Reason), Message: validText(t.Message),
	}
	if t.Ref.Kind != nil {
		out.Ref = refProto(t.Ref)
	}
	return out
}

func instantProto(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t)
}
