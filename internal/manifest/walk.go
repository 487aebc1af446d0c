package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxListDepth is how deep lists of lists are opened.
const maxListDepth = 16

var errNotMapping = errors.New("not a Kubernetes object: expected a mapping with apiVersion, kind and metadata")

// walker turns JSON into documents in one pass, opening lists as it meets them.
// YAML comes to it as JSON with the same line numbers.
type walker struct {
	file    string
	yield   func(Document, error) bool
	stopped bool

	decoder jsontext.Decoder
	source  meter
	// buffers holds the object being read at each depth of list.
	buffers [maxListDepth + 1][]byte
}

// list is a mapping that is, or may turn out to be, a list.
type list struct {
	apiVersion, kind string
	// untyped holds items that wait for the list's kind: with sorted keys, it comes after them.
	untyped Spool
}

func (w *walker) emit(document Document, err error) {
	w.stopped = w.stopped || !w.yield(document, err)
}

func (w *walker) fail(line int, err error) {
	document := Document{File: w.file, Line: line}
	w.emit(document, document.Wrap(err))
}

// walk reads the values in r, which starts on the given line, up to the first
// error. The first value continues outer, whose items may have come already.
func (w *walker) walk(r io.Reader, line int, outer *list) {
	w.open(r, line)
	for !w.stopped {
		var err error
		switch w.decoder.PeekKind() {
		case '[':
			err = w.items(outer, 0)
			w.release(outer)
		default:
			err = w.value(outer, nil, 0)
		}
		if err != nil {
			w.report(err)
			return
		}
		outer = new(list)
	}
}

// walkItems reads an array of some of the items of outer.
func (w *walker) walkItems(r io.Reader, line int, outer *list) {
	w.open(r, line)
	if err := w.items(outer, 0); err != nil {
		w.report(err)
	}
}

func (w *walker) open(r io.Reader, line int) {
	w.source = meter{reader: r, line: line}
	w.decoder.Reset(&w.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (w *walker) report(err error) {
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, errTooLarge):
		w.fail(w.source.objectLine, errTooLarge)
	case errors.Is(err, io.ErrUnexpectedEOF):
		w.fail(w.source.objectLine, errors.New("the JSON that starts here is cut short"))
	case errors.As(err, &syntax):
		line := w.lineAt(syntax.ByteOffset)
		if strings.Contains(syntax.Err.Error(), "max depth") {
			w.fail(line, errTooDeep)
		} else {
			w.fail(line, fmt.Errorf("invalid JSON: %w", syntax.Err))
		}
	case !errors.Is(err, io.EOF):
		w.fail(w.source.objectLine, err)
	}
}

// lineAt returns the line of an offset that the decoder has not passed.
func (w *walker) lineAt(offset int64) int {
	unread := w.decoder.UnreadBuffer()
	skip := min(max(offset-w.decoder.InputOffset(), 0), int64(len(unread)))
	return w.source.line - bytes.Count(unread[skip:], []byte{'\n'})
}

func (w *walker) items(outer *list, depth int) error {
	w.source.objectLine = w.lineAt(0)
	if _, err := w.decoder.ReadToken(); err != nil {
		return err
	}
	for w.decoder.PeekKind() != ']' {
		if w.stopped {
			return io.EOF
		}
		if err := w.value(new(list), outer, depth+1); err != nil {
			return err
		}
	}
	_, err := w.decoder.ReadToken()
	return err
}

// value reads a document, or an item of outer.
func (w *walker) value(self, outer *list, depth int) error {
	document := Document{File: w.file}
	w.source.size = 0
	if kind := w.decoder.PeekKind(); kind != '{' {
		if _, err := w.decoder.ReadValue(); err != nil || kind == 'n' {
			return err
		}
		document.Line = w.lineAt(0)
		w.deliver(document, outer)
		return nil
	}
	if _, err := w.decoder.ReadToken(); err != nil {
		return err
	}
	document.Line = w.lineAt(0)
	w.source.objectLine = document.Line
	hasItems, err := w.members(&document, self, depth)
	if err != nil {
		return err
	}
	if self.kind == "List" || hasItems && document.Name == "" && strings.HasSuffix(self.kind, "List") {
		w.release(self)
		return nil
	}
	document.APIVersion, document.Kind = self.apiVersion, self.kind
	w.deliver(document, outer)
	return nil
}

// members copies a mapping to document.JSON, all but its type and its items, and leaves it open.
func (w *walker) members(document *Document, self *list, depth int) (hasItems bool, err error) {
	out := w.buffers[depth][:0]
	out = append(out, '{')
	for err == nil && w.decoder.PeekKind() != '}' {
		var name jsontext.Value
		if name, err = w.decoder.ReadValue(); err != nil {
			break
		}
		start := len(out)
		out = append(append(out, name...), ':')
		key := out[start+1 : len(out)-2]
		hasItems = hasItems || string(key) == "items"
		switch next := w.decoder.PeekKind(); {
		case string(key) == "apiVersion":
			out = out[:start]
			self.apiVersion, _, err = w.text()
		case string(key) == "kind":
			out = out[:start]
			self.kind, _, err = w.text()
		case string(key) == "items" && next == '[' && depth < maxListDepth && (self.kind == "" || strings.HasSuffix(self.kind, "List")):
			out = out[:start]
			size := w.source.size
			if err = w.items(self, depth); err == nil {
				w.source.size, w.source.objectLine = size, document.Line
			}
		case string(key) == "metadata" && next == '{':
			out, err = w.metadata(out, document)
		default:
			var value jsontext.Value
			value, err = w.decoder.ReadValue()
			out = append(append(out, value...), ',')
		}
	}
	if err == nil {
		_, err = w.decoder.ReadToken()
	}
	w.buffers[depth], document.JSON = out, out
	return hasItems, err
}

// metadata copies an object's metadata to out, and notes its name.
func (w *walker) metadata(out []byte, document *Document) ([]byte, error) {
	var generateName string
	out = append(out, '{')
	_, err := w.decoder.ReadToken()
	for err == nil && w.decoder.PeekKind() != '}' {
		var value jsontext.Value
		if value, err = w.decoder.ReadValue(); err != nil {
			break
		}
		if string(value) == `"name"` {
			document.Name, _, err = w.text()
			continue
		}
		out = append(append(out, value...), ':')
		switch string(value) {
		case `"namespace"`:
			document.Namespace, value, err = w.text()
		case `"generateName"`:
			generateName, value, err = w.text()
		default:
			value, err = w.decoder.ReadValue()
		}
		out = append(append(out, value...), ',')
	}
	if err == nil {
		_, err = w.decoder.ReadToken()
	}
	document.Name = cmp.Or(document.Name, generateName)
	return append(closeObject(appendMember(out, "name", document.Name)), ','), err
}

// text reads a value, and returns "" for it unless it is a string.
func (w *walker) text() (string, jsontext.Value, error) {
	value, err := w.decoder.ReadValue()
	if err != nil || value.Kind() != '"' {
		return "", value, err
	}
	var buffer [64]byte
	text, _ := jsontext.AppendUnquote(buffer[:0], value) // fails only on invalid UTF-8, which it replaces
	return string(text), value, nil
}

// deliver yields a document whose JSON is still open, once its type is known.
func (w *walker) deliver(document Document, outer *list) {
	if outer != nil && (document.Kind == "" || document.APIVersion == "") {
		if outer.kind == "" || outer.apiVersion == "" || document.JSON == nil {
			outer.untyped.Add(document)
			return
		}
		outer.lendType(&document)
	}
	if len(document.JSON) == 0 {
		w.fail(document.Line, errNotMapping)
		return
	}
	document.JSON = closeObject(appendMember(appendMember(document.JSON, "apiVersion", document.APIVersion), "kind", document.Kind))
	w.emit(document, nil)
}

// release yields the items that waited for the end of their list.
func (w *walker) release(outer *list) {
	for document := range outer.untyped.Drain() {
		if w.stopped {
			return
		}
		outer.lendType(&document)
		w.deliver(document, nil)
	}
}

// lendType gives an item of a PodList the kind Pod. A plain List has none to lend.
func (l *list) lendType(item *Document) {
	if kind := strings.TrimSuffix(l.kind, "List"); kind != "" {
		item.APIVersion, item.Kind = cmp.Or(item.APIVersion, l.apiVersion), cmp.Or(item.Kind, kind)
	}
}

func appendMember(out []byte, name, value string) []byte {
	if value == "" {
		return out
	}
	return append(appendString(append(appendString(out, name), ':'), value), ',')
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // fails only on invalid UTF-8, which it replaces
	return out
}

func closeObject(out []byte) []byte { return append(bytes.TrimSuffix(out, []byte{','}), '}') }

// meter counts the lines that the decoder has been given, and cuts off an object that is too large.
type meter struct {
	reader io.Reader
	line   int
	// size and objectLine describe the object being read.
	size, objectLine int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.size > MaxSize {
		return 0, errTooLarge
	}
	// Short reads keep the decoder's unread text short, and lineAt counts through that.
	n, err := m.reader.Read(p[:min(len(p), 16<<10)])
	m.size += n
	m.line += bytes.Count(p[:n], []byte{'\n'})
	return n, err
}
