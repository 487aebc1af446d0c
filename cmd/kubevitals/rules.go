package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubevitals/kubevitals/clients/cli"
	"github.com/kubevitals/kubevitals/internal/config"
	"github.com/kubevitals/kubevitals/internal/ruletest"
)

func rulesCommand() *cobra.Command {
	var judging cli.LocalOptions
	test := &cobra.Command{
		Use:   "test [--rules PATH]... [FILE|DIR]...",
		Short: "Check rules against saved objects with wanted answers",
		Long: `Check rules against saved objects. Each file holds objects, and comments with the answers:

  # now: 2026-06-01T12:00:00Z
  # want: Widget/shop/web phase=Degraded reason=DiskFull

With no files, the rules are only loaded, which checks their syntax.
The exit code is 0 if every want holds, 1 if one does not, and 3 for a bad rule or file.`,
		Example: "  kubevitals rules test --rules rules/ tests/",
		RunE: func(cmd *cobra.Command, paths []string) error {
			held, err := testRules(cmd, paths, judging)
			switch {
			case err != nil:
				return cli.ExitError{Code: 3, Err: err}
			case !held:
				return cli.ExitError{Code: 1}
			}
			return nil
		},
	}
	addJudgingFlags(test, &judging)
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Work with rule files",
		// Without these, a mistyped subcommand would print the help and exit 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(test)
	return cmd
}

func testRules(cmd *cobra.Command, paths []string, judging cli.LocalOptions) (held bool, err error) {
	if len(paths)+len(judging.Rules) == 0 {
		return false, errors.New("rules test needs files of saved objects, --rules, or both")
	}
	settings, err := config.Load(judging.Config)
	if err != nil {
		return false, err
	}
	ruleSet, err := loadRules(settings, judging.Rules)
	if err != nil {
		return false, err
	}
	out := cmd.OutOrStdout()
	if len(paths) == 0 {
		fmt.Fprintln(out, "the rules load")
		return true, nil
	}
	report, err := ruletest.Run(ruleSet, paths, time.Now())
	for _, failure := range report.Failures {
		fmt.Fprintln(out, failure)
	}
	if report.Wants > 0 {
		fmt.Fprintf(out, "%d of %d wants hold\n", report.Held, report.Wants)
	}
	return report.Held == report.Wants, err
}
