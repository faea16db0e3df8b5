package task

import (
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/page/amounts"
	"github.com/agentbrowser/agent-browser/snapshot"
)

func TestWhichRecordIsNamed(t *testing.T) {
	for order, want := range map[string]string{
		"Delete INV-1":                                  "INV-1",
		"Delete INV-11":                                 "INV-11",
		"Delete the invoice; invoice=inv-2":             "INV-2",
		"Delete the invoice; customer=Ada Stone":        "INV-2",
		"Delete the invoice; agent=Ada Stone":           "INV-1",
		"Delete the invoice; customer=Acme":             "INV-3 INV-4",
		"Delete the invoice; customer=Acme; agent=Eve":  "INV-4",
		"Change the invoice; invoice=INV-2; agent=Eve":  "INV-2",
		"Change the agent of INV-2; agent=Eve":          "INV-2",
		"Delete the invoice; customer=Ada":              "",
		"Delete the invoice; invoice=INV":               "",
		"Delete the invoice; invoice=Bob":               "",
		"Delete the invoice of Ada Stone":               "",
		"Create an invoice; title=Rent; customer=Acme":  "",
		"Write a letter; subject=INV-1; text=It is due": "",
	} {
		named, _ := taskOf(order).namedRecords(pageOf("Invoices", invoices()))
		var got []string
		for _, record := range named {
			got = append(got, record.Name())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q names %v, want %q", order, got, want)
		}
	}
}

func TestWhichControlsTheGoalNames(t *testing.T) {
	away := links("Orders")
	away[0].URL = "https://other.example/orders"
	p := pageOf("Home", links("Terminate", "Invoices", "Open invoices", "Delete invoices", "Teas", "Cups"), away, invoices())
	for order, want := range map[string]string{
		"Show the invoices":                       "Invoices",
		"List the open invoices":                  "Open invoices",
		"Show the teas and cups":                  "Teas, Cups",
		"Delete INV-2":                            "Delete INV-2",
		"Delete the bill; customer=Acme":          "Delete INV-3, Delete INV-4",
		"Show the invoices; ~Billing":             "",
		"Show the terms":                          "",
		"Show the machines":                       "",
		"Show the orders":                         "",
		"Delete the bill":                         "",
		"Delete the bill; customer=Nobody":        "",
		"Archive the invoice; invoice=INV-2":      "",
		"Remove the bill; customer=Acme; agent=X": "",
	} {
		if got := spell(taskOf(order).controlsNamedByGoal(p)...); got != want {
			t.Errorf("%q names %q, want %q", order, got, want)
		}
	}
}

func TestWhichControlAHintNames(t *testing.T) {
	p := pageOf("Home", links("Settings", "Reports 2026", "Reports 2027"), invoices())
	for order, want := range map[string]string{
		"Go on; ~settings":                     "Settings",
		"Go on; ~Preferences of mine|Settings": "Settings",
		"Go on; ~Reports*":                     "Reports 2026, Reports 2027",
		"Go on; ~Set":                          "",
		"Drop it; customer=Ada Stone; ~Delete": "Delete INV-2",
	} {
		if got := spell(taskOf(order).hinted(p)...); got != want {
			t.Errorf("%q leads to %q, want %q", order, got, want)
		}
	}
}

func TestWhatNeedsApproval(t *testing.T) {
	p := pageOf("Invoices", links("Settings", "Archive"), invoices(), formOf("Save", "Note"),
		items{{Role: "button", Name: "Reset"}, {Role: "button", Name: "Actions", HasPopup: true}})
	for _, c := range []struct {
		order, control string
		by             chooser
		want           bool
	}{
		{"Change the settings", "Settings", byGoal, false},
		{"Archive the invoices", "Archive", byGoal, true},
		{"Show the archive", "Archive", byGoal, false},
		{"Delete INV-1", "Delete INV-1", byGoal, true},
		{"Reset it", "Reset", byCaller, true},
		{"Reset it; ~Reset; ~Yes", "Reset", byHint, false},
		{"Reset it", "Actions", byCaller, false},
		{"Add a note; note=Hi", "Save", byForm, true},
		{"Show the notes", "Save", byCaller, true},
	} {
		if got := taskOf(c.order).needsApproval(p, &placement{}, move{p.called(c.control), c.by}); got != c.want {
			t.Errorf("%q: %s needs approval: %v", c.order, c.control, got)
		}
	}
}

func TestWhatLeaveToSendCovers(t *testing.T) {
	list, notes := pageOf("Invoices", invoices()), pageOf("Notes", formOf("Add note", "Title=Milk"))
	profile := pageOf("Profile", formOf("Save", "Full name=Ada"))
	for _, c := range []struct {
		order   string
		on      *page
		control string
		by      chooser
		want    bool
	}{
		{"Delete INV-1", list, "Delete INV-1", byGoal, true},
		{"Delete the invoice; customer=Ada Stone", list, "Delete INV-2", byGoal, true},
		{"Delete the invoice; customer=Acme", list, "Delete INV-3", byCaller, true},
		{"Delete the invoice; customer=Acme", list, "Delete INV-3", byGoal, false},
		{"Delete the invoice; customer=Ada Stone", list, "Delete INV-1", byGoal, false},
		{"Delete the invoice; ~Delete", list, "Delete INV-1", byHint, false},
		{"Delete the attachment of INV-1", list, "Delete INV-1", byGoal, false},
		{"Never delete INV-1", list, "Delete INV-1", byGoal, false},
		{"Add a note; title=Milk", notes, "Add note", byForm, true},
		{"Add a note; title=Milk; ~Publish", notes, "Add note", byForm, false},
		{"Remove a note; title=Milk", notes, "Add note", byForm, false},
		{"Add a note; title=Milk; colour=Red", notes, "Add note", byForm, false},
		{"Show the notes; title=Milk", notes, "Add note", byForm, false},
		{"Add a note; title=Milk", pageOf("Notes", formOf("Add note", "Title")), "Add note", byForm, false},
		{"Remove my full name; full name=Ada", profile, "Save", byForm, false},
		{"Change my full name; full name=Ada", profile, "Save", byForm, true},
		{"Change the name of the shop; name=Ada", profile, "Save", byForm, false},
	} {
		task := taskOf(c.order)
		if got := task.isSurelyMeant(c.on, task.placePending(c.on), move{c.on.called(c.control), c.by}); got != c.want {
			t.Errorf("%q: %s, chosen by %s, may go unasked: %v", c.order, c.control, c.by, got)
		}
	}
}

func TestWhatShowsTheValues(t *testing.T) {
	notes := func(rows ...string) *page { return pageOf("Notes", tableOf("Title,Kind", rows...)) }
	for name, c := range map[string]struct {
		before, after *page
		want          bool
	}{
		"a new record":             {notes("Soap,Shop"), notes("Soap,Shop", "Milk,Shop"), true},
		"a field":                  {pageOf("Note", formOf("Save", "Title=Soap")), pageOf("Note", formOf("Save", "Title=Milk")), true},
		"a record that was there":  {notes("Milk,Shop"), notes("Milk,Shop"), false},
		"a field that had it":      {pageOf("Note", formOf("Save", "Title=Milk")), pageOf("Note", formOf("Save", "Title=Milk")), false},
		"part of a record's name":  {notes("Soap,Shop"), notes("Milk powder,Shop"), false},
		"another record's column":  {notes("Soap,Shop"), notes("Soap,Milk"), false},
		"another field":            {notes("Soap,Shop"), pageOf("Note", formOf("Save", "Title", "Kind=Milk")), false},
		"a message with the value": {notes("Soap,Shop"), pageOf("Thank you", items{{Role: "text", Name: "Milk was saved"}}), false},
	} {
		task := taskOf("Add a note; title=Milk")
		task.noteAbsentValues(c.before)
		task.markSet("title")
		if got := task.quoteEntered(c.after); (got != "") != c.want {
			t.Errorf("%s shows %q", name, got)
		}
	}
}

func TestWhatIsASignInForm(t *testing.T) {
	marked := formOf("Kirjaudu", "Tunnus", "*Salasana")
	marked[0].Hints, marked[1].Hints = []string{"username"}, []string{"current-password"}
	for name, c := range map[string]struct {
		form []snapshot.Item
		want string
	}{
		"a name and a password":    {formOf("Log in", "User", "*Password"), "User, Password"},
		"a token":                  {formOf("Anmelden", "*Token"), "Token"},
		"fields that say so":       {marked, "Tunnus, Salasana"},
		"an unknown button":        {formOf("Kirjaudu", "Tunnus", "*Salasana"), ""},
		"a password that confirms": {formOf("Delete account", "User", "*Password"), ""},
		"a new account":            {formOf("Sign in", "User", "*Password", "*Again"), ""},
	} {
		if fields, _ := pageOf("Welcome", c.form).signInForm(); spell(fields...) != c.want {
			t.Errorf("%s has the fields %q, want %q", name, spell(fields...), c.want)
		}
	}
}

func TestAPasswordIsKnownByItsField(t *testing.T) {
	for order, want := range map[string]bool{"Go on; Salasana=walnut": true, "Go on; password hint=walnut": false} {
		task := taskOf(order)
		err := task.refusePasswords(pageOf("Welcome", formOf("Go", "Password hint", "*Salasana")))
		if (err != nil) != want || (len(task.Values) == 0) != want {
			t.Errorf("%q gives %v, and keeps %v", order, err, task.Values)
		}
	}
}

func TestWhichRowsMayBeNoRecords(t *testing.T) {
	for table, want := range map[string]string{
		"Tea,5.00;Cup,7.00;Pot,11.00":                                     "",
		"Tea,5.00;Cup,7.00;Pot,11.00;Subtotal,23.00;VAT,4.60;Total,27.60": "VAT",
		"Tea,5.00,A;Sold out,,;Pot,11.00,B":                               "Sold out",
		"No invoices found,":                                              "No invoices found",
		"Tea,5.00;Cup,":                                                   "",
	} {
		var rows [][]string
		for row := range strings.SplitSeq(table, ";") {
			rows = append(rows, strings.Split(row, ","))
		}
		got := ""
		for i, row := range rows {
			if mayBeNoRecord(rows, amounts.Totals(rows), i) {
				got += row[0]
			}
		}
		if got != want {
			t.Errorf("%q: it doubts %q, want %q", table, got, want)
		}
	}
}

func TestWhatClaimsMoreRows(t *testing.T) {
	for text, want := range map[string]string{
		"Showing 1-3 of 9": "3 of 9", "1–3 von 1.200": "3 von 1.200", "3 of 3": "", "13 of 20": "", "Page 1 of 3": "", "4.3 of 5": "",
	} {
		if got := claimOfMore(text, 3); got != want {
			t.Errorf("%q claims %q, want %q", text, got, want)
		}
	}
}

func TestWhichPartAFieldIs(t *testing.T) {
	parts := []inpage.RecordPart{
		{Marks: "Item", Names: true}, {Marks: "Net price"}, {Marks: "Gross price"}, {Marks: "Due date"}, {Marks: "Date"},
	}
	for name, want := range map[string]int{"item": 0, "name": 0, "gross price": 2, "due": 3, "date": 4, "price": -1, "amount": -1} {
		if got := partFor(name, parts); got != want {
			t.Errorf("%q is part %d, want %d", name, got, want)
		}
	}
}

func TestAnswersOfFormat1StillChooseTheWay(t *testing.T) {
	const address = "http://127.0.0.1:18750/"
	link := links("Teas", "Workshop")
	link[1].URL = address + "workshop.html"
	r := taskOf("Show the machines")
	r.remembered = stored.At("stored/testdata/format1").Remembered(address)
	for want, p := range map[string]*page{
		"Workshop": pageOf("Home", link),
		"Fleet":    pageOf("Workshop", items{{Role: "tab", Name: "Billing"}, {Role: "tab", Name: "Fleet"}}),
	} {
		if chosen := r.callersMove(p); chosen.control != p.called(want) {
			t.Errorf("it chose %v, want %s", chosen.control, want)
		}
	}
}
