package rule

import "github.com/kubevitals/kubevitals/aggregator/health"

// View is a rule written in Go: a pointer to a struct that embeds Header, names
// the fields that the rule reads with JSON tags, and judges them.
//
// Fields may be strings, bools, int32, int64, Generation, health.Time, Pairs,
// and structs, slices and pointers of those. A view that is never read as
// protobuf may use whatever JSON decodes into. An object that does not fit its
// view is Unknown, and Judge is not called.
//
// Strings read from protobuf alias the input. The finding's text is copied for
// the summary, but its Facts and Reviewer are not, so those must clone theirs.
type View interface {
	Metadata() *Meta
	Judge(graces *Graces) Finding
}

// Header is what every View embeds.
type Header struct {
	Meta Meta `json:"metadata"`
}

// Metadata returns the object's metadata.
func (h *Header) Metadata() *Meta { return &h.Meta }

// Typed ties a View to its kind.
type Typed struct {
	health.GroupKind
	New func() View
	// States is the closed set of states that the view's findings have, if there is one.
	States []string
	// Upstream is the k8s.io/api struct of the kind in Version. Objects of that
	// version are read as protobuf, and all others as JSON.
	Upstream any
	Version  string
}

// For returns the rule that judges a kind by the view V.
func For[V any, P interface {
	*V
	View
}](group, kind string, states ...string) Typed {
	return Typed{
		GroupKind: health.GroupKind{Group: group, Kind: kind},
		New:       func() View { return P(new(V)) },
		States:    states,
	}
}

// Protobuf lets one version of the kind be read as the protobuf of upstream.
func (t Typed) Protobuf(version string, upstream any) Typed {
	t.Version, t.Upstream = version, upstream
	return t
}
