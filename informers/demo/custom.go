package demo

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// custom is a custom resource whose status is a list of conditions.
type custom struct {
	*unstructured.Unstructured
	cluster *cluster
	status  struct {
		Conditions []metav1.Condition `json:"conditions"`
	}
}

func (c *cluster) newCustom(kind schema.GroupVersionKind, meta metav1.ObjectMeta) *custom {
	object := &unstructured.Unstructured{Object: map[string]any{"metadata": fields(&meta)}}
	object.SetGroupVersionKind(kind)
	return &custom{Unstructured: object, cluster: c}
}

// setCondition also puts the object.
func (r *custom) setCondition(kind string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&r.status.Conditions, metav1.Condition{
		Type: kind, Status: status, Reason: reason, Message: message,
		ObservedGeneration: r.GetGeneration(), LastTransitionTime: r.cluster.now,
	})
	r.Object["status"] = fields(&r.status)
	r.cluster.put(r.Unstructured)
}

func fields(pointer any) map[string]any {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pointer)
	if err != nil {
		panic(err) // the types are fixed
	}
	return object
}
