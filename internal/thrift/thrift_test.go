package thrift

import "testing"

func TestBusyAtOnceAndCalmOnlyAfterAWhile(t *testing.T) {
	var m meter
	for i, step := range []struct {
		load          float64
		calm, changed bool
	}{
		{1, false, false}, {0, false, false}, {0, false, false}, {0.2, false, false},
		{0, false, false}, {0, false, false}, {0, false, false}, {0, false, false}, {0, false, false}, {0.1, true, true},
		{0.3, true, false}, {0, true, false}, {0.5, false, true}, {0, false, false},
	} {
		if changed := m.observe(step.load); changed != step.changed || m.calm != step.calm {
			t.Errorf("step %d: calm is %t and changed %t", i, m.calm, changed)
		}
	}
}
