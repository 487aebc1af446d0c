package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// widgetRule judges Widgets in CEL.
const widgetRule = `apiVersion: bench.example.com/v1
kind: Widget
current: status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
failed: status.conditions.exists(c, c.type == 'Ready' && c.status == 'False' && c.reason == '%s')
`

// reference measures the three clients on the reference cluster.
func reference() {
	c := startCluster()
	defer c.stop()
	for in := bufio.NewScanner(os.Stdin); *hold; {
		fmt.Println("kubeconfig:", c.Kubeconfig)
		if !in.Scan() {
			return
		}
		measureRunning(c)
	}
	peerPeaks := []float64{measureSync(c, listPaths[0])}
	measureRunning(c)
	peaks := relistPeaks(c)
	peerPeaks = append(peerPeaks, measureSync(c, listPaths[1]))
	// The peer is held only to its first sync, on the same path.
	for i, path := range listPaths {
		show("peak memory through a relist, "+path, peaks[i], "MiB", lessThanPeer(peaks[i], peerPeaks[i], 12))
	}
}

var listPaths = []string{"streaming list", "LIST"}

// measureSync starts each client alone, and returns the peer's peak memory.
func measureSync(c *cluster, path string) float64 {
	var cpu, peak [3][]float64
	record := func(i int, p *process) {
		cpu[i], peak[i] = append(cpu[i], p.cpu().Seconds()), append(peak[i], p.peak())
	}
	streaming := path != "LIST"
	for range *rounds {
		s := startService(c.Kubeconfig)
		record(0, s.process)
		s.expectBroken(nil, "")
		s.stop()
		p := startPeer(c.Kubeconfig)
		record(1, p.process)
		p.checkSynced()
		p.stop()
		if streaming {
			floor := startFloor(c.Kubeconfig)
			record(2, floor)
			floor.stop()
		}
	}
	ours := median(cpu[0])
	notes := []string{lessThanPeer(ours, median(cpu[1]), 2.5)}
	if streaming {
		notes = append(notes, overFloor(ours, median(cpu[2]), 0))
	}
	show("CPU to first sync, "+path, ours, "s", notes...)
	show("peak memory, "+path, median(peak[0]), "MiB", lessThanPeer(median(peak[0]), median(peak[1]), 12))
	return median(peak[1])
}

// measureRunning runs the clients side by side, on the same events.
func measureRunning(c *cluster) {
	s := startService(c.Kubeconfig)
	defer s.stop()
	n := updateRate * *seconds
	func() {
		p, floor := startPeer(c.Kubeconfig), startFloor(c.Kubeconfig)
		defer p.stop()
		defer floor.stop()
		idle := cpuDuring(func() { time.Sleep(2 * time.Duration(*seconds) * time.Second) }, s.process)[0]
		showAtMost("idle", ms(idle)/float64(2**seconds), "mcpu", 2)
		showAtMost("steady memory, after the sync", s.resident(), "MiB", 90, fmt.Sprintf("kube-state-metrics %.4g", p.resident()))

		var broken map[int]bool
		used := cpuDuring(func() { broken = c.churn(n, podChange) }, s.process, p.process, floor)
		ours := micros(used[0], n)
		show("CPU per Pod update", ours, "µs", lessThanPeer(ours, micros(used[1], n), 2), overFloor(ours, micros(used[2], n), 1.5))
		showAtMost("steady memory, under updates", s.resident(), "MiB", 90, fmt.Sprintf("kube-state-metrics %.4g", p.resident()))
		s.expectBroken(broken, "Pod")
		measureScrapes(s, p, len(broken))
		c.mend(broken, podChange)

		closeStream := s.openStream()
		used = cpuDuring(func() { broken = c.churn(n, podChange) }, s.process, p.process, floor)
		closeStream()
		ours = micros(used[0], n)
		show("CPU per Pod update, sent on to a stream", ours, "µs", lessThanPeer(ours, micros(used[1], n), 2), overFloor(ours, micros(used[2], n), 1.5))
		s.expectBroken(broken, "Pod")
		c.mend(broken, podChange)
		measureCustom(c, s, floor, n)
	}()

	measureLatency(c, s, n, 1, 5)
	measureCalls(s, widgetRequest, true)
	measureLocal(c)
	measureLatency(c, s, n, 1000, 100)
}

func micros(used time.Duration, n int) float64 { return 1000 * ms(used) / float64(n) }

func measureScrapes(s *service, p *peer, degraded int) {
	const n = 10
	var ours, theirs string
	used := cpuDuring(func() {
		for range n {
			ours, theirs = scrape(s.url), scrape(p.url)
		}
	}, s.process, p.process)
	check(equal("causes in the gauges", strings.Count(ours, `cause_kind="Pod"`), degraded))
	show("CPU per scrape", ms(used[0])/n, "ms", lessThanPeer(ms(used[0])/n, ms(used[1])/n, 5))
	show("size of a scrape", float64(len(ours))/1e6, "MB", lessThanPeer(float64(len(ours))/1e6, float64(len(theirs))/1e6, 30))
}

func measureCustom(c *cluster, s *service, floor *process, n int) {
	dir, remove := scratchDir()
	defer remove()
	rules := filepath.Join(dir, "rules.yaml")
	check(os.WriteFile(rules, fmt.Appendf(nil, widgetRule, "BackendError"), 0o600))
	ruled := startService(c.Kubeconfig, "--rules", rules)
	defer ruled.stop()

	var broken map[int]bool
	used := cpuDuring(func() { broken = c.churn(n, widgetChange) }, s.process, ruled.process, floor)
	for i, how := range []string{"by convention", "by a CEL rule"} {
		show("CPU per custom resource update, "+how, micros(used[i], n), "µs", overFloor(micros(used[i], n), micros(used[2], n), 2))
	}
	s.expectBroken(broken, "Widget")
	ruled.expect("Widget", pb.Phase_PHASE_FAILED, len(broken))
	show("from saving a rule to 5,000 new verdicts", timed(1, func(int) {
		check(os.WriteFile(rules, fmt.Appendf(nil, widgetRule, "Other"), 0o600))
		ruled.expect("Widget", pb.Phase_PHASE_PROGRESSING, len(broken))
	})[0], "ms")
	c.mend(broken, widgetChange)
	s.expectBroken(nil, "")
}

// measureLocal times the commands with no service to ask.
func measureLocal(c *cluster) {
	for _, command := range []string{"get -n " + namespaceOf(0), "tree widget/" + nameOf(0) + " -n " + namespaceOf(0), "get -A"} {
		show("kubevitals "+command+", no service", median(timed(*rounds, func(int) {
			out := runCLI(append(strings.Fields(command), "--kubeconfig", c.Kubeconfig)...)
			check(equal("mentions of the first app", min(strings.Count(out, nameOf(0)), 1), 1))
		})), "ms")
	}
}

// relistPeaks restarts the API server under a synced service, once for each list
// path, and leaves it without streaming lists.
func relistPeaks(c *cluster) (peaks []float64) {
	s := startService(c.Kubeconfig)
	defer s.stop()
	for app, path := range listPaths {
		c.KillAPIServer()
		c.write(podChange(app, false))
		c.SetStreamingLists(path != "LIST")
		c.start()
		await(func() error {
			for _, kind := range must(s.GetCoverage(context.Background(), &pb.GetCoverageRequest{})).GetKinds() {
				if kind.GetState() != pb.SourceState_SOURCE_STATE_LIVE {
					return fmt.Errorf("not live: %s", kind)
				}
			}
			return nil
		})
		s.settle()
		peaks = append(peaks, s.peak())
		s.expectBroken(map[int]bool{app: true}, "Pod")
		c.write(podChange(app, true))
	}
	return peaks
}
