package snapshot

import (
	"slices"
	"strings"
	"unicode"
)

const maxRowText = 48

// findRows gives each control that has no name, or shares it, the nearby text that tells it apart.
func findRows(root *node) {
	type namesakes struct {
		first *node
		alike bool // they are links to one place, so any will do
		count int
	}
	groups := map[[2]string]*namesakes{}
	for n := range root.all() {
		if n.actionable() {
			key := [2]string{n.Role, n.Name}
			if groups[key] == nil {
				groups[key] = &namesakes{first: n, alike: n.URL != ""}
			}
			group := groups[key]
			group.count++
			group.alike = group.alike && n.URL == group.first.URL && n.URL[len(n.URL)-1] != '#'
		}
	}
	ambiguous := func(n *node) bool {
		group := groups[[2]string{n.Role, n.Name}]
		return n.actionable() && (n.Name == "" || group.count > 1 && !group.alike)
	}

	labels := map[string]bool{}
	for key, group := range groups {
		labels[key[1]] = labels[key[1]] || group.count > 1 && !group.alike
	}
	// Neither a namesake, nor its label, nor a mere symbol tells one row from another.
	saysNothing := func(n *node) bool {
		return ambiguous(n) || isText(n) && labels[n.Name] ||
			n.Name != "" && !strings.ContainsFunc(n.Name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}

	var path []position
	var descend func(*node)
	descend = func(parent *node) {
		for i, child := range parent.Children {
			path = append(path, position{parent, i})
			if ambiguous(child) {
				child.row = nearbyText(child, path, saysNothing)
			}
			descend(child)
			path = path[:len(path)-1]
		}
	}
	descend(root)
}

type position struct {
	parent *node
	index  int
}

// nearbyText climbs until it finds words. Among namesakes side by side, the words just before the control count.
func nearbyText(subject *node, path []position, saysNothing func(*node) bool) string {
	const reach = 6 // more siblings than this are a section, not a row
	namesake := func(n *node) bool { return n != subject && n.Role == subject.Role && n.Name == subject.Name }
	for _, at := range slices.Backward(path[max(0, len(path)-5):]) {
		siblings := at.parent.Children
		if len(siblings) > reach && at.parent.Role != "row" || slices.ContainsFunc(siblings, namesake) || at.parent == path[0].parent {
			from := at.index
			for from > 0 && at.index-from < 2 && !namesake(siblings[from-1]) {
				from--
			}
			for _, before := range slices.Backward(siblings[from:at.index]) {
				if text, _ := wordsIn(before, maxRowText, saysNothing); text != "" {
					return text
				}
			}
			continue
		}
		if text, _ := wordsIn(at.parent, maxRowText, saysNothing); text != "" && text != subject.Name {
			return text
		}
		// Beyond its row lie the words of other rows.
		if at.parent.Name != "" || at.parent.Role == "row" || at.parent.Role == "listitem" {
			return shorten(at.parent.Name, maxRowText)
		}
	}
	return ""
}
