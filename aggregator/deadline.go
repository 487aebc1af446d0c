package aggregator

import (
	"fmt"
	"unique"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

const deadlineExceeded = "ProgressDeadlineExceeded"

// keepMissedDeadline stands in for applyDeadline while a watch is down. What
// dated the attempt may be out of sight, so no deadline passes and none is forgiven.
func (h *Health) keepMissedDeadline(before *Health) {
	if before == nil || h.Summary.Extras().Policy.Deadline == 0 || before.Summary.Generation != h.Summary.Generation {
		return
	}
	if was := before.Own(); was.Phase == health.Failed && was.Reason == deadlineExceeded && h.Phase.Healthy() != health.StatusTrue {
		h.Phase = health.Failed
		h.setStage(before.stage())
	}
}

// applyDeadline fails an object that has been under way for longer than its
// policy allows. It returns the deadline if that is still to come.
func (h *Health) applyDeadline(f *family, now health.Time) health.Time {
	allowed, own := h.Summary.Extras().Policy.Deadline, h.Own()
	if allowed == 0 || h.Queued || !isUnderWay(own.Phase) && h.Phase != health.Progressing {
		return 0
	}
	start := h.ownSince
	if start == 0 || !isUnderWay(own.Phase) {
		start = f.waitingSince()
	}
	deadline := start.Add(allowed)
	if deadline == 0 || deadline > now {
		return deadline
	}
	late := fmt.Sprintf("not healthy within its progress deadline of %s", allowed)
	if isUnderWay(own.Phase) && own.Message != "" {
		late += ": " + own.Message
	}
	own.Phase, own.Reason, own.Message = health.Failed, deadlineExceeded, late
	h.Phase, h.verdict, h.ownSince = health.Failed, unique.Make(own), deadline
	return 0
}

// waitingSince is the start of an attempt that the owner's own status does not
// date: when the trouble of its worst children began.
func (f *family) waitingSince() (since health.Time) {
	for i, e := range f.unwell.inOrder {
		if i == MaxCauses {
			break
		}
		if f.terms.replaces(e.seen.Summary) {
			continue
		}
		cause := e.seen.asCause()
		if below := e.seen.deepest(); below != nil {
			cause = below[0]
		}
		since = health.Earliest(since, cause.began)
	}
	return since
}
