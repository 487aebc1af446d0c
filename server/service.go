package server

import (
	"context"
	"hash/maphash"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/metadata"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/server/access"
)

var errNotReady = status.Error(codes.Unavailable, "the service has not finished its first sync")

// healthService implements kubevitals.v1.HealthService.
type healthService struct {
	pb.UnimplementedHealthServiceServer
	*Server
	graph      *aggregator.Graph
	encoder    encoder
	apiServers map[string]func() (metadata.Interface, error)

	// For the streams of callers with partial rights: see share.
	seed   maphash.Seed
	held   *quota
	parked *cache.LRUExpireCache
}

func newHealthService(s *Server) *healthService {
	return &healthService{
		Server:     s,
		graph:      s.opts.Graph,
		encoder:    encoder{graph: s.opts.Graph},
		apiServers: metadataClients(s.opts.Clusters),
		seed:       maphash.MakeSeed(),
		held:       newQuota("objects under watch with partial rights", maxHeldPerCaller, 2*maxHeldPerCaller),
		parked:     cache.NewLRUExpireCache(maxParked),
	}
}

// view says which scopes a caller may list. The nil view hides nothing.
type view func(health.Scope) bool

// decide runs build with the view of ctx's caller, as access.Caller.Decide does.
func decide(ctx context.Context, build func(view)) error {
	caller := access.FromContext(ctx)
	all, err := caller.SeesAll(ctx)
	if err != nil {
		return err
	}
	if all {
		build(nil)
		return nil
	}
	return caller.Decide(ctx, func(visible func(health.Scope) bool) { build(visible) })
}

func (v view) sees(scope health.Scope) bool { return v == nil || v(scope) }

// redact is for an object that the view sees.
func (v view) redact(h *aggregator.Health) *aggregator.Health {
	if v == nil {
		return h
	}
	return h.Redact(v)
}

func (v view) hidesChildren(h *aggregator.Health) bool { return v != nil && h.HidesChildren(v) }

// selects reports whether the caller sees h, and sees it in one of the phases. The
// graph must not be asked for phases on such a caller's behalf: it knows the true ones.
func (v view) selects(h *aggregator.Health, phases []health.Phase) bool {
	if !v.sees(h.Summary.Scope) {
		return false
	}
	if len(phases) > 0 && v.hidesChildren(h) {
		h = v.redact(h)
	}
	return len(phases) == 0 || slices.Contains(phases, h.Phase)
}
