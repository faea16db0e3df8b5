package snapshot

import "slices"

const (
	maxColumnName = 24
	maxColumns    = 1000
	// maxSpans bounds the cells that are carried down at once, which a page could make as many as its rows.
	maxSpans = 20
)

func isTable(n *node) bool { return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" }

// alignTables repeats a cell in each row that it spans, marks the header rows and gives each cell its column's name.
func alignTables(root *node) {
	for n := range root.all() {
		if isTable(n) {
			new(alignment).add(n.Children)
		}
	}
}

// alignment is what a table's rows so far mean for the next one.
type alignment struct {
	headers []string
	spans   []span
	inBody  bool
}

// span is a cell that reaches down into more rows.
type span struct {
	column, width, rows int
	echo                node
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
	a.inBody = a.inBody || slices.ContainsFunc(row.Children, func(cell *node) bool { return cell.Role != "columnheader" && len(cell.Children) > 0 })
	if !a.inBody {
		row.Flags |= headerRow
	}
	for i, column := 0, 0; ; i++ {
		if at := slices.IndexFunc(a.spans, func(s span) bool { return s.column == column }); at >= 0 {
			echo := a.spans[at].echo
			row.Children = slices.Insert(row.Children, i, &echo)
			column += a.spans[at].width
			continue
		}
		if i == len(row.Children) {
			break
		}
		column += a.place(row.Children[i], column)
	}
	for i := range a.spans {
		a.spans[i].rows--
	}
	a.spans = slices.DeleteFunc(a.spans, func(s span) bool { return s.rows == 0 })
}

// place puts a cell in a column, and returns its width.
func (a *alignment) place(cell *node, column int) int {
	width, height := 1, 1
	if len(cell.Span) == 2 {
		width, height = max(1, cell.Span[0]), cell.Span[1]
	}
	if height > 1 && len(a.spans) < maxSpans {
		text, _ := wordsIn(cell, maxRowText, nil)
		a.spans = append(a.spans, span{column, width, height, node{Role: "cell", Name: text, in: cell.in}})
	}
	if !a.inBody && width == 1 && column < maxColumns {
		a.headers = append(a.headers, make([]string, max(0, column+1-len(a.headers)))...)
		a.headers[column], _ = wordsIn(cell, maxColumnName, nil)
	} else if a.inBody && column < len(a.headers) {
		cell.column = a.headers[column]
	}
	return width
}
