package describe

import (
	"strings"
	"testing"
)

func TestSentenceHasOnlyWholeNames(t *testing.T) {
	for _, c := range []struct {
		sentence, name string
		want           bool
	}{
		{"Show the invoices", "Invoices (12)", true},
		{"Delete the invoice", "Invoices", true},
		{"Create a category", "Categories", true},
		{"Add a note", "Add note", true},
		{"Zeige die Rechnungen", "Rechnungen", true},
		{"Show the invoices", "Delete invoices", false},
		{"Show the terms", "Terminate", false},
		{"Choose plan B", "Plan A", false},
		{"Delete INV-11", "INV-1", false},
		{"Show the invoices", "", false},
	} {
		if got := ReadSentence(c.sentence).Has(c.name); got != c.want {
			t.Errorf("%q has %q: %v", c.sentence, c.name, got)
		}
	}
}

func TestSentenceWithout(t *testing.T) {
	for _, c := range []struct{ sentence, names, want string }{
		{"Show the unpaid invoices", "show;Invoices", "unpaid"},
		{"Change my full name", "Full Name;Settings", "change"},
		{"Delete the invoice of Ada Stone", "Delete;Invoices;Ada", "stone"},
		{"Do not delete the note", "Delete note", "do not"},
	} {
		if got := strings.Join(ReadSentence(c.sentence).Without(strings.Split(c.names, ";")...), " "); got != c.want {
			t.Errorf("%q without %q leaves %q, want %q", c.sentence, c.names, got, c.want)
		}
	}
}
