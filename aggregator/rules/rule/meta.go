package rule

import (
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Meta is the part of an object's metadata that rules and summaries use.
type Meta struct {
	Name              string           `json:"name"`
	GenerateName      string           `json:"generateName"`
	Namespace         string           `json:"namespace"`
	UID               string           `json:"uid"`
	ResourceVersion   string           `json:"resourceVersion"`
	Generation        int64            `json:"generation"`
	CreationTimestamp health.Time      `json:"creationTimestamp"`
	DeletionTimestamp health.Time      `json:"deletionTimestamp"`
	Labels            Pairs            `json:"labels"`
	Annotations       Pairs            `json:"annotations"`
	OwnerReferences   []OwnerReference `json:"ownerReferences"`
	Finalizers        []string         `json:"finalizers"`
	ManagedFields     health.Writes    `json:"managedFields"`
}

// Unread is the type of a field that hides one of an embedded struct from the decoders.
type Unread struct{}

// OwnerReference is an entry of metadata.ownerReferences.
type OwnerReference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
}

// GroupKindOf returns the kind that a reference names.
func GroupKindOf(apiVersion, kind string) health.GroupKind {
	return health.GroupKind{Group: apiVersion[:max(0, strings.IndexByte(apiVersion, '/'))], Kind: kind}
}

// Pairs is a map of strings, decoded without building a Go map.
type Pairs []health.Label

// Get returns the value of key, or "".
func (p Pairs) Get(key string) string {
	for _, pair := range p {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}

// The annotations that apply to every kind.
const (
	IgnoreAnnotation   = "kubevitals.io/ignore"
	DeadlineAnnotation = "kubevitals.io/progress-deadline"
)

// Ignores reports whether annotations keep their object from counting.
func Ignores(annotations Pairs) bool {
	return strings.EqualFold(strings.TrimSpace(annotations.Get(IgnoreAnnotation)), "true")
}
