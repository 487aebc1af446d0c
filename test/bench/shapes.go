package main

import (
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// shape is a cluster unlike the reference one. It has so many top owners of a kind in a phase.
type shape struct {
	name  string
	fill  func(*fakeapi.Server)
	kind  string
	phase pb.Phase
	tops  int
}

var otherShapes = []shape{
	{"the reference cluster, replayed", func(source *fakeapi.Server) { fillApps(source, referenceApps, healthyPod) }, "Widget", pb.Phase_PHASE_RUNNING, referenceApps},
	{"100 objects", func(source *fakeapi.Server) { fillApps(source, 7, healthyPod) }, "Widget", pb.Phase_PHASE_RUNNING, 7},
	{"500 CRDs", fillCRDs, "Gadget0", pb.Phase_PHASE_RUNNING, 10},
	{"a DaemonSet of 5,000 Pods", fillDaemonSet, "DaemonSet", pb.Phase_PHASE_DEGRADED, 1},
	{"20,000 Jobs", fillJobs, "Job", pb.Phase_PHASE_FAILED, 200},
	{"20 chains of 500 owners", fillChains, "Widget", pb.Phase_PHASE_DEGRADED, 20},
	{"every Pod failing", func(source *fakeapi.Server) {
		fillApps(source, referenceApps, func(app, index int) object { return pod(app, index, false, created) })
	}, "Widget", pb.Phase_PHASE_DEGRADED, referenceApps},
	{"unique labels on every Pod", func(source *fakeapi.Server) {
		fillApps(source, referenceApps, func(app, index int) object {
			p := pod(app, index, true, created)
			p.Labels["instance"] = digest(p.Name)
			return p
		})
	}, "Widget", pb.Phase_PHASE_RUNNING, referenceApps},
}

func shapes() {
	for _, shape := range otherShapes {
		if !strings.Contains(shape.name, *onlyShape) {
			continue
		}
		fmt.Printf("-- %s\n", shape.name)
		replay(shape.fill, func(_ *fakeapi.Server, s *service) {
			show("CPU to first sync", s.cpu().Seconds(), "s")
			show("peak memory", s.peak(), "MiB")
			show("idle", ms(cpuDuring(func() { time.Sleep(5 * time.Second) }, s.process)[0])/5, "mcpu")
			s.expect(shape.kind, shape.phase, shape.tops)
			tops := s.list(&pb.Filter{Kinds: []string{shape.kind}})
			measureCalls(s, func(i int) *pb.GetHealthRequest { return &pb.GetHealthRequest{Ref: tops[i%len(tops)].GetRef()} }, false)
		})
	}
}

func fillCRDs(source *fakeapi.Server) {
	for crd := range 500 {
		kind := widgetKind
		kind.Group, kind.Kind = fmt.Sprintf("group%d.example.com", crd/10), fmt.Sprint("Gadget", crd)
		source.Define(kind, true)
		source.Synthesize(kind, 10, func(i int) fakeapi.Object {
			gadget := widget(10*crd+i, true, created)
			gadget.SetGroupVersionKind(kind)
			return gadget
		})
	}
}

func fillDaemonSet(source *fakeapi.Server) {
	const nodes = 5000
	kind := appsv1.SchemeGroupVersion.WithKind("DaemonSet")
	source.Put(&appsv1.DaemonSet{
		ObjectMeta: metaOf(kind, 0, nameOf(0), appsFields), Spec: appsv1.DaemonSetSpec{Template: templateOf(0)},
		Status: appsv1.DaemonSetStatus{
			ObservedGeneration: 1, DesiredNumberScheduled: nodes, CurrentNumberScheduled: nodes, UpdatedNumberScheduled: nodes,
			NumberReady: nodes * 0.99, NumberAvailable: nodes * 0.99,
		},
	})
	source.Synthesize(podKind, nodes, func(i int) fakeapi.Object {
		p := pod(0, i, i%100 != 0, created)
		p.OwnerReferences = ownedBy(kind, nameOf(0))
		return p
	})
}

func fillJobs(source *fakeapi.Server) {
	const jobs = 20_000
	kind := batchv1.SchemeGroupVersion.WithKind("Job")
	source.Synthesize(kind, jobs, func(i int) fakeapi.Object {
		end := batchv1.JobCondition{Type: batchv1.JobComplete, Status: "True", LastTransitionTime: created}
		if i%100 == 0 {
			end.Type, end.Reason = batchv1.JobFailed, "BackoffLimitExceeded"
		}
		return &batchv1.Job{
			TypeMeta: typeOf(kind), ObjectMeta: metaOf(kind, i, nameOf(i), appsFields), Spec: batchv1.JobSpec{Template: templateOf(i)},
			Status: batchv1.JobStatus{StartTime: &created, Conditions: []batchv1.JobCondition{end}},
		}
	})
	source.Synthesize(podKind, jobs, func(i int) fakeapi.Object {
		p := pod(i, 0, false, created)
		if p.OwnerReferences, p.Status.Phase = ownedBy(kind, nameOf(i)), "Succeeded"; i%100 == 0 {
			p.Status.Phase = "Failed"
		}
		return p
	})
}

func fillChains(source *fakeapi.Server) {
	const length = 500
	source.Define(widgetKind, true)
	source.Synthesize(widgetKind, 20*length, func(i int) fakeapi.Object {
		link := widget(i, i%length != length-1, created)
		if link.SetNamespace(namespaceOf(0)); i%length != 0 {
			link.SetOwnerReferences(ownedBy(widgetKind, nameOf(i-1)))
		}
		return link
	})
}
