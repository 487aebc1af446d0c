package server

import (
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

func invalid(format string, args ...any) error {
	return status.Errorf(codes.InvalidArgument, format, args...)
}

// parseFilter accepts a kind, namespace or cluster that does not exist: it may come later.
func parseFilter(f *pb.Filter) (aggregator.Filter, error) {
	filter := aggregator.Filter{All: f.GetAll()}
	for _, field := range []struct {
		name string
		from []string
		to   *[]string
	}{
		{"clusters", f.GetClusters(), &filter.Clusters},
		{"namespaces", f.GetNamespaces(), &filter.Namespaces},
		{"kinds", f.GetKinds(), &filter.Kinds},
		{"names", f.GetNames(), &filter.Names},
	} {
		if len(field.from) > maxFilterValues {
			return filter, invalid("filter.%s has %d values, and the most is %d", field.name, len(field.from), maxFilterValues)
		}
		if slices.ContainsFunc(field.from, func(value string) bool { return len(value) > maxNameBytes }) {
			return filter, invalid("filter.%s has a value of more than %d bytes", field.name, maxNameBytes)
		}
		*field.to = slices.Compact(slices.Sorted(slices.Values(field.from)))
	}
	// An empty namespace is that of cluster-scoped objects, and an empty cluster that of files.
	if slices.Contains(filter.Kinds, "") || slices.Contains(filter.Names, "") {
		return filter, invalid("filter.kinds and filter.names may not have an empty value")
	}

	for _, phase := range slices.Compact(slices.Sorted(slices.Values(f.GetPhases()))) {
		index := slices.Index(phases[:], phase)
		if index <= 0 {
			return filter, invalid("filter.phases has %s, which is not a phase", phase)
		}
		filter.Phases = append(filter.Phases, health.Phase(index))
	}

	if selector := f.GetLabelSelector(); len(selector) > maxSelectorBytes {
		return filter, invalid("filter.label_selector has %d bytes, and the most is %d", len(selector), maxSelectorBytes)
	} else if selector != "" {
		var err error
		if filter.Selector, err = labels.Parse(selector); err != nil {
			return filter, invalid("filter.label_selector: %s", validText(err.Error()))
		}
	}
	return filter, nil
}
