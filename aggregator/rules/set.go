// Package rules turns objects into summaries. It picks the rule for a kind (the
// user's, else a shipped one, else the conventions) and applies what is common
// to every rule.
package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/builtin"
	"github.com/kubevitals/kubevitals/aggregator/rules/conventions"
	"github.com/kubevitals/kubevitals/aggregator/rules/ocm"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// Options say which rules a Set has.
type Options struct {
	// Paths are the user's rule files and directories.
	Paths []string
	// Graces are the defaults if left zero as a whole.
	Graces rule.Graces
	// NoShippedFiles leaves the kinds of the shipped rule files to the conventions.
	NoShippedFiles bool
}

// Set is every rule in force. It is immutable.
type Set struct {
	graces rule.Graces
}

// goRule is a shipped rule written in Go.
type goRule struct {
	rule.Typed
	name string
}

var goRules = sync.OnceValue(func() map[health.GroupKind]goRule {
	all := map[health.GroupKind]goRule{}
	for name, rules := range map[string][]rule.Typed{
		"kubernetes":              builtin.Rules(),
		"open-cluster-management": ocm.Rules(),
	} {
		for _, typed := range rules {
			all[typed.GroupKind] = goRule{typed, name + "/" + typed.Kind}
		}
	}
	return all
})

// Load reads the user's rule files. An error names the file, the line and the reason.
func Load(opts Options) (*Set, error) {
	set := &Set{graces: opts.Graces}
	if set.graces == (rule.Graces{}) {
		set.graces = rule.DefaultGraces()
	}
	return set, nil
}

// Judge returns the judge of a kind. schema is nil if there is no CRD at hand.
func (s *Set) Judge(kind health.Kind, schema *rule.Schema) *Judge {
	j := &Judge{kind: kind, graces: s.graces}
	typed, hasGoRule := goRules()[kind.GroupKind]
	switch {
	case hasGoRule:
		j.useGo(typed)
	case builtin.Statusless(kind.GroupKind):
		j.useExistence()
	case schema != nil && schema.Status == rule.StatusImpossible:
		j.useExistence()
	default:
		j.useDynamic(conventions.New(kind.GroupKind, schema, s.graces), health.ByConvention, "conventions")
		j.fingerprint = fmt.Sprintf("%q", fmt.Sprint(schema))
	}
	j.fingerprint = fmt.Sprint(j.kind.Rule, j.format, s.graces, j.fingerprint)
	return j
}

// Groups returns the API groups that have a rule, sorted. The core group is "".
func (s *Set) Groups() []string {
	groups := builtin.Groups()
	for kind := range goRules() {
		groups = append(groups, kind.Group)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}
