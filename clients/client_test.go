package clients_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/kubevitals/kubevitals/clients"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// echo answers GetCoverage with the caller's authorization, and lists three pages.
type echo struct {
	pb.UnimplementedHealthServiceServer
}

func (echo) GetCoverage(ctx context.Context, _ *pb.GetCoverageRequest) (*pb.GetCoverageResponse, error) {
	authorization := strings.Join(metadata.ValueFromIncomingContext(ctx, "authorization"), ",")
	return &pb.GetCoverageResponse{Clusters: []*pb.ClusterCoverage{{Name: authorization}}}, nil
}

func (echo) ListHealth(_ context.Context, req *pb.ListHealthRequest) (*pb.ListHealthResponse, error) {
	return map[string]*pb.ListHealthResponse{
		"": {Items: objects("a", "b"), NextPageToken: "2"}, "2": {NextPageToken: "3"}, "3": {Items: objects("c")},
	}[req.GetPageToken()], nil
}

func serveEcho(t *testing.T, opts ...grpc.ServerOption) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(opts...)
	pb.RegisterHealthServiceServer(server, echo{})
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func connect(t *testing.T, addr string, opts clients.Options) *clients.Client {
	t.Helper()
	client, err := clients.New(addr, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestListPages(t *testing.T) {
	var names []string
	for h, err := range connect(t, serveEcho(t), clients.Options{}).List(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, h.GetRef().GetName())
	}
	if !slices.Equal(names, []string{"a", "b", "c"}) {
		t.Errorf("listed %q", names)
	}
}

func TestTokenIsNeverSentInClearText(t *testing.T) {
	answer, err := connect(t, serveEcho(t), clients.Options{Token: clients.StaticToken("secret")}).Coverage(t.Context())
	if status.Code(err) != codes.Unavailable || !strings.Contains(err.Error(), "handshake") {
		t.Errorf("a service without TLS answered %v, %v", answer, err)
	}
}

func TestTokenFileOverTLS(t *testing.T) {
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	roots := x509.NewCertPool()
	roots.AddCert(issuer.Certificate())
	addr := serveEcho(t, grpc.Creds(credentials.NewServerTLSFromCert(&issuer.TLS.Certificates[0])))
	path := filepath.Join(t.TempDir(), "token")
	client := connect(t, addr, clients.Options{TLS: &tls.Config{RootCAs: roots}, Token: clients.TokenFile(path)})

	for content, want := range map[string]string{
		"first\n": "Bearer first", "\ufeffrotated\r\n": "Bearer rotated", "\xff\xfeo\x00k\x00": "Bearer ok", "": "", "two\nsecrets": "",
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		answer, err := client.Coverage(t.Context())
		switch {
		case want == "":
			if status.Code(err) != codes.Unauthenticated || strings.Contains(err.Error(), "secrets") {
				t.Errorf("%q gave %v", content, err)
			}
		case err != nil || answer.GetClusters()[0].GetName() != want:
			t.Errorf("%q gave %v, %v", content, answer, err)
		}
	}

	_, err := connect(t, addr, clients.Options{Token: clients.StaticToken("secret")}).Coverage(t.Context())
	if err == nil || !strings.Contains(err.Error(), "x509") {
		t.Errorf("an unknown certificate gave %v", err)
	}
}

func TestNewRefusesWhatIsNotAnAddress(t *testing.T) {
	for _, addr := range []string{"", "localhost", "7070", "localhost:", "localhost:http", "localhost:99999", "http://localhost:7070", "a@localhost:7070"} {
		if _, err := clients.New(addr, clients.Options{}); err == nil {
			t.Errorf("%q was accepted", addr)
		}
	}
}

func TestCloseEndsAWatch(t *testing.T) {
	client := connect(t, serveEcho(t), clients.Options{})
	_ = client.Close()
	if err := client.Mirror(nil).Run(t.Context()); status.Code(err) != codes.Canceled {
		t.Errorf("Run returned %v", err)
	}
}
