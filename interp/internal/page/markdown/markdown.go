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

// Options say how to convert a page.
type Options struct {
	// Whole takes all of it, not only its main content.
	Whole bool
	// NoAddresses gives only the words of links.
	NoAddresses bool
	// Hide rewrites each text before markup can split or escape it.
	Hide func(string) string
}

// FromHTML converts a page. Links resolve against base.
func FromHTML(source io.Reader, base *url.URL, options Options) (string, error) {
	whole, hide := options.Whole, options.Hide
	root, err := html.Parse(shallow(source))
	if err != nil {
		return "", err
	}
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			n.Data = hide(n.Data)
		}
	}
	applyRoles(root)
	c := converter{page: base, base: base, whole: whole, noAddresses: options.NoAddresses}
	if declared := first(root, func(n *html.Node) bool { return is(n, "base") && attr(n, "href") != "" }); declared != nil {
		if address, err := base.Parse(strings.TrimSpace(attr(declared, "href"))); err == nil {
			c.base = address
		}
	}
	var blocks []string
	if dialog := first(root, func(n *html.Node) bool { return attr(n, "data-agent-browser-blocking") != "" }); dialog != nil {
		dialog.Parent.RemoveChild(dialog)
		blocks = []string{quoted(append([]string{"[blocking dialog]"},
			converter{page: base, base: base, whole: true, noAddresses: c.noAddresses}.blocks(dialog)...))}
	}
	var main *html.Node
	if !whole {
		if main = mainContent(root); main == nil {
			main = scoredArticle(root, base)
		}
	}
	if main != nil {
		isTitle := func(n *html.Node) bool { return is(n, "h1") }
		if title := first(root, isTitle); title != nil && first(main, isTitle) == nil {
			blocks = append(blocks, c.block(title)...)
		}
		root, c.inMain = main, true
	}
	return strings.Join(append(blocks, c.blocks(root)...), "\n\n"), nil
}

type converter struct {
	// Links resolve against base, and those to page itself are dropped.
	page, base                 *url.URL
	whole, inMain, noAddresses bool
}

func (c converter) skips(n *html.Node) bool {
	surroundsContent := is(n, "nav") || !c.inMain && isSiteChrome(n)
	return isHidden(n) || surroundsContent && !c.whole
}

func quoted(blocks []string) string {
	return "> " + strings.ReplaceAll(strings.Join(blocks, "\n\n"), "\n", "\n> ")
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
		if is(n, "a") && first(n, isHeading) != nil {
			flush()
			blocks = append(blocks, c.linkedCard(n)...)
		} else if isBlock(n) || !is(n, "a") && slices.ContainsFunc(slices.Collect(n.ChildNodes()), isBlock) {
			flush()
			blocks = append(blocks, c.block(n)...)
		} else {
			run.WriteString(c.inline(n))
		}
	}
	flush()
	return blocks
}

// linkedCard keeps the heading of a card that is one link, and puts the link on it.
func (c converter) linkedCard(link *html.Node) []string {
	blocks, address := c.blocks(link), c.link(link)
	if i := slices.IndexFunc(blocks, func(block string) bool { return block[0] == '#' }); i >= 0 && address != "" {
		marks, title, _ := strings.Cut(blocks[i], " ")
		blocks[i] = marks + " [" + title + "](" + address + ")"
	} else if address != "" {
		blocks = append(blocks, "[link]("+address+")")
	}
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
		var source strings.Builder
		codeText(n, &source)
		code, fence := strings.Trim(source.String(), "\n"), "```"
		for strings.Contains(code, fence) {
			fence += fence
		}
		text = fence + "\n" + code + "\n" + fence
	case "blockquote":
		text = quoted(c.blocks(n))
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
		if is(item, "ul", "ol") && len(items) > 0 && !c.skips(item) {
			items[len(items)-1] += strings.ReplaceAll("\n"+c.list(item), "\n", "\n   ")
		} else if content := strings.Join(c.blocks(item), "\n"); content != "" && !c.skips(item) {
			marker := "- "
			if n.Data == "ol" {
				marker = strconv.Itoa(number+len(items)) + ". "
			}
			items = append(items, marker+strings.ReplaceAll(content, "\n", "\n"+strings.Repeat(" ", len(marker))))
		}
	}
	return strings.Join(items, "\n")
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
	case is(n, "del", "s", "strike"):
		return wrap(" ~~", "~~ ")
	case is(n, "sup") && strings.IndexAny(strings.TrimLeft(text, "-+−"), "0123456789") == 0:
		return "^" + text
	case is(n, "iframe"):
		return " [" + strings.TrimSpace("frame "+attr(n, "title")) + "] "
	case is(n, "a"):
		if link := c.link(n); link != "" {
			return wrap("[", "]("+link+")")
		}
	case is(n, "button", "label"):
		return " " + text + " "
	}
	return text
}

// link returns an address worth printing: not a script, and not a place in this same page.
func (c converter) link(anchor *html.Node) string {
	href := strings.TrimSpace(attr(anchor, "href"))
	target, err := c.base.Parse(href)
	if c.noAddresses || href == "" || err != nil || target.Scheme == "javascript" || target.Scheme == "data" {
		return ""
	}
	samePage := target.Host == c.page.Host && target.Path == c.page.Path && target.RawQuery == c.page.RawQuery
	if isRoute := strings.HasPrefix(target.Fragment, "/"); samePage && !isRoute {
		return ""
	}
	return strings.NewReplacer("(", "%28", ")", "%29").Replace(target.String())
}
