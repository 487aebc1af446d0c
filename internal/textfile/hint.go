package textfile

import (
	"bytes"
	"regexp"
)

// slips are causes that the parser's words do not name, and that are hard to see.
var slips = []struct {
	pattern *regexp.Regexp
	hint    string
}{
	{regexp.MustCompile(`(?m)^ *\t`), "; a line is indented with a tab"},
	{regexp.MustCompile(`(?m)(^ *-?|:)\x{A0}`), "; a no-break space stands where a space should"},
	{regexp.MustCompile(`(?m)^\s*//`), "; // does not start a comment"},
	{regexp.MustCompile("(?m)^```"), "; a Markdown fence was copied along"},
	{regexp.MustCompile(`\{\{`), "; is this a template that was never rendered?"},
}

// YAMLHint looks for a slip around the line of a YAML error, and returns words to
// add to the error, or "". It never quotes the text, which may be a Secret's.
func YAMLHint(text []byte, line int) string {
	lines := bytes.SplitAfterN(text, []byte{'\n'}, line+2)
	near := bytes.Join(lines[max(min(line, len(lines))-3, 0):min(line+1, len(lines))], nil)
	for _, slip := range slips {
		if slip.pattern.Match(near) {
			return slip.hint
		}
	}
	return ""
}
