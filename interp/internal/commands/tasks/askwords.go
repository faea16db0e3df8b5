package tasks

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// quotedParts returns what a question has in quotation marks, or else all of it.
func quotedParts(question string) []string {
	// An apostrophe within a word, as in "it's", neither opens nor closes.
	quotation := regexp.MustCompile(`".+?"|[“„”].+?[”“]|«.+?»|».+?«|「.+?」|『.+?』|\B['‘‚].+?['’‘]\B`)
	var parts []string
	for _, quoted := range quotation.FindAllString(question, -1) {
		letters := []rune(quoted)
		parts = append(parts, strings.TrimSpace(string(letters[1:len(letters)-1])))
	}
	if len(parts) == 0 {
		return []string{question}
	}
	return parts
}

// prose is a text, divided so that words can be looked for in it.
type prose struct {
	sentences []string
	words     []string
	// sentenceOf has the index of each word's sentence.
	sentenceOf []int
}

func proseOf(text string) prose {
	// A full stop ends a sentence only before a space, so that "4.50" stays whole. Chinese and Japanese put no space after theirs.
	sentence := regexp.MustCompile(`(?m).*?(?:[.!?؟।]["'”’»)]*\s|[。！？][」』”）]*|$)`)
	p := prose{sentences: sentence.FindAllString(text, -1)}
	for i, one := range p.sentences {
		for _, word := range wordsOf(one) {
			p.words, p.sentenceOf = append(p.words, word), append(p.sentenceOf, i)
		}
	}
	return p
}

// sentencesWith returns each sentence in which a phrase's words stand together. Sentences that they run across count as one.
func (p prose) sentencesWith(phrase string) []string {
	wanted, found := wordsOf(phrase), []string{}
	for start := 0; len(wanted) > 0 && start+len(wanted) <= len(p.words); start++ {
		end := start + len(wanted)
		if !slices.Equal(p.words[start:end], wanted) {
			continue
		}
		around := strings.Join(p.sentences[p.sentenceOf[start]:p.sentenceOf[end-1]+1], " ")
		if around = strings.Join(strings.Fields(around), " "); !slices.Contains(found, around) {
			found = append(found, around)
		}
	}
	return found
}

// unspaced are the scripts in which no space need mark the end of a word.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// wordsOf divides a text into words, without case or punctuation. A symbol such as € is a word, as is each letter of an unspaced script.
func wordsOf(text string) []string {
	var spaced strings.Builder
	for _, r := range cases.Fold().String(norm.NFKC.String(text)) {
		switch {
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			// It is invisible, like a soft hyphen.
		case unicode.IsPunct(r):
			spaced.WriteByte(' ')
		case unicode.IsSymbol(r) || unicode.In(r, unspaced...):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}
