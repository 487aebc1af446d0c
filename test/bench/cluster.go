package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	etcd "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"

	"github.com/kubevitals/kubevitals/test/harness"
)

// updateRate is updates a second. The cost of each falls as it rises.
const updateRate = 333

const widgetCRD = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
	"metadata": {"name": "widgets.bench.example.com"},
	"spec": {"group": "bench.example.com", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"},
		"versions": [{"name": "v1", "served": true, "storage": true, "subresources": {"status": {}},
			"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`

// cluster is the reference cluster on a real API server. It is written to
// through etcd, in the API server's storage format, which is many times quicker.
type cluster struct {
	*harness.ControlPlane
	store *etcd.Client
}

func startCluster() *cluster {
	c := &cluster{ControlPlane: must(harness.Start(harness.Options{
		EtcdArgs: []string{"--quota-backend-bytes=8589934592", "--max-txn-ops=1024", "--max-request-bytes=16777216"},
	}))}
	c.store = must(etcd.New(etcd.Config{Endpoints: []string{c.EtcdURL}, MaxCallSendMsgSize: 16 << 20}))
	var crd unstructured.Unstructured
	check(crd.UnmarshalJSON([]byte(widgetCRD)))
	crds := c.Dynamic.Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	must(crds.Create(context.Background(), &crd, metav1.CreateOptions{}))
	await(func() error {
		_, err := c.Dynamic.Resource(widgetKind.GroupVersion().WithResource(resourceOf(widgetKind))).List(context.Background(), metav1.ListOptions{})
		if status := must(crds.Get(context.Background(), crd.GetName(), metav1.GetOptions{})).Object["status"]; strings.Contains(fmt.Sprint(status), "Installing") {
			return errors.New("the CRD is not established")
		}
		return err
	})

	c.KillAPIServer()
	for i := range namespaces {
		kind := corev1.SchemeGroupVersion.WithKind("Namespace")
		c.write(&corev1.Namespace{
			TypeMeta: typeOf(kind), Status: corev1.NamespaceStatus{Phase: "Active"},
			ObjectMeta: metav1.ObjectMeta{Name: namespaceOf(i), UID: uidOf(kind, namespaceOf(i)), CreationTimestamp: created},
		})
	}
	for app := range referenceApps {
		c.write(appObjects(app)...)
	}
	c.start()
	fmt.Printf("%d objects; as JSON a Pod has %d bytes and a Widget %d\n", referenceApps*objectsPerApp,
		len(must(json.Marshal(pod(0, 0, true, created)))), len(must(json.Marshal(widget(0, true, created)))))
	return c
}

func (c *cluster) stop() {
	check(c.store.Close())
	c.Stop()
}

// start starts the API server, and waits until its caches are filled.
func (c *cluster) start() {
	check(c.StartAPIServer())
	for _, kind := range streamed {
		await(func() error {
			resource := c.Dynamic.Resource(kind.GroupVersion().WithResource(resourceOf(kind))).Namespace("default")
			w, err := resource.Watch(context.Background(), metav1.ListOptions{ResourceVersion: "0"})
			if err == nil {
				w.Stop()
			}
			return err
		})
	}
}

func resourceOf(kind schema.GroupVersionKind) string { return strings.ToLower(kind.Kind) + "s" }

func (c *cluster) write(objects ...object) {
	puts := make([]etcd.Op, len(objects))
	for i, o := range objects {
		kind := o.GetObjectKind().GroupVersionKind()
		var value bytes.Buffer
		group := ""
		if kind == widgetKind {
			group = kind.Group
			check(json.NewEncoder(&value).Encode(o))
		} else {
			check(protobuf.NewSerializer(nil, nil).Encode(o, &value))
		}
		puts[i] = etcd.OpPut(path.Join("/registry", group, resourceOf(kind), o.GetNamespace(), o.GetName()), value.String())
	}
	must(c.store.Txn(context.Background()).Then(puts...).Commit())
}

type change func(app int, ready bool) object

func podChange(app int, ready bool) object    { return pod(app, 0, ready, metav1.Now()) }
func widgetChange(app int, ready bool) object { return widget(app, ready, metav1.Now()) }

// churn makes n updates at updateRate, and returns the apps that it leaves broken.
func (c *cluster) churn(n int, changed change) map[int]bool {
	broken, began := map[int]bool{}, time.Now()
	for i := range n {
		time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second / updateRate)))
		app, ready := flip(i)
		if broken[app] = true; ready {
			delete(broken, app)
		}
		c.write(changed(app, ready))
	}
	time.Sleep(500 * time.Millisecond)
	return broken
}

func (c *cluster) mend(broken map[int]bool, changed change) {
	for app := range broken {
		c.write(changed(app, true))
	}
}
