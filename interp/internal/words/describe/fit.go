package describe

import (
	"slices"
	"strings"
)

// likeness is how some words answer to a name.
type likeness int

const (
	unlike likeness = iota
	// byCode is for a field, by what its markup calls it.
	byCode
	// byPart is for a field, by some words of its label.
	byPart
	byCell
	byStart
	bySynonym
	byWhole
)

// closeness is how the rest of a description belongs to an item.
type closeness int

const (
	elsewhere closeness = iota
	inSection
	inRecord
	// nothingLeft says that the name, or the name and the role, are all of the description.
	nothingLeft
)

// fit is how well one item answers a description.
type fit struct {
	*entry
	by       name
	likeness likeness
	where    closeness
	suited   int
	// cell is the first of the record's cells that has the words, and wholeCell says that it has no others.
	cell      int
	wholeCell bool
	// needsNamesake says that the other words are too weak to do more than tell the item from its namesakes.
	needsNamesake bool
}

// compare orders fits, by each of these in turn.
func (f fit) compare(other fit) int { return slices.Compare(f.ranks(), other.ranks()) }

func (f fit) ranks() []int {
	rank := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	return []int{
		rank(!f.item.Blocked), rank(f.item.Usable || f.likeness >= byWhole), int(f.likeness), int(f.where), f.suited, rank(f.item.InPopup),
		rank(f.by.source >= fromLabel), rank(!f.item.InSiteChrome), rank(!f.by.shortened),
	}
}

// outdoes is true if a record has just the words in a cell, and the other only more words, in that cell or a later one.
// "Bob" as the manager in one row does not outdo "Bob Stone" as the name of another.
func (f fit) outdoes(other fit) bool { return f.wholeCell && !other.wholeCell && f.cell <= other.cell }

// measure returns the best fit of any reading to any of an item's names.
func (p Page) measure(e *entry, readings []reading, purpose Purpose) (best fit, fits bool) {
	suited := suits(e.item, purpose)
	if suited == unsuited {
		return best, false
	}
	for _, r := range readings {
		for _, n := range e.names {
			one := fit{entry: e, by: n, suited: suited, likeness: e.liken(n, r.name, purpose)}
			if one.likeness == unlike && r.where == nil && purpose.givesValue() && p.isPartOf(e, n, r.name) {
				one.likeness = byPart
			}
			if one.likeness == unlike || !one.place(r, purpose) || one.needsNamesake && !p.hasNamesake(e, n) {
				continue
			}
			if !fits || one.compare(best) > 0 {
				best, fits = one, true
			}
		}
	}
	return best, fits
}

func (e *entry) liken(n name, words phrase, purpose Purpose) likeness {
	isWhole, starts := n.key == words.key, words.open && strings.HasPrefix(string(n.wording), string(words.wording))
	switch {
	case n.source == fromCode && (isWhole || slices.Contains(n.others, words.key)):
		return byCode
	case n.source == fromCell && (isWhole || starts):
		return byCell
	case n.source <= fromCell:
		return unlike
	case isWhole:
		return byWhole
	case slices.Contains(n.others, words.key), purpose.givesValue() && takesValue(e.item) && e.differByPlural(n.key, words.key):
		return bySynonym
	case starts:
		return byStart
	}
	return unlike
}

func (e *entry) differByPlural(a, b string) bool {
	return slices.ContainsFunc(e.vocabulary.Plurals, func(ending string) bool { return len(a) > 2 && (a == b+ending || b == a+ending) })
}

// isPartOf reports whether some words are a part of a field's label by which it may be found.
func (p Page) isPartOf(e *entry, n name, words phrase) bool {
	if n.source < fromLabel || !takesValue(e.item) || !n.has(words.wording, words.open) {
		return false
	}
	// "Search by title" is no field for a title. In a language that is not known, a search box is a line that stands alone, unlabelled.
	if e.isSearchBox() {
		first, _, _ := strings.Cut(string(words.wording), " ")
		return slices.Contains(e.vocabulary.Search, first) || slices.Contains(e.vocabulary.Search, string(lastWord(words.wording)))
	}
	return !takesText(e.item) || slices.Contains(e.item.Hints, "editor") ||
		!e.item.InSiteChrome && (!slices.Contains(e.item.Hints, e.item.Name) || e.item.InPopup || p.hasCompany(e))
}

func lastWord(w wording) wording { return w[strings.LastIndexByte(string(w), ' ')+1:] }

// hasCompany reports whether a field is in a form with another that takes text.
func (p Page) hasCompany(e *entry) bool {
	return len(e.item.Forms) > 0 && slices.ContainsFunc(p.entries, func(other *entry) bool {
		return other != e && takesText(other.item) && slices.Contains(other.item.Forms, e.item.Forms[len(e.item.Forms)-1])
	})
}

func (p Page) hasNamesake(e *entry, n name) bool {
	return slices.ContainsFunc(p.entries, func(other *entry) bool {
		return other != e && other.item.Role == e.item.Role && slices.ContainsFunc(other.names, func(own name) bool { return own.key == n.key })
	})
}

// place accounts for the words that are not the name, and reports whether it could.
func (f *fit) place(r reading, purpose Purpose) bool {
	isField := IsField(f.item)
	switch {
	case r.where == nil || !r.whereFirst && len(r.where) == 1 && f.isCalled(r.where[0].key):
		f.where = nothingLeft
		return f.by.rest == "" && (f.by.source != fromCell || !isField || purpose == Toggle || purpose.givesValue() && takesValue(f.item))
	// Words before the name of what acts may turn it round, as in "Do not save".
	case f.likeness <= byCell, r.whereFirst && !isField:
		return false
	}
	isAll := func(text wording) bool { return len(r.where) == 1 && text.key() == r.where[0].key }
	hasWords := func(text wording) bool { return len(r.where) == 1 && text.has(r.where[0].wording, r.where[0].open) }
	switch {
	case f.by.rest != "" && (r.whereFirst || !f.by.rest.has(r.where[0].wording, r.where[0].open)):
	case f.findCells(r.where):
		// A menu or a group of fields is a record too, but what it has are not words about each of them.
		f.where, f.needsNamesake = inRecord, !f.wholeCell && (isField || f.item.InSiteChrome || !isAtRecord(f.item))
	case slices.ContainsFunc(f.sections, isAll):
		f.where = inSection
	case slices.ContainsFunc(f.sections, hasWords) && IsToggle(f.item):
		f.where = inSection
	case slices.ContainsFunc(f.sections, hasWords) && (isField || r.where[0].open):
		f.where, f.needsNamesake = inSection, true
	}
	return f.where != elsewhere
}

// isCalled reports whether a word is the item's role, as the snapshot or the look has it.
func (f *fit) isCalled(word string) bool {
	return word == f.item.Role || word == "field" && takesValue(f.item) || word == "menu" && (f.item.HasPopup || f.item.Role == "menuitem")
}

// findCells reports whether each phrase stands in a cell of the item's record.
func (f *fit) findCells(phrases []phrase) bool {
	for i, words := range phrases {
		whole := slices.IndexFunc(f.cells, func(c cell) bool { return c.wording == words.wording })
		part := slices.IndexFunc(f.cells, func(c cell) bool { return !c.isButton && c.has(words.wording, words.open) })
		if max(whole, part) < 0 {
			return false
		}
		if i == 0 {
			if f.cell, f.wholeCell = whole, whole >= 0; !f.wholeCell {
				f.cell = part
			}
		}
	}
	return true
}
