package server

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unique"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	certutil "k8s.io/client-go/util/cert"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const created = health.Time(1_700_000_000)

func testKind(group, kind string, shortNames ...string) *health.Kind {
	return &health.Kind{
		Cluster: "home", GroupKind: health.GroupKind{Group: group, Kind: kind}, Version: "v1",
		Resource: strings.ToLower(kind) + "s", ShortNames: shortNames, Namespaced: true,
	}
}

var (
	apps        = testKind("example.com", "App")
	deployments = testKind("apps", "Deployment", "deploy")
	pods        = testKind("", "Pod")
)

func verdict(phase health.Phase, reason, message string) health.Stage {
	return health.Stage{Verdict: unique.Make(health.Verdict{Phase: phase, Reason: reason, Message: message, Rule: "test"}), Since: created}
}

// object makes a summary of "namespace/name".
func object(kind *health.Kind, path string, phase health.Phase, owners ...*health.Summary) *health.Summary {
	namespace, name, _ := strings.Cut(path, "/")
	s := &health.Summary{
		Ref:     health.Ref{Scope: health.Scope{Kind: kind, Namespace: namespace}, Name: name, UID: kind.Kind + "-" + namespace + "-" + name},
		Created: created, Traits: health.HasStatus, Stage: verdict(phase, "", ""),
	}
	if phase.Healthy() != health.StatusTrue {
		s.Stage = verdict(phase, "Is"+phase.String(), "news of "+name)
	}
	for _, owner := range owners {
		s.Owners = health.NewOwners(append(slices.Collect(s.Owners.All()), health.Owner{GroupKind: owner.Kind.GroupKind, Name: owner.Name, UID: owner.UID})...)
	}
	return s
}

// unsynced returns a graph whose kinds are live, before the first sync.
func unsynced(objects ...*health.Summary) (*aggregator.Graph, *aggregator.Cluster) {
	g := aggregator.New(aggregator.Options{Clusters: []string{"home"}})
	c := g.Cluster("home")
	for _, kind := range []*health.Kind{apps, deployments, pods} {
		c.Replace(health.Scope{Kind: kind}, nil)
	}
	for _, s := range objects {
		c.Put(s)
	}
	return g, c
}

func synced(objects ...*health.Summary) (*aggregator.Graph, *aggregator.Cluster) {
	g, c := unsynced(objects...)
	c.Synced()
	return g, c
}

// running is a server on 127.0.0.1, with clients for it.
type running struct {
	*Server
	pb.HealthServiceClient
	conn *grpc.ClientConn
	web  *http.Client
	url  string
	stop func()
}

func run(t testing.TB, opts Options) *running {
	t.Helper()
	opts.GRPCAddr, opts.HTTPAddr = "127.0.0.1:0", "127.0.0.1:0"
	s, err := Listen(opts)
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := s.Run(ctx); err != nil {
			t.Errorf("Run: %v", err)
		}
	}()

	transport, creds := &http.Transport{}, insecure.NewCredentials()
	r := &running{Server: s, web: &http.Client{Transport: transport}, url: "http://" + s.HTTPAddr(), stop: func() { cancel(); <-done }}
	if opts.TLSCertFile != "" {
		transport.TLSClientConfig, transport.ForceAttemptHTTP2 = trusting(t, opts.TLSCertFile), true
		creds, r.url = credentials.NewTLS(trusting(t, opts.TLSCertFile)), "https://"+s.HTTPAddr()
	}
	r.conn, err = grpc.NewClient(s.GRPCAddr(), grpc.WithTransportCredentials(creds))
	must(t, err)
	r.HealthServiceClient = pb.NewHealthServiceClient(r.conn)
	t.Cleanup(func() {
		transport.CloseIdleConnections()
		must(t, r.conn.Close())
		r.stop()
	})
	return r
}

// withTLS gives opts a new certificate.
func withTLS(t testing.TB, opts Options) Options {
	t.Helper()
	dir := t.TempDir()
	opts.TLSCertFile, opts.TLSKeyFile = filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")
	writeCertificate(t, opts.TLSCertFile, opts.TLSKeyFile)
	return opts
}

func writeCertificate(t testing.TB, certFile, keyFile string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	must(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), 0o600))
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
}

func trusting(t testing.TB, certFile string) *tls.Config {
	t.Helper()
	roots, err := certutil.NewPool(certFile)
	must(t, err)
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
}

// as returns a context that carries a user's token, and ends with the test or after a minute.
func as(t testing.TB, user string) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	if user == "" {
		return ctx
	}
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer token-"+user)
}

// request makes an HTTP request, which is a POST if it has a body.
func (r *running) request(t testing.TB, user, path, body string) *http.Request {
	t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(as(t, ""), method, r.url+path, strings.NewReader(body))
	must(t, err)
	if user != "" {
		request.Header.Set("Authorization", "Bearer token-"+user)
	}
	return request
}

func (r *running) do(t testing.TB, request *http.Request) (code int, body string) {
	t.Helper()
	response, err := r.web.Do(request)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(text)
}

func (r *running) fetch(t testing.TB, user, path, body string) (code int, answer string) {
	t.Helper()
	return r.do(t, r.request(t, user, path, body))
}

// listAll follows the pages.
func listAll(ctx context.Context, t testing.TB, client pb.HealthServiceClient, filter *pb.Filter, pageSize int32) []*pb.Health {
	t.Helper()
	var items []*pb.Health
	for request := (&pb.ListHealthRequest{Filter: filter, PageSize: pageSize}); ; {
		page, err := client.ListHealth(ctx, request)
		must(t, err)
		items = append(items, page.Items...)
		if request.PageToken = page.NextPageToken; request.PageToken == "" {
			return items
		}
	}
}

func names(items []*pb.Health) []string {
	var names []string
	for _, item := range items {
		names = append(names, item.Ref.Namespace+"/"+item.Ref.Name)
	}
	return names
}

// reader applies a stream as health.proto says to.
type reader struct {
	stream grpc.ServerStreamingClient[pb.WatchHealthResponse]
	hangUp func()
	held   map[string]*pb.Health
	token  string
}

// connect opens a stream from the reader's token.
func (r *reader) connect(ctx context.Context, t testing.TB, client pb.HealthServiceClient, filter *pb.Filter) *reader {
	t.Helper()
	if r.hangUp != nil {
		r.hangUp()
	}
	ctx, r.hangUp = context.WithCancel(ctx)
	var err error
	r.stream, err = client.WatchHealth(ctx, &pb.WatchHealthRequest{Filter: filter, ResumeToken: r.token})
	must(t, err)
	return r
}

func (r *reader) next(t testing.TB) *pb.WatchHealthResponse {
	t.Helper()
	message, err := r.stream.Recv()
	must(t, err)
	if message.Snapshot {
		r.held = map[string]*pb.Health{}
	}
	for _, ref := range message.Removed {
		if r.held[ref.Uid] == nil {
			t.Errorf("%v was removed, but never sent", ref)
		}
		delete(r.held, ref.Uid)
	}
	for _, h := range message.Changed {
		r.held[h.Ref.Uid] = h
	}
	r.token = message.ResumeToken
	return message
}

// news skips heartbeats.
func (r *reader) news(t testing.TB) *pb.WatchHealthResponse {
	t.Helper()
	for {
		if m := r.next(t); len(m.Changed)+len(m.Removed) > 0 || m.Synced {
			return m
		}
	}
}

// end reads until the stream fails.
func (r *reader) end() error {
	for {
		if _, err := r.stream.Recv(); err != nil {
			return err
		}
	}
}

func (r *reader) holds(items []*pb.Health) bool {
	return len(items) == len(r.held) && !slices.ContainsFunc(items, func(h *pb.Health) bool { return !proto.Equal(h, r.held[h.Ref.Uid]) })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func failsWith(t testing.TB, err error, code codes.Code, text string) {
	t.Helper()
	if status.Code(err) != code || !strings.Contains(status.Convert(err).Message(), text) {
		t.Errorf("got %v, want %v with %q", err, code, text)
	}
}
