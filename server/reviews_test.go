package server

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/rest"
)

// reviewer is the part of an API server that reviews tokens and rights. The token
// "token-NAME" belongs to the user NAME, and "token-NAME@AUD" is for an audience.
type reviewer struct {
	config *rest.Config

	mu sync.Mutex
	// grants holds, by user, "resource/namespace" with "*" for any, or a non-resource URL.
	grants   map[string][]string
	revoked  map[string]bool
	broken   bool
	tokens   []string
	subjects []authorizationv1.SubjectAccessReviewSpec
}

func newReviewer(t testing.TB, grants map[string][]string) *reviewer {
	r := &reviewer{grants: grants, revoked: map[string]bool{}}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.config = &rest.Config{Host: server.URL}
	return r
}

func (r *reviewer) with(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

func (r *reviewer) grant(user string, grants ...string) { r.with(func() { r.grants[user] = grants }) }

func (r *reviewer) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var answer any
	var err error
	switch {
	case r.broken:
		http.Error(w, "etcd is on fire", http.StatusInternalServerError)
		return
	case strings.HasSuffix(request.URL.Path, "/tokenreviews"):
		review := &authenticationv1.TokenReview{}
		answer, err = review, json.NewDecoder(request.Body).Decode(review)
		r.reviewToken(review)
	default:
		review := &authorizationv1.SubjectAccessReview{}
		answer, err = review, json.NewDecoder(request.Body).Decode(review)
		r.reviewAccess(review)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer)
}

func (r *reviewer) reviewToken(review *authenticationv1.TokenReview) {
	r.tokens = append(r.tokens, review.Spec.Token)
	name, valid := strings.CutPrefix(review.Spec.Token, "token-")
	name, audience, _ := strings.Cut(name, "@")
	if valid && !r.revoked[name] {
		review.Status = authenticationv1.TokenReviewStatus{Authenticated: true, Audiences: []string{audience}, User: authenticationv1.UserInfo{
			Username: name, UID: "uid-" + name, Groups: []string{"system:authenticated"},
			Extra: map[string]authenticationv1.ExtraValue{"scopes": {"read"}},
		}}
	}
}

func (r *reviewer) reviewAccess(review *authorizationv1.SubjectAccessReview) {
	r.subjects = append(r.subjects, review.Spec)
	review.Status.Allowed = slices.ContainsFunc(r.grants[review.Spec.User], func(grant string) bool {
		if url := review.Spec.NonResourceAttributes; url != nil {
			return url.Verb == "get" && url.Path == grant
		}
		asked := review.Spec.ResourceAttributes
		resource, namespace, _ := strings.Cut(grant, "/")
		return asked.Verb == "list" && (resource == "*" || resource == asked.Resource) && (namespace == "*" || namespace == asked.Namespace)
	})
}
