package files

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
)

func read(t *testing.T, documents ...string) (map[string]*health.Summary, error) {
	t.Helper()
	set, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	summaries, err := Read([]string{"-"}, strings.NewReader(strings.Join(documents, "\n---\n")), set)
	byName := map[string]*health.Summary{}
	for _, s := range summaries {
		if byName[s.Name] != nil {
			t.Errorf("%s is there twice", s.Name)
		}
		byName[s.Name] = s
	}
	return byName, err
}

func mustRead(t *testing.T, documents ...string) map[string]*health.Summary {
	t.Helper()
	byName, err := read(t, documents...)
	if err != nil {
		t.Fatal(err)
	}
	return byName
}

func widget(metadata, status string) string {
	return "{apiVersion: example.com/v1, kind: Widget, metadata: {" + metadata + "}, status: {" + status + "}}"
}

func phase(s *health.Summary) health.Phase { return s.Verdict.Value().Phase }

const ready = "conditions: [{type: Ready, status: True}]"

func TestCRDInformsItsKindWhereverItStands(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgetry.example.com},
  spec: {group: example.com, names: {kind: Widget, plural: widgetry}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}}]}}`
	w := widget("name: w", "")
	if got := mustRead(t, w)["w"]; phase(got) != health.Pending || got.Kind.Resource != "widgets" {
		t.Errorf("without the CRD: %v, %+v", phase(got), got.Kind)
	}
	for _, documents := range [][]string{{crd, w}, {w, crd}} {
		if got := mustRead(t, documents...)["w"]; phase(got) != health.Running || got.Kind.Resource != "widgetry" {
			t.Errorf("with the CRD: %v, %+v", phase(got), got.Kind)
		}
	}
}

func TestLastCopyWins(t *testing.T) {
	got := mustRead(t, widget("name: w, uid: old", ""), strings.Replace(widget("name: w, uid: new", ready), "/v1", "/v2", 1))["w"]
	if got.UID != "new" || phase(got) != health.Running {
		t.Errorf("got %s, %v", got.UID, phase(got))
	}
}

func TestOwnersAreFoundWithoutUIDs(t *testing.T) {
	child := func(name, ref string) string {
		return widget("namespace: ns, name: "+name+", ownerReferences: [{apiVersion: example.com/v1, kind: Widget, "+ref+"}]", "")
	}
	got := mustRead(t,
		child("a", "name: bare"), child("b", "name: bare, uid: lost"), child("c", "name: real"), child("d", "name: global"),
		child("e", "name: real, uid: earlier"),
		widget("namespace: ns, name: bare", ""), widget("namespace: ns, name: real, uid: u", ""),
		widget("namespace: ns, name: copy, uid: u", ""), widget("name: global", ""))
	for child, want := range map[string]string{"a": got["bare"].UID, "b": got["bare"].UID, "c": "u", "d": got["global"].UID, "e": "earlier"} {
		if uid := slices.Collect(got[child].Owners.All())[0].UID; uid != want || uid == "" {
			t.Errorf("%s is owned by %q, want %q", child, uid, want)
		}
	}
	if got["copy"].UID == "u" {
		t.Error("two objects share a uid")
	}
	if again := mustRead(t, widget("namespace: ns, name: bare", ready))["bare"]; again.UID != got["bare"].UID {
		t.Errorf("a made-up uid changed from %s to %s", got["bare"].UID, again.UID)
	}
}

func TestSecretKeepsOnlyItsIdentity(t *testing.T) {
	got := mustRead(t, `{apiVersion: v1, kind: Secret, stringData: {p: hunter2},
  metadata: {name: s, labels: {a: b}, annotations: {copy: hunter2, kubevitals.io/ignore: true}}}`)["s"]
	if got.Annotations.Has("copy") || got.Labels.Get("a") != "b" || !got.Traits.Has(health.Ignored) {
		t.Errorf("got %+v", got)
	}
}

func TestBrokenAndOddDocumentsSpoilNoOthers(t *testing.T) {
	got, err := read(t, "a: b: c", widget("name: w", ready),
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: odd}, status: {replicas: many, conditions: {a: b}}}")
	if err == nil || !strings.HasPrefix(err.Error(), "stdin:1: ") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
	if phase(got["w"]) != health.Running || phase(got["odd"]).Healthy() != health.StatusUnknown {
		t.Errorf("got %v and %v", phase(got["w"]), phase(got["odd"]))
	}
}

func TestErrorsAreBounded(t *testing.T) {
	_, err := read(t, strings.Repeat("text\n---\n", maxErrors+7))
	if lines := strings.Split(fmt.Sprint(err), "\n"); len(lines) != maxErrors+1 || lines[maxErrors] != "and 7 more broken documents" {
		t.Errorf("got %d lines, the last %q", len(lines), lines[len(lines)-1])
	}
}
