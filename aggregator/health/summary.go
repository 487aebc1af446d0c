package health

import "unique"

// Verdict is what a rule says of one object, without regard to what it owns.
type Verdict struct {
	Phase Phase
	// State is the system's own word for where the object stands.
	State   string
	Reason  string
	Message string
	// Rule names what judged the object.
	Rule string
}

// Stage is a verdict and the time from which it holds.
type Stage struct {
	Verdict unique.Handle[Verdict]
	// Since comes from the object's own timestamps, and is zero if they do not tell.
	Since Time
	// Written is set only in a summary's own stage, whose padding it fills. It is
	// when the object was last written, its status included, or zero.
	Written Time
}

// Traits are facts about an object that decide how its owners weigh it.
type Traits uint16

const (
	// HasStatus marks an object that reports a status or is expected to. Without
	// it, an object is a top owner only if it has children.
	HasStatus Traits = 1 << iota
	// Ignored marks an object annotated kubevitals.io/ignore. It never counts.
	Ignored
	// Dormant marks an object that does not count in its present state: a
	// ReplicaSet at zero, a claim that waits for its first consumer.
	Dormant
	// Finished marks a run that is over, well or badly. Its stage's Since is when it ended.
	Finished
	// Evicted marks a finished object that is history once it has a later sibling.
	Evicted
	// Replica marks a Pod: one that runs stands in for one that failed.
	Replica
	// LendsState marks an object whose state its owners carry, as a Job does its Kueue Workload's.
	LendsState
	// Queued marks work that a queue holds back. Waiting is normal for it, so it never alerts.
	Queued
	// GenerationAssumed marks a custom object whose status does not say which
	// generation it describes, so that it may still be that of the spec before.
	GenerationAssumed
)

// Has reports whether any of the given traits is set.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }

// Summary is all that is kept of an object. It is immutable, and shared by the
// informer's store and the graph.
type Summary struct {
	Ref
	// ResourceVersion lets the informer resume its watch.
	ResourceVersion string
	Labels          Labels
	// Annotations holds the short annotations of objects other than Pods, so that
	// a rollout can read a revision from one.
	Annotations Labels
	Owners      Owners
	// Node is where a Pod runs, or nil; causes relay it. A string here would put
	// the summary in the allocator's next size class.
	Node *string

	// Generation is the spec's. ObservedGeneration is the one that the status
	// speaks for, or Generation if the status does not say.
	Generation, ObservedGeneration int64

	// Stage is the verdict when the object was read.
	Stage
	Created Time
	// Edited is when anything but the status was last written, or zero. It and
	// Written come from managedFields, which are not read of Pods.
	Edited Time
	// Revision orders the revisions of one owner, as deployment.kubernetes.io/revision
	// does. On the owner it is the revision wanted. Zero is none.
	Revision uint32
	// StemLength is the length of the name without its generated suffix.
	StemLength uint8
	Traits     Traits

	// Extra is nil for most objects. Summaries may share one.
	Extra *Extra
}

// Extra is the part of a summary that few objects need.
type Extra struct {
	// Later is what the verdict becomes as graces end, in order of time.
	Later []Stage
	// Policy says how the object finds and weighs what it owns.
	Policy Policy
	// Facts is whatever an owner's Reviewer needs to know of this object.
	Facts any
}

var noExtra Extra

// Extras returns s.Extra, or an empty one.
func (s *Summary) Extras() *Extra {
	if s.Extra == nil {
		return &noExtra
	}
	return s.Extra
}

// At returns the stage that holds at now, and when the next begins (zero if none does).
func (s *Summary) At(now Time) (current Stage, next Time) {
	current = Stage{Verdict: s.Verdict, Since: s.Since}
	for _, stage := range s.Extras().Later {
		if stage.Since > now {
			return current, stage.Since
		}
		current = stage
	}
	return current, 0
}

// ShareWith makes s use the memory of an earlier summary of the object for what
// has not changed. It must come before anything else holds s.
func (s *Summary) ShareWith(earlier *Summary) {
	s.Labels.adopt(earlier.Labels.packed)
	s.Annotations.adopt(earlier.Annotations.packed)
	s.Owners.adopt(earlier.Owners.packed)
}

// Stem is the name without its generated suffix: what successive runs share.
func (s *Summary) Stem() string { return s.Name[:s.StemLength] }
