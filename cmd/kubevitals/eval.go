package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/clients/cli"
	"github.com/kubevitals/kubevitals/informers/files"
	"github.com/kubevitals/kubevitals/internal/config"
	"github.com/kubevitals/kubevitals/server"
)

func evalCommand() *cobra.Command {
	var (
		paths   []string
		now     string
		judging cli.LocalOptions
		output  cli.EvalOptions
	)
	cmd := &cobra.Command{
		Use:   "eval -f FILE|DIR|- [KIND[/NAME]]...",
		Short: "Judge saved objects, with no cluster",
		Long: `Judge saved objects, with no cluster. The exit code is 0 whatever their health.
If a document is broken, the others are still judged, and the exit code is not 0.`,
		Example: `  kubectl get all -A -o yaml | kubevitals eval -f -
  kubevitals eval -f dump/ deploy/web -o tree`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(paths) == 0 {
				return errors.New("eval needs -f FILE, -f DIR or -f - for standard input")
			}
			output.Args, output.Now = args, time.Now()
			if now != "" {
				if output.Now, err = time.Parse(time.RFC3339, now); err != nil {
					return fmt.Errorf("--now is %q, but must be like 2026-06-01T12:00:00Z", now)
				}
			}
			return evaluate(cmd, paths, judging, output)
		},
	}
	cmd.Flags().StringArrayVarP(&paths, "filename", "f", nil, "file or directory of objects, or - for standard input (repeatable)")
	cmd.Flags().StringVar(&now, "now", "", "judge at this time (RFC 3339), not the present")
	addJudgingFlags(cmd, &judging)
	output.AddFlags(cmd)
	return cmd
}

func evaluate(cmd *cobra.Command, paths []string, judging cli.LocalOptions, output cli.EvalOptions) error {
	settings, err := config.Load(judging.Config)
	if err != nil {
		return err
	}
	ruleSet, err := loadRules(settings, judging.Rules)
	if err != nil {
		return err
	}
	summaries, broken := files.Read(paths, cmd.InOrStdin(), ruleSet)
	if broken != nil && len(summaries) == 0 {
		return broken
	}
	conn, stop := server.InProcess(aggregator.Evaluate(summaries, output.Now))
	defer stop()
	return errors.Join(cli.Eval(cmd.Context(), conn, cmd.OutOrStdout(), cmd.ErrOrStderr(), output), broken)
}
