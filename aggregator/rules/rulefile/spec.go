package rulefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// form is how a rule reaches its verdict.
type form uint8

const (
	formNone form = iota // it only adds edges and policy
	formAlways
	formSingle
	formMulti
	formFlux
	formCases
)

// spec is one rule as written. Its expressions are filled in by compiled, and
// it is immutable from then on.
type spec struct {
	file        string
	line        int
	name        string
	fingerprint string

	groups, kinds, columns []string
	version                string

	form   form
	single string
	multi  multiMatch
	flux   fluxExprs
	cases  caseList
	policy policySpec

	exprs []*expr
	// paths are those read natively, and not through an expression.
	paths []rule.Path
	// compiled compiles every expression once, and returns all the paths that the rule reads.
	compiled func() ([]rule.Path, error)
}

func (s *spec) fault(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.file, line, fmt.Sprintf(format, args...))
}

// parse reads every document of a file. Rules without a name of their own are called name.
func parse(file, name string, data []byte) ([]*spec, error) {
	r := &reader{file: file, digest: sha256.New(), bangs: findBangs(string(data))}
	var specs []*spec
	readRules := func(n *yaml.Node) {
		r.each(n, func(n *yaml.Node) { specs = append(specs, r.rule(n, name)) })
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for r.err == nil {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, r.syntaxError(data, err)
		}
		switch root := document.Content[0]; {
		case root.ShortTag() == "!!null":
		case hasKey(root, "rules") || hasKey(root, "healthCheckExprs"):
			r.mapping(root, keys{"rules": readRules, "healthCheckExprs": readRules})
		default:
			readRules(root)
		}
	}
	return specs, r.err
}

func hasKey(n *yaml.Node, key string) bool {
	if n.Kind != yaml.MappingNode {
		return false
	}
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Value == key {
			return true
		}
	}
	return false
}

// ruleReader reads the parts of one rule.
type ruleReader struct {
	*reader
	spec *spec
}

func (r *reader) rule(n *yaml.Node, name string) *spec {
	s := &spec{file: r.file, line: n.Line, name: name}
	s.compiled = sync.OnceValues(s.compile)
	r.digest.Reset()
	rr := ruleReader{r, s}
	known := keys{
		"name":       r.string(&s.name),
		"apiVersion": rr.apiVersion,
		"group":      r.names(&s.groups, groupSyntax, "an API group such as example.com or *.example.com"),
		"kind":       r.names(&s.kinds, kindSyntax, "a kind such as Certificate, or *"),
		"column":     r.strings(&s.columns),
		"healthRule": func(n *yaml.Node) {
			if len(r.mapping(n, rr.cartographerKeys(keys{}))) == 0 {
				r.fail(n, "healthRule is empty")
			}
		},
	}
	has := r.mapping(n, rr.policyKeys(rr.caseKeys(rr.fluxKeys(rr.cartographerKeys(known)))))
	switch {
	case has["apiVersion"] == has["group"]:
		r.fail(n, "a rule needs either apiVersion or group")
	case !has["kind"]:
		r.fail(n, "a rule needs a kind")
	case s.form == formFlux && !has["current"]:
		r.fail(n, "inProgress and failed need current")
	case s.form == formCases && !has["cases"]:
		r.fail(n, "the rule needs cases")
	case s.form == formNone && s.policy.empty():
		r.fail(n, "the rule says nothing: give it cases, current, alwaysHealthy, singleConditionType, multiMatch or children")
	}
	rr.checkStates()
	s.fingerprint = hex.EncodeToString(r.digest.Sum([]byte(nil))[:12]) + " " + s.name
	return s
}

var (
	groupSyntax   = regexp.MustCompile(`^(\*|(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*)?$`)
	kindSyntax    = regexp.MustCompile(`^(\*|[A-Za-z][A-Za-z0-9-]*)$`)
	versionSyntax = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
	coreVersion   = regexp.MustCompile(`^v\d`)
)

// names reads one name or a list of them. A misspelt one would match nothing, and say nothing.
func (r *reader) names(into *[]string, syntax *regexp.Regexp, wanted string) func(*yaml.Node) {
	return func(n *yaml.Node) {
		r.strings(into)(n)
		for _, name := range *into {
			if !syntax.MatchString(name) {
				r.fail(n, "%q is not %s", name, wanted)
			}
		}
		if len(*into) > maxNames {
			r.fail(n, "more than %d names", maxNames)
		}
	}
}

const maxNames = 100

func (r ruleReader) apiVersion(n *yaml.Node) {
	text := r.text(n)
	group, version, found := strings.Cut(text, "/")
	if !found {
		group, version = "", text
	}
	if !groupSyntax.MatchString(group) || !versionSyntax.MatchString(version) || !found && !coreVersion.MatchString(version) {
		r.fail(n, "%q is not an apiVersion such as example.com/v1; to leave the version out, write group", text)
	}
	r.spec.groups, r.spec.version = []string{group}, version
}

// inForm wraps the reader of a key that belongs to one form.
func (r ruleReader) inForm(f form, read func(*yaml.Node)) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if r.spec.form != formNone && r.spec.form != f {
			r.fail(n, "a rule takes one of alwaysHealthy, singleConditionType, multiMatch, current (with inProgress and failed) and cases")
		}
		r.spec.form = f
		read(n)
	}
}

// expr reads an expression, to be compiled with the rest of the rule.
func (r ruleReader) expr(into **expr, yields result) func(*yaml.Node) {
	return func(n *yaml.Node) {
		e := &expr{source: r.text(n), line: resolve(n).Line, yields: yields}
		if resolve(n).Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			e.line++
		}
		*into = e
		r.spec.exprs = append(r.spec.exprs, e)
	}
}

func (s *spec) compile() ([]rule.Path, error) {
	paths := slices.Clone(s.paths)
	for _, e := range s.exprs {
		if line, err := e.compile(); err != nil {
			return nil, s.fault(line, "%v", err)
		}
		paths = append(paths, e.paths...)
	}
	return prune(paths), nil
}

// prune drops the paths that lie inside another.
func prune(paths []rule.Path) []rule.Path {
	slices.SortFunc(paths, slices.Compare)
	var kept []rule.Path
	for _, path := range paths {
		if len(kept) == 0 || !within(path, kept[len(kept)-1]) {
			kept = append(kept, path)
		}
	}
	return kept
}

func within(path, outer rule.Path) bool {
	return len(outer) <= len(path) && slices.Equal(outer, path[:len(outer)])
}
