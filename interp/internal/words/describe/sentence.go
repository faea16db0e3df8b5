package describe

import (
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/snapshot"
)

// Meaning is a set of words that a task knows, in any of the vocabularies.
type Meaning string

// The meanings.
const (
	// Show has the verbs of a goal that only wants to see something.
	Show Meaning = "show"
	// Change has those of one that gives fields new values.
	Change  Meaning = "change"
	SignIn  Meaning = "signIn"
	SignOut Meaning = "signOut"
	// Next, Previous and More name the way to a later page or step, to an earlier one, and to more of a list.
	Next     Meaning = "next"
	Previous Meaning = "previous"
	More     Meaning = "more"
	fillers  Meaning = "fillers"
)

// Words lists a meaning's words in every vocabulary, as a goal and its page may be in different languages.
func (m Meaning) Words() (words []string) {
	for _, v := range vocabularies() {
		words = append(words, v.Goals[m]...)
	}
	return words
}

// Names reports whether a name is one of a meaning's words.
func (m Meaning) Names(name string) bool {
	key := undecorated(name).key()
	return slices.ContainsFunc(m.Words(), func(word string) bool { return wordingOf(word).key() == key })
}

// Same reports whether two texts differ only by case, spacing and the punctuation around their words.
func Same(a, b string) bool { return a != "" && wordingOf(a) == wordingOf(b) }

// Alike is Same for names, which may also differ by a count or a shortcut.
func Alike(a, b string) bool { return undecorated(a) != "" && undecorated(a) == undecorated(b) }

// ContainsWords reports whether a text contains some whole words, in a row.
func ContainsWords(text, words string) bool {
	has, wanted := wordingOf(text), wordingOf(words)
	return has.has(wanted, false)
}

// Sentence is a text that mentions names among other words, as a goal does. Filler words such as "the" are removed.
type Sentence struct{ text string }

// ReadSentence normalizes a text.
func ReadSentence(text string) Sentence { return Sentence{withoutFillers(wordingOf(text))} }

func withoutFillers(text wording) string {
	fillerWords, words := fillers.Words(), strings.Fields(string(text))
	var kept []string
	for i, word := range words {
		// The letter of "Plan A" is no article.
		if isLetter := i == len(words)-1 && len(word) == 1; isLetter || !slices.Contains(fillerWords, word) {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}

// spellings are the forms that a name may take in a sentence: whole, without its count, or singular.
func spellings(name string) []string {
	bare := withoutFillers(undecorated(name))
	all := []string{withoutFillers(wordingOf(name)), bare}
	if singular, isPlural := strings.CutSuffix(bare, "s"); isPlural && len(singular) > 2 {
		all = append(all, singular)
	}
	if stem, isPlural := strings.CutSuffix(bare, "ies"); isPlural {
		all = append(all, stem+"y")
	}
	return all
}

// Has reports whether all of a name stands in the sentence.
func (s Sentence) Has(name string) bool {
	return slices.ContainsFunc(spellings(name), func(spelled string) bool { return wording(s.text).has(wording(spelled), false) })
}

// Starts reports whether the sentence begins with one of some names.
func (s Sentence) Starts(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(s.text+" ", withoutFillers(undecorated(name))+" ")
	})
}

// First is its first word.
func (s Sentence) First() string {
	first, _, _ := strings.Cut(s.text, " ")
	return first
}

// Without returns the words that none of some names accounts for.
func (s Sentence) Without(names ...string) (left []string) {
	words := strings.Fields(s.text)
	taken := make([]bool, len(words))
	for _, name := range names {
		for _, spelled := range spellings(name) {
			run := strings.Fields(spelled)
			for at := 0; at+len(run) <= len(words); at++ {
				if slices.Equal(words[at:at+len(run)], run) {
					copy(taken[at:], slices.Repeat([]bool{true}, len(run)))
				}
			}
		}
	}
	for i, word := range words {
		if !taken[i] {
			left = append(left, word)
		}
	}
	return left
}

// IsSearchBox is true of a field that says that it is one.
func IsSearchBox(item *snapshot.Item) bool {
	return (&entry{item: item, vocabulary: vocabularyOf(item.Language)}).isSearchBox()
}

// TakesText is true of a field in which one types.
func TakesText(item *snapshot.Item) bool { return takesText(item) }
