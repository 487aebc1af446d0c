package harness

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
)

// The real controllers must believe the fake kubelet, or the end-to-end tests prove nothing.
func TestControllersBelieveTheKubelet(t *testing.T) {
	cp := New(t, Options{Controllers: true})
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	count := func(object, field string, want int64) {
		t.Helper()
		Eventually(t, func() error {
			if got, _, _ := unstructured.NestedInt64(cp.Get(t, ns, object).Object, "status", field); got != want {
				return fmt.Errorf("%s has %s %d, want %d", object, field, got, want)
			}
			return nil
		})
	}

	cp.InstallCRD(t, CRD{Group: "example.com", Kind: "App"})
	app := cp.Apply(t, ns, "{apiVersion: example.com/v1, kind: App, metadata: {name: shop}, status: {count: 1}}")[0]
	count("App/shop", "count", 1)
	cp.SetStatus(t, ns, "App.example.com/shop", "{count: 2}")
	count("apps.example.com/shop", "count", 2)

	cp.Apply(t, ns, OwnedBy(t, app, Deployment("web", "web:1", 2)))
	cp.Apply(t, ns, Job("good", "succeed")+"---"+Job("bad", "fail"))
	count("Deployment/web", "availableReplicas", 2)
	count("Job/good", "succeeded", 1)
	count("Job/bad", "failed", 1)
	cp.SetPod(t, ns, cp.WaitPods(t, ns, "app=web", 2)[0], CrashLoop)
	count("Deployment/web", "availableReplicas", 1)

	cp.Delete(t, ns, "Deployment/web")
	Eventually(t, func() error {
		if left := cp.List(t, ns, "Pod", "app=web"); len(left) > 0 {
			return fmt.Errorf("%d Pods are left", len(left))
		}
		return nil
	})

	token := cp.Token(t, ns, "reader")
	cp.RestartAPIServer(t)
	dump, err := os.ReadFile(cp.Dump(t, ns, "Job"))
	Must(t, err)
	if !strings.Contains(string(dump), `"name":"good"`) {
		t.Errorf("the restart lost a Job: %s", dump)
	}

	client, err := rest.HTTPClientFor(rest.AnonymousClientConfig(cp.Config))
	Must(t, err)
	_, _ = fetch(client, cp.Config.Host+"/api/v1/pods", token) // the audit log has the outcome
	Eventually(t, func() error {
		got := cp.Requests(t, "system:serviceaccount:"+ns+":reader")
		if len(got) != 1 || got[0].Resource != "pods" || got[0].Code != http.StatusForbidden {
			return fmt.Errorf("an account with no role made the requests %+v", got)
		}
		return nil
	})
}
