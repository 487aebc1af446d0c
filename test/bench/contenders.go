package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/kubevitals/kubevitals/clients"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
	"github.com/kubevitals/kubevitals/test/harness/tools"
)

// service is a synced kubevitals with default settings.
type service struct {
	*process
	addr, url string
	client    *clients.Client
	pb.HealthServiceClient
}

func startService(kubeconfig string, args ...string) *service {
	addr, web := harness.FreeAddr(), harness.FreeAddr()
	s := &service{addr: addr, url: "http://" + web}
	s.process = startProcess(*binary, append([]string{"serve", "--kubeconfig", kubeconfig, "--grpc-addr", addr, "--http-addr", web}, args...)...)
	await(func() error { return harness.Reachable(s.url + "/readyz") })
	s.settle()
	s.client = s.dial()
	s.HealthServiceClient = pb.NewHealthServiceClient(s.client.Conn())
	return s
}

func (s *service) dial() *clients.Client {
	return must(clients.New(s.addr, clients.Options{}))
}

func (s *service) stop() {
	check(s.client.Close())
	s.process.stop()
}

func (s *service) list(filter *pb.Filter) (items []*pb.Health) {
	for request := (&pb.ListHealthRequest{Filter: filter}); ; {
		page := must(s.ListHealth(context.Background(), request))
		items = append(items, page.GetItems()...)
		if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
			return items
		}
	}
}

// expect waits until so many top owners of a kind are in a phase.
func (s *service) expect(kind string, phase pb.Phase, n int) {
	await(func() error {
		return equal(kind+" in "+phase.String(), len(s.list(&pb.Filter{Kinds: []string{kind}, Phases: []pb.Phase{phase}})), n)
	})
}

// expectBroken waits until exactly the given apps are Degraded, each with a cause of some kind.
func (s *service) expectBroken(broken map[int]bool, causeKind string) {
	s.expect("Widget", pb.Phase_PHASE_DEGRADED, len(broken))
	s.expect("Widget", pb.Phase_PHASE_RUNNING, referenceApps-len(broken))
	for app := range broken {
		h := must(s.GetHealth(context.Background(), widgetRequest(app))).GetHealth()
		if len(h.GetCauses()) != 1 || h.GetCauses()[0].GetRef().GetKind() != causeKind {
			panic("wrong cause: " + h.String())
		}
	}
}

func widgetRequest(app int) *pb.GetHealthRequest {
	return &pb.GetHealthRequest{Ref: &pb.ObjectRef{Kind: "Widget", Namespace: namespaceOf(app), Name: nameOf(app)}}
}

// peerMetrics are the 14 from which kube-state-metrics' users can put health together.
var peerMetrics = []string{
	"kube_pod_owner", "kube_replicaset_owner", "kube_deployment_owner",
	"kube_pod_status_ready", "kube_pod_status_phase", "kube_pod_container_status_waiting_reason",
	"kube_replicaset_spec_replicas", "kube_replicaset_status_ready_replicas",
	"kube_deployment_spec_replicas", "kube_deployment_status_replicas_available", "kube_deployment_status_replicas_updated",
	"kube_deployment_metadata_generation", "kube_deployment_status_observed_generation", "kube_deployment_status_condition",
}

// peer is a synced kube-state-metrics, tuned for health.
type peer struct {
	*process
	url string
}

func startPeer(kubeconfig string) *peer {
	addr := harness.FreeAddr()
	_, port, _ := net.SplitHostPort(addr)
	_, telemetry, _ := net.SplitHostPort(harness.FreeAddr())
	p := &peer{url: "http://" + addr, process: startProcess(must(tools.Find("kube-state-metrics")),
		"--kubeconfig", kubeconfig, "--host", "127.0.0.1", "--port", port, "--telemetry-host", "127.0.0.1", "--telemetry-port", telemetry,
		"--resources", "pods,replicasets,deployments", "--metric-allowlist", strings.Join(peerMetrics, ","))}
	// It has no signal of having synced, and a scrape would add to its cost.
	await(func() error { return equal("whole seconds of CPU", min(int(p.cpu().Seconds()), 1), 1) })
	p.settle()
	return p
}

func (p *peer) checkSynced() {
	check(equal("Pods in kube-state-metrics", strings.Count(scrape(p.url), "\nkube_pod_owner{"), referenceApps*podsPerApp))
}

func startFloor(kubeconfig string) *process {
	p := startProcess(must(os.Executable()), "-floor", kubeconfig)
	await(func() error { return equal("synced streams", strings.Count(p.printed(), floorSynced), len(streamed)) })
	return p
}

// scrape returns the text of /metrics, uncompressed.
func scrape(url string) string {
	request := must(http.NewRequestWithContext(context.Background(), http.MethodGet, url+"/metrics", nil))
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	return string(must(io.ReadAll(response.Body)))
}
