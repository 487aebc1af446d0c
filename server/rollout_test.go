package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const selectDeployments = `"filter": {"kinds": ["deploy"]}, "revision": {"label": "version", "value": "v2"}`

// onVersion makes a Deployment whose ring is its namespace.
func onVersion(path, version string, phase health.Phase) *health.Summary {
	s := object(deployments, path, phase)
	s.Labels = health.NewLabels([]health.Label{{Key: "version", Value: version}, {Key: "ring", Value: s.Namespace}})
	return s
}

func rolloutSpec(t *testing.T, fields string) *pb.RolloutSpec {
	t.Helper()
	s := &pb.RolloutSpec{}
	must(t, protojson.Unmarshal([]byte("{"+fields+"}"), s))
	return s
}

func nextRollout(t *testing.T, stream grpc.ServerStreamingClient[pb.WatchRolloutResponse]) *pb.Rollout {
	t.Helper()
	for {
		message, err := stream.Recv()
		must(t, err)
		if message.Rollout != nil {
			return message.Rollout
		}
	}
}

func TestARolloutStreamFiresWhenASoakOrADeadlineEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := synced(onVersion("canary/web", "v2", health.Running), onVersion("prod/web", "v1", health.Running))
		conn, stop := InProcess(g)
		defer stop()
		described := rolloutSpec(t, selectDeployments+`, "groupLabel": "ring",
			"strategy": {"type": "ProgressivePerGroup", "progressivePerGroup": {"minSuccessTime": "100s", "progressDeadline": "7m", "maxFailures": 0}}`)
		client := pb.NewRolloutServiceClient(conn)
		stream, err := client.WatchRollout(t.Context(), &pb.WatchRolloutRequest{Rollout: &pb.WatchRolloutRequest_Spec{Spec: described}})
		must(t, err)
		expect := func(after time.Duration, message string) *pb.Rollout {
			t.Helper()
			began := time.Now()
			r := nextRollout(t, stream)
			equal(t, "the next answer", []any{time.Since(began).Round(time.Second), r.Message}, []any{after, message})
			return r
		}
		expect(0, "0 of 2 succeeded, 1 soaking, 1 waiting")
		expect(100*time.Second, "1 of 2 succeeded, 1 may start")
		c.Put(onVersion("prod/web", "v2", health.Degraded))
		expect(0, "1 of 2 succeeded, 1 progressing")
		last := expect(7*time.Minute, "1 of 2 succeeded, 1 timed out")
		equal(t, "the end", []any{last.State, last.Targets[1].Message}, []any{pb.RolloutState_ROLLOUT_STATE_BREACHED, "news of web"})

		once, err := client.GetRollout(t.Context(), &pb.GetRolloutRequest{Rollout: &pb.GetRolloutRequest_Spec{Spec: described}})
		must(t, err)
		equal(t, "one answer, from the same memory", once.Rollout, last)
		beat, err := stream.Recv()
		must(t, err)
		equal(t, "a heartbeat", beat, &pb.WatchRolloutResponse{})
	})
}

func TestBadRolloutRequests(t *testing.T) {
	g, c := unsynced()
	client := pb.NewRolloutServiceClient(run(t, Options{Graph: g}).conn)
	named := &pb.GetRolloutRequest{Rollout: &pb.GetRolloutRequest_Name{Name: "shop"}}
	_, err := client.GetRollout(as(t, ""), named)
	failsWith(t, err, codes.Unavailable, "first sync")
	c.Synced()
	_, err = client.GetRollout(as(t, ""), named)
	failsWith(t, err, codes.NotFound, `"shop"`)
	_, err = client.GetRollout(as(t, ""), &pb.GetRolloutRequest{})
	failsWith(t, err, codes.InvalidArgument, "name")
	for fields, want := range map[string]string{
		``: "filter.kinds",
		`"filter": {"kinds": ["deploy"], "phases": ["PHASE_RUNNING"]}`:    "filter.phases",
		selectDeployments + `, "strategy": {"all": {"timeout": "5m"}}`:    "use progressDeadline",
		selectDeployments + `, "strategy": {"all": {"maxFailures": 0.5}}`: "strategy.all.maxFailures",
	} {
		_, err = client.GetRollout(as(t, ""), &pb.GetRolloutRequest{Rollout: &pb.GetRolloutRequest_Spec{Spec: rolloutSpec(t, fields)}})
		failsWith(t, err, codes.InvalidArgument, want)
	}
}

func namedRollout(t *testing.T) []spec.Rollout {
	t.Helper()
	r, err := spec.ParseRollout([]byte(`{"name": "web", "strategy": {"type": "Progressive"}, ` + selectDeployments + "}"))
	must(t, err)
	return []spec.Rollout{*r}
}

func TestRolloutGauges(t *testing.T) {
	g, _ := synced(onVersion("canary/web", "v2", health.Failed), onVersion("prod/web", "v1", health.Running))
	_, scrape := run(t, Options{Graph: g, Rollouts: namedRollout(t)}).fetch(t, "", "/metrics", "")
	for _, series := range []string{
		`kubevitals_rollout_breached{rollout="web"} 1`,
		`kubevitals_rollout_done{rollout="web"} 0`,
		`kubevitals_rollout_targets{rollout="web",status="Failed"} 1`,
		`kubevitals_rollout_targets{rollout="web",status="ToApply"} 1`,
		`kubevitals_rollout_targets{rollout="web",status="Unknown"} 0`,
	} {
		if !strings.Contains(scrape, series+"\n") {
			t.Errorf("no series %s", series)
		}
	}
}

func TestARolloutFollowsTheCallersRights(t *testing.T) {
	g, _ := synced(onVersion("shop/web", "v2", health.Running), onVersion("secret/web", "v2", health.Running))
	api := newReviewer(t, map[string][]string{"ann": {"deployments/shop"}})
	opts := withLogin(t, g, api)
	opts.Rollouts = namedRollout(t)
	r := run(t, opts)
	if code, answer := r.fetch(t, "ann", "/api/GetRollout", `{"name": "web"}`); code != http.StatusOK || strings.Contains(answer, "secret") {
		t.Errorf("%d %s", code, answer)
	}

	stream, err := pb.NewRolloutServiceClient(r.conn).WatchRollout(as(t, "ann"), &pb.WatchRolloutRequest{Rollout: &pb.WatchRolloutRequest_Name{Name: "web"}})
	must(t, err)
	first := nextRollout(t, stream)
	equal(t, "with partial rights", []any{first.State, first.Message}, []any{pb.RolloutState_ROLLOUT_STATE_PROGRESSING, "1 of 2 succeeded, 1 unknown"})
	api.grant("ann", "deployments/*")
	for nextRollout(t, stream).State != pb.RolloutState_ROLLOUT_STATE_DONE {
	}
	api.with(func() { api.revoked["ann"] = true })
	for err == nil {
		_, err = stream.Recv()
	}
	failsWith(t, err, codes.Unauthenticated, "")
}

func TestALargeRolloutKeepsWhatMattersWithinOneMessage(t *testing.T) {
	const total = 6000
	g, c := unsynced(onVersion("zz/last", "v2", health.Failed))
	for i := range total - 1 {
		c.Put(onVersion(fmt.Sprintf("shop/%0250d", i), "v2", health.Running))
	}
	c.Synced()
	conn, stop := InProcessWith(Options{Graph: g, Rollouts: namedRollout(t)})
	defer stop()
	answer, err := pb.NewRolloutServiceClient(conn).GetRollout(t.Context(), &pb.GetRolloutRequest{Rollout: &pb.GetRolloutRequest_Name{Name: "web"}})
	must(t, err)
	r := answer.Rollout
	equal(t, "the answer", []any{r.OmittedTargets > 0, len(r.Targets) + int(r.OmittedTargets), r.Targets[len(r.Targets)-1].Name},
		[]any{true, total, "home/zz/Deployment/last"})
}
