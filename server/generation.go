package server

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// metadataClients returns a client for each cluster, made on first use.
func metadataClients(clusters map[string]*rest.Config) map[string]func() (metadata.Interface, error) {
	clients := map[string]func() (metadata.Interface, error){}
	for name, config := range clusters {
		clients[name] = sync.OnceValues(func() (metadata.Interface, error) {
			config := rest.CopyConfig(config)
			config.QPS, config.Burst, config.RateLimiter = generationRate, 2*generationRate, nil
			return metadata.NewForConfig(config)
		})
	}
	return clients
}

func (s *healthService) GetGeneration(ctx context.Context, request *pb.GetGenerationRequest) (*pb.GetGenerationResponse, error) {
	ref := request.GetRef()
	switch err := checkRef(ref); {
	case ref.GetKind() == "" || ref.GetName() == "":
		return nil, invalid("ref needs a kind and a name")
	case err != nil:
		return nil, err
	case len(s.apiServers) == 0:
		return nil, status.Error(codes.Unimplemented, "the service has no API server to ask")
	case !s.graph.Ready():
		return nil, errNotReady
	}
	scope, err := s.watchedScope(ctx, ref)
	if err != nil {
		return nil, err
	}
	client, err := s.apiServers[scope.Kind.Cluster]()
	if err != nil {
		return nil, err
	}

	// A list by name is as consistent as a get, and needs no right beyond those of the watch.
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	resource := schema.GroupVersionResource{Group: scope.Kind.Group, Version: scope.Kind.Version, Resource: scope.Kind.Resource}
	list, err := client.Resource(resource).Namespace(scope.Namespace).List(ctx, metav1.ListOptions{
		FieldSelector: fields.OneTermEqualSelector("metadata.name", ref.Name).String(),
	})
	if errors.IsNotFound(err) {
		return nil, notFound(ref)
	} else if err != nil {
		s.opts.Log.Debug("cannot read a generation", "error", err)
		return nil, status.Errorf(codes.Unavailable, "the API server did not list %s", scope.Kind.Resource)
	}
	for _, item := range list.Items {
		if item.Name == ref.Name { // An aggregated API may ignore the selector.
			age := sinceEdit(item.ManagedFields, s.graph.Now())
			return &pb.GetGenerationResponse{Uid: string(item.UID), Generation: item.Generation, SinceEdit: durationpb.New(age)}, nil
		}
	}
	return nil, notFound(ref)
}

func sinceEdit(entries []metav1.ManagedFieldsEntry, now time.Time) time.Duration {
	writes := make(health.Writes, len(entries))
	for i, entry := range entries {
		if writes[i].Subresource = entry.Subresource; entry.Time != nil {
			writes[i].Time = health.TimeOf(entry.Time.Time)
		}
	}
	if writes.Undated() {
		return 0
	}
	edited, _ := writes.Last()
	return now.Sub(edited.Passed(now))
}

// watchedScope resolves ref among what the service watches and the caller may list,
// so that the service's own rights reach nothing else.
func (s *healthService) watchedScope(ctx context.Context, ref *pb.ObjectRef) (health.Scope, error) {
	coverage := s.graph.Coverage()
	var scopes []health.Scope
	err := decide(ctx, func(v view) {
		scopes = nil
		for _, cluster := range coverage {
			for _, watched := range cluster.Kinds {
				scope := health.Scope{Kind: watched.Kind}
				if scope.Kind.Namespaced {
					scope.Namespace = ref.Namespace
				}
				covers := !scope.Kind.Namespaced || len(validation.IsDNS1123Label(scope.Namespace)) == 0 &&
					(watched.Namespace == "" || watched.Namespace == scope.Namespace)
				if covers && namesKind(ref, scope.Kind) && s.apiServers[cluster.Name] != nil && v.sees(scope) {
					scopes = append(scopes, scope)
				}
			}
		}
	})
	switch {
	case err != nil:
		return health.Scope{}, err
	case len(scopes) == 0:
		return health.Scope{}, notFound(ref)
	case len(scopes) > 1:
		return health.Scope{}, ambiguous(ref, scopes[0].Kind, scopes[1].Kind)
	default:
		return scopes[0], nil
	}
}
