package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

// cliUser runs commands in one namespace, through a service or an engine in process.
type cliUser struct {
	cp    *harness.ControlPlane
	ns    string
	flags []string
}

// cliBothWays runs test with --addr and without, each in a new namespace with a kubelet.
func cliBothWays(t *testing.T, test func(*testing.T, cliUser)) {
	t.Helper()
	for _, way := range []string{"addr", "local"} {
		t.Run(way, func(t *testing.T) {
			cp := harness.Shared(t)
			ns := cp.Namespace(t)
			cp.Kubelet(t, ns)
			flags := []string{"-n", ns, "--kubeconfig", cp.Kubeconfig}
			if way == "addr" {
				flags = []string{"-n", ns, "--addr", cp.Serve(t, "--namespace", ns).GRPCAddr}
			}
			test(t, cliUser{cp, ns, flags})
		})
	}
}

func (u cliUser) start(t *testing.T, stdin, line string) *harness.Process {
	t.Helper()
	return harness.Spawn(t, harness.Command{Args: append(strings.Fields(line), u.flags...), Stdin: stdin})
}

func (u cliUser) run(t *testing.T, line string) harness.Result {
	t.Helper()
	return u.start(t, "", line).Wait(t)
}

// apply returns what `kubectl apply -o json` would print.
func (u cliUser) apply(t *testing.T, manifests string) string {
	t.Helper()
	list, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": u.cp.Apply(t, u.ns, manifests)})
	harness.Must(t, err)
	return string(list)
}

func cliExpect(t *testing.T, r harness.Result, code int, texts ...string) {
	t.Helper()
	ok := r.Code == code
	for _, text := range texts {
		ok = ok && strings.Contains(r.Stdout+r.Stderr, text)
	}
	if !ok {
		t.Fatalf("want exit code %d and %q, got %d:\n%s%s", code, texts, r.Code, r.Stdout, r.Stderr)
	}
}

// cliAwait waits until a command that is still running has printed text.
func cliAwait(t *testing.T, p *harness.Process, text string) {
	t.Helper()
	harness.Must(t, p.Await(func() error {
		if out := p.Stdout() + p.Stderr(); !strings.Contains(out, text) {
			return fmt.Errorf("no %q in:\n%s", text, out)
		}
		return nil
	}))
}

func TestWaitFollowsRollouts(t *testing.T) {
	cliBothWays(t, func(t *testing.T, u cliUser) {
		early := u.start(t, "", "wait deploy/web")
		cliAwait(t, early, "does not exist yet")
		applied := u.apply(t, harness.Deployment("web", "shop:1", 2)+`---
{apiVersion: v1, kind: Secret, metadata: {name: key}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: `+u.ns+`}}`)
		cliExpect(t, u.start(t, applied, "wait -f -").Wait(t), 0, "deployment/web", "Running")
		cliExpect(t, early.Wait(t), 0)

		// The moment after an apply: the old Pods are healthy, and the new one never starts.
		applied = u.apply(t, harness.Deployment("web", "shop:manual", 2))
		piped, named := u.start(t, applied, "wait -f -"), u.start(t, "", "wait deploy/web")
		cliAwait(t, piped, "Progressing")
		cliAwait(t, named, "Progressing")
		cliExpect(t, u.run(t, "wait deploy/web --timeout 3s"), 2, "timed out after 3s")

		u.cp.WaitPods(t, u.ns, "app=web", 3)
		for _, pod := range u.cp.List(t, u.ns, "Pod", "app=web") {
			if raw, _ := pod.MarshalJSON(); strings.Contains(string(raw), "shop:manual") {
				u.cp.SetPod(t, u.ns, pod.GetName(), harness.InvalidImage)
			}
		}
		reported := time.Now()
		cliExpect(t, piped.Wait(t), 1, "InvalidImageName on pod/web-")
		cliExpect(t, named.Wait(t), 1, "InvalidImageName on pod/web-")
		t.Logf("both ended %v after the kubelet's report", time.Since(reported))

		// The deploy that fixes it, while the failed Pod is still there.
		applied = u.apply(t, harness.Deployment("web", "shop:2", 2))
		piped, named = u.start(t, applied, "wait -f -"), u.start(t, "", "wait deploy web")
		cliExpect(t, piped.Wait(t), 0)
		cliExpect(t, named.Wait(t), 0)
	})
}

func TestWaitForAJobsSecondAttempt(t *testing.T) {
	cliBothWays(t, func(t *testing.T, u cliUser) {
		applied := u.apply(t, strings.Replace(harness.Job("migrate", "manual"), "backoffLimit: 0", "backoffLimit: 2", 1))
		wait := u.start(t, applied, "wait -f -")
		first := u.cp.WaitPods(t, u.ns, "app=migrate", 1)[0]
		u.cp.SetPod(t, u.ns, first, harness.Ready)
		cliAwait(t, wait, "has yet to succeed")

		// Dated back, so that the Job controller's ten seconds of backoff have mostly passed.
		u.cp.SetPodSince(t, u.ns, first, harness.Failed, time.Now().Add(-7*time.Second))
		for _, pod := range u.cp.WaitPods(t, u.ns, "app=migrate", 2) {
			if pod != first {
				u.cp.SetPod(t, u.ns, pod, harness.Succeeded)
			}
		}
		cliExpect(t, wait.Wait(t), 0, "job/migrate", "Succeeded")

		cliExpect(t, u.start(t, u.apply(t, harness.Job("doomed", "fail")), "wait -f -").Wait(t), 1, "job/doomed")
	})
}

// waitHeldBody delivers nothing while hold is locked.
type waitHeldBody struct {
	io.ReadCloser
	hold *sync.RWMutex
}

func (b waitHeldBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.hold.RLock()
	defer b.hold.RUnlock()
	return n, err
}

func TestWaitOnAServiceThatLags(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	upstream, err := url.Parse(cp.Config.Host)
	harness.Must(t, err)
	var hold sync.RWMutex
	proxy := httputil.NewSingleHostReverseProxy(upstream)
	proxy.Transport, err = rest.TransportFor(cp.Config)
	harness.Must(t, err)
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.Request.URL.Query().Has("watch") {
			r.Body = waitHeldBody{r.Body, &hold}
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	kubeconfig := harness.WriteFile(t, "kubeconfig", fmt.Sprintf(
		"{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}", front.URL))
	service := harness.StartService(t, harness.ServiceOptions{Command: harness.Command{Args: []string{"serve", "--kubeconfig", kubeconfig, "--namespace", ns}}})
	u := cliUser{cp, ns, []string{"-n", ns, "--addr", service.GRPCAddr}}
	u.apply(t, harness.Deployment("web", "shop:1", 1))
	service.WaitPhase(t, ns, "Deployment/web", pb.Phase_PHASE_RUNNING)

	hold.Lock()
	release := sync.OnceFunc(hold.Unlock)
	defer release()
	u.apply(t, harness.Deployment("web", "shop:invalid", 1))
	wait := u.start(t, "", "wait deploy/web")
	cliAwait(t, wait, "still that of generation 1, not 2")
	release()
	cliExpect(t, wait.Wait(t), 1, "InvalidImageName")
}

func TestWaitForAKindThatComesLater(t *testing.T) {
	cliBothWays(t, func(t *testing.T, u cliUser) {
		group := u.ns + ".example.com"
		gadget := "{apiVersion: " + group + "/v1, kind: Gadget, metadata: {name: g}, status: {conditions: [{type: Ready, status: 'True'}]}}"
		wait := u.start(t, gadget, "wait -f -")
		cliAwait(t, wait, "is not known yet")
		crd := u.cp.InstallCRD(t, harness.CRD{Group: group, Kind: "Gadget"})
		defer u.cp.Delete(t, "", crd)
		u.apply(t, gadget)
		cliExpect(t, wait.Wait(t), 0, "Running")
	})
}
