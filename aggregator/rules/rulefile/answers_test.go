package rulefile_test

import (
	"testing"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/internal/ruletest"
)

// The objects in testdata are written for these tests, and their answers are model-labelled.
func TestShippedRulesGiveTheWantedAnswers(t *testing.T) {
	set, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := ruletest.Run(set, []string{"testdata"}, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	for _, failure := range report.Failures {
		t.Error(failure)
	}
	t.Logf("%d of %d wants hold", report.Held, report.Wants)
}
