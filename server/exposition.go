package server

import (
	"bufio"
	"strconv"
	"strings"
	"unicode/utf8"
)

// exposition writes gauges in Prometheus' text format as they are produced.
// client_golang would hold, hash and sort every series first. A failed write sticks
// to the buffer, and shows when it is flushed.
type exposition struct {
	out        *bufio.Writer
	name, help string
	line       []byte
	separator  byte
}

// family starts a gauge. One that gets no series is left out.
func (w *exposition) family(name, help string) { w.name, w.help = name, help }

// begin starts a series of the current family.
func (w *exposition) begin() *exposition {
	w.line = w.line[:0]
	if w.help != "" {
		w.line = append(w.line, "# HELP "+w.name+" "+w.help+"\n# TYPE "+w.name+" gauge\n"...)
		w.help = ""
	}
	w.line, w.separator = append(w.line, w.name...), '{'
	return w
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// label adds a label, whose value may be any text.
func (w *exposition) label(name, value string) *exposition {
	for i := range len(value) {
		if c := value[i]; c == '\\' || c == '"' || c == '\n' || c >= utf8.RuneSelf {
			value = labelEscaper.Replace(validText(value))
			break
		}
	}
	w.line = append(append(w.line, w.separator), name...)
	w.line = append(append(append(w.line, '=', '"'), value...), '"')
	w.separator = ','
	return w
}

// end finishes a series.
func (w *exposition) end(value int64) {
	if w.separator == ',' {
		w.line = append(w.line, '}')
	}
	w.line = append(strconv.AppendInt(append(w.line, ' '), value, 10), '\n')
	_, _ = w.out.Write(w.line)
}
