package informers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Discovery is read here and not by client-go's package, which links every
// built-in API type and with them a third of the binary.
const (
	// acceptDiscovery asks for all groups in one document, which has had the same form since its beta.
	acceptDiscovery = mediaJSON + ";g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList," +
		mediaJSON + ";g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList," + mediaJSON

	discoveryTimeout = 20 * time.Second
	// groupTimeout and groupRequests apply to an older server, which is asked for each group version.
	groupTimeout  = 5 * time.Second
	groupRequests = 32
)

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
	link, err := newLink(config, alwaysAwaited)
	if err != nil {
		return Discovery{}, err
	}
	defer link.close()
	return link.discover(ctx)
}

func (l *link) discover(ctx context.Context) (Discovery, error) {
	ctx, cancel := l.request(ctx)
	defer cancel(nil)
	var versions []apiVersion
	for _, root := range []string{"/api", "/apis"} {
		more, err := l.versions(ctx, root)
		if err != nil {
			return Discovery{}, err
		}
		versions = append(versions, more...)
	}

	found := Discovery{Failed: map[schema.GroupVersion]error{}}
	seen := map[health.GroupKind]bool{}
	for _, v := range versions {
		if v.err != nil {
			found.Failed[schema.GroupVersion{Group: v.group, Version: v.Version}] = v.err
			continue
		}
		for _, r := range v.Resources {
			kind := r.describe(v.group, v.Version)
			if r.watchable() && kind.Kind != "" && !seen[kind.GroupKind] {
				seen[kind.GroupKind] = true
				found.Kinds = append(found.Kinds, kind)
			}
		}
	}
	if len(found.Kinds) == 0 {
		return Discovery{}, errors.New("the server offers no kind that can be watched")
	}
	return found, nil
}

// apiIndex is the document at /api or /apis, in the aggregated form or the older ones.
type apiIndex struct {
	Items []struct {
		Metadata struct {
			Name string `json:"name"`
		} `json:"metadata"`
		Versions []apiVersion `json:"versions"`
	} `json:"items"`

	CoreVersions []string `json:"versions"`
	Groups       []struct {
		Name      string       `json:"name"`
		Preferred apiVersion   `json:"preferredVersion"`
		Versions  []apiVersion `json:"versions"`
	} `json:"groups"`
}

type apiVersion struct {
	Version   string        `json:"version"`
	Freshness string        `json:"freshness"`
	Resources []apiResource `json:"resources"`

	group string
	err   error
}

// apiResource has the fields of both forms, of which one set is filled.
type apiResource struct {
	Verbs      []string `json:"verbs"`
	ShortNames []string `json:"shortNames"`

	Resource     string `json:"resource"`
	Scope        string `json:"scope"`
	ResponseKind struct {
		Kind string `json:"kind"`
	} `json:"responseKind"`

	Name       string `json:"name"`
	Namespaced bool   `json:"namespaced"`
	Kind       string `json:"kind"`
}

func (r apiResource) watchable() bool {
	return slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "watch") && !strings.Contains(r.Name, "/")
}

func (r apiResource) describe(group, version string) health.Kind {
	return health.Kind{
		GroupKind: health.GroupKind{Group: group, Kind: cmp.Or(r.ResponseKind.Kind, r.Kind)}, Version: version,
		Resource: cmp.Or(r.Resource, r.Name), ShortNames: r.ShortNames, Namespaced: r.Namespaced || r.Scope == "Namespaced",
	}
}

// versions returns the group versions under a root, each group's in order of preference.
func (l *link) versions(ctx context.Context, root string) ([]apiVersion, error) {
	var index apiIndex
	if err := l.readDocument(ctx, root, acceptDiscovery, discoveryTimeout, &index); err != nil {
		return nil, err
	}
	var versions []apiVersion
	for _, group := range index.Items {
		for _, v := range group.Versions {
			if v.group = group.Metadata.Name; v.Freshness == "Stale" {
				v.err = errors.New("the API server cannot reach it; see its APIService")
			}
			versions = append(versions, v)
		}
	}
	if len(versions) > 0 {
		return versions, nil
	}

	for _, version := range index.CoreVersions {
		versions = append(versions, apiVersion{Version: version})
	}
	for _, group := range index.Groups {
		names := []string{group.Preferred.Version}
		for _, v := range group.Versions {
			names = append(names, v.Version)
		}
		for _, name := range distinct(names) {
			if name != "" {
				versions = append(versions, apiVersion{group: group.Name, Version: name})
			}
		}
	}
	var requests errgroup.Group
	requests.SetLimit(groupRequests)
	for i := range versions {
		requests.Go(func() error {
			v := &versions[i]
			v.err = l.readDocument(ctx, path.Join(root, v.group, v.Version), mediaJSON, groupTimeout, v)
			if v.group == "" {
				return v.err // without the core group there is no cluster to speak of
			}
			return ctx.Err()
		})
	}
	return versions, requests.Wait()
}

func (l *link) readDocument(ctx context.Context, at, accept string, timeout time.Duration, into any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	resp, err := l.do(ctx, http.MethodGet, at, nil, accept, "")
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if err := json.UnmarshalRead(io.LimitReader(resp.Body, maxObjectSize), into, lenient); err != nil {
		return fmt.Errorf("the answer at %s is not a discovery document: %w", at, err)
	}
	return nil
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
