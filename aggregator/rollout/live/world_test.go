package live

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
)

// world is a graph of two clusters, east and west, on a clock that a test moves.
type world struct {
	*testing.T
	graph    *aggregator.Graph
	registry *Registry
	tracker  *Tracker
	now      time.Time
	kinds    map[string]*health.Kind
	objects  map[string]*health.Summary
	visible  func(health.Scope) bool
}

// newWorld syncs every cluster but the one that is down.
func newWorld(t *testing.T, down string) *world {
	w := &world{
		T: t, now: time.Date(2027, 3, 9, 14, 0, 0, 0, time.UTC), kinds: map[string]*health.Kind{}, objects: map[string]*health.Summary{},
		visible: func(health.Scope) bool { return true },
	}
	w.graph = aggregator.New(aggregator.Options{Clusters: []string{"east", "west"}, Now: func() time.Time { return w.now }})
	for _, name := range []string{"east", "west"} {
		w.kinds[name] = &health.Kind{Cluster: name, GroupKind: health.GroupKind{Group: "apps", Kind: "Deployment"}, Resource: "deployments", Namespaced: true}
		if name == down {
			w.graph.Cluster(name).SetDown("connection refused")
		} else {
			w.sync(name)
		}
	}
	var err error
	if w.registry, err = NewRegistry(w.graph, nil); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) sync(cluster string) {
	w.setSource(cluster, aggregator.Live)
	w.graph.Cluster(cluster).SetDown("")
	w.graph.Cluster(cluster).Synced()
}

func (w *world) setSource(cluster string, state aggregator.SourceState) {
	w.graph.Cluster(cluster).SetSource(health.Scope{Kind: w.kinds[cluster]}, state, "")
}

func (w *world) spec(text string) *spec.Rollout {
	w.Helper()
	if !strings.Contains(text, "filter:") {
		text += "\nfilter: {kinds: [Deployment]}"
	}
	if !strings.Contains(text, "revision:") {
		text += "\nrevision: {label: version, value: v2}"
	}
	s, err := spec.ParseRollout([]byte(text))
	if err != nil {
		w.Fatal(err)
	}
	return s
}

func (w *world) follow(text string) {
	w.Helper()
	tracker, release, err := w.registry.Follow("", w.spec(text))
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(release)
	w.tracker = tracker
	w.registry.look()
}

// put writes the Deployment "cluster/namespace", whose ring is its namespace up to
// a dash. By its own timestamps it has been in its phase for days.
func (w *world) put(where, version string, phase health.Phase, edits ...func(*health.Summary)) {
	cluster, namespace, _ := strings.Cut(where, "/")
	ring, _, _ := strings.Cut(namespace, "-")
	longAgo := health.TimeOf(w.now.Add(-72 * time.Hour))
	s := &health.Summary{
		Ref:        health.Ref{Scope: health.Scope{Kind: w.kinds[cluster], Namespace: namespace}, Name: "shop", UID: where},
		Labels:     health.NewLabels([]health.Label{{Key: "ring", Value: ring}, {Key: "version", Value: version}}),
		Generation: 1, ObservedGeneration: 1, Created: longAgo, Traits: health.HasStatus,
		Stage: health.Stage{Verdict: unique.Make(health.Verdict{Phase: phase, Reason: "Because"}), Since: longAgo},
	}
	for _, edit := range edits {
		edit(s)
	}
	w.objects[where] = s
	w.graph.Cluster(cluster).Put(s)
}

func (w *world) remove(where string) {
	w.graph.Cluster(w.objects[where].Kind.Cluster).Delete(w.objects[where])
}

// pass lets the registry look, as it does by itself, and then moves the clock.
func (w *world) pass(d time.Duration) {
	w.registry.look()
	w.now = w.now.Add(d)
	w.graph.Advance()
}

// want checks the state, and each target in order as "namespace=word", or for a stand-in "name=reason".
func (w *world) want(state State, targets string) *Answer {
	w.Helper()
	a := w.tracker.Answer(w.visible)
	var got []string
	for _, target := range a.Targets {
		name, word := target.Ref.Namespace, target.Standing.Status.String()
		switch {
		case target.Ref.Kind == nil:
			name, word = target.Name, target.Reason
		case target.Standing.MayStart:
			word = "start"
		case target.Standing.Soaking:
			word = fmt.Sprint("soak ", target.Standing.Until.Sub(w.now))
		}
		got = append(got, name+"="+word)
	}
	if joined := strings.Join(got, ", "); joined != targets || a.State != state {
		w.Fatalf("got state %d: %s\nwant state %d: %s", a.State, joined, state, targets)
	}
	return a
}
