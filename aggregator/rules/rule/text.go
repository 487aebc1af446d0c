package rule

import (
	"strings"
	"unicode/utf8"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// Limits on the text that a summary keeps, in bytes.
const (
	MaxMessage = 1024
	// MaxWord limits a reason, a state and an annotation's value.
	MaxWord = 253
)

// Tidy returns v in valid UTF-8 and within the limits. Every finding goes
// through it; a Reviewer that words a verdict from an object's text must call it.
func Tidy(v health.Verdict) health.Verdict {
	v.State, v.Reason, v.Message = clip(v.State, MaxWord), clip(v.Reason, MaxWord), clip(v.Message, MaxMessage)
	return v
}

// ValidUTF8 replaces what is not UTF-8, which would fail a whole gRPC message or scrape.
func ValidUTF8(text string) string {
	if utf8.ValidString(text) { // several times faster than ToValidUTF8's own scan
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func clip(text string, limit int) string {
	const ellipsis = "…"
	if text = ValidUTF8(text); len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}
