package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
)

// The exit codes of wait. Zero is healthy.
const (
	exitFailed  = 1
	exitTimeout = 2
	exitError   = 3
)

// defaultWait outlasts the ten minutes after which a Deployment gives up, so that
// a stuck rollout ends with its cause rather than with a timeout.
const defaultWait = 15 * time.Minute

type waitOptions struct {
	Selection
	files     []string
	timeout   time.Duration
	succeeded bool
	quiet     bool
	format    string
}

func waitCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wait (KIND/NAME... | KIND -l SELECTOR | -f FILE)",
		Short: "Wait until objects are healthy at the generation just applied",
		Long: `Wait until objects are healthy at the generation just applied.

A Job must have Succeeded. An object that does not exist yet is waited for. The
health of an earlier rollout, and stale data, neither pass nor fail.

Exit codes: 0 healthy, 1 failed (the cause is printed), 2 timeout, 3 error.`,
		Example: `  kubectl apply -f app.yaml -o yaml | kubevitals wait -f -
  kubevitals wait deploy/web job/migrate -n shop --timeout 5m
  kubevitals wait deploy -l team=checkout`,
	}
	o, conn := &waitOptions{}, newConnection(env, cmd)
	o.addScopeFlags(cmd)
	f := cmd.Flags()
	f.StringArrayVarP(&o.files, "filename", "f", nil, "wait for the objects in this `FILE` or directory; - is standard input")
	f.StringVarP(&o.Selector, "selector", "l", "", "wait for all objects with these labels, and at least one")
	f.BoolVar(&o.All, "all", false, "wait for all objects of the given kinds, or for all top owners")
	f.DurationVar(&o.timeout, "timeout", defaultWait, "give up after this long; 0 looks once")
	f.BoolVar(&o.succeeded, "succeeded", false, "require Succeeded of every object, as of a Job")
	f.BoolVarP(&o.quiet, "quiet", "q", false, "show no progress")
	addFormatFlag(cmd, &o.format, formatTable, formatJSON, formatYAML)
	conn.completeObjects(cmd, &o.Selection)

	// Exit code 1 means that the rollout failed, so nothing else may use it.
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return ExitError{exitError, err} })
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return orExitError(cmd, o.run(cmd, conn, args)) }
	return cmd
}

func (o *waitOptions) check(q *query) error {
	named := slices.ContainsFunc(q.operands, func(op operand) bool { return op.name != "" })
	selecting := o.Selector != "" || o.All
	switch {
	case o.timeout < 0:
		return errors.New("--timeout cannot be negative")
	case len(o.files) > 0 && (len(q.operands) > 0 || selecting), named && selecting:
		return errors.New("give one of KIND/NAME, -f, and -l or --all")
	case len(o.files) == 0 && !named && !selecting:
		return errors.New("say what to wait for: KIND/NAME, -f FILE, -l SELECTOR or --all")
	case o.allNamespaces && !selecting:
		return errors.New("-A goes with -l or --all; give a named object its namespace with -n")
	default:
		return nil
	}
}

func (o *waitOptions) run(cmd *cobra.Command, conn *connection, args []string) error {
	q, err := o.parse(args)
	if err != nil {
		return err
	}
	if err := o.check(q); err != nil {
		return err
	}
	// --all is every object of a kind. With no kind, the top owners speak for the rest.
	q.filter.All = len(q.operands) > 0
	var namespaces []string
	if !o.allNamespaces {
		if q.namespace, err = conn.resolveNamespace(o.Namespace); err != nil {
			return err
		}
		namespaces = []string{q.namespace}
	}
	var applied []*target
	kinds := q.kindWords()
	if len(o.files) > 0 {
		if applied, err = readTargets(o.files, cmd.InOrStdin(), o.Namespace); err != nil {
			return err
		}
		namespaces = nil
		for _, t := range applied {
			if t.key.Namespace == "" && !t.statusless {
				kinds = append(kinds, t.groupKind().String())
			}
			t.key.Namespace = cmp.Or(t.key.Namespace, q.namespace)
			namespaces = append(namespaces, t.key.Namespace)
		}
	}

	// The timeout starts once the input is read, since apply may be slow to write it.
	ctx, cancel := withTimeout(cmd.Context(), o.timeout)
	defer cancel()
	w := &waiter{waitOptions: o, contexts: conn.local.Contexts, progress: newProgress(cmd.ErrOrStderr(), o.quiet)}
	if w.session, err = conn.openFor(ctx, distinct(namespaces), distinct(kinds)); err != nil {
		if errors.Is(err, errSyncing) && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return ExitError{exitTimeout, fmt.Errorf("timed out after %v: %w", o.timeout, err)}
		}
		return err
	}
	defer w.session.close()
	if err := w.aim(ctx, conn, q, applied); err != nil {
		return err
	}
	result, err := w.run(ctx)
	if err = cmp.Or(err, cmd.Context().Err()); err != nil {
		return err
	}
	return w.report(cmd.OutOrStdout(), result)
}
