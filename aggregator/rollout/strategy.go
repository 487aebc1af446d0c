package rollout

import (
	"fmt"
	"slices"
	"time"
)

// Type is the order in which a strategy starts its targets.
type Type uint8

const (
	// All starts every target at once and never stops for a failure.
	All Type = iota
	// Progressive starts targets by name, a few at a time.
	Progressive
	// ProgressivePerGroup starts one whole group at a time.
	ProgressivePerGroup
)

var typeNames = []string{"All", "Progressive", "ProgressivePerGroup"}

func (t Type) String() string { return typeNames[t] }

// Strategy is a checked rollout strategy. The zero one is All with no deadline.
type Strategy struct {
	Type Type
	// Mandatory groups go first and tolerate no failure.
	Mandatory []GroupRef
	// MaxConcurrency of zero is no limit.
	MaxConcurrency Size
	MaxFailures    Size
	// MinSuccessTime is the soak: how long a target keeps its turn after it succeeded.
	MinSuccessTime time.Duration
	// ProgressDeadline counts only if HasDeadline is set, because zero is a deadline too.
	ProgressDeadline time.Duration
	HasDeadline      bool
}

// GroupRef selects every group with a name or, without one, the group at an index.
type GroupRef struct {
	Name  string
	Index int
}

func (s *Strategy) isMandatory(t *Target) bool {
	return s.Type != All && slices.ContainsFunc(s.Mandatory, func(ref GroupRef) bool {
		if ref.Name != "" {
			return ref.Name == t.Group
		}
		return ref.Index == t.GroupIndex
	})
}

// Size is a count, or a percentage of some number of targets.
type Size struct {
	N       int32
	Percent bool
}

// Of returns the size among total targets. A percentage rounds up, in integers:
// floating point would make 7% of 100 come to 8.
func (s Size) Of(total int) int {
	if !s.Percent {
		return int(s.N)
	}
	return int((int64(min(s.N, 100))*int64(total) + 99) / 100)
}

func (s Size) String() string {
	if s.Percent {
		return fmt.Sprintf("%d%%", s.N)
	}
	return fmt.Sprint(s.N)
}
