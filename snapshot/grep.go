package snapshot

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

const (
	// A match brings its whole row along, up to this size.
	maxRowNodes = 60
	maxLabel    = 40
	// Of a text longer than maxWholeText, only the surroundings of the first matches are shown.
	maxWholeText   = 1500
	maxExcerpts    = 20
	excerptContext = 120
)

// grep keeps matches, their ancestors, their rows, and the heading and header row that they stand under.
func (v View) grep(nodes []*node) (kept []*node) {
	if len(nodes) == 0 {
		return nil
	}
	matches := v.findAmong(nodes)
	inner, beside := make([][]*node, len(nodes)), make([]bool, len(nodes))
	for i, n := range nodes {
		inner[i] = v.grep(n.Children)
		if matches[i] && isText(n) && i > 0 && (inOneSentence(nodes[i-1], n) || isPair(nodes[i-1], n)) {
			beside[i-1] = true
		}
		if matches[i] && isText(n) && i+1 < len(nodes) && (inOneSentence(n, nodes[i+1]) || mayLabel(n, nodes[i+1])) {
			beside[i+1] = true
		}
	}

	var above []*node
	for i, n := range nodes {
		context := beside[i]
		if !matches[i] && inner[i] == nil && !context {
			if n.Role == "heading" {
				above = []*node{n}
			} else if n.is(headerRow) && !n.exceeds(maxRowNodes) {
				above = append(above, n)
			}
			continue
		}
		if n.Role != "heading" {
			kept = append(kept, above...)
		}
		above = nil
		copied := v.marked(n, matches[i])
		if isOnlyAncestor := !isRow(n) && !matches[i] && !context; isOnlyAncestor || n.exceeds(maxRowNodes) {
			copied.Children = inner[i]
		} else if inner[i] != nil {
			copied.Children = v.markMatches(n.Children)
		}
		kept = append(kept, copied)
	}
	return kept
}

// marked copies a node. A match is flagged, and cut down to what is around it.
func (v View) marked(n *node, found bool) *node {
	copied := *n
	if found {
		copied.Flags |= matched
		copied.Name = v.excerpt(n.Name)
	}
	return &copied
}

// markMatches copies a row's content, so that a view of controls can tell the matches from the text around them.
func (v View) markMatches(nodes []*node) []*node {
	marked := make([]*node, len(nodes))
	for i, found := range v.findAmong(nodes) {
		marked[i] = v.marked(nodes[i], found)
		marked[i].Children = v.markMatches(nodes[i].Children)
	}
	return marked
}

// findAmong says which siblings match, by themselves or as part of a phrase that runs through a link.
func (v View) findAmong(nodes []*node) []bool {
	matches := make([]bool, len(nodes))
	for i, n := range nodes {
		matches[i] = v.Grep.MatchString(n.Name) || n.Value != "" && v.Grep.MatchString(n.Value) ||
			v.URLs && n.URL != "" && v.Grep.MatchString(n.URL)
	}
	for start, end := 0, 0; start < len(nodes); start = end {
		for end = start + 1; end < len(nodes) && inOneSentence(nodes[end-1], nodes[end]); {
			end++
		}
		if end-start > 1 && !slices.Contains(matches[start:end], true) {
			v.findInSentence(nodes[start:end], matches[start:end])
		}
	}
	return matches
}

func (v View) findInSentence(nodes []*node, matches []bool) {
	var sentence strings.Builder
	ends := make([]int, len(nodes))
	for i, n := range nodes {
		// The spaces beside a link were trimmed, and punctuation had none.
		if i > 0 && n.Name != "" && !strings.ContainsAny(n.Name[:1], ".,;:!?)]") && !strings.HasSuffix(nodes[i-1].Name, "(") {
			sentence.WriteByte(' ')
		}
		sentence.WriteString(n.Name)
		ends[i] = sentence.Len()
	}
	for _, match := range v.Grep.FindAllStringIndex(sentence.String(), maxExcerpts) {
		for i, end := range ends {
			matches[i] = matches[i] || match[0] < end && match[1] > end-len(nodes[i].Name)
		}
	}
}

func inOneSentence(a, b *node) bool {
	return a.group == b.group && (isText(a) && b.Role == "link" || a.Role == "link" && isText(b))
}

// mayLabel reports whether a text may be the label of what follows it, as in "Status", "Open".
func mayLabel(label, value *node) bool {
	isShort := isText(label) && len(label.Name) <= maxLabel && len(value.Name) <= 2*maxLabel
	isValue := !isRow(value) && value.Role != "heading" && value.Role != "button" && (len(value.Children) == 0 || value.actionable())
	isNear := label.group == value.group || value.group == nil || value.group.group == label.group
	return label.is(term) || isShort && isValue && isNear
}

// isPair is mayLabel where there is a sign of it: a colon, a term, or a box that has only these two.
func isPair(label, value *node) bool {
	areAlone := label.group != nil && len(label.group.Children) == 2
	return mayLabel(label, value) && (label.is(term) || strings.HasSuffix(label.Name, ":") || areAlone)
}

func (n *node) exceeds(size int) bool {
	for range n.all() {
		if size--; size < 0 {
			return true
		}
	}
	return false
}

// excerpt shortens a long text to the lines, or the words, around its matches.
func (v View) excerpt(text string) string {
	if len(text) <= maxWholeText {
		return text
	}
	var kept strings.Builder
	done := 0
	for _, match := range v.Grep.FindAllStringIndex(text, maxExcerpts) {
		start, end := max(match[0]-excerptContext, done), min(match[1]+excerptContext, len(text))
		if start < match[0] {
			start += strings.LastIndexByte(text[start:match[0]], '\n') + 1
		}
		if lineEnd := strings.IndexByte(text[match[1]:end], '\n'); lineEnd >= 0 {
			end = match[1] + lineEnd
		}
		for start < end && !utf8.RuneStart(text[start]) {
			start++
		}
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		if start > done {
			kept.WriteString(" … ")
		}
		if start < end {
			kept.WriteString(text[start:end])
			done = end
		}
	}
	if done == 0 {
		return shorten.To(text, maxWholeText)
	} else if done < len(text) {
		kept.WriteString(" …")
	}
	return strings.TrimSpace(kept.String())
}
