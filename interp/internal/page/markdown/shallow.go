package markdown

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// The parser refuses a page that is nested 512 deep. div and span are dropped at a lesser depth, which leaves room for other tags.
const (
	maxWrapperDepth = 100
	maxDepth        = 300
)

// mayStayOpen are the elements that need no end tag.
var mayStayOpen = strings.Fields("area base br col embed hr img input link meta source track wbr p li dt dd tr td th option")

func isKeptAt(depth int, tag string) bool {
	switch tag {
	case "script", "style": // without its tags, the code would be read as text
		return true
	case "div", "span":
		return depth < maxWrapperDepth
	}
	return depth < maxDepth
}

// shallow leaves out the tags of elements that are nested too deep, and keeps what is in them.
func shallow(source io.Reader) io.Reader {
	type element struct {
		tag  string
		kept bool
	}
	var page bytes.Buffer
	var open []element
	depth, opened := 0, map[string]int{}
	for tokens := html.NewTokenizer(source); ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return &page
		}
		raw := slices.Clone(tokens.Raw())
		name, _ := tokens.TagName()
		tag, kept := string(name), true
		switch {
		case slices.Contains(mayStayOpen, tag):
		case kind == html.StartTagToken:
			kept = isKeptAt(depth, tag)
			if open, opened[tag] = append(open, element{tag, kept}), opened[tag]+1; kept {
				depth++
			}
		case kind == html.EndTagToken && opened[tag] > 0:
			for closed := (element{}); closed.tag != tag; opened[closed.tag]-- {
				closed, open = open[len(open)-1], open[:len(open)-1]
				if kept = closed.kept; kept {
					depth--
				}
			}
		}
		if kept {
			page.Write(raw)
		} else if tag != "span" {
			page.WriteByte(' ')
		}
	}
}
