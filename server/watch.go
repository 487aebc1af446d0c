package server

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/mem"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/server/access"
)

var errBadResumeToken = invalid("resume_token is not one that WatchHealth returned")

// watch is one WatchHealth stream. It pulls the latest state whenever its reader
// has taken the last, so it holds no queue.
type watch struct {
	*healthService
	caller *access.Caller
	filter aggregator.Filter
	out    chunker

	subscription *aggregator.Subscription
	// share is nil while the caller sees everything.
	share *share
}

func (s *healthService) WatchHealth(request *pb.WatchHealthRequest, stream grpc.ServerStreamingServer[pb.WatchHealthResponse]) error {
	filter, err := parseFilter(request.GetFilter())
	if err != nil {
		return err
	}
	if !s.graph.Ready() {
		return errNotReady
	}
	ctx := stream.Context()
	w := &watch{healthService: s, caller: access.FromContext(ctx), filter: filter, out: chunker{stream: stream}}
	if err := w.start(ctx, request.GetResumeToken()); err != nil {
		return err
	}
	defer w.stop()
	if filter.All {
		s.encoder.allReaders.Add(1)
		defer s.encoder.leaveAll()
	}

	due := time.Now().Add(s.opts.heartbeat)
	timer := time.NewTimer(s.opts.heartbeat)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timer.C:
		case <-w.subscription.Wake():
		}
		// Going by the clock, a reader that stalled gets nothing new on old rights.
		beat := !time.Now().Before(due)
		if beat {
			if err := w.recheck(ctx); err != nil {
				return err
			}
			due = time.Now().Add(s.opts.heartbeat)
			timer.Reset(s.opts.heartbeat)
		}
		if err := w.sendUpdate(ctx, beat); err != nil {
			return err
		}
	}
}

// start subscribes in the way that the caller's rights need. A token of the other
// way describes something else than the caller may now hold, and gets a snapshot.
func (w *watch) start(ctx context.Context, token string) error {
	all, err := w.caller.SeesAll(ctx)
	if err != nil {
		return err
	}
	if all && !isShareToken(token) {
		return w.subscribe(w.filter, token)
	}
	if !isShareToken(token) {
		if err := w.subscribe(w.filter, token); err != nil { // Only to check its form.
			return err
		}
	}
	if all {
		return w.subscribe(w.filter, "")
	}
	w.share = newShare(w, token)
	return w.subscribe(w.share.filter, "")
}

func (w *watch) subscribe(filter aggregator.Filter, token string) error {
	subscription, err := w.graph.Subscribe(filter, token)
	if errors.Is(err, aggregator.ErrBadToken) {
		return errBadResumeToken
	} else if err != nil {
		return err
	}
	if w.subscription != nil {
		w.subscription.Close()
	}
	w.subscription, w.out.owesSynced = subscription, true
	return nil
}

func (w *watch) stop() {
	w.subscription.Close()
	w.dropShare()
}

func (w *watch) dropShare() {
	if w.share != nil {
		w.share.park()
		w.share = nil
	}
}

func (w *watch) recheck(ctx context.Context) error {
	changed, err := w.caller.Recheck(ctx)
	if err != nil {
		return err
	}
	all, err := w.caller.SeesAll(ctx)
	switch {
	case err != nil:
		return err
	case all != (w.share == nil):
		w.dropShare()
		return w.start(ctx, "")
	case changed && !all:
		return w.subscribe(w.share.filter, "")
	default:
		return nil
	}
}

// sendUpdate sends what has changed. If nothing has, it sends only a heartbeat that is due.
func (w *watch) sendUpdate(ctx context.Context, beat bool) error {
	update := w.subscription.Next()
	if w.share != nil {
		if err := w.share.apply(ctx, update); err != nil {
			return err
		}
		return w.out.finish(w.share.token(), beat)
	}
	if update.Snapshot {
		w.beginSnapshot()
	}
	for _, ref := range update.Removed {
		if err := w.out.remove(ref); err != nil {
			return err
		}
	}
	for i, h := range update.Changed {
		field, err := w.encoder.encode(h)
		if err != nil {
			return err
		}
		update.Changed[i] = nil // A stalled reader need not keep what it has been sent.
		if err := w.out.add(field); err != nil {
			return err
		}
	}
	return w.out.finish(update.Token, beat)
}

func (w *watch) beginSnapshot() {
	w.metrics.snapshots.Inc()
	w.out.owesSnapshot, w.out.owesSynced = true, true
}

// chunker splits one update into messages.
type chunker struct {
	stream grpc.ServerStream
	fields mem.BufferSlice
	bytes  int
	// The next message has `snapshot`, and the last of the update has `synced`.
	owesSnapshot, owesSynced bool
}

func (c *chunker) remove(ref health.Ref) error {
	field, err := encodeField(removedField, refProto(ref))
	if err != nil {
		return err
	}
	return c.add(field)
}

// add sends a full chunk only when more follows, so the last always has content.
func (c *chunker) add(field *mem.SliceBuffer) error {
	if c.bytes >= chunkBytes {
		if err := c.send(&pb.WatchHealthResponse{}); err != nil {
			return err
		}
	}
	c.fields, c.bytes = append(c.fields, field), c.bytes+field.Len()
	return nil
}

func (c *chunker) finish(token string, evenIfEmpty bool) error {
	if len(c.fields) == 0 && !c.owesSynced && !evenIfEmpty {
		return nil
	}
	last := &pb.WatchHealthResponse{Synced: c.owesSynced, ResumeToken: token}
	c.owesSynced = false
	return c.send(last)
}

func (c *chunker) send(rest *pb.WatchHealthResponse) error {
	rest.Snapshot = c.owesSnapshot
	message := spliced{c.fields, rest}
	c.fields, c.bytes, c.owesSnapshot = nil, 0, false
	return c.stream.SendMsg(message)
}
