package describe

import (
	"slices"
	"strings"
)

// nameMatch is how well some words match a name, from worst to best.
type nameMatch int

const (
	noMatch nameMatch = iota
	// byCode matches a field by an attribute of its markup, such as its type.
	byCode
	// byPart matches a field by some words of its label.
	byPart
	byCell
	byStart
	bySynonym
	byWhole
)

// contextMatch is where the words that follow the name were found, from worst to best.
type contextMatch int

const (
	notFound contextMatch = iota
	inSection
	inRecord
	// noContext says that the name, or the name and the role, are all of the description.
	noContext
)

// fit is how well one item matches a description.
type fit struct {
	*entry
	by        name
	nameMatch nameMatch
	where     contextMatch
	suited    int
	// cell is the first of the record's cells that has the words, and wholeCell says that it has no others.
	cell      int
	wholeCell bool
	// onlyBreaksTie says that the context words are weak evidence: they count only to choose among items of the same name.
	onlyBreaksTie bool
}

// compare orders fits by their ranks, of which the first that differs decides.
func (f fit) compare(other fit) int { return slices.Compare(f.ranks(), other.ranks()) }

func (f fit) ranks() []int {
	rank := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	return []int{
		rank(!f.item.Blocked), rank(f.item.Usable || f.nameMatch >= byWhole), int(f.nameMatch), int(f.where), f.suited, rank(f.item.InPopup),
		rank(f.by.source >= fromLabel), rank(!f.item.InSiteChrome), rank(!f.by.shortened),
	}
}

// beats is true if f matches a whole cell, and other only a part of the same cell or of a later one.
// So "Bob" as the manager in one row does not beat "Bob Stone" as the name of another.
func (f fit) beats(other fit) bool { return f.wholeCell && !other.wholeCell && f.cell <= other.cell }

// measure returns the best fit of any reading to any of an item's names.
func (p Page) measure(e *entry, readings []reading, purpose Purpose) (best fit, fits bool) {
	suited := suits(e.item, purpose)
	if suited == unsuited {
		return best, false
	}
	for _, r := range readings {
		for _, n := range e.names {
			one := fit{entry: e, by: n, suited: suited, nameMatch: e.matchName(n, r.name, purpose)}
			mayMatchPart := r.where == nil && purpose.givesValue()
			if one.nameMatch == noMatch && mayMatchPart && p.isPartOf(e, n, r.name) {
				one.nameMatch = byPart
			}
			if one.nameMatch == noMatch || !one.matchContext(r, purpose) {
				continue
			}
			if one.onlyBreaksTie && !p.hasDuplicateName(e, n) {
				continue
			}
			if !fits || one.compare(best) > 0 {
				best, fits = one, true
			}
		}
	}
	return best, fits
}

func (e *entry) matchName(n name, words phrase, purpose Purpose) nameMatch {
	isWhole, starts := n.key == words.key, words.open && strings.HasPrefix(string(n.wording), string(words.wording))
	switch {
	case n.source == fromCode && (isWhole || slices.Contains(n.synonymKeys, words.key)):
		return byCode
	case n.source == fromCell && (isWhole || starts):
		return byCell
	case n.source <= fromCell:
		return noMatch
	case isWhole:
		return byWhole
	case slices.Contains(n.synonymKeys, words.key), purpose.givesValue() && takesValue(e.item) && e.differByPlural(n.key, words.key):
		return bySynonym
	case starts:
		return byStart
	}
	return noMatch
}

func (e *entry) differByPlural(a, b string) bool {
	return slices.ContainsFunc(e.vocabulary.Plurals, func(ending string) bool { return len(a) > 2 && (a == b+ending || b == a+ending) })
}

// isPartOf reports whether some words are a part of a field's label by which it may be found.
func (p Page) isPartOf(e *entry, n name, words phrase) bool {
	if n.source < fromLabel || !takesValue(e.item) || !n.has(words.wording, words.open) {
		return false
	}
	// "Search by title" is not a title field, so a search box matches only words that start or end with "search" or the like.
	if e.isSearchBox() {
		first, _, _ := strings.Cut(string(words.wording), " ")
		return slices.Contains(e.vocabulary.Search, first) || slices.Contains(e.vocabulary.Search, string(lastWord(words.wording)))
	}
	if !takesText(e.item) || slices.Contains(e.item.Hints, "editor") {
		return true
	}
	// In an unknown language, recognise a search box by its shape: in the site's chrome, or unlabelled and alone.
	hasLabel := !slices.Contains(e.item.Hints, e.item.Name)
	return !e.item.InSiteChrome && (hasLabel || e.item.InPopup || p.sharesForm(e))
}

func lastWord(w wording) wording { return w[strings.LastIndexByte(string(w), ' ')+1:] }

// sharesForm reports whether a field is in a form with another that takes text.
func (p Page) sharesForm(e *entry) bool {
	return len(e.item.Forms) > 0 && slices.ContainsFunc(p.entries, func(other *entry) bool {
		return other != e && takesText(other.item) && slices.Contains(other.item.Forms, e.item.Forms[len(e.item.Forms)-1])
	})
}

func (p Page) hasDuplicateName(e *entry, n name) bool {
	return slices.ContainsFunc(p.entries, func(other *entry) bool {
		return other != e && other.item.Role == e.item.Role && slices.ContainsFunc(other.names, func(own name) bool { return own.key == n.key })
	})
}

// matchContext looks for the context words in the item's record and sections, sets f.where, and reports whether it found them.
func (f *fit) matchContext(r reading, purpose Purpose) bool {
	isField := IsField(f.item)
	endsWithRole := !r.contextFirst && len(r.where) == 1 && f.hasRoleWord(r.where[0].key)
	switch {
	case r.where == nil || endsWithRole:
		f.where = noContext
		wantsValue := purpose.givesValue() && takesValue(f.item)
		isFieldByCell := f.by.source == fromCell && isField
		return f.by.rest == "" && (!isFieldByCell || purpose == Toggle || wantsValue)
	// Words before a button's name may reverse its meaning, as in "Do not save".
	case f.nameMatch <= byCell, r.contextFirst && !isField:
		return false
	}
	isAll := func(text wording) bool { return len(r.where) == 1 && text.key() == r.where[0].key }
	hasWords := func(text wording) bool { return len(r.where) == 1 && text.has(r.where[0].wording, r.where[0].open) }
	switch {
	case f.by.rest != "" && (r.contextFirst || !f.by.rest.has(r.where[0].wording, r.where[0].open)):
	case f.findCells(r.where):
		// A menu or a group of fields is a record too, but its texts do not describe each of its controls.
		f.where, f.onlyBreaksTie = inRecord, !f.wholeCell && (isField || f.item.InSiteChrome || !actsOnRecord(f.item))
	case slices.ContainsFunc(f.sections, isAll):
		f.where = inSection
	case slices.ContainsFunc(f.sections, hasWords) && IsToggle(f.item):
		f.where = inSection
	case slices.ContainsFunc(f.sections, hasWords) && (isField || r.where[0].open):
		f.where, f.onlyBreaksTie = inSection, true
	}
	return f.where != notFound
}

// hasRoleWord reports whether a word is the item's role, as the snapshot or the look has it.
func (f *fit) hasRoleWord(word string) bool {
	isMenu := f.item.HasPopup || f.item.Role == "menuitem"
	switch word {
	case f.item.Role:
		return true
	case "field":
		return takesValue(f.item)
	}
	return word == "menu" && isMenu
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
