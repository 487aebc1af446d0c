package textfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadDecodes(t *testing.T) {
	for name, content := range map[string]string{
		"UTF-8":          "a: é",
		"UTF-8 with BOM": "\xef\xbb\xbfa: é",
		"UTF-16LE":       "\xff\xfea\x00:\x00 \x00\xe9\x00",
		"UTF-16BE":       "\xfe\xff\x00a\x00:\x00 \x00\xe9",
	} {
		if text, err := Read(save(t, content), 5); err != nil || string(text) != "a: é" {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestReadRefusesPastTheLimit(t *testing.T) {
	path := save(t, "123456")
	if _, err := Read(path, 5); err == nil || !strings.Contains(err.Error(), path+": larger than the limit of 5 bytes") {
		t.Errorf("got %v", err)
	}
}
