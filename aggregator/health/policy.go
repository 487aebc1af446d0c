package health

import "time"

// Policy is what an owner's rule says about the objects that it owns.
type Policy struct {
	// Children and Selectors declare edges that ownerReferences do not.
	Children  []Child
	Selectors []Selector
	// Expects lists kinds that the owner is known to own. While one cannot be
	// watched, ResourcesHealthy is Unknown.
	Expects []GroupKind

	// History lists children that no longer count.
	History []History
	// Retry says what becomes of a child that finished badly.
	Retry Retry
	// Current is the label that children of the wanted revision carry. One with
	// another value is being replaced, so its failure arrives as Degraded.
	Current Label
	// Tolerant makes every child's failure arrive as Degraded.
	Tolerant bool

	// Deadline is how long the owner may be Pending or Progressing before it is Failed.
	Deadline time.Duration
	// Reviewer, if set, judges the children as a whole.
	Reviewer Reviewer
}

// Child declares a child by reference. Namespace is ignored for a cluster-scoped kind.
type Child struct {
	GroupKind
	Namespace, Name string
	// Uncreated marks a child that has no reference yet. It is Unknown, and Name
	// is only what the owner calls it.
	Uncreated bool
	// Optional marks a child that counts only if it exists.
	Optional bool
}

// Selector declares as children the objects that carry all of Labels, of which
// there is at least one. An empty Kind or Namespace is any.
type Selector struct {
	GroupKind
	Namespace string
	Labels    []Label
}

// History declares some children of one kind to be history. An empty Kind is any.
type History struct {
	GroupKind
	Which Which
	// EndedBy, if set, narrows FinishedRuns to those that had ended by then.
	EndedBy Time
	// Except names children that count all the same.
	Except []string
}

// Which picks the children that are history.
type Which uint8

const (
	// AllChildren picks every one.
	AllChildren Which = iota
	// FinishedRuns picks those that have finished.
	FinishedRuns
	// BeforeLastFinished picks those created before the newest that has finished.
	BeforeLastFinished
	// BeforeNewest picks all but the newest.
	BeforeNewest
)

// Retry says what an owner does about a child that finished badly.
type Retry uint8

const (
	// NoRetry leaves the failure standing.
	NoRetry Retry = iota
	// Retrying starts another attempt. A failed one is history once it has a later
	// sibling, and arrives as Degraded until then.
	Retrying
	// Exhausted has given up. The last failed attempt counts; earlier ones are history.
	Exhausted
	// Satisfied has what it needs, so every failed attempt is history.
	Satisfied
)

// Reviewer judges an owner by its children as a whole, as a rollout's failure
// budget does. It is a pure function, called whenever a child changes.
type Reviewer interface {
	Review(children []*Summary, now Time) Review
}

// Review is a Reviewer's answer.
type Review struct {
	// Own replaces the owner's own verdict, unless it is zero or the owner is being deleted.
	Own Stage
	// Blamed gives children the verdict that the owner holds them to, such as
	// Failed for one past its deadline. Each becomes a cause.
	Blamed map[*Summary]Stage
	// Tolerant makes every child's failure arrive as Degraded.
	Tolerant bool
	// Recheck is when the answer next changes by itself, or zero.
	Recheck Time
}
