package flow

import (
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/page/amounts"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
)

// readNumbers rewrites the numbers among the values with a decimal point and no separators, or refuses one that could be misread.
// A file with semicolons comes from a locale where 1.300 may mean 1300, and the site may use another locale.
func (s *Sheet) readNumbers(params []Param, decimal string) error {
	shown := s.decimalMark()
	for _, param := range params {
		column, found := s.columns[param.Name]
		if !found || decimal == "keep" {
			continue
		}
		looksNumeric := param.Type == "" && s.isNumeric(column)
		if !param.Type.IsNumeric() && !looksNumeric {
			continue
		}
		mark := map[string]rune{"comma": ',', "point": '.'}[decimal]
		if mark == 0 && param.Type.IsNumeric() {
			mark = shown
		}
		for _, row := range s.Rows {
			written := row.cells[column]
			cell := written
			if param.Type.IsNumeric() {
				cell = amounts.WithMinus(written)
				row.Values[param.Name] = cell
			}
			plain, isNumber := spelling.NumberWith(cell, mark)
			_, mayHaveComma := spelling.NumberWith(cell, ',')
			switch {
			case !strings.ContainsAny(cell, ".,"):
			case mark != 0 && isNumber:
				row.Values[param.Name] = plain
			case mark != 0:
				return fmt.Errorf("line %d: %q is not a number with %q as its decimal mark", row.Line, shorten.To(written, 40), mark)
			case s.separator == ';' && mayHaveComma:
				comma, _ := spelling.NumberWith(cell, ',')
				return fmt.Errorf("line %d: %q may be misread, as the file has semicolons and may have decimal commas; "+
					"add --decimal comma to send %s, --decimal point, or --decimal keep to send numbers as they are written",
					row.Line, shorten.To(written, 40), comma)
			}
		}
	}
	return nil
}

// isNumeric reports whether a column holds mostly numbers, unlike one of versions or dates.
func (s *Sheet) isNumeric(column int) bool {
	balance := 0
	for _, row := range s.Rows {
		if cell := row.cells[column]; amounts.IsNumber(cell) {
			balance++
		} else if cell != "" {
			balance--
		}
	}
	return balance > 0
}

// decimalMark returns the mark that the file's numbers show, or 0 if they show neither or both.
func (s *Sheet) decimalMark() rune {
	var cells []string
	for column := range s.header {
		if !s.isNumeric(column) {
			continue
		}
		for _, row := range s.Rows {
			cells = append(cells, row.cells[column])
		}
	}
	return amounts.Mark(cells)
}
