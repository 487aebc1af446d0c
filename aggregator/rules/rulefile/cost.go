package rulefile

import (
	"strings"

	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// meter prices calls by the size of their arguments. CEL's own prices need
// static types, so it would charge one unit for doubling a string of an object.
type meter struct {
	tracker *cost.Tracker
	// price is what CallCost points to, which saves an allocation a call.
	price uint64
	// extra is work done outside CEL's calls. The next call pays for it.
	extra int
}

const bytesPerUnit = 10

func newMeter() *meter {
	m := &meter{}
	m.tracker = must(cost.NewTracker(m, cost.TrackerLimit(maxCost)))
	return m
}

// spend ends the evaluation, as CEL does by a panic that it recovers, once the limit is passed.
func (m *meter) spend(units int) {
	m.extra += units
	m.tracker.EvalZeroArity(nil, 0, nativeWork{}, nil)
}

type nativeWork struct{}

func (nativeWork) Function() string   { return "" }
func (nativeWork) OverloadID() string { return "" }

// CallCost implements CEL's ActualCostEstimator.
func (m *meter) CallCost(function, _ string, args []ref.Val, _ ref.Val) *uint64 {
	units := 1 + m.extra
	switch function {
	case operators.Index, operators.OptIndex, operators.OptSelect, "hasValue", "value", overloads.TypeConvertDyn:
	case overloads.Size:
		if text, ok := args[0].(types.String); ok {
			units += weight(text, maxCost)
		}
	case operators.Add:
		// A comprehension appends to its result in place.
		if _, isList := args[0].(traits.Lister); isList {
			args = args[1:]
		}
		fallthrough
	default:
		for _, arg := range args {
			units += weight(arg, maxCost)
		}
	}
	m.extra, m.price = 0, uint64(max(units, 1))
	return &m.price
}

// weight is the size of a value with all that it holds. It stops counting past limit.
func weight(value ref.Val, limit int) (units int) {
	switch value := value.(type) {
	case types.String:
		return len(value) / bytesPerUnit
	case types.Bytes:
		return len(value) / bytesPerUnit
	case *types.Optional:
		if value.HasValue() {
			return weight(value.GetValue(), limit)
		}
	case traits.Iterable:
		fields, isMap := value.(traits.Mapper)
		for items := value.Iterator(); units <= limit && items.HasNext() == types.True; {
			item := items.Next()
			if isMap {
				item = fields.Get(item)
			}
			units += 1 + weight(item, limit-units)
		}
	}
	return units
}

// prepaid prices the functions whose work can be the product of their
// arguments' sizes. CEL charges after a call, which for these is too late.
var prepaid = map[string]func(args []ref.Val) int{
	"replace": func(args []ref.Val) int {
		if len(args) < 3 {
			return 0
		}
		return strings.Count(asText(args[0].Value()), asText(args[1].Value())) * (1 + weight(args[2], maxCost))
	},
	"join":            product,
	"format":          func([]ref.Val) int { return 0 },
	"indexOf":         product,
	"lastIndexOf":     product,
	"sets.contains":   product,
	"sets.equivalent": product,
	"sets.intersects": product,
}

func product(args []ref.Val) int {
	if len(args) < 2 {
		return 0
	}
	return weight(args[0], maxCost) * weight(args[1], maxCost)
}

func (t *toolchain) planPrepaid(planned interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := planned.(interpreter.InterpretableCall)
	if !ok || prepaid[call.Function()] == nil {
		return planned, nil
	}
	bindings, err := t.functions[call.Function()].Bindings()
	if err != nil {
		return nil, err
	}
	// The binding under the function's own name picks the overload by the arguments.
	var binding *functions.Overload
	for _, candidate := range bindings {
		if candidate.Operator == call.Function() {
			binding = candidate
		}
	}
	price := prepaid[call.Function()]
	return &node{call.ID(), func(frame *interpreter.ExecutionFrame) ref.Val {
		m := scopeOf(frame).meter
		args := make([]ref.Val, len(call.Args()))
		for i, arg := range call.Args() {
			if args[i] = arg.Exec(frame); types.IsError(args[i]) {
				return args[i]
			}
			m.spend(weight(args[i], maxCost))
		}
		m.spend(price(args))
		switch {
		case len(args) == 2 && binding.Binary != nil:
			return binding.Binary(args[0], args[1])
		case binding.Function != nil:
			return binding.Function(args...)
		}
		return types.NoSuchOverloadErr()
	}}, nil
}
