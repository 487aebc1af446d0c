package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func inProcess(t testing.TB, g *aggregator.Graph) pb.HealthServiceClient {
	conn, stop := InProcess(g)
	t.Cleanup(stop)
	return pb.NewHealthServiceClient(conn)
}

func get(kind, namespace, name string) *pb.GetHealthRequest {
	return &pb.GetHealthRequest{Ref: &pb.ObjectRef{Kind: kind, Namespace: namespace, Name: name}}
}

func TestGetHealthTranslatesTheAnswer(t *testing.T) {
	cart := object(deployments, "shop/cart", health.Running)
	cart.Generation, cart.ObservedGeneration = 4, 3
	bad := object(pods, "shop/cart-2", health.Degraded, cart)
	bad.Node = new("node-7")
	g, c := synced(cart, object(pods, "shop/cart-1", health.Running, cart), bad)
	client := inProcess(t, g)

	got, err := client.GetHealth(as(t, ""), get("deploy", "shop", "cart"))
	must(t, err)
	since := &timestamppb.Timestamp{Seconds: int64(created)}
	badRef := &pb.ObjectRef{Cluster: "home", ApiVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "cart-2", Uid: bad.UID}
	equal(t, "health", got.Health, &pb.Health{
		Ref:   &pb.ObjectRef{Cluster: "home", ApiVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "cart", Uid: cart.UID},
		Phase: pb.Phase_PHASE_DEGRADED,
		Own:   &pb.Verdict{Phase: pb.Phase_PHASE_RUNNING, Rule: "test"},
		Conditions: []*pb.Condition{
			{Type: "Healthy", Status: pb.ConditionStatus_CONDITION_STATUS_FALSE, Reason: "IsDegraded", Message: "Pod/shop/cart-2: news of cart-2", LastTransitionTime: since},
			{Type: "ResourcesHealthy", Status: pb.ConditionStatus_CONDITION_STATUS_FALSE, Reason: "SomeUnhealthy", LastTransitionTime: since},
		},
		Causes: []*pb.Cause{{Ref: badRef, Phase: pb.Phase_PHASE_DEGRADED, Reason: "IsDegraded", Message: "news of cart-2", Node: "node-7"}},
		Counts: []*pb.PhaseCount{{Phase: pb.Phase_PHASE_DEGRADED, Count: 1}, {Phase: pb.Phase_PHASE_RUNNING, Count: 1}},
		Since:  since, TotalCauses: 1, Generation: 4, ObservedGeneration: 3, TopOwner: true,
	})
	equal(t, "worst child", got.Children[0].Health.Ref, badRef)
	equal(t, "its owners", got.Children[0].Health.Owners, []*pb.ObjectRef{got.Health.Ref})
	equal(t, "the listed answer", listAll(as(t, ""), t, client, nil, 0), []*pb.Health{got.Health})

	c.Delete(bad)
	got, err = client.GetHealth(as(t, ""), &pb.GetHealthRequest{Ref: &pb.ObjectRef{Uid: cart.UID}})
	must(t, err)
	equal(t, "transition", []pb.Phase{got.Transitions[0].FromPhase, got.Transitions[0].ToPhase}, []pb.Phase{pb.Phase_PHASE_DEGRADED, pb.Phase_PHASE_RUNNING})
}

func TestGetHealthResolvesRefs(t *testing.T) {
	nodes := testKind("", "Node")
	nodes.Namespaced = false
	g, _ := synced(
		object(testKind("", "Service"), "shop/cart", health.Running),
		object(testKind("serving.knative.dev", "Service"), "shop/cart", health.Failed),
		object(pods, "shop/cart", health.Running),
		object(nodes, "/n1", health.Running),
	)
	client := inProcess(t, g)
	for _, test := range []struct {
		ref  *pb.ObjectRef
		code codes.Code
		want string
	}{
		{&pb.ObjectRef{Kind: "service", Namespace: "shop", Name: "cart"}, codes.InvalidArgument, "serving.knative.dev/v1"},
		{&pb.ObjectRef{ApiVersion: "v1", Kind: "service", Namespace: "shop", Name: "cart"}, codes.OK, "v1"},
		{&pb.ObjectRef{ApiVersion: "serving.knative.dev/v2", Kind: "Service", Namespace: "shop", Name: "cart"}, codes.OK, "serving.knative.dev/v1"},
		{&pb.ObjectRef{Kind: "services.serving.knative.dev", Namespace: "shop", Name: "cart"}, codes.OK, "serving.knative.dev/v1"},
		{&pb.ObjectRef{Kind: "node", Namespace: "default", Name: "n1"}, codes.OK, "v1"},
		{&pb.ObjectRef{Kind: "pod", Name: "cart"}, codes.NotFound, "pod/cart"},
		{&pb.ObjectRef{Kind: "pod", Namespace: "shop", Name: "cart", Uid: "an earlier one"}, codes.NotFound, ""},
		{&pb.ObjectRef{Cluster: "other", Kind: "pod", Namespace: "shop", Name: "cart"}, codes.NotFound, ""},
		{&pb.ObjectRef{Kind: "pod"}, codes.InvalidArgument, "a kind and a name"},
		{nil, codes.InvalidArgument, "a kind and a name"},
	} {
		got, err := client.GetHealth(as(t, ""), &pb.GetHealthRequest{Ref: test.ref})
		if test.code != codes.OK || err != nil {
			failsWith(t, err, test.code, test.want)
		} else {
			equal(t, test.ref.String(), got.Health.Ref.ApiVersion, test.want)
		}
	}
}

func walk(nodes []*pb.TreeNode, depth int, visit func(node *pb.TreeNode, depth int)) {
	for _, node := range nodes {
		visit(node, depth)
		walk(node.Children, depth+1, visit)
	}
}

// wideGraph is an owner of n Pods, one of which is Failed.
func wideGraph(n int) *aggregator.Graph {
	owner := object(deployments, "shop/root", health.Running)
	objects := []*health.Summary{owner, object(pods, "shop/zz-bad", health.Failed, owner)}
	for i := range n - 1 {
		objects = append(objects, object(pods, fmt.Sprintf("shop/pod-%05d", i*7919%n), health.Running, owner))
	}
	g, _ := synced(objects...)
	return g
}

// diamondGraph has levels in which each object owns all of the next.
func diamondGraph(levels, width int) *aggregator.Graph {
	above := []*health.Summary{object(deployments, "shop/root", health.Running)}
	objects := above
	for level := range levels {
		var row []*health.Summary
		for i := range width {
			row = append(row, object(apps, fmt.Sprintf("shop/l%d-%d", level, i), health.Progressing, above...))
		}
		objects, above = append(objects, row...), row
	}
	g, _ := synced(objects...)
	return g
}

func TestTreeOfAWideOwnerShowsTheWorstFirst(t *testing.T) {
	got, err := inProcess(t, wideGraph(10_000)).GetHealth(as(t, ""), get("deploy", "shop", "root"))
	must(t, err)
	equal(t, "shown and omitted", []int{len(got.Children), int(got.OmittedChildren)}, []int{maxTreeChildren, 10_000 - maxTreeChildren})
	equal(t, "first", got.Children[0].Health.Ref.Name, "zz-bad")
	for i, child := range got.Children[1:] {
		equal(t, "child", child.Health.Ref.Name, fmt.Sprintf("pod-%05d", i))
	}
}

func TestTreeOfADiamondIsBounded(t *testing.T) {
	for _, width := range []int{1, 2, 12} {
		got, err := inProcess(t, diamondGraph(40, width)).GetHealth(as(t, ""), get("deploy", "shop", "root"))
		must(t, err)
		nodes, deepest := 0, 0
		walk(got.Children, 1, func(node *pb.TreeNode, depth int) {
			nodes, deepest = nodes+1, max(deepest, depth)
			equal(t, "children accounted for", len(node.Children)+int(node.OmittedChildren), width)
		})
		if nodes > maxTreeRefs/2 || deepest > maxTreeDepth || nodes < maxTreeDepth {
			t.Errorf("width %d: %d nodes, %d deep", width, nodes, deepest)
		}
	}
}

func TestTreeReachesTheFaultAmongManyHealthyObjects(t *testing.T) {
	root := object(apps, "shop/root", health.Running)
	objects := []*health.Summary{root}
	for i := range 100 {
		deployment := object(deployments, fmt.Sprint("shop/d", i), health.Running, root)
		objects = append(objects, deployment)
		for j := range 10 {
			objects = append(objects, object(pods, fmt.Sprint("shop/p", i, "-", j), health.Running, deployment))
		}
	}
	g, _ := synced(append(objects, object(pods, "shop/deep", health.Failed, objects[len(objects)-1]))...)
	got, err := inProcess(t, g).GetHealth(as(t, ""), get("app", "shop", "root"))
	must(t, err)
	equal(t, "deepest", got.Children[0].Children[0].Children[0].Health.Ref.Name, "deep")
}

func TestEveryMessageFitsAClientsDefaultLimit(t *testing.T) {
	long := strings.Repeat("é", 1<<14) + "\xff"
	root := object(apps, "shop/root", health.Running)
	objects := []*health.Summary{root}
	for i := range 300 {
		owner := object(deployments, fmt.Sprint("shop/d", i), health.Running, root)
		pod := object(pods, fmt.Sprint("shop/p", i), health.Failed, owner)
		pod.Stage = verdict(health.Failed, "bad\xff", long)
		objects = append(objects, owner, pod)
	}
	g, _ := synced(objects...)
	client, all := inProcess(t, g), &pb.Filter{All: true}

	items := listAll(as(t, ""), t, client, all, maxPageSize)
	if size := proto.Size(&pb.ListHealthResponse{Items: items}); len(items) != len(objects) || size < 4<<20 {
		t.Fatalf("listed %d objects in %d bytes", len(items), size)
	}
	r := new(reader).connect(as(t, ""), t, client, all)
	for first := true; ; first = false {
		m := r.next(t)
		equal(t, "snapshot and token", []bool{m.Snapshot, m.ResumeToken != ""}, []bool{first, m.Synced})
		if m.Synced {
			break
		}
	}
	equal(t, "the snapshot is the list", r.holds(items), true)
	_, err := client.GetHealth(as(t, ""), get("app", "shop", "root"))
	must(t, err)
}

func TestPagesSurviveChanges(t *testing.T) {
	b := object(apps, "one/b", health.Running)
	g, c := synced(object(apps, "one/a", health.Running), b, object(pods, "two/c", health.Running), object(apps, "two/a", health.Running))
	client := inProcess(t, g)
	first, err := client.ListHealth(as(t, ""), &pb.ListHealthRequest{PageSize: 2})
	must(t, err)
	c.Delete(b)
	second, err := client.ListHealth(as(t, ""), &pb.ListHealthRequest{PageSize: 2, PageToken: first.NextPageToken})
	must(t, err)
	equal(t, "pages", [][]string{names(first.Items), names(second.Items)}, [][]string{{"one/a", "one/b"}, {"two/c", "two/a"}})
	equal(t, "last token", second.NextPageToken, "")
}

func TestBadRequestsSayWhy(t *testing.T) {
	g, _ := synced()
	client := inProcess(t, g)
	for want, filter := range map[string]*pb.Filter{
		"label_selector:":   {LabelSelector: "a in ("},
		"label_selector ha": {LabelSelector: strings.Repeat("a", maxSelectorBytes+1)},
		"UNSPECIFIED":       {Phases: []pb.Phase{0}},
		"has 77":            {Phases: []pb.Phase{77}},
		"1001 values":       {Namespaces: make([]string, maxFilterValues+1)},
		"more than":         {Names: []string{strings.Repeat("a", maxNameBytes+1)}},
		"empty value":       {Kinds: []string{""}},
	} {
		_, err := client.ListHealth(as(t, ""), &pb.ListHealthRequest{Filter: filter})
		failsWith(t, err, codes.InvalidArgument, want)
		failsWith(t, new(reader).connect(as(t, ""), t, client, filter).end(), codes.InvalidArgument, want)
	}
	_, err := client.ListHealth(as(t, ""), &pb.ListHealthRequest{PageToken: "abcd"})
	failsWith(t, err, codes.InvalidArgument, "page_token")
	_, err = client.ListHealth(as(t, ""), &pb.ListHealthRequest{PageSize: -1})
	failsWith(t, err, codes.InvalidArgument, "page_size")
	_, err = client.ListHealth(as(t, ""), &pb.ListHealthRequest{PageToken: strings.Repeat("a", maxRequestBytes)})
	failsWith(t, err, codes.ResourceExhausted, "larger than")
	failsWith(t, (&reader{token: "junk"}).connect(as(t, ""), t, client, nil).end(), codes.InvalidArgument, "resume_token")
}

func TestCoverageStates(t *testing.T) {
	g, c := synced(object(pods, "shop/a", health.Running))
	c.SetSource(health.Scope{Kind: apps}, aggregator.Forbidden, "no right")
	c.SetSource(health.Scope{Kind: deployments}, aggregator.Down, "EOF")
	c.SetSource(health.Scope{Kind: testKind("y.io", "New")}, aggregator.Syncing, "")
	c.SetSource(health.Scope{Kind: testKind("z.io", "Never")}, aggregator.Down, "webhook")
	got, err := inProcess(t, g).GetCoverage(as(t, ""), &pb.GetCoverageRequest{})
	must(t, err)
	var rows []string
	for _, k := range got.Kinds {
		rows = append(rows, fmt.Sprint(k.Resource, " ", k.State, " ", k.Objects, " ", k.Reason))
	}
	equal(t, "kinds", rows, []string{
		"pods SOURCE_STATE_LIVE 1 ", "deployments SOURCE_STATE_RECONNECTING 0 EOF", "apps SOURCE_STATE_FORBIDDEN 0 no right",
		"news SOURCE_STATE_SYNCING 0 ", "nevers SOURCE_STATE_STALE 0 webhook",
	})
	equal(t, "clusters", got.Clusters, []*pb.ClusterCoverage{{Name: "home", State: pb.SourceState_SOURCE_STATE_LIVE}})
}

func TestGetGenerationAsksOnlyAboutWhatIsWatched(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/apis/apps/v1/namespaces/shop/deployments" || r.URL.Query().Has("resourceVersion") {
			http.Error(w, "unexpected", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadataList", "items": [{"metadata": {"name": "cart", "uid": "u", "generation": 7}}]}`)
	}))
	defer api.Close()
	g, _ := synced()
	conn, stop := InProcessWith(Options{Graph: g, Clusters: map[string]*rest.Config{"home": {Host: api.URL}}})
	defer stop()
	ask := func(client pb.HealthServiceClient, kind, namespace, name string) (*pb.GetGenerationResponse, error) {
		return client.GetGeneration(as(t, ""), &pb.GetGenerationRequest{Ref: get(kind, namespace, name).Ref})
	}
	client := pb.NewHealthServiceClient(conn)
	got, err := ask(client, "Deployment", "shop", "cart")
	must(t, err)
	equal(t, "generation", got, &pb.GetGenerationResponse{Uid: "u", Generation: 7, SinceEdit: durationpb.New(0)})
	for _, ref := range [][3]string{{"Deployment", "shop", "other"}, {"Secret", "shop", "cart"}, {"Deployment", "", "cart"}, {"Deployment", "a/b", "cart"}} {
		_, err = ask(client, ref[0], ref[1], ref[2])
		failsWith(t, err, codes.NotFound, "")
	}
	_, err = ask(client, "Pod", "shop", "cart")
	failsWith(t, err, codes.Unavailable, "did not list pods")
	_, err = ask(inProcess(t, g), "Pod", "shop", "cart")
	failsWith(t, err, codes.Unimplemented, "")
}
