package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/kubevitals/kubevitals/internal/textfile"
)

// maxGrowth bounds how many times its own size a document may become through aliases.
const maxGrowth = 100

var (
	errTooDeep  = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	errAliases  = fmt.Errorf("aliases expand the document past the limit of %d times its size, or %d MiB", maxGrowth, 2*MaxSize>>20)
	parserError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
)

// toJSON converts YAML. Documents and their items keep their line numbers, which
// is why it works from the parser's tree.
func toJSON(text []byte) (json []byte, errLine int, err error) {
	c := converter{out: make([]byte, 0, len(text)), line: 1, budget: min(maxGrowth*len(text), 2*MaxSize)}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return c.out, 0, nil
		} else if err != nil {
			errLine, err = explain(err, text)
			return nil, errLine, err
		}
		if c.node(document.Content[0], anywhere, 0); c.err != nil {
			return nil, c.errLine, c.err
		}
		c.out = append(c.out, ' ')
	}
}

// explain takes the line out of a parser's error, as it counts from the start of the piece.
func explain(err error, text []byte) (int, error) {
	parts := parserError.FindStringSubmatch(err.Error())
	if parts == nil {
		return 1, err
	}
	line, _ := strconv.Atoi(parts[1])
	if strings.Contains(parts[2], "max depth") {
		return max(line, 1), errTooDeep
	}
	return max(line, 1), errors.New("invalid YAML: " + parts[2] + textfile.YAMLHint(text, line))
}

// role is what Kubernetes expects of a value. People leave out the quotes around
// strings that look like something else, and the role puts them back.
type role uint8

const (
	anywhere role = iota
	metadata
	// texts is a string, or a collection of strings.
	texts
	conditionStatus
)

type converter struct {
	out []byte
	// line is the one that out has reached.
	line int
	// budget is spent on every node visited, so that aliases cannot multiply the work.
	budget  int
	err     error
	errLine int
}

func (c *converter) fail(n *yaml.Node, err error) {
	if c.err == nil {
		c.err, c.errLine = err, n.Line
	}
}

// visit pays for a node, and returns what it stands for, or nil after an error.
func (c *converter) visit(n *yaml.Node, depth int) *yaml.Node {
	target := n
	if n.Kind == yaml.AliasNode {
		target = n.Alias
	}
	if c.budget -= len(target.Value) + 2; c.budget < 0 {
		c.fail(n, errAliases)
	} else if depth > MaxDepth {
		c.fail(n, errTooDeep)
	}
	if c.err != nil {
		return nil
	}
	return target
}

func (c *converter) node(n *yaml.Node, as role, depth int) {
	for ; depth <= 2 && c.line < n.Line; c.line++ {
		c.out = append(c.out, '\n')
	}
	switch n = c.visit(n, depth); {
	case n == nil:
	case n.Kind == yaml.MappingNode:
		c.mapping(n, as, depth)
	case n.Kind == yaml.SequenceNode:
		c.out = append(c.out, '[')
		for _, item := range n.Content {
			c.node(item, as, depth+1)
			c.out = append(c.out, ',')
		}
		c.out = append(bytes.TrimSuffix(c.out, []byte{','}), ']')
	default:
		c.scalar(n, as)
	}
}

func (c *converter) mapping(n *yaml.Node, as role, depth int) {
	c.out = append(c.out, '{')
	c.entries(n, as, depth, false, map[string]*yaml.Node{})
	c.out = closeObject(c.out)
}

// entries writes the entries of n whose keys are not in written: its own, and
// then those that it merges in with <<.
func (c *converter) entries(n *yaml.Node, as role, depth int, merged bool, written map[string]*yaml.Node) {
	var merges []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := c.visit(n.Content[i], depth), n.Content[i+1]
		if key == nil {
			return
		}
		switch earlier := written[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			c.fail(key, errors.New("a key is not a string; is this a template that was never rendered?"))
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merges = append(merges, value.Content...)
		case key.Tag == "!!merge":
			merges = append(merges, value)
		case earlier == nil:
			written[key.Value] = value
			c.out = append(appendString(c.out, key.Value), ':')
			c.node(value, roleOf(key.Value, as), depth+1)
			c.out = append(c.out, ',')
		case merged:
		case depth == 0:
			c.fail(key, fmt.Errorf("%q appears twice; is a --- missing between two documents?", key.Value))
		case value.Kind != yaml.ScalarNode || earlier.Kind != yaml.ScalarNode || value.Value != earlier.Value:
			c.fail(key, fmt.Errorf("%q appears twice in one mapping", key.Value))
		}
	}
	for _, merge := range merges {
		if source := c.visit(merge, depth+1); source != nil && source.Kind == yaml.MappingNode {
			c.entries(source, as, depth+1, true, written)
		} else {
			c.fail(merge, errors.New("<< needs a mapping or a list of mappings"))
		}
	}
}

func roleOf(key string, parent role) role {
	if parent == texts {
		return texts
	}
	switch key {
	case "metadata":
		return metadata
	case "status":
		return conditionStatus
	case "name", "generateName", "namespace", "uid", "resourceVersion", "labels", "annotations":
		if parent == metadata {
			return texts
		}
	case "ownerReferences":
		return parent
	}
	return anywhere
}

// booleans are those of YAML 1.1, which kubectl reads.
var booleans = map[string]bool{
	"true": true, "True": true, "TRUE": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"false": false, "False": false, "FALSE": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

func (c *converter) scalar(n *yaml.Node, as role) {
	truth, isBoolean := booleans[n.Value]
	isBoolean = isBoolean && (n.Style == 0 || n.Tag == "!!bool")
	switch {
	case n.Tag == "!!null":
		c.out = append(c.out, "null"...)
	case as == texts:
		c.out = appendString(c.out, n.Value)
	case isBoolean && as == conditionStatus && truth:
		c.out = append(c.out, `"True"`...)
	case isBoolean && as == conditionStatus:
		c.out = append(c.out, `"False"`...)
	case isBoolean:
		c.out = strconv.AppendBool(c.out, truth)
	case n.Tag == "!!int" || n.Tag == "!!float":
		c.number(n)
	case n.Style == 0 || n.Tag == "!!timestamp":
		c.out = appendString(c.out, normalTime(n.Value))
	default:
		c.out = appendString(c.out, n.Value)
	}
}

func (c *converter) number(n *yaml.Node) {
	var number float64
	if integer, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
		c.out = strconv.AppendInt(c.out, integer, 10)
	} else if n.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
		c.out = strconv.AppendFloat(c.out, number, 'f', -1, 64)
	} else {
		c.out = appendString(c.out, n.Value)
	}
}

// normalTime rewrites a YAML timestamp with spaces in it, as Python and Ruby save one, in RFC 3339.
func normalTime(text string) string {
	if len(text) >= len(time.DateTime) && text[4] == '-' && text[10] == ' ' {
		for _, zone := range []string{"Z07:00", " Z07:00", ""} {
			if t, err := time.Parse(time.DateTime+zone, text); err == nil {
				return t.Format(time.RFC3339Nano)
			}
		}
	}
	return text
}
