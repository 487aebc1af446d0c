package health

import "time"

// ReactionTime is how long after an edit a status whose generation is assumed
// may still describe the spec before.
const ReactionTime = 5 * time.Second

// Passed returns an instant by which t had passed, since a Time is rounded down.
// It is now if t is missing or still to come.
func (t Time) Passed(now time.Time) time.Time {
	if end := t.Add(time.Second).Std(); t != 0 && end.Before(now) {
		return end
	}
	return now
}
