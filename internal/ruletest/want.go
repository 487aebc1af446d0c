package ruletest

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// want is one "# want:" line.
type want struct {
	line   int
	now    time.Time
	object string
	fields []field
}

type field struct{ name, value string }

var (
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n") // as YAML reads them
	directive  = regexp.MustCompile(`(?i)^\s*#\s*(want|now)\s*:(.*)`)
	objectName = regexp.MustCompile(`^[^/\s=]+/([^/\s=]*/)?[^/\s=]+`)
	fieldValue = regexp.MustCompile(`^\s+(\w+)=(?:"([^"]*)"|([^\s"]*))`)
)

// parseWants starts its error with the number of the line.
func parseWants(text string, now time.Time) ([]want, error) {
	var wants []want
	number := 0
	for line := range strings.Lines(lineEnds.Replace(text)) {
		number++
		match := directive.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		var err error
		if rest := strings.TrimSpace(match[2]); strings.EqualFold(match[1], "want") {
			w := want{line: number, now: now}
			err = w.parse(rest)
			wants = append(wants, w)
		} else if now, err = time.Parse(time.RFC3339, rest); err != nil {
			err = fmt.Errorf("%.40q is not a time such as 2026-06-01T12:00:00Z", rest)
		}
		if err != nil {
			return nil, fmt.Errorf("%d: %w", number, err)
		}
	}
	return wants, nil
}

func (w *want) parse(text string) error {
	w.object = objectName.FindString(text)
	if w.object == "" || w.object == text {
		return errors.New("write a want as Kind/name or Kind/namespace/name, then fields such as phase=Running")
	}
	for rest := text[len(w.object):]; rest != ""; {
		match := fieldValue.FindStringSubmatch(rest)
		if match == nil {
			return fmt.Errorf("expected field=value or field=\"some words\" at %.40q", strings.TrimSpace(rest))
		}
		if checks[match[1]] == nil {
			return fmt.Errorf("unknown field %.40q; the fields are %s", match[1], strings.Join(slices.Sorted(maps.Keys(checks)), ", "))
		}
		w.fields = append(w.fields, field{match[1], match[2] + match[3]})
		rest = rest[len(match[0]):]
	}
	return nil
}
