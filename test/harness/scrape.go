package harness

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Series is one sample of a scrape.
type Series struct {
	Name   string
	Labels map[string]string
	Value  float64
}

// Scrape is all that /metrics returned.
type Scrape []Series

// Scrape reads and parses /metrics.
func (s *Service) Scrape(t testing.TB) Scrape {
	t.Helper()
	text, err := s.Fetch("/metrics")
	Must(t, err)
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	Must(t, err)
	var scrape Scrape
	for _, family := range families {
		samples, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		Must(t, err)
		for _, sample := range samples {
			series := Series{Name: string(sample.Metric[model.MetricNameLabel]), Labels: map[string]string{}, Value: float64(sample.Value)}
			for name, value := range sample.Metric {
				series.Labels[string(name)] = string(value)
			}
			delete(series.Labels, model.MetricNameLabel)
			scrape = append(scrape, series)
		}
	}
	return scrape
}

// Select returns the series of a metric that have all the labels, each written "name=value".
func (s Scrape) Select(metric string, labels ...string) Scrape {
	return slices.DeleteFunc(slices.Clone(s), func(series Series) bool {
		return series.Name != metric || slices.ContainsFunc(labels, func(label string) bool {
			name, value, _ := strings.Cut(label, "=")
			return series.Labels[name] != value
		})
	})
}

// WaitMetric waits until exactly one series matches, as in Select, and has a value.
func (s *Service) WaitMetric(t testing.TB, value float64, metric string, labels ...string) {
	t.Helper()
	Eventually(t, func() error {
		scrape := s.Scrape(t)
		if found := scrape.Select(metric, labels...); len(found) != 1 || found[0].Value != value {
			return fmt.Errorf("want one %s%v of %v among %v", metric, labels, value, scrape.Select(metric))
		}
		return nil
	})
}

// WaitNoMetric waits until no series matches.
func (s *Service) WaitNoMetric(t testing.TB, metric string, labels ...string) {
	t.Helper()
	Eventually(t, func() error {
		if found := s.Scrape(t).Select(metric, labels...); len(found) > 0 {
			return fmt.Errorf("still exported: %v", found)
		}
		return nil
	})
}
