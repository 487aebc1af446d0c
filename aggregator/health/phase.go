// Package health is the vocabulary that informers, rules and the aggregator
// share: phases, verdicts, and the summary that stands in for an object.
package health

import "strings"

// Phase is where an object stands. Greater is worse, so phases sort by urgency.
type Phase uint8

// The zero Phase is none of these, so a verdict that nobody filled in is never healthy.
const (
	Succeeded Phase = iota + 1
	Running
	Suspended
	Terminating
	Progressing
	Pending
	Unknown
	Degraded
	Failed
)

// PhaseCount is the length of an array indexed by Phase.
const PhaseCount = int(Failed) + 1

var phaseNames = [PhaseCount]string{
	"", "Succeeded", "Running", "Suspended", "Terminating", "Progressing", "Pending", "Unknown", "Degraded", "Failed",
}

func (p Phase) String() string { return phaseNames[p] }

// ParsePhase reads a phase's name in any letter case.
func ParsePhase(name string) (Phase, bool) {
	for p := Succeeded; p <= Failed; p++ {
		if strings.EqualFold(name, p.String()) {
			return p, true
		}
	}
	return 0, false
}

// Healthy is the status of the Healthy condition in this phase.
func (p Phase) Healthy() Status {
	switch p {
	case Running, Succeeded, Suspended:
		return StatusTrue
	case Degraded, Failed:
		return StatusFalse
	default:
		return StatusUnknown
	}
}

// Status is the three-valued status of a condition.
type Status uint8

// The statuses of a condition.
const (
	StatusUnknown Status = iota
	StatusTrue
	StatusFalse
)

func (s Status) String() string { return [...]string{"Unknown", "True", "False"}[s] }
