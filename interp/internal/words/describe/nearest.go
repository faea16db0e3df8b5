package describe

import (
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Nearest returns a few items that share most with a description, for an error. With none that do, they are the first.
func Nearest(items []snapshot.Item, description string, purpose Purpose, count int) []snapshot.Item {
	// Fields are few and any may be meant; links and buttons that share nothing are no help.
	return ranked(items, description, purpose, count, purpose == Any || purpose == Click || purpose == Point)
}

// Likeliest is Nearest for a model, which may know an item that shares no word to be meant.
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
		if isSeen || suits(e.item, purpose) > unsuited && (e.item.Usable || purpose == Any || purpose == Point) {
			all = append(all, scored{e, e.share(wanted)})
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

// share scores what an item has of some words: in a name, then in its record. Below 4, it has none.
func (e *entry) share(wanted []string) (score int) {
	var named, around []string
	for _, n := range e.names {
		named = slices.Concat(named, looseWords(string(n.wording)), n.others)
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

// looseWords cuts at every mark, as anything in common is a reason to list a candidate.
func looseWords(text string) []string {
	return strings.FieldsFunc(withoutAccents(fold(text)), func(r rune) bool { return !isWordy(string(r)) })
}

// resemblance is 3 if a word is among some others, 2 if one is like it, and else 0.
func resemblance(word string, others []string) int {
	isLike := func(other string) bool {
		return min(len(word), len(other)) >= 3 && (strings.Contains(word, other) || strings.Contains(other, word)) ||
			min(len(word), len(other)) >= 4 && (word[:4] == other[:4] || cli.Nearest(word, []string{other}) != "")
	}
	switch {
	case slices.Contains(others, word):
		return 3
	case slices.ContainsFunc(others, isLike):
		return 2
	}
	return 0
}
