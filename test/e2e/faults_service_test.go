package e2e

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/timestamppb"
	"k8s.io/client-go/rest"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

// faultGauges returns the values of a namespace's series: those that are times, or the others.
func faultGauges(t *testing.T, svc *harness.Service, ns string, times bool) map[string]float64 {
	values := map[string]float64{}
	for _, series := range svc.Scrape(t) {
		if series.Labels["namespace"] == ns && strings.HasSuffix(series.Name, "_seconds") == times {
			values[fmt.Sprint(series.Name, series.Labels)] = series.Value
		}
	}
	return values
}

func TestFaultRestartAndSecondReplica(t *testing.T) {
	t.Parallel()
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	// The first sees it all happen, and the others only what it left.
	first := cp.Serve(t, "--namespace", ns)
	cp.Apply(t, ns, strings.Join([]string{
		harness.Deployment("web", "web:1", 2), harness.Deployment("crashing", "crash", 1), harness.Deployment("typo", "invalid", 1),
		harness.Job("good", "succeed"), harness.Job("bad", "fail"),
	}, "---"))
	faultPods(t, cp, ns, map[string]harness.PodState{"pulling": harness.Starting})
	cp.SetPodSince(t, ns, "pulling", harness.PullFailure, time.Now().Add(-time.Hour))
	faultPhases{
		"Deployment/web": faultRunning, "Deployment/crashing": faultDegraded, "Deployment/typo": faultFailed,
		"Job/good": pb.Phase_PHASE_SUCCEEDED, "Job/bad": faultFailed, "Pod/pulling": faultFailed,
	}.await(t, first, ns)

	same := func(a, b *harness.Service, leeway float64) func() error {
		near := cmp.Options{
			protocmp.Transform(), cmpopts.EquateApprox(0, leeway),
			protocmp.FilterField(&timestamppb.Timestamp{}, "seconds", cmp.Comparer(func(x, y int64) bool { return math.Abs(float64(x-y)) <= leeway })),
		}
		return func() error {
			filter := &pb.Filter{All: true}
			if diff := cmp.Diff(a.List(t, filter), b.List(t, filter), near) + cmp.Diff(faultGauges(t, a, ns, false), faultGauges(t, b, ns, false)) +
				cmp.Diff(faultGauges(t, a, ns, true), faultGauges(t, b, ns, true), near); diff != "" {
				return fmt.Errorf("the replicas differ:\n%s", diff)
			}
			return nil
		}
	}
	// One that saw a change happen may date it by its own clock, which a loaded machine delays.
	second := cp.Serve(t, "--namespace", ns)
	harness.Eventually(t, same(first, second, 30))
	// Two that saw nothing happen agree exactly. The controllers may still be tidying up, hence the retry.
	harness.Eventually(t, func() error {
		first.Restart(t)
		second.Restart(t)
		return same(first, second, 0)()
	})
}

// A proxy before the real API server throttles Pods, which also holds the service before its first sync.
func TestFaultThrottledBeforeSync(t *testing.T) {
	t.Parallel()
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	cp.Apply(t, ns, harness.Deployment("crashing", "crash", 1))
	cp.SetPod(t, ns, cp.WaitPods(t, ns, "app=crashing", 1)[0], harness.CrashLoop)

	const refusals, retryAfter = 3, 2 * time.Second
	var (
		mu    sync.Mutex
		asked []time.Time
	)
	target, err := url.Parse(cp.Config.Host)
	harness.Must(t, err)
	relay := httputil.NewSingleHostReverseProxy(target)
	relay.Transport, err = rest.TransportFor(cp.Config)
	harness.Must(t, err)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/pods") {
			mu.Lock()
			asked = append(asked, time.Now())
			refused := len(asked) <= refusals
			mu.Unlock()
			if refused {
				w.Header().Set("Retry-After", fmt.Sprint(retryAfter.Seconds()))
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
		}
		relay.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	kubeconfig := harness.WriteFile(t, "kubeconfig", fmt.Sprintf(
		"{current-context: proxy, contexts: [{name: proxy, context: {cluster: proxy}}], clusters: [{name: proxy, cluster: {server: %q}}]}", proxy.URL))
	svc := harness.StartService(t, harness.ServiceOptions{NoWait: true, Command: harness.Command{
		Args: []string{"serve", "--kubeconfig", kubeconfig, "--namespace", ns},
	}})

	unready := 0
	harness.Eventually(t, func() error {
		phases := svc.Scrape(t).Select("kubevitals_phase")
		if len(phases) > 0 && phases[0].Labels["phase"] != "Degraded" {
			t.Fatalf("a scrape had a partial answer: %v", phases)
		}
		reply, err := svc.Client.ListHealth(t.Context(), &pb.ListHealthRequest{})
		if status.Code(err) == codes.Unavailable {
			unready++
			return err
		}
		if got := faultPhasesOf(reply.GetItems()); got["Deployment/crashing"] != faultDegraded {
			t.Fatalf("a list had a partial answer: %v, %v", got, err)
		}
		return nil
	})
	mu.Lock()
	defer mu.Unlock()
	if unready == 0 || len(asked) != refusals+1 {
		t.Fatalf("%d calls came before the sync, which took %d requests for Pods", unready, len(asked))
	}
	for i := range refusals {
		if gap := asked[i+1].Sub(asked[i]); gap < retryAfter {
			t.Errorf("retried after %v, told to wait %v", gap, retryAfter)
		}
	}
}

func TestFaultRuleReload(t *testing.T) {
	t.Parallel()
	const group = "reload.faults.example.com"
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.InstallCRD(t, harness.CRD{Group: group, Kind: "Lamp"})
	lamp := func(name string) {
		cp.Apply(t, ns, fmt.Sprintf("{apiVersion: %s/v1, kind: Lamp, metadata: {name: %s}, status: {color: red}}", group, name))
	}
	rule := func(current string) string {
		return fmt.Sprintf("apiVersion: %s/v1\nkind: Lamp\ncurrent: %q\nfailed: %q\n", group, current, "!("+current+")")
	}
	lamp("desk")
	path := harness.WriteFile(t, "rules.yaml", rule(`status.color == "red"`))
	svc := cp.Serve(t, "--namespace", ns, "--rules", path)
	stream := svc.Watch(t, nil)
	stream.WaitPhase(t, "Lamp/desk", faultRunning)

	harness.Must(t, os.WriteFile(path, []byte(rule(`status.color == "green"`)), 0o600))
	stream.WaitPhase(t, "Lamp/desk", faultFailed)

	logged := len(svc.Stderr())
	harness.Must(t, os.WriteFile(path, []byte(rule(`status.color == == "red"`)), 0o600))
	harness.Eventually(t, func() error {
		if log := svc.Stderr()[logged:]; !strings.Contains(log, path+":") {
			return fmt.Errorf("the log does not name the bad file: %s", log)
		}
		return nil
	})
	lamp("floor")
	stream.WaitPhase(t, "Lamp/floor", faultFailed) // by the last good rule

	harness.Must(t, os.WriteFile(path, []byte(rule(`status.color != "green"`)), 0o600))
	faultWantHistory(t, stream, "Lamp/desk", faultRunning, faultFailed, faultRunning)
}
