package snapshot

import (
	"slices"
	"strings"
)

// Record is a row, card or list item. Its items share it.
type Record struct {
	// Texts leave out its fields, and the controls that every record has. There is at least one.
	Texts []string
	// Columns has the texts under each header, if it is a table's row.
	Columns map[string][]string
}

// Name is the record's first text.
func (r *Record) Name() string { return r.Texts[0] }

func (r *Record) String() string { return strings.Join(r.Texts, " | ") }

// markRecords gives each node the innermost record that it is, or is in. It runs before pruning, which takes cells away.
func markRecords(root *node) {
	namesakes := map[[2]string]int{}
	for n := range root.all() {
		if n.actionable() {
			namesakes[[2]string{n.Role, n.Name}]++
		}
	}
	isInEveryRecord := func(n *node) bool {
		count := namesakes[[2]string{n.Role, n.Name}]
		return n.Role == "button" && count > 1 || n.is(control) && count > 2
	}
	var mark func(*node, *Record)
	mark = func(n *node, around *Record) {
		if n.record = around; isRow(n) && !n.exceeds(4*maxRowNodes) && !n.isLayoutRow() {
			n.record = readRecord(n, isInEveryRecord)
		}
		for _, child := range n.Children {
			mark(child, n.record)
		}
	}
	mark(root, nil)
}

// readRecord returns nil for a row of headers, and for what has no words but those of its buttons and fields.
func readRecord(row *node, isInEveryRecord func(*node) bool) *Record {
	textsLess := func(skip func(*node) bool) []string {
		texts := row.texts(func(n *node) bool { return n.isField() || n.isCheckable() || isInEveryRecord(n) || skip(n) })
		return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.ContainsFunc(text, isAlphanumeric) })
	}
	if row.is(headerRow) || len(textsLess(func(n *node) bool { return n.Role == "button" })) == 0 {
		return nil
	}
	record := &Record{Texts: textsLess(isInEveryRecord)}
	for _, cell := range row.Children {
		if cell.column == "" {
			continue
		}
		if record.Columns == nil {
			record.Columns = map[string][]string{}
		}
		record.Columns[cell.column], _ = piecesIn(cell, maxRowItems*maxItemText, nil)
	}
	return record
}
