package aggregator

import (
	"container/heap"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// timerHeap holds the nodes whose answer will change by itself, soonest first.
type timerHeap []*node

func (t timerHeap) Len() int           { return len(t) }
func (t timerHeap) Less(i, j int) bool { return t[i].wake < t[j].wake }

func (t timerHeap) Swap(i, j int) {
	t[i], t[j] = t[j], t[i]
	t[i].timer, t[j].timer = int32(i), int32(j)
}

func (t *timerHeap) Push(n any) { *t = append(*t, n.(*node)) }
func (t *timerHeap) Pop() any   { return pop((*[]*node)(t)) }

// set makes n wake at a time, or with zero never.
func (t *timerHeap) set(n *node, at health.Time) {
	before := n.wake
	n.wake = at
	switch {
	case at == before:
	case before == 0:
		n.timer = int32(len(*t))
		heap.Push(t, n)
	case at == 0:
		heap.Remove(t, int(n.timer))
	default:
		heap.Fix(t, int(n.timer))
	}
}

func (t timerHeap) next() health.Time {
	if len(t) == 0 {
		return 0
	}
	return t[0].wake
}

func (c *Cluster) fireTimers() {
	for len(c.timers) > 0 && c.timers.next() <= c.graph.now {
		n := c.timers[0]
		c.timers.set(n, 0)
		c.markDirty(n)
	}
}

func pop[T any](list *[]*T) *T {
	last := len(*list) - 1
	item := (*list)[last]
	(*list)[last] = nil
	*list = (*list)[:last]
	return item
}
