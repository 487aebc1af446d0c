package informers

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// informer is the client-go shared informer of one list and the events that
// follow it. Its ListWatch never fails: the source deals with the network, and
// starts a fresh informer for each new list.
type informer struct {
	shared  cache.SharedIndexInformer
	events  chan watch.Event
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// startInformer passes changes on to sink, which must already hold initial.
func startInformer(ctx context.Context, initial []*health.Summary, sink sink) *informer {
	inf := &informer{events: make(chan watch.Event, 32)}
	inf.shared = cache.NewSharedIndexInformer(inf, &item{}, 0, nil)
	// Registering fails only on an informer that has stopped.
	_, _ = inf.shared.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { sink.Put(summaryOf(obj)) },
		UpdateFunc: func(_, obj any) { sink.Put(summaryOf(obj)) },
		DeleteFunc: func(obj any) { sink.Delete(summaryOf(obj)) },
	})
	// Only stop ends it, so that send never waits on an informer that is gone.
	ctx, inf.cancel = context.WithCancel(context.WithoutCancel(ctx))
	inf.running.Go(func() { inf.shared.RunWithContext(ctx) })

	// The list goes straight into the store. By way of the queue it would make a
	// notification of each object, all held at once, for a sink that needs none.
	<-inf.shared.HasSyncedChecker().Done()
	items := make([]any, len(initial))
	for i, s := range initial {
		items[i] = (*item)(s)
	}
	_ = inf.shared.GetStore().Replace(items, "") // fails only on an item without a key
	return inf
}

func (inf *informer) send(kind watch.EventType, s *health.Summary) {
	inf.events <- watch.Event{Type: kind, Object: (*item)(inf.held(s))}
}

// held returns the summary that the informer already has of the same version of
// the object, or else s, sharing what it can with the version before. A relist or
// an update thus keeps one copy of what has not changed.
func (inf *informer) held(s *health.Summary) *health.Summary {
	obj, found, _ := inf.shared.GetStore().GetByKey(key(s))
	if !found {
		return s
	}
	old := summaryOf(obj)
	if old.Kind == s.Kind && old.ResourceVersion == s.ResourceVersion && s.ResourceVersion != "" {
		return old
	}
	s.ShareWith(old)
	return s
}

// stop returns once the sink will hear no more. Events on their way are lost.
func (inf *informer) stop() {
	inf.cancel()
	inf.running.Wait()
}

// List implements cache.Lister. See startInformer for why it is empty.
func (*informer) List(metav1.ListOptions) (runtime.Object, error) { return &metav1.List{}, nil }

// Watch implements cache.Watcher.
func (inf *informer) Watch(metav1.ListOptions) (watch.Interface, error) {
	return watch.NewProxyWatcher(inf.events), nil
}

// IsWatchListSemanticsUnSupported makes the reflector call List. By then the
// source has streamed the list itself, wherever the server can.
func (*informer) IsWatchListSemanticsUnSupported() bool { return true }

// item is a summary as client-go sees it: the same memory under another type.
type item health.Summary

func summaryOf(obj any) *health.Summary { return (*health.Summary)(obj.(*item)) }

func (*item) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }
func (i *item) DeepCopyObject() runtime.Object { return i } // immutable
func (i *item) GetObjectMeta() metav1.Object   { return itemMeta{&noMeta, i} }

// itemMeta gives the UID as the name, and no namespace. The store's key is then
// a string that exists already, and a reused name is a different object.
type itemMeta struct {
	*metav1.ObjectMeta
	item *item
}

var noMeta metav1.ObjectMeta

func (m itemMeta) GetName() string            { return key(summaryOf(m.item)) }
func (m itemMeta) GetResourceVersion() string { return m.item.ResourceVersion }

// key falls back on the name for an aggregated API that gives no UIDs.
func key(s *health.Summary) string {
	if s.UID == "" {
		return s.Namespace + "/" + s.Name
	}
	return s.UID
}
