//go:build soak

package e2e

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

var soakFor = flag.Duration("soak", 10*time.Minute, "how long the soak test churns")

const (
	soakGroup   = "soak.example.com"
	soakApps    = 20
	soakReaders = 10
	soakRounds  = 5
)

var soakKinds = []string{"Pod", "ReplicaSet", "Deployment", "Job", "App." + soakGroup}

// TestSoak churns a cluster in rounds, each ending in a restart of the API
// server, while readers come and go.
//
//	go test -tags soak -run TestSoak -timeout 30m -v ./e2e
func TestSoak(t *testing.T) {
	cp := harness.New(t, harness.Options{Controllers: true})
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	cp.InstallCRD(t, harness.CRD{Group: soakGroup, Kind: "App"})
	churn := &soakChurn{t: t, cp: cp, ns: ns, random: rand.New(rand.NewPCG(1, 2))}
	for app := range soakApps {
		churn.deploy(app)
		churn.runJob(app)
	}
	svc := cp.Serve(t)
	filter := &pb.Filter{Namespaces: []string{ns}, Kinds: soakKinds, All: true}

	ctx, stopReaders := context.WithCancel(t.Context())
	var reading sync.WaitGroup
	defer reading.Wait()
	defer stopReaders()
	readers := make([]soakReader, soakReaders)
	for i := range readers {
		reading.Go(func() { readers[i].run(ctx, svc.Client, filter) })
	}

	var usage []soakUsage
	start, changes := time.Now(), 0
	for round := range soakRounds {
		for end := start.Add(*soakFor * time.Duration(round+1) / soakRounds); time.Now().Before(end); changes++ {
			churn.step()
			time.Sleep(200 * time.Millisecond)
		}
		cp.KillAPIServer()
		if round == 1 {
			time.Sleep(35 * time.Second) // once, long enough to go stale
		}
		cp.SetStreamingLists(round%2 == 1)
		cp.RestartAPIServer(t)
		faultAwaitTroubles(t, svc, nil)
		usage = append(usage, soakMeasure(t, svc))
		t.Logf("round %d: %d changes so far; %+v", round+1, changes, usage[round])
	}

	harness.Eventually(t, func() error {
		var evaluated pb.ListHealthResponse
		dump := cp.Dump(t, ns, soakKinds...)
		harness.Must(t, protojson.Unmarshal([]byte(harness.Output(t, harness.Command{Args: []string{"eval", "--all", "-o", "json", "-f", dump}})), &evaluated))
		want := soakAnswers(evaluated.GetItems())
		if diff := cmp.Diff(want, soakAnswers(svc.List(t, filter))); diff != "" || len(want) < 4*soakApps {
			return fmt.Errorf("of %d objects, eval (-) and the graph (+) differ in:\n%s", len(want), diff)
		}
		for i := range readers {
			if diff := cmp.Diff(want, readers[i].answers()); diff != "" {
				return fmt.Errorf("eval (-) and a reader (+) differ in:\n%s", diff)
			}
		}
		t.Logf("eval, the graph and every reader agree on %d objects; one reader connected %d times", len(want), readers[0].connections.Load())
		return nil
	})

	// The first round is the warm-up. The allowances are far below what a leak for each
	// kind, change or connection would come to.
	warm, last := usage[1], usage[soakRounds-1]
	if last.Goroutines > warm.Goroutines+25 || last.HeapMiB > warm.HeapMiB+2 {
		t.Errorf("usage grew from %+v to %+v", warm, last)
	}
}

// soakAnswers is what must not depend on how the objects were learned of, by UID.
func soakAnswers(items []*pb.Health) map[string]string {
	answers := map[string]string{}
	for _, h := range items {
		answer := fmt.Sprintln(harness.Name(h.GetRef()), h.GetPhase(), h.GetOwn(), h.GetStale(), h.GetTopOwner(), len(h.GetOwners()), h.GetTotalCauses())
		for _, c := range h.GetConditions() {
			answer += fmt.Sprintln(c.GetType(), c.GetStatus(), c.GetReason())
		}
		for _, c := range h.GetCauses() {
			answer += fmt.Sprintln(harness.Name(c.GetRef()), c.GetPhase(), c.GetReason())
		}
		answers[h.GetRef().GetUid()] = answer
	}
	return answers
}

type soakUsage struct{ Goroutines, HeapMiB, ResidentMiB float64 }

// soakMeasure takes the least of several readings, which is close to what is in use.
func soakMeasure(t *testing.T, svc *harness.Service) soakUsage {
	var goroutines, heap, resident []float64
	for range 50 {
		scrape := svc.Scrape(t)
		goroutines = append(goroutines, scrape.Select("go_goroutines")[0].Value)
		heap = append(heap, scrape.Select("go_memstats_heap_alloc_bytes")[0].Value/(1<<20))
		resident = append(resident, scrape.Select("process_resident_memory_bytes")[0].Value/(1<<20))
		time.Sleep(100 * time.Millisecond)
	}
	return soakUsage{slices.Min(goroutines), slices.Min(heap), slices.Min(resident)}
}

// soakChurn changes a set of objects whose size stays about the same.
type soakChurn struct {
	t       *testing.T
	cp      *harness.ControlPlane
	ns      string
	random  *rand.Rand
	version int
	jobs    [soakApps]string
}

func (c *soakChurn) step() {
	switch app, n := c.random.IntN(soakApps), c.random.IntN(10); {
	case n < 2:
		c.deploy(app)
	case n < 4:
		c.runJob(app)
	case n < 5:
		// The Deployment is left without its owner for a moment, and then adopted or collected.
		c.cp.Delete(c.t, c.ns, fmt.Sprint("App/app-", app))
		c.deploy(app)
	default:
		c.applyApp(app)
	}
}

func (c *soakChurn) applyApp(app int) *harness.Object {
	return c.cp.Apply(c.t, c.ns, faultCustom(soakGroup, "App", fmt.Sprint("app-", app), c.random.IntN(4) > 0))[0]
}

func (c *soakChurn) deploy(app int) {
	c.version++
	image := fmt.Sprint([]string{"web", "web", "web", "crash", "invalid", "unready"}[c.random.IntN(6)], ":", c.version)
	manifest := harness.OwnedBy(c.t, c.applyApp(app), harness.Deployment(fmt.Sprint("app-", app), image, 1+c.random.IntN(3)))
	deployment := harness.Parse(c.t, manifest)[0]
	deployment.Object["spec"].(map[string]any)["revisionHistoryLimit"] = int64(1)
	c.cp.ApplyObject(c.t, c.ns, deployment)
}

func (c *soakChurn) runJob(app int) {
	if c.jobs[app] != "" {
		c.cp.Delete(c.t, c.ns, "Job/"+c.jobs[app])
	}
	c.version++
	c.jobs[app] = fmt.Sprint("job-", c.version)
	c.cp.Apply(c.t, c.ns, harness.Job(c.jobs[app], []string{"succeed", "fail"}[c.random.IntN(2)]))
}

// soakReader follows the stream, and drops and resumes it every few seconds.
type soakReader struct {
	connections atomic.Int64
	token       string

	mu   sync.Mutex
	held map[string]*pb.Health
}

func (r *soakReader) run(ctx context.Context, client pb.HealthServiceClient, filter *pb.Filter) {
	for ; ctx.Err() == nil; time.Sleep(rand.N(500 * time.Millisecond)) {
		if r.connections.Add(1)%10 == 0 {
			r.token = ""
		}
		connected, drop := context.WithTimeout(ctx, rand.N(4*time.Second))
		stream, err := client.WatchHealth(connected, &pb.WatchHealthRequest{Filter: filter, ResumeToken: r.token})
		for err == nil {
			var message *pb.WatchHealthResponse
			if message, err = stream.Recv(); err == nil {
				r.apply(message)
			}
		}
		drop()
	}
}

func (r *soakReader) apply(message *pb.WatchHealthResponse) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if message.GetSnapshot() {
		r.held = map[string]*pb.Health{}
	}
	for _, ref := range message.GetRemoved() {
		delete(r.held, ref.GetUid())
	}
	for _, h := range message.GetChanged() {
		r.held[h.GetRef().GetUid()] = h
	}
	r.token = message.GetResumeToken()
}

func (r *soakReader) answers() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return soakAnswers(slices.Collect(maps.Values(r.held)))
}
