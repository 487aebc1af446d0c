package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/kubevitals/kubevitals/clients"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const syncPoll = 25 * time.Millisecond

// errSyncing marks a session that was reached but had not synced in time.
var errSyncing = errors.New("the first sync has not finished")

// session is a connection that has synced, and what it covers.
type session struct {
	*clients.Client
	close func()
	// addr is empty for an engine in process.
	addr string
	// clusters are the ones asked about. Kinds and coverage are theirs alone.
	clusters []string
	coverage *pb.GetCoverageResponse
	kinds    catalog
}

// open connects and waits for the first sync. An engine in process watches only
// the given namespaces; none is the whole cluster. The caller closes the session.
func (c *connection) open(ctx context.Context, namespaces []string) (*session, error) {
	client, stop, err := c.dial(ctx, namespaces)
	if err != nil {
		return nil, err
	}
	s := &session{Client: clients.FromConn(bounded{client.Conn(), c.requestTimeout}), close: stop, addr: c.address()}
	if c.unsynced {
		err = s.refresh(ctx, c.local.Contexts)
	} else {
		err = s.sync(ctx, c.requestTimeout, c.local.Contexts)
	}
	if err == nil {
		err = c.checkContext(s)
	}
	if err != nil {
		stop()
		return nil, err
	}
	return s, nil
}

// checkContext looks at a --context that is not the name of a service's only
// cluster. It may be the user's name for the same one, but it must not be a typo,
// nor a way to get staging's answer for production from a forgotten variable.
func (c *connection) checkContext(s *session) error {
	if s.addr == "" || len(c.local.Contexts) != 1 || slices.Contains(s.clusters, c.local.Contexts[0]) {
		return nil
	}
	name := c.local.Contexts[0]
	config, _ := c.kubeconfig().RawConfig()
	switch {
	case config.Contexts[name] == nil:
		return fmt.Errorf("%q is neither a context of the kubeconfig nor the service's cluster, %s", name, oneLine(some(s.clusters, 1)))
	case c.addr == "":
		return fmt.Errorf("$KUBEVITALS_ADDR is a service of cluster %s, not %s; unset it, or pass --addr if they are the same", oneLine(some(s.clusters, 1)), name)
	default:
		return nil
	}
}

// kindName is what can be the name of a kind.
var kindName = regexp.MustCompile(`^[A-Za-z][-A-Za-z0-9]*$`)

// openFor is open for a command that names kinds, which may be cluster-scoped.
func (c *connection) openFor(ctx context.Context, namespaces, words []string) (*session, error) {
	if c.address() != "" {
		return c.open(ctx, nil)
	}
	c.local.Kinds = nil
	for _, word := range words {
		if name, _, _ := strings.Cut(word, "."); kindName.MatchString(name) {
			c.local.Kinds = append(c.local.Kinds, name)
		}
	}
	c.local.Kinds = distinct(c.local.Kinds)
	s, err := c.open(ctx, namespaces)
	if err != nil || len(namespaces) == 0 {
		return s, err
	}
	// A cluster-scoped custom resource may own objects in any namespace, and would
	// look healthy without them.
	ownsAnywhere := func(k *kind) bool {
		return !k.namespaced && !k.builtIn() && k.sources[0].GetState() != pb.SourceState_SOURCE_STATE_FORBIDDEN
	}
	for _, word := range words {
		if kinds, _ := s.kinds.resolve(word); slices.ContainsFunc(kinds, ownsAnywhere) {
			s.close()
			return c.open(ctx, nil)
		}
	}
	return s, nil
}

// bounded gives each unary call a deadline.
type bounded struct {
	grpc.ClientConnInterface
	timeout time.Duration
}

func (b bounded) Invoke(ctx context.Context, method string, req, reply any, opts ...grpc.CallOption) error {
	ctx, cancel := withTimeout(ctx, b.timeout)
	defer cancel()
	return b.ClientConnInterface.Invoke(ctx, method, req, reply, opts...)
}

// withTimeout is context.WithTimeout, except that zero is no limit.
func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

// sync returns once the service answers, with the coverage as it is after that.
func (s *session) sync(ctx context.Context, timeout time.Duration, contexts []string) error {
	ctx, cancel := withTimeout(ctx, timeout)
	defer cancel()
	probe := &pb.ListHealthRequest{PageSize: 1}
	for delay, reached := syncPoll, false; ; delay, reached = min(delay+delay/8, time.Second), true {
		_, notReady := pb.NewHealthServiceClient(s.Conn()).ListHealth(ctx, probe)
		err := s.refresh(ctx, contexts)
		switch {
		case reached && ctx.Err() != nil:
			return fmt.Errorf("%w%s", errSyncing, s.syncingKinds())
		case err != nil:
			return err
		case s.addr == "" && s.unreachable() != nil:
			return s.unreachable()
		case notReady == nil:
			return nil
		case status.Code(notReady) != codes.Unavailable:
			return s.explain(notReady)
		}
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
	}
}

// refresh reads the coverage of the clusters that contexts name, or of all.
func (s *session) refresh(ctx context.Context, contexts []string) error {
	coverage, err := s.Coverage(ctx)
	if err != nil {
		return s.explain(err)
	}
	var clusters []string
	for _, cluster := range coverage.GetClusters() {
		clusters = append(clusters, cluster.GetName())
	}
	// A service's name for its only cluster need not be the user's name for it.
	if len(contexts) > 1 || len(contexts) == 1 && len(clusters) > 1 {
		for _, name := range contexts {
			if !slices.Contains(clusters, name) {
				return fmt.Errorf("the service watches no cluster %q; it has %s", name, strings.Join(clusters, ", "))
			}
		}
		clusters = slices.DeleteFunc(clusters, func(name string) bool { return !slices.Contains(contexts, name) })
		coverage.Clusters = slices.DeleteFunc(coverage.Clusters, func(c *pb.ClusterCoverage) bool { return !slices.Contains(contexts, c.GetName()) })
		coverage.Kinds = slices.DeleteFunc(coverage.Kinds, func(k *pb.KindCoverage) bool { return !slices.Contains(contexts, k.GetCluster()) })
	}
	s.clusters, s.coverage, s.kinds = clusters, coverage, newCatalog(coverage.GetKinds())
	return nil
}

// unreachable returns an error if no cluster can be reached.
func (s *session) unreachable() error {
	var err error
	for _, cluster := range s.coverage.GetClusters() {
		if cluster.GetState() == pb.SourceState_SOURCE_STATE_LIVE || cluster.GetReason() == "" {
			return nil
		}
		err = fmt.Errorf("cannot read %s: %s", clusterName(cluster.GetName()), oneLine(cluster.GetReason()))
	}
	return err
}

// clusterTrouble is "cluster prod is stale: the reason".
func clusterTrouble(cluster *pb.ClusterCoverage) string {
	return join(": ", clusterName(cluster.GetName())+" is "+strings.ToLower(stateWord(cluster.GetState())), cluster.GetReason())
}

func clusterName(name string) string {
	if name == "" {
		return "the cluster"
	}
	return "cluster " + name
}

func (s *session) syncingKinds() string {
	var kinds []string
	for _, k := range s.coverage.GetKinds() {
		if k.GetState() == pb.SourceState_SOURCE_STATE_SYNCING {
			kinds = append(kinds, k.GetResource())
		}
	}
	if len(kinds) == 0 {
		return ""
	}
	return ": still listing " + some(kinds, 3)
}

// explain turns the error of a call into one line that says what to do.
func (s *session) explain(err error) error {
	st, ok := status.FromError(err)
	if !ok || err == nil {
		return err
	}
	msg := oneLine(st.Message())
	if s.addr == "" {
		return errors.New(msg)
	}
	switch st.Code() {
	case codes.Unavailable:
		return fmt.Errorf("cannot reach the service at %s: %s", s.addr, dialFailure(msg))
	case codes.DeadlineExceeded:
		return fmt.Errorf("the service at %s did not answer in time", s.addr)
	case codes.Unauthenticated:
		return fmt.Errorf("not logged in to %s: %s (see --token-file)", s.addr, msg)
	case codes.Unimplemented:
		return fmt.Errorf("%s is not the gRPC port of kubevitals: %s", s.addr, msg)
	default:
		return errors.New(msg)
	}
}

// dialFailure finds the reason inside gRPC's account of a failed connection.
func dialFailure(msg string) string {
	for _, known := range []struct{ sign, reason string }{
		{"connection refused", "connection refused"},
		{"does not look like a TLS handshake", "it does not speak TLS, which a token, a CA or an address beyond loopback requires"},
		{"HTTP/1.1 header", "that is an HTTP port; use the gRPC one (7070 by default)"},
		{"error reading server preface", "it closed the connection; if it uses TLS, pass --ca-file or --tls"},
		{"produced zero addresses", "no such host"},
	} {
		if strings.Contains(msg, known.sign) {
			return known.reason
		}
	}
	if _, reason, ok := strings.Cut(msg, "x509: "); ok {
		return strings.TrimSuffix(reason, `"`) + " (see --ca-file and --tls-server-name)"
	}
	if _, reason, ok := strings.Cut(msg, `desc = "transport: `); ok {
		return strings.TrimSuffix(reason, `"`)
	}
	return msg
}
