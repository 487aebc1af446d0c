package server

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/protobuf/proto"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/server/access"
)

// hiddenReason stands in for an API server's error, which may name objects and hosts.
const hiddenReason = "the reason is shown to those who may list all of it"

var bases = [...]pb.Basis{
	health.ByConvention: pb.Basis_BASIS_CONVENTION,
	health.ByRule:       pb.Basis_BASIS_RULE,
	health.ByExistence:  pb.Basis_BASIS_EXISTENCE,
}

func (s *healthService) GetCoverage(ctx context.Context, _ *pb.GetCoverageRequest) (*pb.GetCoverageResponse, error) {
	var response *pb.GetCoverageResponse
	coverage := s.graph.Coverage()
	census := sync.OnceValue(s.graph.Census)
	err := decide(ctx, func(v view) {
		response = &pb.GetCoverageResponse{}
		var shares map[health.GroupKind]int
		for _, cluster := range coverage {
			response.Clusters = append(response.Clusters, clusterProto(cluster, v))
			if v != nil {
				// Any user of a cluster can discover its kinds. A stranger to it needs some right there.
				if shares = visibleCounts(census(), cluster.Name, v); len(shares) == 0 && !access.FromContext(ctx).KnownIn(cluster.Name) {
					continue
				}
			}
			for _, kind := range cluster.Kinds {
				if !v.sees(kind.Scope) {
					if kind.Namespace != "" {
						continue
					}
					kind.Objects, kind.Reason = shares[kind.Kind.GroupKind], hide(kind.Reason)
				}
				response.Kinds = append(response.Kinds, kindProto(kind))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	fitCoverage(response)
	return response, nil
}

// fitCoverage keeps the answer under the size limit when thousands of watches are
// down, each with a long error. It drops reasons, and never a kind.
func fitCoverage(response *pb.GetCoverageResponse) {
	excess := proto.Size(response) - maxItemBytes
	for _, kind := range slices.Backward(response.Kinds) {
		if excess <= 0 {
			return
		}
		excess -= len(kind.Reason)
		kind.Reason = ""
	}
}

func visibleCounts(census []aggregator.Count, cluster string, v view) map[health.GroupKind]int {
	counts := map[health.GroupKind]int{}
	for _, count := range census {
		if count.Kind.Cluster == cluster && v.sees(count.Scope) {
			for _, n := range count.Phases {
				counts[count.Kind.GroupKind] += int(n)
			}
		}
	}
	return counts
}

func hide(reason string) string {
	if reason == "" {
		return ""
	}
	return hiddenReason
}

func clusterProto(cluster aggregator.ClusterCoverage, v view) *pb.ClusterCoverage {
	if v != nil {
		cluster.Reason = hide(cluster.Reason)
	}
	return &pb.ClusterCoverage{Name: validText(cluster.Name), State: stateProto(cluster.Freshness), Reason: validText(cluster.Reason)}
}

func kindProto(c aggregator.KindCoverage) *pb.KindCoverage {
	return &pb.KindCoverage{
		Cluster:    validText(c.Kind.Cluster),
		ApiVersion: validText(c.Kind.APIVersion()),
		Kind:       validText(c.Kind.Kind),
		Namespace:  validText(c.Namespace),
		Resource:   validText(c.Kind.Resource),
		ShortNames: c.Kind.ShortNames,
		Namespaced: c.Kind.Namespaced,
		Basis:      bases[c.Kind.Basis],
		Rule:       validText(c.Kind.Rule),
		State:      stateProto(c.Freshness),
		Reason:     validText(c.Reason),
		DownSince:  timeProto(c.DownSince),
		Objects:    int32(c.Objects),
	}
}

func stateProto(f aggregator.Freshness) pb.SourceState {
	switch {
	case f.State == aggregator.Live:
		return pb.SourceState_SOURCE_STATE_LIVE
	case f.State == aggregator.Syncing:
		return pb.SourceState_SOURCE_STATE_SYNCING
	case f.State == aggregator.Forbidden:
		return pb.SourceState_SOURCE_STATE_FORBIDDEN
	case f.Stale:
		return pb.SourceState_SOURCE_STATE_STALE
	default:
		return pb.SourceState_SOURCE_STATE_RECONNECTING
	}
}

// unreachable returns a test for clusters that are down. It is called for each
// right, so it reads the coverage at most once a second.
func unreachable(graph *aggregator.Graph) func(cluster string) bool {
	var mu sync.Mutex
	down, due := map[string]bool{}, rate.Sometimes{Interval: time.Second}
	return func(cluster string) bool {
		mu.Lock()
		defer mu.Unlock()
		due.Do(func() {
			for _, c := range graph.Coverage() {
				down[c.Name] = c.State == aggregator.Down
			}
		})
		return down[cluster]
	}
}
