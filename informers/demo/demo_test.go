package demo_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/informers"
	"github.com/kubevitals/kubevitals/informers/demo"
)

func TestEveryStoryIsTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		graph := watchDemo(t)
		told := map[string][]health.Phase{}
		objects := 0
		for range 200 {
			synctest.Wait()
			for _, h := range graph.List(aggregator.Filter{}) {
				name := h.Summary.Kind.Kind + "/" + h.Summary.Name
				told[name] = slices.Compact(append(told[name], h.Phase))
			}
			objects = max(objects, len(graph.List(aggregator.Filter{All: true})))
			time.Sleep(time.Second)
		}
		for name, want := range map[string][]health.Phase{
			"Deployment/catalog":    {health.Running},
			"Deployment/storefront": {health.Progressing, health.Running, health.Progressing},
			"Deployment/search":     {health.Failed, health.Progressing, health.Running, health.Progressing, health.Failed},
			"WebApp/checkout":       {health.Degraded, health.Progressing, health.Running, health.Degraded},
			"Job/train-model":       {health.Pending, health.Progressing, health.Running, health.Succeeded, health.Pending},
			"CronJob/sales-report":  {health.Running, health.Progressing, health.Running, health.Progressing, health.Running, health.Degraded},
		} {
			if got := told[name]; len(got) < len(want) || !slices.Equal(got[:len(want)], want) || len(want) == 1 && len(got) > 1 {
				t.Errorf("%s went through %v, want it to begin with %v", name, got, want)
			}
		}
		if objects > 50 {
			t.Errorf("the cluster grew to %d objects", objects)
		}
	})
}

func watchDemo(t *testing.T) *aggregator.Graph {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	config, wait, err := demo.Start(ctx)
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	t.Cleanup(func() { cancel(); running.Wait(); wait() })
	set, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	graph := aggregator.New(aggregator.Options{Clusters: []string{"demo"}})
	watcher, err := informers.New(informers.Options{Cluster: "demo", Config: config, Rules: set}, graph.Cluster("demo"))
	if err != nil {
		t.Fatal(err)
	}
	// With a subscription open, each event is read as it comes.
	subscription, err := graph.Subscribe(aggregator.Filter{}, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(subscription.Close)
	running.Go(func() { graph.Run(ctx) })
	running.Go(func() { _ = watcher.Run(ctx) })
	<-graph.WhenReady()
	return graph
}
