package rulefile

import (
	"fmt"
	"hash"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/kubevitals/kubevitals/internal/textfile"
)

// reader walks YAML nodes strictly. It keeps the first fault and reads nothing after it.
type reader struct {
	file string
	err  error
	// bangs holds the line and column of each ! that starts a word. YAML takes one
	// that starts a value for a tag, and drops a lone one without a trace, which
	// would turn a negation into its opposite.
	bangs map[[2]int]bool
	// digest takes in every value of the present rule, so comments and layout do not change it.
	digest hash.Hash
	nodes  int
	bytes  int
	depth  int
}

// keys maps each key that a mapping may have to what reads its value.
type keys map[string]func(*yaml.Node)

const maxYAMLDepth = 32

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s:%d: %s", r.file, n.Line, fmt.Sprintf(format, args...))
	}
}

var yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// syntaxError puts the YAML library's error in the form of all others. It omits line 1.
func (r *reader) syntaxError(text []byte, err error) error {
	line := 1
	if match := yamlLine.FindStringSubmatch(err.Error()); match != nil && match[1] != "" {
		line, _ = strconv.Atoi(match[1])
	}
	reason := yamlLine.ReplaceAllString(err.Error(), "")
	for at := range r.bangs {
		if at[0] == line {
			return fmt.Errorf("%s:%d: %s; %s", r.file, line, reason, bangAdvice)
		}
	}
	return fmt.Errorf("%s:%d: %s%s", r.file, line, reason, textfile.YAMLHint(text, line))
}

const bangAdvice = "YAML reads a leading ! as a tag, so put such a value in quotes"

func findBangs(text string) map[[2]int]bool {
	bangs := map[[2]int]bool{}
	line, column, previous := 1, 0, ' '
	for i, c := range text {
		switch column++; {
		case c == '\n' || c == '\r' && !strings.HasPrefix(text[i:], "\r\n"):
			line, column = line+1, 0
		case c == '!' && unicode.IsSpace(previous) && !strings.HasPrefix(text[i:], "!=") && !strings.HasPrefix(text[i:], "!!str "):
			bangs[[2]int{line, column}] = true
		}
		previous = c
	}
	return bangs
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// enter counts n against the limits, and returns nil unless it is of the wanted kind.
func (r *reader) enter(at *yaml.Node, kind yaml.Kind, wanted string) *yaml.Node {
	n := resolve(at)
	r.nodes++
	r.bytes += len(n.Value)
	switch {
	case r.nodes > maxFileNodes || r.bytes > maxFileBytes:
		r.fail(at, "with its aliases expanded, the file is over the limit of %d values or %d bytes", maxFileNodes, maxFileBytes)
	case r.depth > maxYAMLDepth:
		r.fail(at, "nested more than %d deep", maxYAMLDepth)
	case !strings.HasPrefix(n.ShortTag(), "!!") || r.bangs[[2]int{n.Line, n.Column}]:
		r.fail(n, bangAdvice)
	case n.Kind != kind || n.ShortTag() == "!!null":
		r.fail(at, "expected %s", wanted)
	}
	if r.err != nil {
		return nil
	}
	r.digest.Write(fmt.Appendf(nil, "%d %d %q", len(n.Content), n.Kind, n.Value))
	return n
}

// pairs visits a mapping's entries, then those that it merges in with << and does not override.
func (r *reader) pairs(n *yaml.Node, visit func(key, value *yaml.Node)) {
	r.merge(n, map[string]bool{}, visit)
}

func (r *reader) merge(n *yaml.Node, taken map[string]bool, visit func(key, value *yaml.Node)) {
	if n = r.enter(n, yaml.MappingNode, "a mapping of keys to values"); n == nil {
		return
	}
	r.depth++
	defer func() { r.depth-- }()
	own := map[string]*yaml.Node{}
	for pair := range slices.Chunk(n.Content, 2) {
		name := r.text(pair[0])
		if own[name] != nil {
			r.fail(pair[0], "%q is given twice", name)
		}
		if r.err != nil {
			return
		}
		own[name] = pair[1]
		if name != "<<" && !taken[name] {
			taken[name] = true
			visit(resolve(pair[0]), pair[1])
		}
	}
	if merged := own["<<"]; merged != nil {
		r.each(merged, func(n *yaml.Node) { r.merge(n, taken, visit) })
	}
}

// mapping reads a mapping whose keys must all be known, and returns those that it has.
func (r *reader) mapping(n *yaml.Node, known keys) map[string]bool {
	has := map[string]bool{}
	r.pairs(n, func(key, value *yaml.Node) {
		if read := known[key.Value]; read != nil {
			has[key.Value] = true
			read(value)
			return
		}
		r.fail(key, "unknown key %q; the keys here are %s", key.Value, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
	})
	return has
}

// each visits the items of a list. A lone value is a list of one, and a list
// within the list, such as an alias of shared cases, is spliced in.
func (r *reader) each(n *yaml.Node, visit func(*yaml.Node)) {
	if resolve(n).Kind != yaml.SequenceNode {
		visit(n)
		return
	}
	if n = r.enter(n, yaml.SequenceNode, "a list"); n == nil {
		return
	}
	r.depth++
	for _, item := range n.Content {
		if r.err == nil {
			r.each(item, visit)
		}
	}
	r.depth--
}

func (r *reader) text(n *yaml.Node) string {
	if n = r.enter(n, yaml.ScalarNode, "a single value"); n == nil {
		return ""
	}
	return n.Value
}

func (r *reader) string(into *string) func(*yaml.Node) {
	return func(n *yaml.Node) { *into = r.text(n) }
}

func (r *reader) strings(into *[]string) func(*yaml.Node) {
	return func(n *yaml.Node) {
		r.each(n, func(n *yaml.Node) { *into = append(*into, r.text(n)) })
		if len(*into) == 0 {
			r.fail(n, "the list is empty")
		}
	}
}

func (r *reader) bool(into *bool) func(*yaml.Node) {
	return func(n *yaml.Node) {
		*into = oneOf(r, n, map[string]bool{"true": true, "false": false, "yes": true, "no": false})
	}
}

func (r *reader) duration(n *yaml.Node) time.Duration {
	text := r.text(n)
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		r.fail(n, "%q is not a positive duration such as 90s, 5m or 2h", text)
	}
	return d
}

// oneOf reads a word from a closed set, in any letter case.
func oneOf[T any](r *reader, n *yaml.Node, words map[string]T) (value T) {
	text := r.text(n)
	for word, meaning := range words {
		if strings.EqualFold(word, text) {
			return meaning
		}
	}
	r.fail(n, "%q is not one of %s", text, strings.Join(slices.Sorted(maps.Keys(words)), ", "))
	return value
}
