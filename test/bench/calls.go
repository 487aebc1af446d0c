package main

import (
	"context"
	"fmt"
	"strings"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// measureCalls times every way to ask a service. request names the ith object to
// get; the goals hold for the reference cluster.
func measureCalls(s *service, request func(i int) *pb.GetHealthRequest, goals bool) {
	ctx, n := context.Background(), 5
	report := func(measure string, ours, limit float64) {
		if goals && limit > 0 {
			showAtMost(measure, ours, "ms", limit)
		} else {
			show(measure, ours, "ms")
		}
	}
	tops, first := len(s.list(nil)), request(0).GetRef()

	report(fmt.Sprintf("snapshot of %d top owners", tops), median(timed(n, func(int) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		check(equal("objects in a snapshot", snapshot(must(s.WatchHealth(ctx, &pb.WatchHealthRequest{}))), tops))
	})), 100)
	gets := 200
	if goals {
		gets = referenceApps
	}
	report("GetHealth, p99", quantile(timed(gets, func(i int) { must(s.GetHealth(ctx, request(i))) }), 0.99), 2)
	report("GetCoverage", median(timed(n, func(int) { must(s.GetCoverage(ctx, &pb.GetCoverageRequest{})) })), 0)
	for _, list := range []struct {
		name   string
		filter *pb.Filter
	}{
		{"top owners", nil},
		{"all objects", &pb.Filter{All: true}},
		{"one namespace", &pb.Filter{Namespaces: []string{first.GetNamespace()}}},
		{"all, by name", &pb.Filter{All: true, Names: []string{first.GetName()}}},
		{"all, by label", &pb.Filter{All: true, LabelSelector: "app.kubernetes.io/name in (" + nameOf(0) + ")"}},
		{"all, by phase", &pb.Filter{All: true, Phases: []pb.Phase{pb.Phase_PHASE_FAILED}}},
	} {
		var found int
		took := median(timed(n, func(int) { found = len(s.list(list.filter)) }))
		report(fmt.Sprintf("ListHealth, %s (%d)", list.name, found), took, 0)
	}
	report("scrape", median(timed(n, func(int) {
		check(equal("series of kubevitals_phase", strings.Count(scrape(s.url), "\nkubevitals_phase{"), tops))
	})), 0)
	report("the page, until usable", median(timePage(s, tops, 3)), 1000)

	object := first.GetKind() + "/" + first.GetName() + " -n " + first.GetNamespace()
	for _, command := range []struct {
		name, args string
		limit      float64
	}{{"get -A", "get -A", 500}, {"get -A -o json", "get -A -o json", 0}, {"tree", "tree " + object, 100}, {"coverage", "coverage", 0}} {
		report("kubevitals "+command.name, median(timed(n, func(int) {
			out := runCLI(append(strings.Fields(command.args), "--addr", s.addr)...)
			check(equal("mentions of "+first.GetKind(), min(strings.Count(strings.ToLower(out), strings.ToLower(first.GetKind())), 1), 1))
		})), command.limit)
	}
}
