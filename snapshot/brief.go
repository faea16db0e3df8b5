package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

const (
	maxBriefValue  = 300
	maxOptionsText = 90
)

// describeBriefly is the compact form of a line: `e3 button Save`. A link has no role, a heading has #, and text has quotes.
func describeBriefly(n *node, ref string, view View) string {
	var words []string
	if ref != "" && !view.NoRefs {
		words = append(words, ref)
	}
	name := n.Name
	if strings.ContainsFunc(name, breaksLine) || strings.Contains(name, " = ") {
		name = quote(name)
	}
	isPlainText := ref == "" && n.Name != "" && len(n.Attrs) == 0
	switch {
	case isText(n) || isPlainText && (isRow(n) || isCell(n)):
		return quote(n.Name)
	case n.Role == "heading":
		words = append(words, strings.Repeat("#", max(1, min(6, n.level()))), name)
	case n.Role == "link" && name != "":
		words = append(words, name)
	default:
		words = append(words, cmp.Or(map[string]string{"textbox": "field", "combobox": "select", "generic": "item"}[n.Role], n.Role), name)
	}
	words = append(words, n.guessed())
	if notes := briefNotes(n, view); len(notes) > 0 {
		words = append(words, "("+strings.Join(notes, ", ")+")")
	}
	if n.URL != "" && view.URLs {
		words = append(words, quoteIfNeeded(n.URL))
	}
	if value := n.Value; value != "" && value != n.Name {
		if view.rows {
			value = shorten.To(value, maxBriefValue)
		}
		words = append(words, "=", quoteIfNeeded(value))
	}
	if options := firstOptions(n, view); options != "" {
		words = append(words, "["+options+"]")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// firstOptions spells the options of a closed list, less the chosen one, and counts those that it leaves out.
func firstOptions(n *node, view View) string {
	var names []string
	room, left := maxOptionsText, 0
	for _, option := range n.Children {
		switch {
		case !option.isClosedOption() || option.Name == "" || option.Name == n.Value:
		case room <= 0 && !view.allOptions && !option.is(matched):
			left++
		default:
			name := shorten.To(option.Name, maxLookText)
			if strings.Contains(name, "|") {
				names = append(names, quote(name))
			} else {
				names = append(names, quoteIfNeeded(name))
			}
			room -= len(name) + 1
		}
	}
	if left > 0 {
		names = append(names, fmt.Sprintf("+%d", left))
	}
	return strings.Join(names, "|")
}

func briefNotes(n *node, view View) (notes []string) {
	for _, attr := range n.Attrs {
		isOmitted := attr == "expanded=false" && n.Role == "combobox" || attr == "type=password" || attr == "required" ||
			strings.HasPrefix(attr, "level=") && n.Role == "heading"
		if !isOmitted {
			notes = append(notes, strings.NewReplacer("expanded=false", "closed", "expanded=true", "open", "=true", "", "type=", "").Replace(attr))
		}
	}
	if n.Placeholder != "" && n.Value == "" {
		notes = append(notes, quote(shorten.To(n.Placeholder, maxMenuName)))
	}
	if n.is(blocking) {
		notes = append(notes, "blocking")
	}
	if n.row != "" && (view.Interactive || view.rows) {
		notes = append(notes, "near "+quote(shorten.To(n.row, 32)))
	}
	return notes
}

// compacted drops the lines of bare containers, which only cost tokens.
func compacted(lines []line) (kept []line) {
	for _, l := range lines {
		switch n := l.node; {
		case n == nil:
			l.text = strings.TrimPrefix(l.text, "- ")
		case l.text == n.Role && !n.isLandmark() && !isRow(n):
			continue
		case l.text == n.Role && isRow(n):
			l.text = "-"
		}
		l.depth = 0
		kept = append(kept, l)
	}
	return kept
}
