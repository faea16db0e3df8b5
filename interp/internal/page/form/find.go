package form

import (
	"slices"

	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// findField looks for what takes one of an entry's values. inGroup says that this is a box of a group, which the value names.
func findField(page describe.Page, e entry, value string) (found describe.Found, inGroup bool) {
	if e.secret != "" {
		return page.Find(e.label, describe.Fill), false
	}
	found = page.Find(e.label, describe.Field)
	_, isSwitch := spelling.Switch(value)
	// A checkbox of a group may have the group's own label, so it counts only if the value is a yes or a no.
	isWholeMatch := found.Winner != nil && found.Whole
	if value == "" || (isWholeMatch && (!describe.IsToggle(found.Winner) || isSwitch)) {
		return found, false
	}
	if box := page.FindInGroup(e.label, value); box.IsThere() {
		return box, true
	}
	return found, false
}

// scope is a form or a dialog. The zero one is all that is outside any.
type scope snapshot.Element

func (s scope) has(item *snapshot.Item) bool {
	isOutsideAny := s == scope{} && len(item.Forms) == 0
	return !item.Blocked && (isOutsideAny || slices.Contains(item.Forms, snapshot.Element(s)))
}

func anyOf(scopes []scope) func(*snapshot.Item) bool {
	return func(item *snapshot.Item) bool {
		return slices.ContainsFunc(scopes, func(s scope) bool { return s.has(item) })
	}
}

// scopesOf lists those that an item is in, from the outermost.
func scopesOf(item *snapshot.Item) (scopes []scope) {
	for _, form := range item.Forms {
		scopes = append(scopes, scope(form))
	}
	if scopes == nil {
		return []scope{{}}
	}
	return scopes
}

// likeliestScopes returns the one with a field that is already set, or else those that have most of the labels.
func likeliestScopes(items []snapshot.Item, page describe.Page, entries []entry, done []setting) (best []scope) {
	var all []scope
	for i := range items {
		item := &items[i]
		if slices.ContainsFunc(done, func(s setting) bool { return s.item.Element == item.Element }) {
			return scopesOf(item)[:1]
		}
		if item.Usable && (describe.IsField(item) || describe.IsList(item)) && !slices.Contains(all, scopesOf(item)[0]) {
			all = append(all, scopesOf(item)[0])
		}
	}
	most := 0
	for _, s := range all {
		inside, count := page.Where(s.has), 0
		for _, e := range entries {
			if found, _ := findField(inside, e, e.values[0]); found.IsThere() {
				count++
			}
		}
		if count > most {
			best, most = nil, count
		}
		if count == most {
			best = append(best, s)
		}
	}
	return best
}

// rivalOf returns the label of another entry that has already set the found field, or that finds it too when own matches only in part.
func rivalOf(page describe.Page, found describe.Found, own entry, entries []entry, done []setting) (label string) {
	for _, s := range done {
		if s.label != own.label && s.item.Element == found.Winner.Element {
			return s.label
		}
	}
	for _, e := range entries {
		if other, _ := findField(page, e, e.values[0]); e.label != own.label && !found.Whole && other.Winner == found.Winner {
			return e.label
		}
	}
	return ""
}
