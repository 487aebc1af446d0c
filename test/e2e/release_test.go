package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

// releaseRun runs a step of a build, which from a cold cache compiles everything.
func releaseRun(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	result := harness.Spawn(t, harness.Command{Path: name, Args: args, Dir: dir, Env: env}).WaitFor(t, 20*time.Minute)
	if result.Code != 0 {
		t.Fatalf("%s %v: %+v", name, args, result)
	}
	return strings.TrimSpace(result.Stdout)
}

// releaseCheck uses a binary from a directory that holds nothing of the checkout.
func releaseCheck(t *testing.T, binary, version string) {
	command := func(args ...string) harness.Command {
		return harness.Command{Path: binary, Args: args, Dir: t.TempDir()}
	}
	if got := harness.Output(t, command("version")); !strings.HasPrefix(got, "kubevitals "+version+" ") {
		t.Errorf("the version is %q, want %s", got, version)
	}

	demo := harness.StartService(t, harness.ServiceOptions{Command: command("demo")})
	if page, err := demo.Fetch("/"); err != nil || !strings.Contains(page, "<html") || len(demo.List(t, nil)) == 0 {
		t.Errorf("the demo has no page or no owners: %v", err)
	}
	demo.Stop(t)

	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	cp.Apply(t, ns, harness.Deployment("web", "web:1", 1))
	svc := harness.StartService(t, harness.ServiceOptions{Command: command("serve", "--kubeconfig", cp.Kubeconfig, "--namespace", ns)})
	svc.WaitPhase(t, ns, "Deployment/web", pb.Phase_PHASE_RUNNING)
	svc.WaitMetric(t, 1, "kubevitals_build_info", "version="+version)
}

func TestReleaseArchive(t *testing.T) {
	const version = "v0.0.1-archive"
	dist := t.TempDir()
	releaseRun(t, harness.RepoPath(t, "."), nil, "make", "release", "VERSION="+version, "DIST="+dist, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)

	name := fmt.Sprintf("kubevitals-%s-%s-%s", version, runtime.GOOS, runtime.GOARCH)
	archive, err := os.ReadFile(filepath.Join(dist, name+".tar.gz"))
	harness.Must(t, err)
	if sums, _ := os.ReadFile(filepath.Join(dist, "SHA256SUMS")); string(sums) != fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name) {
		t.Errorf("SHA256SUMS holds %q", sums)
	}
	releaseRun(t, dist, nil, "tar", "-xzf", name+".tar.gz")
	_, err = os.Stat(filepath.Join(dist, name, "LICENSE"))
	harness.Must(t, err)
	releaseCheck(t, filepath.Join(dist, name, "kubevitals"), version)
}

// TestReleaseGoInstall runs `go install ...@VERSION`, with git led to a local
// repository. It fails on what only a user would meet: a replace directive, an
// incomplete go.sum, or an embedded file that git ignores.
func TestReleaseGoInstall(t *testing.T) {
	const module, version = "github.com/kubevitals/kubevitals", "v0.0.1-install"
	root, repo, bin := harness.RepoPath(t, "."), t.TempDir(), t.TempDir()
	env := []string{
		"GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_GLOBAL=" + harness.WriteFile(t, "gitconfig",
			fmt.Sprintf("[user]\nname = test\nemail = test@example.com\n[url %q]\ninsteadOf = https://%s\n", "file://"+repo, module)),
	}
	releaseRun(t, repo, env, "git", "init", "-q")
	releaseRun(t, root, env, "git", "--git-dir", repo+"/.git", "--work-tree", root, "add", "-A")
	releaseRun(t, repo, env, "git", "commit", "-qm", "Release")
	releaseRun(t, repo, env, "git", "tag", version)

	// The made-up version goes into a module cache of its own. The dependencies come
	// from the real one, and with the release's flags they are compiled already.
	downloads := filepath.Join(releaseRun(t, root, nil, "go", "env", "GOMODCACHE"), "cache", "download")
	releaseRun(t, root, nil, "go", "mod", "download")
	env = append(env, "GOBIN="+bin, "GOMODCACHE="+t.TempDir(), "GOPROXY=file://"+downloads, "GONOPROXY="+module, "GOSUMDB=off",
		"CGO_ENABLED=0", "GOFLAGS=-modcacherw -trimpath")
	releaseRun(t, bin, env, "go", "install", module+"/cmd/kubevitals@"+version)
	releaseCheck(t, filepath.Join(bin, "kubevitals"), version)
}
