package server

import (
	"fmt"
	"io"
	"net/http"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// referenceGraph has 5,000 top owners in 50 namespaces, and 70,000 objects.
func referenceGraph() (*aggregator.Graph, *aggregator.Cluster) {
	replicaSets := testKind("apps", "ReplicaSet")
	var objects []*health.Summary
	for i := range 5000 {
		path := fmt.Sprintf("team-%02d/service-%04d", i%50, i)
		app := object(apps, path, health.Running)
		deployment := object(deployments, path, health.Running, app)
		set := object(replicaSets, path+"-new", health.Running, deployment)
		objects = append(objects, app, deployment, set, object(replicaSets, path+"-old", health.Running, deployment))
		for j := range 10 {
			objects = append(objects, object(pods, fmt.Sprint(path, "-new-", j), health.Running, set))
		}
	}
	return synced(objects...)
}

func BenchmarkScrape(b *testing.B) {
	g, _ := referenceGraph()
	r := run(b, Options{Graph: g})
	for _, encoding := range []string{"identity", "gzip"} {
		b.Run(encoding, func(b *testing.B) {
			b.ReportAllocs()
			request := r.request(b, "", "/metrics", "")
			request.Header = http.Header{"Accept-Encoding": {encoding}}
			for b.Loop() {
				response, err := r.web.Do(request)
				must(b, err)
				size, err := io.Copy(io.Discard, response.Body)
				must(b, err)
				must(b, response.Body.Close())
				b.ReportMetric(float64(size), "wire-bytes")
			}
		})
	}
}

// BenchmarkSnapshot includes the reader's decoding.
func BenchmarkSnapshot(b *testing.B) {
	g, _ := referenceGraph()
	login := withLogin(b, g, newReviewer(b, map[string][]string{"ann": {"apps/*"}}))
	login.heartbeat, login.reviewTTL = 0, 0
	for _, test := range []struct {
		name string
		opts Options
		cold bool
	}{{"first", Options{Graph: g}, true}, {"later", Options{Graph: g}, false}, {"partial rights", login, false}} {
		r := run(b, test.opts)
		b.Run(test.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if test.cold {
					for _, h := range g.List(aggregator.Filter{}) {
						h.Memo.Store(nil)
					}
				}
				w := new(reader).connect(as(b, "ann"), b, r, nil)
				for !w.next(b).Synced {
				}
				w.hangUp()
			}
		})
	}
}

func BenchmarkGetHealth(b *testing.B) {
	reference, _ := referenceGraph()
	for _, test := range []struct {
		name    string
		graph   *aggregator.Graph
		request *pb.GetHealthRequest
	}{
		{"reference", reference, get("app", "team-07", "service-0007")},
		{"10,000 children", wideGraph(10_000), get("deploy", "shop", "root")},
		{"diamond", diamondGraph(40, 4), get("deploy", "shop", "root")},
	} {
		r, ctx := run(b, Options{Graph: test.graph}), b.Context()
		b.Run(test.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := r.GetHealth(ctx, test.request)
				must(b, err)
			}
		})
	}
}

func BenchmarkLastPage(b *testing.B) {
	g, _ := referenceGraph()
	all, r := g.List(aggregator.Filter{All: true}), run(b, Options{Graph: g})
	request := &pb.ListHealthRequest{Filter: &pb.Filter{All: true}, PageSize: 100, PageToken: pageToken(all[len(all)-101].Summary.Ref)}
	b.ReportAllocs()
	for b.Loop() {
		_, err := r.ListHealth(b.Context(), request)
		must(b, err)
	}
}

// BenchmarkFanOut times one change until each of 1,000 watchers, on a connection of its own, has decoded it.
func BenchmarkFanOut(b *testing.B) {
	g, c := synced()
	r := run(b, Options{Graph: g})
	const watchers = 1000
	var heard, reading sync.WaitGroup
	heard.Add(watchers)
	defer reading.Wait()
	for range watchers {
		conn, err := grpc.NewClient(r.GRPCAddr(), grpc.WithTransportCredentials(insecure.NewCredentials()))
		must(b, err)
		defer conn.Close()
		stream, err := pb.NewHealthServiceClient(conn).WatchHealth(b.Context(), &pb.WatchHealthRequest{})
		must(b, err)
		reading.Go(func() {
			for m, err := stream.Recv(); err == nil; m, err = stream.Recv() {
				if m.Synced || len(m.Changed) > 0 {
					heard.Done()
				}
			}
		})
	}
	heard.Wait()
	for i := 0; b.Loop(); i++ {
		heard.Add(watchers)
		c.Put(object(apps, "shop/a", health.Degraded+health.Phase(i%2)))
		heard.Wait()
	}
}
