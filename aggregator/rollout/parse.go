package rollout

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxMandatoryGroups is the most entries that mandatoryDecisionGroups may have.
const MaxMandatoryGroups = 1000

var (
	// blockNames holds, by Type, the key under which its settings sit.
	blockNames     = []string{"all", "progressive", "progressivePerGroup"}
	commonSettings = []string{"progressDeadline", "minSuccessTime", "maxFailures"}
	settingNames   = [][]string{
		All:                 commonSettings,
		Progressive:         append([]string{"mandatoryDecisionGroups", "maxConcurrency"}, commonSettings...),
		ProgressivePerGroup: append([]string{"mandatoryDecisionGroups"}, commonSettings...),
	}
)

// ParseStrategy checks a strategy as Open Cluster Management writes it, decoded
// from YAML or JSON into plain maps and lists. A setting that would have no
// effect where it stands is an error, since ignoring it would start more targets
// than its author meant. An error begins with the path of the field.
func ParseStrategy(fields map[string]any) (Strategy, error) {
	if err := checkKeys(fields, append([]string{"type"}, blockNames...)); err != nil {
		return Strategy{}, err
	}
	s, err := ParseStoredStrategy(fields)
	if err != nil {
		return Strategy{}, err
	}
	for t, name := range blockNames {
		block, err := asMap(fields[name])
		if err != nil {
			return Strategy{}, fmt.Errorf("%s: %w", name, err)
		}
		if err := checkKeys(block, settingNames[t]); err != nil {
			return Strategy{}, fmt.Errorf("%s.%w", name, err)
		}
		if Type(t) != s.Type && len(block) > 0 {
			return Strategy{}, fmt.Errorf("%s: these settings need type: %s, but the type is %s", name, Type(t), s.Type)
		}
	}
	for i, entry := range mandatoryEntries(fields[blockNames[s.Type]]) {
		group, _ := entry.(map[string]any)
		if err := checkKeys(group, []string{"groupName", "groupIndex"}); err != nil {
			return Strategy{}, fmt.Errorf("%s.mandatoryDecisionGroups[%d].%w", blockNames[s.Type], i, err)
		}
	}
	return s, nil
}

// ParseStoredStrategy reads the strategy of an object in a cluster. Like the
// controller that acts on it, it passes over fields that the type does not use.
func ParseStoredStrategy(fields map[string]any) (Strategy, error) {
	var s Strategy
	if name := text(fields["type"]); name != "" {
		t := indexFold(typeNames, name)
		if t < 0 {
			return s, fmt.Errorf("type: %.60q is not one of %s", name, strings.Join(typeNames, ", "))
		}
		s.Type = Type(t)
	}
	block, err := asMap(fields[blockNames[s.Type]])
	if err != nil {
		return Strategy{}, fmt.Errorf("%s: %w", blockNames[s.Type], err)
	}
	// Old hubs stored timeout: None by default. Any other value is a deadline that would be lost.
	if word := text(block["timeout"]); word != "" && word != "None" {
		return Strategy{}, fmt.Errorf("%s.%w", blockNames[s.Type], errTimeout)
	}
	for _, name := range settingNames[s.Type] {
		if block[name] == nil {
			continue
		}
		if err := s.set(name, block[name]); err != nil {
			return Strategy{}, fmt.Errorf("%s.%s: %w", blockNames[s.Type], name, err)
		}
	}
	return s, nil
}

func (s *Strategy) set(name string, value any) (err error) {
	switch name {
	case "mandatoryDecisionGroups":
		s.Mandatory, err = parseGroups(value)
	case "maxConcurrency":
		s.MaxConcurrency, err = parseSize(text(value))
	case "maxFailures":
		s.MaxFailures, err = parseSize(text(value))
	case "minSuccessTime":
		s.MinSuccessTime, err = parseDuration(text(value))
	case "progressDeadline":
		if word := text(value); word != "" && !strings.EqualFold(word, "None") {
			s.HasDeadline = true
			if s.ProgressDeadline, err = parseDuration(word); err != nil {
				err = fmt.Errorf("%w, or None", err)
			}
		}
	}
	return err
}

func mandatoryEntries(block any) []any {
	settings, _ := block.(map[string]any)
	entries, _ := settings["mandatoryDecisionGroups"].([]any)
	return entries
}

func parseGroups(value any) ([]GroupRef, error) {
	entries, isList := value.([]any)
	if !isList {
		return nil, errors.New("must be a list, such as [{groupName: canary}]")
	}
	if len(entries) > MaxMandatoryGroups {
		return nil, fmt.Errorf("has %d entries, and the limit is %d", len(entries), MaxMandatoryGroups)
	}
	refs := make([]GroupRef, len(entries))
	for i, entry := range entries {
		fields, isMap := entry.(map[string]any)
		if !isMap {
			return nil, fmt.Errorf("entry %d must have a groupName or a groupIndex, such as {groupName: canary}", i+1)
		}
		// YAML reads 010 as 8 and 1.10 as 1.1, and a name that selects nothing is ignored.
		name, isText := fields["groupName"].(string)
		if !isText && fields["groupName"] != nil {
			return nil, fmt.Errorf("entry %d: groupName %.60s must be text: put it in quotes", i+1, text(fields["groupName"]))
		}
		refs[i].Name = strings.TrimSpace(name)
		if word := text(fields["groupIndex"]); word != "" {
			var err error
			if refs[i].Index, err = ParseCount(word); err != nil {
				return nil, fmt.Errorf("entry %d: groupIndex: %w", i+1, err)
			}
		}
	}
	return refs, nil
}

// ParseCount reads a whole number from 0 up, which some writers of JSON spell 2.0.
func ParseCount(word string) (int, error) {
	digits, fraction, _ := strings.Cut(strings.TrimSpace(word), ".")
	n, err := strconv.ParseUint(digits, 10, 31)
	// 1.000 may as well mean a thousand.
	if err != nil || fraction != "" && fraction != "0" {
		return 0, fmt.Errorf("%.60q is not a whole number from 0 up", word)
	}
	return int(n), nil
}

func parseSize(word string) (Size, error) {
	digits, percent := strings.CutSuffix(word, "%")
	n, err := ParseCount(digits)
	if err != nil {
		return Size{}, fmt.Errorf("%.60q is not a count such as 2 or a whole percentage such as 25%%", word)
	}
	return Size{N: int32(n), Percent: percent}, nil
}

func parseDuration(word string) (time.Duration, error) {
	d, err := time.ParseDuration(word)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%.60q is not a duration such as 90s, 5m or 2h", word)
	}
	return d, nil
}

var errTimeout = errors.New("timeout: there is no such field; use progressDeadline")

func checkKeys(fields map[string]any, known []string) error {
	if _, found := fields["timeout"]; found {
		return errTimeout
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, key) {
			quoted := fmt.Sprintf("%.60q", key)
			return fmt.Errorf("%s: no such field here; the fields are %s", quoted[1:len(quoted)-1], strings.Join(known, ", "))
		}
	}
	return nil
}

func asMap(value any) (map[string]any, error) {
	fields, isMap := value.(map[string]any)
	if !isMap && value != nil {
		return nil, errors.New("must be a map of settings")
	}
	return fields, nil
}

// text spells a scalar the same way whichever decoder produced it.
func text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return strings.TrimSpace(fmt.Sprint(value))
	}
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(candidate string) bool { return strings.EqualFold(candidate, name) })
}
