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
	"github.com/kubevitals/kubevitals/aggregator/rules/rulefile"
	"github.com/kubevitals/kubevitals/aggregator/rules/systems"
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
	// user and shipped are nil if there are none.
	user, shipped *rulefile.Set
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
		"argocd-operator":         systems.ArgoCD(),
		"cartographer":            systems.Cartographer(),
		"flink":                   systems.Flink(),
		"kueue":                   systems.Kueue(),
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
	if !opts.NoShippedFiles {
		set.shipped = rulefile.Shipped()
	}
	if len(opts.Paths) > 0 {
		var err error
		if set.user, err = rulefile.Load(opts.Paths); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Judge returns the judge of a kind. schema is nil if there is no CRD at hand.
func (s *Set) Judge(kind health.Kind, schema *rule.Schema) *Judge {
	j := &Judge{kind: kind, graces: s.graces}
	user := s.find(s.user, kind, schema)
	if user != nil && !user.OnlyAmends() {
		j.useFile(user)
	} else {
		s.useShipped(j, schema)
		if user != nil {
			j.amendBy(user)
		}
	}
	j.fingerprint += fmt.Sprintf(" %s %d %v %#v", j.kind.Rule, j.format, s.graces, schema)
	return j
}

func (s *Set) useShipped(j *Judge, schema *rule.Schema) {
	kind := j.kind.GroupKind
	if typed, found := goRules()[kind]; found {
		j.useGo(typed)
	} else if builtin.Statusless(kind) || systems.Statusless(kind) {
		j.useExistence()
	} else if file := s.find(s.shipped, j.kind, schema); file != nil {
		j.useFile(file)
	} else if schema != nil && schema.Status == rule.StatusImpossible {
		j.useExistence()
	} else {
		j.useDynamic(conventions.New(kind, schema, s.graces), health.ByConvention, byConventions)
	}
}

func (s *Set) find(files *rulefile.Set, kind health.Kind, schema *rule.Schema) *rulefile.Rule {
	if files == nil {
		return nil
	}
	return files.For(kind, schema, s.graces)
}

// Groups returns the API groups that have a rule, sorted. The core group is "".
func (s *Set) Groups() []string {
	groups := builtin.Groups()
	for kind := range goRules() {
		groups = append(groups, kind.Group)
	}
	for _, files := range []*rulefile.Set{s.user, s.shipped} {
		if files != nil {
			groups = append(groups, files.Groups()...)
		}
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}
