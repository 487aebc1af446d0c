package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/informers/files"
	"github.com/kubevitals/kubevitals/server"
)

// BenchmarkCommands asks a service on loopback about 5,000 owners in 50
// namespaces, each with two ReplicaSets and ten Pods. One owner in ten has failed.
func BenchmarkCommands(b *testing.B) {
	b.Setenv("KUBECONFIG", os.DevNull)
	var dump strings.Builder
	for i := range 5000 {
		name, ready, pod := fmt.Sprint("app-", i), 1, readyPod
		if i%10 == 0 {
			ready, pod = 0, invalidPod
		}
		objects := []string{deployment(name, 1, 1, ready), replicaSet(name+"-old", name, 0, 0), replicaSet(name+"-new", name, 1, ready)}
		for j := range 10 {
			objects = append(objects, pod(fmt.Sprint(name, "-", j), name+"-new"))
		}
		dump.WriteString(strings.ReplaceAll(strings.Join(objects, "\n---\n")+"\n---\n", "namespace: shop", fmt.Sprint("namespace: team-", i%50)))
	}
	set, err := rules.Load(rules.Options{})
	if err != nil {
		b.Fatal(err)
	}
	summaries, err := files.Read([]string{"-"}, strings.NewReader(dump.String()), set)
	if err != nil {
		b.Fatal(err)
	}
	service, err := server.Listen(server.Options{Graph: aggregator.Evaluate(summaries, time.Now()), GRPCAddr: "127.0.0.1:0", HTTPAddr: "127.0.0.1:0"})
	if err != nil {
		b.Fatal(err)
	}
	ctx, cancel := context.WithCancel(b.Context())
	ended := make(chan error)
	go func() { ended <- service.Run(ctx) }()
	defer func() { cancel(); <-ended }()

	for _, line := range []string{"get -A", "get -A -o json", "tree deploy/app-0 -n team-0"} {
		b.Run(line, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				root := &cobra.Command{}
				root.AddCommand(Commands(Env{})...)
				root.SetOut(io.Discard)
				root.SetArgs(append(strings.Fields(line), "--addr", service.GRPCAddr()))
				if code := Execute(ctx, root); code != 0 {
					b.Fatal("exit code ", code)
				}
			}
		})
	}
}
