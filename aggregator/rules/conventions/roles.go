package conventions

import (
	"regexp"
	"slices"
	"strings"
)

// role is what a field of a status is for, as far as its key tells.
type role uint8

const (
	// other is a field with no role of its own. If it is a mapping, it may describe a part.
	other role = iota
	// irrelevant is history, configuration or inventory.
	irrelevant
	conditionList
	// parentList has an entry with conditions for each place where the object is in force.
	parentList
	// partList has an entry for each component or member.
	partList
	// reportList is a partList whose entries the state beside it does not sum up.
	reportList
	// mainState is the state of the whole object, and partState that of a part or a step.
	mainState
	partState
	// verdictState is that of the controller's last attempt, or of the spec. Only its faults are the whole object's.
	verdictState
	errorText
	// pastError may be left over from a failure that has passed.
	pastError
	endTime
	// failureCount counts pieces of work that are failing.
	failureCount
	// The rest count replicas.
	wantedCount
	totalCount
	readyCount
	updatedCount
	unreadyCount
	brokenCount
)

var (
	stateWords = set(`phase state status health result verdict`)
	// whole are the words that leave a state key speaking for the whole object.
	whole = set(`overall current printable display cluster app application job run lifecycle provisioning operator
		resource summary aggregated aggregate global observed sync reconcile reconciliation instance system phase state status health`)
	past = set(`last previous prev old prior latest`)
	// attempts are what a controller does to the object itself, so that the last one still matters.
	attempts    = set(`operation reconcile reconciliation sync`)
	irrelevancy = set(`history desired target requested spec config configuration template inventory outputs provider
		nodes resources artifact metrics labels annotations selector next`)
	parentLists = set(`parents ancestors listeners ingress gateways controllers`)
	partLists   = set(`components services shards clusters targets environments subresources bypod`)
	reportLists = set(`statuses summaries peers connections connectors experiments`)
	errorWords  = set(`error errors err failure problems`)
	textWords   = set(`message messages msg reason text details description`)
	endTimes    = set(`completiontime completiontimestamp completedat finishedat finishtime finishedtime endtime endedat`)

	units  = set(`replicas replica nodes members instances pods machines brokers servers workers worker number num count scheduled size status`)
	counts = index(map[role]string{
		wantedCount:  `desired expected`,
		totalCount:   `total`,
		readyCount:   `ready available healthy currenthealthy`,
		updatedCount: `updated uptodate updatedready updatedavailable`,
		unreadyCount: `unavailable unready`,
	})
	// broken are counts of members that are unwell now. Failed Pods and tasks are often a running total.
	broken = regexp.MustCompile(`^(failed|unhealthy)(replica|node|member|instance)(s|count|scount)$`)
	// failing are counts of work in trouble now, unlike a running total such as failureCount.
	failing = regexp.MustCompile(`^(num|numberof)?(failed|failing|errored|unhealthy|degraded)` +
		`(tasks?count|(connector|shard|partition|component|resource|target)(s|count|scount))$|^consecutive(failures|errors|failurecount)$`)
	totals = set(`replicas size members instances statusreplicas`)
)

func (r role) listsParts() bool {
	return r == partList || r == reportList || r == totalCount || r == partState || r == mainState
}

func (r role) readsList() bool {
	return r.listsParts() || r == parentList || r == errorText || r == brokenCount || r == failureCount
}

func (r role) readsMapping() bool { return r != irrelevant && r != pastError && r != conditionList }

func roleOf(words []string) role {
	if n := len(words) - 1; n > 0 && words[n] == "summary" && stateWords[words[n-1]] {
		words = words[:n]
	}
	joined, first, last := strings.Join(words, ""), words[0], words[len(words)-1]
	qualifier := strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return units[word] }), "")
	mentionsError := errorWords[last] || textWords[last] && len(words) > 1 && errorWords[words[len(words)-2]]
	switch {
	case joined == "conditions":
		return conditionList
	case parentLists[joined]:
		return parentList
	case partLists[joined]:
		return partList
	case reportLists[last] && !past[first] && !failing.MatchString(joined):
		return reportList
	case endTimes[joined]:
		return endTime
	case totals[joined]:
		return totalCount
	case broken.MatchString(joined):
		return brokenCount
	case failing.MatchString(joined):
		return failureCount
	case counts[qualifier] != other && last != "status":
		return counts[qualifier]
	case mentionsError && past[first]:
		return pastError
	case mentionsError:
		return errorText
	case first == "last" && len(words) > 2 && attempts[words[1]] && stateWords[last], joined == "specstatus", joined == "transitionstatus":
		return verdictState
	case first == "last" && len(words) == 2 && attempts[last], joined == "stage", joined == "validation":
		return partState
	case past[first] || irrelevancy[first] && !whole[first] || irrelevancy[last]:
		return irrelevant
	case stateWords[last] && !slices.ContainsFunc(words[:len(words)-1], func(word string) bool { return !whole[word] }):
		return mainState
	case stateWords[last], len(words) == 1 && strings.HasSuffix(last, "status"): // buildstatus
		return partState
	default:
		return other
	}
}
