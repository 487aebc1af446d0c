package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// arrival is one answer as a watcher got it.
type arrival struct {
	outcome
	at time.Time
}

type outcome struct {
	name  string
	ready bool
}

// measureLatency times each Pod event from the floor client to every watcher
// that it concerns. Each has its own connection, and 19 in 20 watch one namespace.
func measureLatency(c *cluster, s *service, n, watchers int, limit float64) {
	n = min(n, referenceApps) // so that no outcome comes twice
	ctx, cancel := context.WithCancel(context.Background())
	var synced, done sync.WaitGroup
	arrivals := make([][]arrival, watchers)
	for i := range watchers {
		filter := &pb.Filter{}
		if i%20 != 0 {
			filter.Namespaces = []string{namespaceOf(i / 20)}
		}
		synced.Add(1)
		done.Go(func() { arrivals[i] = record(ctx, s, filter, synced.Done) })
	}
	synced.Wait()
	s.settle()
	floorTimes := podEventTimes(c.Config, n)
	broken := c.churn(n, podChange)
	s.expectBroken(broken, "Pod")
	s.settle()
	cancel()
	done.Wait()

	seen := map[outcome]time.Time{}
	for i, at := range floorTimes() {
		app, ready := flip(i)
		seen[outcome{nameOf(app), ready}] = at
	}
	var lags []float64
	for _, got := range arrivals {
		for _, a := range got {
			lags = append(lags, ms(a.at.Sub(seen[a.outcome])))
		}
	}
	held := map[string]bool{}
	for _, a := range arrivals[0] {
		if held[a.name] = true; a.ready {
			delete(held, a.name)
		}
	}
	check(equal("broken apps in a stream", len(held), len(broken)))
	showAtMost(fmt.Sprintf("p99 later than the floor, %d watching", watchers), quantile(lags, 0.99), "ms", limit,
		fmt.Sprintf("median %.2f of %d answers; %.0f MiB", median(lags), len(lags), s.resident()))
	c.mend(broken, podChange)
	s.expectBroken(nil, "")
}

// openStream keeps one client reading every top owner, until the function that it returns is called.
func (s *service) openStream() (closeStream func()) {
	ctx, cancel := context.WithCancel(context.Background())
	synced := make(chan struct{})
	var reader sync.WaitGroup
	reader.Go(func() { record(ctx, s, &pb.Filter{}, func() { close(synced) }) })
	<-synced
	s.settle()
	return func() {
		cancel()
		reader.Wait()
	}
}

func record(ctx context.Context, s *service, filter *pb.Filter, synced func()) (arrivals []arrival) {
	client := s.dial()
	defer client.Close()
	stream := must(pb.NewHealthServiceClient(client.Conn()).WatchHealth(ctx, &pb.WatchHealthRequest{Filter: filter}))
	snapshot(stream)
	synced()
	for {
		message, err := stream.Recv()
		if ctx.Err() != nil {
			return arrivals
		}
		check(err)
		now := time.Now()
		for _, h := range message.GetChanged() {
			arrivals = append(arrivals, arrival{outcome{h.GetRef().GetName(), h.GetPhase() == pb.Phase_PHASE_RUNNING}, now})
		}
	}
}

// snapshot reads a stream up to its synced marker, and returns the number of objects.
func snapshot(stream pb.HealthService_WatchHealthClient) (n int) {
	for {
		message := must(stream.Recv())
		if n += len(message.GetChanged()); message.GetSynced() {
			return n
		}
	}
}
