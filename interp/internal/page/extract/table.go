// Package extract reads a table or a list of items as rows, across pages and through a list that scrolls.
package extract

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/spans"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Table is what has been read.
type Table struct {
	Columns []string
	// Footer is the closing rows, which sum up one page.
	Rows, Footer [][]string
	// Unmatched and MultiMatched are the columns that no item has a value for, and that one has several for.
	Unmatched, MultiMatched []int
	// Refs has the refs of each row's controls by their names, if they were asked for.
	Refs []map[string]string
}

// Body is in the result of extract, for a command that runs it as a step. It has the rows less the footer, and is not printed.
type Body struct {
	Rows  [][]string `json:"-"`
	Pages int        `json:"-"`
	More  bool       `json:"-"`
}

// screen is one reading of a list.
type screen struct {
	Table
	rows []row
	view inpage.RowView
	// These are as in inpage.Rows.
	busy, timer, redrawn bool
}

// row is one of a screen's rows. Its shape is its text with each number as a 0.
type row struct {
	inpage.RowPlace
	cells       []string
	text, shape string
	// blank is also true of a note that stands for all rows, such as "Loading…".
	blank bool
	// firstOnScreen says that it was the first of its screen.
	firstOnScreen bool
	// equalRun and shapeRun count the rows in the run, around this one, of the same text and of the same shape.
	equalRun, shapeRun int
}

func newRow(cells []string, place inpage.RowPlace) row {
	text := strings.Join(cells, "\t")
	return row{RowPlace: place, cells: cells, text: text, shape: shapeOf(text), blank: strings.TrimSpace(text) == ""}
}

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Nd}+`) })

func shapeOf(text string) string { return number().ReplaceAllLiteralString(text, "0") }

func cellsOf(rows []row) [][]string {
	cells := make([][]string, len(rows))
	for i, row := range rows {
		cells[i] = row.cells
	}
	return cells
}

func sameText(a, b row) bool { return a.text == b.text }

// Field is a column, from a selector within each item.
type Field struct{ Name, Selector string }

// Reader reads the rows of one target.
type Reader struct {
	Env    *contract.Env
	Target locator.Target
	Fields []Field
	// Join goes between a field's several matches. Without it the first is taken.
	Join string
}

// MainList waits for the page to have a list, and returns a target for its main one.
func MainList(ctx context.Context, env *contract.Env) (target locator.Target, err error) {
	err = env.Actor().Await(ctx, func() error {
		part, err := inpage.MainList.Call(ctx, env.Tab.Frame(), nil)
		target = locator.Of(part)
		return err
	})
	if drivers.CodeOf(err) == codes.NotFound {
		err = drivers.Errorf(codes.NotFound, "the page has no list").Try("extract TARGET, or read for its text")
	}
	return target, err
}

// Read returns the rows that are on the page now.
func (r Reader) Read(ctx context.Context) (Table, error) {
	now, err := r.readScreen(ctx)
	return now.Table, err
}

// ReadWithRefs is Read, and gives each row the refs of its controls.
func (r Reader) ReadWithRefs(ctx context.Context) (Table, error) {
	rows, err := r.ask(ctx, true)
	if err != nil {
		return Table{}, err
	}
	table := r.layOut(rows)
	if !slices.ContainsFunc(rows.Controls, func(controls []inpage.RowControl) bool { return len(controls) > 0 }) {
		return table, nil
	}
	tree, err := r.Env.Viewer().Capture(ctx, snapshot.Scan{Shown: true})
	if err != nil {
		return Table{}, err
	}
	r.Env.Tab.Refs.Assign(tree)
	for _, controls := range rows.Controls {
		refs := map[string]string{}
		for _, control := range controls {
			name := r.Env.Redactor.Redact(control.Name)
			for count := 2; refs[name] != ""; count++ {
				name = fmt.Sprint(r.Env.Redactor.Redact(control.Name), " ", count)
			}
			if ref := r.Env.Tab.Refs.Of(rows.Document, control.Key); ref != "" {
				refs[name] = "@" + ref
			}
		}
		table.Refs = append(table.Refs, refs)
	}
	return table, nil
}

func (r Reader) ask(ctx context.Context, controls bool) (inpage.Rows, error) {
	args := inpage.ExtractArgs{Join: r.Join, Controls: controls}
	for _, field := range r.Fields {
		args.Fields = append(args.Fields, field.Selector)
	}
	return act.On(ctx, r.Env.Actor(), r.Target, inpage.Extract, args)
}

// layOut names the columns after the fields, if there are any.
func (r Reader) layOut(rows inpage.Rows) Table {
	table := layOut(rows)
	if r.Fields != nil {
		table.Columns = nil
		for _, field := range r.Fields {
			table.Columns = append(table.Columns, field.Name)
		}
	}
	return table
}

func (r Reader) readScreen(ctx context.Context) (screen, error) {
	rows, err := r.ask(ctx, false)
	now := screen{Table: r.layOut(rows), view: rows.View, busy: rows.Busy, timer: rows.Timer, redrawn: rows.Redrawn}
	for i, place := range rows.Places {
		now.rows = append(now.rows, newRow(now.Rows[i], place))
		now.rows[i].blank = now.rows[i].blank || rows.Pending
	}
	countRuns(now.rows)
	return now, err
}

// maxColumns is as far as HTML lets a cell span.
const maxColumns = 1000

// layOut repeats a cell in each column and row that it spans, and makes the columns' names of the header rows.
func layOut(rows inpage.Rows) Table {
	var layout spans.Layout[string]
	grid, width := make([][]string, len(rows.Cells)), 0
	for y, written := range rows.Cells {
		cells := make([]spans.Cell[string], len(written))
		for x, cell := range written {
			cells[x] = spans.Cell[string]{Value: cell.Text, Columns: min(cell.Columns, maxColumns), Rows: cell.Rows}
		}
		placed := layout.Next(cells)
		// One cell across the table is a note or the title of a group, not a value of each column.
		grid[y] = spread(placed, y >= rows.Headers && len(written) == 1 && !placed[0].Carried && placed[0].Columns > 1)
		width = max(width, len(grid[y]))
	}
	for y := range grid {
		grid[y] = append(grid[y], make([]string, width-len(grid[y]))...)
	}
	bodyEnd := max(rows.Headers, len(grid)-rows.Footers)
	return Table{
		Columns: columnNames(grid[:rows.Headers], width), Rows: slices.Clip(grid[rows.Headers:bodyEnd]), Footer: grid[bodyEnd:],
		Unmatched: rows.Unmatched, MultiMatched: rows.Crowded,
	}
}

func spread(placed []spans.Placed[string], isNote bool) (row []string) {
	for _, cell := range placed {
		row = append(row, make([]string, max(0, cell.Column+cell.Columns-len(row)))...)
		for x := cell.Column; x < cell.Column+cell.Columns && (x == cell.Column || !isNote); x++ {
			row[x] = cell.Value
		}
	}
	return row
}

func columnNames(headers [][]string, width int) []string {
	names := make([]string, width)
	for x := range names {
		var words []string
		for _, row := range headers {
			if row[x] != "" && !slices.Contains(words, row[x]) {
				words = append(words, row[x])
			}
		}
		names[x] = strings.Join(words, " ")
	}
	return names
}
