package rules

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"
)

// ScenarioTime is the present in every scenario.
var ScenarioTime = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// Scenario is a case of testdata/scenarios. Its objects are keyed by Kind/name, and written in shorthand:
//
//   - "5m ago" is a timestamp, anywhere.
//   - "Ready False 5m Reason and a message" is a condition; all after the status is optional.
//   - owner is the Kind/name of an owner, and age is the object's, which is 24h if left out.
type Scenario struct {
	About   string                    `json:"about"`
	Want    []string                  `json:"want"`
	Objects map[string]map[string]any `json:"objects"`
}

var apiVersions = map[string]string{
	"ReplicaSet": "apps/v1", "Deployment": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1",
	"Job": "batch/v1", "CronJob": "batch/v1", "App": "example.com/v1",
	"HorizontalPodAutoscaler": "autoscaling/v2", "PodDisruptionBudget": "policy/v1", "Ingress": "networking.k8s.io/v1",
	"Workload": "kueue.x-k8s.io/v1beta2", "ClusterQueue": "kueue.x-k8s.io/v1beta2", "LocalQueue": "kueue.x-k8s.io/v1beta2",
	"FlinkDeployment": "flink.apache.org/v1beta1", "FlinkSessionJob": "flink.apache.org/v1beta1",
	"FlinkBlueGreenDeployment": "flink.apache.org/v1beta1", "ArgoCD": "argoproj.io/v1beta1", "Deliverable": "carto.run/v1alpha1",
	"ManagedCluster": "cluster.open-cluster-management.io/v1", "FlinkStateSnapshot": "flink.apache.org/v1beta1",
	"ProvisioningRequest": "autoscaling.x-k8s.io/v1",
}

// ReadScenarios returns every scenario, with its objects written out in full.
func ReadScenarios(t testing.TB) (all []Scenario) {
	for _, path := range must(filepath.Glob("testdata/scenarios/*.yaml")) {
		var scenarios []Scenario
		if err := yaml.Unmarshal(must(os.ReadFile(path)), &scenarios); err != nil {
			t.Fatal(path, err)
		}
		for _, scenario := range scenarios {
			for id, object := range scenario.Objects {
				identify(id, object)
				expand("", object)
			}
		}
		all = append(all, scenarios...)
	}
	return all
}

func identify(id string, object map[string]any) {
	reference := func(id string) map[string]any {
		kind, name, _ := strings.Cut(id, "/")
		return map[string]any{"apiVersion": cmp.Or(apiVersions[kind], "v1"), "kind": kind, "name": name, "uid": id}
	}
	self := reference(id)
	object["kind"], object["apiVersion"] = self["kind"], cmp.Or(object["apiVersion"], self["apiVersion"])
	meta := map[string]any{"name": self["name"], "uid": id, "namespace": "n", "creationTimestamp": cmp.Or[any](object["age"], "24h").(string) + " ago"}
	if owner, owned := object["owner"].(string); owned {
		meta["ownerReferences"] = []any{reference(owner)}
	}
	given, _ := object["metadata"].(map[string]any)
	maps.Copy(meta, given)
	object["metadata"] = meta
}

func expand(key string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		for k, v := range value {
			value[k] = expand(k, v)
		}
	case []any:
		for i, v := range value {
			if text, short := v.(string); short && key == "conditions" {
				part := append(strings.SplitN(text, " ", 5), "", "", "")
				v = map[string]any{
					"type": part[0], "status": part[1], "lastTransitionTime": cmp.Or(part[2], "1h") + " ago", "reason": part[3], "message": part[4],
				}
			}
			value[i] = expand("", v)
		}
	case string:
		if age, found := strings.CutSuffix(value, " ago"); found {
			return ScenarioTime.Add(-must(time.ParseDuration(age))).Format(time.RFC3339)
		}
	}
	return value
}
