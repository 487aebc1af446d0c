package conventions

import "strings"

// reports weighs a list or a mapping of reports on an object's parts. Other controllers often
// write them, so the state beside them does not sum them up. Those of runs and Pods may be
// history, and those further down may be about something else, such as a commit.
func (r *reading) reports(name *meaning, value any, depth int) {
	of := strings.TrimSuffix(name.joined, name.last)
	isSubresource := of == "subresource"
	if r.isRun || r.recurs || runs[of] || of == "pod" || depth > 0 && !isSubresource {
		return
	}
	switch entries := value.(type) {
	case []any:
		for _, entry := range entries {
			r.report(entry, isSubresource)
		}
	case map[string]any:
		for key, entry := range entries {
			if _, isMapping := entry.(map[string]any); isMapping && (name.role == reportList || meaningOf(key).role != irrelevant) {
				r.report(entry, isSubresource)
			}
		}
	}
}

// report weighs one of them. A subresource is what the object was turned into, so more than its faults count.
func (r *reading) report(entry any, isSubresource bool) {
	for _, key := range [...]string{"state", "phase", "status", "health", "verdict"} {
		state := text(lookup(entry, key))
		var found rank
		switch said := meaningOf(state); {
		case said.tone >= fault, said.joined == "down":
			found = faulty
		case isSubresource && said.tone == warning:
			found = warned
		case isSubresource && (said.tone == queued || said.tone == busy):
			found = working
		default:
			continue
		}
		r.add(clue{reason: state, message: explanation(entry)}, found)
	}
}
