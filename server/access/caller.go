package access

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

const (
	// parallelReviews is how many reviews one call has under way.
	parallelReviews = 8
	// refusalsPerRecheck bounds what a tenant's stream costs the API server, however
	// many namespaces it is shut out of.
	refusalsPerRecheck = 100
)

// Caller is who makes one call, and what has been decided for them during it. It
// belongs to the call's goroutine. A nil Caller needed no login and sees everything.
type Caller struct {
	guard *Guard
	token string
	user  *user

	decided map[right]bool
	// refused holds the rights that decided refuses, longest unchecked first.
	refused []right
}

type callerKey struct{}

// NewContext returns a context that carries the caller.
func NewContext(ctx context.Context, c *Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// FromContext returns the caller of the call that ctx belongs to.
func FromContext(ctx context.Context) *Caller {
	c, _ := ctx.Value(callerKey{}).(*Caller)
	return c
}

// Name is the caller's user name, or "" without a login.
func (c *Caller) Name() string {
	if c == nil {
		return ""
	}
	return c.user.Username
}

// KnownIn reports whether the caller is a user of the cluster in its own right.
func (c *Caller) KnownIn(cluster string) bool {
	return c == nil || cluster == c.guard.opts.Home || c.guard.opts.SharedNames
}

// MayGet returns an error unless the caller may get a non-resource URL in the home cluster.
func (c *Caller) MayGet(path string) error {
	if c == nil {
		return nil
	}
	allowed, err := c.guard.reviewAccess(c.user, right{cluster: c.guard.opts.Home, path: path})
	if err == nil && !allowed {
		return status.Errorf(codes.PermissionDenied, "user %q may not get the non-resource URL %s", c.Name(), path)
	}
	return err
}

// SeesAll reports whether the caller may list every resource in every cluster, so
// that nothing needs hiding.
func (c *Caller) SeesAll(ctx context.Context) (bool, error) {
	if c == nil {
		return true, nil
	}
	for cluster := range c.guard.clients {
		if allowed, err := c.mayList(ctx, everythingIn(cluster)); !allowed {
			return false, err
		}
	}
	return true, nil
}

// Decide runs build until every scope that it asks about has been reviewed, so only
// the last run counts. visible never blocks, and may be called under a lock: it says
// no to a scope that is new, and the reviews happen between runs.
func (c *Caller) Decide(ctx context.Context, build func(visible func(health.Scope) bool)) error {
	if c == nil {
		build(func(health.Scope) bool { return true })
		return nil
	}
	for {
		wanted := map[right]bool{}
		build(func(scope health.Scope) bool {
			r := rightTo(scope)
			allowed, known := c.decided[r]
			if !known {
				wanted[r] = true
			}
			return allowed
		})
		if len(wanted) == 0 {
			return nil
		}
		if _, err := c.review(ctx, slices.Collect(maps.Keys(wanted))); err != nil {
			return err
		}
	}
}

// Recheck reviews the token again, every right that was granted, and some that were
// refused. It reports whether a decision changed. A stream calls it at each heartbeat.
func (c *Caller) Recheck(ctx context.Context) (changed bool, err error) {
	if c == nil {
		return false, nil
	}
	who, err := c.guard.reviewToken(c.token)
	if err != nil {
		return false, err
	}
	c.user = who
	turn := min(len(c.refused), refusalsPerRecheck)
	rights := slices.Clone(c.refused[:turn])
	c.refused = c.refused[turn:]
	for r, allowed := range c.decided {
		if allowed {
			rights = append(rights, r)
		}
	}
	changed, err = c.review(ctx, rights)
	if changed {
		// One new grant suggests more, so every refusal is asked again when next needed.
		for _, r := range c.refused {
			delete(c.decided, r)
		}
		c.refused = nil
	}
	return changed, err
}

func (c *Caller) review(ctx context.Context, rights []right) (changed bool, err error) {
	allowed := make([]bool, len(rights))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReviews)
	for i, r := range rights {
		group.Go(func() (err error) {
			allowed[i], err = c.mayList(ctx, r)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return false, err
	}
	for i, r := range rights {
		changed = changed || c.decided[r] != allowed[i]
		c.decided[r] = allowed[i]
		if !allowed[i] {
			c.refused = append(c.refused, r)
		}
	}
	return changed, nil
}

// mayList asks the widest question first: one answer then serves an administrator,
// and one for each kind serves a cluster-wide reader.
func (c *Caller) mayList(ctx context.Context, r right) (bool, error) {
	g := c.guard
	if g.clients[r.cluster] == nil || r.cluster != g.opts.Home && g.opts.Unreachable(r.cluster) {
		return false, nil
	}
	everywhere := r
	everywhere.namespace = ""
	for _, question := range slices.Compact([]right{everythingIn(r.cluster), everywhere, r}) {
		if err := ctx.Err(); err != nil {
			return false, status.FromContextError(err).Err()
		}
		if allowed, err := g.reviewAccess(c.user, question); allowed || err != nil {
			return allowed, err
		}
	}
	return false, nil
}

func everythingIn(cluster string) right { return right{cluster: cluster, group: "*", resource: "*"} }

func rightTo(scope health.Scope) right {
	kind := scope.Kind
	switch {
	case kind.Resource == "":
		// RBAC cannot be asked about a kind that was never discovered.
		return everythingIn(kind.Cluster)
	case !kind.Namespaced:
		// A Role in some namespace must not open a cluster-scoped kind.
		return right{cluster: kind.Cluster, group: kind.Group, resource: kind.Resource}
	default:
		return right{cluster: kind.Cluster, group: kind.Group, resource: kind.Resource, namespace: scope.Namespace}
	}
}
