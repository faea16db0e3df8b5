package snapshot

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// SameDocument reports whether two trees were captured from one top document.
func (t *Tree) SameDocument(other *Tree) bool { return t.document == other.document }

// Changes lists the lines that appeared (+), changed (~) or went (-) between two captures of one document.
func (r *Refs) Changes(before, after *Tree, view View) string {
	r.assign(after)
	view.rows = true // a line stands by itself here, so a control needs the words of its row
	old, current := telling(r.layOut(before, view)), telling(r.layOut(after, view))
	var changes []string
	next := 0
	// A control that was drawn anew looks the same, but has another ref.
	redrawn := func(until, shift int) {
		for ; next < until; next++ {
			if current[next].ref != old[next+shift].ref && !view.NoRefs {
				changes = append(changes, "~"+current[next].text[1:])
			}
		}
	}
	for _, edit := range lcs.DiffLines(looks(old, view), looks(current, view)) {
		redrawn(edit.ReplStart, edit.Start-edit.ReplStart)
		next = edit.ReplEnd
		added := current[edit.ReplStart:edit.ReplEnd]
		marks := map[string]string{}
		for _, l := range added {
			marks[l.ref] = "+"
		}
		for _, l := range old[edit.Start:edit.End] {
			if l.ref != "" && marks[l.ref] != "" {
				marks[l.ref] = "~"
			} else {
				changes = append(changes, l.text)
			}
		}
		for _, l := range added {
			changes = append(changes, marks[l.ref]+l.text[1:])
		}
	}
	redrawn(len(current), len(old)-len(current))
	return strings.Join(changes, "\n")
}

// telling drops the lines of bare containers, which say nothing out of their tree.
func telling(lines []line) []line {
	return slices.DeleteFunc(lines, func(l line) bool { return l.node != nil && l.text == "- "+l.node.Role && !l.node.isLandmark() })
}

// looks leave out refs and indentation.
func looks(lines []line, view View) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		if texts[i] = l.text; l.ref != "" || l.node != nil && l.node.actionable() {
			texts[i] = describe(l.node, "", view)
		}
	}
	return texts
}
