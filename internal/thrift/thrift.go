// Package thrift fits the Go runtime to a service that is nearly always close to
// idle, with a heap that is nearly all long-lived.
package thrift

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

const (
	// gcPercent is below Go's 100 because an update leaves little garbage, so
	// collecting sooner costs less than it saves.
	gcPercent = 20

	interval = 250 * time.Millisecond
	// The process is busy from the first interval in which it uses busyAbove of a
	// core, and calm after calmAfter intervals in a row below calmBelow.
	busyAbove, calmBelow = 0.4, 0.15
	calmAfter            = 6
)

// Run tunes the runtime until ctx ends. GOGC and GOMAXPROCS, if set, stand.
//
// A watch event passes through six goroutines. With several processors each
// hand-off wakes a thread that then finds nothing to do, which adds a fifth to
// the event's cost, so a calm process keeps to one. When a burst such as a list
// ends, its garbage goes back to the system at once and not over minutes.
func Run(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	free := os.Getenv("GOMAXPROCS") == ""
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var m meter
	for used := cpuTime(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		before := used
		used = cpuTime()
		if !m.observe(float64(used-before) / float64(interval)) {
			continue
		}
		if m.calm {
			runtime.GC() // pools let go only at the second collection
			debug.FreeOSMemory()
			used = cpuTime()
		}
		if free && m.calm {
			runtime.GOMAXPROCS(1)
		} else if free {
			runtime.SetDefaultGOMAXPROCS()
		}
	}
}

// meter tells calm from busy. It starts busy.
type meter struct {
	calm  bool
	quiet int
}

// observe takes the share of a core used in an interval, and reports whether calm changed.
func (m *meter) observe(load float64) bool {
	if m.quiet++; load >= calmBelow {
		m.quiet = 0
	}
	was := m.calm
	m.calm = m.quiet >= calmAfter || was && load < busyAbove
	return m.calm != was
}
