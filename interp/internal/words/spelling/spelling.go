// Package spelling reads dates, times and numbers as people write them, and refuses a spelling that has two meanings.
package spelling

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The two ways in which reading fails.
var (
	ErrUnknown   = errors.New("this is not one")
	ErrAmbiguous = errors.New("this can be read in two ways")
)

// monthNames has each month in English, German, French, Spanish, Italian, Portuguese and Dutch.
var monthNames = []string{
	"january januar jänner janvier enero gennaio janeiro januari", "february februar février febrero febbraio fevereiro februari",
	"march märz mars marzo março maart", "april avril abril aprile", "may mai mayo maggio maio mei", "june juni juin junio giugno junho",
	"july juli juillet julio luglio julho", "august août agosto augustus", "september septembre septiembre settembre setembro",
	"october oktober octobre octubre ottobre outubro", "november novembre noviembre novembro",
	"december dezember décembre diciembre dicembre dezembro",
}

// fillers say nothing that the rest of a date does not.
var fillers = strings.Fields("st nd rd th er of de the 年 月 日 년 월 일 mon tue tues wed thu thur thurs fri sat sun " +
	"monday tuesday wednesday thursday friday saturday sunday")

// monthOf returns the one month whose name starts with a word of three letters or more, or 0.
func monthOf(word string) (month int) {
	for i, names := range monthNames {
		if len(word) >= 3 && strings.Contains(" "+names, " "+word) {
			if month != 0 {
				return 0
			}
			month = i + 1
		}
	}
	return month
}

// parts are the pieces of a date. numbers leaves out the year, which has four digits.
type parts struct {
	year, month int
	yearFirst   bool
	numbers     []int
}

func split(text string) (p parts, err error) {
	if len(text) > 60 || strings.ContainsAny(text, ":@") {
		return p, ErrUnknown
	}
	for _, word := range regexp.MustCompile(`\d+|\pL+`).FindAllString(strings.ToLower(text), -1) {
		number, notNumber := strconv.Atoi(word)
		switch {
		case notNumber == nil && len(word) == 4 && p.year == 0:
			p.year, p.yearFirst = number, len(p.numbers) == 0
		case notNumber == nil && len(word) <= 2:
			p.numbers = append(p.numbers, number)
		case slices.Contains(fillers, word):
		case p.month == 0 && monthOf(word) > 0:
			p.month = monthOf(word)
		default:
			return p, ErrUnknown
		}
	}
	return p, nil
}

// Date returns YYYY-MM-DD.
func Date(text string) (string, error) {
	if !strings.ContainsAny(text, "0123456789") {
		return "", ErrUnknown
	}
	p, err := split(text)
	if p.month > 0 {
		p.numbers = slices.Insert(p.numbers, 0, p.month)
	}
	switch {
	case err == nil && p.year == 0 && len(p.numbers) == 3:
		return "", ErrAmbiguous // a year of two digits has no century, and may stand anywhere
	case err != nil || p.year == 0 || len(p.numbers) != 2:
		return "", ErrUnknown
	}
	month, day := p.numbers[0], p.numbers[1]
	if p.month == 0 && !p.yearFirst {
		if month <= 12 && day <= 12 && month != day {
			return "", ErrAmbiguous
		}
		month, day = min(month, day), max(month, day)
	}
	return checked(time.DateOnly, fmt.Sprintf("%04d-%02d-%02d", p.year, month, day))
}

// CouldBe reports whether a text shows a date's day and month, and no other year, in any order and any language.
func CouldBe(text string, date time.Time) bool {
	words := regexp.MustCompile(`\d+|\pL+`).FindAllString(strings.ToLower(text), -1)
	var numbers []int
	namedMonth, hasWords := 0, false
	for _, word := range words {
		number, notNumber := strconv.Atoi(word)
		switch {
		case notNumber != nil:
			namedMonth, hasWords = cmp.Or(namedMonth, monthOf(word)), true
		case len(word) == 8:
			return strings.Contains(word, date.Format("2006")) && strings.Contains(word, date.Format("02"))
		case len(word) == 4 && number != date.Year():
			return false
		case len(word) < 4:
			numbers = append(numbers, number)
		}
	}
	day := slices.Index(numbers, date.Day())
	if day < 0 {
		return false
	}
	numbers = slices.Delete(numbers, day, day+1)
	showsMonth := namedMonth == int(date.Month()) || slices.Contains(numbers, int(date.Month()))
	mayNameMonth := namedMonth == 0 && hasWords && len(numbers) == 0 // in a language that monthNames lacks
	return showsMonth || mayNameMonth
}

// rangeMarks stand between the two ends of a range.
var rangeMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*(\.\.|[–—→~])\s*|\s+(-|to|bis|au)\s+`) })

// Ends cuts a text at the mark of a range, as in "2027-03-14..2027-03-20". Any other text is its one end.
func Ends(text string) []string { return rangeMarks().Split(text, 2) }

// Dates reads one date, or the two of a range.
func Dates(text string) (dates []time.Time, err error) {
	for _, end := range Ends(text) {
		plain, err := Date(end)
		if err != nil {
			return nil, err
		}
		date, _ := time.Parse(time.DateOnly, plain)
		dates = append(dates, date)
	}
	return dates, nil
}

// CouldAllBe is CouldBe for one date or a range. The start of a range may leave out what it shares with the end.
func CouldAllBe(text string, dates []time.Time) bool {
	ends := Ends(text)
	if len(dates) == 1 || len(ends) == 1 {
		return len(dates) == 1 && CouldBe(ends[0], dates[0])
	}
	sameMonth := dates[0].Month() == dates[1].Month()
	startOmitsMonth := sameMonth && CouldBe(ends[0]+" "+dates[0].Format("1"), dates[0])
	return CouldBe(ends[1], dates[1]) && (CouldBe(ends[0], dates[0]) || startOmitsMonth)
}

// Layout reads a pattern such as "mm/dd/yyyy" or "TT.MM.JJJJ" as package time would write it. It is "" for any other text.
func Layout(pattern string) string {
	runs := regexp.MustCompile(`^(\pL+)([-./] ?)(\pL+)([-./] ?)(\pL+)$`).FindStringSubmatch(strings.ToLower(Ends(pattern)[0]))
	layout := ""
	for i := 1; i < len(runs); i++ {
		letters := []rune(runs[i])
		switch isRun := strings.Trim(runs[i], string(letters[0])) == ""; {
		case i%2 == 0:
			layout += runs[i]
		case isRun && len(letters) == 4:
			layout += "2006"
		case runs[i] == "mm" || runs[i] == "мм":
			layout += "01"
		case isRun && len(letters) == 2:
			layout += "02"
		}
	}
	if !strings.Contains(layout, "2006") || !strings.Contains(layout, "01") || !strings.Contains(layout, "02") {
		return ""
	}
	return layout
}

// Month returns YYYY-MM.
func Month(text string) (string, error) {
	p, err := split(text)
	if p.month > 0 {
		p.numbers = append(p.numbers, p.month)
	}
	if err != nil || p.year == 0 || len(p.numbers) != 1 {
		return "", ErrUnknown
	}
	return checked("2006-01", fmt.Sprintf("%04d-%02d", p.year, p.numbers[0]))
}

func checked(layout, text string) (string, error) {
	if _, err := time.Parse(layout, text); err != nil {
		return "", ErrUnknown
	}
	return text, nil
}

// Time returns HH:MM, with seconds if there are any.
func Time(text string) (string, error) {
	plain := strings.NewReplacer(" ", "", "\u202f", "", "A.M.", "AM", "P.M.", "PM", "UHR", "", ".", ":", "H", ":").
		Replace(strings.ToUpper(text))
	for _, layout := range []string{"15:04", "15:04:05", "15:", "3:04PM", "3:04:05PM", "3PM"} {
		if read, err := time.Parse(layout, plain); err == nil && read.Second() == 0 {
			return read.Format("15:04"), nil
		} else if err == nil {
			return read.Format(time.TimeOnly), nil
		}
	}
	return "", ErrUnknown
}

// DateTime returns YYYY-MM-DDTHH:MM.
func DateTime(text string) (string, error) {
	halves := regexp.MustCompile(`(?i)^(.+?)(?:T|,? +(?:at +)?)(\d\d?(?::\d\d){1,2}(?:\s*[ap]\.?m\.?)?|\d\d?\s*[ap]\.?m\.?)$`).
		FindStringSubmatch(strings.TrimSpace(text))
	if halves == nil {
		return "", ErrUnknown
	}
	date, err := Date(halves[1])
	if err != nil {
		return "", err
	}
	clock, err := Time(halves[2])
	if err != nil {
		return "", err
	}
	return date + "T" + clock, nil
}

// numberPatterns has, for each decimal mark, the numbers that are written with it and one kind of separator.
var numberPatterns = sync.OnceValue(func() map[rune]*regexp.Regexp {
	const grouped = `[1-9]\d{0,2}([%[1]s]\d{2,3})*[%[1]s]\d{3}`
	pattern := func(group, decimal string) *regexp.Regexp {
		return regexp.MustCompile(fmt.Sprintf(`^[-+]?(\d*|%s|%s)([%s]\d+)?$`, fmt.Sprintf(grouped, group), fmt.Sprintf(grouped, " "), decimal))
	}
	return map[rune]*regexp.Regexp{'.': pattern(",", "."), ',': pattern(".", ",")}
})

var plainSigns = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "’", " ", "'", " ", "−", "-")

// NumberWith is Number for a text whose decimal mark is known: a point or a comma.
func NumberWith(text string, decimal rune) (plain string, ok bool) {
	text = plainSigns.Replace(strings.TrimSpace(text))
	if pattern := numberPatterns()[decimal]; pattern == nil || !strings.ContainsAny(text, "0123456789") || !pattern.MatchString(text) {
		return "", false
	}
	return strings.Map(func(r rune) rune {
		if r == decimal {
			return '.'
		} else if strings.ContainsRune("., +", r) {
			return -1
		}
		return r
	}, text), true
}

// Number returns digits with a decimal point. A lone point is a decimal one, as it is in HTML.
func Number(text string) (string, error) {
	withPoint, mayHavePoint := NumberWith(text, '.')
	withComma, mayHaveComma := NumberWith(text, ',')
	switch {
	case !mayHavePoint && !mayHaveComma:
		return "", ErrUnknown
	case mayHavePoint && mayHaveComma && strings.Contains(text, ","):
		return "", ErrAmbiguous
	}
	return cmp.Or(withPoint, withComma), nil
}

// Switch reads a word for yes or no.
func Switch(text string) (on, known bool) {
	word := strings.ToLower(strings.TrimSpace(text))
	on = slices.Contains([]string{"yes", "true", "on", "1", "checked"}, word)
	return on, on || slices.Contains([]string{"no", "false", "off", "0", "unchecked"}, word)
}
