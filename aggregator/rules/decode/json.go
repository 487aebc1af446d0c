// Package decode reads the few fields that a rule needs from an object's JSON
// or protobuf, in one pass and without building the object.
package decode

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// Like the API server, decoding lets the last of two equal names win and
// replaces invalid UTF-8.
var options = json.JoinOptions(
	jsontext.AllowDuplicateNames(true),
	jsontext.AllowInvalidUTF8(true),
	json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(readTime),
		json.UnmarshalFromFunc(readPairs),
		json.UnmarshalFromFunc(readGeneration),
		json.UnmarshalFromFunc(readWrites),
		json.UnmarshalFromFunc(readUnread),
	)),
)

// JSON fills a view, which must be zero, from an object's JSON.
func JSON(raw []byte, view any) error {
	return explain(json.Unmarshal(raw, view, options))
}

// Salvage returns what can be read of the metadata of an object that did not
// decode. It is empty if raw is not JSON.
func Salvage(raw []byte) *rule.Meta {
	var header rule.Header
	// These semantics carry on past a value of the wrong type. The caller has the first error already.
	_ = json.Unmarshal(raw, &header, options, jsonv1.ReportErrorsWithLegacySemantics(true))
	return &header.Meta
}

var kindNames = map[jsontext.Kind]string{
	'"': "string", '0': "number", 't': "boolean", 'f': "boolean", '{': "map", '[': "list",
}

// explain words a type mismatch in terms of the object, not of Go.
func explain(err error) error {
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	path := strings.ReplaceAll(strings.TrimPrefix(string(mismatch.JSONPointer), "/"), "/", ".")
	if path == "" {
		return errors.New("not an object")
	}
	if name, known := kindNames[mismatch.JSONKind]; known {
		return fmt.Errorf("%s holds an unexpected %s", path, name)
	}
	return fmt.Errorf("%s: %w", path, mismatch.Err)
}

func readTime(dec *jsontext.Decoder, t *health.Time) error {
	value, err := dec.ReadValue()
	if err != nil || value.Kind() == 'n' || string(value) == `""` {
		return err
	}
	*t, err = parseTime(value)
	return err
}

func parseTime(value jsontext.Value) (health.Time, error) {
	var parsed time.Time
	if parsed.UnmarshalJSON(value) != nil {
		return 0, errors.New("not an RFC 3339 time")
	}
	return health.TimeOf(parsed), nil
}

func readGeneration(dec *jsontext.Decoder, g *rule.Generation) error {
	value, err := dec.ReadValue()
	if err != nil {
		return err
	}
	if n, err := strconv.ParseFloat(strings.Trim(string(value), `"`), 64); err == nil && n >= 1 && n < 1<<53 {
		*g = rule.Generation(n)
	}
	return nil
}

// readPairs takes a number or a boolean as its text, because YAML that people
// type leaves values such as true and 1 unquoted.
func readPairs(dec *jsontext.Decoder, pairs *rule.Pairs) error {
	if kind := dec.PeekKind(); kind != '{' {
		if err := dec.SkipValue(); err != nil || kind == 'n' {
			return err
		}
		return errors.New("not a map")
	}
	var misfit error
	*pairs = make(rule.Pairs, 0, 4)
	err := members(dec, func(name []byte) error {
		key := string(name)
		if kind := dec.PeekKind(); kind == '{' || kind == '[' {
			misfit = fmt.Errorf("the value of %q is not a string", key)
			return dec.SkipValue()
		}
		token, err := dec.ReadToken()
		if err != nil {
			return err
		}
		pair := health.Label{Key: key}
		if token.Kind() != 'n' {
			pair.Value = token.String()
		}
		*pairs = append(*pairs, pair)
		return nil
	})
	return errors.Join(err, misfit)
}

// members reads an object, calling read for each member. read must consume the
// value, and name is valid only until it touches the decoder.
func members(dec *jsontext.Decoder, read func(name []byte) error) error {
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for dec.PeekKind() != '}' {
		quoted, err := dec.ReadValue()
		if err != nil {
			return err
		}
		if err := read(unquote(quoted)); err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	return err
}

func unquote(quoted []byte) []byte {
	for _, b := range quoted {
		if b == '\\' || b >= 0x80 {
			// The decoder has checked the syntax; the only error left is invalid UTF-8, which is replaced.
			text, _ := jsontext.AppendUnquote(nil, quoted)
			return text
		}
	}
	return quoted[1 : len(quoted)-1]
}
