package cli

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// harmful reports whether a terminal might act on r, or hide or reorder text for
// it. The two joiners are spared, as emoji and several scripts need them.
func harmful(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return r <= 0xffff && r != '\u200c' && r != '\u200d' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) ||
		r == 0xfffe || r == 0xffff
}

// escape spells out harmful characters as \uXXXX, which JSON reads back.
func escape(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, harmful) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if harmful(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// oneLine makes any text one harmless line.
func oneLine(s string) string {
	if strings.ContainsAny(s, "\n\r\t") {
		s = strings.Join(strings.Fields(s), " ")
	}
	return escape(s)
}

// runeWidth is the number of terminal cells that r takes.
func runeWidth(r rune) int {
	if r < 0x300 {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if k := width.LookupRune(r).Kind(); k == width.EastAsianWide || k == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

func textWidth(s string) int {
	n := 0
	for _, r := range s {
		n += runeWidth(r)
	}
	return n
}

// cut splits s after as many characters as fit in cells.
func cut(s string, cells int) (head, rest string) {
	for i, r := range s {
		if cells -= runeWidth(r); cells < 0 {
			return s[:i], s[i:]
		}
	}
	return s, ""
}

// truncate shortens s to cells, with an ellipsis. Zero is no limit.
func truncate(s string, cells int) string {
	if cells <= 0 || textWidth(s) <= cells {
		return s
	}
	head, _ := cut(s, cells-1)
	return head + "…"
}

// wrap breaks s at spaces into lines of at most cells. Zero is no limit.
func wrap(s string, cells int) []string {
	if cells <= 0 {
		return []string{s}
	}
	var lines []string
	for {
		head, rest := cut(s, max(cells, 2))
		if rest == "" {
			return append(lines, head)
		}
		if i := strings.LastIndexByte(head, ' '); i > 0 && rest[0] != ' ' {
			head, rest = s[:i], s[i:]
		}
		lines, s = append(lines, head), strings.TrimLeft(rest, " ")
	}
}

// some lists the first few words, and counts the rest.
func some(words []string, limit int) string {
	if len(words) <= limit {
		return strings.Join(words, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(words[:limit], ", "), len(words)-limit)
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	var joined string
	for _, part := range parts {
		if joined != "" && part != "" {
			joined += separator
		}
		joined += part
	}
	return joined
}
