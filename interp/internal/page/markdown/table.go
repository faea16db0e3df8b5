package markdown

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/internal/spans"
)

// How far a page's spans can reach.
const maxColumns, maxRowSpan = 100, 1000

// outermost yields the visible descendants with one of the tags, and not those inside them.
func outermost(parent *html.Node, tags ...string) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for n := range parent.ChildNodes() {
			if isHidden(n) {
				continue
			}
			found := slices.Values([]*html.Node{n})
			if !is(n, tags...) {
				found = outermost(n, tags...)
			}
			for n := range found {
				if !yield(n) {
					return
				}
			}
		}
	}
}

func span(cell *html.Node, name string) int {
	count, _ := strconv.Atoi(attr(cell, name))
	return max(count, 1)
}

// rowSpan reads 0 as a browser does: to the end of the row's group.
func rowSpan(cell *html.Node) int {
	if attr(cell, "rowspan") == "0" {
		return maxRowSpan
	}
	return span(cell, "rowspan")
}

// rowsBelow counts the visible ones among the next rows of a row's own group.
func rowsBelow(row *html.Node, rows int) (shown int) {
	for next, left := row.NextSibling, min(rows, maxRowSpan); next != nil && left > 0; next = next.NextSibling {
		if is(next, "tr") {
			if left--; !isHidden(next) {
				shown++
			}
		}
	}
	return shown
}

// hasLooseText is true of a table made by roles that holds text outside its cells.
func hasLooseText(table *html.Node) bool {
	loose := prose(table)
	for n := range outermost(table, "caption", "td", "th") {
		loose -= prose(n)
	}
	return loose > 0
}

func (c converter) table(table *html.Node) (blocks []string) {
	holdsTable := first(table, func(n *html.Node) bool { return is(n, "table") }) != nil
	if holdsTable || attr(table, "role") == "presentation" || hasLooseText(table) {
		return c.blocks(table) // it only lays the page out
	}
	var rows [][]string
	layout := spans.Layout[string]{MaxCarried: maxColumns}
	width := 0
	for n := range outermost(table, "caption", "tr") {
		if is(n, "caption") {
			blocks = c.blocks(n)
			continue
		}
		row := c.row(n, &layout)
		rows, width = append(rows, row), max(width, len(row))
	}
	if width == 0 {
		return c.blocks(table)
	}
	rows[0] = append(rows[0], make([]string, width-len(rows[0]))...)
	var lines []string
	for _, row := range slices.Insert(rows, 1, slices.Repeat([]string{"---"}, width)) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return append(blocks, strings.Join(lines, "\n"))
}

// row repeats the cells that span into it from above, so that each value stays under its header.
func (c converter) row(tr *html.Node, layout *spans.Layout[string]) (row []string) {
	var cells []spans.Cell[string]
	for cell := range outermost(tr, "td", "th") {
		text := strings.ReplaceAll(oneLine(c.blocks(cell)), "|", `\|`)
		cells = append(cells,
			spans.Cell[string]{Value: text, Columns: min(span(cell, "colspan"), maxColumns), Rows: 1 + rowsBelow(tr, rowSpan(cell)-1)})
	}
	for _, cell := range layout.Next(cells) {
		if cell.Carried {
			cell.Value = shorten.To(cell.Value, 80)
		}
		// Past the limit, cells follow one another whatever they span.
		padTo := func(column int) { row = append(row, make([]string, max(0, min(column, maxColumns)-len(row)))...) }
		padTo(cell.Column)
		row = append(row, cell.Value)
		padTo(cell.Column + cell.Columns)
	}
	return row
}
