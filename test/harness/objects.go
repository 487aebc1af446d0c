package harness

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
)

// Throughout, a kind is "Deployment", "deployments" or, with its group,
// "Workload.carto.run", and an object is "KIND/NAME". The namespace is ignored
// for cluster-scoped kinds.

// Object is any Kubernetes object.
type Object = unstructured.Unstructured

// Namespace creates a namespace with a new name. It is never deleted, which
// would cost a request for every kind.
func (cp *ControlPlane) Namespace(t testing.TB) string {
	t.Helper()
	ns := Parse(t, "{apiVersion: v1, kind: Namespace, metadata: {generateName: test-}}")[0]
	ns, err := cp.Resource(t, "", "Namespace").Create(t.Context(), ns, metav1.CreateOptions{})
	Must(t, err)
	return ns.GetName()
}

// Resource returns the client of a kind, and waits for a kind that is new.
func (cp *ControlPlane) Resource(t testing.TB, ns, kind string) dynamic.ResourceInterface {
	t.Helper()
	return cp.resource(t, ns, schema.ParseGroupResource(strings.ToLower(kind)).WithVersion(""))
}

func (cp *ControlPlane) resource(t testing.TB, ns string, partial schema.GroupVersionResource) dynamic.ResourceInterface {
	t.Helper()
	var mapping *meta.RESTMapping
	Eventually(t, func() error {
		gvk, err := cp.mapper.KindFor(partial)
		if err == nil {
			mapping, err = cp.mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
		}
		if err != nil {
			cp.mapper.Reset()
		}
		return err
	})
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		ns = ""
	}
	return cp.Dynamic.Resource(mapping.Resource).Namespace(ns)
}

// Parse reads YAML or JSON documents.
func Parse(t testing.TB, manifests string) []*Object {
	t.Helper()
	var objects []*Object
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests))
	for {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			return objects
		}
		Must(t, err)
		if len(raw) > 0 && string(raw) != "null" {
			object := &Object{}
			Must(t, object.UnmarshalJSON(raw))
			objects = append(objects, object)
		}
	}
}

// Apply applies YAML documents server-side, those without a namespace into ns,
// and returns the objects as stored. A status is written too.
func (cp *ControlPlane) Apply(t testing.TB, ns, manifests string) []*Object {
	t.Helper()
	objects := Parse(t, manifests)
	for i, object := range objects {
		objects[i] = cp.ApplyObject(t, ns, object)
	}
	return objects
}

// ApplyObject is Apply for one parsed object.
func (cp *ControlPlane) ApplyObject(t testing.TB, ns string, object *Object) *Object {
	t.Helper()
	if object.GetNamespace() != "" {
		ns = object.GetNamespace()
	}
	gvk := object.GroupVersionKind()
	client := cp.resource(t, ns, gvk.GroupVersion().WithResource(strings.ToLower(gvk.Kind)))
	opts := metav1.ApplyOptions{FieldManager: "harness", Force: true}
	stored, err := client.Apply(t.Context(), object.GetName(), object, opts)
	Must(t, err)
	if object.Object["status"] != nil {
		// A kind without the subresource has taken its status already.
		if withStatus, err := client.ApplyStatus(t.Context(), object.GetName(), object, opts); !apierrors.IsNotFound(err) {
			Must(t, err)
			stored = withStatus
		}
	}
	return stored
}

// Lookup returns an object, or the API server's error.
func (cp *ControlPlane) Lookup(t testing.TB, ns, object string) (*Object, error) {
	t.Helper()
	kind, name, _ := strings.Cut(object, "/")
	return cp.Resource(t, ns, kind).Get(t.Context(), name, metav1.GetOptions{})
}

// Get waits until an object exists, and returns it.
func (cp *ControlPlane) Get(t testing.TB, ns, object string) (found *Object) {
	t.Helper()
	Eventually(t, func() (err error) {
		found, err = cp.Lookup(t, ns, object)
		return err
	})
	return found
}

// List returns the objects of a kind that match a label selector, by name.
func (cp *ControlPlane) List(t testing.TB, ns, kind, selector string) []Object {
	t.Helper()
	list, err := cp.Resource(t, ns, kind).List(t.Context(), metav1.ListOptions{LabelSelector: selector})
	Must(t, err)
	return list.Items
}

// Patch applies a merge patch written as YAML or JSON, to a subresource if one is named.
func (cp *ControlPlane) Patch(t testing.TB, ns, object, patch string, subresource ...string) *Object {
	t.Helper()
	var body json.RawMessage
	Must(t, yaml.NewYAMLToJSONDecoder(strings.NewReader(patch)).Decode(&body))
	kind, name, _ := strings.Cut(object, "/")
	patched, err := cp.Resource(t, ns, kind).Patch(t.Context(), name, types.MergePatchType, body, metav1.PatchOptions{}, subresource...)
	Must(t, err)
	return patched
}

// SetStatus merges fields, such as "{phase: Ready}", into an object's status subresource.
func (cp *ControlPlane) SetStatus(t testing.TB, ns, object, status string) *Object {
	t.Helper()
	return cp.Patch(t, ns, object, "status:\n  "+strings.ReplaceAll(status, "\n", "\n  "), "status")
}

// Delete deletes an object, and leaves what it owns to the garbage collector.
func (cp *ControlPlane) Delete(t testing.TB, ns, object string) {
	t.Helper()
	kind, name, _ := strings.Cut(object, "/")
	Must(t, cp.Resource(t, ns, kind).Delete(t.Context(), name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
}

// Dump writes the objects of some kinds to a file for `kubevitals eval`, as
// `kubectl get -o json` would, and returns its path. An empty ns means all.
func (cp *ControlPlane) Dump(t testing.TB, ns string, kinds ...string) string {
	t.Helper()
	items := []Object{}
	for _, kind := range kinds {
		items = append(items, cp.List(t, ns, kind, "")...)
	}
	data, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
	Must(t, err)
	return WriteFile(t, "dump.json", string(data))
}

// CRD describes a custom kind that accepts any fields.
type CRD struct {
	Group, Kind   string
	Version       string // "v1" if empty
	Plural        string // the kind in lower case and "s", if empty
	ClusterScoped bool
	// NoStatusSubresource makes the status an ordinary field.
	NoStatusSubresource bool
}

// InstallCRD applies a CRD, and waits until its objects can be listed. It
// returns the CRD as "KIND/NAME".
func (cp *ControlPlane) InstallCRD(t testing.TB, crd CRD) string {
	t.Helper()
	version, plural := cmp.Or(crd.Version, "v1"), cmp.Or(crd.Plural, strings.ToLower(crd.Kind)+"s")
	scope, subresources := "Namespaced", "{status: {}}"
	if crd.ClusterScoped {
		scope = "Cluster"
	}
	if crd.NoStatusSubresource {
		subresources = "{}"
	}
	cp.Apply(t, "", fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: %[1]s.%[2]s
  annotations: {api-approved.kubernetes.io: "unapproved, for tests"}
spec:
  group: %[2]s
  names: {kind: %[3]s, plural: %[1]s}
  scope: %[4]s
  versions:
  - name: %[5]s
    served: true
    storage: true
    subresources: %[6]s
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`, plural, crd.Group, crd.Kind, scope, version, subresources))
	client := cp.resource(t, "", schema.GroupVersionResource{Group: crd.Group, Version: version, Resource: plural})
	Eventually(t, func() error {
		_, err := client.List(t.Context(), metav1.ListOptions{})
		return err
	})
	return "CustomResourceDefinition/" + plural + "." + crd.Group
}

// OwnedBy returns a manifest's only object with a controller reference to owner.
func OwnedBy(t testing.TB, owner *Object, manifest string) string {
	t.Helper()
	object := Parse(t, manifest)[0]
	object.SetOwnerReferences(append(object.GetOwnerReferences(), *metav1.NewControllerRef(owner, owner.GroupVersionKind())))
	data, err := object.MarshalJSON()
	Must(t, err)
	return string(data)
}

// Deployment returns the manifest of a Deployment whose Pods have the label app=NAME.
// The image tells the fake kubelet what they do.
func Deployment(name, image string, replicas int) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]q, labels: {app: %[1]q}}
spec:
  replicas: %[3]d
  selector: {matchLabels: {app: %[1]q}}
  template:
    metadata: {labels: {app: %[1]q}}
    spec: {containers: [{name: main, image: %[2]q}]}
`, name, image, replicas)
}

// Job returns the manifest of a Job with no retries, whose Pods have the label app=NAME.
func Job(name, image string) string {
	return fmt.Sprintf(`
apiVersion: batch/v1
kind: Job
metadata: {name: %[1]q, labels: {app: %[1]q}}
spec:
  backoffLimit: 0
  template:
    metadata: {labels: {app: %[1]q}}
    spec: {restartPolicy: Never, containers: [{name: main, image: %[2]q}]}
`, name, image)
}
