package act

import (
	"slices"
	"testing"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

func TestReformattingKeepsTheMeaning(t *testing.T) {
	for typedAndHeld, want := range map[[2]string]bool{
		{"5551234", "(555) 1234"}: true, {"1250", "$1,250.00"}: true, {"12.5", "12,50 €"}: true, {"yo17hh", "YO1 7HH"}: true,
		{"0123456789", "01.23.45.67.89"}: true,
		{"1250", "12.50"}:                false, {"12.50", "1,250"}: false, {"1,5", "15"}: false, {"-5", "5"}: false,
		{"Version 3.2 by Ada", "Version 3.2 by Bob"}: false,
		{"abc", ""}: false, {"a.b@c", "ab@c"}: false,
	} {
		if reformats(typedAndHeld[1], typedAndHeld[0]) != want {
			t.Errorf("%q: want %t", typedAndHeld, want)
		}
	}
}

func TestAValueMeansTheSameInOtherLetters(t *testing.T) {
	for _, c := range []struct {
		held, text string
		want       bool
	}{
		{"03", "3", true}, {"3.00 kg", "3", true}, {"$1,500.00", "1500", true}, {"1000", "5000", false}, {"7", "007", false}, {"30", "3", false},
		{"-3", "3", false}, {"1", "1,500", false}, {"", "0", false}, {"3:00 PM", "15:00", true}, {"3:00 AM", "15:00", false},
		{"Mar 14, 2027", "2027-03-14", true}, {"12/27/2003", "2027-03-14", false}, {"MM/DD/YYYY", "2027-03-14", false},
		{"01/31/2027 09:05 PM", "2027-01-31 21:05", true}, {"01/31/2027 09:05 AM", "2027-01-31 21:05", false},
		{"Mar 14 – Apr 2, 2027", "2027-03-14..2027-04-02", true}, {"2027-03-14", "2027-03-14..2027-04-02", false},
		{"2027-03-14 to 2027-03-14", "2027-03-14..2027-04-02", false},
	} {
		if got := isEquivalent(c.held, c.text); got != c.want {
			t.Errorf("%q for %q: got %v", c.held, c.text, got)
		}
	}
}

func TestSectionsAreToldByTheirLimits(t *testing.T) {
	for _, c := range []struct {
		limits []float64
		text   string
		want   []int
	}{
		{[]float64{31, 12, 9999}, "4 March 2027", []int{4, 3, 2027}}, {[]float64{12, 9999}, "2027-03", []int{3, 2027}},
		{[]float64{12, 59, 0}, "00:30", []int{12, 30, 0}}, {[]float64{23, 59, 59}, "3pm", []int{15, 0, 0}},
		{[]float64{12, 28, 9999, 12, 59, 12}, "2027-01-31 21:05", []int{1, 31, 2027, 9, 5, 1}},
		{[]float64{12, 31, 9999, 12, 31, 9999}, "2027-03-01..2028-04-02", []int{3, 1, 2027, 4, 2, 2028}},
		{[]float64{12, 31, 9999, 12, 31, 9999}, "2027-03-01", nil}, {[]float64{12, 31, 9999}, "2027-03-01 10:00", nil},
	} {
		var parts []inpage.Part
		for _, limit := range c.limits {
			parts = append(parts, inpage.Part{Max: &limit})
		}
		if got, _ := sectionValues(unitsOf(parts), c.text); !slices.Equal(got, c.want) {
			t.Errorf("%q in %v: got %v, want %v", c.text, c.limits, got, c.want)
		}
	}
}
