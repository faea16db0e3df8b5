// Package markdown turns HTML into Markdown for reading, and selects parts of it.
package markdown

import (
	"cmp"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// FromHTML converts a page's main content or, with whole, all of it. Links resolve against base.
func FromHTML(source io.Reader, base *url.URL, whole bool) (string, error) {
	root, err := html.Parse(source)
	if err != nil {
		return "", err
	}
	c := converter{base: base, whole: whole}
	if !whole {
		root, c.inMain = mainContent(root)
	}
	return strings.Join(c.blocks(root), "\n\n"), nil
}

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

// mainContent returns the page's main landmark or only article, if it has one.
func mainContent(root *html.Node) (*html.Node, bool) {
	var articles []*html.Node
	for n := range root.Descendants() {
		if (is(n, "main") || attr(n, "role") == "main") && attr(n, "hidden") == "" && strings.TrimSpace(rawText(n)) != "" {
			return n, true
		}
		if is(n, "article") {
			articles = append(articles, n)
		}
	}
	if len(articles) == 1 {
		return articles[0], true
	}
	return root, false
}

func rawText(n *html.Node) string {
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		} else if is(inner, "br") {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

type converter struct {
	base          *url.URL
	whole, inMain bool
}

func (c converter) skips(n *html.Node) bool {
	if is(n, "head", "script", "style", "template", "noscript", "svg", "select", "textarea", "iframe") || attr(n, "hidden") != "" {
		return true
	}
	role := attr(n, "role")
	furniture := is(n, "nav") || role == "navigation" ||
		!c.inMain && (is(n, "aside", "footer") || role == "banner" || role == "contentinfo" || role == "complementary")
	return furniture && !c.whole
}

func isBlock(n *html.Node) bool {
	return is(n, "html", "body", "div", "p", "section", "article", "main", "header", "footer", "aside", "nav", "form", "fieldset",
		"h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd", "pre", "blockquote", "table", "thead", "tbody", "tfoot", "tr",
		"td", "th", "caption", "figure", "figcaption", "details", "summary", "hr", "address", "dialog", "center")
}

func tidy(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func oneLine(blocks []string) string {
	return strings.Join(strings.Fields(strings.Join(blocks, " ")), " ")
}

// blocks converts a node's children into paragraphs.
func (c converter) blocks(parent *html.Node) (blocks []string) {
	var run strings.Builder
	flush := func() {
		if text := tidy(run.String()); text != "" {
			// Text that starts like a heading must not be taken for one.
			blocks = append(blocks, strings.ReplaceAll("\n"+text, "\n#", "\n\\#")[1:])
		}
		run.Reset()
	}
	for n := range parent.ChildNodes() {
		if c.skips(n) {
			continue
		}
		if isBlock(n) || !is(n, "a") && slices.ContainsFunc(slices.Collect(n.ChildNodes()), isBlock) {
			flush()
			blocks = append(blocks, c.block(n)...)
		} else {
			run.WriteString(c.inline(n))
		}
	}
	flush()
	return blocks
}

func (c converter) block(n *html.Node) []string {
	var text string
	switch n.Data {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if title := oneLine(c.blocks(n)); title != "" {
			text = strings.Repeat("#", int(n.Data[1]-'0')) + " " + title
		}
	case "pre":
		code, fence := strings.Trim(rawText(n), "\n"), "```"
		for strings.Contains(code, fence) {
			fence += fence
		}
		text = fence + "\n" + code + "\n" + fence
	case "blockquote":
		text = "> " + strings.ReplaceAll(strings.Join(c.blocks(n), "\n\n"), "\n", "\n> ")
	case "ul", "ol":
		text = c.list(n)
	case "table":
		return c.table(n)
	default:
		return c.blocks(n)
	}
	return slices.DeleteFunc([]string{text}, func(text string) bool { return text == "" })
}

func (c converter) list(n *html.Node) string {
	var items []string
	number, _ := strconv.Atoi(cmp.Or(attr(n, "start"), "1"))
	for item := range n.ChildNodes() {
		if content := strings.Join(c.blocks(item), "\n"); content != "" && !c.skips(item) {
			marker := "- "
			if n.Data == "ol" {
				marker = strconv.Itoa(number+len(items)) + ". "
			}
			items = append(items, marker+strings.ReplaceAll(content, "\n", "\n"+strings.Repeat(" ", len(marker))))
		}
	}
	return strings.Join(items, "\n")
}

func (c converter) table(table *html.Node) (blocks []string) {
	var rows [][]string
	width := 0
	for n := range table.Descendants() {
		if is(n, "table") {
			return c.blocks(table) // it only lays the page out
		}
	}
	for n := range table.Descendants() {
		if is(n, "caption") {
			blocks = c.blocks(n)
		} else if is(n, "tr") {
			var row []string
			for cell := range n.ChildNodes() {
				if is(cell, "td", "th") {
					span, _ := strconv.Atoi(attr(cell, "colspan"))
					row = append(append(row, strings.ReplaceAll(oneLine(c.blocks(cell)), "|", `\|`)), make([]string, min(max(span, 1), 50)-1)...)
				}
			}
			rows, width = append(rows, row), max(width, len(row))
		}
	}
	if width == 0 {
		return blocks
	}
	rows[0] = append(rows[0], make([]string, width-len(rows[0]))...)
	var lines []string
	for _, row := range slices.Insert(rows, 1, slices.Repeat([]string{"---"}, width)) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return append(blocks, strings.Join(lines, "\n"))
}

func (c converter) inline(n *html.Node) string {
	if n.Type == html.TextNode {
		return strings.ReplaceAll(n.Data, "\n", " ")
	}
	var content strings.Builder
	for child := range n.ChildNodes() {
		if isBlock(child) {
			content.WriteString(" " + c.inline(child) + " ")
		} else if !c.skips(child) {
			content.WriteString(c.inline(child))
		}
	}
	text := content.String()
	wrap := func(before, after string) string {
		if core := strings.TrimSpace(text); core != "" {
			return strings.Replace(text, core, before+core+after, 1)
		}
		return text
	}
	switch {
	case is(n, "br"):
		return "\n"
	case is(n, "img") && strings.TrimSpace(attr(n, "alt")) != "":
		return "![" + attr(n, "alt") + "]"
	case is(n, "code", "kbd", "samp"):
		return wrap("`", "`")
	case is(n, "strong", "b"):
		return wrap("**", "**")
	case is(n, "a"):
		if link := c.link(strings.TrimSpace(attr(n, "href"))); link != "" {
			return wrap("[", "]("+link+")")
		}
	case is(n, "button", "label"):
		return " " + text + " "
	}
	return text
}

// link returns an address worth printing: not a script, and not a place in this same page.
func (c converter) link(href string) string {
	target, err := c.base.Parse(href)
	if href == "" || err != nil || target.Scheme == "javascript" || target.Scheme == "data" ||
		target.Host == c.base.Host && target.Path == c.base.Path && target.RawQuery == c.base.RawQuery && !strings.HasPrefix(target.Fragment, "/") {
		return ""
	}
	return strings.NewReplacer("(", "%28", ")", "%29").Replace(target.String())
}
