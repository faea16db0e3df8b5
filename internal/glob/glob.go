// Package glob matches URLs against the patterns that commands take.
package glob

import (
	"regexp"
	"strings"
)

// Compile makes a matcher. With a *, which stands for any text, the pattern must cover the whole URL;
// without one, it may stand anywhere in it.
func Compile(pattern string) *regexp.Regexp {
	if !strings.Contains(pattern, "*") {
		return regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")))
	}
	parts := strings.Split(strings.ToValidUTF8(pattern, ""), "*")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return regexp.MustCompile("^" + strings.Join(parts, ".*") + "$")
}
