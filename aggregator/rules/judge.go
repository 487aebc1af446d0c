package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/builtin"
	"github.com/kubevitals/kubevitals/aggregator/rules/decode"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
	"github.com/kubevitals/kubevitals/aggregator/rules/rulefile"
)

// Format is the encoding to ask the API server for.
type Format uint8

const (
	// JSON is the whole object as JSON.
	JSON Format = iota
	// Protobuf is the whole object as protobuf.
	Protobuf
	// Metadata is a PartialObjectMetadata as protobuf.
	Metadata
)

// Judge turns the objects of one kind into summaries. It is safe for concurrent use.
type Judge struct {
	kind        health.Kind
	graces      rule.Graces
	format      Format
	fingerprint string
	// builtIn is set under the rules of package builtin, which know how each status follows its spec.
	builtIn bool

	// The verdict comes from dynamic if there is one, and else from a view.
	dynamic rule.Dynamic
	newView func() rule.View
	// amendment is a user's rule that only adds edges or policy to that verdict.
	amendment *rulefile.Rule
	// projection reads what dynamic and amendment need, and is nil without them.
	projection *decode.Projection
	// plan is nil if the format is JSON. views are the ones that it fills.
	plan  *decode.Plan
	views sync.Pool

	extras sharedExtras
}

// existence is the view of a kind that has no status.
type existence struct{ rule.Header }

func newExistence() rule.View { return new(existence) }

func (e *existence) Judge(*rule.Graces) rule.Finding { return rule.Exists(&e.Meta) }

func (j *Judge) useExistence() {
	j.kind.Basis, j.kind.Rule, j.kind.States = health.ByExistence, "exists", nil
	j.newView = newExistence
	j.useWire(Metadata, metav1.PartialObjectMetadata{})
}

func (j *Judge) useGo(r goRule) {
	j.kind.Basis, j.kind.Rule, j.kind.States = health.ByRule, r.name, r.States
	j.newView, j.builtIn = r.New, r.name == builtin.RuleName(r.Kind)
	if r.Upstream != nil && r.Version == j.kind.Version {
		j.useWire(Protobuf, r.Upstream)
	}
}

const byConventions = "conventions"

func (j *Judge) useDynamic(dynamic rule.Dynamic, basis health.Basis, name string) {
	j.kind.Basis, j.kind.Rule, j.kind.States = basis, name, nil
	j.dynamic, j.projection = dynamic, decode.Project(dynamic.Paths())
}

func (j *Judge) useFile(file *rulefile.Rule) {
	switch {
	case file.AlwaysHealthy():
		j.useDynamic(file, health.ByExistence, file.Name())
		j.newView = newExistence
		j.useWire(Metadata, metav1.PartialObjectMetadata{})
	case file.OnlyAmends():
		j.useDynamic(file, health.ByConvention, byConventions)
	default:
		j.useDynamic(file, health.ByRule, file.Name())
	}
	j.kind.States, j.fingerprint = file.States(), file.Fingerprint()
}

func (j *Judge) amendBy(file *rulefile.Rule) {
	paths := file.Paths()
	if j.dynamic != nil {
		paths = slices.Concat(paths, j.dynamic.Paths())
	}
	j.amendment, j.projection = file, decode.Project(paths)
	j.format, j.plan = JSON, nil
	j.fingerprint += " " + file.Fingerprint()
}

func (j *Judge) useWire(format Format, upstream any) {
	plan, err := decode.Compile(j.newView(), upstream)
	if err != nil {
		panic(err) // Views and upstream types are fixed at build time, and a test compiles every pair.
	}
	j.format, j.plan = format, plan
	j.views.New = func() any { return j.newView() }
}

// Kind returns the kind with its basis, rule and states. Every summary points to it.
func (j *Judge) Kind() *health.Kind { return &j.kind }

// Format returns the cheapest encoding that holds what the rule reads.
func (j *Judge) Format() Format { return j.format }

// Fingerprint differs between two judges that could judge one object differently.
func (j *Judge) Fingerprint() string { return j.fingerprint }

// JSON judges an object's JSON, whatever the judge's format, and keeps none of
// raw. It fails only if the object has no name to go by: one that the rule
// cannot read is Unknown.
func (j *Judge) JSON(raw []byte) (*health.Summary, error) {
	meta, f, err := j.findInJSON(raw)
	if err != nil {
		return j.unreadable(decode.Salvage(raw), err)
	}
	return j.summarize(meta, f)
}

func (j *Judge) findInJSON(raw []byte) (meta *rule.Meta, f rule.Finding, err error) {
	var object *rule.Object
	if j.projection != nil {
		if object, err = j.projection.Object(raw); err != nil {
			return nil, f, err
		}
	}
	if j.dynamic != nil {
		meta, f = object.Meta, j.dynamic.Judge(object)
	} else {
		view := j.newView()
		if err := decode.JSON(raw, view); err != nil {
			return nil, f, err
		}
		meta, f = view.Metadata(), view.Judge(&j.graces)
	}
	if j.amendment != nil {
		f = j.amendment.Amend(object, f)
	}
	return meta, f, nil
}

// Proto is JSON for the protobuf that Format names: the bare message, without
// the envelope.
func (j *Judge) Proto(raw []byte) (*health.Summary, error) {
	if j.plan == nil {
		return nil, fmt.Errorf("%v is read as JSON, not protobuf", j.kind.GroupKind)
	}
	view := j.views.Get().(rule.View)
	defer j.views.Put(view)
	meta := view.Metadata()
	if err := j.plan.Read(raw, view); err != nil {
		return j.unreadable(meta, err)
	}
	if j.dynamic != nil {
		return j.summarize(meta, j.dynamic.Judge(&rule.Object{Meta: meta}))
	}
	return j.summarize(meta, view.Judge(&j.graces))
}

var errNoName = errors.New("the object has no metadata.name")

func (j *Judge) unreadable(meta *rule.Meta, err error) (*health.Summary, error) {
	if cmp.Or(meta.Name, meta.GenerateName) == "" {
		return nil, err
	}
	f := rule.Is(health.Unknown, "Unreadable", err.Error())
	f.Traits = health.HasStatus
	return j.summarize(meta, f)
}
