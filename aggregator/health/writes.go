package health

import "slices"

// The subresources that a Write is told apart by.
const (
	StatusSubresource = "status"
	ScaleSubresource  = "scale"
)

// Write is what is read of an entry of metadata.managedFields. The API server
// sets Time whenever the entry's manager adds or changes a field. It does not
// for an update that only removes fields, and leaves it out for the scale subresource.
type Write struct {
	Time        Time   `json:"time"`
	Subresource string `json:"subresource"`
}

// Writes is metadata.managedFields.
type Writes []Write

// Last returns the time of the newest write to anything but the status
// subresource, which no label or annotation is younger than, and of the newest
// write of all. Both are zero if the entries do not tell.
func (ws Writes) Last() (edited, written Time) {
	for _, w := range ws {
		if w.Time == 0 && w.Subresource != ScaleSubresource {
			return 0, 0
		}
		if written = max(written, w.Time); w.Subresource != StatusSubresource {
			edited = max(edited, w.Time)
		}
	}
	return edited, written
}

// Undated reports whether an entry has no time, so that the spec may have changed at any.
func (ws Writes) Undated() bool {
	return slices.ContainsFunc(ws, func(w Write) bool { return w.Time == 0 })
}
