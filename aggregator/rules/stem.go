package rules

import (
	"math"
	"regexp"
	"strings"
	"unicode/utf8"
)

// stemLength returns the length of what successive runs share in their names:
// generateName, or else the name without its suffixes that are numbers, versions, dates or random.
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

// serial matches a piece of a version (v2, rc1) or of a timestamp (01t12, 00z), and a
// commit as git describes it. A word with a number, such as s3 or oauth2, names a thing.
var serial = regexp.MustCompile(`^((v|ver|rev|rc|alpha|beta|build|run)\d+((alpha|beta|rc)\d+)?|\d+(t\d+z?|z|(alpha|beta|rc)\d+)|(g|sha)[0-9a-f]{7,}|[a-f]{8,})$`)

func looksGenerated(part string) bool {
	const (
		digits = "0123456789"
		// random is the alphabet of Kubernetes' generated names, which spells no words.
		random = "bcdfghjklmnpqrstvwxz2456789"
		hash   = digits + "abcdef"
	)
	madeOf := func(alphabet string) bool { return part != "" && strings.Trim(part, alphabet) == "" }
	return madeOf(digits) || serial.MatchString(part) ||
		len(part) >= 5 && (madeOf(random) || strings.ContainsAny(part, digits) && (madeOf(hash) || madeOf(digits+"tz")))
}
