package informers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
)

// rig is a Set between a fake API server and a real graph. It runs on
// synctest's clock, so waits cost nothing and a leaked goroutine fails the test.
type rig struct {
	*testing.T
	api   *fakeapi.Server
	graph *aggregator.Graph
	set   *Set
	// streams is whether the server grants streaming lists.
	streams bool
	// unwatched leaves the graph without a reader, so that reads may doze.
	unwatched bool

	mu       sync.Mutex
	faults   map[string]http.HandlerFunc // by the last element of the path, or "*"
	requests []request
	conns    []net.Conn
	killed   bool
	dials    atomic.Int64
}

type request struct {
	at         time.Time
	path, verb string // "list", "stream" or "watch"
}

// onBothPaths runs a test with streaming lists and without.
func onBothPaths(t *testing.T, test func(*rig)) {
	t.Run("stream", func(t *testing.T) { inRig(t, test) })
	t.Run("list", func(t *testing.T) { inRig(t, func(r *rig) { r.streams = false; test(r) }) })
}

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		test(&rig{T: t, api: fakeapi.New(), streams: true, faults: map[string]http.HandlerFunc{}})
	})
}

func (r *rig) start(opts Options) {
	ctx, cancel := context.WithCancel(r.Context())
	config, waitAPI := fakeapi.Serve(ctx, r)
	dial := config.Dial
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		r.mu.Lock()
		r.dials.Add(1)
		killed := r.killed
		r.mu.Unlock()
		if killed {
			return nil, errors.New("connection refused")
		}
		conn, err := dial(ctx, network, address)
		if err == nil {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.conns = append(r.conns, conn)
		}
		return conn, err
	}
	opts.Cluster, opts.Config = "test", config
	if opts.Rules == nil {
		opts.Rules = loadRules(r, rules.Options{})
	}
	r.graph = aggregator.New(aggregator.Options{Clusters: []string{"test"}})
	var err error
	if r.set, err = New(opts, r.graph.Cluster("test")); err != nil {
		r.Fatal(err)
	}
	if !r.unwatched {
		_, _ = r.graph.Subscribe(aggregator.Filter{}, "") // only a token can be bad
	}
	var running sync.WaitGroup
	r.Cleanup(func() { cancel(); running.Wait(); waitAPI() })
	running.Go(func() { r.graph.Run(ctx) })
	running.Go(func() { _ = r.set.Run(ctx) })
	synctest.Wait()
}

func loadRules(t testing.TB, opts rules.Options) *rules.Set {
	set, err := rules.Load(opts)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func (r *rig) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	verb := verbOf(req)
	r.mu.Lock()
	r.requests = append(r.requests, request{time.Now(), req.URL.Path, verb})
	fault := r.faults["*"]
	if fault == nil {
		fault = r.faults[path.Base(req.URL.Path)]
	}
	r.mu.Unlock()
	switch {
	case fault != nil:
		fault(w, req)
	case verb == "stream" && !r.streams:
		fakeapi.Refuse(w, http.StatusUnprocessableEntity, "sendInitialEvents is forbidden")
	default:
		r.api.ServeHTTP(w, req)
	}
}

func verbOf(req *http.Request) string {
	switch query := req.URL.Query(); {
	case query.Has("sendInitialEvents"):
		return "stream"
	case query.Has("watch"):
		return "watch"
	}
	return "list"
}

// fault makes new requests for a resource go to a handler, or with nil work again.
func (r *rig) fault(resource string, handler http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.faults[resource] = handler
}

func refuse(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fakeapi.Refuse(w, code, fmt.Sprint("refused with ", code))
	}
}

func hang(_ http.ResponseWriter, req *http.Request) {
	_, _ = io.Copy(io.Discard, req.Body) // or the server would not see the client leave
	<-req.Context().Done()
}

// cut breaks every connection. While killed, no new one can be made.
func (r *rig) cut(killed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		conn.Close()
	}
	r.conns, r.killed = nil, killed
}

func (r *rig) revive() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.killed = false
}

// asked returns the requests made for a resource, of the given verbs or of any.
func (r *rig) asked(resource string, verbs ...string) []request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.requests), func(q request) bool {
		return path.Base(q.path) != resource || len(verbs) > 0 && !slices.Contains(verbs, q.verb)
	})
}

func (r *rig) lists(resource string) int {
	if r.streams {
		return len(r.asked(resource, "stream"))
	}
	return len(r.asked(resource, "list"))
}

func (r *rig) after(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) phases() map[string]health.Phase {
	phases := map[string]health.Phase{}
	for _, h := range r.graph.List(aggregator.Filter{All: true}) {
		if h.Summary.Kind.GroupKind != crdKind {
			phases[h.Summary.Name] = h.Phase
		}
	}
	return phases
}

// want checks that the graph is ready and holds just these objects, CRDs aside.
func (r *rig) want(phases map[string]health.Phase) {
	r.Helper()
	synctest.Wait()
	if got := r.phases(); !r.graph.Ready() || fmt.Sprint(got) != fmt.Sprint(phases) {
		r.Fatalf("ready is %t, with %v; want %v", r.graph.Ready(), got, phases)
	}
}

// coverage finds a kind by its GroupKind's string.
func (r *rig) coverage(kind string) (aggregator.KindCoverage, bool) {
	synctest.Wait()
	for _, k := range r.graph.Coverage()[0].Kinds {
		if k.Kind.String() == kind {
			return k, true
		}
	}
	return aggregator.KindCoverage{}, false
}

func (r *rig) wantState(kind string, state aggregator.SourceState) aggregator.KindCoverage {
	r.Helper()
	got, ok := r.coverage(kind)
	if !ok || got.State != state {
		r.Fatalf("the coverage of %s is %+v (listed: %t), want state %v", kind, got.Freshness, ok, state)
	}
	return got
}

func (r *rig) wantUnwatched(kinds ...string) {
	r.Helper()
	for _, kind := range kinds {
		if got, ok := r.coverage(kind); ok {
			r.Fatalf("%s is in the coverage: %+v", kind, got.Freshness)
		}
	}
}

func pod(name string, phase corev1.PodPhase) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name},
		Spec:       corev1.PodSpec{NodeName: "node"},
		Status:     corev1.PodStatus{Phase: phase, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
	}
}

var widgets = schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}

// widget has no status if ready is empty.
func widget(name, ready string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"namespace": "shop", "name": name}}}
	object.SetGroupVersionKind(widgets)
	if ready != "" {
		object.Object["status"] = map[string]any{"conditions": []any{map[string]any{"type": "Ready", "status": ready}}}
	}
	return object
}

type phases = map[string]health.Phase
