package amounts

import (
	"fmt"
	"strings"
	"testing"
)

// found spells the rows that a finder gives for a table, with a question mark for one that is not sure.
func found(finder func([][]string) []Total, table string) string {
	var rows [][]string
	for line := range strings.SplitSeq(table, "; ") {
		rows = append(rows, strings.Split(line, "|"))
	}
	var totals []string
	for _, total := range finder(rows) {
		totals = append(totals, fmt.Sprint(total.Row)+map[bool]string{false: "?"}[total.Sure])
	}
	return strings.Join(totals, " ")
}

func TestTotals(t *testing.T) {
	for _, c := range []struct{ table, want, wantPlain string }{
		// A known word.
		{"a|x|$5; b|y|$6; Total|Total|$11", "2", "2"},
		{"a|$50.00; b|($40.00); Total due|USD 10.00", "2", "2"},
		{"a|1.300; b|2,50; Summe|1.302,50", "2", "2"},
		{"a|500円; b|600円; 合計：|1,100円", "2", "2"},
		{"a|1; b|2; Total due|3", "2", "2"},
		{"a|; b|5; Total due|5", "2", "2"},
		{"a|5 kg; b|n/a; c|6 kg; Total|11 kg", "3", "3"},
		{"a|5; Total|5", "1", "1"},
		{"a|5; b|6; Subtotal|11; Tax|2; Total|13", "2 4", "2 4"},
		{"Fruit|Fruit; a|5; b|6; Subtotal|11; Nuts|Nuts; c|7; Subtotal|7; Grand total|18", "3 6 7", "3 6 7"},
		{"a|5; b|6; Total|99", "2?", "2?"},
		{"a|x|5; b|y|6; Total|all pages|99", "2?", ""},
		{"a|x|5; b|y|6; Total due|Total due|99", "2?", ""},
		{"a|5; Total due|5", "1?", ""},
		{"a|1|$5; b|1|$6; Total Care soap|2|$9", "2?", "2?"},

		// Arithmetic alone.
		{"a|$10; b|$20; Yhteensä|$30", "2?", ""},
		{"a|1; b|2; |3", "2?", "2?"},
		{"1|a|5; 2|b|6; 3|Yhteensä|11", "2?", ""},
		{"a|15|2.5%; b|16|3.5%; Yhteensä|31|3.0%", "2?", ""},
		{"a|x|5; b|y|6; Välisumma|Välisumma|11; c|z|9", "2?", ""},
		{"a|5; b|6; Välisumma|11; ALV|2; Yhteensä|13", "2? 4?", ""},
		{"a|5|x; b|6|y; Yhteensä|11; c|9|z", "2?", ""},

		// On top.
		{"Total|11; a|5; b|6", "0", ""},
		{"Total|99; a|5; b|6", "0?", ""},
		{"Maailma|11; a|5; b|6", "0?", ""},
		{"Total|11; a|5; b|6; Total|11", "0 3", "3?"},

		// Data.
		{"", "", ""},
		{"a|5; b|5", "", ""},
		{"1|a|$5; 2|b|$6; 3|c|$9", "", ""},
		{"3|a; 2|b; 1|c", "", ""},
		{"a|0; b|1; c|2; d|3", "", ""},
		{"1|a|x; 2|b|y; 3|c|; 4|d|z", "", ""},
		{"1|Dune; 2|Alien; 3|Total Recall", "", ""},
		{"10|a|$5; 20|b|$6; 30|c|$9", "", ""},
		{"a|1|$5; b|1|$6; c|2|$9", "", ""},
		{"a|5; b|6; c|11; d|4", "", ""},
		{"a|0; b|0; c|0", "", ""},
		{"a|1; b|1; Total eclipse|7; Sum of parts|4", "", ""},
	} {
		if got, plain := found(Totals, c.table), found(PlainTotals, c.table); got != c.want || plain != c.wantPlain {
			t.Errorf("%s: got %q and plainly %q, want %q and %q", c.table, got, plain, c.want, c.wantPlain)
		}
	}
}
