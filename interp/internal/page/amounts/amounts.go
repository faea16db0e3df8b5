// Package amounts reads the numbers of a table, be it a CSV file or a web page's, and finds its rows of totals.
// What could be misread is refused.
package amounts

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
)

// The patterns are built when first needed, as every call of the program would otherwise pay for them.
var (
	// oneNumber cuts a cell into its number and what stands before and after. The point of "Rs.40" is not the number's.
	oneNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\D*[\pL/]\.|\D*?)([.,]?\d(?:[\d.,' ]*\d)?)(\D*)$`) })
	// noCents follows the number in "40,-" and "40.–", where the dash is no minus.
	noCents = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[.,]--?`) })
	// pairOfDigits is a group that only Indian numbers have, and those have commas. "10 20 300" is three numbers.
	pairOfDigits = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.' ]\d\d[.' ]`) })
)

// amount is a cell with one number, whose decimal mark is not decided yet.
type amount struct {
	// number has a minus in front if it is negative, and its separators as they were written.
	number string
	unit   unit
	// withPoint and withComma are its value with each decimal mark, or NaN if it cannot have that mark.
	withPoint, withComma float64
}

// plainRune gives digits, spaces, dashes and marks their ASCII form. Unicode's own folding would make 402 of 40².
func plainRune(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r >= '\u0660' && r <= '\u0669': // Arabic-Indic
		return r - '\u0660' + '0'
	case r >= '\u06f0' && r <= '\u06f9': // Persian
		return r - '\u06f0' + '0'
	case r == '\u066b':
		return '.'
	case r == '\u066c':
		return ','
	case r == '’':
		return '\''
	case r == '−' || (unicode.Is(unicode.Pd, r) && r != '〜'):
		return '-'
	case unicode.Is(unicode.Zs, r):
		return ' '
	case unicode.Is(unicode.Cf, r): // invisible, such as a mark of direction
		return -1
	}
	return r
}

func plainText(cell string) string { return strings.TrimSpace(strings.Map(plainRune, cell)) }

func isBlank(cell string) bool { return strings.Trim(plainText(cell), "-") == "" }

// parse returns a cell's amount, or else why it has none.
func parse(cell string) (a amount, why string) {
	parts := oneNumber().FindStringSubmatch(plainText(cell))
	if parts == nil || pairOfDigits().MatchString(parts[2]) {
		return amount{}, noNumber
	}
	before, number, after := parts[1], parts[2], parts[3]
	if dash := noCents().FindString(after); dash != "" {
		number, after = number+dash[:1]+"00", after[len(dash):]
	}
	sign, before, after := cutSign(before, after)
	a = amount{number: sign + number}
	a.withPoint, a.withComma = valueWith(a.number, '.'), valueWith(a.number, ',')
	if math.IsNaN(a.withPoint) && math.IsNaN(a.withComma) {
		return amount{}, noNumber
	}
	if a.unit, why = unitOf(before, after); why != "" {
		return amount{}, why
	}
	return a, ""
}

// cutSign takes one sign from what stands around a number. A second one stays, and is then refused as no unit.
func cutSign(before, after string) (sign, restBefore, restAfter string) {
	without := func(text, mark string) string { return strings.Replace(text, mark, "", 1) }
	switch {
	case strings.Contains(before, "(") && strings.Contains(after, ")"):
		return "-", without(before, "("), without(after, ")")
	case strings.Contains(before, "-"):
		return "-", without(before, "-"), after
	case strings.HasSuffix(after, "-") || strings.HasPrefix(after, "- "): // not the hyphen of "5-day"
		return "-", before, without(after, "-")
	}
	return "", without(before, "+"), after
}

func valueWith(number string, mark rune) float64 {
	plain, _ := spelling.NumberWith(number, mark)
	value, err := strconv.ParseFloat(plain, 64)
	switch {
	case err != nil:
		return math.NaN()
	case value == 0:
		return 0 // "(0.00)" would print as -0
	}
	return value
}

// mark returns the only decimal mark that the amount can have, or 0.
func (a amount) mark() rune {
	switch {
	case math.IsNaN(a.withComma):
		return '.'
	case math.IsNaN(a.withPoint):
		return ','
	}
	return 0
}

// IsNumber reports whether a cell is a number, with either decimal mark and at most a currency sign.
func IsNumber(cell string) bool {
	a, why := parse(cell)
	return why == "" && strings.TrimFunc(a.unit.name, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) == ""
}

// WithMinus rewrites a bare negative number such as "(1,300.50)" or "1,300.50-" as "-1,300.50". Any other cell stays as it is.
func WithMinus(cell string) string {
	if a, why := parse(cell); why == "" && a.unit.name == "" && strings.HasPrefix(a.number, "-") {
		return a.number
	}
	return cell
}

// Mark returns the decimal mark that the bare numbers among the cells show, or 0 if they show neither or both.
func Mark(cells []string) (mark rune) {
	for _, cell := range cells {
		a, why := parse(cell)
		if why != "" || a.unit.name != "" || a.mark() == 0 {
			continue
		}
		if mark != 0 && mark != a.mark() {
			return 0
		}
		mark = a.mark()
	}
	return mark
}
