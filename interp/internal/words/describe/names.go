package describe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentbrowser/agent-browser/snapshot"
)

// entry is an item, with its texts ready to be compared.
type entry struct {
	item  *snapshot.Item
	names []name
	// cells are those of its record, less its own name.
	cells      []cell
	sections   []wording
	vocabulary *vocabulary
}

// cell is a text of a record. A button's name matches only in full, as its words describe an action and not the record.
type cell struct {
	wording
	isButton bool
}

// record is the controls that share a record.
type record []*snapshot.Item

// records are keyed by the address of their first text, since the items of one record share the same Row slice.
type records map[*string]record

func recordsOf(items []snapshot.Item) records {
	all := records{}
	for i := range items {
		if item := &items[i]; item.Usable && len(item.Row) > 0 {
			all[&item.Row[0]] = append(all[&item.Row[0]], item)
		}
	}
	return all
}

func (all records) around(item *snapshot.Item) record {
	if len(item.Row) == 0 {
		return nil
	}
	return all[&item.Row[0]]
}

func (r record) has(test func(*snapshot.Item) bool) bool { return slices.ContainsFunc(r, test) }

// name is one thing that an item may be called. An icon's name has no wording, only synonyms.
type name struct {
	wording
	key    string
	source source
	// shortened says that a count, a shortcut or the like was taken off.
	shortened bool
	// synonymKeys are the keys of names that mean the same.
	synonymKeys []string
	// rest is the cell that was cut from the name's end, as from "Edit Oolong". The context words must be in it.
	rest wording
}

type source int

const (
	// fromCode is a field's type, autocomplete or the like, which no person reads.
	fromCode source = iota
	// fromCell is a text of a record that can be clicked, that a box selects, or that has a field without a name.
	fromCell
	// fromHint is a tooltip, an icon, or the words on a control whose name is another.
	fromHint
	fromLabel
	fromName
)

// wordings caches normalized texts, as all the items of a record share its cells.
type wordings map[string]wording

func (known wordings) of(texts ...string) (all []wording) {
	for _, text := range texts {
		if _, has := known[text]; !has {
			known[text] = wordingOf(text)
		}
		if text != "" {
			all = append(all, known[text])
		}
	}
	return all
}

func entryOf(item *snapshot.Item, in record, known wordings) *entry {
	e := &entry{item: item, vocabulary: vocabularyOf(item.Language), sections: append(known.of(item.Sections...), known.of(item.Lead)...)}
	for _, text := range item.Row {
		isLabel := in.has(func(other *snapshot.Item) bool { return other.Name == text && takesValue(other) })
		if text != "" && text != cmp.Or(item.Name, item.Label) && !isLabel {
			isButton := in.has(func(other *snapshot.Item) bool { return other.Name == text && other.Role == "button" })
			e.cells = append(e.cells, cell{known.of(text)[0], isButton && text != item.Row[0]})
		}
	}
	e.addName(item.Name, fromName)
	e.addName(item.Label, fromLabel)
	for _, hint := range item.Hints {
		// An unnamed combobox goes by the text that it shows, such as "Labels", which is its last hint.
		if isShown := item.Role == "combobox" && item.Name == "" && hint == item.Hints[len(item.Hints)-1]; takesValue(item) && !isShown {
			e.addName(hint, fromCode)
		} else {
			e.addName(hint, fromHint)
		}
	}
	e.addIcon()
	for _, cell := range known.of(item.Cells...) {
		e.add(cell, fromCell, false, nil)
	}
	e.addRecord(in)
	return e
}

func (e *entry) add(text wording, from source, shortened bool, v *vocabulary) {
	if text == "" {
		return
	}
	added := name{wording: text, key: text.key(), source: from, shortened: shortened}
	if v != nil {
		added.synonymKeys = v.synonyms(text)
		if plain := withoutAccents(added.key); plain != added.key {
			added.synonymKeys = append(slices.Clip(added.synonymKeys), plain)
		}
	}
	e.names = append(e.names, added)
}

func (e *entry) addName(text string, from source) {
	if text == "" {
		return
	}
	whole := wordingOf(text)
	e.add(whole, from, false, e.vocabulary)
	if start := strings.LastIndexByte(text, '('); start > 0 && slices.Contains(e.vocabulary.Marks, wordingOf(text[start:]).key()) {
		text = text[:start]
	}
	// On a checkbox or radio, a number without brackets is part of the name and not a count: "TLS 1".
	if bare := undecorated(text); bare != whole && (!IsToggle(e.item) || !unicode.IsDigit(lastRune(text))) {
		e.add(bare, from, true, e.vocabulary)
	}
}

// addIcon names a control that has no words by its picture.
func (e *entry) addIcon() {
	icon := cmp.Or(e.item.Name, e.item.Guess)
	if hasAlphanumeric(e.item.Name) {
		return
	}
	e.add(wordingOf(e.item.Guess), fromName, false, nil)
	// A cross means "remove" in a record, and "close" elsewhere.
	if isOneOf(icon, "× ✕ ✖ ✗ ⨯ x xmark times close") {
		if icon = "close"; e.item.InRecord {
			icon = "remove"
		}
	}
	if key := wordingOf(icon).key(); iconWords().synonymKeys[key] != nil {
		e.names = append(e.names, name{source: fromHint, synonymKeys: iconWords().synonymKeys[key]})
	}
}

// addRecord adds the names that come from the item's record.
func (e *entry) addRecord(in record) {
	if !e.item.Usable {
		return
	}
	own := wordingOf(cmp.Or(e.item.Name, e.item.Label))
	selectsRecord := e.item.Role == "checkbox" && !in.has(func(other *snapshot.Item) bool { return other != e.item && IsToggle(other) })
	for _, c := range e.cells {
		// "Edit Oolong 50 g" is "Edit", in the record that it repeats.
		start, isRepeated := strings.CutSuffix(string(own), " "+string(c.wording))
		if isRepeated = isRepeated && e.item.InRecord; isRepeated {
			e.names = append(e.names, name{wording: wording(start), key: wording(start).key(), source: fromHint, rest: c.wording})
		}
		isRecordSelector := selectsRecord && (e.item.Name == "" || isRepeated)
		isUnnamedField := takesText(e.item) && own == "" && e.item.InRecord
		if isRecordSelector || isUnnamedField {
			e.add(c.wording, fromCell, false, nil)
		}
	}
}

// isSearchBox is true of a field that says that it is one, by its markup or in a language that is known.
func (e *entry) isSearchBox() bool {
	if !takesText(e.item) || slices.Contains(e.item.Hints, "editor") {
		return false
	}
	words := strings.FieldsFunc(string(wordingOf(e.item.Name)), func(r rune) bool { return !unicode.IsLetter(r) })
	isSearchWord := func(word string) bool { return slices.Contains(e.vocabulary.Search, word) }
	byMarkup := e.item.Role == "searchbox" || slices.Contains(e.item.Sections, "search")
	byName := len(words) > 0 && (isSearchWord(words[0]) || isSearchWord(words[len(words)-1]))
	return byMarkup || byName
}
