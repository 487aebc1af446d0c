package rule

// Schema is what a CRD says about one version of its kind. A nil *Schema means
// that the CRD is not at hand.
type Schema struct {
	Status StatusSchema
	// Columns are the CRD's printer columns, which name the fields that its authors read.
	Columns []Column
	// Fields maps the names of the status's fields to their JSON types. It is nil if the schema allows any.
	Fields map[string]string
}

// StatusSchema is whether a kind's objects have a status.
type StatusSchema uint8

const (
	// StatusDeclared is a status that the schema or a status subresource promises.
	StatusDeclared StatusSchema = iota
	// StatusPossible is a schema that keeps unknown fields, so that a status may appear.
	StatusPossible
	// StatusImpossible is a schema that cannot hold a status.
	StatusImpossible
)

// Column is a printer column.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	JSONPath string `json:"jsonPath"`
}
