package amounts

import "math"

// fit is how well a row's numbers agree with the sums of other rows.
type fit int

const (
	noFit fit = iota
	// weakFit may be chance, as when the quantities are 1, 1 and 2 and the prices do not add up.
	weakFit
	goodFit
)

// sums has what each column of some rows adds up to.
type sums struct {
	columns []columnSum
	rows    int
}

type columnSum struct {
	withPoint, withComma float64
	blanks, numbers      int
	// last is the latest number, and step how much more it is than the one before.
	last, step float64
}

func (s *sums) add(r row) {
	if s.rows++; s.columns == nil {
		s.columns = make([]columnSum, len(r.cells))
	}
	for i, cell := range r.cells {
		column := &s.columns[i]
		if cell.isBlank {
			column.blanks++
		}
		if a := cell.amount; a != nil {
			column.numbers++
			column.withPoint += a.withPoint
			column.withComma += a.withComma
			column.last, column.step = a.withPoint, a.withPoint-column.last
		}
	}
}

// fit compares a row with the columns that have at least so many numbers or blanks. Left of labelAt, 1, 2, 3 is a running number.
func (s *sums) fit(r row, atLeast, labelAt int) fit {
	best, someDiffer := noFit, false
	for i, column := range s.columns {
		a := r.cells[i].amount
		if a == nil || column.numbers+column.blanks < atLeast {
			continue
		}
		isWhole := a.unit.name == "" && a.withPoint == a.withComma
		continuesSequence := isWhole && a.withPoint == column.last+column.step
		switch {
		case continuesSequence && column.step == 1 && i < labelAt:
		case !isSum(a.withPoint, column.withPoint) && !isSum(a.withComma, column.withComma):
			someDiffer = true
		case continuesSequence || (isWhole && a.withPoint < 10):
			best = weakFit
		default:
			return goodFit
		}
	}
	if best == weakFit && !someDiffer {
		return goodFit
	}
	return best
}

// isSum allows for a total that is rounded to cents.
func isSum(value, sum float64) bool { return value != 0 && math.Abs(value-sum) < 0.0051 }

// lacksCells reports whether a row is blank where most of the others are not.
func (s *sums) lacksCells(r row) bool {
	for i, column := range s.columns {
		if r.cells[i].isBlank && 2*column.blanks < s.rows {
			return true
		}
	}
	return false
}
