// Package senses reads English for `task` and `ask`, which must judge a goal or a question without a caller's help.
// No target is found by it.
package senses

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// word is a word without its case, accents or plural, and the sense that it shares with its synonyms.
type word struct{ stem, sense string }

func set(words string) map[string]bool {
	members := map[string]bool{}
	for member := range strings.FieldsSeq(words) {
		members[member] = true
	}
	return members
}

// vocabulary is built when it is first needed, to keep it off the path of a short call.
var vocabulary = sync.OnceValue(func() (v struct {
	// phrases are read as one word, and senses gives the first of a word's synonyms.
	phrases                   map[[2]string]string
	senses                    map[string]string
	opposites                 map[string][]string
	fillers, verbs, reversers map[string]bool
}) {
	v.phrases, v.senses, v.opposites = map[[2]string]string{}, map[string]string{}, map[string][]string{}
	for _, synonyms := range []string{
		"sign_in log_in log_on sign_on", "sign_out log_out log_off", "sign_up register create_account", "e_mail mail", "user_name user",
		"pass_word passphrase pwd", "phone telephone tel mobile", "post_code zip zip_code postal_code", "sur_name last_name family_name",
		"first_name given_name forename", "web_site url homepage", "new create add plus", "delete remove trash bin", "edit modify pencil change",
		"search find query magnifier", "close dismiss x", "setting preference gear cog", "save update", "next forward", "previous prev",
		"cart basket bag", "company organization organisation org", "repository repo", "pull_request pr merge_request",
		"document doc documentation", "picture image photo", "folder directory", "refresh reload", "quantity qty", "color colour",
		"city town", "run execute play", "duplicate clone", "help support", "accept agree", "reject decline", "favorite favourite",
		"check_box", "drop_down", "check_out", "hamburger menu", "date_of_birth birthday dob", "description desc describe", "biography bio",
		"thumb_up +1", "thumb_down -1",
	} {
		var sense string
		for synonym := range strings.FieldsSeq(synonyms) {
			parts := strings.Split(strings.Replace(synonym, "_of_", "_", 1), "_")
			joined := strings.Join(parts, "")
			if len(parts) == 2 {
				v.phrases[[2]string(parts)] = joined
			}
			sense = cmp.Or(sense, joined)
			v.senses[joined] = sense
		}
	}
	for pair := range strings.FieldsSeq("on/off in/out up/down yes/no left/right top/bottom before/after above/below from/to") {
		a, b, _ := strings.Cut(pair, "/")
		v.opposites[a], v.opposites[b] = append(v.opposites[a], b), append(v.opposites[b], a)
	}
	v.fillers = set("a an the to of for in on at by with my your this that please from into as is and me s")
	// A verb says what a control does, so it must be asked for, and cannot be found in what merely stands near.
	v.verbs = set("new delete edit close save cancel send submit publish reset clear discard copy duplicate move rename download upload " +
		"import export print share archive restore block ban approve reject accept merge pay buy install activate deactivate enable disable " +
		"lock unlock subscribe unsubscribe follow unfollow watch unwatch star unstar pin unpin stop restart reopen revoke transfer " +
		"leave empty view preview hide signin signout signup run apply unapprove uninstall forgot lost generate confirm repeat " +
		"retype interrupt shut")
	// These turn a name's meaning round, or widen it.
	v.reversers = set("not no never without dont non all every permanently undo anti")
	return v
})

// split cuts text into words. A script without spaces has a word for each character.
func split(text string) (words []word) {
	var stems []string
	var current []rune
	plurals := map[int]bool{}
	end := func() {
		if len(current) > 0 {
			stem := singular(string(current))
			plurals[len(stems)] = stem != string(current)
			stems, current = append(stems, stem), nil
		}
	}
	letters := []rune(norm.NFD.String(strings.ReplaceAll(strings.ToLower(text), "ß", "ss")))
	for i, r := range letters {
		switch {
		case r == '.' && i > 0 && i+1 < len(letters) && unicode.IsDigit(letters[i-1]) && unicode.IsDigit(letters[i+1]):
			current = append(current, r) // 1.2 is neither 1 nor 2
		case (r == '+' || r == '-') && (i == 0 || letters[i-1] == ' ') && i+1 < len(letters) && unicode.IsDigit(letters[i+1]):
			current = append(current, r) // and -1 is not +1
		case r >= 0x300 && r <= 0x36f, r == '\'' && len(current) > 0 && current[len(current)-1] == 'n', r == '’' && string(current) == "don":
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			end()
			stems = append(stems, string(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			current = append(current, r)
		default:
			end()
		}
	}
	if end(); len(stems) == 0 {
		stems = strings.Fields(strings.NewReplacer("×", "x", "✕", "x").Replace(text)) // a name such as "+"
	}
	v := vocabulary()
	for i := 0; i < len(stems); i++ {
		stem := stems[i]
		for _, gap := range []int{1, 2} {
			if i+gap < len(stems) && (gap == 1 || v.fillers[stems[i+1]]) && v.phrases[[2]string{stem, stems[i+gap]}] != "" {
				stem, i = v.phrases[[2]string{stem, stems[i+gap]}], i+gap
				break
			}
		}
		sense := cmp.Or(v.senses[stem], stem)
		if plurals[i] && v.verbs[sense] {
			sense = stem + "s" // "Updates" and "Downloads" are places, not actions
		}
		words = append(words, word{stem, sense})
	}
	return words
}

func singular(text string) string {
	switch {
	case len(text) <= 3 || text == "news" || text == "this" || strings.HasSuffix(text, "ss") || strings.HasSuffix(text, "us"):
		return text
	case strings.HasSuffix(text, "ies"):
		return strings.TrimSuffix(text, "ies") + "y"
	case strings.HasSuffix(text, "ches") || strings.HasSuffix(text, "shes") || strings.HasSuffix(text, "xes") ||
		strings.HasSuffix(text, "sses"):
		return strings.TrimSuffix(text, "es")
	}
	return strings.TrimSuffix(text, "s")
}

func (w word) isFiller() bool { return vocabulary().fillers[w.stem] }

func hasSense(words []word, sense string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.sense == sense })
}

// contradicts reports whether a name says the opposite of what is wanted, as "Zoom out" does for "zoom in".
func contradicts(name, wanted []word) bool {
	v := vocabulary()
	return slices.ContainsFunc(name, func(w word) bool {
		opposed := slices.ContainsFunc(v.opposites[w.stem], func(other string) bool { return hasSense(wanted, other) && !hasSense(name, other) })
		return !hasSense(wanted, w.sense) && (opposed || v.reversers[w.stem])
	})
}

// Of returns what a text's words mean, without the small ones. Synonyms have one sense, such as "new" for "add".
func Of(text string) (senses []string) {
	for _, w := range split(text) {
		if !w.isFiller() && !slices.Contains(senses, w.sense) {
			senses = append(senses, w.sense)
		}
	}
	return senses
}

// IsVerb is true of a sense that says what a control does.
func IsVerb(sense string) bool { return vocabulary().verbs[sense] }

// Negates is true of a sense that turns the meaning of others round, or widens it.
func Negates(sense string) bool { return vocabulary().reversers[sense] }
