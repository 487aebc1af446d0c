package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestCommittedDashboardsAreCurrent(t *testing.T) {
	const dir = "../../deploy/helm/kubevitals/files/dashboards"
	files, err := render()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run `make generate`", name)
		}
	}
	if committed, _ := os.ReadDir(dir); len(committed) != len(files) {
		t.Errorf("%s has %d files, want %d", dir, len(committed), len(files))
	}
}
