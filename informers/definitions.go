package informers

import (
	"log/slog"
	"maps"
	"sync"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/conventions"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

var (
	crdKind        = health.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	apiServiceKind = health.GroupKind{Group: "apiregistration.k8s.io", Kind: "APIService"}
)

// definitions holds what each CRD says of its kind's status.
type definitions struct {
	log *slog.Logger

	mu     sync.Mutex
	byName map[string]definition // a CRD's name is "plural.group"
}

type definition struct {
	uid        string
	generation int64
	versions   map[string]*rule.Schema
}

// put reads a CRD, unless only its status or metadata has changed: CRDs are large.
func (d *definitions) put(crd *health.Summary, raw []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if old := d.byName[crd.Name]; old.uid == crd.UID && old.generation == crd.Generation && crd.Generation != 0 {
		return
	}
	parsed, err := conventions.ParseCRD(raw)
	if err != nil {
		d.log.Warn("judging a kind without its schema", "crd", crd.Name, "error", err)
	}
	d.byName[crd.Name] = definition{uid: crd.UID, generation: crd.Generation, versions: parsed.Versions}
}

func (d *definitions) remove(crd *health.Summary) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.byName, crd.Name)
}

// retain forgets the CRDs that are not in a new list.
func (d *definitions) retain(crds []*health.Summary) {
	listed := make(map[string]bool, len(crds))
	for _, crd := range crds {
		listed[crd.Name] = true
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.byName, func(name string, _ definition) bool { return !listed[name] })
}

// schema returns nil if the kind's CRD is not at hand.
func (d *definitions) schema(kind health.Kind) *rule.Schema {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.byName[kind.Resource+"."+kind.Group].versions[kind.Version]
}
