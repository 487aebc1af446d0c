package conventions

import (
	"fmt"
	"strconv"
	"strings"
)

// replicas holds the counts in a status, by role.
type replicas [brokenCount - wantedCount + 1]struct {
	n     int64
	known bool
}

// note keeps the less hopeful of two counts with one role.
func (r *replicas) note(as role, n int64) {
	if as < wantedCount {
		return
	}
	c := &r[as-wantedCount]
	if fewerIsWorse := as == readyCount || as == updatedCount; !c.known || fewerIsWorse == (n < c.n) {
		c.n, c.known = n, true
	}
}

// noteText takes a count written as "2/3" or "2", and reports whether it was one.
func (r *replicas) noteText(name *meaning, value string) bool {
	if name.role < wantedCount {
		return false
	}
	before, after, isRatio := strings.Cut(value, "/")
	n, err := strconv.ParseInt(before, 10, 64)
	if err != nil {
		return false
	}
	if !isRatio {
		r.note(name.role, n)
	} else if wanted, err := strconv.ParseInt(after, 10, 64); err == nil && name.role <= readyCount {
		r.note(readyCount, n)
		r.note(wantedCount, wanted)
	}
	return true
}

func (r *replicas) get(as role) (int64, bool) { return r[as-wantedCount].n, r[as-wantedCount].known }

// count weighs replica counts. Too few ready is Progressing and never worse: the Pods tell why.
func (r *reading) count(e *evidence, counts replicas, isTop bool) {
	ready, knowsReady := counts.get(readyCount)
	updated, knowsUpdated := counts.get(updatedCount)
	missing, knowsMissing := counts.get(unreadyCount)
	total, knowsTotal := counts.get(totalCount)
	wanted, knowsWanted := counts.get(wantedCount)
	if asked, isAsked := lookup(r.spec, "replicas").(int64); isTop && isAsked && !knowsWanted && (knowsReady || knowsTotal || knowsUpdated) {
		wanted, knowsWanted = asked, true
	}
	// A ready count that the schema has and the status lacks is a zero that was left out.
	knowsReady = knowsReady || isTop && r.countsReady
	// So is that of a part which counts its updated replicas, since no schema tells of parts.
	knowsReady = knowsReady || !isTop && knowsUpdated && !knowsMissing
	if !knowsWanted {
		wanted = total
	}
	short := func(n int64, what string) clue {
		return clue{reason: "ReplicasNotReady", message: fmt.Sprintf("%d of %d replicas are %s", n, wanted, what)}
	}
	if n, _ := counts.get(brokenCount); n > 0 && !r.isRun {
		e.add(clue{reason: "ReplicasFailed", message: fmt.Sprintf("%d replicas have failed", n)}, wanting)
	}
	switch {
	case !knowsWanted && !knowsTotal, r.isRun:
	case knowsReady && ready < wanted:
		e.add(short(ready, "ready"), tooFew)
	case !knowsReady && missing > 0:
		e.add(short(max(wanted-missing, 0), "ready"), tooFew)
	case knowsUpdated && updated < wanted && !r.holdsUpdates():
		e.add(short(updated, "updated"), tooFew)
	case knowsUpdated && knowsWanted && total > updated && updated == wanted && isTop:
		e.add(clue{reason: "ReplacingReplicas", message: fmt.Sprintf("%d old replicas remain", total-updated)}, tooFew)
	case knowsReady, knowsWanted && wanted == 0 && total == 0:
		e.add(clue{reason: "ReplicasReady"}, likelyWell)
	case knowsWanted && isTop && wanted > 0:
		// Either none is ready and a zero was left out, or the kind does not count them.
		r.parts.add(short(0, "known to be ready"), reached)
	}
}

// holdsUpdates reports whether the spec keeps some replicas at the old revision on purpose.
func (r *reading) holdsUpdates() bool {
	strategy := lookup(r.spec, "updateStrategy")
	for _, partition := range [...]any{lookup(strategy, "partition"), lookup(strategy, "rollingUpdate", "partition")} {
		if partition != nil && partition != int64(0) && partition != "0%" {
			return true
		}
	}
	return lookup(strategy, "type") == "OnDelete"
}
