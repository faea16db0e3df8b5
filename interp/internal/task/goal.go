package task

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agentbrowser/agent-browser/interp/internal/senses"
)

// words are senses, as package senses has them.
type words []string

func wordsOf(texts ...string) words {
	return senses.Of(camelHumps().ReplaceAllString(strings.Join(texts, " . "), "$1 $2"))
}

var camelHumps = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b([a-z]{2,})([A-Z][a-z])`) })

func list(spelled string) words { return strings.Fields(spelled) }

func (w words) has(sense string) bool { return slices.Contains(w, sense) }

func (w words) hasAny(others words) bool { return slices.ContainsFunc(w, others.has) }

func (w words) without(others ...words) words {
	return slices.DeleteFunc(slices.Clone(w), slices.Concat(others...).has)
}

// shareIn is the part of the words that some others have. Of no words, that is all.
func (w words) shareIn(others ...words) float64 {
	if len(w) == 0 {
		return 1
	}
	return 1 - float64(len(w.without(others...)))/float64(len(w))
}

func (w words) within(others ...words) bool { return w.shareIn(others...) == 1 }

func (w words) verbs() words {
	return slices.DeleteFunc(slices.Clone(w), func(sense string) bool { return !senses.IsVerb(sense) && !commits.has(sense) })
}

// uncounted drops numbers, as in "Issues 39".
func (w words) uncounted() words {
	return slices.DeleteFunc(slices.Clone(w), func(sense string) bool { return strings.Trim(sense, "0123456789.") == "" })
}

// sameText reports whether a name is a value, but for case, punctuation, and a mark such as "#12" or "(3)".
func sameText(name, value string) bool {
	plain := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	wanted := plain(value)
	return len(wanted) > 0 && (slices.Equal(plain(name), wanted) || slices.Equal(plain(numberMarks().ReplaceAllString(name, "")), wanted))
}

var numberMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#\d+|\(\d+\)`) })

var (
	// commits are the verbs, besides describe's, of a control that pays, sends or deletes.
	commits = list("purchase checkout donate book reserve invite destroy erase wipe purge spam unspam vote finish")
	// vague words of a goal name nothing on a page.
	vague = list("site all me our it there that which what how many much total number are be one form fill some given")
)

// intent is what kind of thing a goal wants.
type intent int

const (
	// other is done by a control that has its verb.
	other intent = iota
	// reach is a page, perhaps searched or filtered. It changes nothing.
	reach
	signIn
	create
	change
)

// goal is a stage's words, taken apart.
type goal struct {
	text string
	intent
	// verbs are those that its control may have.
	verbs words
	// nouns are all its other words, and head those before the first preposition, which say what it is about.
	nouns, head words
	// names are the things that it quotes.
	names    []string
	searches bool
}

var (
	quoted       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["“]([^"”]+)["”]`) })
	prepositions = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i) (in|on|for|to|of|with|from|at|by|as|called|named|titled|about|under) .*`)
	})
)

// parseGoal reads a stage. passing says that it is enough to get there, unless it has a verb that says otherwise.
func parseGoal(text string, values []Value, passing bool) goal {
	g := goal{text: text}
	for _, match := range quoted().FindAllStringSubmatch(text, -1) {
		g.names = append(g.names, match[1])
	}
	text = quoted().ReplaceAllString(text, "")
	for _, value := range values {
		if value.Text != "" && len(wordsOf(value.Text).verbs()) == 0 && !wordsOf(value.Text).within(wordsOf(value.Name)) {
			text = regexp.MustCompile(`(?i) `+regexp.QuoteMeta(strings.ToValidUTF8(value.Text, ""))+`($|[ ,.])`).ReplaceAllString(text, " ")
		}
	}
	all := wordsOf(text)
	if len(all) == 0 {
		return g
	}
	verb, opening := all[0], strings.Join(strings.Fields(strings.ToLower(text)), " ")
	g.verbs, g.searches = words{verb}, verb == "search" || verb == "look"
	opensOne := slices.ContainsFunc([]string{"open a ", "open an "}, func(start string) bool { return strings.HasPrefix(opening, start) })
	switch {
	case verb == "signin":
		g.intent = signIn
	case opensOne || list("new file write draft start compose").has(verb) || strings.HasPrefix(opening, "make a"):
		g.intent, g.verbs = create, words{verb, "new"}
	case list("open show go view see display visit browse list look read get count search filter sort navigate how what which").has(verb):
		g.intent = reach
	case list("edit save set rename turn switch make configure enable disable assign").has(verb):
		g.intent, g.verbs = change, words{verb, "edit", "save"}
	case passing && len(all.verbs()) == 0:
		g.intent, g.verbs = reach, nil
	}
	// "Open" may be both the verb and a state, as in "open the open issues".
	if _, text, _ = strings.Cut(opening+" ", " "); g.verbs == nil {
		text = opening
	}
	// "The settings page" is the settings, but "the pages" are pages.
	idle := vague
	if places := list("page screen tab list up only"); g.intent == reach && !wordsOf(text).within(vague, places) {
		idle = slices.Concat(vague, places.without(wordsOf(regexp.MustCompile(`\w+s\b`).FindAllString(text, -1)...)))
	}
	g.nouns = wordsOf(text).without(idle)
	g.head = wordsOf(prepositions().ReplaceAllString(" "+text+" ", "")).without(idle)
	if g.intent == signIn {
		g.nouns, g.head = nil, nil
	}
	return g
}

// identifies reports whether a value may name the thing that the goal is about, instead of going into a field.
func (g goal) identifies(value Value, pending int) bool {
	name := wordsOf(value.Name)
	switch {
	case value.Secret != "" || !name.hasAny(g.nouns) && value.Name != quotedName:
		return false
	case value.Name == quotedName:
		return true
	case g.intent == create:
		return !name.hasAny(g.head)
	}
	return g.intent != change || pending > 1
}

// quotedName is the name of a value that the goal quotes. Such a value is never typed.
const quotedName = "(quoted)"
