package server

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rollout/live"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/server/access"
)

// rolloutPause is the least time between two answers on a stream, since each is whole.
const rolloutPause = 100 * time.Millisecond

// rolloutService implements kubevitals.v1.RolloutService.
type rolloutService struct {
	pb.UnimplementedRolloutServiceServer
	*Server
}

// rolloutRequest is what both requests have.
type rolloutRequest interface {
	GetName() string
	GetSpec() *pb.RolloutSpec
}

func (s rolloutService) GetRollout(ctx context.Context, request *pb.GetRolloutRequest) (*pb.GetRolloutResponse, error) {
	tracker, release, err := s.tracker(ctx, request)
	if err != nil {
		return nil, err
	}
	defer release()
	answer, err := answerFor(ctx, tracker)
	if err != nil {
		return nil, err
	}
	return &pb.GetRolloutResponse{Rollout: rolloutProto(tracker.Name(), answer)}, nil
}

func (s rolloutService) WatchRollout(request *pb.WatchRolloutRequest, stream grpc.ServerStreamingServer[pb.WatchRolloutResponse]) error {
	ctx := stream.Context()
	tracker, release, err := s.tracker(ctx, request)
	if err != nil {
		return err
	}
	defer release()
	var sent *pb.Rollout
	for due := time.Now().Add(s.opts.heartbeat); ; {
		// Going by the clock, a reader that stalled gets nothing new on old rights.
		beat := !time.Now().Before(due)
		if beat {
			if _, err := access.FromContext(ctx).Recheck(ctx); err != nil {
				return err
			}
			due = time.Now().Add(s.opts.heartbeat)
		}
		answer, err := answerFor(ctx, tracker)
		if err != nil {
			return err
		}
		if latest := rolloutProto(tracker.Name(), answer); !proto.Equal(latest, sent) {
			sent, err = latest, stream.Send(&pb.WatchRolloutResponse{Rollout: latest})
		} else if beat {
			err = stream.Send(&pb.WatchRolloutResponse{})
		}
		if err != nil {
			return err
		}

		wait := time.Until(due)
		if !answer.Recheck.IsZero() {
			wait = min(wait, answer.Recheck.Sub(s.opts.Graph.Now()))
		}
		pause := time.After(rolloutPause)
		select {
		case <-ctx.Done():
		case <-answer.Changed:
		case <-time.After(wait):
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-pause:
		}
	}
}

func (s rolloutService) tracker(ctx context.Context, request rolloutRequest) (*live.Tracker, func(), error) {
	if !s.opts.Graph.Ready() {
		return nil, nil, errNotReady
	}
	if request.GetSpec() == nil {
		named := s.rollouts.Named()
		switch i := slices.IndexFunc(named, func(t *live.Tracker) bool { return t.Name() == request.GetName() }); {
		case request.GetName() == "":
			return nil, nil, invalid("give the name of a rollout, or a spec")
		case i < 0:
			return nil, nil, status.Errorf(codes.NotFound, "the config file has no rollout named %.100q", request.GetName())
		default:
			return named[i], func() {}, nil
		}
	}
	described, err := parseRolloutSpec(request.GetSpec())
	if err != nil {
		return nil, nil, err
	}
	tracker, release, err := s.rollouts.Follow(access.FromContext(ctx).Name(), described)
	switch {
	case errors.Is(err, live.ErrTooMany):
		return nil, nil, status.Error(codes.ResourceExhausted, err.Error())
	case err != nil:
		return nil, nil, invalid("%s", validText(err.Error()))
	default:
		return tracker, release, nil
	}
}

func answerFor(ctx context.Context, tracker *live.Tracker) (answer *live.Answer, err error) {
	err = decide(ctx, func(v view) { answer = tracker.Answer(v.sees) })
	return answer, err
}

func writeRollouts(w *exposition, trackers []*live.Tracker) {
	answers := make([]*live.Answer, len(trackers))
	for i, tracker := range trackers {
		answers[i] = tracker.Answer(func(health.Scope) bool { return true })
	}
	state := func(name, help string, want live.State) {
		w.family(name, help)
		for i, answer := range answers {
			w.begin().label("rollout", trackers[i].Name()).end(one(answer.State == want))
		}
	}
	state("kubevitals_rollout_breached", "Whether a rollout has more failures than its strategy tolerates.", live.Breached)
	state("kubevitals_rollout_done", "Whether a rollout has finished well.", live.Done)
	w.family("kubevitals_rollout_targets", "The number of a rollout's targets.")
	for i, answer := range answers {
		for s, n := range answer.Counts {
			w.begin().label("rollout", trackers[i].Name()).label("status", rollout.Status(s).String()).end(int64(n))
		}
	}
}
