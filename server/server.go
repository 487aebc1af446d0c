// Package server serves the aggregator's answers: over gRPC, as JSON for the live
// page, and as gauges. It translates, and decides nothing about health.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	grpchealth "google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"

	"github.com/kubevitals/kubevitals/aggregator/rollout/live"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/server/access"
)

// Server is the service's two listeners and what answers on them.
type Server struct {
	opts     Options
	metrics  *metrics
	labels   []exportedLabel
	rollouts *live.Registry
	// guard is nil where callers need no login.
	guard                     *access.Guard
	streams, requests, probes *quota
	// calls holds the API's methods by their short name, for HTTP.
	calls map[string]*call
	// closing ends at shutdown, and every stream with it.
	closing context.Context
	close   context.CancelFunc

	grpc                       *grpc.Server
	probe                      *grpchealth.Server
	http                       *http.Server
	grpcListener, httpListener net.Listener
}

// Listen checks the options and opens both addresses. Run must follow, to close them.
func Listen(opts Options) (*Server, error) {
	grpcAddr, err := resolve("--grpc-addr", opts.GRPCAddr)
	if err != nil {
		return nil, err
	}
	httpAddr, err := resolve("--http-addr", opts.HTTPAddr)
	if err != nil {
		return nil, err
	}
	login, err := opts.needsLogin(cmp.Or(grpcAddr.exposed(), httpAddr.exposed()))
	if err != nil {
		return nil, err
	}
	s, err := newServer(opts)
	if err != nil {
		return nil, err
	}
	if login {
		if s.guard, err = s.newGuard(); err != nil {
			return nil, err
		}
	}
	s.http = s.newHTTPServer()
	var transport []grpc.ServerOption
	if opts.TLSCertFile != "" {
		certificate, err := loadCertificate(opts.TLSCertFile, opts.TLSKeyFile, s.opts.Log)
		if err != nil {
			return nil, err
		}
		s.http.TLSConfig = certificate.config()
		transport = append(transport, grpc.Creds(credentials.NewTLS(certificate.config())))
	}
	if s.grpcListener, err = grpcAddr.listen(); err != nil {
		return nil, err
	}
	if s.httpListener, err = httpAddr.listen(); err != nil {
		return nil, errors.Join(err, s.grpcListener.Close())
	}
	s.startServices(transport...)
	return s, nil
}

func newServer(opts Options) (*Server, error) {
	labels, err := exportedLabels(opts.ExportLabels)
	if err != nil {
		return nil, err
	}
	rollouts, err := live.NewRegistry(opts.Graph, opts.Rollouts)
	if err != nil {
		return nil, err
	}
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	opts.heartbeat = cmp.Or(opts.heartbeat, heartbeatInterval)
	opts.reviewTTL = cmp.Or(opts.reviewTTL, access.DefaultTTL)
	s := &Server{opts: opts, labels: labels, rollouts: rollouts, calls: map[string]*call{}, probe: grpchealth.NewServer()}
	s.streams = newQuota("open streams", maxStreamsPerCaller, maxStreams)
	s.requests = newQuota("calls under way", maxStreamsPerCaller, maxStreams)
	s.probes = newQuota("gRPC probes under way", maxProbes, maxProbes)
	s.closing, s.close = context.WithCancel(context.Background())
	s.metrics = newMetrics(s)
	return s, nil
}

func (s *Server) newGuard() (*access.Guard, error) {
	home, err := s.opts.homeCluster()
	if err != nil {
		return nil, err
	}
	return access.NewGuard(s.closing, access.Options{
		Clusters:    s.opts.Clusters,
		Home:        home,
		SharedNames: s.opts.AuthSharedNames,
		Audiences:   s.opts.TokenAudiences,
		Unreachable: unreachable(s.opts.Graph),
		TTL:         s.opts.reviewTTL,
		Metrics:     s.metrics.registry,
		Log:         s.opts.Log,
	})
}

func (s *Server) startServices(transport ...grpc.ServerOption) {
	s.grpc = grpc.NewServer(append(transport,
		grpc.ForceServerCodecV2(newCodec()),
		grpc.MaxRecvMsgSize(maxRequestBytes),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.MaxConcurrentStreams(maxStreams+100),
		grpc.ConnectionTimeout(requestTimeout),
		// Requests are small. A fixed window also spares a ping for each.
		grpc.StaticStreamWindowSize(64<<10),
		grpc.ReadBufferSize(4<<10),
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionIdle: idleTimeout, Time: time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
		grpc.WaitForHandlers(true),
	)...)
	s.registerServices(registrar{s})
	healthpb.RegisterHealthServer(registrar{s}, s.probe)
	reflection.Register(registrar{s})
	s.setServing(healthpb.HealthCheckResponse_NOT_SERVING)
}

func (s *Server) setServing(status healthpb.HealthCheckResponse_ServingStatus) {
	s.probe.SetServingStatus("", status)
	s.probe.SetServingStatus(pb.HealthService_ServiceDesc.ServiceName, status)
}

// GRPCAddr is the address that gRPC listens on, with its port filled in.
func (s *Server) GRPCAddr() string { return s.grpcListener.Addr().String() }

// HTTPAddr is the address that HTTP listens on, with its port filled in.
func (s *Server) HTTPAddr() string { return s.httpListener.Addr().String() }

// Run serves until ctx ends, then ends the streams and waits for the calls.
func (s *Server) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		s.rollouts.Run(ctx)
		return nil
	})
	group.Go(func() error {
		if err := s.grpc.Serve(s.grpcListener); !errors.Is(err, grpc.ErrServerStopped) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		if err := s.serveHTTP(); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		select {
		case <-s.opts.Graph.WhenReady():
			s.setServing(healthpb.HealthCheckResponse_SERVING)
		case <-ctx.Done():
		}
		<-ctx.Done()
		s.probe.Shutdown()
		s.close()
		group.Go(s.stopHTTP)
		// A reader that has stopped reading holds its stream until the connection is cut.
		cut := time.AfterFunc(shutdownGrace, s.grpc.Stop)
		defer cut.Stop()
		s.grpc.GracefulStop()
		return nil
	})
	return group.Wait()
}

// address is a flag's value, resolved once so that what is checked is what is opened.
type address struct {
	flag string
	tcp  *net.TCPAddr
}

func resolve(flag, value string) (address, error) {
	if value == "" {
		return address{}, fmt.Errorf("%s is empty, but must be HOST:PORT", flag)
	}
	tcp, err := net.ResolveTCPAddr("tcp", value)
	if err != nil {
		return address{}, fmt.Errorf("%s %s: %w", flag, value, err)
	}
	return address{flag + " " + value, tcp}, nil
}

// exposed names the address if it is not loopback.
func (a address) exposed() string {
	if a.tcp.IP.IsLoopback() {
		return ""
	}
	return a.flag
}

func (a address) listen() (net.Listener, error) {
	listener, err := net.ListenTCP("tcp", a.tcp)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.flag, err)
	}
	return listener, nil
}
