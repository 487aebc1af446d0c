package clients_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsStaySmall(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	const module = "github.com/kubevitals/kubevitals/"
	own := []string{"clients", "proto/kubevitals/v1", "internal/textfile"}
	deps := strings.Fields(string(out))
	if !slices.Contains(deps, "google.golang.org/grpc") {
		t.Fatalf("these are not the client's dependencies: %q", deps)
	}
	for _, dep := range deps {
		if name, ours := strings.CutPrefix(dep, module); ours && !slices.Contains(own, name) || strings.Contains(dep, "k8s.io/") {
			t.Errorf("importing the client pulls in %s", dep)
		}
	}
}
