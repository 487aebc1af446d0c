package conventions

import (
	"slices"
	"strings"
	"sync"
)

// maxName is how much of a name, a state or a message is read for its words.
const maxName = 160

// meaning is what a name says: a condition's type, a reason, a state or a field's key.
type meaning struct {
	text string
	// joined is the name in lower case, without separators or a domain in front.
	joined string
	// tone is that of the name as a statement: a reason or a state.
	tone tone
	// subject is that of the name as a condition's type, whose last word says what True means.
	subject tone
	last    string
	// excuses is set for a reason which says that a feature is not in use.
	excuses bool
	// wants is set for a flag that says something needed is not there: notReady, secretNotFound.
	wants bool
	// stopped is what a name such as ReplicationStopped says has stopped, unless that is the whole object.
	stopped string
	// withheld is set if that is a grant, as in AccountSuspended.
	withheld bool
	// guards is set for a condition's type that is a fault when False, whatever the reason: Valid, NoDiskPressure.
	guards bool
	role   role
}

// maxMeanings bounds the names remembered. Only free text in a state or a key can reach it.
const maxMeanings = 1 << 13

// meanings remembers names, since operators use few and repeat them in every update.
var meanings = struct {
	sync.RWMutex
	byText map[string]*meaning
}{byText: map[string]*meaning{}}

var noMeaning meaning

func meaningOf(text string) *meaning {
	if text == "" {
		return &noMeaning
	}
	text = text[:min(len(text), maxName)]
	meanings.RLock()
	m := meanings.byText[text]
	meanings.RUnlock()
	if m != nil {
		return m
	}
	m = understand(text)
	meanings.Lock()
	defer meanings.Unlock()
	if len(meanings.byText) >= maxMeanings {
		clear(meanings.byText)
	}
	meanings.byText[m.text] = m
	return m
}

func understand(text string) *meaning {
	m := &meaning{text: strings.Clone(text)}
	name := m.text
	if domain, rest, found := strings.Cut(name, "/"); found && strings.Contains(domain, ".") && !strings.Contains(domain, " ") {
		name = rest
	}
	if words := split(name); len(words) > 0 {
		if len(words) > 1 && words[0] == "is" && name[0] == 'i' { // The key isReady is ready.
			words = words[1:]
		}
		m.joined, m.last, m.role = strings.Join(words, ""), words[len(words)-1], roleOf(words)
		tones := tonesOf(words)
		m.tone, m.subject = statement(words, tones), subject(words, tones)
		m.guards = m.subject == good && (words[0] == "no" || words[0] == "valid" || m.last == "valid")
		m.excuses = excuses.MatchString(m.joined)
		m.wants = m.subject == lacking && strings.HasPrefix(m.joined, "no") || wants.MatchString(m.joined)
		if m.tone == paused && len(words) > 1 {
			m.stopped = whatStopped(words)
			if i := slices.IndexFunc(words, func(word string) bool { return grants[word] }); i >= 0 && m.last == "suspended" {
				m.stopped, m.withheld = words[i], true
			}
		}
	}
	return m
}

func whatStopped(words []string) string {
	if slices.ContainsFunc(words, func(word string) bool { return lexicon[word] == paused && !stops[word] }) {
		return "" // Nothing is paused or suspended by accident.
	}
	return strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return stops[word] || aroundStops[word] || whole[word]
	}), "")
}

// toneOf returns the tone of a reason or a state. That something else has
// stopped or is disabled does not make the object paused on purpose.
func (c *conventions) toneOf(said *meaning) tone {
	switch {
	case strings.Contains(c.kindNames[0], said.stopped):
		return said.tone
	case said.withheld:
		return fault
	default:
		return lacking
	}
}

// split cuts camelCase, snake_case, ACRONYMSBeforeWords and sentences into
// lower-case words, and joins compounds.
func split(text string) []string {
	isUpper := func(i int) bool { return 'A' <= text[i] && text[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(text) && 'a' <= text[i] && text[i] <= 'z' }
	var words []string
	for i := 0; i < len(text); {
		if !isUpper(i) && !isLower(i) {
			i++
			continue
		}
		start := i
		for i++; i < len(text) && isUpper(start) && isUpper(i) && !isLower(i+1); {
			i++
		}
		for isLower(i) {
			i++
		}
		word := strings.ToLower(text[start:i])
		if n := len(words); n > 0 && compounds[[2]string{words[n-1], word}] != "" {
			words[n-1] = compounds[[2]string{words[n-1], word}]
		} else {
			words = append(words, word)
		}
	}
	return words
}

// tonesOf returns the tone of each word. A negation turns the next word that has one.
func tonesOf(words []string) []tone {
	tones := make([]tone, len(words))
	negation := -1
	for i, word := range words {
		t, listed := lexicon[word]
		switch {
		case negations[word]:
			negation = i
			continue
		case presence[word] && negation >= 0:
			tones[i], negation = absent, -1
			continue
		case (word == "issue" || word == "issues") && i > 0 && i == len(words)-1 && tones[i-1] == neutral && !beforeIssue[words[i-1]]:
			t = fault
		case !listed && strings.HasPrefix(word, "un"):
			t = opposite(lexicon[word[len("un"):]])
		case !listed && strings.HasPrefix(word, "not"): // NOTREADY
			t = opposite(lexicon[word[len("not"):]])
		}
		if t != neutral && negation >= 0 {
			t, negation = opposite(t), -1
		}
		tones[i] = t
	}
	return tones
}

func opposite(t tone) tone {
	switch t {
	case milestone, good, done:
		return lacking
	case lacking, absent, fault, fatal:
		return good
	case warning:
		return optional
	default:
		return neutral
	}
}

func statement(words []string, tones []tone) tone {
	greatest := slices.Max(tones)
	first, last := words[0], tones[len(tones)-1]
	switch {
	case greatest >= warning:
		return greatest
	case len(words) == 1 && alone[first] != neutral:
		return alone[first]
	case len(words) == 2 && words[1] == "up" && strings.HasSuffix(first, "ing"), // BackingUp
		len(words) > 1 && first == "running" && runs[strings.TrimSuffix(words[len(words)-1], "s")]: // RunningMigrations
		return busy
	case greatest <= done && precedesStep(words):
		return milestone
	case first == "waiting" || first == "awaiting" || first == "wait":
		return busy
	case last == done && greatest == busy: // ScalingComplete
		return done
	case tones[0] == neutral && strings.HasSuffix(first, "ing") && !ongoing[first] && last != good && last != done:
		return max(greatest, busy)
	case greatest == neutral && strings.HasSuffix(words[len(words)-1], "ing") && !ongoing[words[len(words)-1]]:
		return busy
	default:
		return greatest
	}
}

// precedesStep reports whether a state such as ReadyForUpgradeCheck or RequestReady names what is still to come.
func precedesStep(words []string) bool {
	i := slices.Index(words, "ready")
	if i < 0 {
		return false
	}
	rest := words[i+1:]
	return i == 1 && (words[0] == "request" || words[0] == "almost") ||
		len(rest) > 1 && (rest[0] == "for" || rest[0] == "to") && !slices.ContainsFunc(rest, func(word string) bool { return uses[word] })
}

func subject(words []string, tones []tone) tone {
	last := tones[len(tones)-1]
	switch greatest := slices.Max(tones); {
	case (last == good || last == optional) && (greatest != lacking || words[len(words)-1] == "enabled") &&
		(tones[0] < fault || topics[words[0]] && len(words) > 2 || words[len(words)-1] == "resolved"):
		return last // ErrorPagesReady and ConflictsResolved, but not FailedSync
	case greatest >= lacking:
		return greatest
	case last == neutral && greatest == busy && tones[0] != busy: // PodRestartingPolicy
		return neutral
	}
	for _, t := range slices.Backward(tones) {
		if t != neutral {
			return t
		}
	}
	return neutral
}

// complaint grades a message: fault if it opens with an error, absent if it
// mentions trouble further on, and otherwise neutral. Messages are not remembered.
func complaint(message string) tone {
	words := split(noFaults.ReplaceAllLiteralString(message[:min(len(message), 2*maxName)], " "))
	found := neutral
	for i, t := range tonesOf(words) {
		if t >= fault && i < 2 {
			return fault
		} else if t >= absent {
			found = absent
		}
	}
	return found
}
