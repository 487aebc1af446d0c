package cli

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/yaml"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// The values of -o. Without it, each command prints its own form for people.
const (
	formatTable = "table"
	formatWide  = "wide"
	formatName  = "name"
	formatTree  = "tree"
	formatJSON  = "json"
	formatYAML  = "yaml"
)

// formatFlag is an -o that refuses, while flags are parsed, what its command cannot print.
type formatFlag struct {
	value   *string
	allowed []string
}

// addFormatFlag adds -o. The first format is the default.
func addFormatFlag(cmd *cobra.Command, value *string, allowed ...string) {
	*value = allowed[0]
	cmd.Flags().VarP(formatFlag{value, allowed}, "output", "o", "print as "+strings.Join(allowed, ", "))
	completeFlag(cmd, "output", func() []string { return allowed })
}

func (f formatFlag) String() string { return *f.value }
func (f formatFlag) Type() string   { return "FORMAT" }

func (f formatFlag) Set(value string) error {
	if *f.value = strings.ToLower(value); !slices.Contains(f.allowed, *f.value) {
		return fmt.Errorf("the formats are %s", strings.Join(f.allowed, ", "))
	}
	return nil
}

func isEncoding(format string) bool { return format == formatJSON || format == formatYAML }

// compactJSON is protojson on one line. It is stable, where protojson varies its
// spacing on purpose, and harmless to a terminal.
func compactJSON(msg proto.Message) (jsontext.Value, error) {
	raw, err := protojson.Marshal(msg)
	if err != nil {
		return nil, err
	}
	value := jsontext.Value(escape(string(raw)))
	return value, value.Compact()
}

// encode returns msg as indented JSON or as YAML, without a final newline.
func encode(msg proto.Message, format string) (string, error) {
	value, err := compactJSON(msg)
	if err != nil {
		return "", err
	}
	if format == formatJSON {
		err = value.Indent(jsontext.WithIndent("  "))
		return string(value), err
	}
	text, err := yaml.JSONToYAML(value)
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for i, line := range lines {
		lines[i] = escape(line)
	}
	return strings.Join(lines, "\n"), err
}

// writeMessage prints msg as one JSON or YAML document.
func writeMessage(w io.Writer, msg proto.Message, format string) error {
	text, err := encode(msg, format)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, text)
	return err
}

// writeList prints one ListHealthResponse while holding one item at a time. After
// an error the document is left open, so that a part cannot pass for the whole.
func writeList(w io.Writer, items iter.Seq2[*pb.Health, error], format string) error {
	syntax := struct{ first, next, indent, end, empty string }{
		"{\n  \"items\": [\n    ", ",\n    ", "\n    ", "\n  ]\n}\n", "{\n  \"items\": []\n}\n",
	}
	if format == formatYAML {
		syntax.first, syntax.next, syntax.indent, syntax.end, syntax.empty = "items:\n- ", "\n- ", "\n  ", "\n", "items: []\n"
	}
	out := bufio.NewWriterSize(w, 64<<10)
	before, end := syntax.first, syntax.empty
	for item, err := range items {
		if err != nil {
			return err
		}
		text, err := encode(item, format)
		if err != nil {
			return err
		}
		if _, err := out.WriteString(before + strings.ReplaceAll(text, "\n", syntax.indent)); err != nil {
			return err
		}
		before, end = syntax.next, syntax.end
	}
	_, _ = out.WriteString(end) // Flush reports it.
	return out.Flush()
}
