package harness

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// ServiceOptions describes a `kubevitals serve` or `kubevitals demo`.
type ServiceOptions struct {
	// Command has the subcommand and its flags. The listen addresses are added.
	Command
	// GRPCAddr and HTTPAddr are free addresses if empty.
	GRPCAddr, HTTPAddr string
	// TLS and Token are what the harness's clients use.
	TLS   *tls.Config
	Token string
	// NoWait returns once the process is live, without waiting for /readyz.
	NoWait bool
}

// Service is a running kubevitals with its clients.
type Service struct {
	*Process
	GRPCAddr, HTTPAddr string
	URL                string // of the HTTP listener, with no final slash
	Conn               *grpc.ClientConn
	Client             pb.HealthServiceClient

	opts ServiceOptions
	http *http.Client
}

// Serve starts `kubevitals serve` as ServiceUser, and waits until it is ready.
func (cp *ControlPlane) Serve(t testing.TB, args ...string) *Service {
	t.Helper()
	return StartService(t, ServiceOptions{Command: Command{Args: append([]string{"serve", "--kubeconfig", cp.Kubeconfig}, args...)}})
}

// StartService starts a service that lasts as long as the test.
func StartService(t testing.TB, opts ServiceOptions) *Service {
	t.Helper()
	s := &Service{GRPCAddr: cmp.Or(opts.GRPCAddr, FreeAddr()), HTTPAddr: cmp.Or(opts.HTTPAddr, FreeAddr()), opts: opts}
	s.opts.Args = slices.Concat(opts.Args, []string{"--grpc-addr", s.GRPCAddr, "--http-addr", s.HTTPAddr})
	s.http = &http.Client{Timeout: time.Minute, Transport: &http.Transport{TLSClientConfig: opts.TLS, DisableKeepAlives: true}}
	s.URL = "http://" + s.HTTPAddr
	creds := insecure.NewCredentials()
	if opts.TLS != nil {
		s.URL, creds = "https://"+s.HTTPAddr, credentials.NewTLS(opts.TLS)
	}
	s.start(t)

	conn, err := grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(creds),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff: backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1, MaxDelay: time.Second}, MinConnectTimeout: time.Minute,
		}))
	Must(t, err)
	t.Cleanup(func() { conn.Close() })
	s.Conn, s.Client = conn, pb.NewHealthServiceClient(conn)
	return s
}

func (s *Service) start(t testing.TB) {
	t.Helper()
	s.Process = Spawn(t, s.opts.Command)
	probe := "/readyz"
	if s.opts.NoWait {
		probe = "/livez"
	}
	Must(t, s.Await(func() error {
		_, err := s.Fetch(probe)
		return err
	}))
}

// Restart stops the service if it runs, and starts it at the same addresses.
func (s *Service) Restart(t testing.TB) {
	t.Helper()
	s.Stop(t)
	s.start(t)
}

// Context returns the test's context, with the token for gRPC calls if there is one.
func (s *Service) Context(t testing.TB) context.Context {
	if s.opts.Token == "" {
		return t.Context()
	}
	return metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+s.opts.Token)
}

// Fetch returns the body at an HTTP path. Any status but 200 is an error.
func (s *Service) Fetch(path string) (string, error) {
	return fetch(s.http, s.URL+path, s.opts.Token)
}

// Fetch returns the body at a plain HTTP URL. Any status but 200 is an error.
func Fetch(url string) (string, error) {
	return fetch(&http.Client{Timeout: time.Minute}, url, "")
}

// Reachable returns nil if a plain HTTP URL answers with 200.
func Reachable(url string) error {
	_, err := Fetch(url)
	return err
}

func fetch(client *http.Client, url, token string) (string, error) {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", url, resp.Status, body)
	}
	return string(body), err
}

// Health calls GetHealth for "KIND/NAME".
func (s *Service) Health(t testing.TB, ns, object string) (*pb.GetHealthResponse, error) {
	kind, name, _ := strings.Cut(object, "/")
	return s.Client.GetHealth(s.Context(t), &pb.GetHealthRequest{Ref: &pb.ObjectRef{Namespace: ns, Kind: kind, Name: name}})
}

// WaitHealth waits until an object exists and check accepts it.
func (s *Service) WaitHealth(t testing.TB, ns, object string, check func(*pb.Health) bool) (health *pb.Health) {
	t.Helper()
	Eventually(t, func() error {
		reply, err := s.Health(t, ns, object)
		if health = reply.GetHealth(); err == nil && !check(health) {
			err = fmt.Errorf("%s is %v", object, health)
		}
		return err
	})
	return health
}

// WaitPhase waits until an object has a phase.
func (s *Service) WaitPhase(t testing.TB, ns, object string, phase pb.Phase) *pb.Health {
	t.Helper()
	return s.WaitHealth(t, ns, object, func(h *pb.Health) bool { return h.GetPhase() == phase })
}

// List returns every page of ListHealth.
func (s *Service) List(t testing.TB, filter *pb.Filter) []*pb.Health {
	t.Helper()
	var items []*pb.Health
	for req := (&pb.ListHealthRequest{Filter: filter}); ; {
		page, err := s.Client.ListHealth(s.Context(t), req)
		Must(t, err)
		items = append(items, page.GetItems()...)
		if req.PageToken = page.GetNextPageToken(); req.PageToken == "" {
			return items
		}
	}
}

// Coverage calls GetCoverage.
func (s *Service) Coverage(t testing.TB) *pb.GetCoverageResponse {
	t.Helper()
	coverage, err := s.Client.GetCoverage(s.Context(t), &pb.GetCoverageRequest{})
	Must(t, err)
	return coverage
}
