package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

type readersStream = grpc.ServerStreamingClient[pb.WatchHealthResponse]

// readersUntil reads until an object has a reason, and returns how many messages that took.
func readersUntil(stream readersStream, reason string) (messages int, err error) {
	for {
		message, err := stream.Recv()
		if messages++; err != nil || slices.ContainsFunc(message.GetChanged(), func(h *pb.Health) bool { return h.GetOwn().GetReason() == reason }) {
			return messages, err
		}
	}
}

// A thousand readers connect at once, each on its own connection, and all but a
// hundred never read. Together they are owed several times the memory that the service may use.
func TestReadersThatStallHoldNobodyUp(t *testing.T) {
	const (
		readers, prompt  = 1000, 100
		objects, changes = 100, 200
		maxHeap          = 150 << 20
	)
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.InstallCRD(t, harness.CRD{Group: "readers.example.com", Kind: "Bulletin", NoStatusSubresource: true})
	report := func(name, reason string) {
		cp.Apply(t, ns, fmt.Sprintf(`{apiVersion: readers.example.com/v1, kind: Bulletin, metadata: {name: %s},
			status: {conditions: [{type: Ready, status: "False", reason: %s, message: %s}]}}`, name, reason, strings.Repeat("x", 900)))
	}
	for i := range objects {
		report(fmt.Sprint("b", i), "First")
	}
	s := cp.Serve(t, "--namespace", ns)
	metric := func(name string) float64 { return s.Scrape(t).Select(name)[0].Value }
	goroutines := metric("go_goroutines")

	ctx, hangUp := context.WithTimeout(t.Context(), harness.Patience)
	defer hangUp()
	streams, conns := make([]readersStream, readers), make([]*grpc.ClientConn, readers)
	var group errgroup.Group
	for i := range readers {
		conn, err := grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(64<<10))
		harness.Must(t, err)
		defer conn.Close()
		conns[i] = conn
		group.Go(func() (err error) {
			request := &pb.WatchHealthRequest{Filter: &pb.Filter{Kinds: []string{"Bulletin"}}}
			if streams[i], err = pb.NewHealthServiceClient(conn).WatchHealth(ctx, request, grpc.WaitForReady(true)); err == nil && i < prompt {
				_, err = readersUntil(streams[i], "Last")
			}
			return err
		})
	}
	s.WaitMetric(t, readers, "kubevitals_streams")
	for i := range changes {
		report("b0", fmt.Sprint("Change", i))
	}
	report("b0", "Last")
	harness.Must(t, group.Wait())

	heap := metric("go_memstats_heap_inuse_bytes")
	t.Logf("heap in use: %.0f MiB", heap/(1<<20))
	if heap > maxHeap {
		t.Errorf("the heap is over %d MiB", maxHeap>>20)
	}
	messages, err := readersUntil(streams[prompt], "Last")
	if err != nil || messages > changes/10 {
		t.Errorf("a reader that woke up took %d messages to reach the latest state: %v", messages, err)
	}

	const staying = prompt + 10
	for _, conn := range conns[staying:] {
		conn.Close()
	}
	s.WaitMetric(t, staying, "kubevitals_streams")
	harness.Eventually(t, func() error {
		// A connection has three goroutines, and its stream one.
		if now := metric("go_goroutines"); now > goroutines+5*staying {
			return fmt.Errorf("%v goroutines, from %v", now, goroutines)
		}
		return nil
	})
	if result := s.Stop(t); result.Code != 0 {
		t.Errorf("shutdown with stalled readers: %+v", result)
	}
	if _, err := readersUntil(streams[0], "Never"); status.Code(err) != codes.Unavailable {
		t.Errorf("a stream ended with %v at shutdown", err)
	}
}
