package main

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// replay runs a service on a stream from fakeapi, over TLS on loopback, for
// clusters that a real API server would need too much memory or time for.
func replay(fill func(*fakeapi.Server), measure func(*fakeapi.Server, *service)) {
	source := fakeapi.New()
	fill(source)
	server := httptest.NewUnstartedServer(source)
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	dir, remove := scratchDir()
	defer remove()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	check(clientcmd.WriteToFile(api.Config{
		Clusters:  map[string]*api.Cluster{"replay": {Server: server.URL, CertificateAuthorityData: authority}},
		AuthInfos: map[string]*api.AuthInfo{"replay": {Token: "replay"}},
		Contexts:  map[string]*api.Context{"replay": {Cluster: "replay", AuthInfo: "replay"}}, CurrentContext: "replay",
	}, kubeconfig))
	s := startService(kubeconfig)
	defer s.stop()
	measure(source, s)
}

// fillApps adds apps of the reference cluster, with the Pods that podOf makes.
func fillApps(source *fakeapi.Server, apps int, podOf func(app, index int) object) {
	source.Define(widgetKind, true)
	source.Synthesize(widgetKind, apps, func(i int) fakeapi.Object { return widget(i, true, created) })
	source.Synthesize(deploymentKind, apps, func(i int) fakeapi.Object { return deployment(i) })
	source.Synthesize(replicaSetKind, 2*apps, func(i int) fakeapi.Object { return replicaSet(i/2, 1+i%2) })
	source.Synthesize(podKind, podsPerApp*apps, func(i int) fakeapi.Object { return podOf(i/podsPerApp, i%podsPerApp) })
}

func healthyPod(app, index int) object { return pod(app, index, true, created) }

// scale shows how cost grows with the cluster, and with the children of one owner.
func scale() {
	var cpu, peak []float64
	for _, apps := range []int{referenceApps, 10 * referenceApps} {
		var cpus, peaks []float64
		for range *rounds {
			replay(func(source *fakeapi.Server) { fillApps(source, apps, healthyPod) }, func(_ *fakeapi.Server, s *service) {
				cpus, peaks = append(cpus, s.cpu().Seconds()), append(peaks, s.peak())
				s.expect("Widget", pb.Phase_PHASE_RUNNING, apps)
			})
		}
		cpu, peak = append(cpu, median(cpus)), append(peak, median(peaks))
	}
	showAtMost("CPU to sync 700,000 objects, over 70,000", cpu[1]/cpu[0], "x", 11, fmt.Sprintf("%.3g s and %.3g s", cpu[1], cpu[0]))
	showAtMost("peak memory of 700,000 objects, over 70,000", peak[1]/peak[0], "x", 11, fmt.Sprintf("%.0f MiB and %.0f MiB", peak[1], peak[0]))

	// App 0 has 10,000 Pods, and app 1 has 10.
	const many = 10_000
	replay(func(source *fakeapi.Server) {
		fillApps(source, 2, healthyPod)
		source.Synthesize(podKind, many+podsPerApp, func(i int) fakeapi.Object { return healthyPod(i/many, i%many) })
	}, func(source *fakeapi.Server, s *service) {
		var cost [2][]float64
		for round := range 2 * *rounds {
			const n = 1000
			app := round % 2
			used := cpuDuring(func() {
				for i := range n + 1 {
					source.Emit(watch.Modified, podChange(app, i%2 == 1))
					time.Sleep(time.Second / updateRate)
				}
			}, s.process)
			cost[app] = append(cost[app], micros(used[0], n))
			s.expect("Widget", pb.Phase_PHASE_DEGRADED, 1)
			source.Emit(watch.Modified, podChange(app, true))
			s.expect("Widget", pb.Phase_PHASE_RUNNING, 2)
		}
		large, small := median(cost[0]), median(cost[1])
		showAtMost("an update among 10,000 children, over among 10", large/small, "x", 1.15, fmt.Sprintf("%.3g µs and %.3g µs", large, small))
	})
}
