package snapshot

import (
	"slices"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// listMatches is the brief form of a search: a line for each match, or for the record that it is in, under its heading.
func (r *Refs) listMatches(found []*node, view View) (lines []line) {
	var add func(nodes []*node)
	add = func(nodes []*node) {
		for _, n := range nodes {
			if n.fitsOneLine() {
				lines = append(lines, line{text: r.recordLine(n, view, maxRecordText), node: n, ref: r.refOf(n)})
				continue
			}
			isPlace := n.is(blocking) || n.Role == "dialog" || n.Role == "iframe" || n.Role == "alert"
			if isPlace || n.Role == "heading" || n.actionable() || len(n.Children) == 0 && n.Name != "" {
				short := *n
				if !n.is(matched) {
					short.Name = shorten.To(n.Name, maxLookText)
				}
				ref := r.refOf(n)
				lines = append(lines, line{text: describeBriefly(&short, ref, view), node: n, ref: ref})
			}
			if n.Role == "heading" || n.actionable() {
				add(slices.DeleteFunc(slices.Clone(n.Children), func(inner *node) bool { return inner.isClosedOption() || !hasMatch(inner) }))
			} else {
				add(n.Children)
			}
		}
	}
	add(found)
	return compacted(lines)
}

func hasMatch(root *node) bool {
	return !root.visit(func(n *node) bool { return !n.is(matched) })
}
