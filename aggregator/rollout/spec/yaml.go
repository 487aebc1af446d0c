// Package spec holds what people write about rollouts: the description of a live
// rollout, and the input of one planned step. Both are YAML or JSON.
package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// MaxFileSize is the size of the largest file that is read, in bytes.
const MaxFileSize = 16 << 20

// maxKeys bounds a mapping, because the YAML library compares its keys pairwise.
const maxKeys = 64

// document returns the root of the one document in data that is not empty.
func document(data []byte) (*yaml.Node, error) {
	if jsontext.Value(data).IsValid() {
		data = jsonString.ReplaceAllFunc(data, asYAMLString)
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("the file is empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case len(doc.Content) == 0 || isNull(doc.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document; a file holds one rollout", doc.Line)
		default:
			root = doc.Content[0]
		}
	}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// asYAMLString respells the escapes of JSON that the YAML library lacks, such as
// surrogate pairs. Lines stay where they are, for the sake of messages.
func asYAMLString(quoted []byte) []byte {
	text, _ := jsontext.AppendUnquote(nil, quoted) // The whole document is valid.
	return strconv.AppendQuote(nil, string(text))
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// decode fills the struct that out points to, and refuses a field that it lacks.
func decode(node *yaml.Node, out any) error {
	if err := keepText(node); err != nil {
		return err
	}
	if err := checkShape(node, reflect.TypeOf(out).Elem(), "the rollout", map[*yaml.Node]bool{}); err != nil {
		return err
	}
	err := node.Decode(out)
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(typeErr.Errors[0])
	}
	return err
}

// keepText leaves numbers and dates as they were typed, so that a group 010 is
// not read as 8, nor a revision 1.10 as 1.1.
func keepText(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys {
		return fmt.Errorf("line %d: more than %d fields", node.Line, maxKeys)
	}
	if node.Kind == yaml.ScalarNode && slices.Contains([]string{"!!int", "!!float", "!!timestamp"}, node.ShortTag()) {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		if err := keepText(child); err != nil {
			return err
		}
	}
	return nil
}

// checkShape names the first field that t lacks or that has the wrong form. The
// library's own messages speak of Go types, and it drops a list's empty entries.
func checkShape(node *yaml.Node, t reflect.Type, name string, followed map[*yaml.Node]bool) error {
	if node.Kind == yaml.AliasNode {
		if followed[node.Alias] {
			return nil
		}
		followed[node.Alias], node = true, node.Alias
	}
	switch kind := t.Kind(); {
	case isNull(node) || kind == reflect.Interface:
	case kind == reflect.Slice && node.Kind != yaml.SequenceNode:
		return fmt.Errorf("line %d: %s must be a list", node.Line, name)
	case kind == reflect.Slice:
		for _, entry := range node.Content {
			if isNull(entry) {
				return fmt.Errorf("line %d: %s has an empty entry", entry.Line, name)
			}
			if err := checkShape(entry, t.Elem(), "an entry of "+name, followed); err != nil {
				return err
			}
		}
	case (kind == reflect.Struct || kind == reflect.Map) && node.Kind != yaml.MappingNode:
		return fmt.Errorf("line %d: %s must be a map of fields", node.Line, name)
	case kind == reflect.Struct:
		return checkFields(node, t, followed)
	case kind != reflect.Map && node.Kind != yaml.ScalarNode:
		return fmt.Errorf("line %d: %s must be a single value", node.Line, name)
	}
	return nil
}

func checkFields(node *yaml.Node, t reflect.Type, followed map[*yaml.Node]bool) error {
	names := make([]string, t.NumField())
	for i := range names {
		names[i] = t.Field(i).Tag.Get("yaml")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		var err error
		switch i := slices.Index(names, key.Value); {
		case i >= 0:
			err = checkShape(value, t.Field(i).Type, key.Value, followed)
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			err = checkShape(value, reflect.SliceOf(t), "<<", followed)
		case key.ShortTag() == "!!merge":
			err = checkShape(value, t, "<<", followed)
		case key.Value == "timeout":
			err = fmt.Errorf("line %d: there is no field timeout; use progressDeadline in the strategy", key.Line)
		default:
			err = fmt.Errorf("line %d: no field %.60q here; the fields are %s", key.Line, key.Value, strings.Join(names, ", "))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
