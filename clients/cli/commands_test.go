package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/testing/protocmp"
	"sigs.k8s.io/yaml"

	"github.com/kubevitals/kubevitals/aggregator"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func (w *world) putShop() {
	w.put(deployment("api", 1, 1, 1, "labels: {team: a}"), replicaSet("api-1", "api", 1, 1), readyPod("api-1-a", "api-1"),
		deployment("web", 1, 1, 0), replicaSet("web-1", "web", 0, 0), replicaSet("web-2", "web", 1, 0), invalidPod("web-2-a", "web-2"),
		deployment("posts", 1, 1, 1, "namespace: blog"), job("migrate", "active: 1, ready: 1"),
		object("example.com/v1", "Job", "migrate", "uid: namesake", "status: {conditions: [{type: Ready, status: 'True'}]}"),
		widget("example.com", "w", "True", ""), widget("example.org", "w", "True", ""),
		"{apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}")
}

func (w *world) expectOutput(line, want string) {
	w.Helper()
	r := w.run(line)
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), r.stdout); diff != "" || r.code != 0 {
		w.Errorf("%q exited %d: %s%s\n%s", line, r.code, r.stderr, r.stdout, diff)
	}
}

func TestGetSelectsAsKubectlDoes(t *testing.T) {
	inWorld(t, func(w *world) {
		w.putShop()
		for args, want := range map[string]string{
			"deploy":                       "deployment/web deployment/api",
			"Deployments.v1.apps":          "deployment/web deployment/api",
			"deployment.apps/api":          "deployment/api",
			"deploy api web":               "deployment/web deployment/api",
			"deploy -A":                    "deployment/web deployment/posts deployment/api",
			"deploy -n blog":               "deployment/posts",
			"deploy --context west":        "deployment/posts",
			"po":                           "pod/web-2-a pod/api-1-a",
			"deploy/api rs/web-2":          "replicaset/web-2 deployment/api",
			"no,job":                       "job/migrate node/n1",
			"jobs.example.com":             "job.example.com/migrate",
			"widget w":                     "widget.example.com/w widget.example.org/w",
			"-l team=a":                    "deployment/api",
			"all --phase failed,Degraded":  "deployment/web",
			"--all --phase failed":         "pod/web-2-a deployment/web replicaset/web-2",
			"deploy/api --phase=suspended": "",
		} {
			r := w.run("get -o name " + args)
			if got := strings.Join(strings.Fields(r.stdout), " "); got != want || r.code != 0 {
				t.Errorf("get %s: %q, %s; want %q", args, got, r.stderr, want)
			}
		}
		for args, want := range map[string]string{
			"deploymnets":         `no kind "deploymnets" is watched; did you mean "deployments"?`,
			"deploy.batch":        `did you mean "deploy.apps"?`,
			"api":                 `did you mean "deployment/api"?`,
			"zebras":              "the coverage command lists",
			"deploy/posts":        "deploy/posts not found in namespace shop; try -n blog",
			"deploy/api job":      "mix two forms",
			"shop/deploy/api":     "give a namespace with -n",
			"--phase broken":      "the phases are failed, degraded",
			"deploy/x -o json":    "not found",
			"--addr :1 --rules x": "cannot be used with --addr",
		} {
			w.expect(w.run("get "+args), 1, want)
		}
		w.expect(w.run("get -n empty"), 0, "Nothing found in namespace empty. Try -A")
	})
}

func TestTheEngineWatchesOnlyWhatIsAskedFor(t *testing.T) {
	inWorld(t, func(w *world) {
		w.run("get nodes,deploy.apps --rules r.yaml")
		w.run("get -A")
		want := []LocalOptions{{Namespaces: []string{"shop"}, Kinds: []string{"deploy", "nodes"}, Rules: []string{"r.yaml"}}, {}}
		if diff := cmp.Diff(want, w.started); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTableAndTree(t *testing.T) {
	inWorld(t, func(w *world) {
		w.putShop()
		w.expectOutput("get deploy -A", `
NAMESPACE   NAME               PHASE     AGE   CAUSE
shop        deployment/web     Failed    60m   InvalidImageName on pod/web-2-a: container app: cannot parse the name
blog        deployment/posts   Running   60m
shop        deployment/api     Running   60m
`)
		w.expectOutput("tree deploy/api", `
✓ deployment/api  Running  60m
└─ ✓ replicaset/api-1  Running  60m · owns 1 Pod

Namespace   shop
Judged by   kubernetes/Deployment
`)
		for i := range 5 {
			w.put(invalidPod(fmt.Sprint("web-2-b", i), "web-2"), readyPod(fmt.Sprint("web-2-c", i), "web-2"))
		}
		time.Sleep(time.Minute)
		w.expectOutput("tree deploy web", `
! deployment/web  Degraded  61m
│ ReplicasUnavailable: 0 of 1 replicas are available
├─ ! replicaset/web-2  Degraded  61m · ReplicasUnavailable
│  ├─ ✗ pod/web-2-a  Failed  61m · on node-1  ◀ cause
│  │    InvalidImageName: container app: cannot parse the name
│  ├─ ✗ pod/web-2-b0  Failed  61m · on node-1 · InvalidImageName  ◀ cause
│  ├─ ✗ pod/web-2-b1  Failed  61m · on node-1 · InvalidImageName  ◀ cause
│  ├─ ✗ 3 more like that  Failed (InvalidImageName)
│  └─ ✓ 5 Pods  healthy
└─ · not counted: 1 ReplicaSet

Namespace   shop
Judged by   kubernetes/Deployment

Recent transitions
  60s ago   Progressing   → Failed     InvalidImageName on pod/web-2-a: container app: cannot parse the name
  60s ago   Failed        → Degraded   InvalidImageName on pod/web-2-a: container app: cannot parse the name
`)
		w.expect(w.run("tree deploy/web --expand"), 0, "pod/web-2-b4", "pod/web-2-c4", "replicaset/web-1")
		w.expect(w.run("tree pod/web-2-a"), 0, "Owned by", "replicaset/web-2")
	})
}

func TestBlindSpotsAreSaid(t *testing.T) {
	inWorld(t, func(w *world) {
		w.put(deployment("api", 1, 1, 1))
		w.setSource("Job.batch", aggregator.Forbidden, "jobs is forbidden")
		w.expect(w.run("get"), 0, "warning: blind to Job.batch (forbidden)")
		w.expect(w.run("get jobs"), 1, "error: jobs is forbidden")
		if r := w.run("get deploy"); r.stderr != "" {
			t.Errorf("a kind that was not asked for got a warning: %s", r.stderr)
		}
		w.expectOutput("coverage job deploy widgets.example.com", `
KIND                 STATE            OBJECTS   JUDGED-BY    DETAIL
Job.batch            Forbidden (0s)   0         rule         jobs is forbidden
Deployment.apps      Live             1         rule         kubernetes/Deployment
Widget.example.com   Live             0         convention
`)
	})
}

func TestWatchPrintsTransitions(t *testing.T) {
	inWorld(t, func(w *world) {
		w.put(deployment("web", 1, 1, 1))
		ctx, cancel := context.WithCancel(w.Context())
		watch := w.start(ctx, "", "watch deploy")
		for _, change := range []func(){
			func() { w.put(deployment("web", 2, 2, 1)) },
			func() { w.put(deployment("web", 2, 2, 0)) },
			func() { w.put(replicaSet("web-2", "web", 1, 0), invalidPod("web-2-a", "web-2")) },
			func() { w.remove(deployment("web", 2, 2, 0)) },
			cancel,
		} {
			time.Sleep(time.Second)
			change()
		}
		r := watch()
		var got []string
		for line := range strings.Lines(r.stdout) {
			got = append(got, strings.Join(strings.Fields(line)[2:4], " "))
		}
		// The last change comes in two steps, and the first may be seen on its own.
		got = slices.DeleteFunc(got, func(s string) bool { return s == "Progressing Progressing" })
		if want := []string{"FROM TO", "- Running", "Running Progressing", "Progressing Failed", "Failed Gone"}; !slices.Equal(got, want) || r.code != 0 {
			t.Errorf("exit code %d, %q:\n%s", r.code, got, r.stdout)
		}
	})
}

const hostile = "\x1b]0;title\a\x1b[2J\u009b31m\r\nfake line\u202egnp\u2066\u2028 end"

func TestClusterTextIsHarmless(t *testing.T) {
	inWorld(t, func(w *world) {
		w.put(widget("example.com", "w", "False", hostile))
		w.setSource("Job.batch", aggregator.Forbidden, hostile)
		for _, line := range []string{
			"get", "get -o wide", "get -o json", "get -o yaml", "get jobs", "tree", "tree -o json", "tree -o yaml", "coverage", "coverage -o json",
			"get -w", "watch -o json", "watch -o yaml", "wait widget.example.com/w --timeout 1s", "wait job/j",
		} {
			ctx, cancel := context.WithTimeout(w.Context(), pause)
			r := w.start(ctx, "", line)()
			cancel()
			out := r.stdout + r.stderr
			if strings.ContainsAny(out, "\x1b\a\u009b\r\u202e\u2066\u2028") || strings.Contains(out, "\nfake") || !strings.Contains(out, "gnp") {
				t.Errorf("%q printed %q", line, out)
			}
		}
	})
}

func TestEvalPrintsOneWholeList(t *testing.T) {
	inWorld(t, func(w *world) {
		for _, count := range []int{0, 1, 3} {
			for i := range count {
				w.put(widget("example.com", fmt.Sprint("w", i), "False", "a \"message\":\n  - over\n\n  lines"))
			}
			want, err := pb.NewHealthServiceClient(w).ListHealth(w.Context(), &pb.ListHealthRequest{})
			if err != nil {
				t.Fatal(err)
			}
			for _, format := range []string{formatJSON, formatYAML} {
				var out bytes.Buffer
				err := Eval(w.Context(), w, &out, io.Discard, EvalOptions{Output: format})
				text, got := out.Bytes(), &pb.ListHealthResponse{}
				if err == nil && format == formatYAML {
					text, err = yaml.YAMLToJSON(text)
				}
				if err == nil {
					err = protojson.Unmarshal(text, got)
				}
				if diff := cmp.Diff(want, got, protocmp.Transform()); err != nil || diff != "" || len(got.GetItems()) != count {
					t.Errorf("%d items as %s: %v\n%s", count, format, err, diff)
				}
			}
		}
	})
}

func TestCompletion(t *testing.T) {
	inWorld(t, func(w *world) {
		w.putShop()
		for line, want := range map[string]string{
			"get dep": "deployment", "get job,wi": "job,widget.example.com job,widget.example.org", "tree deploy/": "deploy/api deploy/web",
			"wait deploy w": "web", "get -n blog deploy p": "posts", "get -n b": "blog", "get --context w": "west", "get -o j": "json", "watch --phase f": "failed",
		} {
			words, _, _ := strings.Cut(w.run("__complete "+line).stdout, "\n:")
			if got := strings.Join(strings.Fields(words), " "); got != want {
				t.Errorf("%q completes to %q, want %q", line, got, want)
			}
		}
	})
}
