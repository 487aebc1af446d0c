// Package rulefile reads rules written in YAML and CEL: the user's, and those
// shipped in the binary. docs/rules.md describes the format.
package rulefile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
	"github.com/kubevitals/kubevitals/internal/textfile"
)

// The limits on what a user's rules may ask for.
const (
	maxFiles      = 1000
	maxFileBytes  = 1 << 20
	maxFileNodes  = 100_000 // YAML values, counted again wherever an alias repeats them
	maxExprLength = 4096
	maxExprDepth  = 64
	maxCost       = 1_000_000 // all expressions together, for one object
)

// Set is an immutable collection of rules, safe for concurrent use.
type Set struct{ files []*file }

// file is parsed when a kind first needs it.
type file struct {
	// text is kept for a shipped file only, to tell cheaply whether it can match.
	text  string
	specs func() []*spec
}

// Load reads and fully checks the rules in paths. A directory stands for the
// .yaml, .yml and .json files directly in it. The error has a line for each bad
// file, in the form "file:line: reason".
func Load(paths []string) (*Set, error) {
	names, err := listFiles(paths)
	if err != nil {
		return nil, err
	}
	var all []*spec
	var faults []error
	for _, name := range names {
		data, err := textfile.Read(name, maxFileBytes)
		if err == nil {
			var specs []*spec
			specs, err = parseChecked(name, data)
			all = append(all, specs...)
		}
		faults = append(faults, err)
	}
	if err := errors.Join(append(faults, findDuplicate(all))...); err != nil {
		return nil, err
	}
	return &Set{files: []*file{{specs: func() []*spec { return all }}}}, nil
}

func parseChecked(name string, data []byte) ([]*spec, error) {
	// An export that failed must not pass for the wish to have no rules.
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, fmt.Errorf("%s:1: the file is empty; to have no rules, write rules: []", name)
	}
	specs, err := parse(name, filepath.Base(name), data)
	if err != nil {
		return nil, err
	}
	for _, s := range specs {
		if _, err := s.compiled(); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

// listFiles leaves out hidden entries: an editor's, and the copies that a
// mounted ConfigMap keeps behind its links.
func listFiles(paths []string) ([]string, error) {
	var names []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			names = append(names, filepath.Clean(path))
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			extension := strings.ToLower(filepath.Ext(entry.Name()))
			if !entry.IsDir() && entry.Name()[0] != '.' && slices.Contains([]string{".yaml", ".yml", ".json"}, extension) {
				names = append(names, filepath.Join(path, entry.Name()))
			}
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > maxFiles {
		return nil, fmt.Errorf("%d rule files, and the limit is %d", len(names), maxFiles)
	}
	return names, nil
}

// findDuplicate refuses two rules for the same thing, since neither could be said to win.
func findDuplicate(specs []*spec) error {
	seen := map[[4]string]*spec{}
	for _, s := range specs {
		for _, group := range s.groups {
			for _, kind := range s.kinds {
				key := [4]string{group, kind, s.version, strings.Join(s.columns, ",")}
				if first := seen[key]; first != nil && first != s {
					return s.fault(s.line, "%s already has a rule at %s:%d", health.GroupKind{Group: group, Kind: kind}, first.file, first.line)
				}
				seen[key] = s
			}
		}
	}
	return nil
}

// Groups lists the API groups that the rules name in full, sorted.
func (s *Set) Groups() []string {
	groups := map[string]bool{}
	for _, f := range s.files {
		for _, candidate := range f.specs() {
			for _, group := range candidate.groups {
				if !strings.HasPrefix(group, "*") {
					groups[group] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(groups))
}

// For returns the rule that fits kind most closely, or nil. A nil schema means
// that the kind's CRD is not at hand.
func (s *Set) For(kind health.Kind, schema *rule.Schema, graces rule.Graces) *Rule {
	patterns := groupPatterns(kind.Group)
	var best *spec
	var bestFit []int
	for _, f := range s.files {
		if !f.mayMatch(patterns) {
			continue
		}
		for _, candidate := range f.specs() {
			if fit := candidate.fit(&kind, patterns, schema); slices.Compare(fit, bestFit) > 0 {
				best, bestFit = candidate, fit
			}
		}
	}
	if best == nil {
		return nil
	}
	return newRule(best, kind, schema, graces)
}

// groupPatterns lists what a rule may write to name group, the closest first.
// A lone * stands for custom groups only.
func groupPatterns(group string) []string {
	patterns := []string{group}
	for i, c := range group {
		if c == '.' {
			patterns = append(patterns, "*"+group[i:])
		}
	}
	if len(patterns) > 1 && !strings.HasSuffix(group, ".k8s.io") {
		patterns = append(patterns, "*")
	}
	return patterns
}

// fit is nil if the rule is not for kind, and compares greater the closer it fits.
func (s *spec) fit(kind *health.Kind, patterns []string, schema *rule.Schema) []int {
	distance := slices.IndexFunc(patterns, func(p string) bool { return slices.Contains(s.groups, p) })
	named := slices.ContainsFunc(s.kinds, func(k string) bool { return strings.EqualFold(k, kind.Kind) })
	if distance < 0 || !named && !slices.Contains(s.kinds, "*") || !s.fitsColumns(schema) {
		return nil
	}
	fit := []int{0, -distance, 0, len(s.columns)}
	if named {
		fit[0] = 1
	}
	switch s.version {
	case kind.Version:
		fit[2] = 2
	case "":
		fit[2] = 1
	}
	return fit
}

// fitsColumns gives a rule that only adds edges the benefit of the doubt when
// the CRD is not at hand: on another kind, it finds no references.
func (s *spec) fitsColumns(schema *rule.Schema) bool {
	if len(s.columns) == 0 {
		return true
	}
	if schema == nil {
		return s.form == formNone
	}
	return slices.ContainsFunc(schema.Columns, func(column rule.Column) bool {
		return slices.ContainsFunc(s.columns, func(name string) bool { return strings.EqualFold(name, column.Name) })
	})
}

func (f *file) mayMatch(patterns []string) bool {
	if f.text == "" {
		return true
	}
	// No shipped file is for a group without a dot: those kinds are built in.
	return len(patterns) > 1 && slices.ContainsFunc(patterns, func(pattern string) bool {
		if pattern == "*" {
			pattern = `group: "*"`
		}
		return strings.Contains(f.text, pattern)
	})
}

// Shipped returns the rules built into the binary. A file is parsed, and a rule
// compiled, only when a kind that it may match appears.
func Shipped() *Set { return shipped() }

var shipped = sync.OnceValue(readShipped)
