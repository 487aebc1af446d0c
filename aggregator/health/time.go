package health

import (
	"math"
	"time"
)

// Time is seconds since 1970, the precision of Kubernetes timestamps. Zero
// means that there is no timestamp.
type Time uint32

// Unix returns the Time of a Unix timestamp, clamped to the years 1970 to 2106.
func Unix(seconds int64) Time { return Time(min(max(seconds, 0), math.MaxUint32)) }

// TimeOf rounds t down to a Time.
func TimeOf(t time.Time) Time { return Unix(t.Unix()) }

// Add returns the time d later, rounded up. A missing timestamp stays missing,
// so a grace counted from it never ends.
func (t Time) Add(d time.Duration) Time {
	if t == 0 {
		return 0
	}
	return Unix(int64(t) + int64(math.Ceil(d.Seconds())))
}

// Std returns t as a time.Time, the zero one if t is missing.
func (t Time) Std() time.Time {
	if t == 0 {
		return time.Time{}
	}
	return time.Unix(int64(t), 0).UTC()
}

// Earliest returns the earlier of two times, leaving out one that is missing.
func Earliest(a, b Time) Time {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}
