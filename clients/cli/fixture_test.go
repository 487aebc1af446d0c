package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"
	"sigs.k8s.io/yaml"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/server"
)

var testKinds = []health.Kind{
	{GroupKind: health.GroupKind{Group: "apps", Kind: "Deployment"}, Resource: "deployments", ShortNames: []string{"deploy"}, Namespaced: true},
	{GroupKind: health.GroupKind{Group: "apps", Kind: "ReplicaSet"}, Resource: "replicasets", ShortNames: []string{"rs"}, Namespaced: true},
	{GroupKind: health.GroupKind{Group: "batch", Kind: "Job"}, Resource: "jobs", Namespaced: true},
	{GroupKind: health.GroupKind{Kind: "Pod"}, Resource: "pods", ShortNames: []string{"po"}, Namespaced: true},
	{GroupKind: health.GroupKind{Kind: "Node"}, Resource: "nodes", ShortNames: []string{"no"}},
	{GroupKind: health.GroupKind{Group: "example.com", Kind: "Job"}, Resource: "jobs", Namespaced: true},
	{GroupKind: health.GroupKind{Group: "example.com", Kind: "Widget"}, Resource: "widgets", Namespaced: true},
	{GroupKind: health.GroupKind{Group: "example.org", Kind: "Widget"}, Resource: "widgets", Namespaced: true},
}

// world is the real rules, graph and server on a fake clock, fed by the test.
type world struct {
	*testing.T
	graph  *aggregator.Graph
	judges map[string]*rules.Judge
	conn   grpc.ClientConnInterface
	// generation, if set, plays the API server for GetGeneration.
	generation func() (uid string, generation int64, err error)
	sinceEdit  time.Duration
	// started holds the options of each engine that a command asked for.
	started []LocalOptions
}

// inWorld runs test with the given clusters, or one, and a kubeconfig whose namespace is shop.
func inWorld(t *testing.T, test func(*world), clusters ...string) {
	t.Helper()
	kubeconfig := filepath.Join(t.TempDir(), "config")
	const content = "{current-context: east, contexts: [{name: east, context: {namespace: shop}}, {name: west, context: {namespace: blog}}]}"
	if err := os.WriteFile(kubeconfig, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBECONFIG", kubeconfig)
	t.Setenv("KUBEVITALS_ADDR", "")
	set, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(clusters) == 0 {
		clusters = []string{"east"}
	}
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, graph: aggregator.New(aggregator.Options{Clusters: clusters}), judges: map[string]*rules.Judge{}}
		for _, cluster := range clusters {
			for _, kind := range testKinds {
				kind.Cluster, kind.Version = cluster, "v1"
				judge := set.Judge(kind, nil)
				w.judges[cluster+" "+kind.String()] = judge
				w.graph.Cluster(cluster).Replace(health.Scope{Kind: judge.Kind()}, nil)
			}
			w.graph.Cluster(cluster).Synced()
		}
		var stop func()
		w.conn, stop = server.InProcess(w.graph)
		defer stop()
		test(w)
	})
}

func (w *world) Invoke(ctx context.Context, method string, req, reply any, opts ...grpc.CallOption) (err error) {
	if answer, ok := reply.(*pb.GetGenerationResponse); ok && w.generation != nil {
		answer.Uid, answer.Generation, err = w.generation()
		answer.SinceEdit = durationpb.New(w.sinceEdit)
		return err
	}
	return w.conn.Invoke(ctx, method, req, reply, opts...)
}

func (w *world) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	return w.conn.NewStream(ctx, desc, method, opts...)
}

func (w *world) summary(cluster, object string) *health.Summary {
	w.Helper()
	var head struct{ APIVersion, Kind string }
	raw, err := yaml.YAMLToJSON([]byte(object))
	if err == nil {
		err = yaml.Unmarshal([]byte(object), &head)
	}
	if err != nil {
		w.Fatal(err)
	}
	s, err := w.judges[cluster+" "+groupKind(head.APIVersion, head.Kind).String()].JSON(raw)
	if err != nil {
		w.Fatal(err)
	}
	return s
}

func (w *world) put(objects ...string) { w.putIn("east", objects...) }

func (w *world) putIn(cluster string, objects ...string) {
	for _, object := range objects {
		w.graph.Cluster(cluster).Put(w.summary(cluster, object))
	}
}

func (w *world) remove(object string) { w.graph.Cluster("east").Delete(w.summary("east", object)) }

func (w *world) setSource(kind string, state aggregator.SourceState, reason string) {
	w.graph.Cluster("east").SetSource(health.Scope{Kind: w.judges["east "+kind].Kind()}, state, reason)
}

type result struct {
	stdout, stderr string
	code           int
	took           time.Duration
}

// start runs a command line in the background, and returns a function that waits for it.
func (w *world) start(ctx context.Context, stdin, line string) func() result {
	root := &cobra.Command{Use: "kubevitals"}
	root.AddCommand(Commands(Env{Local: func(_ context.Context, opts LocalOptions) (grpc.ClientConnInterface, func(), error) {
		w.started = append(w.started, opts)
		return w, func() {}, nil
	}})...)
	var stdout, stderr bytes.Buffer
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	root.SetArgs(strings.Fields(line))
	done, began := make(chan result, 1), time.Now()
	go func() {
		code := Execute(ctx, root)
		done <- result{stdout.String(), stderr.String(), code, time.Since(began)}
	}()
	return func() result { return <-done }
}

func (w *world) run(line string) result { return w.start(w.Context(), "", line)() }

// expect checks the exit code, and that the output holds each text.
func (w *world) expect(r result, code int, texts ...string) {
	w.Helper()
	ok := r.code == code
	for _, text := range texts {
		ok = ok && strings.Contains(r.stdout+r.stderr, text)
	}
	if !ok {
		w.Errorf("want exit code %d and %q, got %d after %v:\n%s%s", code, texts, r.code, r.took, r.stdout, r.stderr)
	}
}

// object is a manifest in shop, created an hour before the fake clock starts.
// Its uid is its name unless meta says otherwise.
func object(apiVersion, kind, name, meta, body string) string {
	if !strings.Contains(meta, "uid: ") || strings.HasPrefix(meta, "ownerReferences") {
		meta = join(", ", "uid: "+name, meta)
	}
	if !strings.Contains(meta, "namespace: ") {
		meta += ", namespace: shop"
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, creationTimestamp: '1999-12-31T23:00:00Z', %s}, %s}", apiVersion, kind, name, meta, body)
}

func ownedBy(apiVersion, kind, name string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %[3]s}]", apiVersion, kind, name)
}

func deployment(name string, generation, observed, ready int, meta ...string) string {
	return object("apps/v1", "Deployment", name, join(", ", append(meta, fmt.Sprint("generation: ", generation))...), fmt.Sprintf(
		"spec: {replicas: 1}, status: {observedGeneration: %d, replicas: 1, updatedReplicas: 1, readyReplicas: %d, availableReplicas: %[2]d}", observed, ready))
}

func replicaSet(name, owner string, replicas, ready int) string {
	return object("apps/v1", "ReplicaSet", name, ownedBy("apps/v1", "Deployment", owner), fmt.Sprintf(
		"spec: {replicas: %d}, status: {replicas: %[1]d, readyReplicas: %d, availableReplicas: %[2]d}", replicas, ready))
}

func readyPod(name, owner string) string {
	return object("v1", "Pod", name, ownedBy("apps/v1", "ReplicaSet", owner), "status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}")
}

func invalidPod(name, owner string) string {
	return object("v1", "Pod", name, ownedBy("apps/v1", "ReplicaSet", owner), "spec: {nodeName: node-1}, status: {phase: Pending, "+
		"containerStatuses: [{name: app, state: {waiting: {reason: InvalidImageName, message: cannot parse the name}}}]}")
}

func job(name, status string) string {
	return object("batch/v1", "Job", name, "generation: 1", "spec: {backoffLimit: 1}, status: {startTime: '1999-12-31T23:00:00Z', "+status+"}")
}

func widget(group, name, ready, message string) string {
	return object(group+"/v1", "Widget", name, "uid: "+name+"."+group, fmt.Sprintf("status: {conditions: [{type: Ready, status: %q, reason: Because, message: %+q}]}", ready, message))
}
