package aggregator

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Filter selects objects. Fields combine with AND, and the values of one with
// OR. The zero Filter selects every top owner.
type Filter struct {
	Clusters, Namespaces, Names []string
	// Kinds are names as health.Kind.Is reads them.
	Kinds    []string
	Selector labels.Selector
	Phases   []health.Phase
	// All selects among all objects, not only top owners.
	All bool
}

// facets are what a filter sees of an answer that can change. The zero value is no answer.
type facets struct {
	labels health.Labels
	phase  health.Phase
	top    bool
}

func facetsOf(h *Health) facets {
	if h == nil {
		return facets{}
	}
	return facets{h.Summary.Labels, h.Phase, h.Top}
}

// Matches reports whether the filter selects h.
func (f *Filter) Matches(h *Health) bool {
	return f.matchesRef(h.Summary.Ref) && f.matchesFacets(facetsOf(h))
}

// MatchesScope reports whether the filter could select an object of a scope.
func (f *Filter) MatchesScope(scope health.Scope) bool {
	return allows(f.Clusters, scope.Kind.Cluster) && allows(f.Namespaces, scope.Namespace) &&
		(len(f.Kinds) == 0 || slices.ContainsFunc(f.Kinds, scope.Kind.Is))
}

func (f *Filter) matchesRef(ref health.Ref) bool {
	return allows(f.Names, ref.Name) && f.MatchesScope(ref.Scope)
}

func (f *Filter) matchesFacets(facets facets) bool {
	return facets.phase != 0 && (f.All || facets.top) && allows(f.Phases, facets.phase) &&
		(f.Selector == nil || f.Selector.Matches(facets.labels))
}

func allows[T comparable](values []T, value T) bool {
	return len(values) == 0 || slices.Contains(values, value)
}

// key is equal for equal filters.
func (f *Filter) key() string {
	var key strings.Builder
	for _, values := range [][]string{f.Clusters, f.Namespaces, f.Names, f.Kinds} {
		for _, value := range values {
			key.WriteString(value + "\x00")
		}
		key.WriteByte(1)
	}
	for _, phase := range f.Phases {
		key.WriteString(phase.String())
	}
	if f.All {
		key.WriteByte(2)
	}
	if f.Selector != nil {
		key.WriteString("\x01" + f.Selector.String())
	}
	return key.String()
}
