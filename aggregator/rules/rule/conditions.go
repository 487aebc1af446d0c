package rule

import (
	"cmp"
	"fmt"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Generation is a generation that a status says it observed. In JSON it may be
// a number or a string that holds one; anything else is zero, which says nothing.
type Generation int64

// Behind reports whether g names a generation before the object's.
func (g Generation) Behind(meta *Meta) bool { return g > 0 && int64(g) < meta.Generation }

// Condition is an entry of status.conditions. The zero Condition is an absent one.
// Not every kind's conditions have the fields marked optional.
type Condition struct {
	Type               string      `json:"type"`
	Status             string      `json:"status"`
	Reason             string      `json:"reason"`
	Message            string      `json:"message"`
	LastTransitionTime health.Time `json:"lastTransitionTime"`
	LastUpdateTime     health.Time `json:"lastUpdateTime" wire:"optional"`
	ObservedGeneration Generation  `json:"observedGeneration" wire:"optional"`
}

// Exists reports whether the condition is there.
func (c Condition) Exists() bool { return c.Type != "" }

// True reports whether the condition is there and True.
func (c Condition) True() bool { return c.Status == "True" }

// False reports whether the condition is there and False.
func (c Condition) False() bool { return c.Status == "False" }

// As returns a finding in the condition's own words, from its last transition.
func (c Condition) As(phase health.Phase) Finding {
	return Is(phase, cmp.Or(c.Reason, c.Type), c.Message).From(c.LastTransitionTime)
}

// Conditions is status.conditions.
type Conditions []Condition

// Get returns the newest condition of a type, whatever generation it speaks
// for. Of two that are equally new, the later in the list wins.
func (cs Conditions) Get(conditionType string) Condition {
	var newest Condition
	for i := range cs {
		if c := &cs[i]; c.Type == conditionType && !c.olderThan(&newest) {
			newest = *c
		}
	}
	return newest
}

// Current is Get, but a condition written for an earlier generation is absent.
func (cs Conditions) Current(conditionType string, meta *Meta) Condition {
	if c := cs.Get(conditionType); !c.ObservedGeneration.Behind(meta) {
		return c
	}
	return Condition{}
}

// Newest returns the newest condition of each type, in the order that the types first appear.
func (cs Conditions) Newest() Conditions {
	newest := make(Conditions, 0, len(cs))
	places := make(map[string]int)
	for _, c := range cs {
		if at, seen := places[c.Type]; !seen {
			places[c.Type], newest = len(newest), append(newest, c)
		} else if !c.olderThan(&newest[at]) {
			newest[at] = c
		}
	}
	return newest
}

func (c *Condition) olderThan(other *Condition) bool {
	if c.ObservedGeneration > 0 && other.ObservedGeneration > 0 && c.ObservedGeneration != other.ObservedGeneration {
		return c.ObservedGeneration < other.ObservedGeneration
	}
	return max(c.LastTransitionTime, c.LastUpdateTime) < max(other.LastTransitionTime, other.LastUpdateTime)
}

// Observed returns the newest generation that a condition speaks for, or zero.
func (cs Conditions) Observed() (newest Generation) {
	for i := range cs {
		newest = max(newest, cs[i].ObservedGeneration)
	}
	return newest
}

// Confirm records that the status speaks for the object's generation, if g says so.
func (f *Finding) Confirm(g Generation, meta *Meta) {
	if f.ObservedGeneration == 0 && g > 0 && !g.Behind(meta) {
		f.ObservedGeneration = meta.Generation
	}
}

// NeverObserved is the ObservedGeneration of a finding whose status has not
// been written yet, as opposed to one that does not tell its generation.
const NeverObserved = -1

// Unobserved is the finding for a status that speaks for an earlier generation,
// or for none yet.
func Unobserved(observed Generation, meta *Meta) Finding {
	if observed <= 0 {
		f := Is(health.Progressing, "NotObserved", "the controller has not seen the object yet").From(meta.CreationTimestamp)
		f.ObservedGeneration = NeverObserved
		return f
	}
	f := Is(health.Progressing, "NotObserved", fmt.Sprintf("the status is for generation %d, not %d", observed, meta.Generation))
	f.ObservedGeneration = int64(observed)
	return f
}

// NoStatus is the finding for an object that lacks the status its kind declares.
func NoStatus(meta *Meta, graces *Graces) Finding {
	f := Is(health.Pending, "NoStatus", "no controller has reported a status").From(meta.CreationTimestamp)
	f.ObservedGeneration = NeverObserved
	return f.After(graces.NoStatus, health.Unknown)
}

// ReasonExists is the reason of an object that is healthy by existing.
const ReasonExists = "Exists"

// Exists is the finding for an object that has no health of its own to report.
// Such an object is a top owner only if it has children.
func Exists(meta *Meta) Finding {
	return Is(health.Running, ReasonExists, "").From(meta.CreationTimestamp)
}
