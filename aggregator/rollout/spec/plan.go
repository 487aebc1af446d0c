package spec

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/rollout"
)

// Plan is the input of one step.
type Plan struct {
	Strategy rollout.Strategy
	// Now is zero if the file does not say.
	Now     time.Time
	Targets []rollout.Target
}

type planFile struct {
	Strategy map[string]any `yaml:"strategy"`
	Now      string         `yaml:"now"`
	Targets  []planTarget   `yaml:"targets"`
	// A saved case has a name and its answers, which play no part.
	Name     any `yaml:"name"`
	Want     any `yaml:"want"`
	OCMGives any `yaml:"ocmGives"`
}

type planTarget struct {
	Name       string `yaml:"name"`
	Group      string `yaml:"group"`
	GroupIndex string `yaml:"groupIndex"`
	Status     string `yaml:"status"`
	Since      string `yaml:"since"`
}

// ParsePlan reads {strategy, now, targets} from UTF-8 text.
func ParsePlan(data []byte) (*Plan, error) {
	root, err := document(data)
	if err != nil {
		return nil, err
	}
	var file planFile
	if err := decode(root, &file); err != nil {
		return nil, err
	}
	plan := &Plan{}
	if plan.Strategy, err = rollout.ParseStrategy(file.Strategy); err != nil {
		return nil, fmt.Errorf("strategy.%w", err)
	}
	if plan.Now, err = parseTime(file.Now); err != nil {
		return nil, fmt.Errorf("now: %w", err)
	}
	if file.Targets == nil {
		return nil, errors.New("targets: the list is missing")
	}
	plan.Targets, err = parseTargets(file.Targets)
	return plan, err
}

func parseTargets(entries []planTarget) ([]rollout.Target, error) {
	targets := make([]rollout.Target, len(entries))
	names, groups := make(map[string]bool, len(entries)), map[int]string{}
	for i, entry := range entries {
		t, err := entry.parse()
		group, known := groups[t.GroupIndex]
		switch {
		case err != nil:
		case names[t.Name]:
			err = errors.New("name: an earlier target has the same one")
		case known && group != t.Group:
			err = fmt.Errorf("groupIndex: %d belongs to group %.60q, so group %.60q needs another", t.GroupIndex, group, t.Group)
		}
		if err != nil {
			return nil, fmt.Errorf("target %d (%.60q): %w", i+1, entry.Name, err)
		}
		targets[i], names[t.Name], groups[t.GroupIndex] = t, true, t.Group
	}
	return targets, nil
}

func (entry planTarget) parse() (t rollout.Target, err error) {
	t.Name, t.Group = strings.TrimSpace(entry.Name), strings.TrimSpace(entry.Group)
	if t.Name == "" {
		return t, errors.New("name: it is missing")
	}
	if word := strings.TrimSpace(entry.GroupIndex); word != "" {
		if t.GroupIndex, err = rollout.ParseCount(word); err != nil {
			return t, fmt.Errorf("groupIndex: %w", err)
		}
	}
	if t.Status, err = rollout.ParseStatus(strings.TrimSpace(entry.Status)); err != nil {
		return t, fmt.Errorf("status: %w", err)
	}
	if t.Since, err = parseTime(entry.Since); err != nil {
		return t, fmt.Errorf("since: %w", err)
	}
	return t, nil
}

func parseTime(word string) (time.Time, error) {
	if word = strings.TrimSpace(word); word == "" {
		return time.Time{}, nil
	}
	// RFC 3339 allows a space for the T, and small letters.
	t, err := time.Parse(time.RFC3339, strings.ToUpper(strings.Replace(word, " ", "T", 1)))
	if err != nil {
		return t, fmt.Errorf("%.60q is not a time with a zone, such as 2027-03-09T14:00:00Z", word)
	}
	return t, nil
}
