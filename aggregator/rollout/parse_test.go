package rollout_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/kubevitals/kubevitals/aggregator/rollout"
)

func fields(t *testing.T, text string) (m map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestParseStrategy(t *testing.T) {
	for text, want := range map[string]rollout.Strategy{
		`{}`:                                 {},
		`{all: {progressDeadline: None}}`:    {},
		`{all: {progressDeadline: ""}}`:      {},
		`{all: {progressDeadline: 0s}}`:      {HasDeadline: true},
		`{type: progressive, all: {}}`:       {Type: rollout.Progressive},
		`{all: {maxFailures: 2.0}}`:          {MaxFailures: rollout.Size{N: 2}},
		`{all: {minSuccessTime: 0}, type: }`: {},
		`{type: Progressive, progressive: {maxConcurrency: 25%, maxFailures: "2", minSuccessTime: 1h30m, progressDeadline: 90s,
		  mandatoryDecisionGroups: [{groupName: canary}, {groupIndex: 2}, {}]}}`: {
			Type: rollout.Progressive, MaxConcurrency: rollout.Size{N: 25, Percent: true}, MaxFailures: rollout.Size{N: 2},
			MinSuccessTime: 90 * time.Minute, HasDeadline: true, ProgressDeadline: 90 * time.Second,
			Mandatory: []rollout.GroupRef{{Name: "canary"}, {Index: 2}, {}},
		},
	} {
		got, err := rollout.ParseStrategy(fields(t, text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestBadStrategiesAreRefusedByName(t *testing.T) {
	progressive := func(settings string) string { return "{type: Progressive, progressive: {" + settings + "}}" }
	for text, want := range map[string]string{
		`{timeout: 5m}`:                      "timeout: there is no such field; use progressDeadline",
		`{all: {timeout: }}`:                 "all.timeout: there is no such field; use progressDeadline",
		`{progressive: {timeout: 5m}}`:       "progressive.timeout: there is no such field; use progressDeadline",
		`{type: Canary}`:                     `type: "Canary" is not one of`,
		`{maxFailures: 1}`:                   "maxFailures: no such field",
		`{all: 3}`:                           "all: must be a map",
		`{progressive: {maxConcurrency: 1}}`: "progressive: these settings need type: Progressive",
		`{type: ProgressivePerGroup, progressivePerGroup: {maxConcurrency: 1}}`: "progressivePerGroup.maxConcurrency: no such field",

		progressive("maxConcurrency: -1"):                           `progressive.maxConcurrency: "-1"`,
		progressive("maxConcurrency: 1.5"):                          `progressive.maxConcurrency: "1.5"`,
		progressive("maxFailures: many"):                            `progressive.maxFailures: "many"`,
		progressive("maxFailures: 99999999999"):                     "progressive.maxFailures:",
		progressive("maxfailures: 1"):                               "progressive.maxfailures: no such field",
		progressive("progressDeadline: 600"):                        `progressive.progressDeadline: "600"`,
		progressive("progressDeadline: -5m"):                        `progressive.progressDeadline: "-5m"`,
		progressive("minSuccessTime: None"):                         `progressive.minSuccessTime: "None"`,
		progressive("mandatoryDecisionGroups: canary"):              "progressive.mandatoryDecisionGroups: must be a list",
		progressive("mandatoryDecisionGroups: [canary]"):            "progressive.mandatoryDecisionGroups: entry 1",
		progressive("mandatoryDecisionGroups: [{name: canary}]"):    "progressive.mandatoryDecisionGroups[0].name: no such field",
		progressive("mandatoryDecisionGroups: [{groupIndex: -1}]"):  "progressive.mandatoryDecisionGroups: entry 1: groupIndex",
		progressive("mandatoryDecisionGroups: [{groupName: 1.10}]"): "progressive.mandatoryDecisionGroups: entry 1: groupName",
	} {
		if _, err := rollout.ParseStrategy(fields(t, text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAStoredStrategyPassesOverUnusedFields(t *testing.T) {
	got, err := rollout.ParseStoredStrategy(fields(t, `{type: Progressive, all: {progressDeadline: 1m}, progressive: {maxFailures: 1, newer: x}}`))
	if diff := cmp.Diff(rollout.Strategy{Type: rollout.Progressive, MaxFailures: rollout.Size{N: 1}}, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}
