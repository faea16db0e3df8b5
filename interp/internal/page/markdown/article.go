package markdown

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
)

const (
	// minArticle is how many characters of paragraphs make a page an article. Scoring would only lose parts of any other.
	minArticle = 1000
	// markName is the attribute that leads from an element in Readability's copy of the page back to the original.
	markName = "data-agent-browser-mark"
)

// scoredArticle finds the article on a page whose landmarks do not, and trims it. It returns nil for a page that is none.
// Readability only says which of the page's own elements stay, as its own output drops tables, code and short sections.
func scoredArticle(root *html.Node, base *url.URL) *html.Node {
	var elements []*html.Node
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			n.Attr = append(n.Attr, html.Attribute{Key: markName, Val: strconv.Itoa(len(elements))})
			elements = append(elements, n)
		}
	}
	parser := readability.NewParser()
	parser.MaxElemsToParse = 50_000
	article, err := parser.ParseDocument(root, base)
	if err != nil || article.Node == nil {
		return nil
	}
	kept, paragraphs := map[*html.Node]bool{}, 0
	for n := range article.Node.Descendants() {
		if is(n, "p") && prose(n) > 80 {
			paragraphs += prose(n)
		}
		if index, err := strconv.Atoi(attr(n, markName)); err == nil && index < len(elements) {
			for outer := elements[index]; outer != nil && !kept[outer]; outer = outer.Parent {
				kept[outer] = true
			}
		}
	}
	if paragraphs < minArticle {
		return nil
	}
	trim(root, kept, squeezedText(article.Node))
	return root
}

// trim removes what Readability did not keep, but for titles, data tables and, among what it kept, code and headings.
func trim(parent *html.Node, kept map[*html.Node]bool, articleText string) {
	amongProse := slices.ContainsFunc(slices.Collect(parent.ChildNodes()), func(n *html.Node) bool { return kept[n] && is(n, "p") })
	matters := func(n *html.Node) bool {
		return is(n, "h1") || isDataTable(n) || amongProse && (is(n, "pre", "table") || isHeading(n))
	}
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch {
		case matters(n):
		case kept[n] || first(n, matters) != nil:
			trim(n, kept, articleText)
		case strings.Contains(articleText, squeezedText(n)) && (kept[parent] || prose(n) > 40):
			// Readability wraps loose text in elements of its own, which have no mark.
		default:
			parent.RemoveChild(n)
		}
	}
}

func squeezedText(n *html.Node) string {
	var text strings.Builder
	for _, inner := range append([]*html.Node{n}, slices.Collect(n.Descendants())...) {
		if inner.Type == html.TextNode && !isHidden(inner.Parent) {
			text.WriteString(strings.Join(strings.Fields(inner.Data), ""))
		}
	}
	return text.String()
}

func isDataTable(n *html.Node) bool {
	isHeader := func(cell *html.Node) bool { return is(cell, "th") }
	return is(n, "table") && first(n, isHeader) != nil && !isMostlyLinks(n)
}

func isMostlyLinks(root *html.Node) bool {
	linked := 0
	for n := range root.Descendants() {
		if is(n, "a") {
			linked += prose(n)
		}
	}
	return 3*linked > 2*prose(root)
}
