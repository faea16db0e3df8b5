package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// LookOptions says how to take a look.
type LookOptions struct {
	// Before is the capture that the reader saw last, if any. Only what is new since then is printed.
	Before *Tree
	// Budget is about how many characters it may have.
	Budget int
	Memory *Memory
	// Site and Page say where this is, for Memory.
	Site, Page string
	// Typed are the texts that the reader has just entered, which need not be printed.
	Typed []string
}

// entry is a line that a look may have. If they do not all fit, those of the lowest rank are kept.
type entry struct {
	text string
	rank int
	// order is its place on the page.
	order int
}

type class int

const (
	message class = iota
	headline
	field
	submitButton
	action
	record
	prose
	plainLink
)

// ranking has the rank of each class's first entry, and the step by which later ones rank lower. So a look has a few of each class.
var ranking = [...]struct{ first, step int }{
	message: {0, 4}, headline: {5, 12}, field: {10, 2}, submitButton: {8, 7},
	action: {20, 5}, record: {20, 9}, prose: {25, 11}, plainLink: {30, 8},
}

const (
	maxLookText  = 110
	maxLookProse = 400
)

// place is what a node is in.
type place struct {
	// whole says that all of it is printed, and not only what changed.
	whole bool
	// siteChrome is the site's header, menu or footer; aside, anything else outside the main landmark.
	siteChrome, aside, inMain bool
	// onTop is a dialog or menu that has just opened, and hidden what lies behind a dialog.
	onTop, hidden bool
}

// looker gathers the entries of one look.
type looker struct {
	LookOptions
	news
	refs    *Refs
	menu    siteMenu
	entries []entry
	counts  [len(ranking)]int
	// afterHeading, afterField and afterNews say that a heading, a field and some news have been met.
	afterHeading, afterField, afterNews bool
	// hasHeading and hasMain say that the page has a title, and a main landmark.
	hasHeading, hasMain bool
	// skipLink is the page's first control, if that only leads further down.
	skipLink *node
	// proven has the texts of Typed that a line already shows.
	proven map[string]bool
}

// Look prints, in the brief form, a page's dialog or main content, or what has changed on it.
func (r *Refs) Look(tree *Tree, how LookOptions) Printed {
	r.Assign(tree)
	last, nodes := how.Before, blockersFirst(tree.root.Children)
	tree.dialogOnly = len(nodes) > 0 && nodes[0].is(blocking)
	if tree.behind = last; last != nil && last.dialogOnly {
		tree.behind = last.behind
	}
	if !tree.dialogOnly {
		how.Before, tree.behind = tree.behind, nil
	}
	l := r.newLooker(tree, how)
	if tree.dialogOnly {
		l.add(nodes[:1], place{whole: how.Before == nil})
		l.add(nodes[1:], place{hidden: true})
	} else {
		l.add(mainFirst(nodes), place{whole: how.Before == nil, aside: l.hasMain})
	}
	lines, left := l.choose()
	switch {
	case last != nil && last != how.Before && len(lines) == 0:
		lines = append(lines, goneLine(last, compare(last, tree).gone))
	case how.Before != nil && !l.newView && (!tree.dialogOnly || last.dialogOnly):
		lines = append(lines, goneLine(how.Before, l.gone))
	}
	lines = slices.DeleteFunc(append(lines, l.menu.line()), func(line string) bool { return line == "" })
	printed := Printed{Text: strings.Join(lines, "\n"), Focus: l.focusLine(tree, last)}
	if left += l.menu.left; left > 0 {
		printed.Notice = fmt.Sprintf("%d more: snapshot --grep WORD", left)
	}
	return printed
}

func (r *Refs) newLooker(tree *Tree, how LookOptions) *looker {
	l := &looker{LookOptions: how, refs: r, proven: map[string]bool{}, hasMain: tree.mainIn(tree.root) != nil,
		menu: siteMenu{Memory: how.Memory, site: how.Site, page: how.Page, shown: map[[2]string]string{}}}
	if how.Before != nil {
		l.news = compare(how.Before, tree)
		l.afterNews = len(l.added) == 0
	}
	var first *node
	for n := range tree.root.all() {
		if l.hasHeading = l.hasHeading || n.level() == 1; first == nil && n.actionable() {
			first = n
		}
	}
	linksWithinPage := first != nil && len(first.URL) > 1 && first.URL[0] == '#' && !strings.ContainsAny(first.URL, "/!")
	if linksWithinPage && l.hasMain {
		l.skipLink = first
	}
	return l
}

// mainFirst moves the main landmark to the front.
func mainFirst(nodes []*node) []*node {
	index := slices.IndexFunc(nodes, func(n *node) bool { return n.Role == "main" })
	if index < 0 {
		return nodes
	}
	return slices.Concat(nodes[index:index+1], nodes[:index], nodes[index+1:])
}

func (t *Tree) focused() *node {
	var innermost *node
	for n := range t.root.all() {
		if n.is(focused) {
			innermost = n
		}
	}
	return innermost
}

// focusLine says where the focus has gone, unless the reader has just typed there.
func (l *looker) focusLine(tree, last *Tree) string {
	n := tree.focused()
	if n == nil || l.wasEntered(n) {
		return ""
	}
	if last != nil {
		if was := last.focused(); was != nil && was.Key == n.Key && was.in.token == n.in.token {
			return ""
		}
	}
	short := node{Role: n.Role, Name: shorten.To(n.Name, maxMenuName), Guess: n.Guess}
	return "focus: " + describeBriefly(&short, l.refs.refOf(n), View{})
}

func (l *looker) wasEntered(n *node) bool {
	return n.Value != "" && !slices.Contains(n.Attrs, "invalid") && slices.ContainsFunc(l.Typed, func(typed string) bool {
		return strings.TrimSpace(typed) == strings.TrimSpace(n.Value) || n.Value == "••••"
	})
}

// isNews is true of a node that has changed, other than by what the reader entered.
func (l *looker) isNews(n *node) bool {
	return l.added[n] && (!l.wasEntered(n) || !l.known[identity{n.in.token, n.Key}])
}

func (l *looker) hasNews(root *node) bool {
	return !root.visit(func(n *node) bool { return !l.isNews(n) })
}

// enter returns the place of a node and of what is in it.
func (l *looker) enter(n *node, at place) place {
	isLayer := n.is(blocking|floating) && l.added[n] && n.Role != "main" && !n.isSiteChrome()
	switch {
	case isLayer || n.is(blocking):
		return place{whole: at.whole || isLayer, onTop: isLayer}
	case n.Role == "main":
		at.inMain, at.aside, at.whole = true, false, !at.hidden && (at.whole || l.newView)
	case n.isSiteChrome() && !at.inMain && !at.onTop:
		at.siteChrome, at.whole = true, at.whole && l.Before == nil
	case n.Role == "alert" || n.Role == "status":
		at.siteChrome, at.hidden = false, false
	}
	return at
}

func (l *looker) add(nodes []*node, around place) {
	for i := 0; i < len(nodes); i++ {
		n, at := nodes[i], l.enter(nodes[i], around)
		if run := l.menu.knownRun(nodes[i:]); run >= minMenuRun && l.Before == nil {
			l.menu.folded, i = true, i+run-1
			continue
		}
		// Without a landmark, a view is taken to begin where the page begins to differ.
		l.afterNews = l.afterNews || l.added[n]
		isInNewView := l.newView && !l.hasMain && l.afterNews && !at.siteChrome
		showsAll := at.whole || isInNewView
		switch {
		case at.hidden:
		case n.Role == "toolbar" && l.addToolbar(n, showsAll):
			continue
		case n.fitsOneLine() && (!at.siteChrome || l.Before != nil):
			if l.afterNews = l.afterNews || l.hasNews(n); showsAll || l.hasNews(n) {
				l.push(record, at, l.refs.recordLine(n, View{}, maxRecordText))
			}
			continue
		case showsAll || l.isNews(n) || l.labelsNews(nodes[i:]):
			l.addLine(n, at)
		}
		if n.Role == "alert" || n.Role == "status" {
			l.addMessage(n, at)
		} else if !n.isField() || n.is(editable|hasPopup) || n.Role == "listbox" {
			l.add(slices.DeleteFunc(slices.Clone(n.Children), (*node).isClosedOption), at)
		}
	}
}

// labelsNews is true if the first node is a text that explains a change: a new value's label, or the text in a new button's small box.
func (l *looker) labelsNews(nodes []*node) bool {
	text := nodes[0]
	if !isText(text) || len(nodes) < 2 {
		return false
	}
	isNewButton := func(n *node) bool { return n.Role == "button" && l.isNews(n) && !l.known[identity{n.in.token, n.Key}] }
	labelsNewValue := isText(nodes[1]) && l.isNews(nodes[1]) && isPair(text, nodes[1])
	isInSmallBox := text.group != nil && len(text.group.Children) <= maxRecordFields
	return labelsNewValue || isInSmallBox && slices.ContainsFunc(text.group.Children, isNewButton)
}

func (l *looker) push(kind class, at place, text string) {
	rank := ranking[kind].first + ranking[kind].step*l.counts[kind]
	// A line that shows the entered text confirms the action, so it ranks first.
	isProof := kind != field && slices.ContainsFunc(l.Typed, func(typed string) bool {
		return len(typed) > 2 && strings.Contains(text, typed) && !l.proven[typed]
	})
	if isProof {
		for _, typed := range l.Typed {
			l.proven[typed] = l.proven[typed] || strings.Contains(text, typed)
		}
	}
	if isProof || at.onTop && kind != record && kind != prose {
		rank = 0
	}
	l.counts[kind]++
	l.entries = append(l.entries, entry{text: text, rank: rank, order: len(l.entries)})
}

// isInMenu is true of a control that a first look has on the line of the site's menu.
func (l *looker) isInMenu(n *node, at place) bool {
	isButtonOrLink := n.actionable() && !n.isField() && !n.isCheckable()
	isSidebarLink := at.aside && (n.Role == "link" || n.Role == "generic") && len(n.Name) <= 2*maxMenuName
	return l.Before == nil && isButtonOrLink && (at.siteChrome || isSidebarLink)
}

func (l *looker) addLine(n *node, at place) {
	short := *n
	short.Name, short.Value = shorten.To(n.Name, maxLookText), shorten.To(n.Value, maxLookText)
	if isText(n) || len(n.Children) == 0 && !n.actionable() {
		short.Name = shorten.To(n.Name, maxLookProse)
	}
	isInput := n.isField() || n.isCheckable()
	if short.Name != "" && (at.whole || !isInput) {
		short.row = ""
	}
	text := describeBriefly(&short, l.refs.refOf(n), View{rows: true})
	isMessage := (n.Role == "alert" || n.Role == "status") && n.Name != ""
	isPlainText := (isText(n) || isCell(n) || n.Role == "blockquote") && len(n.Children) == 0
	switch {
	case n == l.skipLink:
	case l.isInMenu(n, at):
		l.menu.add(n, l.refs.refOf(n))
	case n.is(blocking) || slices.Contains(n.Attrs, "invalid") || isMessage:
		l.push(message, at, text)
	case isInput:
		l.afterField = l.afterField || !at.siteChrome
		l.push(field, at, text)
	case at.siteChrome && l.Before == nil:
	case n.Role == "heading":
		if l.afterHeading = true; n.Name != "" && !slices.ContainsFunc(n.Children, func(inner *node) bool { return inner.Name == n.Name }) {
			l.push(headline, at, text)
		}
	case l.isRepeatedHeader(n, at):
		l.menu.folded = true
	case n.Role == "button" && l.afterField && n.Name != "":
		l.push(submitButton, at, text)
	case n.Role == "link":
		if l.menu.remember(n.Name); n.Name != "" || n.Guess != "" {
			l.push(plainLink, at, text)
		}
	case n.actionable():
		l.push(action, at, text)
	case isRow(n) && n.Name != "":
		l.push(record, at, text)
	case isPlainText && strings.ContainsFunc(n.Name, isAlphanumeric):
		l.push(prose, at, text)
	}
}

// isRepeatedHeader is true of a control above the page's first heading that another page of the site had too.
func (l *looker) isRepeatedHeader(n *node, at place) bool {
	isAbove := l.hasHeading && !l.afterHeading && !l.afterField && !at.inMain && l.Before == nil
	return isAbove && (n.Role == "link" || n.Role == "button") && !l.menu.remember(n.Name) && l.menu.isFromElsewhere(n.Name)
}

// addToolbar puts a toolbar's buttons on one line.
func (l *looker) addToolbar(toolbar *node, whole bool) bool {
	var names []string
	for n := range toolbar.all() {
		if n.isField() || n.is(floating) && n != toolbar {
			return false
		}
		if name, _, _ := strings.Cut(cmp.Or(n.Name, n.guessed()), " ("); (whole || l.isNews(n)) && n.actionable() && name != "" {
			entry := l.refs.refOf(n) + " " + quoteIfNeeded(shorten.To(name, maxMenuName))
			if slices.Contains(n.Attrs, "pressed=true") {
				entry += " (pressed)"
			}
			names = append(names, entry)
		}
	}
	if len(names) > 0 {
		l.push(plainLink, place{}, "tools: "+strings.Join(names, "|"))
	}
	return true
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (l *looker) addMessage(n *node, at place) {
	if inner := (&node{Children: n.Children}); at.whole || l.hasNews(inner) {
		text, _ := wordsIn(inner, maxLookProse, (*node).actionable)
		for part := range inner.all() {
			if ref := l.refs.refOf(part); ref != "" {
				text += " " + describeBriefly(part, ref, View{})
			}
		}
		if text = strings.TrimSpace(text); text != "" {
			l.push(message, at, n.Role+" "+text)
		}
	}
}

// choose keeps the entries that fit the budget, in the page's order.
func (l *looker) choose() (lines []string, left int) {
	ranked := slices.SortedStableFunc(slices.Values(l.entries), func(a, b entry) int { return a.rank - b.rank })
	room, fitted := l.Budget, 0
	for ; fitted < len(ranked) && room > 0; fitted++ {
		room -= len(ranked[fitted].text) + 1
	}
	for _, kept := range slices.SortedFunc(slices.Values(ranked[:fitted]), func(a, b entry) int { return a.order - b.order }) {
		lines = append(lines, kept.text)
	}
	return lines, len(ranked) - fitted
}
