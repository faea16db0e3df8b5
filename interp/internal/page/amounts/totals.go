package amounts

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var totalWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:grand |sub[- ]?|sous-|zwischen|gesamt)?(?:totals?|totale|totaal|totaux|totalt|sum|summe|` +
		`suma|somme|soma|summa|gesamt|insgesamt|razem|celkem|toplam|итого|всего|` +
		`合計|合计|总计|總計|小計|小计|합계|average|mean|durchschnitt)($|[\s:(].*)`)
})

// Total is a row that sums up others. Row counts from 0. It is Sure if it has a known word for a total and adds up.
type Total struct {
	Row  int
	Sure bool
}

// Totals finds the rows that sum up others, in order. The rows have no header, and a cell that spans columns is repeated in each.
func Totals(rows [][]string) []Total {
	table := readTable(rows)
	if len(table) < 2 {
		return nil
	}
	// A total on top is no part of the sums below it, so the rest is read without it.
	rest, data := findInAnyLanguage(table, 1)
	var below tally
	for _, r := range slices.Backward(data) {
		below.add(r)
	}
	if top := below.judge(table[0], true); top.isObvious || top.isLikely {
		return slices.Insert(rest, 0, Total{0, top.isSure})
	}
	totals, _ := findInAnyLanguage(table, 0)
	return totals
}

// PlainTotals is Totals for rows that are data unless they show otherwise, by a known word or by being last and having no words.
func PlainTotals(rows [][]string) []Total {
	totals, _ := find(readTable(rows), 0, func(v verdict) bool { return v.isObvious })
	return totals
}

func findInAnyLanguage(table []row, start int) (totals []Total, data []row) {
	endsInTotal := func(totals []Total) bool { return len(totals) > 0 && totals[len(totals)-1].Row == len(table)-1 }
	totals, data = find(table, start, func(v verdict) bool { return v.isObvious || v.isLikely })
	if endsInTotal(totals) {
		return totals, data
	}
	// Subtotals that look like any other row are believed only if the last row then adds up too.
	if more, less := find(table, start, func(v verdict) bool { return v.isObvious || v.isLikely || v.addsUp }); endsInTotal(more) {
		return more, less
	}
	return totals, data
}

// find sorts the rows from start on into totals and data.
func find(table []row, start int, isTotal func(verdict) bool) (totals []Total, data []row) {
	var above tally
	for i := start; i < len(table); i++ {
		if v := above.judge(table[i], i == len(table)-1); isTotal(v) {
			totals, above.section = append(totals, Total{i, v.isSure}), sums{}
		} else {
			data = append(data, table[i])
			above.add(table[i])
		}
	}
	return totals, data
}

// tally has the sums of all rows of data so far and of those since the last total, and the latest of these rows.
type tally struct {
	all, section sums
	latest       row
}

func (t *tally) add(r row) {
	t.all.add(r)
	t.section.add(r)
	t.latest = r
}

func (t *tally) fit(r row, atLeast, labelAt int) fit {
	return max(t.all.fit(r, atLeast, labelAt), t.section.fit(r, atLeast, labelAt))
}

// verdict says how much a row looks like a total: obviously, probably, or only in that it adds up. isSure is as in Total.
type verdict struct{ isSure, isObvious, isLikely, addsUp bool }

// judge compares a row with the data so far. atEdge is true of a table's last row and of its first.
func (t *tally) judge(r row, atEdge bool) (v verdict) {
	if t.all.rows == 0 {
		return v
	}
	standsOut := t.all.lacksCells(r)
	switch {
	case r.isBareLabel:
		v.isSure = t.fit(r, 1, 0) > noFit
		hasOtherCells := len(r.cells) > 1
		isOnlyLabel := r.words == 1 && (atEdge || hasOtherCells)
		v.isObvious = isOnlyLabel || (v.isSure && atEdge)
		v.isLikely = v.isSure || standsOut || (r.labelAt == 0 && hasOtherCells)
	case r.labelAt >= 0:
		// A longer label, such as "Total eclipse", needs more than its first word.
		fit := t.fit(r, 2, r.labelAt)
		v.isSure, v.addsUp = fit == goodFit, fit == goodFit
		v.isObvious = fit > noFit && (atEdge || r.words == 1)
		v.isLikely = standsOut || (atEdge && t.fit(r, 1, r.labelAt) == goodFit)
	default:
		gap := r.lacksWordsOf(t.latest)
		v.addsUp = t.fit(r, 2, len(r.cells)) == goodFit
		v.isObvious = atEdge && r.words == 0 && gap >= 0 && t.all.fit(r, 2, gap) > noFit
		v.isLikely = v.addsUp && (atEdge || standsOut)
	}
	return v
}

type cell struct {
	amount  *amount
	isBlank bool
}

type row struct {
	cells []cell
	// words counts the cells that are neither blank, an amount nor a unit.
	words int
	// labelAt is the first cell that begins with a word for a total, or -1. A bare label has no more words, except in brackets.
	labelAt     int
	isBareLabel bool
}

// readTable gives all rows the same width.
func readTable(rows [][]string) []row {
	width := 0
	for _, texts := range rows {
		width = max(width, len(texts))
	}
	table := make([]row, len(rows))
	for i, texts := range rows {
		table[i] = readRow(texts, width)
	}
	return table
}

func readRow(texts []string, width int) row {
	r := row{cells: slices.Repeat([]cell{{isBlank: true}}, width), labelAt: -1}
	for i, text := range texts {
		if a, why := parse(text); why == "" {
			r.cells[i] = cell{amount: &a}
			continue
		}
		// Words that span columns count once.
		if repeatsLastCell := i > 0 && text == texts[i-1]; repeatsLastCell || isBlank(text) {
			continue
		}
		r.cells[i], text = cell{}, plainText(text)
		if !IsUnit(text) {
			r.words++
		}
		if match := totalWords().FindStringSubmatch(text); match != nil && r.labelAt < 0 {
			more, _, _ := strings.Cut(match[1], "(")
			r.labelAt, r.isBareLabel = i, !strings.ContainsFunc(more, unicode.IsLetter)
		}
	}
	return r
}

// lacksWordsOf returns the first cell that is blank where another row has words, or -1.
func (r row) lacksWordsOf(other row) int {
	for i, theirs := range other.cells {
		if r.cells[i].isBlank && !theirs.isBlank && theirs.amount == nil {
			return i
		}
	}
	return -1
}
