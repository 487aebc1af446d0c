package rulefile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

var (
	conditionsPath = rule.Path{"status", "conditions"}
	observedPath   = rule.Path{"status", "observedGeneration"}
)

// lookup returns nil for a field that is absent at any depth.
func lookup(value any, path rule.Path) any {
	for _, name := range path {
		fields, _ := value.(map[string]any)
		value = fields[name]
	}
	return value
}

// asText is empty for anything but a scalar.
func asText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(value)
	case time.Time:
		return value.Format(time.RFC3339)
	}
	return ""
}

func asInt(value any) (n int64, ok bool) {
	switch value := value.(type) {
	case int64:
		return value, true
	case float64:
		return int64(value), true
	case string:
		n, err := strconv.ParseInt(value, 10, 64)
		if err == nil {
			return n, true
		}
	}
	return 0, false
}

func asTime(value any) health.Time {
	text := asText(value)
	if text == "" {
		return 0
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0
	}
	return health.TimeOf(t)
}

// condition is an entry of a list of conditions. A nil one is absent, and all its parts are empty.
type condition map[string]any

func (c condition) status() string  { return conditionStatus(asText(c["status"])) }
func (c condition) reason() string  { return asText(c["reason"]) }
func (c condition) message() string { return asText(c["message"]) }

func (c condition) since() health.Time {
	if t := asTime(c["lastTransitionTime"]); t != 0 {
		return t
	}
	return asTime(c["lastUpdateTime"])
}

// conditionStatus spells true, false and unknown as Kubernetes does.
func conditionStatus(status string) string {
	for _, word := range [...]string{"True", "False", "Unknown"} {
		if strings.EqualFold(status, word) {
			return word
		}
	}
	return status
}

func sortedValues(fields map[string]any) []any {
	values := make([]any, 0, len(fields))
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		values = append(values, fields[name])
	}
	return values
}
