package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// look is how a phase is shown. The mark tells phases apart without colour.
type look struct {
	health.Phase
	mark  string
	style style
}

var looks = map[pb.Phase]look{
	pb.Phase_PHASE_FAILED:      {health.Failed, "✗", boldRed},
	pb.Phase_PHASE_DEGRADED:    {health.Degraded, "!", yellow},
	pb.Phase_PHASE_UNKNOWN:     {health.Unknown, "?", magenta},
	pb.Phase_PHASE_PENDING:     {health.Pending, "○", cyan},
	pb.Phase_PHASE_PROGRESSING: {health.Progressing, "◐", cyan},
	pb.Phase_PHASE_TERMINATING: {health.Terminating, "↓", cyan},
	pb.Phase_PHASE_SUSPENDED:   {health.Suspended, "‖", blue},
	pb.Phase_PHASE_RUNNING:     {health.Running, "✓", green},
	pb.Phase_PHASE_SUCCEEDED:   {health.Succeeded, "✓", green},
}

// lookOf shows a phase from a newer service as Unknown, never as healthy.
func lookOf(phase pb.Phase) look { return cmp.Or(looks[phase], looks[pb.Phase_PHASE_UNKNOWN]) }

func healthy(phase pb.Phase) bool { return lookOf(phase).Healthy() == health.StatusTrue }

func phaseSpan(phase pb.Phase) span { return span{lookOf(phase).String(), lookOf(phase).style} }

// phaseWords lists the phases in lower case, worst first.
func phaseWords() []string {
	var words []string
	for p := health.Failed; p >= health.Succeeded; p-- {
		words = append(words, strings.ToLower(p.String()))
	}
	return words
}

// enumWord turns "SOURCE_STATE_LIVE" into "Live".
func enumWord(name string) string {
	word := name[strings.LastIndexByte(name, '_')+1:]
	return word[:1] + strings.ToLower(word[1:])
}

func stateWord(state pb.SourceState) string { return enumWord(state.String()) }

// worstFirst sorts by phase. Within one it keeps the order, except that
// applications come before the cluster's own objects, such as its many CRDs.
func worstFirst(items []*pb.Health) {
	slices.SortStableFunc(items, func(a, b *pb.Health) int {
		namespaced := func(h *pb.Health) int { return min(len(h.GetRef().GetNamespace()), 1) }
		return cmp.Or(cmp.Compare(lookOf(b.GetPhase()).Phase, lookOf(a.GetPhase()).Phase), namespaced(b)-namespaced(a))
	})
}

// age is the time since then as kubectl writes it, or "-".
func age(then *timestamppb.Timestamp, now time.Time) string {
	if then.GetSeconds() <= 0 {
		return "-"
	}
	return duration.HumanDuration(max(now.Sub(then.AsTime()), 0))
}

// tally is "1 Failed, 9 Running", worst first.
func tally(counts map[pb.Phase]int) string {
	var byUrgency [health.PhaseCount]int
	for phase, n := range counts {
		byUrgency[lookOf(phase).Phase] += n
	}
	var parts []string
	for p := health.Failed; p >= health.Succeeded; p-- {
		if byUrgency[p] > 0 {
			parts = append(parts, fmt.Sprint(byUrgency[p], " ", p))
		}
	}
	return strings.Join(parts, ", ")
}

// causeText is "InvalidImageName on pod/web-1: the message". The object is left
// out if it is the owner itself.
func (c catalog) causeText(owner *pb.ObjectRef, cause *pb.Cause, more int32) string {
	head, ref := cause.GetReason(), cause.GetRef()
	if ref.GetName() != "" && !sameObject(ref, owner) {
		head = join(" on ", head, c.name(ref))
		if ns := ref.GetNamespace(); ns != "" && ns != owner.GetNamespace() {
			head += " in " + ns
		}
	}
	if more > 0 {
		head = join(" ", head, fmt.Sprintf("(+%d)", more))
	}
	return join(": ", head, cause.GetMessage())
}

// why is the one line that explains an object's phase, by its first cause or by all.
func (c catalog) why(h *pb.Health, all bool) string {
	var text string
	switch own, causes := h.GetOwn(), h.GetCauses(); {
	case all && len(causes) > 0:
		for _, cause := range causes {
			text = join("; ", text, c.causeText(h.GetRef(), cause, 0))
		}
		if more := int(h.GetTotalCauses()) - len(causes); more > 0 {
			text += fmt.Sprintf("; and %d more", more)
		}
	// That a deadline has passed says less than what was being waited for.
	case len(causes) > 1 && causes[0].GetReason() == "ProgressDeadlineExceeded" && sameObject(causes[0].GetRef(), h.GetRef()):
		text = causes[0].GetReason() + "; " + c.causeText(h.GetRef(), causes[1], h.GetTotalCauses()-2)
	case len(causes) > 0:
		text = c.causeText(h.GetRef(), causes[0], h.GetTotalCauses()-1)
	case !healthy(h.GetPhase()) || h.GetPhase() == pb.Phase_PHASE_SUSPENDED:
		text = join(": ", own.GetReason(), own.GetMessage())
	}
	if h.GetStale() {
		return join("; ", "stale, last seen "+lookOf(h.GetOwn().GetPhase()).String(), text)
	}
	return text
}

func sameObject(a, b *pb.ObjectRef) bool {
	return a.GetUid() == b.GetUid() && a.GetName() == b.GetName() && a.GetKind() == b.GetKind() && a.GetNamespace() == b.GetNamespace()
}

// phaseAndState is "Pending (QuotaReserved)", or the phase if the state adds nothing.
func phaseAndState(phase pb.Phase, state string) span {
	s := phaseSpan(phase)
	if state != "" && !strings.EqualFold(state, s.text) {
		s.text += " (" + state + ")"
	}
	return s
}
