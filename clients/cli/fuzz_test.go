package cli

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// FuzzText gives one text to everything here that reads a user's words or prints the cluster's.
func FuzzText(f *testing.F) {
	for _, seed := range []string{
		hostile, "deploy,sts web api", "deployments.v1.apps/web job/x", "pods.v1.", "日本語の メッセージ 👩‍💻", "\xff\xc2",
		deployment("web", 2, 1, 0), `{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p","generation":1}}]}`,
	} {
		f.Add(seed, uint8(20))
	}
	kinds := newCatalog([]*pb.KindCoverage{{ApiVersion: "apps/v1", Kind: "Deployment", Resource: "deployments"}, {ApiVersion: "v1", Kind: "Pod", Resource: "pods"}})
	acts := func(r rune) bool { return r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }

	f.Fuzz(func(t *testing.T, text string, cells uint8) {
		operands, _ := parseOperands(strings.SplitN(text, " ", 8))
		for _, op := range operands {
			if found, err := kinds.resolve(op.kind); (err == nil) != (len(found) == 1) {
				t.Errorf("%q resolves to %v, %v", op.kind, found, err)
			}
		}
		if targets, err := readTargets([]string{"-"}, strings.NewReader(text), ""); err == nil &&
			(len(targets) == 0 || slices.ContainsFunc(targets, func(t *target) bool { return t.key.Name == "" })) {
			t.Error("an input that names nothing was accepted")
		}

		var out bytes.Buffer
		screen := newTerminal(&out)
		screen.width = int(cells)
		screen.table([]string{"A", "B"}, [][]span{{{text: "a" + text}, {text: text}}}, true)
		if err := screen.flush(); err != nil || bytes.ContainsFunc(out.Bytes(), acts) || !utf8.Valid(out.Bytes()) || bytes.Count(out.Bytes(), []byte("\n")) != 2+bytes.Count(out.Bytes(), []byte("\n  └ ")) {
			t.Errorf("the table is %q", out.String())
		}
		line, limit := oneLine(text), int(cells)+2
		lines := wrap(line, limit)
		if slices.ContainsFunc(append(lines, truncate(line, limit)), func(s string) bool { return textWidth(s) > limit }) ||
			strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(line, " ", "") {
			t.Errorf("%q in %d cells is %q", line, limit, lines)
		}

		if !utf8.ValidString(text) {
			return
		}
		for _, format := range []string{formatJSON, formatYAML} {
			encoded, err := encode(&pb.Cause{Message: text}, format)
			if err != nil || strings.ContainsFunc(encoded, acts) {
				t.Fatalf("as %s: %q, %v", format, encoded, err)
			}
			var back pb.Cause
			if format == formatJSON && (protojson.Unmarshal([]byte(encoded), &back) != nil || back.GetMessage() != text) {
				t.Errorf("%q came back as %q", text, back.GetMessage())
			}
		}
	})
}
