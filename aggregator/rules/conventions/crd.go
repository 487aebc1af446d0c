package conventions

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// CRD is what a CustomResourceDefinition says about judging its kind.
type CRD struct {
	health.GroupKind
	Plural     string
	ShortNames []string
	Namespaced bool
	// Versions has an entry for every version, served or not.
	Versions map[string]*rule.Schema
}

// definition names the few fields of a CRD that are read. The decoder skips the
// rest, which is nearly all of it, without allocating.
type definition struct {
	Spec struct {
		Group string `json:"group"`
		Scope string `json:"scope"`
		Names struct {
			Kind       string   `json:"kind"`
			Plural     string   `json:"plural"`
			ShortNames []string `json:"shortNames"`
		} `json:"names"`
		PreserveUnknownFields bool      `json:"preserveUnknownFields"`
		Versions              []version `json:"versions"`
	} `json:"spec"`
}

type version struct {
	Name   string `json:"name"`
	Schema struct {
		Root *struct {
			KeepsUnknown bool `json:"x-kubernetes-preserve-unknown-fields"`
			Properties   struct {
				Status *statusProperty `json:"status"`
			} `json:"properties"`
		} `json:"openAPIV3Schema"`
	} `json:"schema"`
	Subresources struct {
		Status *struct{} `json:"status"`
	} `json:"subresources"`
	Columns []rule.Column `json:"additionalPrinterColumns"`
}

type statusProperty struct {
	Type                 string              `json:"type"`
	KeepsUnknown         bool                `json:"x-kubernetes-preserve-unknown-fields"`
	Properties           map[string]property `json:"properties"`
	AdditionalProperties jsontext.Value      `json:"additionalProperties"`
}

type property struct {
	Type string `json:"type"`
}

// ParseCRD reads a CustomResourceDefinition from JSON. It does not keep raw.
func ParseCRD(raw []byte) (CRD, error) {
	var def definition
	if err := json.Unmarshal(raw, &def, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return CRD{}, fmt.Errorf("reading a CustomResourceDefinition: %w", err)
	}
	spec := &def.Spec
	if spec.Group == "" || spec.Names.Kind == "" {
		return CRD{}, errors.New("a CustomResourceDefinition needs spec.group and spec.names.kind")
	}
	crd := CRD{
		GroupKind:  health.GroupKind{Group: spec.Group, Kind: spec.Names.Kind},
		Plural:     spec.Names.Plural,
		ShortNames: spec.Names.ShortNames,
		Namespaced: spec.Scope != "Cluster",
		Versions:   make(map[string]*rule.Schema, len(spec.Versions)),
	}
	for _, v := range spec.Versions {
		crd.Versions[v.Name] = &rule.Schema{
			Status: v.status(spec.PreserveUnknownFields), Fields: v.fields(spec.PreserveUnknownFields), Columns: v.Columns,
		}
	}
	return crd, nil
}

// fields returns the types of the status's fields, or nil if it may have others.
func (v *version) fields(neverPruned bool) map[string]string {
	if neverPruned || v.Schema.Root == nil {
		return nil
	}
	status := v.Schema.Root.Properties.Status
	if status == nil || status.KeepsUnknown || len(status.Properties) == 0 {
		return nil
	}
	types := make(map[string]string, len(status.Properties))
	for name, field := range status.Properties {
		types[name] = field.Type
	}
	return types
}

// status follows the API server's pruning: a field survives if the schema names
// it or keeps unknown ones.
func (v *version) status(neverPruned bool) rule.StatusSchema {
	root := v.Schema.Root
	var status *statusProperty
	if root != nil {
		status = root.Properties.Status
	}
	open := neverPruned || root == nil || root.KeepsUnknown
	if status != nil {
		if len(status.Properties) > 0 || status.Type != "object" && status.Type != "" {
			return rule.StatusDeclared
		}
		// Code generators leave a status with no fields on kinds that never report one.
		open = neverPruned || status.KeepsUnknown || len(status.AdditionalProperties) > 0
	}
	switch {
	case !open:
		return rule.StatusImpossible
	case v.Subresources.Status != nil:
		return rule.StatusDeclared
	default:
		return rule.StatusPossible
	}
}
