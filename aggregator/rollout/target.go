package rollout

import (
	"fmt"
	"strings"
	"time"
)

// Status is where one target stands.
type Status uint8

const (
	// ToApply has not been given the revision.
	ToApply Status = iota
	// Progressing has the revision and is not yet healthy.
	Progressing
	// Succeeded is healthy on the revision, and may still be soaking.
	Succeeded
	// Failed is a failure that keeps its slot until its deadline.
	Failed
	// TimeOut is a failure past its deadline.
	TimeOut
	// Skip takes no part, but counts towards percentages.
	Skip
	// Unknown is a Blind target that was not a failure when last seen.
	Unknown
)

// StatusCount is the length of an array indexed by Status.
const StatusCount = int(Unknown) + 1

var statusNames = []string{"ToApply", "Progressing", "Succeeded", "Failed", "TimeOut", "Skip", "Unknown"}

func (s Status) String() string { return statusNames[s] }

// IsFailure reports whether the status counts against maxFailures.
func (s Status) IsFailure() bool { return s == Failed || s == TimeOut }

// ParseStatus reads a status's name in any letter case.
func ParseStatus(name string) (Status, error) {
	s := indexFold(statusNames, name)
	if s < 0 {
		return 0, fmt.Errorf("%.60q is not one of %s", name, strings.Join(statusNames, ", "))
	}
	return Status(s), nil
}

// AnyGroup is the GroupIndex of a Blind target whose group cannot be told. It
// may belong to the first group, so it holds back every one.
const AnyGroup = -1

// Target is one thing that a rollout changes.
type Target struct {
	Name string
	// Targets with the same GroupIndex form a group, and share its name.
	Group      string
	GroupIndex int
	Status     Status
	// Since is when the deadline or the soak began. Zero, or a time to come, is now.
	Since time.Time
	// Blind marks a target that is stale or missing; Status is the last one seen.
	// A failure stands and all else is Unknown. Either way it holds back what
	// comes after it, and no deadline runs out.
	Blind bool
}

// Standing is what the gate makes of one target.
type Standing struct {
	Status Status
	// MayStart marks a ToApply target whose turn it is.
	MayStart bool
	// Soaking marks a Succeeded target within its minSuccessTime.
	Soaking bool
	// Until is the end of the deadline or the soak that is running, or zero.
	Until time.Time
	// Breaching marks a failure among those that are over their limit.
	Breaching bool
}

// active reports whether the target is under way, and so holds a slot.
func (s Standing) active() bool {
	return s.Status == Progressing || s.Status == Failed || s.Soaking
}

// Classify applies the deadline and the soak to one target.
func (s *Strategy) Classify(t *Target, now time.Time) Standing {
	if t.Blind && !t.Status.IsFailure() && t.Status != Skip {
		return Standing{Status: Unknown}
	}
	since := t.Since
	if since.IsZero() || since.After(now) {
		since = now
	}
	switch {
	case (t.Status == Progressing || t.Status == Failed) && s.HasDeadline && !t.Blind:
		if end := since.Add(s.ProgressDeadline); now.Before(end) {
			return Standing{Status: t.Status, Until: end}
		}
		return Standing{Status: TimeOut}
	case t.Status == Succeeded && s.Type != All:
		if end := since.Add(s.MinSuccessTime); now.Before(end) {
			return Standing{Status: Succeeded, Soaking: true, Until: end}
		}
	}
	return Standing{Status: t.Status}
}
