package snapshot

import (
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// SameDocument reports whether two trees were captured from one top document. other may be nil.
func (t *Tree) SameDocument(other *Tree) bool { return other != nil && t.document == other.document }

// Same reports whether two trees read the same.
func (t *Tree) Same(other *Tree) bool { return t.root.same(other.root) }

func (n *node) same(other *node) bool {
	return n.Role == other.Role && n.Name == other.Name && n.Value == other.Value && slices.Equal(n.Attrs, other.Attrs) &&
		slices.EqualFunc(n.Children, other.Children, (*node).same)
}

// Changes lists the lines that appeared (+), changed (~) or went (-) between two captures of one document.
func (r *Refs) Changes(before, after *Tree, view View) Printed {
	r.Assign(after)
	view.rows = true // a line stands by itself here, so a control needs the words of its row
	old, current := informative(r.layOut(before, view)), informative(r.layOut(after, view))
	var changes []line
	next := 0
	// A control that was drawn anew looks the same, but has another ref.
	redrawn := func(until, shift int) {
		for ; next < until; next++ {
			if current[next].ref != old[next+shift].ref && !view.NoRefs {
				changes = append(changes, current[next].marked("~"))
			}
		}
	}
	for _, edit := range lcs.DiffLines(comparableTexts(old, view), comparableTexts(current, view)) {
		redrawn(edit.ReplStart, edit.Start-edit.ReplStart)
		next = edit.ReplEnd
		changes = append(changes, replacement(inRows(old[edit.Start:edit.End], view), inRows(current[edit.ReplStart:edit.ReplEnd], view))...)
	}
	redrawn(len(current), len(old)-len(current))
	return r.join(changes, view)
}

func (l line) marked(mark string) line {
	l.depth, l.text = 0, mark+l.text[1:]
	return l
}

// maxGone is how many lines that went together are listed; a dialog can hide a whole page.
const maxGone = 10

// replacement lists the lines that went and those that took their place. A new blocking dialog comes first.
func replacement(old, current []line) []line {
	var gone, added []line
	marks := map[string]string{}
	for _, l := range current {
		marks[l.ref] = "+"
	}
	for _, l := range old {
		if l.ref != "" && marks[l.ref] != "" {
			marks[l.ref] = "~"
		} else {
			gone = append(gone, line{text: l.text})
		}
	}
	if len(gone) > maxGone+2 {
		gone = append(gone[:maxGone], line{text: fmt.Sprintf("- … %d more went", len(gone)-maxGone)})
	}
	for _, l := range current {
		added = append(added, l.marked(marks[l.ref]))
	}
	if len(added) > 0 && added[0].node != nil && added[0].node.is(blocking) {
		return append(added, gone...)
	}
	return append(gone, added...)
}

// inRows adds its row's first text to each changed line, unless that text is itself among the lines.
func inRows(lines []line, view View) []line {
	lines = slices.Clone(lines)
	var introduced *node
	for i, l := range lines {
		if l.row == nil || l.row == introduced || l.node.row != "" {
			continue
		}
		for lead := range l.row.all() {
			if lead.Name == "" || lead.row != "" {
				continue
			}
			if lead == l.node {
				introduced = l.row
			} else {
				placed := *l.node
				placed.row = shorten.To(lead.Name, maxRowText)
				lines[i].text = describe(&placed, l.ref, view)
			}
			break
		}
	}
	return lines
}

// informative drops the lines of bare containers, which say nothing out of their tree.
func informative(lines []line) []line {
	return slices.DeleteFunc(lines, func(l line) bool { return l.node != nil && l.text == "- "+l.node.Role && !l.node.isLandmark() })
}

// comparableTexts returns the texts of lines without refs and indentation.
func comparableTexts(lines []line, view View) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		if texts[i] = l.text; l.ref != "" || l.node != nil && l.node.actionable() {
			texts[i] = describe(l.node, "", view)
		}
	}
	return texts
}
