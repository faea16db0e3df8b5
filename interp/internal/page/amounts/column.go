package amounts

import (
	"cmp"
	"fmt"
	"math"
)

// Unreadable is the cell for which a column is refused. Row counts from 0. Why is our words, and holds no text of the cell.
type Unreadable struct {
	Row int
	Why string
}

func (u *Unreadable) Error() string { return fmt.Sprintf("row %d %s", u.Row+1, u.Why) }

const (
	noNumber    = "is no number"
	unknownUnit = "has something beside its number that is no known currency or unit"
	multiplied  = "has a multiplier, such as k for a thousand"
	otherUnit   = "is in another currency or unit than the rows above"
	otherMark   = "has another decimal mark than the rows above"
	eitherMark  = "can be read with either decimal mark"
	tooLong     = "has too many digits to be read exactly"
)

// Column reads the cells of one column. A blank cell (empty, or only a dash) is NaN. The error is an *Unreadable.
func Column(cells []string) ([]float64, error) {
	column, mark, err := parseColumn(cells)
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(cells))
	for row, a := range column {
		switch {
		case a == nil:
			values[row] = math.NaN()
		case mark == ',':
			values[row] = a.withComma
		case mark == '.' || a.withPoint == a.withComma:
			values[row] = a.withPoint
		default:
			return nil, &Unreadable{row, eitherMark}
		}
		if math.Abs(values[row]) >= 1<<53 {
			return nil, &Unreadable{row, tooLong}
		}
	}
	return values, nil
}

// parseColumn returns amounts that agree in unit and decimal mark, with nil for a blank. The mark is 0 if no cell shows it.
func parseColumn(cells []string) (column []*amount, mark rune, err error) {
	column = make([]*amount, len(cells))
	var shared unit
	isFirst := true
	for row, cell := range cells {
		if isBlank(cell) {
			continue
		}
		a, why := parse(cell)
		switch {
		case why != "":
			return nil, 0, &Unreadable{row, why}
		case !isFirst && !a.unit.goesWith(shared):
			return nil, 0, &Unreadable{row, otherUnit}
		case mark != 0 && a.mark() != 0 && a.mark() != mark:
			return nil, 0, &Unreadable{row, otherMark}
		}
		column[row], shared, mark, isFirst = &a, cmp.Or(shared, a.unit), cmp.Or(mark, a.mark()), false
	}
	return column, mark, nil
}
