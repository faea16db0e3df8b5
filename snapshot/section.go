package snapshot

import (
	"slices"
	"strconv"
	"strings"
)

// level is a heading's level, and 0 for any other node.
func (n *node) level() (level int) {
	if n.Role == "heading" && len(n.Attrs) > 0 {
		level, _ = strconv.Atoi(strings.TrimPrefix(n.Attrs[0], "level="))
	}
	return level
}

// section returns a heading and what follows it in parent, up to the next heading of its rank or the end of
// its landmark. open says that it may go on after parent.
func section(parent, heading *node) (nodes []*node, open bool) {
	for i, child := range parent.Children {
		if child.Key == heading.Key && child.in.token == heading.in.token {
			nodes, open = []*node{child}, true
		} else if nodes, open = section(child, heading); nodes == nil {
			continue
		}
		if open {
			rest, ended := untilHeading(parent.Children[i+1:], heading.level())
			nodes, open = append(nodes, rest...), !ended && parent.Role == ""
		}
		return nodes, open
	}
	return nil, false
}

func untilHeading(nodes []*node, level int) (before []*node, found bool) {
	for i, n := range nodes {
		if n.level() > 0 && n.level() <= level || n.Role == "contentinfo" {
			return nodes[:i], true
		}
		if inner, found := untilHeading(n.Children, level); found && !n.is(frameOwner) {
			if n.Children = inner; len(inner) == 0 {
				return nodes[:i], true
			}
			return slices.Clone(nodes[:i+1]), true
		}
	}
	return nodes, false
}
