package informers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

const twoContexts = `
apiVersion: v1
kind: Config
clusters: [{name: a, cluster: {server: "https://127.0.0.1:1"}}, {name: b, cluster: {server: "https://127.0.0.1:2"}}]
contexts:
- {name: prod, context: {cluster: a, namespace: shop}}
- {name: staging, context: {cluster: b}}
- {name: dangling, context: {cluster: c}}
`

func TestLoadClusters(t *testing.T) {
	current := twoContexts + "current-context: prod\n"
	powerShell := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(current, "\n", "\r\n"))) {
		powerShell = append(powerShell, byte(unit), byte(unit>>8))
	}
	for _, tc := range []struct{ file, contexts, want string }{
		{current, "", "[prod shop https://127.0.0.1:1]"},
		{"\ufeff" + current, "", "[prod shop https://127.0.0.1:1]"},
		{string(powerShell), "", "[prod shop https://127.0.0.1:1]"},
		{twoContexts, "staging prod staging", "[staging default https://127.0.0.1:2 prod shop https://127.0.0.1:1]"},
		{twoContexts, "", "no current context: choose one with --context (dangling, prod, staging)"},
		{current, "pord", `no context "pord" (it has: dangling, prod, staging)`},
		{current, "dangling", `its cluster "c" is not defined`},
		{"", "", "has no contexts"},
		{"clusters: [", "", "kubeconfig: error loading"},
	} {
		path := filepath.Join(t.TempDir(), "kubeconfig")
		if err := os.WriteFile(path, []byte(tc.file), 0o600); err != nil {
			t.Fatal(err)
		}
		clusters, err := LoadClusters(path, strings.Fields(tc.contexts))
		var got []string
		for _, c := range clusters {
			got = append(got, c.Name, c.Namespace, c.Config.Host)
		}
		if !strings.Contains(fmt.Sprint(got, err), tc.want) {
			t.Errorf("contexts %q: got %v and %v, want %s", tc.contexts, got, err, tc.want)
		}
	}
}

func TestLoadClustersWithNothingToGoBy(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("KUBERNETES_MASTER", "")
	if _, err := LoadClusters("", nil); err == nil || !strings.Contains(err.Error(), "no cluster to watch") {
		t.Errorf("got the error %v", err)
	}
}
