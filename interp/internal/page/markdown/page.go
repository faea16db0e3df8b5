package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// attr returns "" for an attribute that is absent, and a space for one that is empty.
func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return cmp.Or(a.Val, " ")
		}
	}
	return ""
}

func is(n *html.Node, tags ...string) bool {
	return n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

func isHeading(n *html.Node) bool { return is(n, "h1", "h2", "h3", "h4", "h5", "h6") }

func isBlock(n *html.Node) bool {
	return isHeading(n) ||
		is(n, "html", "body", "div", "p", "section", "article", "main", "header", "footer", "aside", "nav", "form", "fieldset",
			"ul", "ol", "li", "dl", "dt", "dd", "pre", "blockquote", "table", "thead", "tbody", "tfoot", "tr",
			"td", "th", "caption", "figure", "figcaption", "details", "summary", "hr", "address", "dialog", "center")
}

// first returns the first descendant that passes, or nil.
func first(root *html.Node, test func(*html.Node) bool) *html.Node {
	for n := range root.Descendants() {
		if test(n) {
			return n
		}
	}
	return nil
}

// applyRoles replaces an element's tag by the one that its ARIA role stands for, such as tr for row.
func applyRoles(root *html.Node) {
	tags := map[string]string{"table": "table", "grid": "table", "treegrid": "table", "row": "tr", "cell": "td", "gridcell": "td",
		"columnheader": "th", "rowheader": "th", "main": "main", "navigation": "nav"}
	for n := range root.Descendants() {
		role, level := attr(n, "role"), attr(n, "aria-level")
		switch {
		case role == "heading" && len(level) == 1 && level >= "1" && level <= "6":
			n.Data = "h" + level
		case role == "heading" && !isHeading(n):
			n.Data = "h2"
		case tags[role] != "" && !is(n, "a"):
			n.Data = tags[role]
		}
	}
}

var hiddenStyle = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[;\s])(display\s*:\s*none|visibility\s*:\s*hidden)`)
})

// isHidden ignores the style of html and body, as some pages hide themselves until their scripts have run.
func isHidden(n *html.Node) bool {
	if is(n, "head", "script", "style", "template", "noscript", "svg", "select", "textarea") || attr(n, "hidden") != "" {
		return true
	}
	style := attr(n, "style")
	return style != "" && !is(n, "html", "body") && hiddenStyle().MatchString(style)
}

func isSiteChrome(n *html.Node) bool {
	role := attr(n, "role")
	return is(n, "aside", "footer") || role == "banner" || role == "contentinfo" || role == "complementary"
}

// prose counts the characters of a node's text, less its menus, sidebars and footers.
func prose(n *html.Node) (count int) {
	if n.Type == html.TextNode {
		return len(strings.TrimSpace(n.Data))
	}
	if isHidden(n) || is(n, "nav") || isSiteChrome(n) {
		return 0
	}
	for child := range n.ChildNodes() {
		count += prose(child)
	}
	return count
}

// mainContent returns the page's main landmark or, if it is most of the page, its only article. It may be nil.
func mainContent(root *html.Node) *html.Node {
	if main := first(root, func(n *html.Node) bool { return is(n, "main") && prose(n) > 0 }); main != nil {
		return main
	}
	articles := slices.DeleteFunc(slices.Collect(root.Descendants()), func(n *html.Node) bool { return !is(n, "article") })
	if len(articles) == 1 && 2*prose(articles[0]) > prose(root) {
		return articles[0]
	}
	return nil
}

// codeText is the text of preformatted content, in which a block is a line.
func codeText(parent *html.Node, text *strings.Builder) {
	endLine := func(n *html.Node) {
		if isBlock(n) && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
	}
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
		case is(n, "br"):
			text.WriteByte('\n')
		case !isHidden(n):
			endLine(n)
			codeText(n, text)
			endLine(n)
		}
	}
}
