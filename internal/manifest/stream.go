package manifest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"

	"github.com/kubevitals/kubevitals/internal/textfile"
)

// Documents yields every mapping in one input, whether or not it is a Kubernetes
// object. A broken one yields an error that names file and line, and reading goes on.
func Documents(file string, r io.Reader) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		s := stream{
			in:     lines{reader: bufio.NewReaderSize(textfile.Reader(r), 64<<10), number: 1, atStart: true},
			walker: walker{file: file, yield: yield},
		}
		s.run()
	}
}

// stream cuts an input into documents by its lines alone, so that a parser never
// sees more than one and a broken one spoils no other.
type stream struct {
	in lines
	walker
	// queued is YAML that waits to be parsed, queuedSize its length in bytes.
	queued     []*piece
	queuedSize int
}

func (s *stream) run() {
	for !s.stopped {
		line := s.in.peek()
		switch {
		case len(line) == 0:
			s.flush()
			if !errors.Is(s.in.err, io.EOF) {
				s.emit(Document{}, fmt.Errorf("%s: %w", s.file, s.in.err))
			}
			return
		case isMarker(line):
			s.in.take(len("---"))
		case bytes.HasPrefix(line, byteOrderMark): // of a file that was appended to another
			s.in.take(len(byteOrderMark))
			s.in.atStart = true
		case isBlank(line), line[0] == '%', bytes.HasPrefix(line, fence):
			s.in.skipLine()
		case bytes.HasPrefix(line, logStart):
			s.skipLog()
		case s.atJSON():
			s.flush()
			text := &jsonText{in: &s.in}
			s.walk(text, s.in.number, new(list))
			if !s.stopped {
				_, _ = io.Copy(io.Discard, text) // what follows an error; jsonText never fails
			}
		default:
			s.readYAML()
		}
	}
}

var (
	byteOrderMark = []byte("\uFEFF")
	// fence surrounds a manifest that was copied out of Markdown.
	fence = []byte("```")
	// kubectl cluster-info dump puts each container's log between these.
	logStart, logEnd = []byte("==== START logs for "), []byte("==== END logs for ")
	// JSON is told from YAML's flow style by the quotes around its first key.
	jsonOpening = regexp.MustCompile(`^[\s\[]*\{\s*("|$)`)
)

func (s *stream) skipLog() {
	for line := s.in.peek(); len(line) > 0; line = s.in.peek() {
		s.in.take(len(line))
		if bytes.Contains(line, logEnd) {
			return
		}
	}
}

func (s *stream) atJSON() bool {
	line := bytes.TrimSpace(s.in.peek())
	if len(line) == 0 || line[0] != '{' && line[0] != '[' {
		return false
	}
	return jsonOpening.Match(s.in.ahead(512))
}

// isMarker reports whether a line starts or ends a YAML document.
func isMarker(line []byte) bool {
	return (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) && endsWord(line[3:])
}

func endsWord(rest []byte) bool { return len(rest) == 0 || rest[0] <= ' ' }

// endsDocument reports whether a line cannot belong to the document before it.
func endsDocument(line []byte) bool {
	switch line[0] {
	case '-', '.':
		return isMarker(line)
	case logStart[0]:
		return bytes.HasPrefix(line, logStart)
	case fence[0]:
		return bytes.HasPrefix(line, fence)
	default:
		return bytes.HasPrefix(line, byteOrderMark)
	}
}

// isBlank reports whether a line is empty or a comment.
func isBlank(line []byte) bool {
	for i, c := range line {
		if c != ' ' && c != '\t' && c != '\r' { // to YAML, a lone CR ends a comment too
			return c == '\n' || c == '#' && bytes.IndexByte(bytes.TrimSpace(line[i:]), '\r') < 0
		}
	}
	return line[len(line)-1] == '\n' || len(line) < 1<<10
}

// lines hands out an input line by line, and a very long line in parts.
type lines struct {
	reader *bufio.Reader
	// rest is what has not been taken of the current part.
	rest    []byte
	number  int
	atStart bool
	err     error
}

// peek returns the rest of the current part, which is empty only at the end of input.
func (l *lines) peek() []byte {
	if len(l.rest) == 0 && l.err == nil {
		if l.rest, l.err = l.reader.ReadSlice('\n'); errors.Is(l.err, bufio.ErrBufferFull) {
			l.err = nil
		}
	}
	return l.rest
}

// take consumes n bytes of what peek returned.
func (l *lines) take(n int) {
	if l.atStart = l.rest[n-1] == '\n'; l.atStart {
		l.number++
	}
	l.rest = l.rest[n:]
}

func (l *lines) skipLine() {
	for part := l.peek(); len(part) > 0; part = l.peek() {
		if l.take(len(part)); l.atStart {
			return
		}
	}
}

// ahead returns up to n bytes from the current position, across lines.
func (l *lines) ahead(n int) []byte {
	if len(l.rest) >= n || l.err != nil {
		return l.rest[:min(n, len(l.rest))]
	}
	l.rest = bytes.Clone(l.rest) // Peek may move the buffer under it
	more, err := l.reader.Peek(n - len(l.rest))
	if err != nil && !errors.Is(err, io.EOF) {
		l.err = err
	}
	return append(l.rest[:len(l.rest):len(l.rest)], more...)
}

// jsonText reads up to the line on which the next document surely starts.
type jsonText struct {
	in *lines
	// last is the last byte read that is not white space, or zero at first.
	last byte
}

func (t *jsonText) Read(p []byte) (int, error) {
	n := 0
	for n < len(p) {
		part := t.in.peek()
		if len(part) == 0 || t.last != 0 && t.in.atStart && t.endsAt(part) {
			if n == 0 {
				return 0, io.EOF
			}
			break
		}
		part = part[:copy(p[n:], part)]
		t.in.take(len(part))
		n += len(part)
		for i := len(part) - 1; i >= 0; i-- {
			if part[i] > ' ' {
				t.last = part[i]
				break
			}
		}
	}
	return n, nil
}

func (t *jsonText) endsAt(line []byte) bool {
	if line[0] == '{' { // inside a value, one of these comes before every brace
		return t.last != '[' && t.last != ',' && t.last != ':'
	}
	return line[0] == '#' && t.last == '}' || endsDocument(line)
}
