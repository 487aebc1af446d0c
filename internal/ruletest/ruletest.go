// Package ruletest checks rules against saved objects. The wanted answers are
// comments in the same file, so it stays good input for eval and kubectl:
//
//	# now: 2026-06-01T12:00:00Z
//	# want: Certificate/web/tls phase=Degraded reason=Failed
package ruletest

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/informers/files"
	"github.com/kubevitals/kubevitals/internal/textfile"
)

const maxFileBytes = 64 << 20

// Report is the outcome of a run.
type Report struct {
	// Wants counts the want lines, and Held those that held in every field.
	Wants, Held int
	// Failures has a line for each field that did not hold, as "file:line: what".
	Failures []string
}

// Run checks each file as a cluster of its own. A directory stands for the YAML
// files under it. Wants with no "# now:" above them are checked at now. The
// error names the files that could not be checked; the report covers the rest.
func Run(set *rules.Set, paths []string, now time.Time) (Report, error) {
	var report Report
	var faults []error
	for _, root := range paths {
		found := false
		faults = append(faults, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch hidden := path != root && strings.HasPrefix(filepath.Base(path), "."); {
			case err != nil:
				return err
			case hidden && entry.IsDir():
				return filepath.SkipDir
			case !hidden && !entry.IsDir() && (path == root || slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))):
				found = true
				faults = append(faults, report.checkFile(set, path, now))
			}
			return nil
		}))
		if !found && faults[len(faults)-1] == nil {
			faults = append(faults, fmt.Errorf("%s: no YAML files", root))
		}
	}
	return report, errors.Join(faults...)
}

func (r *Report) checkFile(set *rules.Set, path string, now time.Time) error {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return err
	}
	wants, err := parseWants(string(text), now)
	if err != nil {
		return fmt.Errorf("%s:%w", path, err)
	}
	if len(wants) == 0 {
		return fmt.Errorf("%s: no %q line, so there is nothing to check", path, "# want:")
	}
	summaries, err := files.Read([]string{path}, nil, set)
	if err != nil {
		return err
	}
	var graph *aggregator.Graph
	for i, w := range wants {
		if i == 0 || !w.now.Equal(wants[i-1].now) {
			graph = aggregator.Evaluate(summaries, w.now)
		}
		failures := w.check(graph)
		if r.Wants++; len(failures) == 0 {
			r.Held++
		}
		for _, failure := range failures {
			r.Failures = append(r.Failures, fmt.Sprintf("%s:%d: %q: %s", path, w.line, w.object, failure))
		}
	}
	return nil
}

func (w *want) check(graph *aggregator.Graph) (failures []string) {
	name := w.object[strings.LastIndexByte(w.object, '/')+1:]
	found := slices.DeleteFunc(graph.List(aggregator.Filter{All: true, Names: []string{name}}), func(h *aggregator.Health) bool {
		return !names(w.object, h.Summary.Ref)
	})
	switch {
	case len(found) == 0:
		return []string{"the file has no such object"}
	case len(found) > 1:
		return []string{"several objects go by that; write Kind.group/namespace/name"}
	}
	h := found[0]
	for _, f := range w.fields {
		got, holds := checks[f.name](h, f.value)
		if !holds {
			own := h.Own()
			failures = append(failures, fmt.Sprintf("%s is %q, want %q (rule %q says %s, %q: %q)", f.name, got, f.value, own.Rule, own.Phase, own.Reason, own.Message))
		}
	}
	return failures
}

// names reports whether Kind/name or Kind/namespace/name stands for ref.
func names(text string, ref health.Ref) bool {
	parts := strings.Split(text, "/")
	return ref.Kind.Is(parts[0]) && parts[len(parts)-1] == ref.Name && (len(parts) == 2 || len(parts) == 3 && parts[1] == ref.Namespace)
}

// check returns what an answer has in one field, and whether that is as wanted.
type check func(h *aggregator.Health, wanted string) (got string, holds bool)

var checks = map[string]check{
	"phase":            word(func(h *aggregator.Health) string { return h.Phase.String() }),
	"state":            word(func(h *aggregator.Health) string { return h.Own().State }),
	"reason":           word(func(h *aggregator.Health) string { return h.Own().Reason }),
	"rule":             word(func(h *aggregator.Health) string { return h.Own().Rule }),
	"healthy":          word(func(h *aggregator.Health) string { return h.Phase.Healthy().String() }),
	"resourcesHealthy": word(func(h *aggregator.Health) string { return h.ResourcesHealthy.String() }),
	"own":              word(func(h *aggregator.Health) string { return h.Own().Phase.String() }),
	"message": func(h *aggregator.Health, wanted string) (string, bool) {
		got := h.Own().Message
		return got, strings.Contains(got, wanted) && (wanted != "" || got == "")
	},
	"cause": func(h *aggregator.Health, wanted string) (string, bool) {
		causes, _ := h.Causes()
		if len(causes) == 0 {
			return "", wanted == ""
		}
		return causes[0].String(), slices.ContainsFunc(strings.Split(wanted, "|"), func(text string) bool { return names(text, causes[0].Ref) })
	},
}

// word compares in any letter case, with | between alternatives.
func word(read func(*aggregator.Health) string) check {
	return func(h *aggregator.Health, wanted string) (string, bool) {
		got := read(h)
		return got, slices.ContainsFunc(strings.Split(wanted, "|"), func(word string) bool { return strings.EqualFold(word, got) })
	}
}
