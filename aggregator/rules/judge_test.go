package rules

import (
	"testing"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

func TestEveryViewCompiles(t *testing.T) {
	set, _ := Load(Options{})
	for kind, r := range goRules() {
		if j := set.Judge(health.Kind{GroupKind: kind, Version: r.Version}, nil); (j.Format() == Protobuf) != (r.Upstream != nil) {
			t.Errorf("%v: format %v", kind, j.Format())
		}
	}
	j := set.Judge(health.Kind{GroupKind: health.GroupKind{Kind: "ConfigMap"}}, nil)
	if s, err := j.JSON([]byte(`{"metadata":{"name":"a","labels":{"a":1},"creationTimestamp":"2026-01-01T00:00:00Z"}}`)); err != nil || s.Labels.Get("a") != "1" || s.Created == 0 {
		t.Errorf("got %+v, %v", s, err)
	}
}
