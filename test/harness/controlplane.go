package harness

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/kubevitals/kubevitals/test/harness/tools"
)

// Options selects the parts of a control plane.
type Options struct {
	// Controllers adds kube-controller-manager.
	Controllers bool
	// NoStreamingLists turns the WatchList feature gate off, so that clients must LIST.
	NoStreamingLists bool
	// APIServerArgs and EtcdArgs come after the harness's own flags.
	APIServerArgs, EtcdArgs []string
}

// The users of the API server's token file. All may do anything.
const (
	adminUser      = "admin"
	controllerUser = "controllers"
	// ServiceUser is the user of ControlPlane.Kubeconfig.
	ServiceUser = "kubevitals"
)

// ContextName is the context in every kubeconfig of the harness.
const ContextName = "test"

// ControlPlane is etcd, kube-apiserver and, if asked for, kube-controller-manager.
type ControlPlane struct {
	// Config and Dynamic act as an administrator whom Requests leaves out.
	Config  *rest.Config
	Dynamic dynamic.Interface
	// Kubeconfig is the path of a kubeconfig for ServiceUser.
	Kubeconfig string
	// EtcdURL is plain HTTP. Keys start with /registry.
	EtcdURL string

	opts                         Options
	dir, addr                    string
	tokens                       map[string]string
	discovery                    discovery.CachedDiscoveryInterface
	mapper                       *restmapper.DeferredDiscoveryRESTMapper
	etcd, apiServer, controllers *Process
	node                         sync.Mutex // held while the fake kubelet registers
	registered                   bool
}

// New starts a control plane that lasts as long as the test.
func New(t testing.TB, opts Options) *ControlPlane {
	t.Helper()
	cp, err := Start(opts)
	Must(t, err)
	t.Cleanup(cp.Stop)
	return cp
}

// Start starts a control plane, which the caller must Stop.
func Start(opts Options) (*ControlPlane, error) {
	dir, err := os.MkdirTemp("", "kubevitals-control-plane-")
	if err != nil {
		return nil, err
	}
	cp := &ControlPlane{opts: opts, dir: dir, addr: FreeAddr(), EtcdURL: "http://" + FreeAddr()}
	for _, step := range []func() error{cp.configure, cp.startEtcd, cp.StartAPIServer, cp.startControllers} {
		if err := step(); err != nil {
			cp.Stop()
			return nil, err
		}
	}
	return cp, nil
}

// Stop kills the processes and removes their files.
func (cp *ControlPlane) Stop() {
	for _, p := range []*Process{cp.controllers, cp.apiServer, cp.etcd} {
		if p != nil {
			p.Kill()
		}
	}
	os.RemoveAll(cp.dir)
}

// KillAPIServer ends the API server without warning. etcd keeps the objects.
func (cp *ControlPlane) KillAPIServer() { cp.apiServer.Kill() }

// FreezeAPIServer stops the API server with its connections open.
func (cp *ControlPlane) FreezeAPIServer() { cp.apiServer.Freeze() }

// ThawAPIServer undoes FreezeAPIServer.
func (cp *ControlPlane) ThawAPIServer() { cp.apiServer.Thaw() }

// RestartAPIServer kills the API server if it runs, and starts it at the same address.
func (cp *ControlPlane) RestartAPIServer(t testing.TB) {
	t.Helper()
	cp.KillAPIServer()
	Must(t, cp.StartAPIServer())
}

// SetStreamingLists chooses the list path from the API server's next start.
func (cp *ControlPlane) SetStreamingLists(on bool) { cp.opts.NoStreamingLists = !on }

// StartAPIServer starts a killed API server, and waits until it is ready.
func (cp *ControlPlane) StartAPIServer() (err error) {
	_, port, _ := net.SplitHostPort(cp.addr)
	cp.apiServer, err = startTool("kube-apiserver", slices.Concat([]string{
		"--etcd-servers=" + cp.EtcdURL,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + port,
		"--endpoint-reconciler-type=none",
		"--tls-cert-file=" + cp.path("tls.crt"), "--tls-private-key-file=" + cp.path("tls.key"),
		"--token-auth-file=" + cp.path("tokens.csv"), "--authorization-mode=RBAC",
		"--service-account-key-file=" + cp.path("sa.key"), "--service-account-signing-key-file=" + cp.path("sa.key"),
		"--service-account-issuer=https://127.0.0.1", "--service-cluster-ip-range=10.96.0.0/12",
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
		"--audit-policy-file=" + cp.path("audit.yaml"), "--audit-log-path=" + cp.path("audit.log"),
		fmt.Sprintf("--feature-gates=WatchList=%t", !cp.opts.NoStreamingLists),
	}, cp.opts.APIServerArgs))
	if err != nil {
		return err
	}
	return cp.apiServer.Await(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		if err := cp.discovery.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error(); err != nil {
			return err
		}
		return cp.discovery.RESTClient().Get().AbsPath("/api/v1/namespaces/default").Do(ctx).Error()
	})
}

func (cp *ControlPlane) startEtcd() (err error) {
	peer := "http://" + FreeAddr()
	cp.etcd, err = startTool("etcd", slices.Concat([]string{
		"--data-dir=" + cp.path("etcd"), "--unsafe-no-fsync", "--log-level=error",
		"--listen-client-urls=" + cp.EtcdURL, "--advertise-client-urls=" + cp.EtcdURL,
		"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=default=" + peer,
	}, cp.opts.EtcdArgs))
	if err != nil {
		return err
	}
	return cp.etcd.Await(func() error { return Reachable(cp.EtcdURL + "/readyz") })
}

// startControllers does not wait: whoever needs a controller waits for its work.
func (cp *ControlPlane) startControllers() (err error) {
	if cp.opts.Controllers {
		// With no kubelet to renew its lease, the node lifecycle controller would evict every Pod.
		cp.controllers, err = startTool("kube-controller-manager", []string{
			"--kubeconfig=" + cp.path("controllers.kubeconfig"), "--leader-elect=false", "--secure-port=0",
			"--controllers=*,-node-lifecycle-controller", "--kube-api-qps=200", "--kube-api-burst=400",
			"--service-account-private-key-file=" + cp.path("sa.key"), "--flex-volume-plugin-dir=" + cp.path("flex"),
		})
	}
	return err
}

func startTool(name string, args []string) (*Process, error) {
	path, err := tools.Find(name)
	if err != nil {
		return nil, err
	}
	p, err := StartProcess(Command{Path: path, Args: args})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// configure writes the keys and configuration, and makes the clients.
func (cp *ControlPlane) configure() error {
	serverCert, serverKey, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	var users strings.Builder
	cp.tokens = map[string]string{}
	for _, user := range []string{adminUser, controllerUser, ServiceUser} {
		cp.tokens[user] = rand.Text()
		fmt.Fprintf(&users, "%s,%s,%[2]s,system:masters\n", cp.tokens[user], user)
	}
	cp.Config = &rest.Config{
		Host: "https://" + cp.addr, BearerToken: cp.tokens[adminUser], QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{CAData: serverCert},
	}
	cp.Kubeconfig = cp.path("kubeconfig")
	for name, content := range map[string]string{
		"tls.crt": string(serverCert), "tls.key": string(serverKey), "sa.key": string(signingKey),
		"tokens.csv": users.String(), "audit.yaml": auditPolicy,
		"kubeconfig":             cp.kubeconfig(cp.tokens[ServiceUser]),
		"controllers.kubeconfig": cp.kubeconfig(cp.tokens[controllerUser]),
	} {
		if err := os.WriteFile(cp.path(name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	direct, err := discovery.NewDiscoveryClientForConfig(cp.Config)
	if err != nil {
		return err
	}
	cp.discovery = memory.NewMemCacheClient(direct)
	cp.mapper = restmapper.NewDeferredDiscoveryRESTMapper(cp.discovery)
	cp.Dynamic, err = dynamic.NewForConfig(cp.Config)
	return err
}

func (cp *ControlPlane) path(name string) string { return filepath.Join(cp.dir, name) }
