package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
)

// The reasons for which a target is Unknown.
const (
	reasonStale   = "Stale"
	reasonMissing = "Missing"
	reasonHidden  = "Hidden"
)

// standIn is an Unknown target in the place of some that cannot be seen.
func (t *Tracker) standIn(place spec.Pattern, kind, reason, message string) Target {
	if t.spec.GroupByCluster {
		place.Group = cmp.Or(place.Group, place.Cluster)
	}
	target := Target{place: place, Reason: reason, Message: message}
	target.Name = strings.Join([]string{cmp.Or(place.Cluster, "*"), cmp.Or(place.Namespace, "*"), cmp.Or(kind, "*"), cmp.Or(place.Name, "*")}, "/")
	target.Group, target.Blind = place.Group, true
	if place.Group == "" {
		target.GroupIndex = rollout.AnyGroup
	}
	return target
}

// standIns makes up for all that the reader's targets may be short of.
func (t *Tracker) standIns(targets []Target, visible func(health.Scope) bool) []Target {
	var standIns []Target
	hidden, lostClusters := false, map[string]bool{}
	for _, s := range t.sources {
		switch cluster := s.Kind.Cluster; {
		case s.hidden(&t.filter, visible):
			hidden = true
		// A source that has given targets was listed whole, so they speak for it.
		case s.trouble != "" && !lostClusters[cluster] && !t.hasTargetIn(s):
			lostClusters[cluster] = s.Kind.GroupKind == health.GroupKind{}
			standIns = append(standIns, t.standIn(spec.Pattern{Cluster: cluster, Namespace: s.Namespace}, s.Kind.Kind, reasonStale, s.trouble))
		}
	}
	switch {
	case hidden:
		return append(standIns, t.standIn(spec.Pattern{}, "", reasonHidden, "the filter reaches kinds, namespaces or clusters that you may not list"))
	case t.overflow:
		return append(standIns, t.standIn(spec.Pattern{}, "", "TooManyTargets", fmt.Sprintf("the filter selects more than %d objects", MaxTargets)))
	}
	for _, word := range t.filter.Kinds {
		if !slices.ContainsFunc(t.sources, func(s source) bool { return s.Kind.Is(word) }) {
			standIns = append(standIns, t.standIn(spec.Pattern{}, word, reasonMissing, "no kind by that name is watched"))
		}
	}
	if len(targets)+len(standIns) == 0 {
		return []Target{t.standIn(spec.Pattern{}, "", reasonMissing, "the filter selects nothing")}
	}
	expected := newPatterns(t.expected())
	for _, target := range slices.Concat(targets, standIns) {
		expected.match(target.place)
	}
	for _, p := range expected.unmatched() {
		if !lostClusters[p.Cluster] {
			standIns = append(standIns, t.standIn(p, "", reasonMissing, "no target has "+describe(p)))
		}
	}
	return standIns
}

func (t *Tracker) hasTargetIn(s source) bool {
	for id, r := range t.records {
		if !r.missing && s.holds(id) {
			return true
		}
	}
	return false
}

// expected lists all that the spec names, since whoever named it expects a target there.
func (t *Tracker) expected() []spec.Pattern {
	patterns := slices.Clone(t.spec.Expect)
	for _, cluster := range t.filter.Clusters {
		patterns = append(patterns, spec.Pattern{Cluster: cluster})
	}
	for _, namespace := range t.filter.Namespaces {
		patterns = append(patterns, spec.Pattern{Namespace: namespace})
	}
	for _, name := range t.filter.Names {
		patterns = append(patterns, spec.Pattern{Name: name})
	}
	for _, group := range t.spec.Groups {
		patterns = append(patterns, spec.Pattern{Group: group})
	}
	for _, ref := range t.strategy.Mandatory {
		if ref.Name != "" {
			patterns = append(patterns, spec.Pattern{Group: ref.Name})
		}
	}
	return patterns
}

func describe(p spec.Pattern) string {
	var parts []string
	for _, field := range [][2]string{{"cluster", p.Cluster}, {"namespace", p.Namespace}, {"name", p.Name}, {"group", p.Group}} {
		if field[1] != "" {
			parts = append(parts, fmt.Sprintf("%s %q", field[0], field[1]))
		}
	}
	return strings.Join(parts, " and ")
}

// patterns matches a place against many patterns with one look-up for each
// combination of fields that they use.
type patterns struct {
	list    []spec.Pattern
	shapes  [][4]bool
	matched map[spec.Pattern]bool
}

func newPatterns(list []spec.Pattern) *patterns {
	ps := &patterns{matched: map[spec.Pattern]bool{}}
	for _, p := range list {
		if _, repeated := ps.matched[p]; !repeated {
			ps.list, ps.matched[p] = append(ps.list, p), false
		}
		if shape := [4]bool{p.Cluster != "", p.Namespace != "", p.Name != "", p.Group != ""}; !slices.Contains(ps.shapes, shape) {
			ps.shapes = append(ps.shapes, shape)
		}
	}
	return ps
}

// match reports whether any pattern matches place, and notes those that do.
func (ps *patterns) match(place spec.Pattern) (found bool) {
	for _, shape := range ps.shapes {
		p := place
		for i, field := range []*string{&p.Cluster, &p.Namespace, &p.Name, &p.Group} {
			if !shape[i] {
				*field = ""
			}
		}
		if _, listed := ps.matched[p]; listed {
			ps.matched[p], found = true, true
		}
	}
	return found
}

func (ps *patterns) unmatched() []spec.Pattern {
	return slices.DeleteFunc(slices.Clone(ps.list), func(p spec.Pattern) bool { return ps.matched[p] })
}
