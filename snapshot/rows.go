package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

const maxRowText = 48

// findRows gives each ambiguous control the nearby text that tells it apart. A control is ambiguous if it has no name, shares its name, or
// is named by its column.
func findRows(root *node) {
	type namesakes struct {
		first *node
		alike bool // they are links to one place, so any will do
		count int
		found []surroundings
	}
	groups := map[[2]string]*namesakes{}
	for n := range root.all() {
		if n.actionable() {
			key := [2]string{n.Role, cmp.Or(n.Name, n.Guess)}
			if groups[key] == nil {
				groups[key] = &namesakes{first: n, alike: n.URL != ""}
			}
			group := groups[key]
			group.count++
			group.alike = group.alike && n.URL == group.first.URL && n.URL[len(n.URL)-1] != '#'
		}
	}
	ambiguous := func(n *node) bool {
		if !n.actionable() {
			return false
		}
		group := groups[[2]string{n.Role, cmp.Or(n.Name, n.Guess)}] // nil for the nameless copy that node.texts makes
		isNameless, sharesName := n.Name == "" && n.Guess == "", group != nil && group.count > 1 && !group.alike
		return isNameless || sharesName || n.is(byColumn)
	}

	labels := map[string]bool{}
	for key, group := range groups {
		labels[key[1]] = labels[key[1]] || group.count > 1 && !group.alike
	}
	// Neither a namesake, nor its label, nor a mere symbol tells one row from another.
	isUninformative := func(n *node) bool {
		return ambiguous(n) || isText(n) && labels[n.Name] ||
			n.Name != "" && !strings.ContainsFunc(n.Name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}

	var path []position
	var descend func(*node)
	descend = func(parent *node) {
		for i, child := range parent.Children {
			path = append(path, position{parent, i})
			if ambiguous(child) {
				group := groups[[2]string{child.Role, cmp.Or(child.Name, child.Guess)}]
				group.found = append(group.found, surroundings{child, nearbyText(child, path, isUninformative), columnOf(path)})
			}
			descend(child)
			path = path[:len(path)-1]
		}
	}
	descend(root)
	for _, group := range groups {
		tellApart(group.found)
	}
}

// surroundings are a control and the texts that could tell it apart.
type surroundings struct {
	control *node
	pieces  []string
	column  string
}

// tellApart writes each control's row. Where two would read the same, it skips what they start with, or adds the column.
func tellApart(namesakes []surroundings) {
	ties := map[string][]surroundings{}
	for _, s := range namesakes {
		s.control.row = shorten.To(strings.Join(s.pieces, " "), maxRowText)
		ties[s.control.row] = append(ties[s.control.row], s)
	}
	for _, tied := range ties {
		first := tied[0]
		differ := slices.ContainsFunc(tied, func(s surroundings) bool { return !slices.Equal(s.pieces, first.pieces) })
		if differ && !slices.ContainsFunc(tied, func(s surroundings) bool { return len(s.pieces) < 2 || s.pieces[0] != first.pieces[0] }) {
			for i := range tied {
				tied[i].pieces = tied[i].pieces[1:]
			}
			tellApart(tied)
		} else if slices.ContainsFunc(tied, func(s surroundings) bool { return s.column != first.column }) {
			for _, s := range tied {
				s.control.row = strings.Trim(s.control.row+" / "+s.column, " /")
			}
		}
	}
}

func columnOf(path []position) string {
	for _, at := range slices.Backward(path) {
		if isCell(at.parent) {
			return at.parent.column
		}
	}
	return ""
}

type position struct {
	parent *node
	index  int
}

// nearbyText climbs until it finds words. Among namesakes side by side, the words next to the control count.
func nearbyText(subject *node, path []position, isUninformative func(*node) bool) []string {
	const reach = 6 // more siblings than this are a section, not a row
	namesake := func(n *node) bool {
		return n != subject && n.Role == subject.Role && n.Name == subject.Name && n.Guess == subject.Guess
	}
	for _, at := range slices.Backward(path) {
		if record := at.parent; isRow(record) && record.Role != "row" {
			if record.exceeds(2*maxRowNodes) || !record.visit(func(n *node) bool { return !namesake(n) }) {
				break
			}
			if pieces := record.texts(isUninformative); pieces != nil {
				return pieces
			}
			break
		}
	}
	for _, at := range slices.Backward(path[max(0, len(path)-5):]) {
		siblings := at.parent.Children
		isSection := len(siblings) > reach && at.parent.Role != "row"
		if isSection || slices.ContainsFunc(siblings, namesake) || at.parent == path[0].parent {
			step := -1
			if precedeTheirText(siblings, subject) {
				step = 1
			}
			for i := at.index + step; i != at.index+3*step && i >= 0 && i < len(siblings) && !namesake(siblings[i]); i += step {
				if pieces, _ := piecesIn(siblings[i], 4*maxRowText, isUninformative); pieces != nil {
					return pieces
				}
			}
			continue
		}
		if pieces, _ := piecesIn(at.parent, 4*maxRowText, isUninformative); pieces != nil && !slices.Equal(pieces, []string{subject.Name}) {
			return pieces
		}
		// Beyond its row lie the words of other rows.
		if at.parent.Name != "" || isRow(at.parent) {
			return []string{at.parent.Name}
		}
	}
	return nil
}

// precedeTheirText reports whether controls like this one stand before their words: one opens the run, and text ends it.
func precedeTheirText(siblings []*node, control *node) bool {
	if len(siblings) > 1 && siblings[0].Role == "heading" {
		siblings = siblings[1:]
	}
	return len(siblings) > 1 && siblings[0].Role == control.Role && siblings[0].Name == control.Name &&
		isText(siblings[1]) && isText(siblings[len(siblings)-1])
}
