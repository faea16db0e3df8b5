package amounts

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/currency"
)

// Only a listed word may stand beside a number, as any other might be "million", "about" or a month in some language.
const (
	measures = `%|°.|[kmµ]?g|[kcm]?m[23²³]?|m?l|t|h|m?s|k?wh?|[kmg]b|lbs?|oz|ft`
	counts   = `min|pcs|pieces?|stk|stück|units?|each|ea|days?|hours?|years?`
)

var (
	unitHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:in )?(?:[(\[].*[)\]]|\p{Sc}|eur|usd|gbp|chf|jpy|euros?|` + measures + `|` + counts +
			`|count|number|[ymd]{2,4}[./-][ymd./-]+)\.?(?:/.+)?$`)
	})
	// A word that counts does not come first: "Day 5" and "min 5" are no amounts.
	unitBefore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + measures + `)$`) })
	unitAfter  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:` + measures + `|` + counts + `|[x×°‰]|pc|items?|points?|pts?|hrs?|mins|minutes?|secs?|seconds?|` +
			`weeks?|months?|nights?|users?|seats?|miles?|bytes?|tb|[kmgt]ib|[mg]wh?|kcal|mph|个|個|件)\.?$`)
	})
	currencyWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:[A-Z]{2}|[ACRS]|Mex)?\p{Sc}|R|RM|RMB|BTC|ETH|TL|Ft|S/\.?|[円元원]|` +
			`(?i:eur|usd|gbp|chf|euros?|dollars?|zł|kč|lei|(?:kr|s?fr|rs|rp|руб|грн|лв)\.?))$`)
	})
	// multiplier is matched with the space before it, as "5 m" is a length and "5m" may be five million.
	multiplier = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:m|\s*(?:[kKMBTG]|MM|(?i:bn|mn|mio|mrd|mln|tsd|thousand|[mb]illions?|lakhs?|crores?|тыс|млн)))` +
			`(?:$|[^\pL²³])|[千万萬億亿만억]`)
	})
	rate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*/\s*\pL+[²³.]?$`) })
)

// unit is what a number counts. Its name is the same for all cells that can be added up, and "" for a bare number.
type unit struct {
	name    string
	isMoney bool
}

// IsUnit reports whether a cell says only what its column holds, as "kg", "in EUR" and "(net)" do.
func IsUnit(cell string) bool { return unitHeading().MatchString(cell) }

func isCurrency(word string) bool {
	_, err := currency.ParseISO(word)
	isISOCode := err == nil && word == strings.ToUpper(word)
	return isISOCode || currencyWord().MatchString(word)
}

// unitOf reads what stands before and after a number, or else says why that is no unit.
func unitOf(before, after string) (u unit, why string) {
	if before == "" && after == "" {
		return unit{}, ""
	}
	per := rate().FindString(after)
	after = strings.TrimSuffix(after, per)
	words := strings.Fields(before + " " + after)
	allMoney := len(words) > 0
	for _, word := range words {
		allMoney = allMoney && isCurrency(word)
	}
	name := strings.Join(words, " ")
	switch {
	case allMoney, name+per == "":
	case multiplier().MatchString(after):
		return unit{}, multiplied
	case !unitBefore().MatchString(name) && (strings.TrimSpace(before) != "" || !unitAfter().MatchString(name)):
		return unit{}, unknownUnit
	case len(name) > len("ms"):
		name = strings.TrimSuffix(name, "s") // "1 day" goes with "2 days"
	}
	return unit{name: name + strings.ReplaceAll(per, " ", ""), isMoney: allMoney && per == ""}, ""
}

// goesWith allows a bare number beside money, as spreadsheets often mark only the first row and the total.
func (u unit) goesWith(other unit) bool {
	return u == other || (u.isMoney && other.name == "") || (other.isMoney && u.name == "")
}
