package snapshot

import (
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// prune returns what stands for a node's children once filler and repetition are gone.
func prune(parent *node) []*node {
	var kept []*node
	for _, child := range parent.Children {
		if parent.Role == "" {
			child.group = parent
		}
		child.Children = prune(child)
		kept = append(kept, simplify(child)...)
	}
	return dropRepeatedNames(parent, kept)
}

func isText(n *node) bool { return n.Role == "text" }

// isClosedOption is true of an option that the browser draws, or that is in a list which is closed. It has no ref.
func (n *node) isClosedOption() bool { return n.Role == "option" && n.Key == 0 }

func isCell(n *node) bool {
	return n.Role == "cell" || n.Role == "gridcell" || n.Role == "columnheader" || n.Role == "rowheader"
}

func simplify(n *node) []*node {
	if n.Role == "" {
		if n.is(isRecord|floating) && len(n.Children) > 1 {
			return []*node{n}
		}
		return n.Children
	}
	if isRedundantWrapper(n) {
		n.Children[0].group = n.group
		return n.Children
	}
	if isText(n) || n.is(blocking) || n.actionable() || n.Role == "heading" {
		if n.is(contentName) || n.Value != "" {
			n.Children = withoutWords(n.Children)
		}
		return []*node{n}
	}
	if n.Role == "row" {
		joinPlainCells(n)
	}
	if n.Name == "" && len(n.Children) == 1 && len(n.Attrs) == 0 {
		switch only := n.Children[0]; {
		case isText(only):
			n.Name, n.Children = only.Name, nil
		case isCell(n) || n.Role == "listitem" || n.Role == "group" || n.Role == "figure":
			only.group = n.group
			return n.Children
		}
	}
	empty := n.Name == "" && n.Guess == "" && n.Value == "" && len(n.Children) == 0 && len(n.Attrs) == 0
	if empty && !isCell(n) && !slices.Contains([]string{"video", "audio", "canvas", "progressbar"}, n.Role) {
		return nil
	}
	return []*node{n}
}

// isRedundantWrapper is true of a cell, or a box that takes the focus, that has nothing but one control of the same name.
func isRedundantWrapper(n *node) bool {
	if !isCell(n) && n.Role != "generic" || len(n.Children) != 1 || len(n.Attrs) > 0 {
		return false
	}
	only := n.Children[0]
	return only.is(control) && only.Name == n.Name
}

// withoutWords drops the content that a name or value already spells out, and keeps the controls among it.
func withoutWords(nodes []*node) (kept []*node) {
	for _, n := range nodes {
		if n.actionable() || n.is(frameOwner) || n.Role == "option" || n.Role == "heading" {
			kept = append(kept, n)
		} else {
			kept = append(kept, withoutWords(n.Children)...)
		}
	}
	return kept
}

// joinPlainCells puts a row that holds only text on one line.
func joinPlainCells(row *node) {
	cells := make([]string, len(row.Children))
	for i, cell := range row.Children {
		if !isCell(cell) || cell.Flags&^isRecord != 0 || len(cell.Children) > 0 {
			return
		}
		cells[i] = cell.Name
	}
	if row.Name != "" {
		return
	}
	if row.Children = nil; strings.Join(cells, "") != "" {
		row.Name = strings.Join(cells, " | ")
	}
}

// dropRepeatedNames removes text that only repeats the name of its parent or of the control beside it, as labels do.
func dropRepeatedNames(parent *node, nodes []*node) []*node {
	kept := make([]*node, 0, len(nodes))
	for i, n := range nodes {
		names := func(j int) bool {
			return j >= 0 && j < len(nodes) && nodes[j].is(control) && !nodes[j].is(contentName) &&
				strings.ReplaceAll(nodes[j].Name, "\u00a0", " ") == n.Name
		}
		isRepeat := isText(n) && (n.Name == parent.Name || names(i-1) || names(i+1))
		if !isRepeat {
			kept = append(kept, n)
		}
	}
	return kept
}

const maxClickableName = 100

// nameClickables names an element that has no role by the text in it, less that of its buttons.
func nameClickables(root *node) {
	for n := range root.all() {
		if !n.is(clickable) || n.Name != "" {
			continue
		}
		pieces, whole := piecesIn(n, 4*maxClickableName, func(inner *node) bool { return inner.Role == "button" || inner.isField() })
		if pieces == nil {
			pieces, whole = piecesIn(n, 4*maxClickableName, nil)
		}
		text := strings.Join(pieces, " ")
		if n.Role == "row" {
			text = strings.Join(pieces, " | ")
		}
		// A row of cells that can be used is told by them.
		if n.Role == "row" && slices.ContainsFunc(n.Children, (*node).actionable) {
			text, whole = strings.Join(pieces[:min(1, len(pieces))], ""), false
		}
		if n.Name, n.pieces = shorten.To(text, maxClickableName), pieces; whole && n.Name == text {
			n.Flags |= contentName
		}
	}
}

// wordsIn returns the start of the text below a node, less what skip rejects, and whether that is all of it.
func wordsIn(root *node, limit int, skip func(*node) bool) (string, bool) {
	pieces, whole := piecesIn(root, limit*4, skip)
	text := strings.Join(pieces, " ")
	short := shorten.To(text, limit)
	return short, whole && short == text
}

// piecesIn returns the texts below a node until they pass a size, and whether that is all of them.
func piecesIn(root *node, size int, skip func(*node) bool) (words []string, whole bool) {
	length, visits := 0, 0
	var gather func(*node) bool
	gather = func(n *node) bool {
		if visits++; visits > 200 {
			return false
		}
		if skip != nil && skip(n) {
			return true
		}
		if n.isClosedOption() {
			return true
		}
		if n.is(contentName) && n.pieces != nil && skip == nil {
			words, length = append(words, n.pieces...), length+len(n.Name)+1
			return length < size
		}
		if n.Name != "" && (len(n.Children) == 0 || n.is(contentName) || n.Role == "combobox") {
			words = append(words, n.Name)
			length += len(n.Name) + 1
			return length < size
		}
		return !slices.ContainsFunc(n.Children, func(child *node) bool { return !gather(child) })
	}
	whole = gather(root)
	return words, whole
}
