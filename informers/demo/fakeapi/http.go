package fakeapi

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
)

// ServeHTTP answers discovery, list and watch requests, and 404 to all else.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if document := s.discovery(r.URL.Path); document != nil {
		writeJSON(w, http.StatusOK, document)
		return
	}
	k, namespace := s.route(r.URL.Path)
	switch {
	case k == nil:
		Refuse(w, http.StatusNotFound, "the server could not find the requested resource")
	case r.URL.Query().Get("watch") == "true":
		s.serveWatch(w, r, k, namespace)
	default:
		s.serveList(w, r, k, namespace)
	}
}

// Refuse answers with an error, as the API server would.
func Refuse(w http.ResponseWriter, code int, message string) {
	writeJSON(w, code, &metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   metav1.StatusFailure, Code: int32(code), Message: message,
	})
}

func prefix(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return path.Join("/api", gv.Version)
	}
	return path.Join("/apis", gv.Group, gv.Version)
}

func (s *Server) discovery(at string) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch at {
	case "/api":
		return &metav1.APIVersions{Versions: []string{"v1"}}
	case "/apis":
		versions := map[string][]metav1.GroupVersionForDiscovery{}
		for gvk := range s.kinds {
			version := metav1.GroupVersionForDiscovery{GroupVersion: gvk.GroupVersion().String(), Version: gvk.Version}
			if gvk.Group != "" && !slices.Contains(versions[gvk.Group], version) {
				versions[gvk.Group] = append(versions[gvk.Group], version)
			}
		}
		var list metav1.APIGroupList
		for group, versions := range versions {
			slices.SortFunc(versions, func(a, b metav1.GroupVersionForDiscovery) int { return cmp.Compare(b.Version, a.Version) })
			list.Groups = append(list.Groups, metav1.APIGroup{Name: group, Versions: versions, PreferredVersion: versions[0]})
		}
		return &list
	}
	var list metav1.APIResourceList
	for gvk, k := range s.kinds {
		if prefix(gvk.GroupVersion()) == at {
			list.GroupVersion = gvk.GroupVersion().String()
			list.APIResources = append(list.APIResources, k.resource)
		}
	}
	if list.APIResources == nil {
		return nil
	}
	return &list
}

func (s *Server) route(at string) (_ *kind, namespace string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	resource := path.Base(at)
	at, namespace, _ = strings.Cut(path.Dir(at), "/namespaces/")
	for gvk, k := range s.kinds {
		if k.resource.Name == resource && prefix(gvk.GroupVersion()) == at {
			return k, namespace
		}
	}
	return nil, ""
}

// snapshot is a kind's objects at one revision: the stored ones by name, then the synthesized.
type snapshot struct {
	revision int64
	size     int
	at       func(i int) Object
}

func (s *Server) snapshot(k *kind) snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored := slices.SortedFunc(maps.Values(k.objects), func(a, b Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	synthesize := k.synthesize
	return snapshot{s.revision, len(stored) + k.synthesized, func(i int) Object {
		if i < len(stored) {
			return stored[i]
		}
		object := synthesize(i - len(stored))
		setKind(object)
		object.SetResourceVersion("1")
		return object
	}}
}

func within(namespace string, object Object) bool {
	return namespace == "" || object.GetNamespace() == namespace
}

func (s *Server) serveList(w http.ResponseWriter, r *http.Request, k *kind, namespace string) {
	all, query := s.snapshot(k), r.URL.Query()
	next, meta := 0, metav1.ListMeta{ResourceVersion: strconv.FormatInt(all.revision, 10)}
	if revision, offset, ok := strings.Cut(query.Get("continue"), "/"); ok {
		// No old versions are kept, so a list cannot go on past a change to its kind.
		from, _ := strconv.ParseInt(revision, 10, 64)
		if events, _, ok := s.eventsAfter(k, from); !ok || len(events) > 0 {
			Refuse(w, http.StatusGone, "the continue token has expired")
			return
		}
		next, _ = strconv.Atoi(offset)
		meta.ResourceVersion = revision
	}
	limit, _ := strconv.Atoi(query.Get("limit"))
	enc := negotiate(r, k.gvk)
	var items [][]byte
	for ; next < all.size && (limit == 0 || len(items) < limit); next++ {
		if object := all.at(next); within(namespace, object) {
			items = append(items, enc.object(object))
		}
	}
	if next < all.size {
		meta.Continue = meta.ResourceVersion + "/" + strconv.Itoa(next)
	}
	enc.writeList(w, meta, items)
}

// eventsAfter also returns a channel that is closed when there are more. It fails if some are forgotten.
func (s *Server) eventsAfter(k *kind, revision int64) (_ []event, more <-chan struct{}, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	first := sort.Search(len(k.events), func(i int) bool { return k.events[i].revision > revision })
	return k.events[first:], k.changed, revision >= k.floor
}

func (s *Server) serveWatch(w http.ResponseWriter, r *http.Request, k *kind, namespace string) {
	s.mu.Lock()
	closed := k.closed
	s.mu.Unlock()
	enc, query := negotiate(r, k.gvk), r.URL.Query()
	enc.startWatch(w)
	revision, _ := strconv.ParseInt(query.Get("resourceVersion"), 10, 64)
	if query.Get("sendInitialEvents") == "true" {
		all := s.snapshot(k)
		for i := 0; i < all.size && r.Context().Err() == nil; i++ {
			if object := all.at(i); within(namespace, object) {
				enc.writeEvent(w, watch.Added, enc.object(object))
			}
		}
		revision = all.revision
		enc.writeEvent(w, watch.Bookmark, enc.object(&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
			ResourceVersion: strconv.FormatInt(revision, 10),
			Annotations:     map[string]string{metav1.InitialEventsAnnotationKey: "true"},
		}}))
	}
	for {
		events, more, ok := s.eventsAfter(k, revision)
		if !ok {
			enc.writeEvent(w, watch.Error, enc.marshal(&apierrors.NewResourceExpired("too old resource version").ErrStatus))
			return
		}
		for _, e := range events {
			if revision = e.revision; within(namespace, e.object) {
				enc.writeEvent(w, e.kind, enc.object(e.object))
			}
		}
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-more:
		case <-closed:
			return
		case <-r.Context().Done():
			return
		}
	}
}
