package form

import (
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Pair is one LABEL=VALUE. Either may hold an equals sign, so the page has a say in where it is cut.
type Pair struct {
	text string
	// cuts are the places of its equals signs, the likeliest first.
	cuts     []int
	isSecret bool
}

// ReadPair reads LABEL=VALUE, or LABEL=NAME for a secret.
func ReadPair(text string, isSecret bool) (pair Pair, ok bool) {
	pair = Pair{text: strings.TrimPrefix(strings.TrimLeft(text, " "), "~"), isSecret: isSecret}
	var inBrackets []int
	for i, depth := 0, 0; i < len(pair.text) && len(pair.cuts)+len(inBrackets) < maxCuts; i++ {
		switch pair.text[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '=':
			if depth > 0 {
				inBrackets = append(inBrackets, i)
			} else {
				pair.cuts = append(pair.cuts, i)
			}
		}
	}
	pair.cuts = append(pair.cuts, inBrackets...)
	return pair, len(pair.cuts) > 0 && pair.cuts[0] > 0
}

// maxCuts keeps a long value, such as a program, from being tried as many labels.
const maxCuts = 12

// entry is what one field is to get: a secret, or one value or more.
type entry struct {
	label, secret string
	values        []string
	// item is set if the field has been chosen already.
	item *snapshot.Item
}

// entriesOf cuts each pair after the longest label that the page has whole, or else at the likeliest place. A label that is
// repeated gives several values.
func entriesOf(pairs []Pair, page describe.Page) (entries []entry) {
	for _, pair := range pairs {
		cut := pair.cuts[0]
		for _, other := range pair.cuts[1:] {
			if other > cut && page.Find(describe.Escape(pair.text[:other]), describe.Field).Exact {
				cut = other
			}
		}
		label, value := strings.TrimSpace(pair.text[:cut]), pair.text[cut+1:]
		known := slices.IndexFunc(entries, func(e entry) bool { return strings.EqualFold(e.label, label) && e.secret == "" })
		switch {
		case pair.isSecret:
			entries = append(entries, entry{label: label, secret: value, values: []string{""}})
		case known >= 0:
			entries[known].values = append(entries[known].values, value)
		default:
			entries = append(entries, entry{label: label, values: []string{value}})
		}
	}
	return entries
}
