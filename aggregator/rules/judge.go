package rules

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/decode"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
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

	// A judge has either a dynamic rule and its projection, or a Go rule's views.
	dynamic    rule.Dynamic
	projection *decode.Projection
	newView    func() rule.View
	// plan is nil if the format is JSON. views are the ones that it fills.
	plan  *decode.Plan
	views sync.Pool

	extras sharedExtras
}

// existence is the view of a kind that has no status.
type existence struct{ rule.Header }

func (e *existence) Judge(*rule.Graces) rule.Finding { return rule.Exists(&e.Meta) }

func (j *Judge) useExistence() {
	j.kind.Basis, j.kind.Rule, j.kind.States = health.ByExistence, "exists", nil
	j.newView = func() rule.View { return new(existence) }
	j.useWire(Metadata, metav1.PartialObjectMetadata{})
}

func (j *Judge) useGo(r goRule) {
	j.kind.Basis, j.kind.Rule, j.kind.States = health.ByRule, r.name, r.States
	j.newView = r.New
	if r.Upstream != nil && r.Version == j.kind.Version {
		j.useWire(Protobuf, r.Upstream)
	}
}

func (j *Judge) useDynamic(dynamic rule.Dynamic, basis health.Basis, name string) {
	paths := dynamic.Paths()
	if basis == health.ByExistence && len(paths) == 0 {
		j.useExistence()
	}
	j.kind.Basis, j.kind.Rule, j.kind.States = basis, name, nil
	j.dynamic, j.projection = dynamic, decode.Project(paths)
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
	if j.dynamic != nil {
		object, err := j.projection.Object(raw)
		if err != nil {
			return j.unreadable(decode.Salvage(raw), err)
		}
		return j.summarize(object.Meta, j.dynamic.Judge(object))
	}
	view := j.newView()
	if err := decode.JSON(raw, view); err != nil {
		return j.unreadable(decode.Salvage(raw), err)
	}
	return j.summarize(view.Metadata(), view.Judge(&j.graces))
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
