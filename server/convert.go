package server

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

var phases = [health.PhaseCount]pb.Phase{
	health.Succeeded:   pb.Phase_PHASE_SUCCEEDED,
	health.Running:     pb.Phase_PHASE_RUNNING,
	health.Suspended:   pb.Phase_PHASE_SUSPENDED,
	health.Terminating: pb.Phase_PHASE_TERMINATING,
	health.Progressing: pb.Phase_PHASE_PROGRESSING,
	health.Pending:     pb.Phase_PHASE_PENDING,
	health.Unknown:     pb.Phase_PHASE_UNKNOWN,
	health.Degraded:    pb.Phase_PHASE_DEGRADED,
	health.Failed:      pb.Phase_PHASE_FAILED,
}

var statuses = [...]pb.ConditionStatus{
	health.StatusUnknown: pb.ConditionStatus_CONDITION_STATUS_UNKNOWN,
	health.StatusTrue:    pb.ConditionStatus_CONDITION_STATUS_TRUE,
	health.StatusFalse:   pb.ConditionStatus_CONDITION_STATUS_FALSE,
}

func phaseProto(p health.Phase) pb.Phase { return phases[p] }

func timeProto(t health.Time) *timestamppb.Timestamp { return setTime(new(timestamppb.Timestamp), t) }

func setTime(out *timestamppb.Timestamp, t health.Time) *timestamppb.Timestamp {
	if t == 0 {
		return nil
	}
	out.Seconds = int64(t)
	return out
}

// validText bounds text from outside and makes it UTF-8. One bad string would
// otherwise fail a whole message or scrape.
func validText(text string) string { return clip(text, maxTextBytes) }

func clip(text string, limit int) string {
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return strings.ToValidUTF8(text, "")
}

func refProto(r health.Ref) *pb.ObjectRef { return setRef(new(pb.ObjectRef), r) }

func setRef(out *pb.ObjectRef, r health.Ref) *pb.ObjectRef {
	*out = pb.ObjectRef{
		Cluster:    validText(r.Kind.Cluster),
		ApiVersion: validText(r.Kind.APIVersion()),
		Kind:       validText(r.Kind.Kind),
		Namespace:  validText(r.Namespace),
		Name:       validText(r.Name),
		Uid:        validText(r.UID),
	}
	return out
}

func causeProto(c aggregator.Cause) *pb.Cause {
	verdict := c.Verdict()
	return &pb.Cause{
		Ref:     refProto(c.Ref),
		Phase:   phaseProto(c.Phase),
		Reason:  validText(verdict.Reason),
		Message: validText(verdict.Message),
		Node:    validText(c.Node),
	}
}

// draft is a Health message with room for its usual parts. Used again for each
// answer, it spares most of the garbage of encoding one.
type draft struct {
	health             pb.Health
	ref, owner         pb.ObjectRef
	own                pb.Verdict
	healthy, resources pb.Condition
	times              [3]timestamppb.Timestamp
	owners             [1]*pb.ObjectRef
	conditions         [2]*pb.Condition
}

// fill returns h as a message, which is valid until the draft is filled again.
func (d *draft) fill(h *aggregator.Health) *pb.Health {
	own := h.Own()
	causes, total := h.Causes()
	d.own = pb.Verdict{
		Phase:   phaseProto(own.Phase),
		State:   validText(own.State),
		Reason:  validText(own.Reason),
		Message: validText(own.Message),
		Rule:    validText(own.Rule),
	}
	d.healthy = pb.Condition{
		Type:               "Healthy",
		Status:             statuses[h.Phase.Healthy()],
		Reason:             h.Phase.String(),
		LastTransitionTime: setTime(&d.times[0], h.HealthySince),
	}
	d.resources = pb.Condition{
		Type:               "ResourcesHealthy",
		Status:             statuses[h.ResourcesHealthy],
		Reason:             resourcesReasons[h.ResourcesHealthy],
		LastTransitionTime: setTime(&d.times[1], h.ResourcesSince),
	}
	d.health = pb.Health{
		Ref:                setRef(&d.ref, h.Summary.Ref),
		Phase:              phaseProto(h.Phase),
		Own:                &d.own,
		Conditions:         append(d.conditions[:0], &d.healthy, &d.resources),
		Since:              setTime(&d.times[2], h.Since),
		Stale:              h.Stale,
		ObservedGeneration: h.Summary.ObservedGeneration,
		Generation:         h.Summary.Generation,
		GenerationAssumed:  h.Summary.Traits.Has(health.GenerationAssumed),
		Counts:             countsProto(h.Counts()),
		TotalCauses:        int32(total),
		TopOwner:           h.Top,
	}
	out := &d.health
	if owners := h.Owners(); len(owners) > 0 {
		out.Owners = append(d.owners[:0], setRef(&d.owner, owners[0]))
		for _, owner := range owners[1:min(len(owners), maxOwners)] {
			out.Owners = append(out.Owners, refProto(owner))
		}
	}
	for _, cause := range causes {
		out.Causes = append(out.Causes, causeProto(cause))
	}
	if len(causes) > 0 && h.Phase.Healthy() != health.StatusTrue {
		first := out.Causes[0]
		d.healthy.Reason, d.healthy.Message = cmp.Or(first.Reason, d.healthy.Reason), first.Message
		if causes[0].Ref != h.Summary.Ref {
			d.healthy.Message = strings.TrimSuffix(validText(causes[0].String())+": "+first.Message, ": ")
		}
	}
	return out
}

var resourcesReasons = [...]string{health.StatusUnknown: "SomeUnknown", health.StatusTrue: "AllHealthy", health.StatusFalse: "SomeUnhealthy"}

func countsProto(counts []aggregator.Count) []*pb.PhaseCount {
	var out []*pb.PhaseCount
	for phase := health.Failed; phase >= health.Succeeded; phase-- {
		var sum int32
		for i := range counts {
			sum += counts[i].Phases[phase]
		}
		if sum > 0 {
			out = append(out, &pb.PhaseCount{Phase: phaseProto(phase), Count: sum})
		}
	}
	return out
}

func transitionsProto(transitions []aggregator.Transition) []*pb.Transition {
	out := make([]*pb.Transition, len(transitions))
	for i, t := range transitions {
		out[i] = &pb.Transition{
			Time:      timeProto(t.Time),
			FromPhase: phaseProto(t.From),
			ToPhase:   phaseProto(t.To),
			FromState: validText(t.FromState),
			ToState:   validText(t.ToState),
		}
		if t.Cause != nil {
			out[i].Cause = causeProto(*t.Cause)
		}
	}
	return out
}
