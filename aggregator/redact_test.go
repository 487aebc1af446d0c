package aggregator

import (
	"testing"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

func TestAHiddenCauseLeavesThePhase(t *testing.T) {
	w := newWorld(t, object(apps, "app", health.Running), object(pods, "p", health.Running, "app"))
	w.Put(object(pods, "p", health.Failed, "app"))
	h := w.get("app")
	if h.Redact(func(health.Scope) bool { return true }) != h {
		t.Error("a reader who may see all should get the shared answer")
	}
	seen := h.Redact(func(s health.Scope) bool { return s.Kind != pods })
	if _, total := seen.Causes(); brief(seen) != "Degraded False" || total != 0 || len(seen.Counts()) != 0 || seen.Transitions()[0].Cause != nil {
		t.Errorf("got %s", describe(seen))
	}
	if owners := w.get("p").Redact(func(s health.Scope) bool { return s.Kind == pods }).Owners(); len(owners) != 0 {
		t.Errorf("got owners %v", owners)
	}
}

func TestAReviewersWordsAreHiddenWithTheChildren(t *testing.T) {
	late := object(pods, "p", health.Progressing, "app")
	late.Created = start - 3
	w := newWorld(t, withPolicy(object(apps, "app", health.Running), health.Policy{Reviewer: blameOldest{}}), late)
	seen := w.get("app").Redact(func(s health.Scope) bool { return s.Kind != pods })
	if w.get("app").Own().Message != "p is late" || seen.Own().Message != "" || seen.Phase != health.Failed {
		t.Errorf("got %s", describe(seen))
	}
}

func TestAnEdgeIntoAnotherNamespaceTellsNothing(t *testing.T) {
	w := newWorld(t, object(apps, "top", health.Running), withPolicy(object(apps, "probe", health.Running, "top"),
		health.Policy{Children: []health.Child{{GroupKind: sets.GroupKind, Namespace: "secret", Name: "set"}}}))
	for phase := range health.Phase(health.PhaseCount) {
		if target := object(sets, "set", phase); phase != 0 {
			target.Namespace = "secret"
			w.pass(1e9)
			w.Put(target)
		}
		for _, name := range []string{"top", "probe"} {
			seen := w.get(name).Redact(func(s health.Scope) bool { return s.Namespace == "a" })
			if brief(seen) != "Unknown Unknown "+name+":Unknown" || seen.Since != start-100 || len(seen.Counts())+len(seen.Transitions()) != 0 {
				t.Errorf("with the target %q: got %s", phase, describe(seen))
			}
		}
	}
}
