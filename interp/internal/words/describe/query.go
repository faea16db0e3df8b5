package describe

import (
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	escaper   = strings.NewReplacer("|", `\|`, "*", `\*`)
	unescaper = strings.NewReplacer(`\|`, "|", `\*`, "*")
)

// Escape quotes "|" and "*", so that a text is matched literally.
func Escape(text string) string { return escaper.Replace(text) }

// Alternatives returns the alternatives of "save|apply". A "|" beside a space is literal, as the look separates cells with " | ".
func Alternatives(text string) (alternatives []string) {
	start := 0
	for i := 1; i < len(text)-1; i++ {
		isLiteral := strings.ContainsRune(` \|`, rune(text[i-1])) || strings.ContainsRune(" |", rune(text[i+1]))
		if text[i] == '|' && !isLiteral {
			alternatives, start = append(alternatives, text[start:i]), i+1
		}
	}
	return append(alternatives, text[start:])
}

// minTruncated is the shortest that the look truncates a name to. An ellipsis in a shorter text is the page's own, as in "Save…".
const minTruncated = 24

// Literal unescapes one alternative. open says that it is a prefix: it ends in "*", or in the ellipsis of a truncated name.
func Literal(alternative string) (text string, open bool) {
	if rest, starred := strings.CutSuffix(alternative, "*"); starred && rest != "" && !strings.ContainsRune(` \`, lastRune(rest)) {
		return unescaper.Replace(rest), true
	}
	if rest, cut := strings.CutSuffix(alternative, "…"); cut && utf8.RuneCountInString(rest) >= minTruncated {
		return unescaper.Replace(rest), true
	}
	return unescaper.Replace(alternative), false
}

// phrase is some words of a description.
type phrase struct {
	wording
	key  string
	open bool
}

func phraseOf(words string) phrase {
	text, open := Literal(strings.TrimSpace(words))
	wording := wordingOf(text)
	return phrase{wording, wording.key(), open}
}

// reading is one way to split a description into a name and context words, which say where the element is.
type reading struct {
	name phrase
	// where has a phrase for each cell that is named. contextFirst says that it stood before the name, as in "billing city".
	where        []phrase
	contextFirst bool
}

// maxNameWords bounds the places at which a description is cut in two.
const maxNameWords = 16

func readingsOf(description string) []reading {
	words := strings.Fields(description)
	readings := []reading{{name: phraseOf(description)}}
	cut := func(name, where []string, contextFirst bool) {
		one := reading{name: phraseOf(strings.Join(name, " ")), contextFirst: contextFirst}
		for cell := range strings.SplitSeq(strings.Join(where, " "), " | ") {
			one.where = append(one.where, phraseOf(cell))
		}
		readings = append(readings, one)
	}
	for size := 1; size < len(words) && size <= maxNameWords; size++ {
		cut(words[:size], words[size:], false)
		cut(words[len(words)-size:], words[:len(words)-size], true)
	}
	return readings
}

// takeOrdinal reads a leading "first", "second", "third" or "last", which is place -1.
func takeOrdinal(description string) (place int, rest string, found bool) {
	word, rest, _ := strings.Cut(strings.TrimSpace(description), " ")
	index := slices.Index([]string{"last", "first", "second", "third"}, strings.ToLower(word))
	return index - 1, rest, index >= 0 && rest != ""
}
