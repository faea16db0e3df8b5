// Package describe finds the element that some plain words mean, such as "new issue" or "delete final report".
//
// It refuses rather than guesses. A description is an element's whole name, optionally followed by words from its record or its
// section's title. Words are compared, never interpreted. The package is pure, so it is tested on stored pages.
package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Found is the outcome of a search.
type Found struct {
	// Winner is nil unless one element is clearly meant.
	Winner *snapshot.Item
	// Exact says that the words are simply its name; Whole, that they are at least all of one of its names.
	Exact, Whole bool
	// Tied are those that fit equally well, if there is no winner.
	Tied []snapshot.Item
	// cell is the cell of the winner's record that matched the words after the name.
	cell wording
}

// IsThere reports whether anything fits.
func (f Found) IsThere() bool { return f.Winner != nil || len(f.Tied) > 0 }

// OmitsRecord is true if the winner acts on a record that the words do not name, as "delete" does in a list of one row.
func (f Found) OmitsRecord() bool {
	if !f.Exact || !actsOnRecord(f.Winner) {
		return false
	}
	onlyOpens := f.Winner.HasPopup || f.Winner.URL != ""
	return !takesValue(f.Winner) && !onlyOpens
}

// Interpretation says what a description was taken to mean: the element's name, and its record. It is "" if the words say all that.
func (f Found) Interpretation() string {
	item := f.Winner
	called := cmp.Or(item.Name, item.Label, item.Guess, strings.Join(item.Hints[:min(1, len(item.Hints))], ""), item.Role)
	record := slices.DeleteFunc(slices.Clone(item.Row), func(cell string) bool { return cell == called || !hasAlphanumeric(cell) })
	isNamedField := takesValue(item) && item.Name != ""
	switch {
	case f.Exact && (!f.OmitsRecord() || len(record) == 0):
		return ""
	case len(record) == 0 || isNamedField && f.cell == "":
		return shorten.To(called, 60)
	}
	shown := shorten.To(strings.Join(record, " | "), 60)
	// The words may have been in a later cell, such as a note that names someone else.
	at := slices.IndexFunc(record, func(cell string) bool { return wordingOf(cell) == f.cell })
	if at > 0 && !strings.Contains(shown, record[at]) {
		shown = fmt.Sprintf("%s | … | %s", shorten.To(record[0], 30), shorten.To(record[at], 60))
	}
	return fmt.Sprintf("%s in %q", shorten.To(called, 60), shown)
}

// Page is some items, ready to be searched.
type Page struct{ entries []*entry }

// Read indexes items, so that several searches share the work.
func Read(items []snapshot.Item) (p Page) {
	known, records := wordings{}, recordsOf(items)
	for i := range items {
		p.entries = append(p.entries, entryOf(&items[i], records.around(&items[i]), known))
	}
	return p
}

// Where returns the part of a page that passes a test.
func (p Page) Where(keep func(*snapshot.Item) bool) Page {
	return Page{slices.DeleteFunc(slices.Clone(p.entries), func(e *entry) bool { return !keep(e.item) })}
}

// Find is Page.Find for one search.
func Find(items []snapshot.Item, description string, purpose Purpose) Found {
	return Read(items).Find(description, purpose)
}

// Find looks for the one item that a description means. Of alternatives, as in "save|apply", the first that matches wins.
func (p Page) Find(description string, purpose Purpose) Found {
	// Try the whole description first, as a name may itself contain "|".
	found := p.findOne(description, purpose)
	alternatives := Alternatives(description)
	if len(alternatives) == 1 || found.Exact {
		return found
	}
	var blocked Found
	last := alternatives[len(alternatives)-1]
	for _, alternative := range alternatives {
		found = p.findOne(alternative, purpose)
		found.Exact = false
		omitsRecord := !strings.Contains(alternative, " ") && strings.Contains(last, " ")
		switch {
		case !found.IsThere():
		case found.Winner != nil && found.Winner.Blocked:
			blocked = found
		// "delete|remove Bob" means "delete Bob" or "remove Bob", so a bare "delete" must not match some other row.
		case found.Winner != nil && actsOnRecord(found.Winner) && omitsRecord:
			_, record, _ := strings.Cut(last, " ")
			if found = p.findOne(alternative+" "+record, purpose); found.IsThere() {
				found.Exact = false
				return found
			}
		default:
			return found
		}
	}
	return blocked
}

func (p Page) findOne(description string, purpose Purpose) Found {
	best := p.bestFits(readingsOf(description), purpose)
	place, rest, counted := takeOrdinal(description)
	if len(best) > 0 || !counted {
		return choose(best)
	}
	// "First name" is not the first of the fields that have a name in their label, nor "Last page" the only page.
	best = p.bestFits(readingsOf(rest), purpose)
	if len(best) <= max(place, 0) {
		return Found{}
	}
	isWeakMatch := best[0].nameMatch < byStart
	isAlone := len(best) == 1 && !best[0].item.InRecord
	if isWeakMatch || isAlone {
		return Found{}
	}
	return Found{Winner: best[(place+len(best))%len(best)].item, Whole: true}
}

// FindInGroup looks for the box that is called option, in a group that is called label.
func (p Page) FindInGroup(label, option string) Found {
	for _, group := range Alternatives(label) {
		for _, box := range append([]string{Escape(option)}, Alternatives(option)...) {
			readings := []reading{{name: phraseOf(box), where: []phrase{phraseOf(group)}, contextFirst: true}}
			if found := choose(p.bestFits(readings, Toggle)); found.IsThere() {
				return found
			}
		}
	}
	return Found{}
}

// BoxesOf returns the names of the boxes in a group that is called label.
func (p Page) BoxesOf(label string) (names []string) {
	for _, e := range p.entries {
		isLabel := func(title wording) bool { return title.key() == phraseOf(label).key }
		if IsToggle(e.item) && slices.ContainsFunc(e.sections, isLabel) {
			names = append(names, cmp.Or(e.item.Name, e.item.Label))
		}
	}
	return names
}

func (p Page) bestFits(readings []reading, purpose Purpose) []fit {
	var all []fit
	for _, e := range p.entries {
		if one, fits := p.measure(e, readings, purpose); fits {
			all = append(all, one)
		}
	}
	if len(all) == 0 {
		return nil
	}
	top := slices.MaxFunc(all, fit.compare)
	// An icon's name is a guess, and so is a split of the words into name and context. Refuse if another control's name has all the words.
	if isGuess := top.by.wording == "" || top.where != noContext; isGuess && p.hasNameWithAll(readings[0].name, top, purpose) {
		return nil
	}
	// Two weak winners tie with any proper field: one in the site's header or footer, and an element that may be only a list's label.
	isChromeField := top.item.InSiteChrome && !top.isSearchBox()
	mayBeLabel := top.item.Role == "generic" && top.suited == possible && !top.item.HasPopup
	isWeak := purpose.givesValue() && (isChromeField || mayBeLabel)
	rivals := func(other fit) bool {
		isProperField := other.suited == ideal && !other.item.InSiteChrome && !other.item.Blocked
		return isWeak && isProperField
	}
	best := slices.DeleteFunc(all, func(other fit) bool { return other.compare(top) < 0 && !rivals(other) })
	var whole []fit
	for _, one := range best {
		if one.wholeCell && (whole == nil || one.cell < whole[0].cell) {
			whole = []fit{one}
		}
	}
	return slices.DeleteFunc(best, func(other fit) bool { return whole != nil && whole[0].beats(other) })
}

// hasNameWithAll reports whether a control other than f's has all the words in its name, in any order.
func (p Page) hasNameWithAll(words phrase, f fit, purpose Purpose) bool {
	// Words that name a record in full are no guess.
	namesRecord := f.where == inRecord && f.cell == 0 && f.wholeCell
	if f.by.rest != "" || namesRecord {
		return false
	}
	wanted := strings.Fields(string(words.wording))
	return slices.ContainsFunc(p.entries, func(e *entry) bool {
		isCandidate := !e.item.Blocked && suits(e.item, purpose) == ideal
		if len(e.names) == 0 || e == f.entry || !isCandidate {
			return false
		}
		has := strings.Fields(string(e.names[0].wording))
		return len(e.item.Cells) == 0 && !areEquivalent(e.item, f.item) &&
			!slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(has, word) })
	})
}

func choose(best []fit) (found Found) {
	if len(best) > 0 && !slices.ContainsFunc(best[1:], func(other fit) bool { return !areEquivalent(best[0].item, other.item) }) {
		f := best[0]
		byOwnName := f.by.source >= fromLabel && !f.by.shortened
		isExact := byOwnName && f.nameMatch == byWhole && f.where == noContext
		found = Found{Winner: f.item, Whole: f.nameMatch >= bySynonym, Exact: isExact}
		if f.where == inRecord {
			found.cell = f.cells[f.cell].wording
		}
		return found
	}
	for _, tied := range best {
		found.Tied = append(found.Tied, *tied.item)
	}
	return found
}

// areEquivalent is true of links to one place, and of the parts of one field.
func areEquivalent(a, b *snapshot.Item) bool {
	sameLink := isLinkToPage(a) && a.URL == b.URL
	sameField := a.FirstPart.Key != 0 && a.FirstPart == b.FirstPart
	return sameLink || sameField
}

func isLinkToPage(item *snapshot.Item) bool {
	return item.URL != "" && !strings.HasSuffix(item.URL, "#") && !strings.HasPrefix(item.URL, "javascript:")
}

// HasExactText reports whether a text is all of an item's name or label, or of a cell of its record.
func HasExactText(item *snapshot.Item, text string) bool {
	return slices.Contains(wordings{}.of(slices.Concat([]string{item.Name, item.Label}, item.Row, item.Cells)...), wordingOf(text))
}

// actsOnRecord is true of a control in a record, such as a row's "Delete", other than the one that shows the record's title.
func actsOnRecord(item *snapshot.Item) bool {
	if !item.InRecord || !item.Usable || len(item.Row) == 0 {
		return false
	}
	return item.Row[0] != cmp.Or(item.Name, item.Label)
}
