package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/page/amounts"
)

// nonData is what a row looks like if not data.
type nonData struct {
	kind string
	sure bool
}

// dropNonData leaves out the rows that plainly are totals, units or the header again. It refuses one that may be.
func (s *Sheet) dropNonData() error {
	byLine := s.findNonData()
	var kept []Row
	for _, row := range s.Rows {
		switch other, found := byLine[row.Line]; {
		case !found:
			kept = append(kept, row)
		case !other.sure:
			return fmt.Errorf("line %d looks like %s; delete it, or add --all-rows if it is data", row.Line, other.kind)
		default:
			s.Notes = append(s.Notes, fmt.Sprintf("Line %d is %s, so it is left out; --all-rows takes it as data", row.Line, other.kind))
		}
	}
	s.Rows = kept
	return nil
}

func (s *Sheet) findNonData() map[int]nonData {
	byLine := map[int]nonData{}
	var table [][]string
	var lines []int
	for i, row := range s.Rows {
		switch {
		case slices.EqualFunc(row.cells, s.header, func(a, b string) bool { return strings.EqualFold(a, strings.TrimSpace(b)) }):
			byLine[row.Line] = nonData{"the header again", true}
		case len(table) == 0 && i+1 < len(s.Rows) && mayBeUnits(row, s.Rows[i+1:]):
			byLine[row.Line] = nonData{"a row of units", !slices.ContainsFunc(row.cells, isNoUnit)}
		default:
			table, lines = append(table, row.cells), append(lines, row.Line)
		}
	}
	for _, total := range amounts.PlainTotals(table) {
		byLine[lines[total.Row]] = nonData{"a total", total.Sure}
	}
	return byLine
}

func isNoUnit(cell string) bool { return cell != "" && cell != "-" && !amounts.IsUnit(cell) }

// mayBeUnits is true of a first row that has a unit above a column of numbers, or nothing but brackets.
func mayBeUnits(row Row, below []Row) bool {
	inBrackets := func(cell string) bool {
		return strings.IndexAny(cell, "([") == 0 && strings.LastIndexAny(cell, ")]") == len(cell)-1
	}
	if !slices.ContainsFunc(row.cells, func(cell string) bool { return cell != "" && !inBrackets(cell) }) &&
		!slices.ContainsFunc(below[0].cells, inBrackets) {
		return true
	}
	if slices.ContainsFunc(row.cells, amounts.IsNumber) {
		return false
	}
	for i, cell := range row.cells {
		aboveNumbers := func(j int) bool { return row.cells[j] == "" || amounts.IsNumber(below[0].cells[j]) }
		if cell == "" || cell == "-" || !aboveNumbers(i) {
			continue
		}
		// A row that has only words above numbers, and nothing else, is no data whatever the words are.
		allAboveNumbers := len(row.cells) > 1 && every(len(row.cells), aboveNumbers)
		if allAboveNumbers || !isNoUnit(cell) {
			return true
		}
	}
	return false
}

func every(count int, holds func(int) bool) bool {
	for i := range count {
		if !holds(i) {
			return false
		}
	}
	return true
}
