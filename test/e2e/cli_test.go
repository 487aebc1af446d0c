package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"k8s.io/client-go/util/cert"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

func TestCLIExplainsAFailure(t *testing.T) {
	cliBothWays(t, func(t *testing.T, u cliUser) {
		watch := u.start(t, "", "watch deploy")
		cliAwait(t, watch, "matches yet")
		u.apply(t, harness.Deployment("api", "shop:1", 1)+"---"+harness.Deployment("web", "shop:invalid", 1))
		cliAwait(t, watch, "InvalidImageName on pod/web-")
		cliExpect(t, u.run(t, "wait deploy/api"), 0)
		cliExpect(t, watch.Stop(t), 0)

		rows := strings.Split(u.run(t, "get").Stdout, "\n")
		if len(rows) < 3 || !strings.HasPrefix(rows[1], "deployment/web") || !strings.Contains(rows[1], "Failed") {
			t.Errorf("the failure is not first: %q", rows)
		}
		var list pb.ListHealthResponse
		harness.Must(t, protojson.Unmarshal([]byte(u.run(t, "get po -l app=web -o json").Stdout), &list))
		if len(list.GetItems()) != 1 || list.GetItems()[0].GetPhase() != pb.Phase_PHASE_FAILED {
			t.Errorf("the Pods of web are %v", &list)
		}
		cliExpect(t, u.run(t, "tree deployments.apps web"), 0, "replicaset/web-", "◀ cause", "on "+harness.NodeName, "Judged by")
		cliExpect(t, u.run(t, "coverage deploy"), 0, "Deployment.apps", "Live", "rule")
		cliExpect(t, u.run(t, "get deploymnet"), 1, `did you mean "deployment"?`)
	})
}

func TestCLIWithoutAService(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	token := cp.Token(t, ns, "dev")
	cp.Apply(t, ns, harness.Deployment("web", "shop:1", 1)+`---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: dev}, rules: [{apiGroups: [apps], resources: ["*"], verbs: [list, watch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: dev}, roleRef: {kind: Role, name: dev}, subjects: [{kind: ServiceAccount, name: dev}]}`)

	t.Run("a tenant needs rights in one namespace only", func(t *testing.T) {
		tenant := cliUser{cp, ns, []string{"-n", ns, "--kubeconfig", cp.KubeconfigFor(t, token)}}
		cliExpect(t, tenant.run(t, "wait deploy/web"), 0)
		cliExpect(t, tenant.run(t, "get"), 0, "deployment/web", "warning: blind to")
		cliExpect(t, tenant.run(t, "get pods"), 1, "forbidden")
		cliExpect(t, tenant.run(t, "wait job/migrate"), 3, "forbidden")
	})
	t.Run("cluster-scoped kinds are found", func(t *testing.T) {
		cliExpect(t, harness.CLI(t, "get", "no", "--kubeconfig", cp.Kubeconfig), 0, "node/"+harness.NodeName)
	})
	t.Run("it is a kubectl plugin", func(t *testing.T) {
		run := func(name string, args ...string) harness.Result {
			path := filepath.Join(t.TempDir(), name)
			harness.Must(t, os.Symlink(harness.Binary(t), path))
			return harness.Run(t, harness.Command{Path: path, Args: args, Env: []string{"KUBECONFIG=" + cp.Kubeconfig}})
		}
		cliExpect(t, run("kubectl-vitals", "tree", "--help"), 0, "kubectl vitals tree [KIND", "kubectl vitals tree deploy/web")
		cliExpect(t, run("kubectl_complete-vitals", "tree", "-n", ns, "deploy/"), 0, "deploy/web\n")
	})
}

func TestCLISaysWhatItCannotReach(t *testing.T) {
	cp := harness.Shared(t)
	closed := harness.FreeAddr()
	content, err := os.ReadFile(cp.Kubeconfig)
	harness.Must(t, err)
	down := harness.WriteFile(t, "kubeconfig", strings.ReplaceAll(string(content), cp.Config.Host, "https://"+closed))
	service := cp.Serve(t, "--namespace", cp.Namespace(t))

	for want, flags := range map[string][]string{
		"cannot reach the service at " + closed + ": connection refused": {"--addr", closed},
		"connection refused":                 {"--kubeconfig", down},
		"cannot read cluster":                {"--kubeconfig", cp.KubeconfigFor(t, "wrong")},
		`"absent" is neither a context`:      {"--addr", service.GRPCAddr, "--context", "absent"},
		"use the gRPC one":                   {"--addr", service.HTTPAddr},
		"does not speak TLS":                 {"--addr", service.GRPCAddr, "--token", "secret"},
		"the service does not watch":         {"--addr", service.GRPCAddr, "-n", "elsewhere"},
		`kubeconfig has no context "absent"`: {"--kubeconfig", cp.Kubeconfig, "--context", "absent"},
	} {
		for command, code := range map[string]int{"get": 1, "wait": 3} {
			r := harness.CLI(t, append([]string{command, "deploy/web"}, flags...)...)
			if cliExpect(t, r, code, want); strings.Count(r.Stderr, "\n") != 1 || r.Stdout != "" {
				t.Errorf("%s %v printed more than one line:\n%s%s", command, flags, r.Stdout, r.Stderr)
			}
		}
	}
}

func TestCLIKeepsTheKubeconfigsCredentialsFromAService(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Apply(t, ns, harness.Deployment("web", "shop:1", 0))
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	harness.Must(t, err)
	ca, addr := harness.WriteFile(t, "tls.crt", string(chain)), harness.FreeAddr()
	service := harness.Spawn(t, harness.Command{Args: []string{
		"serve", "--kubeconfig", cp.Kubeconfig, "--namespace", ns, "--grpc-addr", addr, "--http-addr", harness.FreeAddr(),
		"--auth", "always", "--tls-cert-file", ca, "--tls-key-file", harness.WriteFile(t, "tls.key", string(key)),
	}})
	// The kubeconfig's token would be accepted, were it sent.
	admin := cliUser{cp, ns, []string{"-n", ns, "--addr", addr, "--kubeconfig", cp.AdminKubeconfig(t)}}
	login := "--ca-file " + ca + " --token-file " + harness.WriteFile(t, "token", cp.Config.BearerToken+"\n")
	harness.Must(t, service.Await(func() error { return cliFailure(admin.run(t, "wait deploy/web "+login)) }))

	cliExpect(t, admin.run(t, "get --ca-file "+ca), 1, "not logged in")
	cliExpect(t, admin.run(t, "get --tls"), 1, "unknown authority", "--ca-file")
	cliExpect(t, admin.run(t, "get"), 1, "if it uses TLS")
}

func cliFailure(r harness.Result) error {
	if r.Code == 0 {
		return nil
	}
	return errors.New(r.Stderr)
}
