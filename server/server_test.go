package server

import (
	"bufio"
	"crypto/tls"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/encoding/protojson"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func TestBadOptionsAreOneClearError(t *testing.T) {
	g, _ := synced()
	taken, secure := run(t, Options{Graph: g}), withTLS(t, Options{})
	one := map[string]*rest.Config{"a": {}}
	for want, change := range map[string]func(*Options){
		"--grpc-addr 127.0.0.1: address":     func(o *Options) { o.GRPCAddr = "127.0.0.1" },
		"--http-addr is empty":               func(o *Options) { o.HTTPAddr = "" },
		"address already in use":             func(o *Options) { o.HTTPAddr = taken.HTTPAddr() },
		`--auth is "never"`:                  func(o *Options) { o.Auth = "never" },
		"go together":                        func(o *Options) { o.TLSKeyFile = "" },
		"never taken in clear text":          func(o *Options) { o.Auth, o.TLSCertFile, o.TLSKeyFile = AuthAlways, "", "" },
		"do nothing on loopback":             func(o *Options) { o.TokenAudiences = []string{"a"} },
		"without a cluster":                  func(o *Options) { o.Auth = AuthAlways },
		"tokens: one of a, b":                func(o *Options) { o.Auth, o.Clusters = AuthAlways, map[string]*rest.Config{"a": {}, "b": {}} },
		"--auth-cluster must name":           func(o *Options) { o.Auth, o.Clusters, o.AuthCluster = AuthAlways, one, "b" },
		"--tls-cert-file: ":                  func(o *Options) { o.TLSCertFile += ".missing" },
		"PEM inputs may have been switched":  func(o *Options) { o.TLSCertFile, o.TLSKeyFile = o.TLSKeyFile, o.TLSCertFile },
		"both be exported as label_a_b_team": func(o *Options) { o.ExportLabels = []string{"a.b/team", "a-b/team"} },
	} {
		opts := secure
		opts.Graph, opts.GRPCAddr, opts.HTTPAddr = g, "127.0.0.1:0", "127.0.0.1:0"
		change(&opts)
		if _, err := Listen(opts); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
}

// Nothing is opened here: the decision is made on the parsed address.
func TestAnyAddressButLoopbackNeedsTLSAndALogin(t *testing.T) {
	for value, exposed := range map[string]bool{":7070": true, "0.0.0.0:7070": true, "[::]:7070": true, "127.0.0.1:7070": false, "[::1]:7070": false} {
		addr, err := resolve("--grpc-addr", value)
		must(t, err)
		login, err := (&Options{TLSCertFile: "c", TLSKeyFile: "k"}).needsLogin(addr.exposed())
		must(t, err)
		equal(t, value+" needs a login", login, exposed)
		if _, err = (&Options{}).needsLogin(addr.exposed()); exposed != (err != nil) {
			t.Errorf("%s without TLS: %v", value, err)
		} else if exposed {
			equal(t, "error", err.Error(), "--grpc-addr "+value+" is not a loopback address, so it needs --tls-cert-file and --tls-key-file")
		}
	}
}

func TestLoopbackRefusesAForeignHost(t *testing.T) {
	g, _ := synced()
	r := run(t, Options{Graph: g})
	for host, allowed := range map[string]bool{
		"localhost": true, "LOCALHOST:80": true, "127.0.0.1:9": true, "[::1]:9": true, "[::1]": true,
		"example.test": false, "localhost.example.test:7071": false, "127.0.0.1.example.test": false,
	} {
		for _, path := range []string{"/metrics", "/api/ListHealth", "/livez"} {
			request := r.request(t, "", path, "")
			request.Host = host
			code, _ := r.do(t, request)
			equal(t, host+path, code, map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[allowed])
		}
		conn, err := grpc.NewClient(r.GRPCAddr(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithAuthority(host))
		must(t, err)
		if _, err = pb.NewHealthServiceClient(conn).ListHealth(as(t, ""), &pb.ListHealthRequest{}); allowed {
			must(t, err)
		} else {
			failsWith(t, err, codes.PermissionDenied, "localhost")
		}
		must(t, conn.Close())
	}

	request := r.request(t, "", "/api/WatchHealth", "{}")
	request.Header.Set("Sec-Fetch-Site", "cross-site")
	code, _ := r.do(t, request)
	equal(t, "another site's page", code, http.StatusForbidden)
}

func TestNothingIsServedBeforeTheFirstSync(t *testing.T) {
	g, c := unsynced(object(apps, "shop/a", health.Running))
	r, ctx := run(t, Options{Graph: g}), as(t, "")
	probe, err := healthpb.NewHealthClient(r.conn).Watch(ctx, &healthpb.HealthCheckRequest{})
	must(t, err)
	look := func() []any {
		serving, err := probe.Recv()
		must(t, err)
		seen := []any{serving.Status}
		for _, path := range []string{"/livez", "/readyz", "/api/GetCoverage", "/api/ListHealth"} {
			code, _ := r.fetch(t, "", path, "")
			seen = append(seen, code)
		}
		_, gauges := r.fetch(t, "", "/metrics", "")
		return append(seen, strings.Contains(gauges, "shop"), strings.Contains(gauges, "kubevitals_ready 1\n"))
	}
	equal(t, "before", look(), []any{healthpb.HealthCheckResponse_NOT_SERVING, 200, 503, 200, 503, false, false})
	_, err = r.GetHealth(ctx, get("app", "shop", "a"))
	failsWith(t, err, codes.Unavailable, "first sync")
	failsWith(t, new(reader).connect(ctx, t, r, nil).end(), codes.Unavailable, "first sync")
	c.Synced()
	equal(t, "after", look(), []any{healthpb.HealthCheckResponse_SERVING, 200, 200, 200, 200, true, true})
}

func TestReflectionDescribesTheAPI(t *testing.T) {
	g, _ := synced()
	stream, err := reflectionpb.NewServerReflectionClient(run(t, Options{Graph: g}).conn).ServerReflectionInfo(as(t, ""))
	must(t, err)
	must(t, stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}}))
	answer, err := stream.Recv()
	must(t, err)
	if !strings.Contains(answer.String(), pb.HealthService_ServiceDesc.ServiceName) {
		t.Errorf("services: %v", answer)
	}
	must(t, stream.CloseSend())
}

func TestHTTPServesTheSameAnswers(t *testing.T) {
	g, c := synced(object(apps, "shop/a", health.Failed))
	for _, opts := range []Options{{Graph: g}, withTLS(t, Options{Graph: g})} {
		r := run(t, opts)
		_, body := r.fetch(t, "", "/api/ListHealth", "")
		var list pb.ListHealthResponse
		must(t, protojson.Unmarshal([]byte(body), &list))
		equal(t, "list", list.Items, listAll(as(t, ""), t, r, nil, 0))

		response, err := r.web.Do(r.request(t, "", "/api/WatchHealth", `{"filter": {"names": ["b"]}}`))
		must(t, err)
		equal(t, "headers", []string{response.Header.Get("Content-Type"), response.Header.Get("Content-Security-Policy")}, []string{"application/x-ndjson", contentSecurityPolicy})
		lines := bufio.NewScanner(response.Body)
		next := func() *pb.WatchHealthResponse {
			lines.Scan()
			message := &pb.WatchHealthResponse{}
			must(t, protojson.Unmarshal(lines.Bytes(), message))
			return message
		}
		equal(t, "synced", next().Synced, true)
		b := object(apps, "shop/b", health.Running)
		c.Put(b)
		equal(t, "changed", names(next().Changed), []string{"shop/b"})
		c.Delete(b)
		equal(t, "removed", next().Removed[0].Name, "b")
		r.stop()
		lines.Scan()
		equal(t, "last line", lines.Text(), `{"error":{"code":"Unavailable","message":"the service is shutting down"}}`)
		must(t, response.Body.Close())
	}
}

func TestHTTPErrors(t *testing.T) {
	g, _ := synced()
	r := run(t, Options{Graph: g})
	for _, test := range []struct {
		path, body string
		code       int
		want       string
	}{
		{"/api/Check", "", 404, "no such call"},
		{"/api/ListHealth?namespace=shop", "", 400, "body of a POST"},
		{"/api/ListHealth", `{"filtre": {}}`, 400, "filtre"},
		{"/api/WatchHealth", `{"filter": {"labelSelector": "=="}}`, 400, `"code":"InvalidArgument"`},
		{"/api/GetHealth", `{"ref": {"uid": "x"}}`, 404, `"code":"NotFound"`},
		{"/api/ListHealth", strings.Repeat(" ", maxRequestBytes+1), 429, "262144 bytes"},
	} {
		if code, body := r.fetch(t, "", test.path, test.body); code != test.code || !strings.Contains(body, test.want) {
			t.Errorf("%s: got %d %s, want %d with %q", test.path, code, body, test.code, test.want)
		}
	}
}

func TestCertificatesReload(t *testing.T) {
	g, _ := synced()
	opts := withTLS(t, Options{Graph: g})
	r := run(t, opts)
	handshake := func(addr string, trust *tls.Config) error {
		trust.NextProtos = []string{"h2"}
		conn, err := (&tls.Dialer{Config: trust}).DialContext(as(t, ""), "tcp", addr)
		if err != nil {
			return err
		}
		return conn.Close()
	}
	old := trusting(t, opts.TLSCertFile)
	must(t, os.WriteFile(opts.TLSKeyFile, []byte("half written"), 0o600))
	must(t, handshake(r.GRPCAddr(), old))

	writeCertificate(t, opts.TLSCertFile, opts.TLSKeyFile)
	for ctx := as(t, ""); handshake(r.HTTPAddr(), trusting(t, opts.TLSCertFile)) != nil; time.Sleep(100 * time.Millisecond) {
		must(t, ctx.Err())
	}
	must(t, handshake(r.GRPCAddr(), trusting(t, opts.TLSCertFile)))
}
