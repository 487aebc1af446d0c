package rulefile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/checker"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/parser"

	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// result is what an expression must give.
type result uint8

const (
	yieldsBool result = iota
	// yieldsFluxBool is not type-checked, and every top-level field is a variable, as in Flux.
	yieldsFluxBool
	yieldsText
	yieldsAny
)

// expr is one CEL expression.
type expr struct {
	source string
	line   int
	yields result

	// field is set, and program is not, for a plain path that may be absent.
	field       rule.Path
	program     cel.Program
	paths       []rule.Path
	readsStatus bool
}

// variables are the names that a checked expression may use; self is the whole object.
var variables = []string{"apiVersion", "kind", "metadata", "spec", "status", "self"}

// toolchain drives the parser and the checker itself, because cel.Env cannot be
// told to use the Pratt parser, which needs no warming up.
type toolchain struct {
	env       *cel.Env
	functions map[string]*decls.FunctionDecl
	parser    *parser.Parser
	// mu guards checker, whose scopes change as it checks.
	mu      sync.Mutex
	checker *checker.Env
}

var tools = sync.OnceValue(func() *toolchain {
	env := must(cel.NewEnv(append(helperDeclarations(),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.DefaultUTCTimeZone(true),
		cel.RegexProgramSizeLimit(maxRegexSize), ext.Strings(), ext.Sets(), ext.Encoders())...))
	t := &toolchain{env: env, functions: env.Functions()}
	t.parser = must(parser.NewParser(parser.Macros(env.Macros()...), parser.EnablePrattParser(true),
		parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true), parser.EnableHiddenAccumulatorName(true),
		parser.MaxRecursionDepth(maxExprDepth), parser.ExpressionSizeCodePointLimit(maxExprLength)))
	t.checker = must(checker.NewEnv(env.Container, env.CELTypeProvider(), checker.CrossTypeNumericComparisons(true)))
	idents := env.Variables()
	for _, name := range variables {
		idents = append(idents, decls.NewVariable(name, types.DynType))
	}
	t.checker = must(t.checker, t.checker.AddIdents(idents...))
	t.checker = must(t.checker, t.checker.AddFunctions(slices.Collect(maps.Values(t.functions))...))
	return t
})

const maxRegexSize = 1000

// compile returns the line of the file that an error is on.
func (e *expr) compile() (line int, err error) {
	t := tools()
	source := common.NewTextSource(e.source)
	tree, faults := t.parser.Parse(source)
	if len(faults.GetErrors()) == 0 {
		if err := e.walk(tree.Expr(), nil); err != nil {
			return e.line, err
		}
		if e.yields != yieldsFluxBool {
			t.mu.Lock()
			tree, faults = checker.Check(tree, source, t.checker)
			t.mu.Unlock()
		}
	}
	if all := faults.GetErrors(); len(all) > 0 {
		message := strings.TrimSuffix(all[0].Message, " (in container '')")
		return e.line + max(all[0].Location.Line()-1, 0), fmt.Errorf("%s, in %.80q", message, e.source)
	}
	if err := e.checkType(tree); err != nil {
		return e.line, err
	}
	e.readsStatus = slices.ContainsFunc(e.paths, func(p rule.Path) bool { return len(p) == 0 || p[0] == "status" })
	if root, path := fieldChain(tree.Expr()); e.yields >= yieldsText && root.Kind() == ast.IdentKind && len(path) > 0 && len(e.paths) == 1 {
		e.field = e.paths[0]
		return 0, nil
	}
	e.program, err = t.env.PlanProgram(tree, cel.EvalOptions(cel.OptOptimize),
		cel.CustomDecoratorV2(planHelper), cel.CustomDecoratorV2(t.planPrepaid))
	return e.line, err
}

func (e *expr) checkType(tree *ast.AST) error {
	got := tree.GetType(tree.Expr().ID())
	switch kind := got.Kind(); {
	case kind == types.DynKind:
	case e.yields == yieldsBool && kind != types.BoolKind:
		return fmt.Errorf("%.80q gives %s, not true or false", e.source, got)
	case e.yields == yieldsText && (kind == types.ListKind || kind == types.MapKind):
		return fmt.Errorf("%.80q gives %s, not text", e.source, got)
	}
	return nil
}

// fieldChain splits a.b["c"].?d into what it starts from and the names that follow.
func fieldChain(node ast.Expr) (root ast.Expr, path rule.Path) {
	switch node.Kind() {
	case ast.SelectKind:
		if selection := node.AsSelect(); !selection.IsTestOnly() {
			root, path = fieldChain(selection.Operand())
			return root, append(path, selection.FieldName())
		}
	case ast.CallKind:
		switch call := node.AsCall(); call.FunctionName() {
		case operators.Index, operators.OptIndex, operators.OptSelect:
			if name, ok := call.Args()[1].AsLiteral().(types.String); ok {
				root, path = fieldChain(call.Args()[0])
				return root, append(path, string(name))
			}
		}
	default:
	}
	return node, nil
}

// walk collects the paths that node reads, each with its whole subtree, and
// refuses calls to functions that do not exist. bound lists the variables of
// the enclosing comprehensions, whose values lie inside a subtree already kept.
func (e *expr) walk(node ast.Expr, bound []string) error {
	node, path := fieldChain(node)
	if node.Kind() == ast.SelectKind { // has(a.b)
		name := node.AsSelect().FieldName()
		node, path = fieldChain(node.AsSelect().Operand())
		path = append(path, name)
	}
	var inner []ast.Expr
	switch node.Kind() {
	case ast.IdentKind:
		e.read(node.AsIdent(), path, bound)
	case ast.SelectKind:
		inner = []ast.Expr{node}
	case ast.CallKind:
		return e.walkCall(node.AsCall(), bound)
	case ast.ListKind:
		inner = node.AsList().Elements()
	case ast.MapKind:
		for _, entry := range node.AsMap().Entries() {
			// A computed key lets a type double at each step, and the checker's time with it.
			if e.yields != yieldsFluxBool && entry.AsMapEntry().Key().Kind() != ast.LiteralKind {
				return fmt.Errorf("the keys of a map must be literals, in %.80q", e.source)
			}
			inner = append(inner, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
	case ast.StructKind:
		return fmt.Errorf("a rule cannot build a %s", node.AsStruct().TypeName())
	case ast.ComprehensionKind:
		loop := node.AsComprehension()
		if err := e.walkAll(bound, loop.IterRange(), loop.AccuInit()); err != nil {
			return err
		}
		bound = append(slices.Clip(bound), loop.IterVar(), loop.AccuVar())
		inner = []ast.Expr{loop.LoopCondition(), loop.LoopStep(), loop.Result()}
	default:
	}
	return e.walkAll(bound, inner...)
}

func (e *expr) walkAll(bound []string, nodes ...ast.Expr) error {
	for _, node := range nodes {
		if err := e.walk(node, bound); err != nil {
			return err
		}
	}
	return nil
}

func (e *expr) read(name string, path rule.Path, bound []string) {
	switch {
	case slices.Contains(bound, name):
	case name == "self":
		e.paths = append(e.paths, path)
	default:
		e.paths = append(e.paths, append(rule.Path{name}, path...))
	}
}

func (e *expr) walkCall(call ast.CallExpr, bound []string) error {
	name, args, known := call.FunctionName(), call.Args(), tools().functions
	if call.IsMemberFunction() && known[call.Target().AsIdent()+"."+name] == nil {
		args = append([]ast.Expr{call.Target()}, args...)
	} else if call.IsMemberFunction() {
		name = call.Target().AsIdent() + "." + name
	}
	switch {
	case known[name] == nil:
		return fmt.Errorf("unknown function %s, in %.80q", name, e.source)
	case conditionHelpers[name].read != nil && len(args) == 1:
		e.paths = append(e.paths, conditionsPath)
	case fieldHelpers[strings.TrimPrefix(name, "@")].read != nil && len(args) == 2 && args[0].Kind() == ast.IdentKind:
		e.read(args[0].AsIdent(), splitPath(args[1].AsLiteral()), bound)
		return nil
	}
	return e.walkAll(bound, args...)
}
