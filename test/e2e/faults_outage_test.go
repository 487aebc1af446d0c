package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

const faultGroup = "faults.example.com"

func TestFaultAPIServerKilled(t *testing.T) {
	t.Parallel()
	faultOutage(t, 40*time.Second, (*harness.ControlPlane).KillAPIServer, func(cp *harness.ControlPlane) {
		cp.SetStreamingLists(false) // so that one test or the other recovers by each path
		harness.Must(t, cp.StartAPIServer())
	})
}

func TestFaultAPIServerFrozen(t *testing.T) {
	t.Parallel()
	faultOutage(t, 75*time.Second, (*harness.ControlPlane).FreezeAPIServer, (*harness.ControlPlane).ThawAPIServer)
}

func faultOutage(t *testing.T, blindWithin time.Duration, begin, end func(*harness.ControlPlane)) {
	cp := harness.New(t, harness.Options{})
	ns := cp.Namespace(t)
	cp.InstallCRD(t, harness.CRD{Group: faultGroup, Kind: "Gadget"})
	cp.Apply(t, ns, faultCustom(faultGroup, "Gadget", "broken", false))
	old := cp.Apply(t, ns, faultCustom(faultGroup, "Gadget", "reborn", true))[0]
	faultPods(t, cp, ns, map[string]harness.PodState{"steady": harness.Ready, "deleted": harness.Ready, "crashing": harness.CrashLoop})
	svc := cp.Serve(t)
	faultPhases{
		"Pod/steady": faultRunning, "Pod/deleted": faultRunning, "Gadget/reborn": faultRunning,
		"Pod/crashing": faultDegraded, "Gadget/broken": faultFailed,
	}.await(t, svc, ns)
	stream := svc.Watch(t, &pb.Filter{Namespaces: []string{ns}})

	begin(cp)
	began := time.Now()
	reborn := harness.Parse(t, faultCustom(faultGroup, "Gadget", "reborn", false))[0]
	reborn.SetNamespace(ns)
	reborn.SetUID("11111111-2222-3333-4444-555555555555")
	reborn.SetCreationTimestamp(old.GetCreationTimestamp())
	stored, err := reborn.MarshalJSON()
	harness.Must(t, err)
	faultEtcd(t, cp, "deleterange", "pods/"+ns+"/deleted", nil)
	faultEtcd(t, cp, "deleterange", faultGroup+"/gadgets/"+ns+"/reborn", nil)
	faultEtcd(t, cp, "put", faultGroup+"/gadgets/"+ns+"/reborn", stored)

	harness.Eventually(t, func() error {
		harness.Must(t, harness.Reachable(svc.URL+"/livez"))
		for _, h := range svc.List(t, &pb.Filter{All: true}) {
			if phase := h.GetPhase(); !h.GetStale() || phase != faultUnknown && phase != faultDegraded && phase != faultFailed {
				return fmt.Errorf("%s is still %v", harness.Name(h.GetRef()), phase)
			}
		}
		return faultPhases{
			"Pod/steady": faultUnknown, "Pod/deleted": faultUnknown, "Gadget/reborn": faultUnknown,
			"Pod/crashing": faultDegraded, "Gadget/broken": faultFailed,
		}.check(t, svc, ns)
	})
	faultWithin(t, "nothing claimed health", began, blindWithin)
	svc.WaitMetric(t, 0, "kubevitals_source_up", "kind=Pod")
	if reason := faultTroubles(t, svc)["Pod"].GetReason(); reason == "" {
		t.Error("the coverage gives no reason for Pods")
	}
	if reason := svc.Coverage(t).GetClusters()[0].GetReason(); !strings.Contains(reason, "cannot reach the API server") {
		t.Errorf("the coverage gives the reason %q for the cluster", reason)
	}

	end(cp)
	back := time.Now()
	faultPhases{"Pod/steady": faultRunning, "Gadget/reborn": faultFailed, "Pod/crashing": faultDegraded, "Gadget/broken": faultFailed}.await(t, svc, ns)
	faultAwaitTroubles(t, svc, nil)
	faultWithin(t, "every answer was right", back, 15*time.Second)

	stream.WaitRemoved(t, "Pod/deleted")
	stream.Wait(t, "Gadget/reborn", func(h *pb.Health) bool { return h.GetRef().GetUid() == string(reborn.GetUID()) })
	faultWantHistory(t, stream, "Pod/steady", faultRunning, faultUnknown, faultRunning)
	faultWantHistory(t, stream, "Pod/crashing", faultDegraded)
	faultWantHistory(t, stream, "Gadget/broken", faultFailed)
	if removed := faultRemoved(stream.Messages()); slices.Contains(removed, "Pod/crashing") || slices.Contains(removed, "Gadget/broken") {
		t.Errorf("a failure was resolved by removing it: %v", removed)
	}
}

func faultRemoved(messages []*pb.WatchHealthResponse) (names []string) {
	for _, message := range messages {
		for _, ref := range message.GetRemoved() {
			names = append(names, harness.Name(ref))
		}
	}
	return names
}

// The API server restarts while the service is stopped. The service then sees no
// outage, resumes, and is told that its resource versions have expired.
func TestFaultExpiredResourceVersion(t *testing.T) {
	t.Parallel()
	cp := harness.New(t, harness.Options{})
	ns := cp.Namespace(t)
	cp.InstallCRD(t, harness.CRD{Group: faultGroup, Kind: "Gadget"})
	const gadgets = 1200 // more than a page
	for i := range gadgets {
		name := fmt.Sprint("gadget-", i)
		faultEtcd(t, cp, "put", faultGroup+"/gadgets/"+ns+"/"+name, fmt.Appendf(nil,
			`{"apiVersion":"%s/v1","kind":"Gadget","metadata":{"namespace":%q,"name":%q,"uid":%[3]q},"status":{"conditions":[{"type":"Ready","status":"True"}]}}`,
			faultGroup, ns, name))
	}
	svc := cp.Serve(t)
	svc.WaitMetric(t, gadgets, "kubevitals_objects", "kind=Gadget", "phase=Running")
	stream := svc.Watch(t, &pb.Filter{Namespaces: []string{ns}})

	for round, streaming := range []bool{true, false} {
		seen, asked := len(stream.Messages()), len(cp.Requests(t, harness.ServiceUser))
		deleted, left := fmt.Sprint("gadget-", round), gadgets-round-1
		svc.Freeze()
		cp.KillAPIServer()
		faultEtcd(t, cp, "deleterange", faultGroup+"/gadgets/"+ns+"/"+deleted, nil)
		cp.SetStreamingLists(streaming)
		cp.RestartAPIServer(t)
		svc.Thaw()

		harness.Eventually(t, func() error {
			scraped, listed := len(svc.Scrape(t).Select("kubevitals_phase", "kind=Gadget", "phase=Running")), len(svc.List(t, &pb.Filter{Namespaces: []string{ns}}))
			if min(scraped, listed) < left {
				t.Fatalf("a scrape saw %d Gadgets and a list %d, of %d", scraped, listed, left)
			}
			if listed > left {
				return fmt.Errorf("%s is still there", deleted)
			}
			return nil
		})
		faultAwaitTroubles(t, svc, nil)
		stream.WaitRemoved(t, "Gadget/"+deleted)
		messages := stream.Messages()[seen:]
		changed := slices.ContainsFunc(messages, func(m *pb.WatchHealthResponse) bool { return len(m.GetChanged()) > 0 || m.GetSnapshot() })
		if removed := faultRemoved(messages); changed || len(removed) != 1 {
			t.Errorf("the relist removed %v; it sent unchanged objects: %t", removed, changed)
		}

		var resumed, streamed, paged bool
		for _, r := range cp.Requests(t, harness.ServiceUser)[asked:] {
			if r.Resource == "gadgets" {
				resumed = resumed || r.Query.Get("resourceVersion") != ""
				streamed = streamed || r.Query.Has("sendInitialEvents") && r.Code == 200
				paged = paged || r.Query.Has("continue")
			}
		}
		if !resumed || streamed != streaming || paged == streaming {
			t.Errorf("with streaming lists %t: resumed %t, streamed %t, listed in pages %t", streaming, resumed, streamed, paged)
		}
	}
}
