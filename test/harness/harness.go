// Package harness runs kubevitals against a real Kubernetes control plane on
// 127.0.0.1. Whatever it cannot find or fetch fails the test; nothing is skipped.
//
//	cp := harness.Shared(t)
//	ns := cp.Namespace(t)
//	cp.Kubelet(t, ns)
//	cp.Apply(t, ns, harness.Deployment("web", "crash", 1))
//	svc := cp.Serve(t, "--namespace", ns)
//	svc.WaitPhase(t, ns, "Deployment/web", kubevitalsv1.Phase_PHASE_DEGRADED)
package harness

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/kubevitals/kubevitals/test/harness/tools"
)

// Patience bounds every wait. It is long because only a failing test uses it up.
const Patience = 3 * time.Minute

// Main is the TestMain of a package that calls Shared.
func Main(m *testing.M) {
	m.Run()
	if shared.cp != nil {
		shared.cp.Stop()
	}
}

var shared struct {
	once sync.Once
	cp   *ControlPlane
	err  error
}

// Shared returns the control plane, with controllers and streaming lists, of the
// tests that need only a Namespace. They must not kill, freeze or restart it,
// and must give cluster-scoped objects, CRDs among them, names of their own.
func Shared(t testing.TB) *ControlPlane {
	t.Helper()
	shared.once.Do(func() { shared.cp, shared.err = Start(Options{Controllers: true}) })
	Must(t, shared.err)
	return shared.cp
}

// Binary returns the path of this checkout's kubevitals. It is built once, with
// the race detector if the tests have it.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := BuildBinary()
	Must(t, err)
	return path
}

// BuildBinary is Binary for a caller that is not a test.
var BuildBinary = sync.OnceValues(func() (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return tools.Build("kubevitals-race", ".", "./cmd/kubevitals", "-race")
	}
	return tools.Build("kubevitals", ".", "./cmd/kubevitals")
})

// Tool returns the path of helm, grpcurl, prometheus, promtool, alertmanager,
// amtool or chromium.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := tools.Find(name)
	Must(t, err)
	return path
}

// RepoPath returns the absolute path of a file of the checkout.
func RepoPath(t testing.TB, name string) string {
	t.Helper()
	root, err := tools.Root()
	Must(t, err)
	return filepath.Join(root, name)
}

// WriteFile writes a file into a directory of its own that lasts as long as the
// test, and returns its path.
func WriteFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually polls until check returns nil, or ends the test with its last error.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	if err := poll(Patience, check); err != nil {
		t.Fatalf("after %s: %v", Patience, err)
	}
}

// Consistently ends the test if check returns an error at any time during d.
func Consistently(t testing.TB, d time.Duration, check func() error) {
	t.Helper()
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(200 * time.Millisecond) {
		Must(t, check())
	}
}

func poll(limit time.Duration, check func() error) error {
	end := time.Now().Add(limit)
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, 300*time.Millisecond) {
		if err := check(); err == nil || time.Now().After(end) {
			return err
		}
		time.Sleep(pause)
	}
}

var reserved struct {
	sync.Mutex
	ports []net.PacketConn
}

// FreeAddr returns a loopback address that stays free while its server is down.
// The port is below the range that the kernel hands out, and holding its UDP
// twin keeps every other user of this package off it.
func FreeAddr() string {
	reserved.Lock()
	defer reserved.Unlock()
	var err error
	for range 1000 {
		addr := fmt.Sprintf("127.0.0.1:%d", 20000+rand.IntN(12000))
		var twin net.PacketConn
		if twin, err = net.ListenPacket("udp", addr); err != nil {
			continue
		}
		reserved.ports = append(reserved.ports, twin)
		var probe net.Listener
		if probe, err = net.Listen("tcp", addr); err == nil {
			probe.Close()
			return addr
		}
	}
	panic(fmt.Sprintf("no free port on 127.0.0.1: %v", err))
}
