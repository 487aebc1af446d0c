// Package cli holds the commands that people type: get, tree, watch, coverage
// and wait. Each talks gRPC, either to a running service or to an engine that
// the binary starts in process, so both give the same answers.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
)

// Env is what the commands need from the binary.
type Env struct {
	// Local starts an engine in process. It may return before the first sync.
	// The engine runs until stop is called, and stop waits for it.
	Local func(ctx context.Context, opts LocalOptions) (conn grpc.ClientConnInterface, stop func(), err error)
}

// LocalOptions says what an engine in process watches and how it judges.
type LocalOptions struct {
	Kubeconfig string
	// Contexts is empty for the current context, and Namespaces for the whole cluster.
	Contexts, Namespaces []string
	// Kinds are those that the user named. They are watched even if they would be
	// left out, as cluster-scoped ones are under Namespaces. One may not exist.
	Kinds []string
	// Rules and Config are paths, as for serve.
	Rules  []string
	Config string
}

// ExitError asks for an exit code. Err is nil if all has been said.
type ExitError struct {
	Code int
	Err  error
}

func (e ExitError) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("exit code %d", e.Code)
	}
	return e.Err.Error()
}

func (e ExitError) Unwrap() error { return e.Err }

// Commands returns the client commands, to be added to the root.
func Commands(env Env) []*cobra.Command {
	return []*cobra.Command{getCommand(env), treeCommand(env), watchCommand(env), waitCommand(env), coverageCommand(env), rolloutCommand(env)}
}

// Execute runs root on the process's arguments, prints any error as harmless
// text, and returns the exit code.
//
// Under the name kubectl-vitals the binary is the plugin "kubectl vitals", and
// under kubectl_complete-vitals it is the completer that kubectl looks for.
func Execute(ctx context.Context, root *cobra.Command) int {
	switch strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") {
	case "kubectl_complete-vitals":
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	case "kubectl-vitals":
		if root.Annotations == nil {
			root.Annotations = map[string]string{}
		}
		root.Annotations[cobra.CommandDisplayNameAnnotation] = "kubectl vitals"
		renameExamples(root, root.Name()+" ", "kubectl vitals ")
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	exit := ExitError{Code: errorCode(root, os.Args[1:]), Err: err}
	if errors.As(err, &exit) && exit.Err == nil {
		return exit.Code
	}
	for line := range strings.Lines(strings.TrimSpace("error: " + err.Error())) {
		root.PrintErrln(escape(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")))
	}
	return exit.Code
}

// errorCode is the exit code of an error that asks for none. It goes by the first
// argument that names a command: after a misplaced flag, cobra takes that name for
// the flag's value, and never reaches the command.
func errorCode(root *cobra.Command, args []string) int {
	for _, arg := range args {
		switch cmd, _, _ := root.Find([]string{arg}); {
		case cmd == root:
		case cmd.Name() == "wait" || cmd.Name() == "rollout":
			return exitError // Their 1 means that the rollout failed.
		default:
			return 1
		}
	}
	return 1
}

func renameExamples(cmd *cobra.Command, from, to string) {
	cmd.Example = strings.ReplaceAll(cmd.Example, from, to)
	for _, sub := range cmd.Commands() {
		renameExamples(sub, from, to)
	}
}
