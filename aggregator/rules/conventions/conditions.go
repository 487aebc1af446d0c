package conventions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// conditionFields are the fields of a condition that are read.
var conditionFields = []string{"type", "status", "reason", "message", "severity", "lastTransitionTime", "lastUpdateTime", "observedGeneration"}

// condition is a condition with its names understood.
type condition struct {
	clue
	kind   *meaning
	status health.Status
	// cause is the tone of the reason.
	cause    tone
	severity string
}

// isOutage reports whether a condition is worse than not ready. It matters for
// one with no timestamp, whose grace would never end.
func (c *condition) isOutage() bool {
	return c.status == health.StatusFalse && (c.kind.joined == "healthy" || syncing[c.kind.last] || outages[meaningOf(c.reason).joined])
}

// conditions weighs one list of conditions. It reports whether any was current.
func (r *reading) conditions(e *evidence, list []any) (current bool) {
	var buffer [8]rule.Condition
	all, severities := parseConditions(buffer[:0], list)

	primary, primaryRank := -1, uint8(0)
	// asleep is set if the object says that it is switched off, so that nobody can reach it.
	asleep := e.best.rank == resting && isOff(e.best.reason)
	for i := range all {
		if truth(all[i].Status) == health.StatusTrue && !all[i].ObservedGeneration.Behind(r.meta) {
			kind := meaningOf(all[i].Type)
			asleep = asleep || kind.subject == paused && isOff(all[i].Type) && r.concernsWhole(kind, false)
		}
		if rank := r.primaryRank(all[i].Type); rank > primaryRank {
			primary, primaryRank = i, rank
		}
	}
	// vouched is set if something that speaks for the whole object says that it is well.
	vouched := e.best.rank == well
	if primary >= 0 {
		if p := &all[primary]; p.ObservedGeneration.Behind(r.meta) {
			r.behind(e, p.ObservedGeneration)
		} else {
			vouched = truth(p.Status) == health.StatusTrue
		}
	}
	for i := range all {
		raw := &all[i]
		if raw.ObservedGeneration.Behind(r.meta) {
			r.newestStale = max(r.newestStale, raw.ObservedGeneration)
			continue
		}
		current = true
		r.observed = max(r.observed, raw.ObservedGeneration)
		c := condition{
			clue: clue{
				voice: ofCondition, reason: cmp.Or(raw.Reason, raw.Type), message: raw.Message,
				since: cmp.Or(raw.LastTransitionTime, raw.LastUpdateTime),
			},
			kind: meaningOf(raw.Type), status: truth(raw.Status), cause: r.toneOf(meaningOf(raw.Reason)), severity: severities[raw.Type],
		}
		if c.status == health.StatusUnknown && meaningOf(raw.Status).tone >= lacking {
			// A status such as Degraded, in place of True or False.
			c.status, c.cause = health.StatusFalse, max(c.cause, lacking)
		}
		if c.kind.subject == busy { // Such a condition stays True from one rollout to the next.
			c.since = max(c.since, raw.LastUpdateTime)
		}
		if asleep && (silences[c.kind.last] || c.kind.last == "reachable" || silences[meaningOf(raw.Reason).last]) {
			continue
		}
		if i == primary {
			r.primary(e, c)
		} else {
			r.secondary(e, c, vouched, primaryRank)
		}
	}
	return current
}

// isOff tells being switched off from a pause in reconciling, through which an object should serve.
func isOff(name string) bool {
	last := meaningOf(name).last
	return stops[last] || last == "sleeping" || strings.HasPrefix(last, "hibernat")
}

func parseConditions(all rule.Conditions, list []any) (_ rule.Conditions, severities map[string]string) {
	for _, entry := range list {
		fields, _ := entry.(map[string]any)
		c := rule.Condition{
			Type: text(fields["type"]), Status: text(fields["status"]), Reason: text(fields["reason"]), Message: text(fields["message"]),
			LastTransitionTime: timestamp(fields["lastTransitionTime"]), LastUpdateTime: timestamp(fields["lastUpdateTime"]),
			ObservedGeneration: generation(fields["observedGeneration"]),
		}
		if c.Type == "" || c.Status == "Unknown" && isNumber(c.Message) { // The latter is a gauge.
			continue
		}
		// Some operators list only the problems that hold, with no status.
		if _, stated := fields["status"]; !stated {
			if meaningOf(c.Type).subject < fault {
				continue
			}
			c.Status = "True"
		}
		if severity := text(fields["severity"]); severity != "" {
			if severities == nil {
				severities = map[string]string{}
			}
			severities[c.Type] = severity
		}
		all = append(all, c)
	}
	if len(all) > 1 {
		all = all.Newest()
	}
	return all, severities
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func truth(status string) health.Status {
	switch {
	case strings.EqualFold(status, "true"):
		return health.StatusTrue
	case strings.EqualFold(status, "false"):
		return health.StatusFalse
	default:
		return health.StatusUnknown
	}
}

// primaryRank says how well a condition speaks for the whole object, or zero.
func (r *reading) primaryRank(conditionType string) uint8 {
	name := meaningOf(conditionType).joined
	if rank := primaries[name]; rank > 0 {
		return 2 * rank
	}
	if conditionType == r.columns.condition {
		return 2*primaries["ready"] - 1
	}
	// ClusterReady on a Cluster, or on a RedisCluster.
	for _, prefix := range r.kindNames {
		if rest, found := strings.CutPrefix(name, prefix); found && primaries[rest] > 0 {
			return 2*primaries[rest] - 1
		}
	}
	return 0
}

func (r *reading) primary(e *evidence, c condition) {
	c.voice = ofPrimary
	ends := c.kind.subject == done
	// Knative's and Tekton's Succeeded is Unknown while the work goes on, and final after that.
	r.isRun = r.isRun || c.kind.joined == "succeeded"
	switch {
	case c.status == health.StatusTrue && ends:
		r.ended(e, c)
	case c.status == health.StatusTrue && c.message == "Running reconciliation": // Every operator built on Ansible
		e.add(c.clue, working)
	case c.status == health.StatusTrue:
		e.add(c.clue, r.serving(c.kind))
	case c.status == health.StatusFalse && c.kind.joined == "succeeded" && c.cause != busy && c.cause != queued:
		e.add(c.clue, hopeless)
	case ends && c.cause < absent:
		e.add(c.clue, cmp.Or(r.underWay(c.cause), working))
	case r.isRun && c.kind.last == "running" && (c.cause <= done || c.cause == lacking) && complaint(c.message) == neutral:
		e.add(c.clue, unfamiliar) // It has ended, or has yet to begin.
	default:
		r.unmet(e, c)
	}
}

func (r *reading) ended(e *evidence, c condition) {
	switch {
	case c.cause >= fault && r.isRun:
		e.add(c.clue, hopeless)
	case c.cause >= fault:
		e.add(c.clue, faulty)
	case r.isRun:
		e.add(c.clue, finished)
	default:
		e.add(c.clue, well)
	}
}

// underWay returns the rank of a reason that explains why a condition does not hold yet, or noSign.
func (r *reading) underWay(cause tone) rank {
	switch cause {
	case busy:
		return working
	case queued:
		return waiting
	case paused:
		return resting
	case leaving:
		return going
	default:
		return noSign
	}
}

// unmet weighs a condition that the object needs, and that does not hold.
func (r *reading) unmet(e *evidence, c condition) {
	cause, explained := c.cause, r.underWay(c.cause)
	switch {
	case cause >= fault || explained == going:
	case c.severity == "Error":
		cause = fault
	case explained == resting:
	case c.severity == "Info":
		cause, explained = busy, cmp.Or(explained, working)
	case c.status == health.StatusFalse:
		if said := complaint(c.message); said == fault || explained == noSign && c.severity == "" {
			cause = max(cause, said)
		} else if said == absent || c.severity == "Warning" {
			e.ifItLasts(c.clue, r.graces.Unready)
		}
	}
	switch {
	case c.status == health.StatusUnknown && cause >= absent && (c.since != 0 || cause == absent):
		e.add(c.clue, unready)
		e.ifItLasts(c.clue, r.graces.Unready)
	case cause == fatal:
		e.add(c.clue, hopeless)
	case cause == fault:
		e.add(c.clue, faulty)
	case cause == absent && c.cause == absent, cause == absent && c.since == 0, c.since == 0 && explained == noSign && c.isOutage():
		e.add(c.clue, wanting)
		e.ifItLasts(c.clue, r.graces.Unready)
	default:
		e.addNotReady(c.clue, cmp.Or(explained, unready))
	}
}

// secondary weighs a condition by its polarity. primaryRank is zero if the list has no primary one.
func (r *reading) secondary(e *evidence, c condition, vouched bool, primaryRank uint8) {
	holds := c.status == health.StatusTrue
	switch subject := c.kind.subject; subject {
	case absent, fault, fatal:
		r.problem(e, c, vouched)
	case lacking: // NotReady=True is Ready=False.
		if holds && vouched {
			e.ifItLasts(c.clue, r.graces.Unready)
		} else if holds {
			c.status = health.StatusFalse
			r.unmet(e, c)
		}
	case paused, leaving, queued:
		if holds && (c.cause >= fault || c.cause == absent && meaningOf(c.reason).last == "found") {
			e.add(c.clue, faulty)
		} else if holds && r.concernsWhole(c.kind, vouched) {
			e.add(c.clue, r.underWay(subject))
		}
	case busy:
		r.activity(e, c, vouched)
	case warning, unknown:
	default:
		if holds {
			r.achieved(e, c)
		} else {
			r.unachieved(e, c, vouched, primaryRank)
		}
	}
}

// concernsWhole reports whether a condition such as Paused or Pending is about
// the object. BackupsPaused must not hide that the object is not ready.
func (r *reading) concernsWhole(kind *meaning, vouched bool) bool {
	qualifier := strings.TrimSuffix(kind.joined, kind.last)
	if qualifier == "" || qualifier == "graceful" || strings.HasPrefix(qualifier, "reconcil") || slices.Contains(r.kindNames[:], qualifier) {
		return kind.subject != queued || !vouched
	}
	return kind.subject == paused && kind.last != "disabled" && vouched
}

// problem weighs a condition that is bad news when True.
func (r *reading) problem(e *evidence, c condition, vouched bool) {
	gaveUp := c.kind.subject == fatal || c.cause == fatal || !vouched && (c.kind.joined == "failed" || r.isRun && c.kind.last == "failed")
	switch {
	case c.status == health.StatusFalse && c.kind.subject == fault && !r.isRun && c.kind.joined != "failed":
		e.add(clue{reason: "NoProblems"}, likelyWell)
	case c.status != health.StatusTrue || c.severity == "Info":
	case c.kind.last == "blocked" && c.cause == done: // To block was the aim, as in PublicAccessBlocked.
	case gaveUp:
		e.add(c.clue, hopeless)
	default:
		e.add(c.clue, faulty)
	}
}

// activity weighs a condition that is True while the controller is at work.
func (r *reading) activity(e *evidence, c condition, vouched bool) {
	settled := c.cause == good && !steps[meaningOf(c.reason).last] || c.cause == done
	switch {
	case c.cause == fatal:
		e.add(c.clue, hopeless)
	case c.cause == fault && c.status == health.StatusFalse:
		c.voice = ofField
		e.add(c.clue, faulty)
	case c.cause == fault && c.status == health.StatusTrue: // It is trying again.
		e.add(c.clue, working)
		e.ifItLasts(c.clue, r.graces.Unsynced)
	case c.cause == paused:
		e.add(c.clue, resting)
	case c.status != health.StatusTrue:
	case settled:
		// As on a Deployment, where Progressing stays True after the rollout.
		e.add(c.clue, likelyWell)
	case vouched && c.cause != busy && r.mayLinger(c.kind):
	default:
		e.add(c.clue, working)
	}
}

// mayLinger reports whether an activity of an object that is well may be a steady
// one, or a step that was passed, and not a change under way.
func (r *reading) mayLinger(kind *meaning) bool {
	return kind.joined == "waiting" || r.stateIsWell && kind.joined != "reconciling" && kind.last != "progress"
}

// achieved weighs a True condition that is not known to be bad news.
func (r *reading) achieved(e *evidence, c condition) {
	switch subject := c.kind.subject; {
	case subject == done && r.isRun && primaries[c.kind.joined] > 0:
		r.ended(e, c)
	case subject == neutral && c.cause >= fault:
		r.lastingFault(e, c)
	case subject == milestone, r.isRun && subject != neutral:
		e.add(c.clue, reached)
	case subject != neutral, c.cause == good, c.cause == done:
		e.add(c.clue, likelyWell)
	}
}

// unachieved weighs a condition that is not True, and is not known to be bad news when it is.
func (r *reading) unachieved(e *evidence, c condition, vouched bool, primaryRank uint8) {
	isFalse, hasPrimary := c.status == health.StatusFalse, primaryRank > 0
	needed := c.kind.subject != neutral && c.kind.subject != optional
	switch {
	case syncing[c.kind.last] && c.cause == paused:
		e.add(c.clue, resting)
	case syncing[c.kind.last] && isFalse && hasPrimary:
		// The object may serve, but not as last asked.
		e.add(c.clue, unready)
		if e.ifItLasts(c.clue, r.graces.Unsynced); c.cause >= fault && (c.since == 0 || !vouched) {
			e.add(c.clue, faulty)
		}
	case meaningOf(c.reason).excuses && c.cause < fault:
	case c.severity == "Info" && hasPrimary, c.cause == paused && (hasPrimary || vouched):
	case vouched && isFalse && (c.cause >= fault || c.severity == "Error" || c.kind.guards && r.underWay(c.cause) == noSign):
		r.lastingFault(e, c)
	case vouched && isFalse && (c.kind.joined == "uptodate" || c.kind.joined == "completed" && primaryRank < 2*primaries["ready"]):
		e.add(c.clue, working)
	case vouched && isFalse && needed && c.cause == busy && c.kind.last != "healthy" && primaryRank < 2*primaries["ready"]:
		e.add(c.clue, working)
	case vouched:
		// Ready=True has taken the other conditions into account. A phase often has not.
		// Nor has Available=True, which one replica is enough for.
		matters := c.kind.last == "healthy" || !hasPrimary && (vital[c.kind.last] || syncing[c.kind.last])
		if isFalse && (matters || primaryRank < 2*primaries["ready"] && vital[c.kind.last] && replicaWords.MatchString(c.kind.joined)) {
			e.add(c.clue, unready)
			e.ifItLasts(c.clue, r.graces.Unready)
		}
	case hasPrimary:
		// The primary condition decides, and this one may know why.
		if isFalse && (c.cause >= fault || c.severity == "Error") {
			e.add(c.clue, faulty)
		}
	case needed, c.cause >= fault, c.cause == busy:
		r.unmet(e, c)
	}
}

// lastingFault weighs a fault in a part of an object that otherwise serves.
func (r *reading) lastingFault(e *evidence, c condition) {
	if c.since == 0 {
		e.add(c.clue, faulty)
	}
	e.ifItLasts(c.clue, r.graces.Unsynced)
}
