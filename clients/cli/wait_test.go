package cli

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
)

const pause = 10 * time.Second

// decidedBy starts a wait, checks that it is still waiting after a pause, and then makes a change.
func (w *world) decidedBy(stdin, line string, change func()) result {
	w.Helper()
	wait := w.start(w.Context(), stdin, line)
	time.Sleep(pause)
	change()
	r := wait()
	if r.took < pause || r.took > pause+2*time.Second {
		w.Errorf("%q ended after %v, and the change came after %v:\n%s%s", line, r.took, pause, r.stdout, r.stderr)
	}
	return r
}

func TestWaitIgnoresThePreviousRollout(t *testing.T) {
	before := map[string][]string{
		"healthy": {deployment("web", 1, 1, 1)},
		"failed":  {deployment("web", 1, 1, 0), replicaSet("web-1", "web", 1, 0), invalidPod("web-1-a", "web-1")},
	}
	for state, objects := range before {
		for _, line := range []string{"wait -f -", "wait deploy/web", "wait deployments web", "wait deploy --all"} {
			t.Run(state+" "+line, func(t *testing.T) {
				inWorld(t, func(w *world) {
					w.put(objects...)
					w.generation = func() (string, int64, error) { return "web", 2, nil }
					applied := strings.Replace(objects[0], "generation: 1", "generation: 2", 1)
					r := w.decidedBy(applied, line, func() {
						w.put(applied)
						time.Sleep(2 * settle)
						w.remove(replicaSet("web-1", "web", 1, 0))
						w.put(deployment("web", 2, 2, 1))
					})
					w.expect(r, 0, "still that of generation 1, not 2", "has not seen generation 2", "✓ deployment/web  Running")
				})
			})
		}
	}
}

func TestWaitIgnoresAnOlderObjectOfTheName(t *testing.T) {
	for _, line := range []string{"wait -f -", "wait deploy/web"} {
		inWorld(t, func(w *world) {
			w.put(deployment("web", 7, 7, 1))
			w.generation = func() (string, int64, error) { return "new", 1, nil }
			again := deployment("web", 1, 1, 1, "uid: new")
			w.expect(w.decidedBy(again, line, func() { w.put(again) }), 0)
		})
	}
}

func TestWaitDoesNotTakeAnOldExportsGeneration(t *testing.T) {
	inWorld(t, func(w *world) {
		exported := deployment("web", 1, 1, 1)
		w.put(exported)
		w.generation = func() (string, int64, error) { return "web", 2, nil }
		w.expect(w.decidedBy(exported, "wait -f -", func() { w.put(deployment("web", 2, 2, 1)) }), 0)
	})
}

func TestWaitAsksAgainForEachNewObject(t *testing.T) {
	inWorld(t, func(w *world) {
		w.put(deployment("web", 1, 1, 1))
		created := time.Now().Add(pause)
		w.generation = func() (string, int64, error) {
			if time.Now().Before(created) {
				return "", 0, status.Error(codes.NotFound, "deleted")
			}
			return "new", 1, nil
		}
		w.expect(w.decidedBy("", "wait deploy/web", func() { w.put(deployment("web", 1, 1, 1, "uid: new")) }), 0)
	})
}

func TestWaitNeedsTheAPIServersWord(t *testing.T) {
	inWorld(t, func(w *world) {
		w.put(deployment("web", 1, 1, 1))
		w.generation = func() (string, int64, error) { return "", 0, status.Error(codes.Unavailable, "no answer") }
		w.expect(w.run("wait deploy/web --timeout 1m"), exitTimeout, "cannot confirm its generation: no answer", "timed out after 1m")
	})
}

func TestWaitDistrustsABrokenWatch(t *testing.T) {
	for _, kind := range []string{"Deployment.apps", "Pod"} {
		inWorld(t, func(w *world) {
			w.put(deployment("web", 1, 1, 1), replicaSet("web-1", "web", 1, 1), readyPod("web-1-a", "web-1"), job("unrelated", ""))
			w.setSource("Job.batch", aggregator.Down, "broken")
			w.setSource(kind, aggregator.Down, "broken")
			r := w.decidedBy("", "wait deploy/web", func() { w.setSource(kind, aggregator.Live, "") })
			w.expect(r, 0, "the watch of "+kind+" is reconnecting")
		})
	}
	inWorld(t, func(w *world) {
		w.put(deployment("web", 1, 1, 1))
		wait := w.start(w.Context(), "", "wait deploy/web --timeout 10s")
		time.Sleep(settle / 2)
		w.graph.Cluster("east").SetDown("unreachable")
		w.expect(wait(), exitTimeout, "unreachable")
	})
}

func TestWaitFailsWithTheCause(t *testing.T) {
	// With its one replica available, the Deployment is only Degraded, but its cause is Failed.
	for ready := range 2 {
		inWorld(t, func(w *world) {
			r := w.decidedBy("", "wait deploy/web deploy/absent", func() {
				w.put(deployment("web", 1, 1, ready), replicaSet("web-1", "web", 1, 0), invalidPod("web-1-a", "web-1"))
			})
			w.expect(r, exitFailed, "does not exist yet", "InvalidImageName on pod/web-1-a", "cannot parse the name (node node-1)", "error: failed: deployment/web (InvalidImageName)")
		})
	}
}

func TestWaitOutlastsAGlimpse(t *testing.T) {
	inWorld(t, func(w *world) {
		w.put(deployment("web", 1, 1, 1))
		wait := w.start(w.Context(), "", "wait deploy/web --timeout 5s")
		time.Sleep(settle / 2)
		w.put(deployment("web", 1, 1, 0))
		w.expect(wait(), exitTimeout, "Progressing")
	})
}

func TestWaitForAJob(t *testing.T) {
	attempt := object("v1", "Pod", "migrate-a", ownedBy("batch/v1", "Job", "migrate"), "status: {phase: Failed}")
	for condition, code := range map[string]int{"Complete": 0, "Failed": exitFailed} {
		for _, running := range [][]string{{job("migrate", "active: 1, ready: 1")}, {job("migrate", "failed: 1"), attempt}} {
			inWorld(t, func(w *world) {
				w.put(running...)
				w.expect(w.decidedBy("", "wait job/migrate", func() {
					ended := job("migrate", "conditions: [{type: "+condition+", status: 'True'}]")
					w.put(ended)
					// As with a short ttlSecondsAfterFinished.
					time.Sleep(settle / 2)
					w.remove(ended)
				}), code)
			})
		}
	}
}

func TestWaitForAllAtOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		const label = "labels: {team: a}"
		w.put(deployment("other", 1, 1, 0))
		w.expect(w.run("wait -l team=a --timeout 2s"), exitTimeout, "nothing in namespace shop matches yet")
		w.put(deployment("api", 1, 1, 1, label), deployment("web", 1, 1, 0, label))
		wait := w.start(w.Context(), "", "wait -l team=a --timeout 5s")
		time.Sleep(time.Second)
		w.put(deployment("api", 1, 1, 0, label), deployment("web", 1, 1, 1, label))
		w.expect(wait(), exitTimeout, "waiting for deployment/api\n")
		w.expect(w.run("wait deploy/web --timeout 0"), 0)
		w.expect(w.run("wait deploy/api --timeout 0"), exitTimeout)
		w.expect(w.run("wait deploy/web --succeeded --timeout 0"), exitTimeout, "has yet to succeed")
	})
}

func TestWaitReadsAWholeApplication(t *testing.T) {
	inWorld(t, func(w *world) {
		node := "{apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}"
		w.put(node, deployment("web", 1, 1, 1, "namespace: blog"))
		input := "{apiVersion: v1, kind: List, items: [" + strings.Join([]string{
			node, deployment("web", 1, 1, 1, "namespace: blog"), object("v1", "Secret", "key", "", ""),
			"{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high, uid: high}}",
		}, ", ") + "]}"
		w.expect(w.start(w.Context(), input, "wait -f -")(), 0, "node/n1  Running", "deployment/web in blog  Running", "secret/key in shop  not watched")

		unknown := object("example.net/v1", "Gadget", "g", "", "")
		w.expect(w.start(w.Context(), unknown, "wait -f -")(), exitError, "not known yet", "Gadget.example.net is not watched")
	})
}

func TestWaitForAKindThatCameWithTheApply(t *testing.T) {
	inWorld(t, func(w *world) {
		scope := health.Scope{Kind: w.judges["east Deployment.apps"].Kind()}
		w.graph.Cluster("east").Drop(scope)
		wait := w.start(w.Context(), "", "wait deploy/web")
		time.Sleep(typoGrace / 2)
		w.graph.Cluster("east").Replace(scope, []*health.Summary{w.summary("east", deployment("web", 1, 1, 1))})
		w.expect(wait(), 0)
	})
}

func TestWaitInSeveralClusters(t *testing.T) {
	inWorld(t, func(w *world) {
		w.putIn("east", deployment("web", 1, 1, 0))
		w.putIn("west", deployment("web", 1, 1, 1))
		w.expect(w.run("wait deploy/web --timeout 2s"), exitTimeout)
		w.expect(w.run("wait deploy/web -n shop --context west"), 0)
		w.expect(w.run("wait deploy/web --context east --context west --timeout 2s"), exitTimeout, "waiting for deployment/web of east\n")
		w.expect(w.run("wait deploy/web --context north"), exitError, `no cluster "north"`)
	}, "east", "west")
}

func TestWaitErrorsExit3(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setSource("Job.batch", aggregator.Forbidden, "jobs is forbidden")
		for line, want := range map[string]string{
			"wait":                              "say what to wait for",
			"wait deploy":                       "say what to wait for",
			"wait deploy/web --nope":            "unknown flag",
			"wait deploy/web --timeout 5":       "--timeout",
			"wait deploy/web --timeout=-1s":     "negative",
			"wait deploy/web -o xml":            "the formats are",
			"wait deploy/web -f -":              "give one of",
			"wait deploy/web -A":                "-A goes with",
			"wait deploy/web -n Shop!":          "not the name of a namespace",
			"wait deploy/":                      "not KIND/NAME",
			"wait -l =":                         "--selector",
			"wait deplyo/web":                   `did you mean "deploy"?`,
			"wait widget/w":                     "widget.example.com or widget.example.org",
			"wait job/j":                        "jobs is forbidden",
			"wait -f -":                         "holds no objects",
			"wait -f /no/such/file":             "no such file",
			"wait deploy/web --addr nonsense":   "not HOST:PORT",
			"wait deploy/web --token t":         "are for --addr",
			"wait deploy/web --kubeconfig /no/": "kubeconfig",
		} {
			r := w.run(line)
			if w.expect(r, exitError, want); strings.Count(r.stderr, "\n") != 1 {
				t.Errorf("%q printed other than one line: %q", line, r.stderr)
			}
		}
		for input, want := range map[string]string{
			"deployment.apps/web configured\n":                                "only with -o yaml",
			"{apiVersion: batch/v1, kind: Job, metadata: {generateName: j-}}": "has no name",
			"{apiVersion: apps/v1, kind: Deploymnet, metadata: {name: web}}":  `did you mean "deployment"?`,
			deployment("web", 1, 1, 1, "namespace: blog"):                     "but -n says shop",
		} {
			w.expect(w.start(w.Context(), input, "wait -n shop -f -")(), exitError, want)
		}
		ctx, cancel := context.WithTimeout(w.Context(), time.Second)
		defer cancel()
		w.expect(w.start(ctx, "", "wait deploy/web")(), exitError, "interrupted")
	})
}

func TestWaitGivesAControllerTimeToReact(t *testing.T) {
	const ready, stalled = "conditions: [{type: Ready, status: 'True'}]", "conditions: [{type: Stalled, status: 'True'}]"
	for name, c := range map[string]struct {
		generation       int64
		before, after    string
		sinceEdit, delay time.Duration
		code             int
	}{
		"old health":         {2, ready, stalled, 0, health.ReactionTime, exitFailed},
		"old failure":        {2, stalled, ready, 0, health.ReactionTime, 0},
		"no reaction":        {2, ready, ready, 3 * time.Second, 2 * time.Second, 0},
		"edited long ago":    {2, ready, stalled, time.Hour, 0, 0},
		"a first generation": {1, ready, stalled, 0, 0, 0},
		"observed":           {2, ready + ", observedGeneration: 2", stalled, 0, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				put := func(status string) {
					w.put(object("example.com/v1", "Widget", "w", fmt.Sprint("generation: ", c.generation), "status: {"+status+"}"))
				}
				put(c.before)
				w.generation, w.sinceEdit = func() (string, int64, error) { return "w", c.generation, nil }, c.sinceEdit
				wait := w.start(w.Context(), "", "wait widgets.example.com/w")
				time.Sleep(3 * time.Second)
				put(c.after)
				r := wait()
				if w.expect(r, c.code); r.took < c.delay || r.took > c.delay+recheck+settle {
					t.Errorf("it took %v, want a delay of %v", r.took, c.delay)
				}
			})
		})
	}
}
