package aggregator

import "testing"

func TestChangesAreAwaitedUntilReadyAndWhileSubscribed(t *testing.T) {
	g := New(Options{Clusters: []string{""}})
	c := g.Cluster("")
	expect := func(when string, want bool) {
		t.Helper()
		if c.Awaited() != want {
			t.Errorf("%s: awaited is %v", when, !want)
		}
	}
	expect("before the first sync", true)
	c.Synced()
	expect("with no reader", false)
	first, _ := g.Subscribe(Filter{}, "")
	second, _ := g.Subscribe(Filter{All: true}, "")
	first.Close()
	first.Close()
	expect("with one reader left", true)
	second.Close()
	expect("after the last", false)
}
