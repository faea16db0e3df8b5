package snapshot

import (
	"fmt"
	"regexp"
	"slices"
)

// View says which part of a tree to print.
type View struct {
	// Interactive keeps controls, with headings as context.
	Interactive bool
	// Compact drops unnamed containers.
	Compact bool
	// URLs shows where links lead; the capture needs URLs too.
	URLs   bool
	NoRefs bool
	// Brief prints compact lines, each with its ref first.
	Brief bool
	// Depth limits nesting, if it is above 0.
	Depth int
	Grep  *regexp.Regexp
	// Viewport keeps what is on screen; the capture needs Boxes.
	Viewport bool
	Outline  bool
	// From skips everything before the element with this ref number.
	From int
	// Limit is the most characters to print, if it is above 0.
	Limit int

	// rows gives each line the words that tell it from its namesakes, and allOptions each list all of its options.
	rows, allOptions bool
}

var landmarks = []string{"banner", "navigation", "main", "complementary", "contentinfo", "search",
	"form", "region", "dialog", "alertdialog", "iframe"}

func (n *node) isLandmark() bool { return n.is(blocking) || slices.Contains(landmarks, n.Role) }

// apply returns the nodes that the view shows, as a copy.
func (v View) apply(tree *Tree) []*node {
	nodes := blockersFirst(tree.root.Children)
	if v.Viewport {
		nodes = filter(nodes, func(n *node, children []*node) verdict {
			standsAlone := len(n.Children) == 0 || n.actionable()
			return keepIf(len(children) > 0 || standsAlone && tree.onScreen(n))
		})
	}
	if v.Grep != nil {
		nodes = v.grep(nodes)
	}
	switch {
	case v.Outline:
		nodes = outline(nodes)
	case v.Interactive:
		nodes = filter(nodes, v.controlsOnly)
	case v.Compact:
		nodes = filter(nodes, func(n *node, _ []*node) verdict {
			if n.Name == "" && n.Flags&^(matched|isRecord|floating) == 0 && n.Role != "row" && len(n.Children) > 0 {
				return unwrap
			}
			return keep
		})
	}
	return nodes
}

type verdict int

const (
	drop verdict = iota
	unwrap
	keep
)

func keepIf(condition bool) verdict {
	if condition {
		return keep
	}
	return drop
}

// filter copies a forest bottom-up; judge sees each original node with what is left of its children.
func filter(nodes []*node, judge func(n *node, children []*node) verdict) (kept []*node) {
	for _, n := range nodes {
		children := filter(n.Children, judge)
		switch judge(n, children) {
		case unwrap:
			kept = append(kept, children...)
		case keep:
			copied := *n
			copied.Children = children
			kept = append(kept, &copied)
		}
	}
	return kept
}

func (v View) controlsOnly(n *node, children []*node) verdict {
	container := n.is(frameOwner) || n.Role == "dialog" || n.Role == "alertdialog"
	switch {
	case n.actionable() || n.is(blocking) || n.Role == "heading" || n.Role == "option" || container && len(children) > 0:
		return keep
	case n.Role == "alert" && n.Name != "" || n.is(matched):
		return keep
	}
	return unwrap
}

func blockersFirst(nodes []*node) []*node {
	var blockers []*node
	for _, top := range nodes {
		for n := range top.all() {
			// What blocks only a frame stays in its place.
			if n.is(blocking) && n.in == top.in {
				blockers = append(blockers, n)
			}
		}
	}
	if len(blockers) == 0 {
		return nodes
	}
	return append(blockers, filter(nodes, func(n *node, _ []*node) verdict { return keepIf(!slices.Contains(blockers, n)) })...)
}

func (t *Tree) onScreen(n *node) bool {
	return len(n.Box) == 4 && n.Box[0]+n.Box[2] > 0 && n.Box[1]+n.Box[3] > 0 && n.Box[0] < t.width && n.Box[1] < t.height
}

// outline keeps landmarks and headings, and counts what is in them and in lists and tables.
func outline(nodes []*node) (kept []*node) {
	for _, n := range nodes {
		collection := map[string]string{"list": "items", "table": "rows", "grid": "rows", "feed": "items", "tree": "items"}[n.Role]
		if !n.isLandmark() && n.Role != "heading" && (collection == "" || len(n.Children) < 3) {
			kept = append(kept, outline(n.Children)...)
			continue
		}
		copied := *n
		copied.Children, copied.Attrs = outline(n.Children), slices.Clone(n.Attrs)
		if collection != "" {
			copied.Attrs = append(copied.Attrs, fmt.Sprintf("%s=%d", collection, len(n.Children)))
			copied.Children = slices.DeleteFunc(copied.Children, func(inner *node) bool { return inner.Role == n.Role })
		}
		controls := 0
		for inner := range n.all() {
			if inner.actionable() {
				controls++
			}
		}
		if controls > 0 && n.Role != "heading" {
			copied.Attrs = append(copied.Attrs, fmt.Sprintf("controls=%d", controls))
		}
		kept = append(kept, &copied)
	}
	return kept
}
