// Command kubevitals is the health service for Kubernetes and its command-line client.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for kubeconfigs that kubectl accepts

	"github.com/kubevitals/kubevitals/clients/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Execute(ctx, rootCommand()))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "kubevitals",
		Short: "Is it healthy, will it get there by itself, and if not, which object is to blame?",
		Example: `  kubevitals demo                # try it without a cluster
  kubevitals get -A              # what is broken, and why?
  kubevitals tree deploy/web     # one owner and all that it owns
  kubevitals wait deploy/web     # wait, or give up`,
		Version: buildVersion(),
	}
	root.AddCommand(cli.Commands(cli.Env{Local: startLocal})...)
	root.AddCommand(
		serveCommand(),
		demoCommand(),
		evalCommand(),
		rbacCommand(),
		rulesCommand(),
		versionCommand(),
	)
	return root
}
