package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// withLogin returns options under which a change of rights shows at once.
func withLogin(t testing.TB, g *aggregator.Graph, api *reviewer) Options {
	return withTLS(t, Options{
		Graph: g, Auth: AuthAlways, Clusters: map[string]*rest.Config{"home": api.config},
		heartbeat: 20 * time.Millisecond, reviewTTL: time.Nanosecond,
	})
}

func TestOnlyTheProbesAndThePagesFilesAreOpen(t *testing.T) {
	g, _ := synced(object(apps, "shop/a", health.Running))
	r := run(t, withLogin(t, g, newReviewer(t, map[string][]string{"admin": {"*/*"}, "prometheus": {"/metrics"}})))

	for _, header := range [][]string{nil, {"Bearer wrong"}, {"Bearer"}, {"Basic token-admin"}, {"token-admin"}, {"Bearer token-admin", "Bearer wrong"}} {
		ctx := metadata.NewOutgoingContext(as(t, ""), metadata.MD{"authorization": header})
		for name, c := range r.calls {
			err := r.conn.Invoke(ctx, "/"+c.service+"/"+name, &pb.GetCoverageRequest{}, &pb.GetCoverageResponse{})
			failsWith(t, err, codes.Unauthenticated, "token")
			request := r.request(t, "", "/api/"+name, "{}")
			request.Header["Authorization"] = header
			code, _ := r.do(t, request)
			equal(t, name, code, http.StatusUnauthorized)
		}
	}
	reflection, err := reflectionpb.NewServerReflectionClient(r.conn).ServerReflectionInfo(as(t, ""))
	must(t, err)
	_, err = reflection.Recv()
	failsWith(t, err, codes.Unauthenticated, "token")
	_, err = healthpb.NewHealthClient(r.conn).Check(as(t, ""), &healthpb.HealthCheckRequest{})
	must(t, err)

	for _, test := range []struct {
		user, path string
		want       int
	}{{"", "/", 200}, {"", "/livez", 200}, {"", "/readyz", 200}, {"", "/metrics", 401}, {"admin", "/metrics", 403}, {"prometheus", "/metrics", 200}} {
		code, body := r.fetch(t, test.user, test.path, "")
		equal(t, fmt.Sprint(test), []any{code, strings.Contains(body, `namespace="shop"`)}, []any{test.want, test.user == "prometheus"})
	}
	equal(t, "the scraper's list", len(listAll(as(t, "prometheus"), t, r, nil, 0)), 0)
}

func TestACallerSeesOnlyTheirShare(t *testing.T) {
	app := object(apps, "shop/app", health.Running)
	cart := object(deployments, "shop/cart", health.Running, app)
	g, c := synced(app, cart, object(apps, "secret/app", health.Failed))
	c.Put(object(pods, "shop/secret", health.Failed, cart))
	c.SetSource(health.Scope{Kind: pods}, aggregator.Down, "cannot convert shop/secret")
	r := run(t, withLogin(t, g, newReviewer(t, map[string][]string{"ann": {"apps/shop", "deployments/shop"}})))
	ann := as(t, "ann")

	equal(t, "list", names(listAll(ann, t, r, &pb.Filter{All: true}, 1)), []string{"shop/cart", "shop/app"})
	got, err := r.GetHealth(ann, get("app", "shop", "app"))
	must(t, err)
	child := got.Children[0]
	equal(t, "a hidden fault still shows in the phase", got.Health.Phase, pb.Phase_PHASE_DEGRADED)
	equal(t, "what is told of it", []int{len(got.Health.Causes), int(got.Health.TotalCauses), len(child.Children), int(child.OmittedChildren), len(child.Health.Counts)}, make([]int, 5))
	equal(t, "transitions", len(got.Transitions), 1)

	for call, body := range map[string]string{
		"GetHealth": `{"ref": {"kind": "app", "namespace": "shop", "name": "app"}}`, "ListHealth": `{"filter": {"all": true}}`, "GetCoverage": "",
	} {
		if code, answer := r.fetch(t, "ann", "/api/"+call, body); code != http.StatusOK || strings.Contains(answer, "secret") {
			t.Errorf("%s: %d %s", call, code, answer)
		}
	}
	coverage, err := r.GetCoverage(ann, &pb.GetCoverageRequest{})
	must(t, err)
	counts := map[string]int32{}
	for _, kind := range coverage.Kinds {
		counts[kind.Kind] = kind.Objects
	}
	equal(t, "counts", counts, map[string]int32{"App": 1, "Deployment": 1, "Pod": 0})

	for _, request := range []*pb.GetHealthRequest{get("pod", "shop", "secret"), {Ref: &pb.ObjectRef{Uid: "Pod-shop-secret"}}} {
		c.Put(object(pods, "shop/secret", health.Failed, cart))
		_, hidden := r.GetHealth(ann, request)
		c.Delete(object(pods, "shop/secret", health.Failed))
		_, absent := r.GetHealth(ann, request)
		failsWith(t, hidden, codes.NotFound, "")
		equal(t, "hidden and absent", hidden.Error(), absent.Error())
	}
	_, err = r.GetGeneration(ann, &pb.GetGenerationRequest{Ref: get("pod", "shop", "secret").Ref})
	failsWith(t, err, codes.NotFound, "")
}

func TestADeclaredEdgeIsNoWindowIntoAnotherNamespace(t *testing.T) {
	probe := object(apps, "shop/probe", health.Running)
	probe.Extra = &health.Extra{Policy: health.Policy{Children: []health.Child{{GroupKind: deployments.GroupKind, Namespace: "bank", Name: "vault"}}}}
	parent := object(apps, "shop/parent", health.Running)
	probe.Owners = object(apps, "shop/probe", health.Running, parent).Owners
	g, c := synced(parent, probe)
	r := run(t, withLogin(t, g, newReviewer(t, map[string][]string{"ann": {"*/shop"}})))
	observe := func() []string {
		var seen []string
		for _, call := range [][2]string{
			{"GetHealth", `{"ref": {"kind": "app", "namespace": "shop", "name": "probe"}}`},
			{"GetHealth", `{"ref": {"kind": "app", "namespace": "shop", "name": "parent"}}`},
			{"ListHealth", `{"filter": {"all": true}}`},
			{"ListHealth", `{"filter": {"all": true, "phases": ["PHASE_DEGRADED"]}}`},
		} {
			_, answer := r.fetch(t, "ann", "/api/"+call[0], call[1])
			seen = append(seen, answer)
		}
		return seen
	}
	absent := observe()
	for _, phase := range []health.Phase{health.Running, health.Failed} {
		c.Put(object(deployments, "bank/vault", phase))
		equal(t, "with the vault "+phase.String(), observe(), absent)
	}
}

func TestAHiddenChangeSendsNothing(t *testing.T) {
	cart := object(deployments, "shop/cart", health.Running)
	g, c := synced(cart)
	r := run(t, withLogin(t, g, newReviewer(t, map[string][]string{"ann": {"deployments/shop"}})))
	w := new(reader).connect(as(t, "ann"), t, r, &pb.Filter{All: true})
	token := w.next(t).ResumeToken

	other := object(deployments, "bank/vault", health.Failed)
	c.Put(other)
	c.Put(object(pods, "shop/cart-1", health.Running, cart))
	for range 3 {
		equal(t, "a heartbeat with the same token", w.next(t), &pb.WatchHealthResponse{ResumeToken: token})
	}
	c.Delete(other)
	w.hangUp()
	c.Put(object(pods, "shop/cart-2", health.Running, cart))
	equal(t, "a resume", w.connect(as(t, "ann"), t, r, &pb.Filter{All: true}).next(t), &pb.WatchHealthResponse{Synced: true, ResumeToken: token})
	c.Put(object(deployments, "shop/new", health.Running))
	equal(t, "a visible change", names(w.news(t).Changed), []string{"shop/new"})
}

func TestStreamsAndTokensFollowRights(t *testing.T) {
	g, _ := synced(object(apps, "bank/b", health.Running), object(apps, "shop/s", health.Running))
	api := newReviewer(t, map[string][]string{"ann": {"*/*"}, "bob": {"apps/bank"}})
	r := run(t, withLogin(t, g, api))
	w := new(reader).connect(as(t, "ann"), t, r, nil)
	equal(t, "at first", names(w.next(t).Changed), []string{"bank/b", "shop/s"})

	m := (&reader{token: w.token}).connect(as(t, "bob"), t, r, nil).next(t)
	equal(t, "another's token", []any{m.Snapshot, names(m.Changed)}, []any{true, []string{"bank/b"}})

	api.grant("ann", "apps/shop")
	m = w.news(t)
	equal(t, "after losing the cluster", []any{m.Snapshot, names(m.Changed)}, []any{true, []string{"shop/s"}})

	w.hangUp()
	for r.streams.inUse() > 1 {
		time.Sleep(time.Millisecond)
	}
	m = (&reader{token: w.token}).connect(as(t, "bob"), t, r, nil).next(t)
	equal(t, "another's token", []any{m.Snapshot, len(m.Removed)}, []any{true, 0})
	api.grant("ann", "apps/bank")
	m = w.connect(as(t, "ann"), t, r, nil).next(t)
	equal(t, "a resume on other rights", []any{m.Snapshot, m.Removed[0].Name, names(m.Changed)}, []any{false, "s", []string{"bank/b"}})

	api.grant("ann")
	equal(t, "after losing the rest", w.news(t).Removed[0].Name, "b")
	api.with(func() { api.revoked["ann"] = true })
	failsWith(t, w.end(), codes.Unauthenticated, "not valid")
}

func TestAFailedReviewDenies(t *testing.T) {
	g, _ := synced(object(apps, "shop/a", health.Running))
	api := newReviewer(t, map[string][]string{"ann": {"*/*", "/metrics"}})
	r := run(t, withLogin(t, g, api))
	w := new(reader).connect(as(t, "ann"), t, r, nil)
	w.next(t)
	api.with(func() { api.broken = true })

	failsWith(t, w.end(), codes.Unavailable, "review failed")
	for _, path := range []string{"/metrics", "/api/ListHealth"} {
		if code, body := r.fetch(t, "ann", path, ""); code != http.StatusServiceUnavailable || strings.Contains(body, "etcd") {
			t.Errorf("%s: %d %s", path, code, body)
		}
	}
	api.with(func() { api.broken = false })
	equal(t, "afterwards", names(listAll(as(t, "ann"), t, r, nil, 0)), []string{"shop/a"})
}

func TestWideReadersCostFewReviews(t *testing.T) {
	g, c := synced()
	for i := range 50 {
		c.Put(object(apps, fmt.Sprintf("ns%d/a", i), health.Running))
		c.Put(object(pods, fmt.Sprintf("ns%d/a", i), health.Running))
	}
	api := newReviewer(t, map[string][]string{"admin": {"*/*"}, "viewer": {"apps/*", "pods/*"}})
	opts := withLogin(t, g, api)
	opts.reviewTTL = time.Hour
	r := run(t, opts)
	for user, want := range map[string]int{"admin": 1, "viewer": 3} {
		equal(t, "objects", len(listAll(as(t, user), t, r, nil, 10)), 100)
		api.with(func() {
			equal(t, user+"'s token and access reviews", []int{len(api.tokens), len(api.subjects)}, []int{1, want})
			api.tokens, api.subjects = nil, nil
		})
	}
}

func TestARoleDoesNotOpenAClusterScopedKind(t *testing.T) {
	nodes := testKind("", "Node")
	nodes.Namespaced = false
	g, _ := synced(object(nodes, "shop/n1", health.Running))
	r := run(t, withLogin(t, g, newReviewer(t, map[string][]string{"ann": {"*/shop"}})))
	equal(t, "objects", len(listAll(as(t, "ann"), t, r, nil, 0)), 0)
}

func TestAudiences(t *testing.T) {
	g, _ := synced()
	opts := withLogin(t, g, newReviewer(t, nil))
	opts.TokenAudiences = []string{"kubevitals"}
	r := run(t, opts)
	for user, want := range map[string]int{"ann@kubevitals": 200, "ann@vault": 401, "ann": 401} {
		code, _ := r.fetch(t, user, "/api/GetCoverage", "")
		equal(t, user, code, want)
	}
}

func TestATokenGoesToOneClusterAndANameDoesNotCarryOver(t *testing.T) {
	farApps := *apps
	farApps.Cluster = "far"
	g := aggregator.New(aggregator.Options{Clusters: []string{"home", "far"}})
	for name, s := range map[string]*health.Summary{"home": object(apps, "shop/near", health.Running), "far": object(&farApps, "shop/far", health.Running)} {
		g.Cluster(name).Replace(health.Scope{Kind: s.Kind}, []*health.Summary{s})
		g.Cluster(name).Synced()
	}
	home, far := newReviewer(t, map[string][]string{"ann": {"*/*"}}), newReviewer(t, map[string][]string{"ann": {"*/*"}})
	opts := withLogin(t, g, home)
	opts.Clusters["far"], opts.AuthCluster = far.config, "home"
	r := run(t, opts)
	list := func(r *running) []string { return names(listAll(as(t, "ann"), t, r, nil, 0)) }

	equal(t, "with a namesake's rights", list(r), []string{"shop/near"})
	coverage, err := r.GetCoverage(as(t, "ann"), &pb.GetCoverageRequest{})
	must(t, err)
	equal(t, "the far cluster's kinds", slices.ContainsFunc(coverage.Kinds, func(k *pb.KindCoverage) bool { return k.Cluster == "far" }), false)
	far.with(func() {
		subject := far.subjects[0]
		subject.ResourceAttributes = nil
		equal(t, "subject", subject, authorizationv1.SubjectAccessReviewSpec{
			User: "kubevitals:home:ann", UID: "uid-ann", Groups: []string{"kubevitals:home:system:authenticated"},
			Extra: map[string]authorizationv1.ExtraValue{"scopes": {"read"}},
		})
	})
	opts.AuthSharedNames = true
	equal(t, "with shared names", list(run(t, opts)), []string{"shop/far", "shop/near"})
	far.grant("kubevitals:home:ann", "apps/shop")
	equal(t, "with rights of her own", list(r), []string{"shop/far", "shop/near"})

	far.with(func() { far.broken = true })
	_, err = r.ListHealth(as(t, "ann"), &pb.ListHealthRequest{})
	failsWith(t, err, codes.Unavailable, "review failed")
	g.Cluster("far").SetDown("connection refused")
	equal(t, "once the far cluster is known to be down", list(run(t, opts)), []string{"shop/near"})
	far.with(func() { equal(t, "tokens shown to the far cluster", len(far.tokens), 0) })
}

func TestStreamsPerCallerAreLimited(t *testing.T) {
	g, _ := synced()
	r := run(t, withLogin(t, g, newReviewer(t, nil)))
	must(t, r.streams.take("ann", maxStreamsPerCaller-1))
	first := new(reader).connect(as(t, "ann"), t, r, nil)
	first.next(t)
	failsWith(t, new(reader).connect(as(t, "ann"), t, r, nil).end(), codes.ResourceExhausted, "one caller may have 1024 open streams")
	new(reader).connect(as(t, "bob"), t, r, nil).next(t)

	must(t, r.streams.take("", maxStreams-int(r.streams.inUse())))
	failsWith(t, new(reader).connect(as(t, "cy"), t, r, nil).end(), codes.ResourceExhausted, "the service may have")
}

func TestUnfinishedProbesAreLimitedAndHoldUpNoCaller(t *testing.T) {
	g, _ := synced()
	r, ctx := run(t, withLogin(t, g, newReviewer(t, nil))), as(t, "")
	for range maxProbes {
		_, err := r.conn.NewStream(ctx, &grpc.StreamDesc{}, healthpb.Health_Check_FullMethodName)
		must(t, err)
	}
	for ; r.probes.inUse() < maxProbes; time.Sleep(time.Millisecond) {
		must(t, ctx.Err())
	}
	_, err := healthpb.NewHealthClient(r.conn).Check(ctx, &healthpb.HealthCheckRequest{})
	failsWith(t, err, codes.ResourceExhausted, "probes")
	_, err = r.GetCoverage(as(t, "ann"), &pb.GetCoverageRequest{})
	must(t, err)
}
