package ruletest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/rules"
)

const objects = `
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: ca, namespace: a, creationTimestamp: "2026-06-01T12:00:00Z"}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: ca, namespace: b}
status: {conditions: [{type: Ready, status: "False", reason: ErrGetKeyPair, message: secret not found}]}
`

func run(t *testing.T, comments string) (Report, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.yaml"), []byte(comments+objects), 0o600); err != nil {
		t.Fatal(err)
	}
	set, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Run(set, []string{dir}, time.Date(2026, 6, 1, 12, 1, 0, 0, time.UTC))
}

func TestWantsThatHold(t *testing.T) {
	report, err := run(t, "\ufeff# want: Issuer/a/ca phase=pending|Progressing healthy=Unknown\r# note\r\n"+`
  #now: 2026-06-01T13:00:00Z
# want: issuers.cert-manager.io/a/ca own=Unknown state= resourcesHealthy=True
# want: Issuer/b/ca reason=ErrGetKeyPair message="not found" cause=Issuer/b/ca rule=shipped/cert-manager`)
	if err != nil || report.Wants != 3 || report.Held != 3 {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestWantsThatFail(t *testing.T) {
	for line, want := range map[string]string{
		"Issuer/b/ca phase=Running":     `t.yaml:1: "Issuer/b/ca": phase is "Degraded", want "Running" (rule "shipped/cert-manager" says Degraded`,
		"Issuer/b/ca message=":          `message is "secret not found", want ""`,
		"Issuer/b/ca cause=Issuer/a/ca": `cause is "Issuer/b/ca"`,
		"Issuer/c/ca phase=Running":     "no such object",
		"Issuer/ca phase=Degraded":      "several objects",
	} {
		report, err := run(t, "# want: "+line)
		if err != nil || report.Held != 0 || len(report.Failures) != 1 || !strings.Contains(report.Failures[0], want) {
			t.Errorf("%s: %+v, %v", line, report, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for comments, want := range map[string]string{
		"":                                       "nothing to check",
		"\n# now: noon":                          `t.yaml:2: "noon" is not a time`,
		"# want: Issuer/a/ca":                    "t.yaml:1: write a want as",
		"# want: Issuer/a/ca phaze=Running":      `t.yaml:1: unknown field "phaze"`,
		"# want: Issuer/a/ca message=two words":  "t.yaml:1: expected field=value",
		"# want: Issuer/a/ca state=\n{a: b\n---": "t.yaml:",
	} {
		if _, err := run(t, comments); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", comments, err, want)
		}
	}
	if _, err := Run(nil, []string{t.TempDir()}, time.Time{}); err == nil {
		t.Error("an empty directory passes")
	}
}

func FuzzWants(f *testing.F) {
	f.Add("# now: 2026-06-01T12:00:00Z\n# want: A/b/c phase=Running|Failed message=\"a b\" state=")
	f.Fuzz(func(t *testing.T, text string) {
		wants, _ := parseWants(text, time.Time{})
		for _, w := range wants {
			if len(w.fields) == 0 || !strings.Contains(w.object, "/") {
				t.Errorf("%+v would check nothing", w)
			}
		}
	})
}
