package senses

import (
	"regexp"
	"slices"
	"strings"
)

// How far words alone can be believed.
const (
	shown   = 0.9
	unknown = 0.5
	absent  = 0.1
)

// Mentions says how surely a line of a text has all of some words, with nothing that turns them round.
func Mentions(text, phrase string) float64 {
	wanted, belief := Of(phrase), absent
	for line := range strings.Lines(text) {
		has := Of(line)
		if len(wanted) == 0 || slices.ContainsFunc(wanted, func(sense string) bool { return !slices.Contains(has, sense) }) {
			continue
		}
		if !contradicts(split(strings.ReplaceAll(line, "n't", " not")), split(phrase)) {
			return shown
		}
		belief = unknown
	}
	return belief
}

// Affirms says how surely a text answers a question with yes. Words can tell only what it shows, so any other question is left open.
func Affirms(text, question string) float64 {
	asksWhatShows := regexp.MustCompile(`(?i)^\s*(is there|are there|does (it|th(e|is) page) (show|say|have|mention|contain|list))\b`)
	if opening := asksWhatShows.FindString(question); opening != "" {
		subject := strings.NewReplacer("on the page", "", "on this page", "", " any ", " ").Replace(question[len(opening):])
		belief := Mentions(text, subject)
		// The page may have it in other words, or across lines.
		all := Of(text)
		if belief == absent && slices.ContainsFunc(Of(subject), func(sense string) bool { return slices.Contains(all, sense) }) {
			return unknown
		}
		return belief
	}
	return unknown
}
