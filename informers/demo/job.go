package demo

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
)

// job is a Job of one attempt, with its controller.
type job struct {
	*batchv1.Job
	cluster *cluster
	work    int
	fate    fate
	pod     *pod
}

func (c *cluster) newJob(namespace, name string, owner fakeapi.Object, work int, fate fate) *job {
	return &job{cluster: c, work: work, fate: fate, Job: &batchv1.Job{
		ObjectMeta: c.meta(namespace, name, owner),
		Spec:       batchv1.JobSpec{Suspend: new(false), BackoffLimit: new(int32(0))},
	}}
}

func (j *job) suspend(suspend bool) {
	j.Spec.Suspend, j.Status.Conditions = &suspend, nil
	if suspend {
		j.addCondition(batchv1.JobSuspended, "JobSuspended", "Job suspended")
	}
	j.cluster.put(j.Job)
}

func (j *job) finished() bool { return j.Status.Succeeded+j.Status.Failed > 0 }

func (j *job) step() {
	c := j.cluster
	if *j.Spec.Suspend || j.finished() {
		return
	}
	if j.pod == nil {
		j.Status.StartTime, j.Status.Active, j.Status.Ready = new(c.now), 1, new(int32(0))
		c.put(j.Job)
		j.pod = c.newPod(j.Job, j.Labels["app"]+":1.0.0", j.fate)
		j.pod.work, j.pod.Spec.RestartPolicy = j.work, corev1.RestartPolicyNever
	}
	j.pod.step()
	j.Status.Ready = new(int32(0))
	switch phase := j.pod.Status.Phase; {
	case j.pod.ready():
		j.Status.Ready = new(int32(1))
	case phase == corev1.PodSucceeded:
		j.Status.Active, j.Status.Succeeded, j.Status.CompletionTime = 0, 1, new(c.now)
		j.addCondition(batchv1.JobComplete, batchv1.JobReasonCompletionsReached, "Reached expected number of succeeded pods")
	case phase == corev1.PodFailed:
		j.Status.Active, j.Status.Failed = 0, 1
		j.addCondition(batchv1.JobFailed, batchv1.JobReasonBackoffLimitExceeded, "Job has reached the specified backoff limit")
	}
	c.put(j.Job)
}

func (j *job) addCondition(kind batchv1.JobConditionType, reason, message string) {
	j.Status.Conditions = append(j.Status.Conditions, batchv1.JobCondition{
		Type: kind, Status: corev1.ConditionTrue, Reason: reason, Message: message, LastTransitionTime: j.cluster.now,
	})
}

func (j *job) delete() {
	if j.pod != nil {
		j.cluster.delete(j.pod.Pod)
	}
	j.cluster.delete(j.Job)
}
