// Package access decides who a caller is and which objects they may see, by
// asking Kubernetes. Its errors are gRPC statuses that are fit to show to a stranger.
//
// It builds on client-go's REST client and not on k8s.io/apiserver's delegating
// authorizer, which links a second CEL and the types of every API group.
package access

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/rest"
)

const (
	// DefaultTTL is how long the answer to a review stands, as in Kubernetes' own servers.
	DefaultTTL    = 10 * time.Second
	reviewTimeout = 10 * time.Second

	maxTokenBytes = 32 << 10
	// Strangers can make the guard ask about new tokens, so that is rationed.
	newTokenRate, newTokenBurst = 200, 2000
	// A token that was good this recently is exempt, so a flood locks out nobody who is at work.
	familiarFor = 10 * time.Minute
	// A user's reviews are paced, so that none can use up the service's share of the API server.
	userReviewRate, userReviewBurst = 500, 5000
)

// Options configure a Guard.
type Options struct {
	Clusters map[string]*rest.Config
	// Home is the only cluster that is shown tokens: any other could replay them.
	Home string
	// SharedNames says that a user or group name means the same in every cluster.
	// Without it, the other clusters are asked about "kubevitals:HOME:NAME".
	SharedNames bool
	// Audiences, if any, are those of which a token must have one.
	Audiences []string
	// Unreachable reports a cluster that is known to be down. Unless it is Home, its
	// objects are then hidden without asking, so that it does not hold up the rest.
	Unreachable func(cluster string) bool
	TTL         time.Duration
	Metrics     prometheus.Registerer
	Log         *slog.Logger
}

// Guard reviews tokens and rights. It is safe for concurrent use.
type Guard struct {
	// lifetime is the context of every review. Several callers may wait for one, so
	// the first one's leaving must not end it.
	lifetime context.Context
	opts     Options
	clients  map[string]*rest.RESTClient

	answers   *cache.Expiring // by review key
	familiar  *cache.Expiring // by review key, of tokens
	paces     *cache.Expiring // of *rate.Limiter, by user name
	flights   singleflight.Group
	newTokens *rate.Limiter

	reviews  *prometheus.CounterVec
	complain rate.Sometimes
}

// NewGuard contacts no cluster. Once lifetime ends, every review fails.
func NewGuard(lifetime context.Context, opts Options) (*Guard, error) {
	scheme := runtime.NewScheme()
	types := runtime.NewSchemeBuilder(authenticationv1.AddToScheme, authorizationv1.AddToScheme)
	if err := types.AddToScheme(scheme); err != nil {
		return nil, err
	}
	g := &Guard{
		lifetime:  lifetime,
		opts:      opts,
		clients:   map[string]*rest.RESTClient{},
		answers:   cache.NewExpiring(),
		familiar:  cache.NewExpiring(),
		paces:     cache.NewExpiring(),
		newTokens: rate.NewLimiter(newTokenRate, newTokenBurst),
		complain:  rate.Sometimes{Interval: 10 * time.Second},
		reviews: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "kubevitals_access_reviews_total",
			Help: "Reviews asked of an API server.",
		}, []string{"review", "result"}),
	}
	for name, config := range opts.Clusters {
		config = rest.CopyConfig(config)
		config.ContentConfig = rest.ContentConfig{ContentType: runtime.ContentTypeJSON, NegotiatedSerializer: serializer.NewCodecFactory(scheme).WithoutConversion()}
		config.QPS, config.RateLimiter = -1, nil
		client, err := rest.UnversionedRESTClientFor(config)
		if err != nil {
			return nil, fmt.Errorf("cluster %q: %w", name, err)
		}
		g.clients[name] = client
	}
	for _, review := range []string{"token", "access"} {
		for _, result := range []string{"allowed", "denied", "error"} {
			g.reviews.WithLabelValues(review, result)
		}
	}
	return g, opts.Metrics.Register(g.reviews)
}

// Authenticate returns the caller who sent the values of an Authorization header.
func (g *Guard) Authenticate(authorization []string) (*Caller, error) {
	token, ok := bearerToken(authorization)
	if !ok {
		return nil, status.Error(codes.Unauthenticated, "send a Kubernetes token, as \"Authorization: Bearer TOKEN\"")
	}
	user, err := g.reviewToken(token)
	if err != nil {
		return nil, err
	}
	return &Caller{guard: g, token: token, user: user, decided: map[right]bool{}}, nil
}

func bearerToken(authorization []string) (string, bool) {
	if len(authorization) != 1 || len(authorization[0]) > maxTokenBytes {
		return "", false
	}
	words := strings.Fields(authorization[0])
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return "", false
	}
	return words[1], true
}

// user is who a token belongs to. Equal users have equal keys.
type user struct {
	authenticationv1.UserInfo
	key string
}

func (g *Guard) reviewToken(token string) (*user, error) {
	key := "token " + digest([]byte(token))
	who, err := remember(g, key, func() (*user, error) {
		if _, known := g.familiar.Get(key); !known && !g.newTokens.Allow() {
			return nil, status.Error(codes.ResourceExhausted, "too many new tokens: try again")
		}
		review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token, Audiences: g.opts.Audiences}}
		if err := g.post("token", g.opts.Home, "/apis/authentication.k8s.io/v1/tokenreviews", review); err != nil {
			return nil, err
		}
		// An authenticator that knows nothing of audiences accepts the token all the same.
		meantForUs := len(g.opts.Audiences) == 0 || slices.ContainsFunc(review.Status.Audiences, func(audience string) bool {
			return slices.Contains(g.opts.Audiences, audience)
		})
		if !g.count("token", review.Status.Authenticated && meantForUs) {
			g.familiar.Delete(key)
			return nil, nil
		}
		g.familiar.Set(key, true, familiarFor)
		encoded, err := review.Status.User.Marshal()
		return &user{UserInfo: review.Status.User, key: digest(encoded)}, err
	})
	if err == nil && who == nil {
		return nil, status.Error(codes.Unauthenticated, "the token is not valid for this service")
	}
	return who, err
}

// right is leave to list a resource or, with a path, to get a non-resource URL.
type right struct{ cluster, group, resource, namespace, path string }

func (g *Guard) reviewAccess(who *user, r right) (bool, error) {
	key := strings.Join([]string{who.key, r.cluster, r.group, r.resource, r.namespace, r.path}, "\x00")
	return remember(g, key, func() (bool, error) {
		if g.pace(who).Wait(g.lifetime) != nil {
			return false, status.Error(codes.Unavailable, "the service is shutting down")
		}
		review := &authorizationv1.SubjectAccessReview{Spec: g.subject(who, r.cluster)}
		if r.path != "" {
			review.Spec.NonResourceAttributes = &authorizationv1.NonResourceAttributes{Verb: "get", Path: r.path}
		} else {
			review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{Verb: "list", Group: r.group, Resource: r.resource, Namespace: r.namespace}
		}
		if err := g.post("access", r.cluster, "/apis/authorization.k8s.io/v1/subjectaccessreviews", review); err != nil {
			return false, err
		}
		return g.count("access", review.Status.Allowed), nil
	})
}

// pace returns a user's limiter. Two first calls at once may each make one, which costs a burst.
func (g *Guard) pace(who *user) *rate.Limiter {
	limiter, found := g.paces.Get(who.Username)
	if !found {
		limiter = rate.NewLimiter(userReviewRate, userReviewBurst)
		g.paces.Set(who.Username, limiter, familiarFor)
	}
	return limiter.(*rate.Limiter)
}

// subject is the user as a cluster is to know them. A service account or a group
// such as system:masters in one cluster is not its namesake in another.
func (g *Guard) subject(who *user, cluster string) authorizationv1.SubjectAccessReviewSpec {
	prefix := ""
	if cluster != g.opts.Home && !g.opts.SharedNames {
		prefix = "kubevitals:" + g.opts.Home + ":"
	}
	spec := authorizationv1.SubjectAccessReviewSpec{User: prefix + who.Username, UID: who.UID, Extra: map[string]authorizationv1.ExtraValue{}}
	for _, group := range who.Groups {
		spec.Groups = append(spec.Groups, prefix+group)
	}
	for key, values := range who.Extra {
		spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	return spec
}

// remember asks once for all who want the same answer, and keeps it. It never keeps an error.
func remember[T any](g *Guard, key string, ask func() (T, error)) (T, error) {
	answer, err, _ := g.flights.Do(key, func() (any, error) {
		if answer, found := g.answers.Get(key); found {
			return answer, nil
		}
		answer, err := ask()
		if err == nil {
			g.answers.Set(key, answer, g.opts.TTL)
		}
		return answer, err
	})
	return answer.(T), err
}

// post fills in the status of a review.
func (g *Guard) post(kind, cluster, path string, review runtime.Object) error {
	ctx, cancel := context.WithTimeout(g.lifetime, reviewTimeout)
	defer cancel()
	if err := g.clients[cluster].Post().AbsPath(path).Body(review).Do(ctx).Into(review); err != nil {
		g.reviews.WithLabelValues(kind, "error").Inc()
		g.complain.Do(func() {
			g.opts.Log.Warn("a review failed, so access is denied", "review", kind, "cluster", cluster, "error", err)
		})
		return status.Errorf(codes.Unavailable, "access is denied, because the %s review failed", kind)
	}
	return nil
}

func (g *Guard) count(kind string, allowed bool) bool {
	result := "denied"
	if allowed {
		result = "allowed"
	}
	g.reviews.WithLabelValues(kind, result).Inc()
	return allowed
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return string(sum[:])
}
