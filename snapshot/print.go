package snapshot

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Printed is a snapshot as the agent sees it.
type Printed struct {
	Text string
	// Refs describes the refs in Text, in order.
	Refs []Ref
	// Focus is a look's line on where the focus has gone, if it has moved.
	Focus string
	// Notice is our own remark on what was left out, and how to go on.
	Notice string
}

// Ref describes one ref of a snapshot.
type Ref struct {
	Ref, Role, Name string
	// Box is x, y, width and height in the viewport, if the capture had Boxes.
	Box []float64
}

const (
	// maxOptions is how many options of a long list are shown.
	maxOptions = 12
	// maxOpenOptions is how long a custom list may be, which is open because one of its options is wanted.
	maxOpenOptions = 40
)

type line struct {
	depth int
	text  string
	node  *node // nil for a remark of ours
	ref   string
	row   *node // the row or list item that the node is in
}

// Print numbers the tree's controls and prints a view of it.
func (r *Refs) Print(tree *Tree, view View) Printed {
	r.Assign(tree)
	lines := r.layOut(tree, view)
	var notice string
	if view.From > 0 {
		start := slices.IndexFunc(lines, func(l line) bool { return l.node != nil && r.number(l.node) == view.From })
		if start < 0 {
			return Printed{Notice: fmt.Sprintf("@e%d is not in this view; give the same flags as before", view.From)}
		}
		lines = lines[start:]
	}
	if view.Viewport {
		notice = fmt.Sprintf("%.0f px above, %.0f px below", tree.above, tree.below)
	}
	printed := r.join(lines, view)
	printed.Notice = strings.Trim(notice+"; "+printed.Notice, "; ")
	return printed
}

// join makes one text of lines, folded to the view's limit.
func (r *Refs) join(lines []line, view View) (printed Printed) {
	if view.Limit > 0 && size(lines) > view.Limit {
		total := len(lines)
		lines = r.fold(lines, view.Limit, view.From > 0)
		printed.Notice = fmt.Sprintf("%d lines were fitted into %d; go on with snapshot --grep TEXT, --from @ref, -s @ref or --outline",
			total, len(lines))
	}

	var text strings.Builder
	for i, l := range lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(l.indented())
		if l.ref != "" {
			printed.Refs = append(printed.Refs, Ref{Ref: l.ref, Role: l.node.Role, Name: l.node.Name, Box: l.node.Box})
		}
	}
	printed.Text = text.String()
	return printed
}

func (l line) indented() string { return strings.Repeat("  ", l.depth) + l.text }

func (r *Refs) layOut(tree *Tree, view View) (lines []line) {
	if view.Brief && view.Grep != nil && !view.Outline {
		return r.listMatches(view.apply(tree), view)
	}
	var add func(nodes []*node, depth int, row *node)
	add = func(nodes []*node, depth int, row *node) {
		var folded int
		// A list that was asked for by itself, or searched, is shown whole.
		asked := tree.scan.Within != nil && depth <= 1 || view.Grep != nil
		if !asked {
			nodes, folded = withFewOptions(nodes)
		}
		for _, n := range nodes {
			ref, inner, children := r.refOf(n), row, n.Children
			if view.Outline && n.Key > 0 {
				ref = r.issue(n)
			}
			if isRow(n) {
				inner = n
			}
			switch own := view; {
			case view.Brief && !view.Interactive && n.fitsOneLine():
				lines = append(lines, line{depth: depth, text: r.recordLine(n, view, math.MaxInt), node: n, ref: ref, row: row})
				continue
			case n.Role == "":
				add(children, depth, inner)
				continue
			case view.Brief || n.is(hasPopup) && !asked: // its options are on its own line
				children = slices.DeleteFunc(slices.Clone(children), (*node).isClosedOption)
				fallthrough
			default:
				own.allOptions = asked
				lines = append(lines, line{depth: depth, text: describe(n, ref, own), node: n, ref: ref, row: row})
			}
			if view.Depth == 0 || depth+1 < view.Depth {
				add(children, depth+1, inner)
			}
		}
		if folded > 0 {
			lines = append(lines, line{depth: depth, text: fmt.Sprintf("- … %d more options (--grep finds one)", folded)})
		}
	}
	add(view.apply(tree), 0, nil)
	if view.Brief {
		return compacted(lines)
	}
	return lines
}

// withFewOptions keeps the first options of a long list, the chosen ones, and whatever else is among them.
func withFewOptions(nodes []*node) (kept []*node, folded int) {
	first := slices.IndexFunc(nodes, func(n *node) bool { return n.Role == "option" })
	if first < 0 {
		return nodes, 0
	}
	options := 0
	for _, n := range nodes {
		if n.Role == "option" {
			options++
		}
		isChosen := n.Key > 0 && slices.Contains(n.Attrs, "selected")
		if n.Role != "option" || options <= maxOptions || isChosen {
			kept = append(kept, n)
		}
	}
	if options <= maxOptions+2 || nodes[first].Key > 0 && options <= maxOpenOptions {
		return nodes, 0
	}
	return kept, len(nodes) - len(kept)
}

func describe(n *node, ref string, view View) string {
	if view.Brief {
		return describeBriefly(n, ref, view)
	}
	text := "- " + n.Role
	if n.Name != "" {
		text += " " + quote(n.Name)
	}
	attrs := slices.Clone(n.Attrs)
	if n.is(blocking) {
		attrs = append(attrs, "blocking")
	}
	if n.Guess != "" {
		attrs = append(attrs, "guess="+quote(n.Guess))
	}
	if n.Placeholder != "" && n.Value == "" {
		attrs = append(attrs, "placeholder="+quote(n.Placeholder))
	}
	if n.is(hasPopup) && !view.allOptions {
		if options := firstOptions(n, view); options != "" {
			attrs = append(attrs, "options="+quote(options))
		}
	}
	if n.row != "" && (view.Interactive || view.rows) {
		attrs = append(attrs, "near="+quote(n.row))
	}
	if ref != "" && !view.NoRefs {
		attrs = append(attrs, "ref="+ref)
	}
	if n.URL != "" && view.URLs {
		attrs = append(attrs, "url="+quoteIfNeeded(n.URL))
	}
	if len(attrs) > 0 {
		text += " [" + strings.Join(attrs, ", ") + "]"
	}
	if n.Value != "" {
		text += ": " + quoteIfNeeded(n.Value)
	}
	return text
}

func breaksLine(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }

// quote keeps a page's text on one line and inside its quotes. Unlike strconv, it leaves joiners and marks alone.
func quote(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteByte('\\')
			quoted.WriteRune(r)
		case r == '\n':
			quoted.WriteString(`\n`)
		case r == '\t':
			quoted.WriteString(`\t`)
		case breaksLine(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}

func quoteIfNeeded(text string) string {
	if strings.ContainsAny(text, `"[]`) || strings.ContainsFunc(text, breaksLine) || strings.TrimSpace(text) != text {
		return quote(text)
	}
	return text
}
