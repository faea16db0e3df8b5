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

// wordsIn trims a chunk's punctuation, and splits symbols at its ends into words of their own, as in "+New" or "Next→".
func wordsIn(chunk string) (words []string) {
	isPunctuation := func(r rune) bool { return unicode.IsPunct(r) && !strings.ContainsRune(`#%&@/\_-`, r) || r == '|' }
	isSymbol := func(r rune) bool {
		isGlyph := r >= utf8.RuneSelf && unicode.In(r, unicode.So, unicode.Sm, unicode.Co)
		return isGlyph || r == '<' || r == '>'
	}
	chunk = strings.TrimRightFunc(chunk, isPunctuation)
	// The point of ".env" and ".5" is a part of them.
	chunk = strings.TrimLeftFunc(chunk, func(r rune) bool { return isPunctuation(r) && (r != '.' || strings.HasPrefix(chunk, "..")) })
	start := strings.TrimLeftFunc(chunk, isSymbol)
	if rest, found := strings.CutPrefix(start, "+"); found && unicode.IsLetter(firstRune(rest)) {
		start = rest
	}
	core := strings.TrimRightFunc(start, isSymbol)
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

func hasAlphanumeric(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// key is the same for "Log in", "log-in" and "Login". In an address or a file name, a hyphen counts.
func (w wording) key() string {
	text, keepsHyphens := string(w), strings.ContainsAny(string(w), ".@/_")
	var key strings.Builder
	for i, r := range text {
		isSeparator := r == ' ' || r == '-' && !keepsHyphens
		joins := isSeparator && unicode.IsLetter(lastRune(text[:i])) && unicode.IsLetter(firstRune(text[i+1:]))
		if !joins {
			key.WriteRune(r)
		}
	}
	return key.String()
}

// has reports whether the text contains some whole words, in a row. With open, the last of them may be a prefix.
func (w wording) has(words wording, open bool) bool {
	text := string(w)
	// A number must end the text, as "3" is only a part of "3 March" and of "3 000".
	isNumber := !strings.ContainsFunc(string(words), unicode.IsLetter) && unicode.IsDigit(firstRune(string(words)))
	for from := 0; words != ""; from++ {
		at := strings.Index(text[from:], string(words))
		if at < 0 {
			return false
		}
		from += at
		before, after := text[:from], text[from+len(words):]
		endsWord := breaksBetween(string(words), after) && (after == "" || !isNumber)
		if breaksBetween(before, text[from:]) && (open || endsWord) {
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
	continuesAddress := start == '.' || start == '@'
	return scriptOf(end) != scriptOf(start) && !unicode.IsDigit(end) && !continuesAddress
}

// decorations match what decorates a name: a trailing keyboard shortcut, a trailing count, and a leading count or numbering.
var decorations = sync.OnceValue(func() []*regexp.Regexp {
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

// undecorated drops a name's shortcut, count or numbering, and the symbols around it. It is "" if no word is left.
func undecorated(name string) wording {
	if strings.ContainsAny(name, "0123456789+-(⌘⇧⌥⌃") {
		for _, mark := range decorations() {
			// What looks like a count is a part of "3 March 2026" and of "1 000".
			if rest := mark.ReplaceAllString(name, ""); mark == decorations()[0] || !strings.ContainsFunc(rest, isAmountRune) {
				name = rest
			}
		}
	}
	words := strings.Fields(string(wordingOf(name)))
	isSymbol := func(word string) bool { return !hasAlphanumeric(word) && !strings.ContainsFunc(word, isAmountRune) }
	for len(words) > 0 && isSymbol(words[0]) {
		words = words[1:]
	}
	for len(words) > 0 && isSymbol(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return wording(strings.Join(words, " "))
}

func isAmountRune(r rune) bool { return unicode.IsDigit(r) || unicode.Is(unicode.Sc, r) || r == '%' }
