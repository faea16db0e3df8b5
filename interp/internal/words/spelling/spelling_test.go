package spelling

import (
	"errors"
	"testing"
	"time"
)

func expect(t *testing.T, read func(string) (string, error), spellings map[string][]string) {
	for want, texts := range spellings {
		for _, text := range texts {
			got, err := read(text)
			if errors.Is(err, ErrAmbiguous) {
				got = "ambiguous"
			} else if err != nil {
				got = "unknown"
			}
			if got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestDates(t *testing.T) {
	expect(t, Date, map[string][]string{
		"2027-03-14": {"14.03.2027", "2027/3/14", "14 March 2027", "3/14/2027", "Sun, Mar 14th, 2027", "14. März 2027", "2027年3月14日",
			"14 de marzo de 2027", "14-MAR-2027"},
		"2027-04-03": {"2027-04-03", "3 April 2027", "April 3, 2027"},
		"2027-04-04": {"04/04/2027"},
		"ambiguous":  {"03/04/2027", "03.04.2027", "14/03/27"},
		"unknown":    {"", "soon", "31.02.2027", "14/14/2027", "March 2027", "14 jui 2027", "call 1 2 2027"},
	})
	expect(t, Month, map[string][]string{"2027-03": {"March 2027", "3/2027", "2027-3"}, "unknown": {"13/2027", "March"}})
}

func TestTimes(t *testing.T) {
	expect(t, Time, map[string][]string{
		"14:30": {"2:30 pm", "2:30 P.M.", "14.30", "14h30"}, "00:00": {"12am"}, "09:05:07": {"9:05:07"}, "unknown": {"25:00", "9"},
	})
	expect(t, DateTime, map[string][]string{
		"2027-03-14T14:30": {"14.03.2027 14:30", "March 14, 2027 at 2:30 PM", "2027-03-14T14:30:00"},
		"ambiguous":        {"3/4/2027 9am"}, "unknown": {"2027-03-14", "2027-03-14T14:30Z"},
	})
}

func TestNumbers(t *testing.T) {
	expect(t, Number, map[string][]string{
		"12.5": {"12,5", " +12.5"}, "1300.50": {"1,300.50", "1.300,50", "1 300,50", "1'300.50"},
		"1300000": {"1,300,000", "1.300.000", "13,00,000"},
		"-0.125":  {"−0,125"}, "1.300": {"1.300"}, "ambiguous": {"1,300"}, "unknown": {"", "-", "1,2,3", "12 5", "$5"},
	})
}

func TestCouldBe(t *testing.T) {
	for text, want := range map[string]bool{
		"14.03.2027": true, "3/14/27": true, "Sun Mar 14": true, "14 марта 2027": true, "20270314": true,
		"": false, "14.04.2027": false, "14.03.2026": false, "15 March 2027": false, "14 April 2027": false,
	} {
		if CouldBe(text, time.Date(2027, 3, 14, 0, 0, 0, 0, time.UTC)) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestLayout(t *testing.T) {
	for pattern, want := range map[string]string{
		"mm/dd/yyyy": "01/02/2006", "TT.MM.JJJJ": "02.01.2006", "jj/mm/aaaa": "02/01/2006", "ДД.ММ.ГГГГ": "02.01.2006",
		"YYYY-MM-DD": "2006-01-02", "dd/mm/yy": "", "Pick a date": "", "day-to-day": "", "": "",
	} {
		if got := Layout(pattern); got != want {
			t.Errorf("%q: got %q, want %q", pattern, got, want)
		}
	}
}
