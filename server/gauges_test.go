package server

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unique"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
)

// checkExposition fails unless text parses, passes the linter and repeats no series.
func checkExposition(t testing.TB, text string) {
	t.Helper()
	problems, err := promlint.New(strings.NewReader(text)).Lint()
	must(t, err)
	equal(t, "lint", problems, nil)
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		series := line[:strings.LastIndexByte(line, ' ')]
		if seen[series] {
			t.Errorf("repeated: %s", line)
		}
		seen[series] = true
	}
}

func seriesOf(text string, families ...string) []string {
	var series []string
	for line := range strings.Lines(text) {
		if name, _, _ := strings.Cut(line, "{"); slices.Contains(families, strings.TrimPrefix(name, "kubevitals_")) {
			series = append(series, strings.TrimSpace(strings.Replace(line, `cluster="home",`, "", 1)))
		}
	}
	return series
}

func TestGaugesOfOwners(t *testing.T) {
	workloads := testKind("kueue.io", "Workload")
	workloads.States = []string{"Waiting"}
	queued, odd := object(workloads, "ml/train", health.Pending), object(workloads, "ml/odd", health.Running)
	queued.Verdict = unique.Make(health.Verdict{Phase: health.Pending, State: "Waiting", Reason: "No \"quota\"\n\\\xff"})
	queued.Traits |= health.Queued
	odd.Verdict = unique.Make(health.Verdict{Phase: health.Running, State: "not in the set"})
	cart, release := object(deployments, "shop/cart", health.Running), object(apps, "shop/release", health.Running)
	cart.Labels = health.NewLabels([]health.Label{{Key: "example.com/team", Value: "web"}, {Key: "other", Value: "x"}})
	release.Extra = &health.Extra{Policy: health.Policy{Children: []health.Child{{GroupKind: deployments.GroupKind, Namespace: "shop", Name: "cart"}}}}
	g, _ := synced(queued, odd, cart, release, object(pods, "shop/cart-1", health.Failed, cart))

	_, text := run(t, Options{Graph: g, ExportLabels: []string{"example.com/team", "tier"}, Version: "v9"}).fetch(t, "", "/metrics", "")
	checkExposition(t, text)
	const (
		odds     = `{namespace="ml",group="kueue.io",kind="Workload",name="odd"`
		trains   = `{namespace="ml",group="kueue.io",kind="Workload",name="train"`
		carts    = `{namespace="shop",group="apps",kind="Deployment",name="cart"`
		releases = `{namespace="shop",group="example.com",kind="App",name="release"`
	)
	equal(t, "series", seriesOf(text, "phase", "resources_healthy", "state", "owner_labels", "phase_since_timestamp_seconds", "cause_info", "queued", "relayed", "stale"), []string{
		"kubevitals_phase" + odds + `,phase="Running"} 1`,
		"kubevitals_phase" + trains + `,phase="Pending"} 1`,
		"kubevitals_phase" + carts + `,phase="Degraded"} 1`,
		"kubevitals_phase" + releases + `,phase="Degraded"} 1`,
		"kubevitals_resources_healthy" + odds + `,status="True"} 1`,
		"kubevitals_resources_healthy" + trains + `,status="True"} 1`,
		"kubevitals_resources_healthy" + carts + `,status="False"} 1`,
		"kubevitals_resources_healthy" + releases + `,status="False"} 1`,
		"kubevitals_state" + trains + `,state="Waiting"} 1`,
		"kubevitals_owner_labels" + carts + `,label_example_com_team="web"} 1`,
		"kubevitals_phase_since_timestamp_seconds" + trains + `} 1700000000`,
		"kubevitals_phase_since_timestamp_seconds" + carts + `} 1700000000`,
		"kubevitals_phase_since_timestamp_seconds" + releases + `} 1700000000`,
		"kubevitals_cause_info" + trains + `,reason="No \"quota\"\n\\",cause_kind="Workload",cause_name="train"} 1`,
		"kubevitals_cause_info" + carts + `,reason="IsFailed",cause_kind="Pod",cause_name="cart-1"} 1`,
		"kubevitals_cause_info" + releases + `,reason="IsFailed",cause_kind="Pod",cause_name="cart-1"} 1`,
		"kubevitals_queued" + trains + `} 1`,
		"kubevitals_relayed" + releases + `} 1`,
	})
	for _, want := range []string{`kubevitals_objects{cluster="home",namespace="shop",group="",kind="Pod",phase="Failed"} 1`, `version="v9"} 1`, "go_goroutines"} {
		equal(t, want, strings.Contains(text, want), true)
	}
}

func TestGaugesTellForbiddenFromDead(t *testing.T) {
	var elapsed atomic.Int64
	g := aggregator.New(aggregator.Options{Clusters: []string{"home"}, Now: func() time.Time { return created.Std().Add(time.Duration(elapsed.Load())) }})
	c := g.Cluster("home")
	for _, namespace := range []string{"a", "b"} {
		for _, kind := range []*health.Kind{apps, deployments, pods} {
			c.Replace(health.Scope{Kind: kind, Namespace: namespace}, nil)
		}
	}
	c.Put(object(deployments, "a/cart", health.Running))
	c.Synced()
	c.SetSource(health.Scope{Kind: apps, Namespace: "b"}, aggregator.Forbidden, "no right")
	c.SetSource(health.Scope{Kind: deployments, Namespace: "a"}, aggregator.Down, "EOF")
	r := run(t, Options{Graph: g})
	scrape := func(families ...string) []string {
		_, text := r.fetch(t, "", "/metrics", "")
		checkExposition(t, text)
		return seriesOf(text, families...)
	}
	equal(t, "at first", scrape("cluster_up", "source_up", "source_forbidden", "stale"), []string{
		`kubevitals_cluster_up{cluster="home"} 1`,
		`kubevitals_source_up{group="",kind="Pod"} 1`,
		`kubevitals_source_up{group="apps",kind="Deployment"} 1`,
		`kubevitals_source_up{group="example.com",kind="App"} 0`,
		`kubevitals_source_forbidden{group="example.com",kind="App"} 1`,
	})
	c.SetDown("connection refused")
	elapsed.Store(int64(aggregator.StaleAfter))
	g.Advance()
	equal(t, "later", scrape("cluster_up", "source_up", "stale"), []string{
		`kubevitals_cluster_up{cluster="home"} 0`,
		`kubevitals_source_up{group="",kind="Pod"} 1`,
		`kubevitals_source_up{group="apps",kind="Deployment"} 0`,
		`kubevitals_source_up{group="example.com",kind="App"} 0`,
		`kubevitals_stale{namespace="a",group="apps",kind="Deployment",name="cart"} 1`,
	})
}
