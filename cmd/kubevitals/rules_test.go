package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubevitals/kubevitals/clients/cli"
)

// The manual's first two examples are a rule and its test, and every other is a rule.
func TestRulesTestOnTheManualsExamples(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	check := func(rules, objects string, wantCode int, wantText string) {
		t.Helper()
		save := func(name, text string) string {
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			return path
		}
		args := []string{"rules", "test", "--rules", save("rules.yaml", rules)}
		if objects != "" {
			args = append(args, save("objects.yaml", objects))
		}
		var out bytes.Buffer
		root := rootCommand()
		root.SetArgs(args)
		root.SetOut(&out)
		root.SetErr(&out)
		if code := cli.Execute(t.Context(), root); code != wantCode || !strings.Contains(out.String(), wantText) {
			t.Errorf("exit %d and %q, want %d and %q", code, out.String(), wantCode, wantText)
		}
	}
	rule, objects := examples[0][1], examples[1][1]
	check(rule, objects, 0, "2 of 2 wants hold")
	check(strings.Replace(rule, "after: 10m", "after: 10h", 1), objects, 1, "1 of 2 wants hold")
	check(strings.Replace(rule, "cases:", "case:", 1), objects, 3, `rules.yaml:5: unknown key "case"`)
	for _, example := range examples[2:] {
		check(example[1], "", 0, "the rules load")
	}
}
