package clients

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	kubevitalsv1 "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const (
	// heartbeat is how often the service speaks on a quiet stream.
	heartbeat = 15 * time.Second
	// silenceLimit is how long a stream may say nothing before it counts as dead.
	silenceLimit = 3 * heartbeat

	minRetryDelay = 100 * time.Millisecond
	maxRetryDelay = 3 * time.Second
)

// Update is one whole change of what a watch matches: a reader that applies
// Snapshot, then Removed, then Changed never holds a half-filled state.
type Update struct {
	// Snapshot says that Changed is everything, so drop what you held.
	Snapshot bool
	// Removed lists objects that were deleted or left the filter.
	Removed []*kubevitalsv1.ObjectRef
	// Changed holds the latest state of objects that are new or differ.
	Changed []*kubevitalsv1.Health
	// Disconnected, if set, is why the latest attempt to follow the service
	// failed, and the other fields are empty. What you hold may be out of date
	// until an Update without it arrives, which one does even if nothing changed.
	Disconnected error
}

// Watch yields a snapshot of the objects that match filter, then their changes.
// A nil filter matches every top owner.
//
// It outlives lost connections and restarts of the service: it reports them in
// [Update.Disconnected], retries, and resumes where it stopped. The sequence ends
// with an error when ctx does, when the client is closed, or when trying again
// cannot help, as with a bad filter or a refused token.
func (c *Client) Watch(ctx context.Context, filter *kubevitalsv1.Filter) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		req := &kubevitalsv1.WatchHealthRequest{Filter: filter}
		for delay := minRetryDelay; ; delay = min(2*delay, maxRetryDelay) {
			synced := false
			err := c.follow(ctx, req, func(u Update) bool {
				synced = true
				return yield(u, nil)
			})
			switch {
			case err == nil:
				return
			case ctx.Err() != nil:
				yield(Update{}, ctx.Err())
				return
			// A stream that worked may have outlived its token, so any error earns it one more try.
			case !synced && isPermanent(err):
				yield(Update{}, err)
				return
			case !yield(Update{Disconnected: err}, nil):
				return
			case synced:
				delay = minRetryDelay
			}
			select {
			case <-ctx.Done():
			case <-time.After(delay/2 + rand.N(delay/2)):
			}
		}
	}
}

func isPermanent(err error) bool {
	switch status.Code(err) {
	case codes.InvalidArgument, codes.Unauthenticated, codes.PermissionDenied, codes.Unimplemented, codes.Canceled:
		return true
	default:
		return false
	}
}

// follow reads one stream and keeps req's token at the last update delivered.
// It returns nil if deliver asks to stop, and otherwise why the stream ended.
func (c *Client) follow(ctx context.Context, req *kubevitalsv1.WatchHealthRequest, deliver func(Update) bool) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(silenceLimit, func() {
		cancel(status.Errorf(codes.Unavailable, "no heartbeat for %v", silenceLimit))
	})
	defer silence.Stop()

	stream, err := c.api.WatchHealth(ctx, req)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	var pending batch
	for synced := false; ; silence.Reset(silenceLimit) {
		msg, err := stream.Recv()
		// The time that a reader takes over an update is not the service's silence.
		silence.Stop()
		if errors.Is(err, io.EOF) {
			err = status.Error(codes.Unavailable, "the service ended the stream")
		}
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		pending.add(msg)
		synced = msg.GetSynced() || synced && !msg.GetSnapshot()
		if !synced || msg.GetResumeToken() == "" {
			req.ResumeToken = ""
			continue
		}
		req.ResumeToken = msg.GetResumeToken()
		update := pending.take()
		if (msg.GetSynced() || len(update.Changed)+len(update.Removed) > 0) && !deliver(update) {
			return nil
		}
	}
}

// Key identifies an object across updates, and can key a map.
type Key struct{ Cluster, Namespace, Group, Kind, Name, UID string }

// KeyOf returns the key of the object that ref names.
func KeyOf(ref *kubevitalsv1.ObjectRef) Key {
	group, _, grouped := strings.Cut(ref.GetApiVersion(), "/")
	if !grouped {
		group = ""
	}
	return Key{ref.GetCluster(), ref.GetNamespace(), group, ref.GetKind(), ref.GetName(), ref.GetUid()}
}

// Compare orders keys as the service orders a list.
func (k Key) Compare(other Key) int {
	return slices.Compare(
		[]string{k.Cluster, k.Namespace, k.Group, k.Kind, k.Name, k.UID},
		[]string{other.Cluster, other.Namespace, other.Group, other.Kind, other.Name, other.UID},
	)
}

func sortedValues[V any](m map[Key]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range slices.SortedFunc(maps.Keys(m), Key.Compare) {
		values = append(values, m[key])
	}
	return values
}

// batch merges the chunks of one update.
type batch struct {
	snapshot bool
	changed  map[Key]*kubevitalsv1.Health
	removed  map[Key]*kubevitalsv1.ObjectRef
}

func (b *batch) add(msg *kubevitalsv1.WatchHealthResponse) {
	if msg.GetSnapshot() || b.changed == nil {
		*b = batch{msg.GetSnapshot(), map[Key]*kubevitalsv1.Health{}, map[Key]*kubevitalsv1.ObjectRef{}}
	}
	for _, ref := range msg.GetRemoved() {
		delete(b.changed, KeyOf(ref))
		if !b.snapshot {
			b.removed[KeyOf(ref)] = ref
		}
	}
	for _, h := range msg.GetChanged() {
		delete(b.removed, KeyOf(h.GetRef()))
		b.changed[KeyOf(h.GetRef())] = h
	}
}

func (b *batch) take() Update {
	update := Update{Snapshot: b.snapshot, Removed: sortedValues(b.removed), Changed: sortedValues(b.changed)}
	*b = batch{}
	return update
}
