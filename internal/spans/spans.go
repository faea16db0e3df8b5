// Package spans lays out the rows of a table whose cells span columns and rows.
package spans

// Cell covers so many columns and rows. Less than 1 counts as 1.
type Cell[T any] struct {
	Value         T
	Columns, Rows int
}

// Placed is a cell in one of its rows.
type Placed[T any] struct {
	Value           T
	Column, Columns int
	// Carried says that the cell was written in a row above.
	Carried bool
}

// Layout takes a table's rows in order. Its zero value is ready.
type Layout[T any] struct {
	// MaxCarried, if above 0, bounds the cells that are carried down at once, which a page could make as many as its rows.
	MaxCarried int
	// rowSpans are the cells that reach into the next row, sorted by column.
	rowSpans []rowSpan[T]
}

type rowSpan[T any] struct {
	Placed[T]
	rowsLeft int
}

// Next returns a row's cells from left to right, with those that reach into it from above. A short row may have holes.
func (l *Layout[T]) Next(cells []Cell[T]) (row []Placed[T]) {
	above, column := l.rowSpans, 0
	l.rowSpans = nil
	place := func(cell Placed[T], rowsLeft int) {
		row, column = append(row, cell), max(column, cell.Column+cell.Columns)
		hasRoom := l.MaxCarried <= 0 || len(l.rowSpans)+len(above) < l.MaxCarried
		if rowsLeft > 0 && (cell.Carried || hasRoom) {
			cell.Carried = true
			l.rowSpans = append(l.rowSpans, rowSpan[T]{cell, rowsLeft})
		}
	}
	carry := func() {
		next := above[0]
		above = above[1:]
		place(next.Placed, next.rowsLeft-1)
	}
	for _, cell := range cells {
		for len(above) > 0 && above[0].Column <= column {
			carry()
		}
		place(Placed[T]{Value: cell.Value, Column: column, Columns: max(1, cell.Columns)}, cell.Rows-1)
	}
	for len(above) > 0 {
		carry()
	}
	return row
}
