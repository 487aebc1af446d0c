package harness

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Token creates a service account if need be, and returns a token of it: for the
// API server, unless audiences are given. Its user is "system:serviceaccount:NS:NAME".
func (cp *ControlPlane) Token(t testing.TB, ns, name string, audiences ...string) string {
	t.Helper()
	if _, err := cp.Lookup(t, ns, "ServiceAccount/"+name); err != nil {
		cp.Apply(t, ns, fmt.Sprintf("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %q}}", name))
	}
	request := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest",
		"metadata": map[string]any{"name": name},
		"spec":     map[string]any{"audiences": audiences, "expirationSeconds": 24 * 3600},
	}}
	reply, err := cp.Resource(t, ns, "ServiceAccount").Create(t.Context(), request, metav1.CreateOptions{}, "token")
	Must(t, err)
	token, _, err := unstructured.NestedString(reply.Object, "status", "token")
	Must(t, err)
	return token
}

// KubeconfigFor writes a kubeconfig with a token, and returns its path.
func (cp *ControlPlane) KubeconfigFor(t testing.TB, token string) string {
	t.Helper()
	return WriteFile(t, "kubeconfig", cp.kubeconfig(token))
}

// AdminKubeconfig returns the path of a kubeconfig for the user of cp.Config.
func (cp *ControlPlane) AdminKubeconfig(t testing.TB) string {
	t.Helper()
	return cp.KubeconfigFor(t, cp.Config.BearerToken)
}

func (cp *ControlPlane) kubeconfig(token string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: %[1]s
contexts: [{name: %[1]s, context: {cluster: %[1]s, user: %[1]s}}]
clusters: [{name: %[1]s, cluster: {server: %[2]q, certificate-authority-data: %[3]q}}]
users: [{name: %[1]s, user: {token: %[4]q}}]
`, ContextName, cp.Config.Host, base64.StdEncoding.EncodeToString(cp.Config.CAData), token)
}

// auditPolicy logs each request once: a watch when it starts, the rest when they end.
const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- {level: None, users: [` + adminUser + `, ` + controllerUser + `, "system:apiserver"]}
- {level: Metadata, verbs: [watch], omitStages: [ResponseComplete]}
- {level: Metadata}
`

// Request is an entry of the API server's audit log.
type Request struct {
	Verb, Group, Resource, Namespace string
	Query                            url.Values
	Code                             int
}

// Requests returns what a user has asked of the API server, oldest first.
func (cp *ControlPlane) Requests(t testing.TB, user string) []Request {
	t.Helper()
	log, err := os.ReadFile(cp.path("audit.log"))
	Must(t, err)
	var requests []Request
	for line := range strings.Lines(string(log)) {
		if !strings.HasSuffix(line, "\n") {
			break // still being written
		}
		var event struct {
			Verb, RequestURI string
			User             struct{ Username string }
			ObjectRef        struct{ APIGroup, Resource, Namespace string }
			ResponseStatus   struct{ Code int }
		}
		Must(t, json.Unmarshal([]byte(line), &event))
		if event.User.Username != user {
			continue
		}
		uri, err := url.ParseRequestURI(event.RequestURI)
		Must(t, err)
		ref := event.ObjectRef
		requests = append(requests, Request{event.Verb, ref.APIGroup, ref.Resource, ref.Namespace, uri.Query(), event.ResponseStatus.Code})
	}
	return requests
}

// ListPaths counts the streaming lists and the LISTs of a resource, such as
// "pods", that the API server has granted to a user.
func (cp *ControlPlane) ListPaths(t testing.TB, user, resource string) (streamed, listed int) {
	t.Helper()
	for _, r := range cp.Requests(t, user) {
		switch {
		case r.Resource != resource || r.Code != http.StatusOK:
		case r.Verb == "list":
			listed++
		case r.Query.Get("sendInitialEvents") == "true":
			streamed++
		}
	}
	return streamed, listed
}
