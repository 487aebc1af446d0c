package cli

import (
	"bufio"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// style is the parameter of an SGR escape sequence.
type style string

const (
	plain   style = ""
	bold    style = "1"
	dim     style = "2"
	red     style = "31"
	boldRed style = "1;31"
	green   style = "32"
	yellow  style = "33"
	blue    style = "34"
	magenta style = "35"
	cyan    style = "36"
)

// span is text in one style. It may hold anything: a terminal makes it harmless.
type span struct {
	text  string
	style style
}

// terminal writes text for people. Everything that the commands print, but for
// JSON and YAML, goes through line, so no text reaches the screen unescaped.
type terminal struct {
	out   *bufio.Writer
	color bool
	// width is zero unless the output is a terminal. A pipe gets whole lines.
	width int
}

func newTerminal(w io.Writer) *terminal {
	t := &terminal{out: bufio.NewWriterSize(w, 64<<10)}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		t.color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		t.width, _, _ = term.GetSize(int(f.Fd()))
	}
	return t
}

// line prints one line. A failed write is reported by flush.
func (t *terminal) line(spans ...span) {
	buf := t.out.AvailableBuffer()
	for _, s := range spans {
		if t.color && s.style != plain && s.text != "" {
			buf = append(buf, "\x1b["+string(s.style)+"m"+oneLine(s.text)+"\x1b[0m"...)
		} else {
			buf = append(buf, oneLine(s.text)...)
		}
	}
	_, _ = t.out.Write(append(buf, '\n'))
}

func (t *terminal) flush() error { return t.out.Flush() }

// room is the width left after used cells, or zero for no limit. It is never so
// little that nothing could be read: a line then runs over.
func (t *terminal) room(used int) int {
	if t.width == 0 {
		return 0
	}
	return max(t.width-used, 40)
}

// table prints rows in columns, under a header unless that is nil. With fit,
// the last column is cut at the terminal's edge, or where too little of it
// would be left, gets a line of its own.
func (t *terminal) table(header []string, rows [][]span, fit bool) {
	if header != nil {
		rows = append([][]span{titles(header)}, rows...)
	}
	var widths []int
	for _, row := range rows {
		widths = measure(widths, row)
	}
	for _, row := range rows {
		t.row(widths, row, fit)
	}
}

func titles(header []string) []span {
	cells := make([]span, len(header))
	for i, title := range header {
		cells[i] = span{title, bold}
	}
	return cells
}

// measure makes the cells of row harmless, and widens the columns to hold them.
func measure(widths []int, row []span) []int {
	for i := range row {
		if i == len(widths) {
			widths = append(widths, 0)
		}
		row[i].text = oneLine(row[i].text)
		widths[i] = max(widths[i], textWidth(row[i].text))
	}
	return widths
}

func (t *terminal) row(widths []int, row []span, fit bool) {
	const gap, minLastColumn = 3, 60
	for len(row) > 1 && row[len(row)-1].text == "" {
		row = row[:len(row)-1]
	}
	spans, used := make([]span, 0, 2*len(row)), 0
	for i, cell := range row[:len(row)-1] {
		spans = append(spans, cell, span{text: strings.Repeat(" ", widths[i]-textWidth(cell.text)+gap)})
		used += widths[i] + gap
	}
	last := row[len(row)-1]
	if room := t.width - used; fit && t.width > 0 && len(row) == len(widths) && len(row) > 1 && textWidth(last.text) > room {
		if room < minLastColumn {
			t.line(spans[:len(spans)-1]...)
			if last.style != bold { // A title is not worth a line.
				t.line(span{"  └ ", dim}, span{truncate(last.text, t.room(4)), last.style})
			}
			return
		}
		last.text = truncate(last.text, room)
	}
	t.line(append(spans, last)...)
}

// notify prints a line that is no part of the answer, such as a warning, at once.
func notify(w io.Writer, spans ...span) {
	t := newTerminal(w)
	t.line(spans...)
	_ = t.flush() // There is nowhere else to say that standard error is broken.
}

func warn(w io.Writer, text string) { notify(w, span{"warning: ", yellow}, span{text: text}) }
