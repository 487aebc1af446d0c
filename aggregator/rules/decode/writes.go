package decode

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// readWrites reads metadata.managedFields. Health does not depend on them, so
// an entry of the wrong shape is a write with no time, and no error.
func readWrites(dec *jsontext.Decoder, writes *health.Writes) error {
	if dec.PeekKind() != '[' {
		return pass(dec)
	}
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	*writes = make(health.Writes, 0, 4)
	for dec.PeekKind() != ']' {
		write, err := readWrite(dec)
		if err != nil {
			return err
		}
		*writes = append(*writes, write)
	}
	_, err := dec.ReadToken()
	return err
}

func readWrite(dec *jsontext.Decoder) (write health.Write, err error) {
	if dec.PeekKind() != '{' {
		return write, pass(dec)
	}
	err = members(dec, func(name []byte) error {
		isTime, isSubresource := string(name) == "time", string(name) == "subresource"
		value, err := dec.ReadValue()
		switch {
		case err != nil || value.Kind() != '"':
		case isTime:
			write.Time, _ = parseTime(value)
		case isSubresource:
			write.Subresource = string(unquote(value))
		}
		return err
	})
	return write, err
}

func readUnread(dec *jsontext.Decoder, _ *rule.Unread) error { return pass(dec) }

// pass skips a value. SkipValue would go token by token, which is slower.
func pass(dec *jsontext.Decoder) error {
	_, err := dec.ReadValue()
	return err
}
