package health

import (
	"slices"
	"strings"
)

// GroupKind names a kind whatever its version.
type GroupKind struct{ Group, Kind string }

// String is "Kind.group", or "Kind" in the core group.
func (gk GroupKind) String() string {
	if gk.Group == "" {
		return gk.Kind
	}
	return gk.Kind + "." + gk.Group
}

// Kind describes one kind in one cluster. It is immutable once shared, and
// every summary of the kind points to it.
type Kind struct {
	Cluster string
	GroupKind
	Version string
	// Resource is the plural that RBAC speaks of, such as "deployments".
	Resource   string
	ShortNames []string
	Namespaced bool
	// Basis and Rule say how objects of the kind are judged.
	Basis Basis
	Rule  string
	// States is the closed set of states that the kind's objects can have, if there is one.
	States []string
}

// APIVersion is "group/version", or the version alone in the core group.
func (k *Kind) APIVersion() string {
	if k.Group == "" {
		return k.Version
	}
	return k.Group + "/" + k.Version
}

// Basis is what a kind's verdicts rest on.
type Basis uint8

// The bases of a verdict.
const (
	ByConvention Basis = iota
	ByRule
	ByExistence
)

// Scope is a kind within a namespace: the unit of watching and of access
// control. An empty namespace is the whole cluster.
type Scope struct {
	Kind      *Kind
	Namespace string
}

// Ref identifies an object. One that was declared but does not exist has no UID.
type Ref struct {
	Scope
	Name, UID string
}

// String is "Kind/namespace/name", or "Kind/name" without a namespace.
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind.Kind + "/" + r.Name
	}
	return r.Kind.Kind + "/" + r.Namespace + "/" + r.Name
}

// Is reports whether name is the kind, its plural or a short name, in any letter
// case, with an optional group and version: "deploy", "Deployment.apps", "deployments.v1.apps".
func (k *Kind) Is(name string) bool {
	name, group, qualified := strings.Cut(name, ".")
	if qualified && !strings.EqualFold(group, k.Group) {
		if version, rest, _ := strings.Cut(group, "."); version != k.Version || !strings.EqualFold(rest, k.Group) {
			return false
		}
	}
	same := func(known string) bool { return known != "" && strings.EqualFold(name, known) }
	return same(k.Kind) || same(k.Resource) || slices.ContainsFunc(k.ShortNames, same)
}
