package rulefile

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// The helpers are planned as nodes of their own, which read the object's Go
// values directly instead of wrapping each step of the way for CEL.

// conditionHelpers take a condition's type, after a list of conditions if that is not status.conditions.
var conditionHelpers = map[string]struct {
	result *cel.Type
	read   func(condition) ref.Val
}{
	"isTrue":       {cel.BoolType, func(c condition) ref.Val { return types.Bool(c.status() == "True") }},
	"isFalse":      {cel.BoolType, func(c condition) ref.Val { return types.Bool(c.status() == "False") }},
	"hasCondition": {cel.BoolType, func(c condition) ref.Val { return types.Bool(c != nil) }},
	"reason":       {cel.StringType, func(c condition) ref.Val { return types.String(c.reason()) }},
	"message":      {cel.StringType, func(c condition) ref.Val { return types.String(c.message()) }},
	"since":        {cel.StringType, func(c condition) ref.Val { return types.String(asText(c["lastTransitionTime"])) }},
}

// fieldHelpers take a field that may be absent, and give the zero value then.
// One of the wrong type is nil, and an error: it must not pass for zero.
var fieldHelpers = map[string]struct {
	result *cel.Type
	zero   ref.Val
	read   func(any) ref.Val
}{
	"text": {cel.StringType, types.String(""), func(value any) ref.Val {
		if text := asText(value); text != "" || value == "" {
			return types.String(text)
		}
		return nil
	}},
	"num": {cel.IntType, types.IntZero, func(value any) ref.Val {
		if n, ok := asInt(value); ok {
			return types.Int(n)
		}
		return nil
	}},
	"flag": {cel.BoolType, types.False, func(value any) ref.Val {
		if word := conditionStatus(asText(value)); word == "True" || word == "False" {
			return types.Bool(word == "True")
		}
		return nil
	}},
	"items": {cel.ListType(cel.DynType), types.NewDynamicList(types.DefaultTypeAdapter, []any{}), func(value any) ref.Val {
		switch value := value.(type) {
		case []any:
			return types.DefaultTypeAdapter.NativeToValue(value)
		case map[string]any:
			return types.DefaultTypeAdapter.NativeToValue(sortedValues(value))
		}
		return nil
	}},
	"present": {cel.BoolType, types.False, func(any) ref.Val { return types.True }},
}

// pathSeparator joins a path into the constant that a field helper's macro leaves behind.
const pathSeparator = "\x00"

func splitPath(joined ref.Val) rule.Path {
	if text, _ := joined.(types.String); text != "" {
		return strings.Split(string(text), pathSeparator)
	}
	return nil
}

func helperDeclarations() []cel.EnvOption {
	var options []cel.EnvOption
	for name, helper := range conditionHelpers {
		options = append(options, cel.Function(name,
			cel.Overload(name+"_type", []*cel.Type{cel.StringType}, helper.result),
			cel.Overload(name+"_list_type", []*cel.Type{cel.DynType, cel.StringType}, helper.result)))
	}
	for name, helper := range fieldHelpers {
		// text(a.b.c) becomes @text(a, "b c"), so that CEL never selects the fields.
		expand := func(factory cel.MacroExprFactory, _ ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
			root, path := fieldChain(args[0])
			return factory.NewCall("@"+name, root, factory.NewLiteral(types.String(strings.Join(path, pathSeparator)))), nil
		}
		options = append(options, cel.Macros(cel.GlobalMacro(name, 1, expand)),
			cel.Function("@"+name, cel.Overload(name+"_path", []*cel.Type{cel.DynType, cel.StringType}, helper.result)))
	}
	return options
}

// node is a planned call that runs a Go function.
type node struct {
	id   int64
	exec func(*interpreter.ExecutionFrame) ref.Val
}

func (n *node) ID() int64                                      { return n.id }
func (n *node) Exec(frame *interpreter.ExecutionFrame) ref.Val { return n.exec(frame) }
func (n *node) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, n.exec)
}

func planHelper(planned interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := planned.(interpreter.InterpretableCall)
	switch {
	case !ok:
		return planned, nil
	case conditionHelpers[call.Function()].read != nil:
		return planConditionHelper(call)
	case fieldHelpers[strings.TrimPrefix(call.Function(), "@")].read != nil:
		return planFieldHelper(call), nil
	}
	return planned, nil
}

func planConditionHelper(call interpreter.InterpretableCall) (interpreter.InterpretableV2, error) {
	read, args := conditionHelpers[call.Function()].read, call.Args()
	if len(args) != 1 && len(args) != 2 {
		return nil, fmt.Errorf("%s takes a condition's type", call.Function())
	}
	return &node{call.ID(), func(frame *interpreter.ExecutionFrame) ref.Val {
		s := scopeOf(frame)
		list := s.conditions
		if len(args) == 2 {
			value := args[0].Exec(frame)
			if types.IsError(value) {
				return value
			}
			list, _ = native(value).([]any)
		}
		value := args[len(args)-1].Exec(frame)
		kind, ok := value.(types.String)
		if !ok {
			return types.MaybeNoSuchOverloadErr(value)
		}
		s.meter.spend(1 + len(list))
		return read(s.condition(list, string(kind)))
	}}, nil
}

func planFieldHelper(call interpreter.InterpretableCall) interpreter.InterpretableV2 {
	name, root := call.Function()[1:], call.Args()[0]
	helper := fieldHelpers[name]
	path := splitPath(call.Args()[1].Eval(interpreter.EmptyActivation()))
	return &node{call.ID(), func(frame *interpreter.ExecutionFrame) ref.Val {
		start := root.Exec(frame)
		if types.IsError(start) {
			return start
		}
		value := lookup(native(start), path)
		if value == nil {
			return helper.zero
		}
		if fields, isMap := value.(map[string]any); isMap {
			scopeOf(frame).meter.spend(len(fields))
		}
		if result := helper.read(value); result != nil {
			return result
		}
		return types.NewErr("%s() cannot read %s: it is %.40q", name, strings.Join(path, "."), fmt.Sprint(value))
	}}
}

// native turns a CEL value back into what an unstructured object holds.
func native(value ref.Val) any {
	switch value := value.(type) {
	case types.Null:
		return nil
	case *types.Optional:
		if value.HasValue() {
			return native(value.GetValue())
		}
		return nil
	case traits.Lister:
		if list, ok := value.Value().([]any); ok && !holdsCEL(list) {
			return list
		}
		var list []any
		for items := value.Iterator(); items.HasNext() == types.True; {
			list = append(list, native(items.Next()))
		}
		return list
	case traits.Mapper:
		if fields, ok := value.Value().(map[string]any); ok {
			return fields
		}
		fields := map[string]any{}
		for names := value.Iterator(); names.HasNext() == types.True; {
			name := names.Next()
			fields[asText(name.Value())] = native(value.Get(name))
		}
		return fields
	}
	return value.Value()
}

// holdsCEL tells a list of the object from the concatenation of lists that an expression built.
func holdsCEL(list []any) bool {
	for _, item := range list {
		switch item.(type) {
		case map[string]any, string:
		default:
			return true
		}
	}
	return false
}
