package amounts

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestColumnsAreRead(t *testing.T) {
	for want, columns := range map[string][]string{
		"[-40]": {"(40.00)", "($40.00)", "$ (40.00)", "(40,00) €", "40.00-", "40,00- EUR", "40,00 €-", "–40.00", "−40", "-USD 40.00",
			"- 40.00 €", "$-40", "CHF-40.00", "(40%)", "-40,-", "\u200e-\u200e40", "（４０）"},
		"[40]": {"+40", "40,-", "Fr. 40.–", "40,-- €", "Rs.40", "S/.40", "US$40", "$40 USD", "40 zł", "40円", "kg 40", "%40", "40 m", "40m²",
			"40 L", "$40/mo", "$\n40", "٤٠", "۴۰"},
		"[0.4]": {".40", "$.40", "0,400"},
		"[0]":   {"(0.00)"},
		"[123456.5]": {"123,456.5", "123.456,5", "123 456,5", "123\u00a0456,5", "123\u2009456.5", "123’456.5", "1,23,456.50", "１２３，４５６．５",
			"١٢٣٬٤٥٦٫٥"},
		"[1300 2.5]":      {"1.300|2,50", "$1,300|2.50", "1300|€2.5"},
		"[1.3 2.5]":       {"1.300|2.50", "1,300 kg|2,5kg"},
		"[1 2]":           {"1 day|2 days", "€1|2 €", "1%|2 %"},
		"[NaN 5 NaN NaN]": {"|5 kg|—| - "},
	} {
		for _, column := range columns {
			if got, err := Column(strings.Split(column, "|")); fmt.Sprint(got) != want {
				t.Errorf("%q: got %v, %v, want %s", column, got, err, want)
			}
		}
	}
}

func TestColumnsAreRefused(t *testing.T) {
	for want, columns := range map[Unreadable][]string{
		{0, noNumber}: {"free", "n/a", "$", "2027-03-14", "14.03.2027", "3/14", "14:30", "10-20", "10 – 20", "$5 $4", "12 5", "100\n200",
			"10 20 300", "1.10.100", "1e5", "5 (2)", "1.50,-"},
		{0, unknownUnit}: {"March 2027", "5 May", "5/May", "2027年", "Q1", "3rd", "Day 5", "INV-40", "5-day", "<5", "~5", "5+", "from $5",
			"40²", "▲40", "(-40)", "-40-", "(40", "40 CR|40 DR", "3 milj.", "$5 kg", "$5 m", "5〜", "k€ 5", "M$5"},
		{0, multiplied}: {"1.2k|3k", "1.2k|300", "$5M", "5m", "2 bn", "3 Mio. €", "5 k€", "3万円", "2 lakh"},
		{1, otherUnit}:  {"$1|€2", "1 USD|2 EUR", "US$1|C$2", "1 kg|2 g", "1%|2", "1|2%", "1 kg|2", "1 ms|2 m", "1 MB|2 Mb", "$1/mo|$2/yr"},
		{2, otherUnit}:  {"$1|2|€3"},
		{1, eitherMark}: {"5|1.300", "$5|$1,300", "|1.300 €|2.400 €"},
		{1, otherMark}:  {"2.50|2,50", "1,300,000|2,5"},
		{0, tooLong}:    {"12345678901234567890"},
	} {
		for _, column := range columns {
			values, err := Column(strings.Split(column, "|"))
			if got, _ := errors.AsType[*Unreadable](err); got == nil || *got != want {
				t.Errorf("%q: got %v, %v, want %v", column, values, err, &want)
			}
		}
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// grouped writes a whole number with a last group of three digits, and the others of a size.
func grouped(whole int, separator string, size int) string {
	text := fmt.Sprint(whole)
	for at := len(text) - 3; at > 0; at -= size {
		text = text[:at] + separator + text[at:]
	}
	return text
}

func TestAColumnIsRightOrRefused(t *testing.T) {
	const columns = 5000
	random, read := rand.New(rand.NewPCG(1, 2)), 0
	for range columns {
		marks := pick(random, [2]string{",", "."}, [2]string{".", ","}, [2]string{" ", ","}, [2]string{"\u202f", ","}, [2]string{"’", "."},
			[2]string{"", "."}, [2]string{"", ","})
		size := 3
		if marks[0] == "," {
			size = pick(random, 2, 3)
		}
		unit := pick(random, "N", "$N", "N €", "USD N", "Rs.N", "N kr.", "R$ N", "N%", "N kg")
		negative := pick(random, "-N", "− N", "–N", "(N)", "N-")
		style := pick(random, strings.Replace(unit, "N", negative, 1), strings.Replace(negative, "N", unit, 1))
		var cells []string
		var want []float64
		for range 1 + random.IntN(5) {
			whole, decimals := random.IntN(pick(random, 2, 1000, 100_000, 1_000_000_000)), random.IntN(4)
			scale := []int{1, 10, 100, 1000}[decimals]
			fraction := random.IntN(scale)
			text, value := grouped(whole, marks[0], size), float64(whole*scale+fraction)/float64(scale)
			if decimals > 0 {
				text += fmt.Sprintf("%s%0*d", marks[1], decimals, fraction)
			}
			if random.IntN(3) == 0 {
				cells, want = append(cells, strings.Replace(style, "N", text, 1)), append(want, -value)
			} else {
				cells, want = append(cells, strings.Replace(unit, "N", text, 1)), append(want, value)
			}
		}
		if got, err := Column(cells); err == nil && !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", cells, got, want)
		} else if err == nil {
			read++
		}
	}
	if read < columns*9/10 {
		t.Errorf("only %d of %d columns were read", read, columns)
	}
}
