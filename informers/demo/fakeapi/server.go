// Package fakeapi is an in-process stand-in for the reading side of a
// Kubernetes API server: discovery, lists in pages, watches and streaming
// lists, as JSON, protobuf or metadata alone. The demo, tests and benchmarks
// write to it directly, and watch it with the real informers.
package fakeapi

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/watch"
)

// history is how many events of a kind can be replayed, at least.
const history = 4096

// Object is a typed object of the core, apps or batch group, or an *unstructured.Unstructured.
type Object interface {
	runtime.Object
	metav1.Object
}

// Server holds a cluster's objects and serves them over HTTP. Its methods may
// be called from any goroutine. They panic on a kind that is not installed,
// which is a fault of the calling program.
type Server struct {
	mu       sync.Mutex
	revision int64
	kinds    map[schema.GroupVersionKind]*kind
}

type kind struct {
	gvk      schema.GroupVersionKind
	resource metav1.APIResource

	objects map[types.NamespacedName]Object
	// Lists also hold synthesized objects, which are made on demand.
	synthesized int
	synthesize  func(i int) Object

	// events holds all that happened after the revision floor.
	events []event
	floor  int64
	// changed is closed, and replaced, with each event. closed ends the watches.
	changed, closed chan struct{}
}

type event struct {
	kind     watch.EventType
	object   Object
	revision int64
}

var crdKind = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}

// scheme knows the typed objects. It is built on first use, since only the demo needs it.
var scheme = sync.OnceValue(func() *runtime.Scheme {
	known, groups := runtime.NewScheme(), runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, batchv1.AddToScheme)
	if err := groups.AddToScheme(known); err != nil {
		panic(err) // the groups are fixed
	}
	return known
})

// New returns an empty server that has the common built-in kinds.
func New() *Server {
	s := &Server{revision: 1, kinds: map[schema.GroupVersionKind]*kind{}}
	for group, kinds := range map[string]map[string][]string{
		"":      {"Pod": {"po"}, "Service": {"svc"}, "ConfigMap": {"cm"}, "PersistentVolumeClaim": {"pvc"}, "Secret": nil, "Event": {"ev"}},
		"apps":  {"Deployment": {"deploy"}, "ReplicaSet": {"rs"}, "StatefulSet": {"sts"}, "DaemonSet": {"ds"}},
		"batch": {"Job": nil, "CronJob": {"cj"}},
	} {
		for name, short := range kinds {
			s.Install(schema.GroupVersionKind{Group: group, Version: "v1", Kind: name}, true, short...)
		}
	}
	s.Install(schema.GroupVersionKind{Version: "v1", Kind: "Node"}, false, "no")
	s.Install(crdKind, false, "crd")
	return s
}

// Install starts serving a kind. Put a CRD as well to give it a schema.
func (s *Server) Install(gvk schema.GroupVersionKind, namespaced bool, shortNames ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	s.kinds[gvk] = &kind{
		gvk: gvk,
		resource: metav1.APIResource{
			Name: plural.Resource, Kind: gvk.Kind, Namespaced: namespaced, ShortNames: shortNames, Verbs: []string{"list", "watch"},
		},
		objects: map[types.NamespacedName]Object{}, changed: make(chan struct{}), closed: make(chan struct{}),
	}
}

// Uninstall stops serving a kind, and ends its watches.
func (s *Server) Uninstall(gvk schema.GroupVersionKind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.kind(gvk).closed)
	delete(s.kinds, gvk)
}

// Define installs a namespaced custom kind and puts its CRD, which it returns.
func (s *Server) Define(gvk schema.GroupVersionKind, hasStatus bool) Object {
	s.Install(gvk, true)
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	open := map[string]any{"type": "object", "x-kubernetes-preserve-unknown-fields": true}
	properties, subresources := map[string]any{"spec": open}, map[string]any{}
	if hasStatus {
		properties["status"], subresources["status"] = open, map[string]any{}
	}
	crd := &unstructured.Unstructured{Object: map[string]any{
		"spec": map[string]any{
			"group": gvk.Group, "scope": "Namespaced", "names": map[string]any{"kind": gvk.Kind, "plural": plural.Resource},
			"versions": []any{map[string]any{
				"name": gvk.Version, "served": true, "storage": true, "subresources": subresources,
				"schema": map[string]any{"openAPIV3Schema": map[string]any{"type": "object", "properties": properties}},
			}},
		},
		"status": map[string]any{"conditions": []any{
			map[string]any{"type": "NamesAccepted", "status": "True", "reason": "NoConflicts"},
			map[string]any{"type": "Established", "status": "True", "reason": "InitialNamesAccepted"},
		}},
	}}
	crd.SetGroupVersionKind(crdKind)
	crd.SetName(plural.GroupResource().String())
	s.Put(crd)
	return crd
}

// Put stores a copy of an object. It sets the object's resource version, and its
// kind, UID and creation time if they are missing.
func (s *Server) Put(object Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if object.GetUID() == "" {
		object.SetUID(uuid.NewUUID())
	}
	if object.GetCreationTimestamp().Time.IsZero() {
		object.SetCreationTimestamp(metav1.Now())
	}
	k := s.kind(setKind(object))
	change := watch.Added
	if old := k.objects[nameOf(object)]; old != nil && old.GetUID() == object.GetUID() {
		change = watch.Modified
	} else if old != nil {
		s.record(k, watch.Deleted, old.DeepCopyObject().(Object))
	}
	k.objects[nameOf(object)] = s.record(k, change, object)
}

// Delete removes an object that was Put.
func (s *Server) Delete(object Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := s.kind(setKind(object))
	delete(k.objects, nameOf(object))
	s.record(k, watch.Deleted, object)
}

// Synthesize adds n objects to the lists of a kind without storing them, so that
// a list can be larger than memory. Each is made anew for every list, must have
// a UID, and is encoded before the same list asks for the next.
func (s *Server) Synthesize(gvk schema.GroupVersionKind, n int, object func(i int) Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := s.kind(gvk)
	k.synthesized, k.synthesize = n, object
}

// Emit tells watchers of a change to a synthesized object. Lists do not show it.
func (s *Server) Emit(change watch.EventType, object Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record(s.kind(setKind(object)), change, object)
}

// EndWatches closes every open watch cleanly, as its timeout would.
func (s *Server) EndWatches() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, k := range s.kinds {
		close(k.closed)
		k.closed = make(chan struct{})
	}
}

// Compact forgets all events, so that every resource version given out so far has expired.
func (s *Server) Compact() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revision++
	for _, k := range s.kinds {
		k.events, k.floor = nil, s.revision
	}
}

func (s *Server) record(k *kind, change watch.EventType, object Object) Object {
	s.revision++
	object.SetResourceVersion(strconv.FormatInt(s.revision, 10))
	stored := object.DeepCopyObject().(Object)
	if len(k.events) == 2*history {
		k.floor, k.events = k.events[history-1].revision, slices.Clone(k.events[history:])
	}
	k.events = append(k.events, event{change, stored, s.revision})
	close(k.changed)
	k.changed = make(chan struct{})
	return stored
}

func (s *Server) kind(gvk schema.GroupVersionKind) *kind {
	k := s.kinds[gvk]
	if k == nil {
		panic(fmt.Sprintf("fakeapi: %v is not installed", gvk))
	}
	return k
}

// setKind fills in the kind of a typed object, and returns it.
func setKind(object Object) schema.GroupVersionKind {
	if object.GetObjectKind().GroupVersionKind().Empty() {
		kinds, _, err := scheme().ObjectKinds(object)
		if err != nil {
			panic(err)
		}
		object.GetObjectKind().SetGroupVersionKind(kinds[0])
	}
	return object.GetObjectKind().GroupVersionKind()
}

func nameOf(object Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}
