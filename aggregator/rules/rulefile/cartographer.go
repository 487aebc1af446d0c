package rulefile

import (
	"errors"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/client-go/util/jsonpath" //nolint:depguard // kubectl's JSONPath, which multiMatch is defined by. It knows no cluster.

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// These forms keep Cartographer's semantics where they differ from the rest of
// kubevitals: the first of repeated conditions counts, and generations are ignored.

type multiMatch struct{ healthy, unhealthy matcher }

type matcher struct {
	conditions []conditionMatch
	fields     []fieldMatch
}

type conditionMatch struct{ kind, status string }

type fieldMatch struct {
	key, message *jsonpath.JSONPath
	operator     string
	values       []string
}

func (r ruleReader) cartographerKeys(known keys) keys {
	s := r.spec
	known["alwaysHealthy"] = r.inForm(formAlways, func(n *yaml.Node) {
		if resolve(n).Kind == yaml.MappingNode {
			r.mapping(n, keys{})
		} else if !strings.EqualFold(r.text(n), "true") {
			r.fail(n, "write alwaysHealthy: {}, or leave it out")
		}
	})
	known["singleConditionType"] = r.inForm(formSingle, func(n *yaml.Node) {
		if s.single = r.text(n); s.single == "" {
			r.fail(n, "singleConditionType is empty")
		}
		s.paths = append(s.paths, conditionsPath)
	})
	known["multiMatch"] = r.inForm(formMulti, func(n *yaml.Node) {
		if len(r.mapping(n, keys{"healthy": r.matcher(&s.multi.healthy), "unhealthy": r.matcher(&s.multi.unhealthy)})) < 2 {
			r.fail(n, "multiMatch needs both healthy and unhealthy")
		}
	})
	return known
}

func (r ruleReader) matcher(m *matcher) func(*yaml.Node) {
	return func(n *yaml.Node) {
		r.mapping(n, keys{
			"matchConditions": func(n *yaml.Node) {
				r.each(n, func(n *yaml.Node) { m.conditions = append(m.conditions, r.conditionMatch(n)) })
			},
			"matchFields": func(n *yaml.Node) {
				r.each(n, func(n *yaml.Node) { m.fields = append(m.fields, r.fieldMatch(n)) })
			},
		})
		if len(m.conditions)+len(m.fields) == 0 {
			r.fail(n, "each side of multiMatch needs an entry in matchConditions or matchFields")
		}
	}
}

func (r ruleReader) conditionMatch(n *yaml.Node) (m conditionMatch) {
	r.mapping(n, keys{"type": r.string(&m.kind), "status": func(n *yaml.Node) {
		m.status = r.text(n)
		// Unquoted, true is a boolean that tools write in any letter case.
		if resolve(n).ShortTag() == "!!bool" {
			m.status = conditionStatus(m.status)
		}
	}})
	if m.kind == "" || m.status == "" {
		r.fail(n, "an entry of matchConditions needs type and status")
	}
	r.spec.paths = append(r.spec.paths, conditionsPath)
	return m
}

func (r ruleReader) fieldMatch(n *yaml.Node) (m fieldMatch) {
	has := r.mapping(n, keys{
		"key": func(n *yaml.Node) {
			var err error
			if m.key, err = r.jsonPath(r.text(n)); err != nil {
				r.fail(n, "key is not a JSONPath: %v", err)
			}
		},
		"operator": func(n *yaml.Node) {
			m.operator = oneOf(r.reader, n, map[string]string{"In": "In", "NotIn": "NotIn", "Exists": "Exists", "DoesNotExist": "DoesNotExist"})
		},
		"values": func(n *yaml.Node) {
			r.each(n, func(n *yaml.Node) { m.values = append(m.values, r.text(n)) })
		},
		// A bad messagePath costs the message only.
		"messagePath": func(n *yaml.Node) { m.message, _ = r.jsonPath(r.text(n)) },
	})
	switch {
	case !has["key"] || !has["operator"]:
		r.fail(n, "an entry of matchFields needs key and operator")
	case strings.HasSuffix(m.operator, "In") && len(m.values) == 0:
		r.fail(n, "operator %s needs values", m.operator)
	}
	return m
}

// jsonPath parses one kubectl JSONPath, with braces and leading dot optional, and notes the subtree that it reads.
func (r ruleReader) jsonPath(text string) (*jsonpath.JSONPath, error) {
	if text == "" || len(text) > maxExprLength {
		return nil, errors.New("it is empty or too long")
	}
	text = strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}")
	if !strings.HasPrefix(text, ".") && !strings.HasPrefix(text, "$") {
		text = "." + text
	}
	text = "{" + text + "}"
	parsed, err := jsonpath.Parse("", text)
	if err != nil {
		return nil, err
	}
	steps, ok := parsed.Root.Nodes[0].(*jsonpath.ListNode)
	if !ok || len(parsed.Root.Nodes) > 1 {
		return nil, errors.New("it is a template, not one path")
	}
	if fanOut, err := checkSteps(steps); err != nil {
		return nil, err
	} else if fanOut > 1 {
		return nil, errors.New("it may hold only one union or recursive descent")
	}
	var path rule.Path
	for _, step := range steps.Nodes {
		field, ok := step.(*jsonpath.FieldNode)
		if !ok || field.Value == "" {
			break
		}
		path = append(path, field.Value)
	}
	r.spec.paths = append(r.spec.paths, path)
	compiled := jsonpath.New("").AllowMissingKeys(true)
	return compiled, compiled.Parse(text)
}

// checkSteps refuses range and end, which make a JSONPath stateful, and counts
// the steps that multiply its work.
func checkSteps(lists ...*jsonpath.ListNode) (fanOut int, err error) {
	for _, list := range lists {
		for _, step := range list.Nodes {
			var inner []*jsonpath.ListNode
			switch step := step.(type) {
			case *jsonpath.IdentifierNode:
				return 0, errors.New("unexpected word " + step.Name)
			case *jsonpath.RecursiveNode:
				fanOut++
			case *jsonpath.UnionNode:
				fanOut++
				inner = step.Nodes
			case *jsonpath.FilterNode:
				inner = []*jsonpath.ListNode{step.Left, step.Right}
			case *jsonpath.ListNode:
				inner = []*jsonpath.ListNode{step}
			}
			more, err := checkSteps(inner...)
			if err != nil {
				return 0, err
			}
			fanOut += more
		}
	}
	return fanOut, nil
}

// strictConditions is empty unless every entry would decode as a metav1.Condition.
func strictConditions(object *rule.Object) []any {
	list, _ := lookup(object.Fields, conditionsPath).([]any)
	for _, entry := range list {
		fields, ok := entry.(map[string]any)
		if !ok && entry != nil {
			return nil
		}
		for name, value := range fields {
			if value != nil && !decodable(name, value) {
				return nil
			}
		}
	}
	return list
}

func decodable(field string, value any) bool {
	text, isText := value.(string)
	switch field {
	case "type", "status", "reason", "message":
		return isText
	case "lastTransitionTime":
		_, err := time.Parse(time.RFC3339, text)
		return err == nil
	case "observedGeneration":
		_, isInt := value.(int64)
		return isInt
	}
	return true
}

func firstCondition(list []any, kind string) condition {
	for _, entry := range list {
		if fields, _ := entry.(map[string]any); fields["type"] == kind {
			return fields
		}
	}
	return nil
}

func judgeSingle(kind string, object *rule.Object) rule.Finding {
	c := firstCondition(strictConditions(object), kind)
	phase := health.Unknown
	switch c["status"] {
	case "True":
		phase = health.Running
	case "False":
		phase = health.Degraded
	}
	return rule.Is(phase, kind+"Condition", c.message()).From(c.since())
}

func (m *multiMatch) judge(object *rule.Object) rule.Finding {
	conditions := strictConditions(object)
	if first, matched := m.unhealthy.match(object, conditions); matched > 0 {
		first.Phase = health.Degraded
		return first
	}
	if first, matched := m.healthy.match(object, conditions); matched == len(m.healthy.conditions)+len(m.healthy.fields) {
		first.Phase = health.Running
		return first
	}
	return rule.Is(health.Unknown, "NoMatchesFulfilled", "")
}

// match counts the entries that match, and gives the words of the first.
func (m *matcher) match(object *rule.Object, conditions []any) (first rule.Finding, matched int) {
	for _, wanted := range m.conditions {
		if c := firstCondition(conditions, wanted.kind); c["status"] == wanted.status {
			if matched++; matched == 1 {
				first.Reason, first.Message, first.Since = "MatchedCondition", c.message(), c.since()
			}
		}
	}
	for _, field := range m.fields {
		if field.matches(object) {
			if matched++; matched == 1 {
				first.Reason = "MatchedField"
				if message, count := find(field.message, object); count == 1 {
					first.Message = asText(message)
				}
			}
		}
	}
	return first, matched
}

func (m *fieldMatch) matches(object *rule.Object) bool {
	value, count := find(m.key, object)
	if count != 1 {
		return count == 0 && m.operator == "DoesNotExist"
	}
	text, isText := value.(string)
	listed := isText && slices.Contains(m.values, text)
	switch m.operator {
	case "In":
		return listed
	case "NotIn":
		return !listed
	case "Exists":
		return value != nil
	default:
		return value == nil
	}
}

// find returns how many results a path has, or -1 for an error, and the result if there is just one.
func find(path *jsonpath.JSONPath, object *rule.Object) (value any, count int) {
	if path == nil {
		return nil, -1
	}
	results, err := path.FindResults(object.Fields)
	if err != nil || len(results) != 1 {
		return nil, -1
	}
	if len(results[0]) == 1 && results[0][0].IsValid() {
		value = results[0][0].Interface()
	}
	return value, len(results[0])
}
