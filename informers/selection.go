package informers

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// noise is what is left out unless it is asked for: kinds that change all the
// time, exist in great numbers or mirror another kind, and say nothing of
// health. It maps a group to its resources; nil is all of them.
var noise = map[string][]string{
	"":                                      {"events", "endpoints", "componentstatuses"},
	"apps":                                  {"controllerrevisions"},
	"coordination.k8s.io":                   nil,
	"discovery.k8s.io":                      nil,
	"events.k8s.io":                         nil,
	"networking.k8s.io":                     {"ipaddresses"},
	"resource.k8s.io":                       {"resourceslices"},
	"storage.k8s.io":                        {"csistoragecapacities"},
	"metrics.k8s.io":                        nil,
	"custom.metrics.k8s.io":                 nil,
	"external.metrics.k8s.io":               nil,
	"autoscaling.k8s.io":                    {"verticalpodautoscalercheckpoints"},
	"wgpolicyk8s.io":                        nil,
	"openreports.io":                        nil,
	"reports.kyverno.io":                    nil,
	"kyverno.io":                            {"admissionreports", "clusteradmissionreports", "backgroundscanreports", "clusterbackgroundscanreports", "updaterequests"},
	"aquasecurity.github.io":                nil,
	"spdx.softwarecomposition.kubescape.io": nil,
	"cilium.io":                             {"ciliumendpoints", "ciliumendpointslices", "ciliumidentities"},
	"crd.projectcalico.org":                 {"ipamblocks", "ipamhandles", "blockaffinities"},
	"projectcalico.org":                     nil, // an aggregated view of crd.projectcalico.org
	"authorization.openshift.io":            {"roles", "rolebindings", "clusterroles", "clusterrolebindings"},
	"image.openshift.io":                    {"images"},
	"oauth.openshift.io":                    nil,
	"project.openshift.io":                  nil, // Namespaces again, under the same UIDs
	"packages.operators.coreos.com":         nil,
}

// IsNoise reports whether a resource is left out unless it is included by name.
func IsNoise(group, resource string) bool {
	resources, listed := noise[group]
	return listed && (resources == nil || slices.Contains(resources, resource))
}

func isSecret(kind health.Kind) bool { return kind.Group == "" && kind.Resource == "secrets" }

// Selection decides which kinds are watched. The zero value picks every kind
// but Secrets and noise.
type Selection struct{ include, exclude []pattern }

// NewSelection reads lists of kinds. An entry is a kind, plural or short name
// in any case, optionally followed by its group ("Deployment",
// "deployments.apps"); or "*.GROUP"; or "*" for all that is watched by default.
// If include has entries, only what they match is watched. Exclude wins.
func NewSelection(include, exclude []string) (Selection, error) {
	in, err := parsePatterns("include", include)
	if err != nil {
		return Selection{}, err
	}
	out, err := parsePatterns("exclude", exclude)
	return Selection{include: in, exclude: out}, err
}

// Watches reports whether the kind is picked. Secrets never are.
func (s Selection) Watches(kind health.Kind) bool {
	if isSecret(kind) || slices.ContainsFunc(s.exclude, func(p pattern) bool { return p.matches(kind) }) {
		return false
	}
	if IsNoise(kind.Group, kind.Resource) {
		// A group that is noise as a whole is asked for by naming the group.
		return s.names(kind) || noise[kind.Group] == nil && slices.ContainsFunc(s.include, func(p pattern) bool { return p.group != "" && p.matches(kind) })
	}
	return len(s.include) == 0 || slices.ContainsFunc(s.include, func(p pattern) bool { return p.matches(kind) })
}

// names reports whether the kind is included by its own name.
func (s Selection) names(kind health.Kind) bool {
	return slices.ContainsFunc(s.include, func(p pattern) bool { return p.name != "*" && p.matches(kind) })
}

// mayWatch reports whether a group whose kinds are not known could hold one that is picked.
func (s Selection) mayWatch(group string) bool {
	whole := func(p pattern) bool { return p.name == "*" && (p.group == "" || p.group == group) }
	if slices.ContainsFunc(s.exclude, whole) {
		return false
	}
	if IsNoise(group, "") {
		return slices.ContainsFunc(s.include, func(p pattern) bool { return p.group == group })
	}
	return len(s.include) == 0 || slices.ContainsFunc(s.include, func(p pattern) bool { return p.group == "" || p.group == group })
}

// unmatched returns the patterns that pick none of the kinds.
func unmatched(patterns []pattern, kinds []health.Kind) []pattern {
	return slices.DeleteFunc(slices.Clone(patterns), func(p pattern) bool {
		return slices.ContainsFunc(kinds, p.matches)
	})
}

// A pattern with no group matches in every group.
type pattern struct{ name, group string }

var patternSyntax = regexp.MustCompile(`^(\*|[A-Za-z][-A-Za-z0-9]*)(\.[-A-Za-z0-9]+)*$`)

func parsePatterns(list string, entries []string) ([]pattern, error) {
	var patterns []pattern
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if !patternSyntax.MatchString(entry) {
			return nil, fmt.Errorf(`kinds.%s: %q is not a kind: write "Deployment", "deployments.apps" or "*.apps"`, list, entry)
		}
		name, group, _ := strings.Cut(entry, ".")
		patterns = append(patterns, pattern{name: name, group: strings.ToLower(group)})
	}
	return patterns, nil
}

func (p pattern) matches(kind health.Kind) bool {
	if p.name == "*" {
		return p.group == "" || p.group == kind.Group
	}
	return kind.Is(p.String())
}

func (p pattern) String() string { return health.GroupKind{Group: p.group, Kind: p.name}.String() }
