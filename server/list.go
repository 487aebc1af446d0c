package server

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"

	"google.golang.org/grpc/mem"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/server/access"
)

// minScan is the fewest objects read at a time for a caller who may not see them all.
const minScan = 256

func (s *healthService) ListHealth(ctx context.Context, request *pb.ListHealthRequest) (*pb.ListHealthResponse, error) {
	filter, err := parseFilter(request.GetFilter())
	if err != nil {
		return nil, err
	}
	if request.GetPageSize() < 0 {
		return nil, invalid("page_size is negative")
	}
	after, err := parsePageToken(request.GetPageToken())
	if err != nil {
		return nil, err
	}
	if !s.graph.Ready() {
		return nil, errNotReady
	}
	size := min(cmp.Or(int(request.GetPageSize()), defaultPageSize), maxPageSize)
	page, err := s.page(ctx, filter, after, size+1)
	if err != nil {
		return nil, err
	}

	response := &pb.ListHealthResponse{}
	items, bytes := make(mem.BufferSlice, 0, len(page)), 0
	for i, h := range page {
		item, err := s.encoder.encode(h)
		if err != nil {
			return nil, err
		}
		if bytes += item.Len(); i == size || i > 0 && bytes > maxItemBytes {
			response.NextPageToken = pageToken(page[i-1].Summary.Ref)
			break
		}
		items = append(items, item)
	}
	// Unknown fields are sent as they are, and the reader decodes these as items.
	response.ProtoReflect().SetUnknown(items.Materialize())
	return response, nil
}

// page returns at least limit objects, if the caller sees that many.
func (s *healthService) page(ctx context.Context, filter aggregator.Filter, after health.Ref, limit int) ([]*aggregator.Health, error) {
	caller := access.FromContext(ctx)
	if all, err := caller.SeesAll(ctx); err != nil {
		return nil, err
	} else if all {
		return s.graph.Page(filter, after, limit), nil
	}
	phases := filter.Phases
	filter.Phases = nil
	var page []*aggregator.Health
	for scan := max(limit, minScan); ; {
		found, before := s.graph.Page(filter, after, scan), len(page)
		err := caller.Decide(ctx, func(visible func(health.Scope) bool) {
			page = page[:before]
			for _, h := range found {
				if len(page) < limit && view(visible).selects(h, phases) {
					page = append(page, h.Redact(visible))
				}
			}
		})
		if err != nil || len(page) == limit || len(found) < scan {
			return page, err
		}
		after = found[len(found)-1].Summary.Ref
	}
}

// pageToken names the last object of a page. It holds no state, so any replica can continue from it.
func pageToken(last health.Ref) string {
	// Marshalling strings cannot fail.
	text, _ := json.Marshal([]string{last.Kind.Cluster, last.Namespace, last.Kind.Group, last.Kind.Kind, last.Name})
	return base64.RawURLEncoding.EncodeToString(text)
}

func parsePageToken(token string) (health.Ref, error) {
	if token == "" {
		return health.Ref{}, nil
	}
	var parts []string
	text, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || json.Unmarshal(text, &parts) != nil || len(parts) != 5 {
		return health.Ref{}, invalid("page_token is not one that ListHealth returned")
	}
	kind := &health.Kind{Cluster: parts[0], GroupKind: health.GroupKind{Group: parts[2], Kind: parts[3]}}
	return health.Ref{Scope: health.Scope{Kind: kind, Namespace: parts[1]}, Name: parts[4]}, nil
}
