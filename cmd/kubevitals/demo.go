package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kubevitals/kubevitals/clients/cli"
	"github.com/kubevitals/kubevitals/informers"
	"github.com/kubevitals/kubevitals/informers/demo"
	"github.com/kubevitals/kubevitals/server"
)

const demoInvitation = `
kubevitals is watching a built-in cluster that keeps changing. Try:

  the live page   http://%[2]s/
  what is broken  kubevitals get -A --addr %[1]s
  and why         kubevitals tree -A --addr %[1]s
  as it happens   kubevitals watch -A --addr %[1]s
  the gauges      curl -s http://%[2]s/metrics | grep ^kubevitals_phase
  the stream      grpcurl -plaintext %[1]s kubevitals.v1.HealthService/WatchHealth

In a checkout, "go run ./cmd/kubevitals" stands for "kubevitals".
Transitions are logged below. Ctrl-C stops it.

`

func demoCommand() *cobra.Command {
	listen := server.Options{LoopbackOnly: true}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the service on a small built-in cluster that keeps changing",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithCancel(cmd.Context())
			cluster, wait, err := demo.Start(ctx)
			if err != nil {
				cancel()
				return err
			}
			defer wait()
			defer cancel()
			log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			e, err := newEngine([]informers.Cluster{{Name: "demo", Config: cluster}}, cli.LocalOptions{}, log)
			if err != nil {
				return err
			}
			return e.serve(ctx, listen, func(s *server.Server) {
				_, _ = fmt.Fprintf(cmd.OutOrStdout(), demoInvitation, s.GRPCAddr(), s.HTTPAddr())
			})
		},
	}
	// Only the addresses: the built-in cluster has nobody to review a login.
	var all pflag.FlagSet
	listen.AddFlags(&all)
	cmd.Flags().StringVar(&listen.GRPCAddr, "grpc-addr", listen.GRPCAddr, "loopback address of the gRPC API")
	cmd.Flags().StringVar(&listen.HTTPAddr, "http-addr", listen.HTTPAddr, "loopback address of the page, /metrics and the probes")
	return cmd
}
