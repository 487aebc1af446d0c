// Package demo is a small cluster that keeps changing, for trying kubevitals
// without one. It plays the controllers and the kubelet, and serves what they
// write through fakeapi, so that everything from the informers on is real.
package demo

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/informers/demo/fakeapi"
)

// past is how many seconds are played before the start, so that every story is under way.
const past = 180

// Start runs the cluster until ctx ends. It returns the way to its API server,
// which is in memory, and a function that waits for it to stop.
func Start(ctx context.Context) (config *rest.Config, wait func(), err error) {
	c := &cluster{api: fakeapi.New(), written: map[types.UID]fakeapi.Object{}}
	start := time.Now()
	c.setClock(start.Add(-past * time.Second))
	stories := c.stories()
	play := func(second int, now time.Time) {
		c.setClock(now)
		for _, story := range stories {
			story(second)
		}
	}
	for second := -past; second <= 0; second++ {
		play(second, start.Add(time.Duration(second)*time.Second))
	}

	config, waitAPI := fakeapi.Serve(ctx, c.api)
	var running sync.WaitGroup
	running.Go(waitAPI)
	running.Go(func() {
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for second := 1; ; second++ {
			select {
			case now := <-ticker.C:
				play(second, now)
			case <-ctx.Done():
				return
			}
		}
	})
	return config, running.Wait, nil
}

// cluster is what the stories write to. One goroutine at a time uses it.
type cluster struct {
	api     *fakeapi.Server
	now     metav1.Time
	written map[types.UID]fakeapi.Object
	pods    int // made so far
}

func (c *cluster) setClock(now time.Time) { c.now = metav1.NewTime(now.Truncate(time.Second)) }

// age is in seconds.
func (c *cluster) age(t metav1.Time) int { return int(c.now.Sub(t.Time).Seconds()) }

// meta is the metadata of a new object. The owner, if any, has been put.
func (c *cluster) meta(namespace, name string, owner fakeapi.Object) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Namespace: namespace, Name: name, UID: uuid.NewUUID(), CreationTimestamp: c.now, Generation: 1}
	meta.Labels = map[string]string{"app": name}
	if owner != nil {
		meta.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GetObjectKind().GroupVersionKind())}
		meta.Labels["app"] = owner.GetLabels()["app"]
	}
	return meta
}

// put writes an object if it has changed.
func (c *cluster) put(object fakeapi.Object) {
	if !equality.Semantic.DeepEqual(c.written[object.GetUID()], object) {
		c.api.Put(object)
		c.written[object.GetUID()] = object.DeepCopyObject().(fakeapi.Object)
	}
}

func (c *cluster) delete(object fakeapi.Object) {
	c.api.Delete(object)
	delete(c.written, object.GetUID())
}
