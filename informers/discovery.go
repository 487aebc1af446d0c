package informers

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

const discoveryTimeout = 20 * time.Second

// Discovery is what a cluster serves.
type Discovery struct {
	// Kinds holds every kind that can be listed and watched, Secrets and noise
	// too, each at the most preferred version that has it.
	Kinds []health.Kind
	// Failed holds the group versions whose kinds could not be learned, and why.
	Failed map[schema.GroupVersion]error
}

// Discover asks a cluster what it serves. Use a Selection to tell which kinds would be watched.
func Discover(ctx context.Context, config *rest.Config) (Discovery, error) {
	link, err := newLink(config)
	if err != nil {
		return Discovery{}, err
	}
	defer link.close()
	return link.discover(ctx)
}

func (l *link) discover(ctx context.Context) (Discovery, error) {
	ctx, cancel := l.request(ctx)
	defer cancel(nil)
	ctx, stop := context.WithTimeout(ctx, discoveryTimeout)
	defer stop()

	var found Discovery
	groups, lists, err := discovery.ServerGroupsAndResourcesWithContext(ctx, l.discovery)
	if partial, ok := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); ok {
		found.Failed = partial.Groups
	} else if err != nil {
		return Discovery{}, err
	}
	resources := make(map[string][]metav1.APIResource, len(lists))
	for _, list := range lists {
		resources[list.GroupVersion] = list.APIResources
	}
	seen := map[health.GroupKind]bool{}
	for _, group := range groups {
		for _, version := range append([]metav1.GroupVersionForDiscovery{group.PreferredVersion}, group.Versions...) {
			for _, r := range resources[version.GroupVersion] {
				gk := health.GroupKind{Group: group.Name, Kind: r.Kind}
				if seen[gk] || strings.Contains(r.Name, "/") || !slices.Contains(r.Verbs, "list") || !slices.Contains(r.Verbs, "watch") {
					continue
				}
				seen[gk] = true
				found.Kinds = append(found.Kinds, health.Kind{
					GroupKind: gk, Version: version.Version, Resource: r.Name, ShortNames: r.ShortNames, Namespaced: r.Namespaced,
				})
			}
		}
	}
	if len(found.Kinds) == 0 {
		return Discovery{}, errors.New("the server offers no kind that can be watched")
	}
	return found, nil
}

// groupFailed reports whether any version of the group could not be read.
func (d Discovery) groupFailed(group string) bool {
	for gv := range d.Failed {
		if gv.Group == group {
			return true
		}
	}
	return false
}
