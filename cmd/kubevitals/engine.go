package main

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/aggregator/rules/rulefile"
	"github.com/kubevitals/kubevitals/clients/cli"
	"github.com/kubevitals/kubevitals/informers"
	"github.com/kubevitals/kubevitals/internal/config"
	"github.com/kubevitals/kubevitals/server"
)

// engine is the informers of some clusters and the graph that they feed.
type engine struct {
	config    *config.Config
	rulePaths []string
	log       *slog.Logger // nil in a command-line client

	graph    *aggregator.Graph
	clusters map[string]*rest.Config
	watchers []*informers.Set
}

func loadRules(settings *config.Config, paths []string) (*rules.Set, error) {
	return rules.Load(rules.Options{Paths: paths, Graces: settings.Graces, NoShippedFiles: !settings.ShippedRules})
}

func newEngine(clusters []informers.Cluster, opts cli.LocalOptions, log *slog.Logger) (*engine, error) {
	settings, err := config.Load(opts.Config)
	if err != nil {
		return nil, err
	}
	ruleSet, err := loadRules(settings, opts.Rules)
	if err != nil {
		return nil, err
	}
	include := settings.Kinds.Include
	if len(opts.Kinds) > 0 && len(include) == 0 {
		include = []string{"*"}
	}

	e := &engine{config: settings, rulePaths: opts.Rules, log: log, clusters: map[string]*rest.Config{}}
	var names []string
	for _, cluster := range clusters {
		names = append(names, cluster.Name)
		e.clusters[cluster.Name] = cluster.Config
	}
	e.graph = aggregator.New(aggregator.Options{Clusters: names, Log: log})
	for _, cluster := range clusters {
		watcher, err := informers.New(informers.Options{
			Cluster: cluster.Name, Config: cluster.Config, Namespaces: opts.Namespaces,
			Include: slices.Concat(include, opts.Kinds), Exclude: settings.Kinds.Exclude, Rules: ruleSet, Log: log,
		}, e.graph.Cluster(cluster.Name))
		if err != nil {
			return nil, fmt.Errorf("cannot watch %s: %w", cluster.Name, err)
		}
		e.watchers = append(e.watchers, watcher)
	}
	return e, nil
}

// engineFor builds the engine of the clusters in a kubeconfig.
func engineFor(opts cli.LocalOptions, log *slog.Logger) (*engine, error) {
	clusters, err := informers.LoadClusters(opts.Kubeconfig, opts.Contexts)
	if err != nil {
		return nil, err
	}
	return newEngine(clusters, opts, log)
}

// start runs the engine in group until ctx ends.
func (e *engine) start(ctx context.Context, group *errgroup.Group) {
	group.Go(func() error {
		e.graph.Run(ctx)
		return nil
	})
	for _, watcher := range e.watchers {
		group.Go(func() error { return watcher.Run(ctx) })
	}
}

// followRules reloads the user's rule files as they change, until ctx ends.
func (e *engine) followRules(ctx context.Context) {
	if len(e.rulePaths) == 0 {
		return
	}
	rulefile.Watch(ctx, e.rulePaths, func() {
		ruleSet, err := loadRules(e.config, e.rulePaths)
		if err != nil {
			e.log.Error("bad rule file; the rules in force stay", "error", err)
			return
		}
		for _, watcher := range e.watchers {
			watcher.SetRules(ruleSet)
		}
		e.log.Info("rules loaded", "paths", e.rulePaths)
	})
}

// serving completes a server's options with what the engine holds.
func (e *engine) serving(opts server.Options) server.Options {
	opts.Graph, opts.Clusters, opts.Log, opts.Version = e.graph, e.clusters, e.log, buildVersion()
	opts.ExportLabels, opts.Rollouts = e.config.ExportLabels, e.config.Rollouts
	return opts
}

// startLocal runs an engine in process, for a client command without --addr.
func startLocal(ctx context.Context, opts cli.LocalOptions) (grpc.ClientConnInterface, func(), error) {
	e, err := engineFor(opts, nil)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var group errgroup.Group
	e.start(ctx, &group)
	conn, stop := server.InProcessWith(e.serving(server.Options{}))
	return conn, func() {
		stop()
		cancel()
		_ = group.Wait() // nothing in it fails
	}, nil
}
