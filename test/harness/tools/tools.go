// Package tools finds the programs that the tests run, and fetches those that
// are missing: into a cache outside the checkout or, as root in a Debian
// container, with apt-get.
package tools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// A source is one versioned distribution of one or more programs. Its ways of
// fetching are tried in the order of the fields.
type source struct {
	dir     string // its directory in the cache
	debian  string // a Debian package, used in a container only
	conda   string // a conda-forge package, used where micromamba is present
	module  string // an argument to `go install`
	release func(program string) release
}

const (
	kubernetesVersion   = "1.34.3"
	prometheusVersion   = "3.5.0"
	alertmanagerVersion = "0.28.1"
)

var (
	kubernetes = source{
		dir:   "kubernetes-" + kubernetesVersion,
		conda: "kubernetes-server=" + kubernetesVersion,
		release: func(program string) release {
			url := fmt.Sprintf("https://dl.k8s.io/release/v%s/bin/%s/%s/%s", kubernetesVersion, runtime.GOOS, runtime.GOARCH, program)
			return release{url: url, sums: url + ".sha256"}
		},
	}
	prometheus   = prometheusProject("prometheus", prometheusVersion, "prometheus")
	alertmanager = prometheusProject("alertmanager", alertmanagerVersion, "prometheus-alertmanager")

	sources = map[string]source{
		"kube-apiserver":          kubernetes,
		"kube-controller-manager": kubernetes,
		"prometheus":              prometheus,
		"promtool":                prometheus,
		"alertmanager":            alertmanager,
		"amtool":                  alertmanager,
		"chromium":                {dir: "chromium", debian: "chromium"},
		"helm":                    {dir: "helm-4.2.0", conda: "kubernetes-helm=4.2.0", module: "helm.sh/helm/v4/cmd/helm@v4.2.0"},
		"grpcurl":                 {dir: "grpcurl-1.9.3", conda: "grpcurl=1.9.3", module: "github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.3"},
		"buf":                     {dir: "buf-1.66.0", conda: "buf=1.66.0", module: "github.com/bufbuild/buf/cmd/buf@v1.66.0"},
		"golangci-lint":           {dir: "golangci-lint-2.12.2", conda: "golangci-lint=2.12.2", module: "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2"},
		"kube-state-metrics":      {dir: "kube-state-metrics-2.20.0", module: "k8s.io/kube-state-metrics/v2@v2.20.0"},
	}

	// aliases are the other names under which systems install a program.
	aliases = map[string][]string{
		"alertmanager": {"prometheus-alertmanager"},
		"chromium":     {"chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"},
	}
)

func prometheusProject(name, version, debian string) source {
	base := fmt.Sprintf("https://github.com/prometheus/%s/releases/download/v%s/", name, version)
	archive := fmt.Sprintf("%s-%s.%s-%s", name, version, runtime.GOOS, runtime.GOARCH)
	return source{
		dir:    name + "-" + version,
		debian: debian,
		release: func(program string) release {
			return release{url: base + archive + ".tar.gz", sums: base + "sha256sums.txt", member: archive + "/" + program}
		},
	}
}

// Find returns the path of a program. It looks in KUBEBUILDER_ASSETS, on PATH
// and in the cache, and then fetches it. The error is one line.
//
// etcd is always built from its Go module, because on the older ones that
// distributions carry the API server refuses streaming lists.
func Find(program string) (string, error) {
	if program == "etcd" {
		return Build("etcd", "test/etcd", "go.etcd.io/etcd/server/v3")
	}
	if path, err := installed(program); err == nil {
		return path, nil
	}
	path, err := sources[program].get(program)
	if err != nil {
		return "", fmt.Errorf("the tests need %s: install it, or put it in the directory that KUBEBUILDER_ASSETS names (%w)", program, err)
	}
	return path, nil
}

func installed(program string) (string, error) {
	var candidates []string
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		candidates = append(candidates, filepath.Join(assets, program))
	}
	// A control plane on PATH is of any version, and may not have our flags.
	if !strings.HasPrefix(program, "kube-") {
		candidates = append(append(candidates, program), aliases[program]...)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", exec.ErrNotFound
}

// inDebianContainer reports whether packages may be installed unasked. On a
// machine with systemd, they would start servers that outlive the tests.
func inDebianContainer() bool {
	_, noApt := exec.LookPath("apt-get")
	_, noSystemd := os.Stat("/run/systemd/system")
	return os.Geteuid() == 0 && noApt == nil && noSystemd != nil
}

func (s source) get(program string) (string, error) {
	dir, unlock, err := lockCache(s.dir)
	if err != nil {
		return "", err
	}
	defer unlock()

	prefix := filepath.Join(dir, "conda")
	fromConda, path := filepath.Join(prefix, "bin", program), filepath.Join(dir, program)
	for _, cached := range []string{fromConda, path} {
		if _, err := os.Stat(cached); err == nil {
			return cached, nil
		}
	}
	if s.debian != "" && inDebianContainer() {
		cmd := exec.Command("sh", "-c", "apt-get update -qq && apt-get install -qq --no-install-recommends "+s.debian)
		cmd.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive")
		if err := run(cmd); err != nil {
			return "", err
		}
		return installed(program)
	}
	if _, err := exec.LookPath("micromamba"); err == nil && s.conda != "" {
		return fromConda, run(exec.Command("micromamba", "create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", s.conda))
	}
	if s.module != "" {
		cmd := exec.Command("go", "install", s.module)
		cmd.Env = append(os.Environ(), "GOBIN="+dir)
		return path, run(cmd)
	}
	if s.release == nil {
		return "", errors.New("it has no download that can be verified")
	}
	return path, s.release(program).fetch(path)
}

// Build builds a package from a directory of the checkout, and returns the
// program's path. Each checkout has its own place in the cache, so that go
// links again only after a change.
func Build(name, from, pkg string, flags ...string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir, unlock, err := lockCache(filepath.Join("build", root, name))
	if err != nil {
		return "", err
	}
	defer unlock()
	path := filepath.Join(dir, name)
	cmd := exec.Command("go", append(append([]string{"build", "-o", path}, flags...), pkg)...)
	cmd.Dir = filepath.Join(root, from)
	return path, run(cmd)
}

// Root returns the root of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "test", "etcd", "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("the working directory is not in a checkout of kubevitals")
}

// lockCache creates a directory in the cache and locks it against the other
// test binaries that go runs at the same time.
func lockCache(name string) (dir string, unlock func(), err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", nil, err
	}
	dir = filepath.Join(cache, "kubevitals-test", name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", nil, err
	}
	f, err := os.Open(dir)
	if err != nil {
		return "", nil, err
	}
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX); err != nil {
		f.Close()
		return "", nil, err
	}
	return dir, func() { f.Close() }, nil
}

func run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", strings.Join(cmd.Args, " "), err, strings.Join(strings.Fields(string(out)), " "))
	}
	return nil
}
