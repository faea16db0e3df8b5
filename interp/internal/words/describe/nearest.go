package describe

import (
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Nearest returns the items most like a description, to list in an error. If no field is like it, it returns the first fields.
func Nearest(items []snapshot.Item, description string, purpose Purpose, count int) []snapshot.Item {
	// Fields are few and any may be meant; links and buttons that share nothing are no help.
	return ranked(items, description, purpose, count, purpose == Any || purpose == Click || purpose == Point)
}

// Likeliest is Nearest for a decider. It keeps items that share no word, as a model may still recognise the right one.
func Likeliest(items []snapshot.Item, description string, purpose Purpose, count int) []snapshot.Item {
	return ranked(items, description, purpose, count, false)
}

func ranked(items []snapshot.Item, description string, purpose Purpose, count int, mustShare bool) (nearest []snapshot.Item) {
	type scored struct {
		*entry
		score int
	}
	var all []scored
	wanted := looseWords(description)
	for _, e := range Read(items).entries {
		// Text is never clicked by its words, but it may be what the caller saw.
		isSeen := purpose == Click && wordingOf(e.item.Name) == wordingOf(description)
		isReachable := e.item.Usable || purpose == Any || purpose == Point
		isSuited := suits(e.item, purpose) > unsuited && isReachable
		if isSeen || isSuited {
			all = append(all, scored{e, e.overlap(wanted)})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return b.score - a.score })
	for _, candidate := range all[:min(count, len(all))] {
		if candidate.score > 3 || !mustShare {
			nearest = append(nearest, *candidate.item)
		}
	}
	return nearest
}

// overlap scores how many of the words an item has, in its names or, for less, in its record. A score below 4 means none.
func (e *entry) overlap(wanted []string) (score int) {
	var named, around []string
	for _, n := range e.names {
		named = slices.Concat(named, looseWords(string(n.wording)), n.synonymKeys)
	}
	for _, cell := range e.cells {
		around = append(around, looseWords(string(cell.wording))...)
	}
	for _, word := range wanted {
		score += max(6*resemblance(word, named), 2*resemblance(word, around))
	}
	if !e.item.Blocked {
		score += 2
	}
	if !e.item.InSiteChrome {
		score++
	}
	return score
}

// NearestFirst orders the labels of a list by how much they share with some words.
func NearestFirst(labels []string, words string) []string {
	wanted, scores := looseWords(words), map[string]int{}
	for _, label := range labels {
		has := looseWords(label)
		scores[label] = 0
		for _, word := range wanted {
			scores[label] += resemblance(word, has)
		}
	}
	return slices.SortedStableFunc(slices.Values(labels), func(a, b string) int { return scores[b] - scores[a] })
}

// looseWords splits at all punctuation, as any overlap is reason enough to list a candidate.
func looseWords(text string) []string {
	return strings.FieldsFunc(withoutAccents(fold(text)), func(r rune) bool { return !hasAlphanumeric(string(r)) })
}

// resemblance is 3 if a word is among some others, 2 if one is like it, and else 0.
func resemblance(word string, candidates []string) int {
	isLike := func(other string) bool {
		shorter := min(len(word), len(other))
		if shorter >= 3 && (strings.Contains(word, other) || strings.Contains(other, word)) {
			return true
		}
		return shorter >= 4 && (word[:4] == other[:4] || cli.Nearest(word, []string{other}) != "")
	}
	switch {
	case slices.Contains(candidates, word):
		return 3
	case slices.ContainsFunc(candidates, isLike):
		return 2
	}
	return 0
}
