package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// kind is a watched kind, whatever its cluster and namespace.
type kind struct {
	schema.GroupKind
	version    string
	namespaced bool
	// names holds the kind, its plural and its short names, in lower case.
	names []string
	// sources are its watches.
	sources []*pb.KindCoverage
}

// builtIn reports whether Kubernetes itself serves a group. Those of its add-ons,
// such as gateway.networking.k8s.io, have one more label.
func builtIn(group string) bool {
	return !strings.Contains(group, ".") || group == "rbac.authorization.k8s.io" || group == "flowcontrol.apiserver.k8s.io" ||
		strings.HasSuffix(group, ".k8s.io") && strings.Count(group, ".") == 2 && group != "autoscaling.k8s.io"
}

func (k *kind) builtIn() bool { return builtIn(k.Group) }

// source returns the watch that covers a namespace of a cluster, or nil.
func (k *kind) source(cluster, namespace string) *pb.KindCoverage {
	for _, s := range k.sources {
		if s.GetCluster() == cluster && (s.GetNamespace() == "" || s.GetNamespace() == namespace) {
			return s
		}
	}
	return nil
}

// catalog is the kinds that a service watches, by their name in lower case.
// Of those that share a name, built-in ones come first.
type catalog map[string][]*kind

// shortNames are for eval, whose files come with no discovery to tell them.
var shortNames = map[string]string{
	"Pod": "po", "Service": "svc", "Node": "no", "Namespace": "ns", "ConfigMap": "cm", "ServiceAccount": "sa",
	"PersistentVolume": "pv", "PersistentVolumeClaim": "pvc", "ReplicationController": "rc", "ResourceQuota": "quota",
	"Deployment.apps": "deploy", "ReplicaSet.apps": "rs", "StatefulSet.apps": "sts", "DaemonSet.apps": "ds", "CronJob.batch": "cj",
	"HorizontalPodAutoscaler.autoscaling": "hpa", "PodDisruptionBudget.policy": "pdb", "Ingress.networking.k8s.io": "ing",
	"CustomResourceDefinition.apiextensions.k8s.io": "crd",
}

func groupKind(apiVersion, name string) schema.GroupKind {
	return schema.FromAPIVersionAndKind(apiVersion, name).GroupKind()
}

func newCatalog(sources []*pb.KindCoverage) catalog {
	c := catalog{}
	for _, s := range sources {
		gvk := schema.FromAPIVersionAndKind(s.GetApiVersion(), s.GetKind())
		// The coverage also lists groups that failed discovery, and kinds asked for in vain.
		if gvk.Kind == "" || gvk.Version == "" {
			continue
		}
		k := c.exact(gvk.GroupKind())
		if k == nil {
			name := strings.ToLower(gvk.Kind)
			k = &kind{GroupKind: gvk.GroupKind(), version: gvk.Version, namespaced: s.GetNamespaced()}
			k.names = slices.DeleteFunc(append([]string{name, s.GetResource(), shortNames[k.String()]}, s.GetShortNames()...), func(n string) bool { return n == "" })
			c[name] = append(c[name], k)
			slices.SortFunc(c[name], byPrecedence)
		}
		k.sources = append(k.sources, s)
	}
	return c
}

func byPrecedence(a, b *kind) int {
	if a.builtIn() != b.builtIn() {
		if a.builtIn() {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
}

func (c catalog) exact(gk schema.GroupKind) *kind {
	for _, k := range c[strings.ToLower(gk.Kind)] {
		if k.GroupKind == gk {
			return k
		}
	}
	return nil
}

func (c catalog) all() []*kind {
	var all []*kind
	for _, kinds := range c {
		all = append(all, kinds...)
	}
	slices.SortFunc(all, byPrecedence)
	return all
}

// resolve returns the kinds that a word such as "deploy", "Workload" or
// "deployments.v1.apps" names. As in kubectl, a built-in kind hides its namesakes.
func (c catalog) resolve(word string) ([]*kind, error) {
	name, group, _ := strings.Cut(strings.ToLower(word), ".")
	var found []*kind
	for _, k := range c.all() {
		qualified := k.version + "." + k.Group
		if slices.Contains(k.names, name) && (strings.HasPrefix(k.Group+".", group+".") || group == "" || group == qualified || group+"." == qualified) {
			found = append(found, k)
		}
	}
	switch {
	case len(found) == 0:
		return nil, unknownKindError{word, c.suggest(name)}
	case found[0].builtIn():
		return found[:1], nil
	default:
		return found, nil
	}
}

type unknownKindError struct{ word, suggestion string }

func (e unknownKindError) Error() string {
	return fmt.Sprintf("no kind %q is watched; %s", e.word, cmp.Or(e.hint(), "the coverage command lists those that are"))
}

func (e unknownKindError) hint() string {
	if e.suggestion == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", e.suggestion)
}

// suggest returns the known name nearest to a misspelt one, or "".
func (c catalog) suggest(name string) string {
	best, limit := "", min(len(name)/3, 3)+1
	for _, k := range c.all() {
		for _, known := range k.names {
			if len(name)-len(known) >= limit {
				continue
			}
			if d := editDistance(name, known); d < limit {
				best, limit = known, d
				if d == 0 && k.Group != "" {
					best += "." + k.Group
				}
			}
		}
	}
	return best
}

// editDistance counts the insertions, deletions, changes and swaps between a and b.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					d[i][j] = min(d[i][j], d[i-2][j-2]+1)
				}
			}
		}
	}
	return d[len(a)][len(b)]
}

// word is the shortest full name that resolves to the kind: "deployment", or
// "workload.carto.run" where another group has a Workload too.
func (c catalog) word(gk schema.GroupKind) string {
	name := strings.ToLower(gk.Kind)
	if namesakes := c[name]; len(namesakes) > 1 && gk.Group != "" && (namesakes[0].GroupKind != gk || !namesakes[0].builtIn()) {
		return name + "." + gk.Group
	}
	return name
}

// name is an object's name as the commands, and kubectl, accept it.
func (c catalog) name(ref *pb.ObjectRef) string {
	return c.word(groupKind(ref.GetApiVersion(), ref.GetKind())) + "/" + ref.GetName()
}
