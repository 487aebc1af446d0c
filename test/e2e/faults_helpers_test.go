package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

const (
	faultRunning  = pb.Phase_PHASE_RUNNING
	faultUnknown  = pb.Phase_PHASE_UNKNOWN
	faultDegraded = pb.Phase_PHASE_DEGRADED
	faultFailed   = pb.Phase_PHASE_FAILED
	faultLive     = pb.SourceState_SOURCE_STATE_LIVE
)

// faultPhases holds phases by "Kind/name".
type faultPhases map[string]pb.Phase

func faultPhasesOf(items []*pb.Health) faultPhases {
	phases := faultPhases{}
	for _, h := range items {
		phases[harness.Name(h.GetRef())] = h.GetPhase()
	}
	return phases
}

// check returns an error unless a list and the gauges both show just these top owners in a namespace.
func (want faultPhases) check(t *testing.T, svc *harness.Service, ns string) error {
	gauges := faultPhases{}
	for _, series := range svc.Scrape(t).Select("kubevitals_phase", "namespace="+ns) {
		gauges[series.Labels["kind"]+"/"+series.Labels["name"]] = pb.Phase(pb.Phase_value["PHASE_"+strings.ToUpper(series.Labels["phase"])])
	}
	listed := faultPhasesOf(svc.List(t, &pb.Filter{Namespaces: []string{ns}}))
	if fmt.Sprint(listed) != fmt.Sprint(want) || fmt.Sprint(gauges) != fmt.Sprint(want) {
		return fmt.Errorf("the list has %v and the gauges %v, want %v", listed, gauges, want)
	}
	return nil
}

func (want faultPhases) await(t *testing.T, svc *harness.Service, ns string) {
	t.Helper()
	harness.Eventually(t, func() error { return want.check(t, svc, ns) })
}

// faultWithin checks a promise about time.
func faultWithin(t *testing.T, what string, since time.Time, limit time.Duration) {
	t.Helper()
	took := time.Since(since).Round(100 * time.Millisecond)
	if t.Logf("%s after %v", what, took); took > limit {
		t.Errorf("that is more than %v", limit)
	}
}

// faultPods makes bare Pods, by name.
func faultPods(t *testing.T, cp *harness.ControlPlane, ns string, states map[string]harness.PodState) {
	t.Helper()
	for name, state := range states {
		cp.Apply(t, ns, fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: app, image: manual}]}}", name))
		cp.SetPod(t, ns, name, state)
	}
}

// faultCustom is the manifest of a custom object that is Running, or else Failed.
func faultCustom(group, kind, name string, running bool) string {
	condition := map[bool]string{true: "Ready", false: "Stalled"}[running]
	return fmt.Sprintf(`{apiVersion: %s/v1, kind: %s, metadata: {name: %s}, status: {conditions: [{type: %s, status: "True", reason: Test}]}}`,
		group, kind, name, condition)
}

// faultTroubles returns the kinds in the coverage that are not live, by kind, or by API version for a whole group.
func faultTroubles(t *testing.T, svc *harness.Service) map[string]*pb.KindCoverage {
	troubles := map[string]*pb.KindCoverage{}
	for _, kind := range svc.Coverage(t).GetKinds() {
		if kind.GetState() != faultLive {
			troubles[cmp.Or(kind.GetKind(), kind.GetApiVersion())] = kind
		}
	}
	return troubles
}

// faultAwaitTroubles waits until just these kinds are not live, each with a reason that holds the given words.
func faultAwaitTroubles(t *testing.T, svc *harness.Service, want map[string]string) {
	t.Helper()
	harness.Eventually(t, func() error {
		got := faultTroubles(t, svc)
		matches := len(got) == len(want)
		for kind, words := range want {
			matches = matches && strings.Contains(got[kind].GetReason(), words)
		}
		if !matches {
			return fmt.Errorf("the coverage has trouble with %v, want %v", got, want)
		}
		return nil
	})
}

func faultWantHistory(t *testing.T, stream *harness.Recorder, object string, want ...pb.Phase) {
	t.Helper()
	stream.WaitPhase(t, object, want[len(want)-1])
	if got := stream.Phases(object); !slices.Equal(got, want) {
		t.Errorf("%s went through %v, want %v", object, got, want)
	}
}

// faultEtcd changes the cluster behind the API server's back, as another API server would.
func faultEtcd(t *testing.T, cp *harness.ControlPlane, call, key string, value []byte) {
	t.Helper()
	request := map[string][]byte{"key": []byte("/registry/" + key)}
	if value != nil {
		request["value"] = value
	}
	body, err := json.Marshal(request)
	harness.Must(t, err)
	resp, err := http.Post(cp.EtcdURL+"/v3/kv/"+call, "application/json", bytes.NewReader(body))
	harness.Must(t, err)
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		t.Fatalf("etcd answered %s to %s %s", resp.Status, call, key)
	}
}
