package tools

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const program = "#!/bin/sh\n"

// bareMachine gives the test an empty PATH and cache.
func bareMachine(t *testing.T) {
	for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME", "KUBEBUILDER_ASSETS"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestReleaseIsVerifiedAndCached(t *testing.T) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	added := files.AddFS(fstest.MapFS{"v1/LICENSE": {Data: []byte("text")}, "v1/tool": {Data: []byte(program)}})
	if err := errors.Join(added, files.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	published := fstest.MapFS{
		"tool":        {Data: []byte(program)},
		"tool.sha256": {Data: fmt.Appendf(nil, "%x", sha256.Sum256([]byte(program)))},
		"tampered":    {Data: []byte(program + "exit 1\n")},
		"v1.tar.gz":   {Data: archive.Bytes()},
		"sums.txt":    {Data: fmt.Appendf(nil, "%064d  other.tar.gz\n%x  v1.tar.gz\n", 0, sha256.Sum256(archive.Bytes()))},
		"empty.txt":   {},
	}

	for _, c := range []struct{ name, file, sums, member, wantErr string }{
		{name: "bare program", file: "tool", sums: "tool.sha256"},
		{name: "archive", file: "v1.tar.gz", sums: "sums.txt", member: "v1/tool"},
		{name: "wrong checksum", file: "tampered", sums: "tool.sha256", wantErr: "SHA-256"},
		{name: "unlisted", file: "tool", sums: "sums.txt", wantErr: "SHA-256"},
		{name: "empty checksums", file: "tool", sums: "empty.txt", wantErr: "SHA-256"},
		{name: "not published", file: "tool", sums: "absent", wantErr: "404"},
		{name: "not in the archive", file: "v1.tar.gz", sums: "sums.txt", member: "v1/absent", wantErr: "v1/absent"},
	} {
		t.Run(c.name, func(t *testing.T) {
			bareMachine(t)
			server := httptest.NewServer(http.FileServerFS(published))
			defer server.Close()
			src := source{dir: "tool-1", conda: "tool=1", release: func(string) release {
				return release{url: server.URL + "/" + c.file, sums: server.URL + "/" + c.sums, member: c.member}
			}}
			path, err := src.get("tool")
			if c.wantErr != "" {
				if _, statErr := os.Stat(path); err == nil || !strings.Contains(err.Error(), c.wantErr) || statErr == nil {
					t.Fatalf("got %v and the file %v, want an error about %s and no file", err, statErr, c.wantErr)
				}
				return
			}
			if got, _ := os.ReadFile(path); err != nil || string(got) != program {
				t.Fatalf("got %q, %v", got, err)
			}
			server.Close()
			if again, err := src.get("tool"); err != nil || again != path {
				t.Errorf("from the cache: got %q, %v, want %q", again, err, path)
			}
		})
	}
}

func TestAssetsComeFirst(t *testing.T) {
	bareMachine(t)
	want := filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "helm")
	for _, path := range []string{want, filepath.Join(os.Getenv("PATH"), "helm")} {
		if err := os.WriteFile(path, []byte(program), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Find("helm"); got != want || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestMissingProgramIsOneLine(t *testing.T) {
	bareMachine(t)
	if _, err := Find("absent"); err == nil || !strings.Contains(err.Error(), "need absent") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
}
