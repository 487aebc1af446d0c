package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func load(t *testing.T, text string) (*Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

const sample = "kinds:\n  exclude: [ConfigMap]\ngraces:\n  imagePull: 90s\nexportLabels: [team]\n"

func TestSettingsLieOverDefaults(t *testing.T) {
	want := defaults()
	want.Kinds.Exclude, want.Graces.ImagePull, want.ExportLabels = []string{"ConfigMap"}, 90*time.Second, []string{"team"}
	utf16 := "\xff\xfe"
	for _, b := range []byte(sample) {
		utf16 += string([]byte{b, 0})
	}
	for name, text := range map[string]string{
		"plain":           sample,
		"CRLF and BOM":    "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":          utf16,
		"empty documents": "---\n# settings\n---\n" + sample + "---\n",
	} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for _, text := range []string{"", "# nothing yet\n", "graces:\n"} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, defaults()) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestFaultsAreNamedInOneLine(t *testing.T) {
	for text, want := range map[string]string{
		"kind: {}\nother: 1":              `line 1: unknown key "kind"`,
		"graces:\n  imagepull: 5m":        `line 2: unknown key "imagepull"`,
		"graces:\n  unready: 600":         "line 2: int `600` is not a duration",
		"graces:\n  unready: -1m":         "graces.unready is -1m0s",
		"exportLabels: team":              "is not a list",
		"exportLabels: [a b]":             `"a b" is not a label key`,
		"shippedRules: 3":                 "is not true or false",
		"graces:\n\tunready: 1m":          "indented with a tab",
		"graces:\n  unready:\u00a01m":     "no-break space",
		"```yaml\nkinds: {}\n```":         "Markdown fence",
		"- a":                             "is not a map of settings",
		"kinds: {}\nkinds: {}":            "already defined",
		sample + "---\nshippedRules: no":  "second YAML document",
		"rollouts:\n- name: a\n  nope: 1": "nope",
		strings.Repeat("#\n", MaxSize):    "config",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("rollouts:\n- name: a\n  strategy: {type: All}\n  revision: {label: v, value: '2'}\n  filter: {kinds: [deploy]}\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if config, err := parse(text); err == nil && config.Graces.Unready < 0 {
			t.Errorf("accepted %+v", config)
		}
	})
}
