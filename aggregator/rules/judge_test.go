package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

var (
	deploymentKind = health.Kind{GroupKind: health.GroupKind{Group: "apps", Kind: "Deployment"}, Version: "v1"}
	widgetKind     = health.Kind{GroupKind: health.GroupKind{Group: "example.com", Kind: "Widget"}, Version: "v1"}
)

func setWith(t *testing.T, file string) *Set {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return must(Load(Options{Paths: []string{path}}))
}

func TestChoiceOfRule(t *testing.T) {
	plain := must(Load(Options{}))
	own := setWith(t, "rules:\n- {group: apps, kind: Deployment, singleConditionType: Available}\n- {group: example.com, kind: Widget, alwaysHealthy: {}}")
	amended := setWith(t, "rules:\n- {group: apps, kind: Deployment, progressDeadline: 2m}")
	oldAutoscaler := health.Kind{GroupKind: health.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}, Version: "v1"}
	var fingerprints []string
	for name, c := range map[string]struct {
		judge  *Judge
		format Format
		basis  health.Basis
		rule   string
	}{
		"built in":           {plain.Judge(deploymentKind, nil), Protobuf, health.ByRule, "kubernetes/Deployment"},
		"another version":    {plain.Judge(oldAutoscaler, nil), JSON, health.ByRule, "kubernetes/HorizontalPodAutoscaler"},
		"overridden":         {own.Judge(deploymentKind, nil), JSON, health.ByRule, "mine.yaml"},
		"amended":            {amended.Judge(deploymentKind, nil), JSON, health.ByRule, "kubernetes/Deployment"},
		"always healthy":     {own.Judge(widgetKind, nil), Metadata, health.ByExistence, "mine.yaml"},
		"built in, no state": {judgeOf("", "v1", "ConfigMap"), Metadata, health.ByExistence, "exists"},
		"no room for status": {plain.Judge(widgetKind, &rule.Schema{Status: rule.StatusImpossible}), Metadata, health.ByExistence, "exists"},
		"no CRD":             {plain.Judge(widgetKind, nil), JSON, health.ByConvention, "conventions"},
		"a CRD":              {plain.Judge(widgetKind, &rule.Schema{}), JSON, health.ByConvention, "conventions"},
		"other graces":       {must(Load(Options{Graces: rule.Graces{Unready: time.Hour}})).Judge(deploymentKind, nil), Protobuf, health.ByRule, "kubernetes/Deployment"},
	} {
		if kind := c.judge.Kind(); c.judge.Format() != c.format || kind.Basis != c.basis || kind.Rule != c.rule {
			t.Errorf("%s: format %d, basis %d, rule %q", name, c.judge.Format(), kind.Basis, kind.Rule)
		}
		if slices.Contains(fingerprints, c.judge.Fingerprint()) {
			t.Errorf("%s: the fingerprint is another judge's too", name)
		}
		fingerprints = append(fingerprints, c.judge.Fingerprint())
		if c.format == Metadata {
			s := must(c.judge.Proto(must((&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "a"}}).Marshal())))
			if s.Verdict.Value().Phase != health.Running || s.Traits.Has(health.HasStatus) {
				t.Errorf("%s: %s", name, describe(s))
			}
		}
	}
	if a, b := plain.Judge(widgetKind, &rule.Schema{}), amended.Judge(widgetKind, &rule.Schema{}); a.Fingerprint() != b.Fingerprint() {
		t.Error("a rule for another kind changed the fingerprint")
	}

	s := must(amended.Judge(deploymentKind, nil).JSON([]byte(`{"metadata":{"name":"a"},"spec":{"paused":true}}`)))
	if s.Verdict.Value().Reason != "DeploymentPaused" || s.Extras().Policy.Deadline != 2*time.Minute {
		t.Errorf("amended: %s", describe(s))
	}
	for _, group := range []string{"", "apps", "rbac.authorization.k8s.io", "kueue.x-k8s.io", "example.com"} {
		if !slices.Contains(own.Groups(), group) {
			t.Errorf("Groups lacks %q", group)
		}
	}
}

func TestEveryFormOfRuleFileMakesATopOwner(t *testing.T) {
	for _, form := range []string{
		"singleConditionType: Ready",
		"current: status.color == 'red'",
		"multiMatch: {healthy: {matchConditions: [{type: A, status: 'True'}]}, unhealthy: {matchConditions: [{type: A, status: 'False'}]}}",
		"cases: [{phase: Running}]",
		"progressDeadline: 2m",
	} {
		j := setWith(t, "rules:\n- {group: example.com, kind: Widget, "+form+"}").Judge(widgetKind, nil)
		if s := must(j.JSON([]byte(`{"metadata":{"name":"a"},"status":{"color":"red"}}`))); !s.Traits.Has(health.HasStatus) {
			t.Errorf("%s: %s", form, describe(s))
		}
	}
}

func TestOnlyAnObjectWithoutANameIsAnError(t *testing.T) {
	for _, j := range goJudges() {
		for _, raw := range []string{``, `{`, `[]`, `null`, `{}`, `{"metadata":{"name":7}}`, `{"metadata":{"name":"a"}} x`} {
			if s, err := j.JSON([]byte(raw)); err == nil {
				t.Errorf("%v took %q for %s", j.kind.GroupKind, raw, describe(s))
			}
		}
		for _, raw := range []string{
			`{"metadata":{"generation":"x","name":"a","uid":"u"}}`,
			`{"metadata":{"labels":{"a":{}},"deletionTimestamp":"soon","name":"a","uid":"u"}}`,
			`{"metadata":{"labels":[],"name":"a","uid":"u"}}`,
		} {
			s, err := j.JSON([]byte(raw))
			if err != nil || s.Name != "a" || s.UID != "u" || s.Verdict.Value().Phase != health.Unknown {
				t.Errorf("%v: %s gave %+v, %v", j.kind.GroupKind, raw, s, err)
			}
		}
	}
}

func TestTextIsBoundedAndValid(t *testing.T) {
	for pad := range 4 {
		pod := runningPod()
		pod.Status.Phase, pod.Status.Reason = "Failed", "Bad\xff"
		pod.Status.Message = strings.Repeat("x", pad) + strings.Repeat("😀", 1000)
		v := must(judgeOf("", "v1", "Pod").Proto(must(pod.Marshal()))).Verdict.Value()
		if size := len(v.Message); size > rule.MaxMessage || size < rule.MaxMessage-4 || !utf8.ValidString(v.Message+v.Reason) {
			t.Errorf("reason %q, and %d bytes of message", v.Reason, size)
		}
	}
	raw := fmt.Appendf(nil, `{"metadata":{"name":"a","annotations":{"short":%q,"long":%q}}}`, strings.Repeat("x", 253), strings.Repeat("x", 254))
	if kept := must(judgeOf("", "v1", "ConfigMap").JSON(raw)).Annotations; !kept.Has("short") || kept.Has("long") {
		t.Error("annotations are not kept up to 253 bytes exactly")
	}
}

func TestStem(t *testing.T) {
	for _, c := range [][3]string{
		{"migrate-x7k2p", "migrate-", "migrate"},
		{"job-3-x7k2p", "job-3-", "job-3"},
		{"export-29671858", "", "export"},
		{"backup-2026-06-01", "", "backup"},
		{"backup-20260601t120000z", "", "backup"},
		{"schema-z9lhp", "", "schema"},
		{"build-3fa9c1e", "", "build"},
		{"migrate-orders", "", "migrate-orders"},
		{"load-facade", "", "load-facade"},
		{"12345", "", "12345"},
		{"migrate-v1", "", "migrate"},
		{"migrate-v2", "", "migrate"},
		{"migrate-1-4-2", "", "migrate"},
		{"migrate-v1.5.0-rc1", "", "migrate"},
		{"migrate-v1-4-2-g3fa9c1e", "", "migrate"},
		{"backup-2026-06-01t12-00-00z", "", "backup"},
		{"backup-users", "", "backup-users"},
		{"backup-s3", "", "backup-s3"},
		{"setup-oauth2", "", "setup-oauth2"},
		{"backup-users-v2", "", "backup-users"},
		{"renamed", "other-", "renamed"},
	} {
		if got := c[0][:stemLength(c[0], c[1])]; got != c[2] {
			t.Errorf("the stem of %s is %s, want %s", c[0], got, c[2])
		}
	}
}
