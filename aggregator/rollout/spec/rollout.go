package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevitals/kubevitals/aggregator/rollout"
)

// MaxEntries is the most entries that any list of a Rollout may have.
const MaxEntries = 1000

// Rollout describes a live rollout: an entry of the config file's `rollouts`,
// or the file of `kubevitals rollout watch`. RolloutSpec in the API has the same fields.
type Rollout struct {
	Name     string         `yaml:"name"`
	Strategy map[string]any `yaml:"strategy"`
	Filter   Filter         `yaml:"filter"`
	Revision Revision       `yaml:"revision"`
	// GroupLabel's value is a target's group, unless GroupByCluster makes it the cluster.
	GroupLabel     string `yaml:"groupLabel"`
	GroupByCluster bool   `yaml:"groupByCluster"`
	// Groups go in this order, before any others.
	Groups []string  `yaml:"groups"`
	Expect []Pattern `yaml:"expect"`
	Skip   []Pattern `yaml:"skip"`
}

// Filter selects the targets.
type Filter struct {
	Clusters      []string `yaml:"clusters"`
	Namespaces    []string `yaml:"namespaces"`
	Kinds         []string `yaml:"kinds"`
	Names         []string `yaml:"names"`
	LabelSelector string   `yaml:"labelSelector"`
	// All selects among all objects, not only top owners.
	All bool `yaml:"all"`
}

// Revision is the value that a label or an annotation has on a target that was given the change.
type Revision struct {
	Label      string `yaml:"label"`
	Annotation string `yaml:"annotation"`
	Value      string `yaml:"value"`
}

// Pattern matches the targets that agree with every field that is set.
type Pattern struct {
	Cluster   string `yaml:"cluster"`
	Namespace string `yaml:"namespace"`
	Name      string `yaml:"name"`
	Group     string `yaml:"group"`
}

// UnmarshalYAML refuses unknown fields, however the enclosing file is decoded.
func (r *Rollout) UnmarshalYAML(node *yaml.Node) error {
	type plain Rollout
	return decode(node, (*plain)(r))
}

// ParseRollout reads one rollout from UTF-8 text. It does not Check it.
func ParseRollout(data []byte) (*Rollout, error) {
	root, err := document(data)
	if err != nil {
		return nil, err
	}
	r := &Rollout{}
	return r, r.UnmarshalYAML(root)
}

// CheckNamed checks the rollouts of a config file.
func CheckNamed(rollouts []Rollout) error {
	for i, r := range rollouts {
		if r.Name == "" {
			return fmt.Errorf("rollout %d has no name", i+1)
		}
		if slices.ContainsFunc(rollouts[:i], func(earlier Rollout) bool { return earlier.Name == r.Name }) {
			return fmt.Errorf("two rollouts are named %q", r.Name)
		}
		if _, err := r.Check(); err != nil {
			return fmt.Errorf("rollout %q: %w", r.Name, err)
		}
	}
	return nil
}

// Check returns the rollout's strategy, or an error that names the first bad field.
func (r *Rollout) Check() (rollout.Strategy, error) {
	strategy, err := rollout.ParseStrategy(r.Strategy)
	if err != nil {
		return strategy, fmt.Errorf("strategy.%w", err)
	}
	for _, err := range []error{
		r.Filter.check(), r.Revision.check(), checkList("groups", r.Groups), checkList("expect", r.Expect), checkList("skip", r.Skip),
	} {
		if err != nil {
			return strategy, err
		}
	}
	return strategy, r.checkGroups(&strategy)
}

func (f *Filter) check() error {
	// Without kinds, nobody could tell whether a kind that cannot be watched hides a target.
	if len(f.Kinds) == 0 {
		return errors.New("filter.kinds: name the kinds of the targets, such as Deployment")
	}
	if _, err := labels.Parse(f.LabelSelector); err != nil {
		return fmt.Errorf("filter.labelSelector: %w", err)
	}
	return errors.Join(checkList("filter.clusters", f.Clusters), checkList("filter.namespaces", f.Namespaces),
		checkList("filter.kinds", f.Kinds), checkList("filter.names", f.Names))
}

func (r Revision) check() error {
	switch {
	case (r.Label == "") == (r.Annotation == ""):
		return errors.New("revision: set either label or annotation, to the key that holds the revision")
	case r.Value == "":
		return errors.New("revision.value: it is missing")
	case r.Label == "":
		return checkKey("revision.annotation", strings.ToLower(r.Annotation))
	case len(content.IsLabelValue(r.Value)) > 0:
		return fmt.Errorf("revision.value: no label can have the value %.80q", r.Value)
	default:
		return checkKey("revision.label", r.Label)
	}
}

func (r *Rollout) checkGroups(strategy *rollout.Strategy) error {
	hasGroup := func(p Pattern) bool { return p.Group != "" }
	switch {
	case r.GroupLabel != "" && r.GroupByCluster:
		return errors.New("groupLabel: set either this or groupByCluster")
	case r.GroupLabel != "":
		if err := checkKey("groupLabel", r.GroupLabel); err != nil {
			return err
		}
	case r.GroupByCluster:
	case strategy.Type == rollout.ProgressivePerGroup || len(strategy.Mandatory)+len(r.Groups) > 0 ||
		slices.ContainsFunc(r.Expect, hasGroup) || slices.ContainsFunc(r.Skip, hasGroup):
		return errors.New("groupLabel: the rollout speaks of groups, so set this or groupByCluster")
	}
	for i, group := range r.Groups {
		if slices.Contains(r.Groups[:i], group) {
			return fmt.Errorf("groups: %.60q is listed twice", group)
		}
	}
	for _, ref := range strategy.Mandatory {
		// An index among the groups that happen to exist would move when one is missing.
		if ref.Name == "" && ref.Index >= len(r.Groups) {
			return fmt.Errorf("groups: list the groups in order, so that the mandatory groupIndex %d names one", ref.Index)
		}
	}
	return nil
}

func checkKey(field, key string) error {
	if len(content.IsLabelKey(key)) > 0 {
		return fmt.Errorf("%s: %.80q is not a key such as app.kubernetes.io/version", field, key)
	}
	return nil
}

func checkList[T comparable](field string, entries []T) error {
	var empty T
	switch {
	case len(entries) > MaxEntries:
		return fmt.Errorf("%s: has %d entries, and the limit is %d", field, len(entries), MaxEntries)
	case slices.Contains(entries, empty):
		return fmt.Errorf("%s: has an empty entry", field)
	}
	return nil
}
