package e2e

import (
	"fmt"
	"testing"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

func TestCronJobWhoseFailedRunIsRemoved(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	svc := cp.Serve(t, "--namespace", ns)
	stream := svc.Watch(t, &pb.Filter{Kinds: []string{"CronJob"}})

	// Each has missed a run, which the controller starts at once; the next is nearly an hour away.
	missed := time.Now().UTC().Add(-3 * time.Minute)
	for _, c := range []struct {
		name, spec, jobSpec string
		pod                 harness.PodState
	}{
		{"no-history", "failedJobsHistoryLimit: 0,", "", harness.Failed},
		{"ttl", "", "ttlSecondsAfterFinished: 60,", harness.Failed},
		{"good", "failedJobsHistoryLimit: 0, successfulJobsHistoryLimit: 0,", "", harness.Succeeded},
		{"good-ttl", "", "ttlSecondsAfterFinished: 60,", harness.Succeeded},
		{"good-no-ttl", "failedJobsHistoryLimit: 0,", "ttlSecondsAfterFinished: 0,", harness.Succeeded},
	} {
		cp.Apply(t, ns, fmt.Sprintf(`{apiVersion: batch/v1, kind: CronJob, metadata: {name: %s}, spec: {%s schedule: "%d * * * *", timeZone: UTC, suspend: true,
			jobTemplate: {spec: {%s backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: main, image: "%s"}]}}}}}}`,
			c.name, c.spec, missed.Minute(), c.jobSpec, c.pod))
		cp.SetStatus(t, ns, "CronJob/"+c.name, fmt.Sprintf("{lastScheduleTime: %q, lastSuccessfulTime: %[1]q}", missed.Add(-time.Hour).Format(time.RFC3339)))
		cp.Patch(t, ns, "CronJob/"+c.name, "{spec: {suspend: false}}")
	}
	lost := func(h *pb.Health) bool {
		return h.GetPhase() == pb.Phase_PHASE_DEGRADED && h.GetOwn().GetReason() == "LastRunFailed"
	}
	stream.Wait(t, "CronJob/no-history", lost)
	if h := stream.WaitPhase(t, "CronJob/ttl", pb.Phase_PHASE_DEGRADED); h.GetCauses()[0].GetRef().GetKind() == "CronJob" {
		t.Errorf("while its Job is there, the cause is %v", h.GetCauses()[0])
	}
	time.Sleep(time.Minute)
	stream.Wait(t, "CronJob/ttl", lost)
	harness.Eventually(t, func() error {
		if jobs := cp.List(t, ns, "Job", ""); len(jobs) > 0 {
			return fmt.Errorf("%d Jobs are left", len(jobs))
		}
		return nil
	})
	for _, name := range []string{"CronJob/good", "CronJob/good-ttl", "CronJob/good-no-ttl"} {
		stream.WaitPhase(t, name, pb.Phase_PHASE_RUNNING)
		t.Log(name, cp.Get(t, ns, name).Object["status"])
		for _, phase := range stream.Phases(name) {
			if phase == pb.Phase_PHASE_DEGRADED {
				t.Errorf("%s went through %v", name, stream.Phases(name))
			}
		}
	}
	cp.Patch(t, ns, "CronJob/ttl", "{spec: {suspend: true}}")
	stream.WaitPhase(t, "CronJob/ttl", pb.Phase_PHASE_SUSPENDED)
}
