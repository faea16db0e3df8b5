// Package shorten is the one way to cut text. It marks each cut, by which the redactor knows what is left of a secret.
package shorten

import "strings"

// Mark stands where text was left out.
const Mark = "…"

// To cuts text to limit characters, the last of them the mark.
func To(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count, end := 0, 0
	for i := range text {
		if count++; count == limit {
			end = i
		} else if count > limit {
			return text[:end] + Mark
		}
	}
	return text
}

// WithoutUser drops the user name and password from a word that is a URL.
func WithoutUser(word string) string {
	scheme, rest, isURL := strings.Cut(word, "://")
	if at := strings.LastIndex(rest[:strings.IndexAny(rest+"/", "/?#")], "@"); isURL && at >= 0 {
		return scheme + "://" + rest[at+1:]
	}
	return word
}
