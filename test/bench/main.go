// Command bench measures kubevitals beside kube-state-metrics and beside a
// client that only reads the watch streams, and checks its answers meanwhile.
// It needs Linux, 10 GB of memory and a machine that does nothing else.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/test/harness"
)

var (
	only      = flag.String("only", "reference,scale,shapes,files", "the parts to run")
	onlyShape = flag.String("shape", "", "run only the shapes whose name holds this")
	rounds    = flag.Int("rounds", 3, "syncs of each client; the median is reported")
	seconds   = flag.Int("seconds", 15, "length of each run of updates")
	binary    = flag.String("binary", "", "the kubevitals to measure; by default this checkout's")
	hold      = flag.Bool("hold", false, "seed the reference cluster, print its kubeconfig, and wait for Enter before each run")
	floorOf   = flag.String("floor", "", "act as the floor client of this kubeconfig")
)

func main() {
	flag.Parse()
	if *floorOf != "" {
		runFloor(*floorOf)
		return
	}
	if *binary == "" {
		*binary = must(harness.BuildBinary())
	}
	for _, part := range []struct {
		name string
		run  func()
	}{{"reference", reference}, {"scale", scale}, {"shapes", shapes}, {"files", files}} {
		if slices.Contains(strings.Split(*only, ","), part.name) {
			fmt.Printf("\n== %s\n", part.name)
			part.run()
		}
	}
	fmt.Printf("\nEvery answer checked was right. Goals missed: %d.\n", missed)
}

// check and must end the run by a panic, so that deferred calls stop what it started.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// await polls until right returns nil.
func await(right func() error) {
	deadline := time.Now().Add(10 * time.Minute)
	for err := right(); err != nil; err = right() {
		if time.Now().After(deadline) {
			panic(fmt.Errorf("wrong answer: %w", err))
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func equal(what string, got, want int) error {
	if got != want {
		return fmt.Errorf("%s: got %d, want %d", what, got, want)
	}
	return nil
}

func scratchDir() (dir string, remove func()) {
	dir = must(os.MkdirTemp("", "kubevitals-bench-"))
	return dir, func() { check(os.RemoveAll(dir)) }
}
