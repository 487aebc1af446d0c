package aggregator

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

const start health.Time = 1_800_000_000

func kindOf(group, name string, namespaced bool) *health.Kind {
	return &health.Kind{
		GroupKind: health.GroupKind{Group: group, Kind: name}, Version: "v1", Resource: strings.ToLower(name) + "s", Namespaced: namespaced,
	}
}

var (
	pods     = kindOf("", "Pod", true)
	sets     = kindOf("apps", "ReplicaSet", true)
	apps     = kindOf("example.com", "App", true)
	fleets   = kindOf("example.com", "Fleet", false)
	allKinds = []*health.Kind{pods, sets, apps, fleets}
)

func stage(phase health.Phase, since health.Time) health.Stage {
	return health.Stage{Verdict: unique.Make(health.Verdict{Phase: phase, Reason: "Is" + phase.String()}), Since: since}
}

// object returns a summary in namespace "a" whose UID is its name.
func object(kind *health.Kind, name string, phase health.Phase, owners ...string) *health.Summary {
	s := &health.Summary{
		Ref:   health.Ref{Scope: health.Scope{Kind: kind, Namespace: "a"}, Name: name, UID: name},
		Stage: stage(phase, start-100), Created: start - 100, Traits: health.HasStatus,
	}
	if !kind.Namespaced {
		s.Namespace = ""
	}
	if kind == pods {
		s.Traits |= health.Replica
	}
	var references []health.Owner
	for _, owner := range owners {
		references = append(references, health.Owner{UID: owner})
	}
	s.Owners = health.NewOwners(references...)
	return s
}

func withPolicy(s *health.Summary, policy health.Policy) *health.Summary {
	s.Extra = &health.Extra{Policy: policy}
	return s
}

// world is a synced graph with a clock that tests move.
type world struct {
	*Graph
	*Cluster
	tb   testing.TB
	time health.Time
}

func newWorld(tb testing.TB, summaries ...*health.Summary) *world {
	w := &world{tb: tb, time: start}
	w.Graph = New(Options{Clusters: []string{""}, Now: func() time.Time { return w.time.Std() }})
	w.Cluster = w.Graph.Cluster("")
	for _, kind := range allKinds {
		w.Replace(health.Scope{Kind: kind}, nil)
	}
	for _, s := range summaries {
		w.Put(s)
	}
	w.Synced()
	return w
}

func (w *world) pass(d time.Duration) {
	w.time = w.time.Add(d)
	w.Advance()
}

func (w *world) get(name string) *Health {
	w.tb.Helper()
	found := w.List(Filter{Names: []string{name}, All: true})
	if len(found) != 1 {
		w.tb.Fatalf("found %d objects named %s", len(found), name)
	}
	return found[0]
}

// want checks an answer in the form of brief.
func (w *world) want(name, want string) {
	w.tb.Helper()
	if got := brief(w.get(name)); got != want {
		w.tb.Errorf("%s is %q, want %q", name, got, want)
	}
}

// brief is "phase ResourcesHealthy cause:phase...".
func brief(h *Health) string {
	words := []string{h.Phase.String(), h.ResourcesHealthy.String()}
	causes, _ := h.Causes()
	for _, cause := range causes {
		words = append(words, fmt.Sprintf("%s:%s", cause.Name, cause.Phase))
	}
	return strings.Join(words, " ")
}

// describe is everything in an answer but its times.
func describe(h *Health) string {
	causes, total := h.Causes()
	text := fmt.Sprint(h.Summary.Ref, " ", h.Summary.UID, " ", brief(h), total, h.Own(), h.Top, h.Stale, h.Relayed, h.Queued, h.Owners())
	for _, cause := range causes {
		text += fmt.Sprint(cause.Ref, cause.Verdict())
	}
	for _, count := range h.Counts() {
		text += fmt.Sprint(count.Kind.Kind, count.Namespace, count.Phases)
	}
	for _, scope := range h.rolled().foreign {
		text += scope.Kind.Kind + scope.Namespace
	}
	return text
}

func stateOf(phase health.Phase, state string) health.Stage {
	return health.Stage{Verdict: unique.Make(health.Verdict{Phase: phase, State: state})}
}
