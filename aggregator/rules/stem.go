package rules

import (
	"math"
	"strings"
	"unicode/utf8"
)

// stemLength returns the length of what successive runs share in their names:
// generateName, or else the name without its numeric and random-looking suffixes.
func stemLength(name, generateName string) uint8 {
	if generateName != "" && strings.HasPrefix(name, generateName) {
		name = strings.TrimRight(generateName, "-.")
	} else {
		for {
			cut := strings.LastIndexAny(name, "-.")
			if cut <= 0 || !looksGenerated(name[cut+1:]) {
				break
			}
			name = name[:cut]
		}
	}
	length := min(len(name), math.MaxUint8)
	for length < len(name) && !utf8.RuneStart(name[length]) {
		length--
	}
	return uint8(length)
}

func looksGenerated(part string) bool {
	const (
		digits = "0123456789"
		// random is the alphabet of Kubernetes' generated names, which spells no words.
		random = "bcdfghjklmnpqrstvwxz2456789"
		hash   = digits + "abcdef"
	)
	madeOf := func(alphabet string) bool { return part != "" && strings.Trim(part, alphabet) == "" }
	return madeOf(digits) ||
		len(part) >= 5 && (madeOf(random) || strings.ContainsAny(part, digits) && (madeOf(hash) || madeOf(digits+"tz")))
}
