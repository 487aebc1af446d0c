package conventions

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

const (
	// maxPartDepth is how many mappings deep the parts of a status are looked for.
	maxPartDepth = 2
	// maxState is the length past which a state is a message.
	maxState = 64
)

// fields weighs the fields of a status, or of a part of one, apart from its conditions.
func (r *reading) fields(e *evidence, fields map[string]any, depth int) {
	var replicas replicas
	for key, value := range fields {
		name := meaningOf(key)
		if name.role == reportList || name.joined == "health" {
			r.reports(name, value, depth)
		}
		switch value := value.(type) {
		case string:
			if !replicas.noteText(name, value) {
				r.textField(e, name, value, fields, depth)
			}
		case bool:
			r.flag(e, name, value, fields)
		case int64:
			r.number(e, name, value, &replicas)
		case []any:
			switch {
			case name.role == errorText && len(value) > 0:
				e.add(clue{reason: "Error", message: explanation(value[0])}, faulty)
			case name.role == brokenCount, name.role == failureCount:
				r.number(e, name, int64(len(value)), &replicas)
			case depth == 0 && name.role.listsParts():
				for _, entry := range value {
					entry, _ := entry.(map[string]any)
					r.part(e, &noMeaning, entry, maxPartDepth-1)
				}
			}
		case map[string]any:
			r.part(e, name, value, depth)
		}
	}
	r.count(e, replicas, depth == 0)
}

// number weighs a count of failures, and notes one of replicas.
func (r *reading) number(e *evidence, name *meaning, n int64, counts *replicas) {
	if name.role != failureCount {
		counts.note(name.role, n)
	} else if n > 0 && !r.isRun && !r.recurs {
		e.add(clue{reason: "Failures", message: name.text + " is " + strconv.FormatInt(n, 10)}, faulty)
	}
}

func (r *reading) textField(e *evidence, name *meaning, value string, siblings map[string]any, depth int) {
	switch {
	case value == "":
	case name.role == errorText:
		if said := meaningOf(value); said.joined != "none" && said.joined != "nil" && said.joined != "false" && (said.tone != good || len(value) > maxState/4) {
			e.add(clue{reason: "Error", message: value}, faulty)
		}
	case name.role == pastError:
		r.parts.add(clue{reason: "Error", message: value}, wanting)
	case truth(value) != health.StatusUnknown:
		r.flag(e, name, truth(value) == health.StatusTrue, siblings)
	case name.role == mainState, name.role == partState && r.namesKind(name), name.joined == "compliant",
		name.role == other && depth == 0 && impairments[value] && !textWords[name.last],
		name.role == readyCount && primaries[name.joined] > 0:
		if depth > 0 && name.joined == "health" && meaningOf(value).tone >= lacking {
			e = &r.evidence // a part's health is not summed up by a phase
		}
		r.state(e, name, value, siblings)
	case name.role == verdictState && (depth == 0 || name.joined == "transitionstatus") && meaningOf(value).tone >= fault:
		r.add(clue{reason: value, message: explanation(siblings)}, faulty)
	case name.role == partState && depth == 0 && meaningOf(value).joined == "down" && !r.isRun:
		r.add(clue{reason: value, message: name.text + " is " + value}, wanting) // No state sums up a link that is down.
	case name.role == partState, name.role == verdictState, name.role == other && plainStates[value] && !textWords[name.last]:
		r.state(&r.parts, name, value, siblings)
	}
}

// namesKind reports whether a key such as kafkaStatus starts with the kind's name.
func (r *reading) namesKind(name *meaning) bool {
	prefix := strings.TrimSuffix(strings.TrimSuffix(name.joined, name.last), "cluster")
	return prefix != "" && (strings.HasPrefix(r.kindNames[0], prefix) || prefix == r.kindNames[1])
}

// state weighs a phase, a state or a health in the operator's own words.
func (r *reading) state(e *evidence, name *meaning, value string, siblings map[string]any) {
	said, isMain := meaningOf(value), e == &r.evidence
	c := clue{voice: ofState, reason: value, since: timestamp(siblings["lastTransitionTime"])}
	if len(value) > maxState {
		c.reason, c.message = "Reported", value
	} else if isMain {
		r.noteState(name, value)
	}
	found := r.rankOfState(said, isMain)
	if found == untold && name.last == "health" { // Health is unknown while it starts.
		found = unfamiliar
	}
	if found > well && c.message == "" {
		c.message = explanation(siblings)
	}
	if found == unready && complaint(c.message) == fault {
		found = faulty
	}
	r.stateIsBusy = r.stateIsBusy || isMain && (found == working || found == waiting)
	if found == unready {
		e.addNotReady(c, found)
	} else if found != unfamiliar || isMain {
		e.add(c, found)
	}
}

func (r *reading) rankOfState(said *meaning, isMain bool) rank {
	switch tone := r.toneOf(said); tone {
	case fatal:
		return hopeless
	case fault:
		if isMain && (r.isRun || said.joined == "failed") {
			return hopeless
		}
		return faulty
	case absent:
		return wanting
	case warning:
		return warned
	case lacking:
		if outages[said.last] || said.joined == "nothealthy" {
			return wanting
		}
		return unready
	case unknown:
		return untold
	case done:
		if isMain && r.isRun {
			return finished
		}
		return well
	case good, optional:
		if made, found := strings.CutSuffix(said.joined, "created"); found && isMain && !strings.Contains(r.kindNames[0], made) && !whole[made] {
			return reached // ResourcesCreated is a step, while TopicCreated is all that a Topic does.
		}
		return r.serving(said)
	case milestone:
		if !r.isRun && (said.joined == "started" || said.joined == "registered") { // A service gets no further.
			return likelyWell
		}
		return reached
	default:
		if isMain && r.isRun && said.joined == "skipped" {
			return finished
		}
		return cmp.Or(r.underWay(tone), unfamiliar)
	}
}

// serving is the rank of a good word. A backup that is Running has yet to do
// what it is for, while a job at work counts as Running, as a Job does.
func (r *reading) serving(said *meaning) rank {
	if r.isRun && !r.isJob && (said.last == "running" || said.last == "active") || r.isRun && beginnings[said.last] {
		return working
	}
	return well
}

// noteState keeps the state that the verdict will carry: a phase before a state, and so on.
func (r *reading) noteState(name *meaning, value string) {
	order := 0
	for i, key := range [...]string{"health", "status", "state", "phase"} {
		if name.joined == key {
			order = 2 * (i + 1)
		} else if name.last == key {
			order = 2*(i+1) - 1
		}
	}
	if r.stateText == "" || order > r.stateOrder || order == r.stateOrder && value < r.stateText {
		r.stateText, r.stateOrder = value, order
	}
}

// flag weighs a boolean, such as ready or paused.
func (r *reading) flag(e *evidence, name *meaning, holds bool, siblings map[string]any) {
	c := clue{reason: name.text}
	switch isWhole := primaries[name.joined] >= primaries["healthy"] || name.role == mainState; {
	case name.role == irrelevant:
	case isWhole && holds:
		e.add(clue{reason: "Ready"}, well)
	case !holds && (name.joined == "healthy" || name.joined == "ok"):
		e.add(clue{reason: "Unhealthy", message: explanation(siblings)}, wanting)
	case !holds && name.joined == "valid":
		e.add(clue{reason: "Invalid", message: explanation(siblings)}, faulty)
	case isWhole:
		e.add(clue{reason: "NotReady", message: explanation(siblings)}, unready)
	case holds && (name.subject >= fault || name.wants):
		c.message = explanation(siblings)
		e.add(c, faulty)
	case holds && name.subject == paused && name.joined == name.last:
		e.add(c, resting)
	case holds && name.subject == busy && (name.joined == name.last || name.last == "progress" || name.last == "update"):
		e.add(c, working)
	case name.joined != name.last:
	case holds && name.subject == done && r.isRun:
		e.add(c, finished)
	case holds && (name.subject == done || syncing[name.last] || name.last == "valid" || name.last == "active" || name.last == "ok"):
		e.add(c, likelyWell)
	case !holds && (name.subject == done || syncing[name.last]):
		r.refuted = r.refuted || !strings.HasPrefix(name.last, "complete") && name.subject == done
		r.parts.add(c, unready)
	}
}

// part weighs a mapping in a status.
func (r *reading) part(e *evidence, name *meaning, fields map[string]any, depth int) {
	switch {
	case len(fields) == 0 || !name.role.readsMapping() || depth >= maxPartDepth:
	case name.role == errorText:
		if message := explanation(fields); message != "" {
			e.add(clue{reason: "Error", message: message, since: timestamp(fields["time"])}, faulty)
		}
	default:
		// health: {status: Healthy} is as much the object's own as health: Healthy.
		if depth > 0 || name.role != mainState && name.joined != "sync" && (name.role != partState || !r.namesKind(name)) {
			e = &r.parts
		}
		r.fields(e, fields, depth+1)
		if list, _ := fields["conditions"].([]any); len(list) > 0 {
			var own evidence // one part's good news must not vouch for another
			r.conditions(&own, list)
			r.parts.best.consider(own.best)
		}
	}
}

// explanation returns the message in a value, or among its fields.
func explanation(value any) string {
	fields, isMapping := value.(map[string]any)
	if !isMapping {
		return text(value)
	}
	for _, key := range [...]string{"message", "errorMessage", "failureMessage", "error", "statusMessage", "phaseReason", "reason", "description"} {
		value := fields[key]
		if list, _ := value.([]any); len(list) > 0 {
			value = list[0]
		}
		if message, _ := value.(string); message != "" {
			return message
		}
	}
	return ""
}

func text(value any) string {
	if flag, isFlag := value.(bool); isFlag {
		return strconv.FormatBool(flag)
	}
	s, _ := value.(string)
	return s
}

func timestamp(value any) health.Time {
	if s, _ := value.(string); s != "" {
		if t, err := time.Parse(time.RFC3339, s); err == nil {
			return health.TimeOf(t)
		}
	}
	return 0
}

// generation is zero unless the value is a number, or a string that holds one.
func generation(value any) rule.Generation {
	n, _ := value.(int64)
	if s, isText := value.(string); isText {
		if parsed, err := strconv.ParseInt(s, 10, 64); err == nil {
			n = parsed
		}
	}
	return rule.Generation(n)
}

// lookup follows a path through mappings.
func lookup(value any, path ...string) any {
	for _, key := range path {
		fields, _ := value.(map[string]any)
		value = fields[key]
	}
	return value
}
