package demo

import (
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A story is told once a second. Second zero is the start of the demo.
type story func(second int)

// cycle splits a second into the round that it falls in, counted from one, and its place in that round.
func cycle(second, period int) (round, at int) {
	second += past/period*period + period
	return second / period, second % period
}

func (c *cluster) stories() []story {
	return []story{c.catalog(), c.storefront(), c.search(), c.checkout(), c.training(), c.report()}
}

// catalog is always healthy.
func (c *cluster) catalog() story {
	d := c.newDeployment("shop", "catalog", 2, nil)
	d.rollOut("catalog:2.4.0", serves)
	c.put(&corev1.Service{ObjectMeta: c.meta("shop", "catalog", nil), Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP}})
	return func(int) { d.step() }
}

// storefront rolls out a new version twice a minute.
func (c *cluster) storefront() story {
	d := c.newDeployment("shop", "storefront", 4, nil)
	d.rollOut("storefront:1.0.0", serves)
	return func(second int) {
		if round, at := cycle(second, 30); at == 25 {
			d.rollOut(fmt.Sprintf("storefront:1.%d.0", round), serves)
		}
		d.step()
	}
}

// search gets an image that does not exist, misses its deadline, and is fixed.
func (c *cluster) search() story {
	d := c.newDeployment("shop", "search", 2, nil)
	d.Spec.ProgressDeadlineSeconds = new(int32(15))
	d.rollOut("search:3.0.0", serves)
	return func(second int) {
		switch round, at := cycle(second, 75); at {
		case 50:
			d.rollOut(fmt.Sprintf("serach:3.%d.0", round), cannotPull)
		case 25:
			d.rollOut(fmt.Sprintf("search:3.%d.1", round-1), serves)
		}
		d.step()
	}
}

// checkout is a custom resource that goes on reporting Ready while, three
// levels below it, a Pod is in a crash loop until it is replaced.
func (c *cluster) checkout() story {
	kind := schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "WebApp"}
	c.api.Define(kind, true)
	app := c.newCustom(kind, c.meta("shop", "checkout", nil))
	app.setCondition("Ready", metav1.ConditionTrue, "Reconciled", "the Deployment is applied")
	d := c.newDeployment("shop", "checkout", 3, app.Unstructured)
	d.rollOut("checkout:5.1.2", serves)
	return func(second int) {
		switch _, at := cycle(second, 90); {
		case at == 70 && len(d.current().pods) > 0:
			d.current().pods[0].startCrashing()
		case at == 45 && len(d.current().pods) > 0:
			d.current().remove(c, 0)
		}
		d.step()
	}
}

// training is a Job that waits in a Kueue queue, is admitted, runs and finishes.
func (c *cluster) training() story {
	kind := schema.GroupVersionKind{Group: "kueue.x-k8s.io", Version: "v1beta2", Kind: "Workload"}
	c.api.Define(kind, true)
	var (
		j        *job
		workload *custom
	)
	return func(second int) {
		switch _, at := cycle(second, 60); {
		case at == 50:
			if j != nil {
				j.delete()
				c.delete(workload.Unstructured)
			}
			j = c.newJob("batch", "train-model", nil, 15, completes)
			j.Labels["kueue.x-k8s.io/queue-name"] = "gpu"
			j.suspend(true)
			workload = c.newCustom(kind, c.meta("batch", "job-train-model-"+suffix(second), j.Job))
			workload.Object["spec"] = map[string]any{"queueName": "gpu", "active": true}
			workload.setCondition("QuotaReserved", metav1.ConditionFalse, "WaitingForQuota", "the queue gpu has 2 of the 4 GPUs that are needed")
		case j == nil:
			return
		case at == 12:
			workload.setCondition("QuotaReserved", metav1.ConditionTrue, "QuotaReserved", "4 GPUs are reserved")
		case at == 16:
			workload.setCondition("Admitted", metav1.ConditionTrue, "Admitted", "the workload is admitted")
			j.suspend(false)
		}
		if j.step(); j.finished() {
			workload.setCondition("Finished", metav1.ConditionTrue, "Succeeded", "the Job has completed")
		}
	}
}

// report is a CronJob whose every third run fails.
func (c *cluster) report() story {
	cron := &batchv1.CronJob{ObjectMeta: c.meta("batch", "sales-report", nil), Spec: batchv1.CronJobSpec{Schedule: "* * * * *"}}
	c.put(cron)
	var runs []*job
	return func(second int) {
		if round, at := cycle(second, 60); at == 5 {
			fate := completes
			if round%3 == 2 {
				fate = fails
			}
			runs = append(runs, c.newJob("batch", fmt.Sprintf("sales-report-%d", c.now.Unix()/60), cron, 8, fate))
			cron.Status.LastScheduleTime = new(c.now)
		}
		if len(runs) > 3 {
			runs[0].delete()
			runs = runs[1:]
		}
		for _, run := range runs {
			run.step()
		}
		c.put(cron)
	}
}
