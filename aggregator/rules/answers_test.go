package rules_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/informers/files"
)

func TestGraphs(t *testing.T) {
	paths, err := filepath.Glob("testdata/graphs/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatal("no graphs", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			header := map[string][]string{}
			for _, line := range regexp.MustCompile(`(?m)^# (\w+): (.+)`).FindAllStringSubmatch(string(text), -1) {
				header[line[1]] = append(header[line[1]], line[2])
			}
			now, err := time.Parse(time.RFC3339, header["now"][0])
			if err != nil {
				t.Fatal(err)
			}
			check(t, text, now, header["want"], func(r health.Ref) string { return r.Kind.Kind + "/" + r.Namespace + "/" + r.Name })
		})
	}
}

func TestScenarios(t *testing.T) {
	for _, scenario := range rules.ReadScenarios(t) {
		t.Run(scenario.About, func(t *testing.T) {
			var text bytes.Buffer
			for _, object := range scenario.Objects {
				if err := json.NewEncoder(&text).Encode(object); err != nil {
					t.Fatal(err)
				}
			}
			check(t, text.Bytes(), rules.ScenarioTime, scenario.Want, func(r health.Ref) string { return r.Kind.Kind + "/" + r.Name })
		})
	}
}

// check holds the answers for some objects to lines of the form "OBJECT field=value|value ...".
// The value of message is a word that it must contain.
func check(t *testing.T, objects []byte, now time.Time, wants []string, name func(health.Ref) string) {
	set, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	summaries, err := files.Read([]string{"-"}, bytes.NewReader(objects), set)
	if err != nil || len(wants) == 0 {
		t.Fatal("nothing to check", err)
	}
	answers := map[string]*aggregator.Health{}
	for _, h := range aggregator.Evaluate(summaries, now).List(aggregator.Filter{All: true}) {
		answers[name(h.Summary.Ref)] = h
	}
	for _, want := range wants {
		words := strings.Fields(want)
		h := answers[words[0]]
		if h == nil {
			t.Fatalf("there is no answer for %s", words[0])
		}
		own := h.Own()
		got := map[string]string{
			"phase": h.Phase.String(), "healthy": h.Phase.Healthy().String(), "resourcesHealthy": h.ResourcesHealthy.String(),
			"own": own.Phase.Healthy().String(), "state": own.State, "reason": own.Reason, "message": own.Message,
			"top": strconv.FormatBool(h.Top), "queued": strconv.FormatBool(h.Queued),
		}
		if causes, _ := h.Causes(); len(causes) > 0 {
			got["cause"], got["causePhase"], got["node"] = name(causes[0].Ref), causes[0].Phase.String(), causes[0].Node
		}
		for _, word := range words[1:] {
			field, allowed, _ := strings.Cut(word, "=")
			if !slices.Contains(strings.Split(allowed, "|"), got[field]) && (field != "message" || !strings.Contains(own.Message, allowed)) {
				t.Errorf("%s: want %s, got %q\n%v", words[0], word, got[field], got)
			}
		}
	}
}
