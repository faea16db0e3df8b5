package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// Item is a control, heading or text, with all that could tell it from the others in words.
type Item struct {
	Role, Name string
	// Label is a field's second name: its placeholder, or the text beside one that ARIA names or a box to tick. Guess is
	// what a nameless control's icon suggests.
	Label, Guess string
	// Hints are its placeholder, type, autocomplete and the like, if the capture had Hints.
	Hints []string
	// Row is the texts of its record or, without one, of what is near it. Cells are the texts of a record that is itself the item.
	Row, Cells []string
	// Sections are the landmarks, groups and heading around it. Lead is the text before a run of boxes to tick.
	Sections []string
	Lead     string
	// Forms are the forms and dialogs that it is in, from the outermost.
	Forms []Element
	// FirstPart is set for each section of a date and each box of a code, which together are one field.
	FirstPart     Element
	URL, Language string
	// Value is what a field shows, and Checked says that a box is.
	Value   string
	Checked bool
	// Record is the one that it is or is in, if the capture had Details. The entries of a site's menu have none.
	Record *Record
	Details

	// Usable is false for a heading or text.
	Usable, Editable, HasPopup, TakesFiles bool
	// InSiteChrome is in the site's header, menu or footer; Blocked, behind a modal dialog; InPopup, in an open menu or dialog.
	InSiteChrome, Blocked, InPopup, InRecord bool

	// Element has no Key for a text that has no element of its own.
	Element Element
	node    *node
	inMain  bool
	// group is the name of the nearest group around it.
	group string
}

// Details are the facts of a control that a capture with Details adds.
type Details struct {
	// Origin is that of a field's document.
	Origin string
	// Loads marks a link that only loads its URL, TurnsPage one to a list's next page, and Opens a tab or what unfolds a section.
	Loads, TurnsPage, Opens bool
	// Submits marks a form's submit button, and Posts any control of a form that is sent by POST.
	Submits, Posts                 bool
	Password, Disabled, LacksValue bool
}

// Called is the first of its names that an item has.
func (i *Item) Called() string {
	return strings.TrimSpace(cmp.Or(i.Name, i.Label, i.Guess, strings.Join(i.Hints[:min(1, len(i.Hints))], "")))
}

// IsWith reports whether two items are in one form or dialog, or both in none.
func (i *Item) IsWith(other *Item) bool {
	return slices.Equal(i.Forms[:min(1, len(i.Forms))], other.Forms[:min(1, len(other.Forms))]) && i.InSiteChrome == other.InSiteChrome
}

const (
	maxItemText = 80
	maxRowItems = 12
)

// Items lists what the tree has that words could mean. It gives out no refs.
func (t *Tree) Items() []Item {
	lister, isBlocked := itemLister{namesakes: map[[2]string]int{}, rowTexts: map[*node][]string{}}, false
	for n := range t.root.all() {
		isBlocked = isBlocked || n.is(blocking) && n.in == t.root.Children[0].in
		if n.actionable() {
			lister.namesakes[[2]string{n.Role, n.Name}]++
		}
	}
	lister.addAll(t.root.Children, Item{Blocked: isBlocked}, nil)
	return lister.items
}

type itemLister struct {
	items     []Item
	namesakes map[[2]string]int
	rowTexts  map[*node][]string
	// heading is the last one that was passed.
	heading   string
	firstPart Element
}

func (l *itemLister) addAll(nodes []*node, around Item, row *node) {
	for _, n := range nodes {
		if n.Role == "heading" && !around.InSiteChrome {
			l.heading = n.Name
		} else if n.isLandmark() {
			l.heading = ""
		}
		isNamedLeaf := n.Name != "" && len(n.Children) == 0 && n.Role != "option"
		isWords := isNamedLeaf && (len(n.Name) <= maxItemText || n.record != nil)
		if n.actionable() && !n.onlyDelegatesClicks() || isWords || n.Role == "radiogroup" {
			l.add(n, around, row)
		}
		inner := row
		if isRow(n) && !n.exceeds(2*maxRowNodes) && !n.isLayoutRow() {
			inner = n
		}
		// A heading reaches neither into a record that has its own, nor out of that.
		outer := l.heading
		if own := n.ownHeading(); own != "" {
			l.heading = own
		}
		if l.addAll(n.Children, n.extendContext(around), inner); isRow(n) {
			l.heading = outer
		}
	}
}

func (l *itemLister) add(n *node, around Item, row *node) {
	item := n.item(around)
	item.Sections = append(slices.Clip(around.Sections), l.heading)
	if item.InRecord = row != nil; item.InRecord {
		if l.rowTexts[row] == nil {
			l.rowTexts[row] = row.texts(l.isRepeated)
		}
		item.Row = l.rowTexts[row]
	} else if n.row != "" {
		item.Row = []string{n.row}
	}
	if !item.InSiteChrome {
		item.Record = n.record
	}
	if n.column != "" {
		item.Sections = append(item.Sections, n.column)
	}
	if n.isCheckable() && len(l.items) > 0 {
		if before := l.items[len(l.items)-1]; before.Usable {
			item.Lead = before.Lead
		} else {
			item.Lead = before.Name
		}
	}
	if n.is(isPart) {
		l.joinParts(&item, around)
	}
	l.items = append(l.items, item)
}

// joinParts ties a part of a field to the one before it. The first goes by the name of their group, or by the text before them.
func (l *itemLister) joinParts(part *Item, around Item) {
	if part.node.is(isFirstPart) {
		l.firstPart, part.Label = part.Element, around.group
		if count := len(l.items); part.Label == "" && count > 0 && !l.items[count-1].Usable {
			part.Label = l.items[count-1].Name
		}
	}
	part.FirstPart = l.firstPart
}

// isRepeated is true of what each row has, such as its buttons, and which therefore does not tell of one row.
func (l *itemLister) isRepeated(n *node) bool {
	return n.actionable() && len(n.Children) == 0 && l.namesakes[[2]string{n.Role, n.Name}] > 2
}

// ownHeading returns the first heading of a record.
func (n *node) ownHeading() (heading string) {
	if isRow(n) && !n.exceeds(4*maxRowNodes) {
		n.visit(func(inner *node) bool {
			if inner.Role == "heading" {
				heading = inner.Name
			}
			return heading == ""
		})
	}
	return heading
}

// isLayoutRow is true of a table row that only lays out the page, as it holds another table or the page's headings. It is no record.
func (n *node) isLayoutRow() bool {
	return n.Role == "row" && !n.visit(func(inner *node) bool { return inner.Role != "table" && inner.Role != "heading" || inner.level() > 2 })
}

// onlyDelegatesClicks is true of a form, toolbar or wrapper that listens for clicks on the controls in it.
func (n *node) onlyDelegatesClicks() bool {
	if n.is(control) || isRow(n) {
		return false
	}
	for inner := range n.all() {
		if inner != n && inner.is(control) {
			return true
		}
	}
	return false
}

func (n *node) item(around Item) Item {
	item := n.extendContext(around)
	item.Role, item.Name, item.Guess, item.Hints, item.URL = n.Role, n.Name, n.Guess, n.Hints, n.URL
	item.Label = cmp.Or(n.Label, n.Placeholder)
	if n.is(readLabel) && n.isCheckable() { // it may also go by the words of its row
		item.Name, item.Label = "", n.Name
	}
	if n.pieces != nil && len(n.Children) > 0 {
		item.Name = shorten.To(strings.Join(n.ownPieces(), " "), maxClickableName)
	}
	if isRow(n) {
		item.Cells = n.ownPieces()
	}
	if (n.Name == "" || n.is(readLabel)) && n.Role == "combobox" && n.Value != "" {
		item.Hints = append(slices.Clip(item.Hints), n.Value)
	}
	item.Usable, item.Editable, item.HasPopup = n.actionable(), n.is(editable), n.is(hasPopup)
	item.TakesFiles, item.Element, item.node = slices.Contains(n.Attrs, "type=file"), n.element(), n
	item.Language, item.Value, item.Checked = n.in.language, n.Value, slices.Contains(n.Attrs, "checked=true")
	if n.Details != nil {
		item.Details = *n.Details
	}
	return item
}

// ownPieces are the texts of a clickable row less those of the controls in it, so that it does not answer to "delete".
func (n *node) ownPieces() []string {
	own := slices.Clone(n.pieces)
	for inner := range n.all() {
		if len(own) > 0 && inner != n && inner.actionable() {
			own = slices.DeleteFunc(own, func(piece string) bool { return piece == inner.Name || slices.Contains(inner.pieces, piece) })
		}
	}
	return own
}

func (n *node) isSiteChrome() bool {
	return n.Role == "banner" || n.Role == "navigation" || n.Role == "contentinfo"
}

// extendContext adds a node to the context (sections, forms, popup) that the items inside it inherit.
func (n *node) extendContext(around Item) Item {
	around.Blocked = around.Blocked && !n.is(blocking)
	around.InSiteChrome = (around.InSiteChrome || n.isSiteChrome() && !around.inMain) && !n.is(blocking)
	around.inMain = around.inMain || n.Role == "main"
	isDialog := n.Role == "dialog" || n.Role == "alertdialog"
	isOpenMenu := n.Role == "menu" && (!n.is(hasPopup) || len(n.Children) > 0)
	around.InPopup = around.InPopup || n.is(blocking) || isOpenMenu || isDialog
	if n.Role == "group" && n.Name != "" {
		around.group = n.Name
	}
	if n.Role == "form" || n.Role == "search" || isDialog {
		around.Forms = append(slices.Clip(around.Forms), n.element())
	}
	called := map[string]string{
		"navigation": "navigation menu", "banner": "header", "contentinfo": "footer", "complementary": "sidebar", "dialog": "dialog",
		"alertdialog": "dialog", "toolbar": "toolbar", "menubar": "menu", "menu": "menu", "search": "search", "form": "form",
	}[n.Role]
	if called != "" {
		around.Sections = append(slices.Clip(around.Sections), called)
	}
	hasOwnName := n.Name != "" && !n.is(contentName)
	isSection := len(n.Children) > 0 && (!isRow(n) || n.Role == "group" || n.Role == "radiogroup")
	if hasOwnName && isSection {
		around.Sections = append(slices.Clip(around.Sections), n.Name)
	}
	return around
}

func (n *node) isCheckable() bool {
	return n.Role == "checkbox" || n.Role == "radio" || n.Role == "switch"
}

func (n *node) isField() bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"}, n.Role) || n.is(editable)
}

// List gives a tree its refs, and prints some of its items, a line each.
func (r *Refs) List(tree *Tree, items []Item, view View) string {
	r.Assign(tree)
	view.rows = true
	lines := make([]string, len(items))
	for i, item := range items {
		placed := *item.node
		if placed.row == "" && placed.Name == "" {
			placed.row = item.Label
		}
		lines[i] = describe(&placed, r.refOf(item.node), view)
	}
	return strings.Join(lines, "\n")
}
