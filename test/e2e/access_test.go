package e2e

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	certutil "k8s.io/client-go/util/cert"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

// accessCertificate writes a new key pair into dir, and returns a configuration that trusts only it.
func accessCertificate(t *testing.T, dir string) *tls.Config {
	t.Helper()
	cert, key, err := certutil.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(filepath.Join(dir, "tls.crt"), cert, 0o600))
	harness.Must(t, os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(cert)
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
}

// accessService asks for a login on 127.0.0.1.
type accessService struct {
	*harness.Service
	dir string
	web *http.Client
}

// accessServe starts a service whose harness calls are made with token.
func accessServe(t *testing.T, cp *harness.ControlPlane, token string, args ...string) accessService {
	t.Helper()
	dir := t.TempDir()
	trust := accessCertificate(t, dir)
	args = append([]string{
		"serve", "--kubeconfig", cp.Kubeconfig, "--auth", "always",
		"--tls-cert-file", filepath.Join(dir, "tls.crt"), "--tls-key-file", filepath.Join(dir, "tls.key"),
	}, args...)
	service := harness.StartService(t, harness.ServiceOptions{Command: harness.Command{Args: args}, TLS: trust, Token: token})
	return accessService{service, dir, &http.Client{Transport: &http.Transport{TLSClientConfig: trust.Clone(), DisableKeepAlives: true}}}
}

// firstLine makes an HTTP request as the page does.
func (s accessService) firstLine(t *testing.T, token, path, body string) (int, string) {
	t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+path, strings.NewReader(body))
	harness.Must(t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := s.web.Do(request)
	harness.Must(t, err)
	defer response.Body.Close()
	line, err := bufio.NewReader(response.Body).ReadString('\n')
	harness.Must(t, err)
	return response.StatusCode, line
}

func accessAs(t *testing.T, token string) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	t.Cleanup(cancel)
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
}

// accessTenant returns the token of a service account that may list some resources in its namespace.
func accessTenant(t *testing.T, cp *harness.ControlPlane, ns, resources string) string {
	t.Helper()
	cp.Apply(t, ns, fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: tenant}
rules:
- {apiGroups: ["", apps], resources: [%s], verbs: [list]}
- {apiGroups: ["", apps], resources: ["*"], verbs: [get, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: tenant}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
subjects: [{kind: ServiceAccount, name: tenant, namespace: %s}]
`, resources, ns))
	return cp.Token(t, ns, "tenant")
}

func accessKinds(items []*pb.Health) string {
	var kinds []string
	for _, h := range items {
		kinds = append(kinds, h.GetRef().GetNamespace()+"/"+h.GetRef().GetKind())
	}
	slices.Sort(kinds)
	return strings.Join(kinds, " ")
}

func accessSnapshot(t *testing.T, stream grpc.ServerStreamingClient[pb.WatchHealthResponse]) (items []*pb.Health) {
	t.Helper()
	for {
		message, err := stream.Recv()
		harness.Must(t, err)
		if items = append(items, message.GetChanged()...); message.GetSynced() {
			return items
		}
	}
}

func TestAccessEachAccountSeesItsOwnShare(t *testing.T) {
	cp := harness.Shared(t)
	shop, bank := cp.Namespace(t), cp.Namespace(t)
	for ns, name := range map[string]string{shop: "basket", bank: "strongroom"} {
		cp.Kubelet(t, ns)
		cp.Apply(t, ns, harness.Deployment(name, "crash", 1))
	}
	shopToken, bankToken := accessTenant(t, cp, shop, "deployments, replicasets, pods"), accessTenant(t, cp, bank, "deployments")
	s := accessServe(t, cp, cp.Config.BearerToken)
	s.WaitPhase(t, shop, "Deployment/basket", pb.Phase_PHASE_DEGRADED)
	bankPod := s.WaitPhase(t, bank, "Deployment/strongroom", pb.Phase_PHASE_DEGRADED).GetCauses()[0].GetRef()

	for _, tenant := range []struct {
		ns, name, token string
		// kinds are those of the objects that it may see, and secrets are words that it must never get.
		kinds, secrets []string
		causes         int
	}{
		{shop, "basket", shopToken, []string{"Deployment", "Pod", "ReplicaSet"}, []string{"strongroom", "kube-system"}, 1},
		{bank, "strongroom", bankToken, []string{"Deployment"}, []string{"basket", "kube-system", bankPod.GetName(), "CrashLoop"}, 0},
	} {
		t.Run(tenant.name, func(t *testing.T) {
			ctx, all := accessAs(t, tenant.token), &pb.Filter{All: true}
			want := tenant.ns + "/" + strings.Join(tenant.kinds, " "+tenant.ns+"/")
			list, err := s.Client.ListHealth(ctx, &pb.ListHealthRequest{Filter: all})
			harness.Must(t, err)
			stream, err := s.Client.WatchHealth(ctx, &pb.WatchHealthRequest{Filter: all})
			harness.Must(t, err)
			if listed, watched := accessKinds(list.GetItems()), accessKinds(accessSnapshot(t, stream)); listed != want || watched != want {
				t.Errorf("listed %q and watched %q, want %q", listed, watched, want)
			}

			ref := &pb.ObjectRef{Kind: "Deployment", Namespace: tenant.ns, Name: tenant.name}
			got, err := s.Client.GetHealth(ctx, &pb.GetHealthRequest{Ref: ref})
			harness.Must(t, err)
			if h := got.GetHealth(); h.GetPhase() != pb.Phase_PHASE_DEGRADED || len(got.GetChildren()) != tenant.causes || len(h.GetCounts()) != tenant.causes ||
				slices.ContainsFunc(h.GetCauses(), func(c *pb.Cause) bool { return c.GetRef().GetKind() == "Pod" }) != (tenant.causes > 0) {
				t.Errorf("GetHealth: %v", got)
			}
			generation, err := s.Client.GetGeneration(ctx, &pb.GetGenerationRequest{Ref: ref})
			if err != nil || generation.GetUid() != got.GetHealth().GetRef().GetUid() {
				t.Errorf("GetGeneration: %v, %v", generation, err)
			}
			_, getErr := s.Client.GetHealth(ctx, &pb.GetHealthRequest{Ref: bankPod})
			_, generationErr := s.Client.GetGeneration(ctx, &pb.GetGenerationRequest{Ref: bankPod})
			if status.Code(getErr) != codes.NotFound || status.Code(generationErr) != codes.NotFound {
				t.Errorf("a hidden Pod gave %v and %v", getErr, generationErr)
			}

			coverage, err := s.Client.GetCoverage(ctx, &pb.GetCoverageRequest{})
			harness.Must(t, err)
			for _, kind := range coverage.GetKinds() {
				if (kind.GetObjects() == 1) != slices.Contains(tenant.kinds, kind.GetKind()) || kind.GetObjects() > 1 {
					t.Errorf("coverage: %v", kind)
				}
			}

			rollout := `{"spec": {"filter": {"kinds": ["Deployment"]}, "revision": {"label": "app", "value": "next"}}}`
			for call, body := range map[string]string{
				"GetHealth":  fmt.Sprintf(`{"ref": {"kind": "deploy", "namespace": %q, "name": %q}}`, tenant.ns, tenant.name),
				"ListHealth": `{"filter": {"all": true}}`, "WatchHealth": `{"filter": {"all": true}}`,
				"GetRollout": rollout, "WatchRollout": rollout,
			} {
				code, answer := s.firstLine(t, tenant.token, "/api/"+call, body)
				if code != http.StatusOK || !strings.Contains(answer, tenant.name) ||
					slices.ContainsFunc(tenant.secrets, func(secret string) bool { return strings.Contains(answer, secret) }) {
					t.Errorf("%s over HTTP: %d %s", call, code, answer)
				}
			}
		})
	}

	t.Run("open streams are checked again", func(t *testing.T) {
		var streams []grpc.ServerStreamingClient[pb.WatchHealthResponse]
		for _, token := range []string{shopToken, bankToken} {
			stream, err := s.Client.WatchHealth(accessAs(t, token), &pb.WatchHealthRequest{})
			harness.Must(t, err)
			accessSnapshot(t, stream)
			streams = append(streams, stream)
		}
		cp.Delete(t, shop, "RoleBinding/tenant")
		cp.Delete(t, bank, "ServiceAccount/tenant")
		for removed := false; !removed; {
			message, err := streams[0].Recv()
			harness.Must(t, err)
			removed = len(message.GetRemoved()) == 1 && message.GetRemoved()[0].GetName() == "basket"
		}
		var err error
		for err == nil {
			_, err = streams[1].Recv()
		}
		if status.Code(err) != codes.Unauthenticated {
			t.Errorf("the stream of a deleted account ended with %v", err)
		}
	})
}

func TestAccessTokensAndCertificates(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Apply(t, ns, harness.Deployment("web", "manual", 1)+fmt.Sprintf(`---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: scrape-%[1]s}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scrape-%[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scrape-%[1]s}
subjects: [{kind: ServiceAccount, name: prometheus, namespace: %[1]s}]
`, ns))
	scraper, bound := cp.Token(t, ns, "prometheus"), cp.Token(t, ns, "prometheus", "kubevitals")
	plain := accessServe(t, cp, scraper, "--namespace", ns)
	strict := accessServe(t, cp, bound, "--namespace", ns, "--token-audience", "kubevitals")

	for _, s := range []accessService{plain, strict} {
		s.WaitMetric(t, 1, "kubevitals_phase", "name=web")
		if items := s.List(t, nil); len(items) > 0 {
			t.Errorf("the right to scrape also listed %v", items)
		}
	}
	for name, test := range map[string]struct {
		service     accessService
		token, path string
		want        int
	}{
		"a probe":                   {plain, "", "/readyz", http.StatusOK},
		"no token":                  {plain, "", "/api/GetCoverage", http.StatusUnauthorized},
		"not a token":               {plain, "junk", "/metrics", http.StatusUnauthorized},
		"no right to scrape":        {plain, cp.Token(t, ns, "nobody"), "/metrics", http.StatusForbidden},
		"a token for an audience":   {plain, bound, "/metrics", http.StatusUnauthorized},
		"a token for another":       {strict, cp.Token(t, ns, "prometheus", "vault"), "/metrics", http.StatusUnauthorized},
		"the API server's token":    {strict, scraper, "/metrics", http.StatusUnauthorized},
		"a token with no audiences": {strict, cp.Config.BearerToken, "/metrics", http.StatusUnauthorized},
	} {
		if code, body := test.service.firstLine(t, test.token, test.path, ""); code != test.want {
			t.Errorf("%s: got %d %s, want %d", name, code, body, test.want)
		}
	}

	watch := plain.Watch(t, nil)
	renewed := accessCertificate(t, plain.dir)
	renewed.NextProtos = []string{"h2"}
	for _, addr := range []string{plain.GRPCAddr, plain.HTTPAddr} {
		harness.Eventually(t, func() error {
			conn, err := (&tls.Dialer{Config: renewed}).DialContext(t.Context(), "tcp", addr)
			if err != nil {
				return err
			}
			return conn.Close()
		})
	}
	harness.Must(t, watch.Err())
	if log := plain.Stderr(); strings.Contains(log, scraper) {
		t.Errorf("a token was logged: %s", log)
	}
}
