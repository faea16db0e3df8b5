package describe

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// wording is a text as it is compared: its words, a space apart, without case or the punctuation around them.
// Only a space ends a word, so an address, a file name, a date, a time or an amount is one.
type wording string

func wordingOf(text string) wording {
	var words []string
	for chunk := range strings.FieldsSeq(fold(text)) {
		words = append(words, wordsIn(chunk)...)
	}
	if len(words) == 0 {
		words = strings.Fields(text) // a name such as "…"
	}
	return wording(strings.Join(words, " "))
}

func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		case r == '’':
			return '\''
		case r == '−', r == '‐':
			return '-'
		}
		return r
	}, norm.NFKC.String(cases.Fold().String(text)))
}

// withoutAccents leaves other scripts alone, in which a mark makes another letter.
func withoutAccents(text string) string {
	var letter rune
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) && unicode.In(letter, unicode.Latin, unicode.Greek) {
			return -1
		}
		letter = r
		return r
	}, norm.NFD.String(text)))
}

// wordsIn takes the punctuation off a run of characters, and makes words of the pictures at its ends, as in "+New" or "Next→".
func wordsIn(chunk string) (words []string) {
	isPunctuation := func(r rune) bool { return unicode.IsPunct(r) && !strings.ContainsRune(`#%&@/\_-`, r) || r == '|' }
	isPicture := func(r rune) bool {
		return r >= utf8.RuneSelf && unicode.In(r, unicode.So, unicode.Sm, unicode.Co) || r == '<' || r == '>'
	}
	chunk = strings.TrimRightFunc(chunk, isPunctuation)
	// The point of ".env" and ".5" is a part of them.
	chunk = strings.TrimLeftFunc(chunk, func(r rune) bool { return isPunctuation(r) && (r != '.' || strings.HasPrefix(chunk, "..")) })
	start := strings.TrimLeftFunc(chunk, isPicture)
	if rest, found := strings.CutPrefix(start, "+"); found && unicode.IsLetter(firstRune(rest)) {
		start = rest
	}
	core := strings.TrimRightFunc(start, isPicture)
	for _, word := range []string{chunk[:len(chunk)-len(start)], core, start[len(core):]} {
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isWordy(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// key is the same for "Log in", "log-in" and "Login". In an address or a file name, a hyphen counts.
func (w wording) key() string {
	text, keepsHyphens := string(w), strings.ContainsAny(string(w), ".@/_")
	var key strings.Builder
	for i, r := range text {
		joins := (r == ' ' || r == '-' && !keepsHyphens) && unicode.IsLetter(lastRune(text[:i])) && unicode.IsLetter(firstRune(text[i+1:]))
		if !joins {
			key.WriteRune(r)
		}
	}
	return key.String()
}

// has reports whether some words stand together in a text. With open, the last of them may go on.
func (w wording) has(words wording, open bool) bool {
	text := string(w)
	// The 3 of "3 March" and of "3 000" is only a part.
	isNumber := !strings.ContainsFunc(string(words), unicode.IsLetter) && unicode.IsDigit(firstRune(string(words)))
	for from := 0; words != ""; from++ {
		at := strings.Index(text[from:], string(words))
		if at < 0 {
			return false
		}
		from += at
		before, after := text[:from], text[from+len(words):]
		if breaksBetween(before, text[from:]) && (open || breaksBetween(string(words), after) && (after == "" || !isNumber)) {
			return true
		}
	}
	return false
}

// breaksBetween reports whether a word ends where two texts meet. In a text without spaces, only a change of script or a mark shows that.
func breaksBetween(before, after string) bool {
	scriptOf := func(r rune) int {
		return slices.IndexFunc([]*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana}, func(script *unicode.RangeTable) bool {
			return unicode.Is(script, r) || r == 'ー' && script == unicode.Katakana
		})
	}
	end, start := lastRune(strings.TrimSuffix(before, " ")), firstRune(strings.TrimPrefix(after, " "))
	switch {
	case before == "" || after == "":
		return true
	case strings.HasSuffix(before, " ") || strings.HasPrefix(after, " "):
		return !unicode.IsDigit(end) || !unicode.IsDigit(start)
	}
	return scriptOf(end) != scriptOf(start) && !unicode.IsDigit(end) && start != '.' && start != '@'
}

// marks are what a name may have at its ends that is no part of it, known by their form.
var marks = sync.OnceValue(func() []*regexp.Regexp {
	const (
		count = `(\d{1,3}(,\d{3})+|\d{1,3}(\.\d)?k|\d{1,3}\+?)`
		keys  = `((?i:ctrl|strg|control|alt|option|shift|umschalt|maj|cmd|meta)( ?\+ ?|-))+[^\s)\]]+|([⌘⇧⌥⌃] ?\+? ?)+[^\s)\]]+|F(1[0-2]|[1-9])`
	)
	return []*regexp.Regexp{
		regexp.MustCompile(`\s+[(\[]?(` + keys + `)[)\]]?$|\s*\([A-Z]\)$`),
		regexp.MustCompile(`\s*[(\[（](\d+|` + count + `)[)\]）]$|\s+` + count + `$`),
		regexp.MustCompile(`^(\(?` + count + `\)?|(\d+\.)+)\s+`),
	}
})

// withoutMarks drops a name's shortcut, count or numbering, and the pictures around it. It is "" if no word is left.
func withoutMarks(name string) wording {
	if strings.ContainsAny(name, "0123456789+-(⌘⇧⌥⌃") {
		for _, mark := range marks() {
			// What looks like a count is a part of "3 March 2026" and of "1 000".
			if rest := mark.ReplaceAllString(name, ""); mark == marks()[0] || !strings.ContainsFunc(rest, isOfAmount) {
				name = rest
			}
		}
	}
	words := strings.Fields(string(wordingOf(name)))
	isPicture := func(word string) bool { return !isWordy(word) && !strings.ContainsFunc(word, isOfAmount) }
	for len(words) > 0 && isPicture(words[0]) {
		words = words[1:]
	}
	for len(words) > 0 && isPicture(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return wording(strings.Join(words, " "))
}

func isOfAmount(r rune) bool { return unicode.IsDigit(r) || unicode.Is(unicode.Sc, r) || r == '%' }
