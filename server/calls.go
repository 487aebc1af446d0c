package server

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/server/access"
)

// registerServices lists the API. Each method is served over gRPC, in process and at /api/METHOD.
func (s *Server) registerServices(r grpc.ServiceRegistrar) {
	pb.RegisterHealthServiceServer(r, newHealthService(s))
	pb.RegisterRolloutServiceServer(r, rolloutService{Server: s})
}

// call is one method, whichever way it is reached.
type call struct {
	service, name string
	streams       bool
	handle        func(grpc.ServerStream) error
}

// open reports whether the call is a probe, which needs no login.
func (c *call) open() bool {
	return c.service == healthpb.Health_ServiceDesc.ServiceName && c.name == "Check"
}

// registrar puts every method behind Server.serve. It registers a unary one as a
// stream of one message, which is the same on the wire, so that a caller is checked
// before their request is read.
type registrar struct{ *Server }

func (r registrar) GetServiceInfo() map[string]grpc.ServiceInfo { return r.grpc.GetServiceInfo() }

func (r registrar) RegisterService(desc *grpc.ServiceDesc, impl any) {
	guarded := *desc
	guarded.Methods, guarded.Streams = nil, nil
	add := func(method grpc.StreamDesc, handle func(grpc.ServerStream) error) {
		c := &call{service: desc.ServiceName, name: method.StreamName, streams: method.ServerStreams, handle: handle}
		if strings.HasPrefix(c.service, "kubevitals.") {
			r.calls[c.name] = c
			r.metrics.expect(c)
		}
		method.Handler = func(_ any, stream grpc.ServerStream) error { return r.serve(c, stream) }
		guarded.Streams = append(guarded.Streams, method)
	}
	for _, method := range desc.Streams {
		add(method, func(stream grpc.ServerStream) error { return method.Handler(impl, stream) })
	}
	for _, method := range desc.Methods {
		add(grpc.StreamDesc{StreamName: method.MethodName}, func(stream grpc.ServerStream) error {
			answer, err := method.Handler(impl, stream.Context(), stream.RecvMsg, nil)
			if err != nil {
				return err
			}
			return stream.SendMsg(answer)
		})
	}
	r.grpc.RegisterService(&guarded, impl)
}

// serve is the one way in: it checks the caller, applies the limits and counts the call.
func (s *Server) serve(c *call, stream grpc.ServerStream) (err error) {
	began := time.Now()
	defer func() { s.metrics.observe(c, status.Code(err), time.Since(began)) }()

	ctx := stream.Context()
	if err := s.checkHost(strings.Join(metadata.ValueFromIncomingContext(ctx, ":authority"), ",")); err != nil {
		return err
	}
	var caller *access.Caller
	slots := s.probes
	if !c.open() {
		if caller, err = s.login(metadata.ValueFromIncomingContext(ctx, "authorization")); err != nil {
			return err
		}
		if slots = s.requests; c.streams {
			slots = s.streams
		}
	}
	// Any call can be held open, by never finishing its request.
	if err := slots.take(caller.Name(), 1); err != nil {
		return err
	}
	defer slots.release(caller.Name(), 1)
	ctx, cancel := context.WithCancel(access.NewContext(ctx, caller))
	defer cancel()
	if c.streams {
		defer context.AfterFunc(s.closing, cancel)()
	}
	err = c.handle(streamWithContext{stream, ctx})
	switch {
	case c.streams && s.closing.Err() != nil:
		return status.Error(codes.Unavailable, "the service is shutting down")
	case err != nil && ctx.Err() != nil:
		return status.FromContextError(ctx.Err()).Err()
	default:
		return err
	}
}

type streamWithContext struct {
	grpc.ServerStream
	ctx context.Context
}

func (s streamWithContext) Context() context.Context { return s.ctx }

// login returns nil where none is needed.
func (s *Server) login(authorization []string) (*access.Caller, error) {
	if s.guard == nil {
		return nil, nil
	}
	return s.guard.Authenticate(authorization)
}

// checkHost stands in for a login on loopback: a web page can point its own name
// at 127.0.0.1, but cannot change the name that the browser sends.
func (s *Server) checkHost(authority string) error {
	if s.guard != nil || isLoopbackHost(authority) {
		return nil
	}
	return status.Error(codes.PermissionDenied, "without a login, the service answers only to localhost or a loopback address")
}

func isLoopbackHost(authority string) bool {
	host, _, err := net.SplitHostPort(authority)
	if err != nil {
		host = strings.TrimSuffix(strings.TrimPrefix(authority, "["), "]")
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback()
	}
	return strings.EqualFold(strings.TrimSuffix(host, "."), "localhost")
}
