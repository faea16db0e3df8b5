package snapshot

import (
	"slices"

	"github.com/agentbrowser/agent-browser/internal/spans"
)

const (
	maxColumnName = 24
	maxColumns    = 1000
	// maxSpans bounds the cells that are carried down at once.
	maxSpans = 20
)

func isTable(n *node) bool { return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" }

// alignTables repeats a cell in each row that it spans, marks the header rows and gives each cell its column's name.
func alignTables(root *node) {
	for n := range root.all() {
		if isTable(n) {
			(&alignment{layout: spans.Layout[*node]{MaxCarried: maxSpans}}).add(n.Children)
		}
	}
}

// alignment is what a table's rows so far mean for the next one.
type alignment struct {
	headers []string
	layout  spans.Layout[*node]
	inBody  bool
}

func (a *alignment) add(nodes []*node) {
	for _, n := range nodes {
		switch n.Role {
		case "":
			a.add(n.Children)
		case "row":
			a.addRow(n)
		}
	}
}

func (a *alignment) addRow(row *node) {
	isData := func(cell *node) bool { return cell.Role != "columnheader" && len(cell.Children) > 0 }
	// The corner before the headers may be a plain cell, with a box that selects all rows.
	hasCorner := len(row.Children) > 2 && !slices.ContainsFunc(row.Children[1:], func(cell *node) bool { return cell.Role != "columnheader" })
	a.inBody = a.inBody || !hasCorner && slices.ContainsFunc(row.Children, isData)
	if !a.inBody {
		row.Flags |= headerRow
	}
	cells := make([]spans.Cell[*node], len(row.Children))
	for i, cell := range row.Children {
		if cells[i].Value = cell; len(cell.Span) == 2 {
			cells[i].Columns, cells[i].Rows = cell.Span[0], cell.Span[1]
		}
	}
	row.Children = row.Children[:0]
	for _, placed := range a.layout.Next(cells) {
		row.Children = append(row.Children, a.cellAt(placed))
	}
}

// cellAt returns what stands in a row for a cell, and notes or gives it the name of its column.
func (a *alignment) cellAt(placed spans.Placed[*node]) *node {
	cell, column := placed.Value, placed.Column
	switch {
	case placed.Carried:
		text, _ := wordsIn(cell, maxRowText, nil)
		return &node{Role: "cell", Name: text, in: cell.in}
	case !a.inBody && placed.Columns == 1 && column < maxColumns:
		a.headers = append(a.headers, make([]string, max(0, column+1-len(a.headers)))...)
		a.headers[column], _ = wordsIn(cell, maxColumnName, nil)
	case a.inBody && column < len(a.headers):
		cell.column = a.headers[column]
	}
	return cell
}
