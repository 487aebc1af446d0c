package harness

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// Recorder reads one WatchHealth stream, and never reconnects. It names objects
// "Kind/name", so filter by namespace where names repeat.
type Recorder struct {
	mu       sync.Mutex
	messages []*pb.WatchHealthResponse
	held     map[string]*pb.Health // by cluster and UID
	err      error
}

// Watch records a stream until the test ends. It returns once the stream is synced.
func (s *Service) Watch(t testing.TB, filter *pb.Filter) *Recorder {
	t.Helper()
	stream, err := s.Client.WatchHealth(s.Context(t), &pb.WatchHealthRequest{Filter: filter})
	Must(t, err)
	r, done := &Recorder{held: map[string]*pb.Health{}}, make(chan struct{})
	t.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		for r.record(stream.Recv()) {
		}
	}()
	r.await(t, func() error {
		if !slices.ContainsFunc(r.Messages(), (*pb.WatchHealthResponse).GetSynced) {
			return errors.New("not synced")
		}
		return nil
	})
	return r
}

func (r *Recorder) record(m *pb.WatchHealthResponse, err error) (open bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err = err; err != nil {
		return false
	}
	r.messages = append(r.messages, m)
	if m.GetSnapshot() {
		clear(r.held)
	}
	for _, ref := range m.GetRemoved() {
		delete(r.held, ref.GetCluster()+"/"+ref.GetUid())
	}
	for _, h := range m.GetChanged() {
		r.held[h.GetRef().GetCluster()+"/"+h.GetRef().GetUid()] = h
	}
	return true
}

// Messages returns all that has arrived.
func (r *Recorder) Messages() []*pb.WatchHealthResponse {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.messages)
}

// Err returns the error that ended the stream, or nil while it is open.
func (r *Recorder) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

// Held returns what a reader holds after applying every message, in no order.
func (r *Recorder) Held() []*pb.Health {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.held))
}

// Get returns the object as it is held, or nil.
func (r *Recorder) Get(object string) *pb.Health {
	for _, h := range r.Held() {
		if Name(h.GetRef()) == object {
			return h
		}
	}
	return nil
}

// Phases returns the phases that an object was seen to go through.
func (r *Recorder) Phases(object string) []pb.Phase {
	var phases []pb.Phase
	for _, m := range r.Messages() {
		for _, h := range m.GetChanged() {
			if Name(h.GetRef()) == object {
				phases = append(phases, h.GetPhase())
			}
		}
	}
	return slices.Compact(phases)
}

// Wait waits until check accepts the object, which is nil while it is not held.
func (r *Recorder) Wait(t testing.TB, object string, check func(*pb.Health) bool) (health *pb.Health) {
	t.Helper()
	r.await(t, func() error {
		if health = r.Get(object); !check(health) {
			return fmt.Errorf("%s is %v, after %v", object, health, r.Phases(object))
		}
		return nil
	})
	return health
}

// WaitPhase waits until an object is held with a phase.
func (r *Recorder) WaitPhase(t testing.TB, object string, phase pb.Phase) *pb.Health {
	t.Helper()
	return r.Wait(t, object, func(h *pb.Health) bool { return h.GetPhase() == phase })
}

// WaitRemoved waits until an object is not held.
func (r *Recorder) WaitRemoved(t testing.TB, object string) {
	t.Helper()
	r.Wait(t, object, func(h *pb.Health) bool { return h == nil })
}

// await is Eventually, but gives up once the stream has ended.
func (r *Recorder) await(t testing.TB, check func() error) {
	t.Helper()
	Eventually(t, func() error {
		ended := r.Err()
		err := check()
		if err != nil && ended != nil {
			t.Fatalf("%v, and the stream has ended: %v", err, ended)
		}
		return err
	})
}

// Name returns "Kind/name".
func Name(ref *pb.ObjectRef) string { return ref.GetKind() + "/" + ref.GetName() }
