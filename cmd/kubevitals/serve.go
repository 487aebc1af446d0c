package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/kubevitals/kubevitals/clients/cli"
	"github.com/kubevitals/kubevitals/internal/logbuffer"
	"github.com/kubevitals/kubevitals/internal/thrift"
	"github.com/kubevitals/kubevitals/server"
)

func serveCommand() *cobra.Command {
	var (
		watch         cli.LocalOptions
		listen        server.Options
		format, level string
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Watch a cluster, and serve its health over gRPC, as gauges and as a page",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var log *slog.Logger
			out := logbuffer.New(cmd.ErrOrStderr(), func(lines int) { log.Warn("the log's output is too slow", "lines_dropped", lines) })
			defer out.Flush()
			log, err := newLogger(out, format, level)
			if err != nil {
				return err
			}
			e, err := engineFor(watch, log)
			if err != nil {
				return err
			}
			return e.serve(cmd.Context(), listen, func(*server.Server) {})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&watch.Kubeconfig, "kubeconfig", "", "kubeconfig file; by default $KUBECONFIG, ~/.kube/config or the Pod's service account")
	flags.StringArrayVar(&watch.Contexts, "context", nil, "kubeconfig context to watch; repeat it for several clusters")
	flags.StringSliceVarP(&watch.Namespaces, "namespace", "n", nil, "watch only this namespace, with only namespaced rights (repeatable)")
	addJudgingFlags(cmd, &watch)
	flags.StringVar(&format, "log-format", "json", `"json" or "text"`)
	flags.StringVar(&level, "log-level", "info", `"debug", "info", "warn" or "error"; transitions are logged at info`)
	listen.AddFlags(flags)
	return cmd
}

func addJudgingFlags(cmd *cobra.Command, opts *cli.LocalOptions) {
	cmd.Flags().StringVar(&opts.Config, "config", "", "YAML file of settings: kinds, graces, exported labels, rollouts")
	cmd.Flags().StringArrayVar(&opts.Rules, "rules", nil, "rule file, or directory of them (repeatable)")
}

func newLogger(out io.Writer, format, level string) (*slog.Logger, error) {
	var least slog.Level
	if least.UnmarshalText([]byte(level)) != nil {
		return nil, fmt.Errorf("--log-level is %q, but must be debug, info, warn or error", level)
	}
	switch opts := (&slog.HandlerOptions{Level: least}); format {
	case "json":
		return slog.New(slog.NewJSONHandler(out, opts)), nil
	case "text":
		return slog.New(slog.NewTextHandler(out, opts)), nil
	default:
		return nil, fmt.Errorf("--log-format is %q, but must be json or text", format)
	}
}

// serve runs the engine and its server until ctx ends. It calls synced after the first sync.
func (e *engine) serve(ctx context.Context, listen server.Options, synced func(*server.Server)) error {
	s, err := server.Listen(e.serving(listen))
	if err != nil {
		return err
	}
	e.log.Info("listening", "grpc", s.GRPCAddr(), "http", s.HTTPAddr(), "version", buildVersion())
	group, ctx := errgroup.WithContext(ctx)
	e.start(ctx, group)
	group.Go(func() error { return s.Run(ctx) })
	group.Go(func() error {
		thrift.Run(ctx)
		return nil
	})
	group.Go(func() error {
		select {
		case <-e.graph.WhenReady():
			e.log.Info("synced")
			synced(s)
		case <-ctx.Done():
		}
		return nil
	})
	e.followRules(ctx)
	return group.Wait()
}
