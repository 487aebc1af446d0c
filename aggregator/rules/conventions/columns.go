package conventions

import (
	"regexp"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// columns are the fields that a CRD's authors print under headings such as Ready and Status.
type columns struct {
	// condition is the type of the condition under such a heading.
	condition string
	states    []stateColumn
}

type stateColumn struct {
	heading *meaning
	path    rule.Path
}

var (
	conditionColumn = regexp.MustCompile(`^\.status\.conditions\[\?\(@\.type ?== ?["']([^"']+)["']\)\]\.status$`)
	fieldColumn     = regexp.MustCompile(`^\.status(\.[\w-]+)+$`)
)

func columnsOf(schema *rule.Schema) (found columns) {
	if schema == nil {
		return found
	}
	for _, column := range schema.Columns {
		heading := meaningOf(column.Name)
		if heading.role != mainState && !vital[heading.joined] {
			continue
		}
		if match := conditionColumn.FindStringSubmatch(column.JSONPath); match != nil {
			if found.condition == "" && meaningOf(match[1]).subject <= done {
				found.condition = match[1]
			}
		} else if fieldColumn.MatchString(column.JSONPath) {
			found.states = append(found.states, stateColumn{heading, strings.Split(column.JSONPath, ".")[1:]})
		}
	}
	return found
}

// printed weighs the fields that the columns name, whatever their keys.
func (r *reading) printed(object map[string]any) {
	for _, column := range r.columns.states {
		last := len(column.path) - 1
		siblings, _ := lookup(object, column.path[:last]...).(map[string]any)
		var counts replicas
		switch value := text(siblings[column.path[last]]); {
		case value == "" || textWords[meaningOf(column.path[last]).last]: // prose is no state
		case counts.noteText(meaningOf("ready"), value):
			r.count(&r.evidence, counts, false)
		case vital[column.heading.joined] && strings.EqualFold(value, "true"), vital[column.heading.joined] && strings.EqualFold(value, "false"):
			r.flag(&r.evidence, column.heading, strings.EqualFold(value, "true"), siblings)
		default:
			r.state(&r.evidence, column.heading, value, siblings)
		}
	}
}
