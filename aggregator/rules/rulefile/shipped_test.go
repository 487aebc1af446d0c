package rulefile

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// The shipped files are read lazily and trusted, so they get here the checks that a user's get at load.
func TestShippedFilesPassEveryCheck(t *testing.T) {
	if _, err := Load([]string{"shipped"}); err != nil {
		t.Fatal(err)
	}
}

func TestShippedFilesAreFoundWithoutParsingTheRest(t *testing.T) {
	for _, f := range Shipped().files {
		for _, s := range f.specs() {
			for _, group := range s.groups {
				group = strings.ReplaceAll(group, "*", "some.example")
				if !f.mayMatch(groupPatterns(group)) {
					t.Errorf("%s is not looked at for group %s", s.file, group)
				}
			}
		}
	}

	set := readShipped()
	var parsed []string
	for _, f := range set.files {
		specs := f.specs
		f.specs = func() []*spec {
			parsed = append(parsed, specs()[0].name)
			return specs()
		}
	}
	set.For(health.Kind{GroupKind: health.GroupKind{Group: "apps", Kind: "Deployment"}}, nil, rule.DefaultGraces())
	set.For(health.Kind{GroupKind: health.GroupKind{Group: "keda.sh", Kind: "ScaledJob"}}, nil, rule.DefaultGraces())
	if want := []string{"shipped/crossplane-composites", "shipped/keda"}; !slices.Equal(parsed, want) {
		t.Errorf("parsed %v, want %v", parsed, want)
	}
}
