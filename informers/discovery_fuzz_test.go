package informers

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// sameDocument answers every request with itself.
type sameDocument []byte

func (d sameDocument) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(d)), Request: r}, nil
}

func FuzzDiscovery(f *testing.F) {
	f.Add([]byte(`{"items": [{"metadata": {"name": "apps"}, "versions": [{"version": "v2", "freshness": "Stale"}, {"version": "v1",
		"resources": [{"resource": "deployments", "scope": "Namespaced", "responseKind": {"kind": "Deployment"}, "verbs": ["list", "watch"]}]}]}]}`))
	f.Add([]byte(`{"versions": ["v1"], "groups": [{"name": "apps", "preferredVersion": {"version": "v1"}}],
		"resources": [{"name": "pods", "kind": "Pod", "namespaced": true, "verbs": ["list", "watch"]}]}`))
	f.Fuzz(func(t *testing.T, document []byte) {
		found, err := Discover(t.Context(), &rest.Config{Host: "http://127.0.0.1", Transport: sameDocument(document)})
		if (err == nil) != (len(found.Kinds) > 0) {
			t.Fatalf("got %d kinds and %v", len(found.Kinds), err)
		}
		seen := map[health.GroupKind]bool{}
		for _, kind := range found.Kinds {
			if seen[kind.GroupKind] || kind.Kind == "" {
				t.Fatalf("got %+v twice, or without a name", kind)
			}
			seen[kind.GroupKind] = true
		}
	})
}
