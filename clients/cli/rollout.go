package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/kubevitals/kubevitals/aggregator/rollout"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
	"github.com/kubevitals/kubevitals/internal/textfile"
)

func rolloutCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollout",
		Short: "Say which targets of a rollout may start, and whether to stop",
		// A mistyped subcommand must not let a pipeline go on.
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return ExitError{exitError, fmt.Errorf("rollout has the commands plan and watch, not %q", args[0])}
			}
			return cmd.Help()
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return ExitError{exitError, err} })
	cmd.AddCommand(rolloutPlanCommand(), rolloutWatchCommand(env))
	return cmd
}

// orExitError keeps exit code 1 for a breach.
func orExitError(cmd *cobra.Command, err error) error {
	if err == nil || errors.As(err, &ExitError{}) {
		return err
	}
	if cmd.Context().Err() != nil {
		err = errors.New("interrupted")
	}
	return ExitError{exitError, err}
}

func rolloutPlanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan -f FILE",
		Short: "Compute one step of a rollout from a file",
		Long: `Compute one step of a rollout from a YAML or JSON file with strategy, now and
targets. No cluster is read. The exit code is 0 whatever the answer, and 3 on an error.`,
		Example: "  kubevitals rollout plan -f step.yaml -o json",
	}
	var file, format string
	cmd.Flags().StringVarP(&file, "filename", "f", "", "read the step from `FILE`; - is standard input")
	addFormatFlag(cmd, &format, formatTable, formatJSON, formatYAML)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if file == "" || len(args) > 0 {
			return ExitError{exitError, errors.New("give the step as -f FILE, and nothing else")}
		}
		plan, err := readRolloutFile(file, cmd.InOrStdin(), spec.ParsePlan)
		if err != nil {
			return orExitError(cmd, err)
		}
		if plan.Now.IsZero() {
			plan.Now = time.Now()
		}
		step := plan.Strategy.Plan(plan.Targets, plan.Now)
		if format == formatTable {
			return orExitError(cmd, printStep(cmd.OutOrStdout(), plan, step))
		}
		return orExitError(cmd, encodeStep(cmd.OutOrStdout(), step, format))
	}
	return cmd
}

func readRolloutFile[T any](path string, stdin io.Reader, parse func([]byte) (*T, error)) (*T, error) {
	var data []byte
	var err error
	if path != "-" {
		data, err = textfile.Read(path, spec.MaxFileSize)
	} else if data, err = io.ReadAll(io.LimitReader(textfile.Reader(stdin), spec.MaxFileSize+1)); len(data) > spec.MaxFileSize {
		err = fmt.Errorf("standard input is larger than the limit of %d bytes", spec.MaxFileSize)
	}
	if err != nil {
		return nil, err
	}
	parsed, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}

func encodeStep(w io.Writer, step rollout.Step, format string) error {
	answer := struct {
		Rollout  []string `json:"rollout"`
		TimedOut []string `json:"timedOut"`
		Breach   bool     `json:"maxFailureBreach"`
		Recheck  *int64   `json:"recheckAfterSeconds"`
	}{Rollout: step.Rollout, TimedOut: step.TimedOut, Breach: step.Breach}
	if step.Recheck > 0 {
		answer.Recheck = new(int64(math.Ceil(step.Recheck.Seconds())))
	}
	text, err := json.Marshal(answer, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil && format == formatYAML {
		text, err = yaml.JSONToYAML(text)
	}
	if err != nil {
		return err
	}
	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		out.WriteString(escape(strings.TrimSuffix(line, "\n")) + "\n")
	}
	_, err = io.WriteString(w, out.String())
	return err
}

func printStep(w io.Writer, plan *spec.Plan, step rollout.Step) error {
	rows := make([][]span, len(plan.Targets))
	for i, standing := range step.Standings {
		var left time.Duration
		if !standing.Until.IsZero() {
			left = standing.Until.Sub(plan.Now)
		}
		rows[i] = []span{
			{text: plan.Targets[i].Name}, {text: plan.Targets[i].Group}, targetStatusSpan(standing.Status),
			{text: targetOutlook(standing.MayStart, standing.Soaking, left)},
		}
	}
	t := newTerminal(w)
	t.table([]string{"TARGET", "GROUP", "STATUS", "NEXT"}, rows, true)
	switch {
	case step.Breach:
		t.line(span{"Breached", boldRed}, span{text: ": more failures than the strategy tolerates, so nothing may start"})
	case step.Finished:
		t.line(span{"Finished", bold}, span{text: ": nothing is left to start or to wait for"})
	}
	return t.flush()
}

func targetStatusSpan(s rollout.Status) span {
	styles := [rollout.StatusCount]style{
		rollout.Progressing: blue, rollout.Succeeded: green, rollout.Failed: boldRed, rollout.TimeOut: red, rollout.Skip: dim, rollout.Unknown: magenta,
	}
	return span{s.String(), styles[s]}
}

// targetOutlook says what comes next for a target that has some time left, or none.
func targetOutlook(mayStart, soaking bool, left time.Duration) string {
	switch left = left.Round(time.Second); {
	case mayStart:
		return "may start"
	case soaking:
		return fmt.Sprint("soaks for ", max(left, 0))
	case left > 0:
		return fmt.Sprint("times out in ", left)
	default:
		return ""
	}
}
