package informers

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
)

func TestFollowsEachEncoding(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		r.api.Define(widgets, true)
		meta := metav1.ObjectMeta{Namespace: "shop", Name: "settings"}
		web, settings, gadget := pod("web", corev1.PodRunning), &corev1.ConfigMap{ObjectMeta: meta}, widget("gadget", "True")
		for _, object := range []fakeapi.Object{web, settings, gadget, &corev1.Secret{ObjectMeta: meta}, &corev1.Event{ObjectMeta: meta}} {
			r.api.Put(object)
		}
		r.start(Options{})
		r.want(phases{"web": health.Running, "settings": health.Running, "gadget": health.Running})

		web.Status.Phase = corev1.PodFailed
		r.api.Put(web)
		r.api.Delete(settings)
		r.api.Delete(gadget)
		r.api.Put(widget("other", "True"))
		r.want(phases{"web": health.Failed, "other": health.Running})

		r.api.Put(pod("web", corev1.PodSucceeded)) // the name, under a new UID
		r.want(phases{"web": health.Succeeded, "other": health.Running})
		if r.lists("pods") != 1 || r.lists("widgets") != 1 || len(r.asked("secrets"))+len(r.asked("events")) > 0 {
			r.Errorf("want one list of each kind, and none of Secrets or Events: %v", r.requests)
		}
	})
}

func TestListsInPages(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		const n = 2*pageSize + 1
		r.api.Synthesize(corev1.SchemeGroupVersion.WithKind("Pod"), n, func(i int) fakeapi.Object {
			p := pod(fmt.Sprint("pod-", i), corev1.PodRunning)
			p.UID = types.UID(p.Name)
			return p
		})
		r.start(Options{})
		if got := r.wantState("Pod", aggregator.Live).Objects; got != n {
			r.Errorf("got %d Pods, want %d", got, n)
		}
	})
}

func TestFollowsCRDs(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		r.start(Options{})
		crd := r.api.Define(widgets, false)
		r.api.Put(widget("gadget", ""))
		r.after(time.Second)
		r.want(phases{"gadget": health.Running}) // it cannot have a status

		changed := fakeapi.New().Define(widgets, true)
		changed.SetUID(crd.GetUID())
		r.api.Put(changed)
		r.after(time.Second)
		r.want(phases{"gadget": health.Pending})

		r.api.Uninstall(widgets)
		r.api.Delete(changed)
		r.after(time.Second)
		r.want(phases{})
		r.wantUnwatched("Widget.example.com")
	})
}

func TestPollsWhereCRDsAreForbidden(t *testing.T) {
	inRig(t, func(r *rig) {
		r.fault("customresourcedefinitions", refuse(http.StatusForbidden))
		r.start(Options{})
		r.want(phases{})
		r.after(10 * time.Minute)
		r.api.Define(widgets, true)
		r.api.Put(widget("gadget", "True"))
		r.after(pollInterval + time.Second)
		r.want(phases{"gadget": health.Running})
	})
}

func TestMovesToANewPreferredVersion(t *testing.T) {
	inRig(t, func(r *rig) {
		r.api.Define(widgets, true)
		gadget := widget("gadget", "True")
		r.api.Put(gadget)
		r.start(Options{})

		v2 := widgets.GroupKind().WithVersion("v2")
		r.api.Define(v2, true)
		gadget.SetGroupVersionKind(v2)
		r.api.Put(gadget)
		r.after(time.Second)
		r.want(phases{"gadget": health.Running})
		if got := r.wantState("Widget.example.com", aggregator.Live).Kind.Version; got != "v2" {
			r.Errorf("watching %s, want v2", got)
		}
	})
}

func TestKeepsKindsThatDiscoveryMisses(t *testing.T) {
	for name, fault := range map[string]struct {
		at      string
		handler http.HandlerFunc
	}{
		"the group fails":       {"v7", refuse(http.StatusServiceUnavailable)},
		"the group is left out": {"apis", func(w http.ResponseWriter, req *http.Request) { fakeapi.New().ServeHTTP(w, req) }},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				kind := widgets.GroupKind().WithVersion("v7")
				gadget := widget("gadget", "True")
				gadget.SetGroupVersionKind(kind)
				r.api.Define(kind, true)
				r.api.Put(gadget)
				r.start(Options{})

				r.fault(fault.at, fault.handler)
				r.after(3 * idleInterval)
				r.want(phases{"gadget": health.Running})
				if fault.at == "v7" {
					r.wantState(".example.com", aggregator.Down)
				}
				r.fault(fault.at, nil)
				r.after(idleInterval)
				r.wantUnwatched(".example.com")
			})
		})
	}
}

func TestNamespacesNeedOnlyNamespacedRights(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		r.fault("customresourcedefinitions", refuse(http.StatusForbidden))
		for _, namespace := range []string{"a", "b", "c"} {
			p := pod("in-"+namespace, corev1.PodRunning)
			p.Namespace = namespace
			r.api.Put(p)
		}
		r.start(Options{Namespaces: []string{"a", "b", "a"}})
		r.want(phases{"in-a": health.Running, "in-b": health.Running})
		r.wantUnwatched("Node", crdKind.String())
		for _, q := range r.asked("pods") {
			if !strings.Contains(q.path, "/namespaces/") {
				r.Errorf("asked for %s", q.path)
			}
		}
	})
}

func TestInclude(t *testing.T) {
	inRig(t, func(r *rig) {
		r.start(Options{Include: []string{"po", "events", "Secret", "Deploymnet.apps", "Widget.example.com"}})
		r.wantState("Pod", aggregator.Live)
		r.wantState("Event", aggregator.Live)
		r.wantUnwatched("Secret", "Deployment.apps", crdKind.String())
		if got := r.wantState("Deploymnet.apps", aggregator.Down); !strings.Contains(got.Reason, "kinds.include") {
			r.Errorf("the reason is %q", got.Reason)
		}
		r.wantState("Widget.example.com", aggregator.Down)
		r.api.Define(widgets, true)
		r.after(time.Second)
		r.wantState("Widget.example.com", aggregator.Live)
	})
}

func TestSelection(t *testing.T) {
	kind := func(group, name, resource string) health.Kind {
		return health.Kind{GroupKind: health.GroupKind{Group: group, Kind: name}, Resource: resource}
	}
	all := []health.Kind{
		kind("", "Pod", "pods"), kind("", "Secret", "secrets"), kind("apps", "Deployment", "deployments"),
		kind("apps", "ControllerRevision", "controllerrevisions"), kind("coordination.k8s.io", "Lease", "leases"),
		kind("vault.example.com", "Secret", "secrets"),
	}
	for _, tc := range []struct{ include, exclude, want string }{
		{"", "", "Pod Deployment.apps Secret.vault.example.com"},
		{"* lease", "", "Pod Deployment.apps Lease.coordination.k8s.io Secret.vault.example.com"},
		{"*.apps *.coordination.k8s.io", "", "Deployment.apps Lease.coordination.k8s.io"},
		{"secrets", "", "Secret.vault.example.com"},
		{"", "*.apps SECRET", "Pod"},
		{"pods deployments.apps", "Pod", "Deployment.apps"},
	} {
		selection, err := NewSelection(strings.Fields(tc.include), strings.Fields(tc.exclude))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, k := range all {
			if selection.Watches(k) {
				got = append(got, k.String())
			}
		}
		if strings.Join(got, " ") != tc.want {
			t.Errorf("include %q and exclude %q pick %v, want %s", tc.include, tc.exclude, got, tc.want)
		}
	}
}

func TestRefusesBadOptions(t *testing.T) {
	sink := aggregator.New(aggregator.Options{Clusters: []string{"test"}}).Cluster("test")
	for want, opts := range map[string]Options{
		`"a/../b" is not a namespace`:            {Namespaces: []string{"a/../b"}},
		`"" is not a namespace`:                  {Namespaces: []string{""}},
		`kinds.include: "apps/v1/Deployment" is`: {Include: []string{"apps/v1/Deployment"}},
		`kinds.exclude: "" is`:                   {Exclude: []string{""}},
	} {
		opts.Config, opts.Rules = &rest.Config{Host: "http://127.0.0.1:1"}, loadRules(t, rules.Options{})
		if _, err := New(opts, sink); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %s", err, want)
		}
	}
}

func TestNewRulesRelistOnlyWhatTheyChange(t *testing.T) {
	onBothPaths(t, func(r *rig) {
		r.api.Define(widgets, true)
		r.api.Put(widget("gadget", ""))
		r.start(Options{})
		r.after(time.Minute)

		r.set.SetRules(loadRules(r, rules.Options{}))
		r.want(phases{"gadget": health.Pending})
		if r.lists("widgets") != 1 || r.lists("pods") != 1 {
			r.Errorf("the same rules led to a relist: %v", r.requests)
		}
		graces := rule.DefaultGraces()
		graces.NoStatus = time.Second
		r.set.SetRules(loadRules(r, rules.Options{Graces: graces}))
		r.want(phases{"gadget": health.Unknown})
	})
}

func TestFirstSync(t *testing.T) {
	for _, tc := range []struct {
		name, resource, kind string
		fault                http.HandlerFunc
		state                aggregator.SourceState
		readyAfter           time.Duration
	}{
		{"forbidden", "pods", "Pod", refuse(http.StatusForbidden), aggregator.Forbidden, 0},
		{"broken", "widgets", "Widget.example.com", refuse(http.StatusInternalServerError), aggregator.Down, 0},
		{"throttled", "widgets", "Widget.example.com", refuse(http.StatusTooManyRequests), aggregator.Down, patience},
		{"hanging", "widgets", "Widget.example.com", hang, aggregator.Down, patience},
		{"built in and broken", "pods", "Pod", refuse(http.StatusInternalServerError), aggregator.Down, builtInPatience},
		{"hanging CRDs", "customresourcedefinitions", crdKind.String(), hang, aggregator.Down, builtInPatience},
	} {
		t.Run(tc.name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				r.api.Define(widgets, true)
				r.fault(tc.resource, tc.fault)
				r.start(Options{})
				if tc.readyAfter > 0 {
					if r.after(tc.readyAfter - time.Second); r.graph.Ready() {
						r.Fatal("ready while the kind could still come")
					}
					r.after(2 * time.Second)
				}
				r.want(phases{})
				if r.wantState(tc.kind, tc.state).Reason == "" {
					r.Error("the coverage gives no reason")
				}
				r.wantState("Job.batch", aggregator.Live)

				r.fault(tc.resource, nil)
				r.after(90 * time.Second)
				r.wantState(tc.kind, aggregator.Live)
			})
		})
	}
}

func TestFirstSyncWaitsForAKindThatIsArriving(t *testing.T) {
	inRig(t, func(r *rig) {
		const n = 40
		r.api.Define(widgets, true)
		r.api.Synthesize(widgets, n, func(i int) fakeapi.Object {
			time.Sleep(3 * time.Second)
			w := widget(fmt.Sprint("widget-", i), "True")
			w.SetUID(types.UID(w.GetName()))
			w.Object["spec"] = strings.Repeat("x", 8<<10) // more than the server buffers
			return w
		})
		r.start(Options{})
		if r.after(n*3*time.Second - time.Second); r.graph.Ready() {
			r.Fatal("ready in the middle of a list")
		}
		if r.after(2 * time.Second); !r.graph.Ready() || len(r.phases()) != n {
			r.Errorf("ready is %t, with %d objects", r.graph.Ready(), len(r.phases()))
		}
	})
}

func TestClusterDownAtStart(t *testing.T) {
	for name, down := range map[string]func(*rig){
		"refused":      func(r *rig) { r.cut(true) },
		"unauthorized": func(r *rig) { r.fault("*", refuse(http.StatusUnauthorized)) },
		"forbidden":    func(r *rig) { r.fault("*", refuse(http.StatusForbidden)) },
		"throttled":    func(r *rig) { r.fault("*", refuse(http.StatusTooManyRequests)) },
		"hanging":      func(r *rig) { r.fault("*", hang) },
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				down(r)
				r.start(Options{})
				r.after(9 * time.Second)
				if got := r.graph.Coverage()[0]; got.State != aggregator.Down || !strings.Contains(got.Reason, "demo.invalid") || r.graph.Ready() {
					r.Fatalf("the cluster is %+v", got.Freshness)
				}
				r.after(time.Minute)
				r.revive()
				r.fault("*", nil)
				r.after(15 * time.Second)
				r.want(phases{})
				if got := r.graph.Coverage()[0]; got.State != aggregator.Live {
					r.Errorf("the cluster is %+v", got.Freshness)
				}
			})
		})
	}
}

func TestDiscoverAggregated(t *testing.T) {
	inRig(t, func(r *rig) {
		resource := func(kind, scope, verbs string) string {
			return fmt.Sprintf(`{"resource":"%ss","responseKind":{"kind":%q},"scope":%q,"verbs":[%s]}`, strings.ToLower(kind), kind, scope, verbs)
		}
		const both = `"list","watch"`
		r.fault("apis", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"items":[{"metadata":{"name":"example.com"},"versions":[
				{"version":"v3","freshness":"Stale"},{"version":"v2","resources":[%s,%s]},{"version":"v1","resources":[%s,%s]}]}]}`,
				resource("Widget", "Namespaced", both), resource("Usage", "Cluster", `"list"`),
				resource("Widget", "Namespaced", both), resource("Gizmo", "Cluster", both))
		})
		config, wait := fakeapi.Serve(r.Context(), r)
		r.Cleanup(wait)
		found, err := Discover(r.Context(), config)
		var got []string
		for _, kind := range found.Kinds {
			if kind.Group != "" {
				got = append(got, fmt.Sprint(kind.APIVersion(), " ", kind.Resource, " ", kind.Namespaced))
			}
		}
		if want := "[example.com/v2 widgets true example.com/v1 gizmos false]"; err != nil || fmt.Sprint(got) != want || len(found.Failed) != 1 {
			r.Errorf("found %v, failed %v, error %v; want %s and one failure", got, found.Failed, err, want)
		}
	})
}

func TestDiscoverPrefersVersionsAndReportsFailures(t *testing.T) {
	inRig(t, func(r *rig) {
		for _, kind := range []schema.GroupVersionKind{
			widgets, {Group: "example.com", Version: "v2", Kind: "Widget"}, {Group: "example.com", Version: "v1", Kind: "Gizmo"},
			{Group: "broken.example.com", Version: "v9", Kind: "Thing"},
		} {
			r.api.Install(kind, true)
		}
		r.fault("v9", refuse(http.StatusServiceUnavailable))
		config, wait := fakeapi.Serve(r.Context(), r)
		r.Cleanup(wait)
		found, err := Discover(r.Context(), config)
		versions := map[string]string{}
		for _, kind := range found.Kinds {
			versions[kind.Kind] += kind.Version
		}
		if err != nil || versions["Widget"] != "v2" || versions["Gizmo"] != "v1" || !found.groupFailed("broken.example.com") {
			r.Errorf("found %v, failed %v, error %v", versions, found.Failed, err)
		}
	})
}
