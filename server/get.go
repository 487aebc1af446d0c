package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func (s *healthService) GetHealth(ctx context.Context, request *pb.GetHealthRequest) (*pb.GetHealthResponse, error) {
	ref := request.GetRef()
	if err := checkRef(ref); err != nil {
		return nil, err
	}
	if !s.graph.Ready() {
		return nil, errNotReady
	}
	candidates := s.find(ref)
	var found []*aggregator.Health
	var root *pb.TreeNode
	var transitions []aggregator.Transition
	var treeErr error
	err := decide(ctx, func(v view) {
		// What is hidden is dropped first, so that it is neither found nor ambiguous.
		found = slices.DeleteFunc(slices.Clone(candidates), func(h *aggregator.Health) bool { return !v.sees(h.Summary.Scope) })
		if len(found) == 1 {
			root, treeErr = growTree(&s.encoder, v, found[0])
			transitions = v.redact(found[0]).Transitions()
		}
	})
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, notFound(ref)
	case len(found) > 1:
		return nil, ambiguous(ref, found[0].Summary.Kind, found[1].Summary.Kind)
	case treeErr != nil:
		return nil, treeErr
	}
	response := &pb.GetHealthResponse{Children: root.Children, OmittedChildren: root.OmittedChildren, Transitions: transitionsProto(transitions)}
	response.ProtoReflect().SetUnknown(root.ProtoReflect().GetUnknown())
	return response, nil
}

func checkRef(ref *pb.ObjectRef) error {
	for _, part := range []string{ref.GetCluster(), ref.GetApiVersion(), ref.GetKind(), ref.GetNamespace(), ref.GetName(), ref.GetUid()} {
		if len(part) > maxNameBytes {
			return invalid("ref has a field of more than %d bytes", maxNameBytes)
		}
	}
	if ref.GetUid() == "" && (ref.GetKind() == "" || ref.GetName() == "") {
		return invalid("ref needs a kind and a name, or a uid")
	}
	return nil
}

// find returns the objects that agree with every part of ref that is given.
func (s *healthService) find(ref *pb.ObjectRef) []*aggregator.Health {
	var found []*aggregator.Health
	if ref.Kind == "" || ref.Name == "" || ref.Uid != "" && ref.Namespace == "" {
		found = s.graph.FindUID(ref.Uid)
	} else {
		found = s.graph.List(aggregator.Filter{All: true, Kinds: []string{ref.Kind}, Namespaces: []string{ref.Namespace, ""}, Names: []string{ref.Name}})
	}
	agrees := func(given, actual string) bool { return given == "" || given == actual }
	return slices.DeleteFunc(found, func(h *aggregator.Health) bool {
		is := h.Summary
		// As in kubectl, a cluster-scoped kind ignores the namespace.
		return !namesKind(ref, is.Kind) || !agrees(ref.Name, is.Name) || !agrees(ref.Uid, is.UID) ||
			is.Kind.Namespaced && !agrees(ref.Namespace, is.Namespace)
	})
}

// namesKind ignores the version, which is only a way to read an object.
func namesKind(ref *pb.ObjectRef, kind *health.Kind) bool {
	group, _, versioned := strings.Cut(ref.ApiVersion, "/")
	return (ref.Cluster == "" || ref.Cluster == kind.Cluster) && (ref.Kind == "" || kind.Is(ref.Kind)) &&
		(group == "" || group == kind.Group || !versioned && kind.Group == "" && group == kind.Version)
}

func describe(ref *pb.ObjectRef) string {
	switch {
	case ref.Kind == "" || ref.Name == "":
		return fmt.Sprintf("the object with uid %q", ref.Uid)
	case ref.Namespace == "":
		return fmt.Sprintf("%q", ref.Kind+"/"+ref.Name)
	default:
		return fmt.Sprintf("%q in namespace %q", ref.Kind+"/"+ref.Name, ref.Namespace)
	}
}

// notFound depends on the request alone, so it is the same for an object that is hidden.
func notFound(ref *pb.ObjectRef) error {
	return status.Errorf(codes.NotFound, "%s was not found", describe(ref))
}

func ambiguous(ref *pb.ObjectRef, a, b *health.Kind) error {
	if a.Cluster != b.Cluster {
		return invalid("%s is in the clusters %q and %q: say which", describe(ref), a.Cluster, b.Cluster)
	}
	return invalid("%s may be a %s of %s or a %s of %s: say which", describe(ref), a.Kind, a.APIVersion(), b.Kind, b.APIVersion())
}
