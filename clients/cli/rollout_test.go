package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubevitals/kubevitals/aggregator"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func TestRolloutPlanPrintsEachCasesAnswer(t *testing.T) {
	cases, err := os.ReadFile("../../aggregator/rollout/testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	inWorld(t, func(w *world) {
		for line := range bytes.Lines(cases) {
			var c struct{ Name, Want any }
			var got any
			r := w.start(w.Context(), string(line), "rollout plan -f - -o json")()
			if json.Unmarshal(line, &c) != nil || json.Unmarshal([]byte(r.stdout), &got) != nil || r.code != 0 {
				w.Fatalf("%s: %+v", line, r)
			}
			if diff := cmp.Diff(c.Want, got); diff != "" {
				w.Errorf("%s (-want +got):\n%s", c.Name, diff)
			}
		}
	})
}

func TestRolloutPlanForPeople(t *testing.T) {
	inWorld(t, func(w *world) {
		plan := func(text string) result { return w.start(w.Context(), text, "rollout plan -f -")() }
		w.expect(plan("\ufeffstrategy: {all: {progressDeadline: 5m}}\r\ntargets: [{name: \"a\\e[2J\", status: ToApply}, {name: b, status: Failed}]"),
			0, `a\u001b[2J`, "may start", "times out in 5m0s")
		w.expect(plan("strategy: {all: {timeout: 5m}}"), exitError, "use progressDeadline")
		for _, line := range []string{"rollout plan", "rollout wach", "rollout watch", "rollout watch --nope", "rollout watch -f missing.yaml", "rollout watch unknown"} {
			w.expect(w.run(line), exitError, "error: ")
		}
	})
}

func TestRolloutWatch(t *testing.T) {
	file := filepath.Join(t.TempDir(), "rollout.yaml")
	if err := os.WriteFile(file, []byte(`
filter: {kinds: [deploy], namespaces: [shop]}
revision: {label: version, value: 1.10}
groupLabel: ring
strategy: {type: ProgressivePerGroup, progressivePerGroup: {minSuccessTime: 2m, progressDeadline: 10m}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	target := func(ring, version string, ready int) string {
		return deployment(ring, 1, 1, ready, "labels: {ring: "+ring+", version: '"+version+"'}")
	}
	for name, c := range map[string]struct {
		flags  string
		canary string
		// meanwhile runs three minutes in.
		meanwhile func(*world)
		code      int
		took      time.Duration
		text      string
	}{
		"done":      {"", target("canary", "1.10", 1), func(w *world) { w.put(target("prod", "1.10", 1)) }, 0, 5 * time.Minute, "Done: 2 of 2 succeeded"},
		"its turn":  {"--until-turn prod", target("canary", "1.10", 1), nil, 0, 2 * time.Minute, "may start"},
		"no group":  {"--until-turn prd", target("canary", "1.10", 1), nil, exitError, 0, `no target is in a group "prd"`},
		"breach":    {"--until-turn prod", target("canary", "1.10", 0), nil, exitFailed, 10 * time.Minute, "Breached: 0 of 2 succeeded, 1 timed out"},
		"timeout":   {"--timeout 5m", target("canary", "1.1", 1), nil, exitTimeout, 5 * time.Minute, "timed out after 5m0s: 0 of 2 succeeded, 1 may start"},
		"look once": {"--timeout 0 -o json", target("canary", "1.10", 1), nil, exitTimeout, 0, `"soaking":true`},
		"a lost watch": {"", target("canary", "1.10", 0), func(w *world) { w.setSource("Deployment.apps", aggregator.Down, "refused") },
			exitTimeout, time.Hour, "Stale: refused"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.put(c.canary, target("prod", "1.9", 1))
				wait := w.start(w.Context(), "", "rollout watch -f "+file+" "+c.flags)
				if c.meanwhile != nil {
					time.Sleep(3 * time.Minute)
					c.meanwhile(w)
				}
				r := wait()
				if w.expect(r, c.code, c.text); r.took.Round(time.Second) != c.took {
					w.Errorf("took %v, want %v", r.took, c.took)
				}
			})
		})
	}
}

func TestRolloutWatchMissesATargetThatTheServiceForgot(t *testing.T) {
	answer := func(names ...string) *pb.Rollout {
		r := &pb.Rollout{}
		for _, name := range names {
			target := &pb.RolloutTarget{Name: name, Ref: &pb.ObjectRef{}}
			if strings.Contains(name, "*") {
				target.Ref, target.Status = nil, pb.TargetStatus_TARGET_STATUS_UNKNOWN
			}
			r.Targets = append(r.Targets, target)
		}
		return r
	}
	w := &rolloutWatch{seen: map[string]bool{}}
	got := []string{w.forgotten(answer("east/a", "west/a")), w.forgotten(answer("east/a", "west/*")), w.forgotten(answer("east/a"))}
	if diff := cmp.Diff([]string{"", "", "west/a"}, got); diff != "" {
		t.Error(diff)
	}
}
