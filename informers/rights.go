package informers

import (
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const rightsInterval = 10 * time.Second

// followRights asks the server now and then what we may do, and calls changed
// when the answer differs. The server authorizes a watch only as it opens, so a
// revoked right would otherwise go unnoticed for minutes; and one request is
// cheaper than retrying hundreds of forbidden kinds.
//
// The question is also a heartbeat for where HTTP/2 pings do not reach the
// server: over HTTP/1.1, or behind a proxy that answers them itself.
func (l *link) followRights(ctx context.Context, namespaces []string, changed func()) {
	seed := maphash.MakeSeed()
	known := make(map[string]uint64, len(namespaces))
	for ctx.Err() == nil {
		var delay time.Duration
		for _, namespace := range namespaces {
			digest, err := l.rights(ctx, namespace, seed)
			if err != nil {
				if isOutage(err) {
					l.await(ctx)
				}
				delay = retryAfter(err)
				break
			}
			if before, ok := known[namespace]; ok && before != digest {
				changed()
			}
			known[namespace] = digest
		}
		sleep(ctx, rightsInterval+delay, nil)
	}
}

// rights returns a digest of our rights in a namespace, which include the cluster-wide ones.
func (l *link) rights(ctx context.Context, namespace string, seed maphash.Seed) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if namespace == metav1.NamespaceAll {
		namespace = metav1.NamespaceDefault
	}
	question := fmt.Sprintf(`{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectRulesReview","spec":{"namespace":%q}}`, namespace)
	resp, err := l.do(ctx, http.MethodPost, "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", nil, mediaJSON, question)
	if err != nil {
		return 0, err
	}
	defer func() { _ = resp.Body.Close() }()
	var review struct {
		Status struct {
			ResourceRules []jsontext.Value `json:"resourceRules"`
		} `json:"status"`
	}
	if err := json.UnmarshalRead(io.LimitReader(resp.Body, maxObjectSize), &review); err != nil {
		return 0, err
	}
	// A sum, because the rules come in no fixed order.
	var digest uint64
	for _, rule := range review.Status.ResourceRules {
		digest += maphash.Bytes(seed, rule)
	}
	return digest, nil
}
