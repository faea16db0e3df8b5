package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/snapshot"
)

// fit is how well one item answers a description.
type fit struct {
	item *snapshot.Item
	as   string
	// named counts the words that the item's own name accounts for, and literal those of them that are no synonym.
	named, literal int
	// whole says that nothing of the name is left over; exact, that the name has these very words and no others.
	whole, exact bool
	// source is how much the name is to be trusted, suited how well the item serves the purpose, and context how
	// closely the other words surround it.
	source, suited, context int
}

// compare orders fits, by each of these in turn.
func (f fit) compare(other fit) int { return slices.Compare(f.ranks(), other.ranks()) }

// rivals is true of a fit that has the very words, where a better one has only their synonyms.
func (f fit) rivals(better fit) bool {
	return f.named == better.named && f.literal > better.literal && f.suited >= better.suited && f.source == fromName &&
		!f.item.Blocked && f.item.InPopup == better.item.InPopup && (!f.item.Furniture || better.item.Furniture)
}

func (f fit) ranks() []int {
	rank := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	return []int{
		rank(!f.item.Blocked), rank(f.item.Usable || f.whole && f.suited > usable), f.named, rank(f.whole), f.literal, f.suited, f.source,
		f.context, rank(f.item.InPopup), rank(!f.item.Furniture), rank(f.exact),
	}
}

// How well an item suits a purpose.
const (
	unsuited = iota
	possible
	usable
	meant
)

func isOneOf(role, roles string) bool { return strings.Contains(" "+roles+" ", " "+role+" ") }

func takesText(item *snapshot.Item) bool {
	return item.Editable || isOneOf(item.Role, "textbox searchbox spinbutton slider")
}

// IsList is true of what has options.
func IsList(item *snapshot.Item) bool {
	return isOneOf(item.Role, "combobox listbox menu") || item.HasPopup
}

// IsField is true of what takes a value.
func IsField(item *snapshot.Item) bool { return suits(item, Field) == meant }

// IsToggle is true of what is checked.
func IsToggle(item *snapshot.Item) bool {
	return isOneOf(item.Role, "checkbox radio switch menuitemcheckbox menuitemradio")
}

func suits(item *snapshot.Item, purpose Purpose) int {
	level := func(best, acceptable bool) int {
		switch {
		case best && item.Usable:
			return meant
		case acceptable:
			return possible
		}
		return unsuited
	}
	switch purpose {
	case Fill:
		return level(takesText(item), item.Role == "combobox")
	case Select:
		return level(IsList(item), item.Usable && isOneOf(item.Role, "textbox searchbox button generic") || item.Role == "radiogroup")
	case Toggle:
		return level(IsToggle(item), false)
	case Upload:
		return level(item.TakesFiles, isOneOf(item.Role, "button link generic text"))
	case Field:
		return level(takesText(item) || isOneOf(item.Role, "combobox listbox") || IsToggle(item) || item.TakesFiles, item.Usable && IsList(item))
	case Click:
		// A row or cell that takes the focus is named by the controls in it, which are likelier to be meant.
		if item.Usable && (takesText(item) || isOneOf(item.Role, "row gridcell generic listitem")) {
			return usable
		}
		return level(true, true)
	}
	return level(true, true)
}

// roleWords are what people call each role.
var roleWords = map[string]string{
	"button": "button icon", "link": "link icon", "tab": "tab", "textbox": "field box input textbox text editor area cell",
	"searchbox": "field box input search", "combobox": "dropdown select list field box menu combobox", "listbox": "list select listbox",
	"checkbox": "checkbox box toggle option", "switch": "switch toggle", "radio": "radio option button", "option": "option item",
	"menuitem": "menu item option", "menu": "menu dropdown", "slider": "slider",
	"spinbutton": "field input number", "heading": "heading title",
	"row": "row", "gridcell": "cell day", "treeitem": "item folder", "listitem": "item file folder", "paragraph": "paragraph block",
	"document": "paragraph block",
}

// The trust that each source of a name has.
const (
	fromHint = iota
	fromLabel
	fromName
)

// measure returns the best fit by any of an item's names.
func measure(item *snapshot.Item, wanted []word, purpose Purpose) (best fit, fits bool) {
	suited := suits(item, purpose)
	if suited == unsuited || len(wanted) == 0 {
		return best, false
	}
	if contradicts(split(item.Name), wanted) {
		return best, false
	}
	name := withoutShortcut(strings.TrimSuffix(item.Name, " Del"))
	try := func(text string, source int) {
		words := split(text)
		fit, ok := measureName(item, compound(words, wanted), compound(wanted, words))
		fit.as, fit.exact = cmp.Or(item.Name, text), fit.exact && text == name
		// A hint, or mere text, counts only as a whole. What a nameless list shows is as good as a label.
		// Nor is a dialog's title, such as "Rename file", what does the renaming.
		isTitle := isOneOf(item.Role, "generic heading") && wanted[0].isVerb()
		mayBePart := item.Usable && !isTitle && (source != fromHint || item.Name == "" && item.Role == "combobox")
		if fit.source, fit.suited = source, suited; ok && (fit.whole || mayBePart) && (!fits || fit.compare(best) > 0) {
			best, fits = fit, true
		}
	}
	// "Title (optional)" is "Title", and a remark in brackets is no name by itself.
	plain, _, _ := strings.Cut(name, " (")
	if plain == name || slices.ContainsFunc(split(plain), func(w word) bool { return hasSense(wanted, w.sense) }) {
		try(name, fromName)
	}
	// "Username or email address" is each of the two.
	if choices := strings.Split(strings.ReplaceAll(plain, " / ", " or "), " or "); plain != name || len(choices) > 1 && takesText(item) {
		for _, choice := range choices {
			try(choice, fromName)
		}
	}
	try(item.Label, fromLabel)
	for _, hint := range append([]string{item.Guess}, item.Hints...) {
		try(hint, fromHint)
	}
	// A cross at a record takes the record away.
	if isOneOf(item.Name, "× ✕ ✖ ✗ ⨯") && len(item.Row) > 0 {
		try("remove", fromHint)
	}
	// "field" means the one that there is.
	if !fits && len(wanted) == 1 && item.Usable && isOneOf(wanted[0].stem, "field input textbox") && takesText(item) {
		return fit{item: item, as: cmp.Or(item.Name, wanted[0].stem), suited: suited}, true
	}
	// The box that selects a row goes by the row's words.
	if !fits && purpose == Toggle && item.Role == "checkbox" && (item.Name == "" || strings.HasPrefix(strings.ToLower(item.Name), "select")) {
		closeness, all := surround(item, slices.DeleteFunc(slices.Clone(wanted), word.isFiller))
		return fit{item: item, as: strings.Join(item.Row, " "), suited: suited, context: closeness}, all &&
			closeness >= inRow && closeness < unneeded
	}
	return best, fits
}

// withoutShortcut drops the keys that a menu shows after a name, as in "Save Ctrl+S".
func withoutShortcut(name string) string {
	at := strings.LastIndexByte(name, ' ')
	for _, modifier := range []string{"Ctrl+", "Alt+", "Shift+", "Cmd+", "Meta+", "⌘", "⇧", "⌥", "F1", "F2", "F5"} {
		if at > 0 && strings.HasPrefix(strings.TrimPrefix(name[at+1:], "("), modifier) {
			return name[:at]
		}
	}
	return name
}

func measureName(item *snapshot.Item, name, wanted []word) (f fit, fits bool) {
	f = fit{item: item, whole: true, exact: slices.Equal(name, wanted)}
	var others []word
	for i, w := range wanted {
		switch {
		case i > 0 && i == len(wanted)-1 && isOneOf(w.stem, "with as to from by") && !hasStem(name, w.stem):
			return f, false // "open with" is not "Open"
		case w.isFiller() && !f.exact:
		case !hasSense(name, w.sense):
			others = append(others, w)
		case slices.Contains(name, w):
			f.literal++
			fallthrough
		default:
			f.named++
		}
	}
	if f.exact {
		// Its small words must not put it ahead of a name that differs only by them.
		content := len(slices.DeleteFunc(slices.Clone(wanted), word.isFiller))
		f.named, f.literal = max(content, 1), max(content, 1)
	}
	if f.named == 0 {
		return f, false
	}
	asksToAct := slices.ContainsFunc(wanted, func(w word) bool { return w.isVerb() && hasSense(name, w.sense) })
	for i, w := range name {
		isCount := w.isNumber() && len(name) > 1 && (i == 0 || i == len(name)-1) && !slices.ContainsFunc(wanted, word.isNumber)
		leads := i == 0 || i == 1 && name[0].isNumber()
		switch {
		case (leads || i == len(name)-1) && isOneOf(w.stem, "to for in on at by with from as") && !hasSense(wanted, w.sense):
			f.whole = false // "From date" is not the date
		case hasSense(wanted, w.sense) || w.isFiller() || isCount || w.stem == "required" || w.stem == "optional":
		case w.stem == "move" && (hasStem(name, "trash") || hasStem(name, "bin")) && hasSense(wanted, "delete"): // which is deleting
		case IsToggle(item) && isOneOf(w.sense, "enable activate new"):
			f.whole = false
		case w.isVerb() && !takesText(item) && (i < 2 && !asksToAct || i > 0 && name[i-1].stem == "and" || i == 0):
			return f, false // "issue" does not mean "Close issue", nor "save" "Save and publish"
		default:
			f.whole = false
		}
	}
	// A bare "create" is likelier to mean the page's own "Create milestone" than the site's menu of that name.
	if item.Furniture && len(wanted) == 1 && isOneOf(wanted[0].sense, "new save edit delete send submit") {
		f.whole = false
	}
	f.context, fits = surround(item, others)
	return f, fits
}

// How closely the words that are not in its name belong to an item.
const (
	inSection = iota + 1
	inRow
	wholeText
	unneeded
)

// surround accounts for words that are not in an item's name, and says how closely they belong to it.
func surround(item *snapshot.Item, words []word) (closeness int, all bool) {
	words = slices.DeleteFunc(words, func(w word) bool { return isOneOf(w.stem, roleWords[item.Role]) })
	if len(words) == 0 {
		return unneeded, true
	}
	// One cannot see whether a tab is a link or a button.
	if len(words) == 1 && isOneOf(words[0].stem, "tab button link") && isOneOf(item.Role, "tab button link") {
		return wholeText, true
	}
	within := func(texts ...string) bool {
		around := split(strings.Join(texts, " . "))
		return !slices.ContainsFunc(words, func(w word) bool { return !hasSense(around, w.sense) })
	}
	isAll := func(text string) bool {
		return within(text) && len(slices.DeleteFunc(split(text), word.isFiller)) == len(words)
	}
	switch {
	case slices.ContainsFunc(item.Row, isAll) || slices.ContainsFunc(item.Sections, isAll) && !words[0].isVerb():
		return wholeText, !words[0].isVerb() || len(words) > 1
	case words[0].isVerb() && !takesText(item):
		return 0, false
	case within(item.Row...):
		return inRow, true
	}
	return inSection, within(slices.Concat(item.Row, item.Sections, item.Hints, []string{item.Label})...)
}

// isPlainlyNamed is true if the words differ from the name only by small words, a count or the name of its role.
func (f fit) isPlainlyNamed() bool {
	return f.whole && f.source == fromName && f.literal == f.named && f.context == unneeded
}
