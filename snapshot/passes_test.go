package snapshot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type printing struct {
	name string
	top  *fakeFrame
	view View
	want string
}

func expectPrintings(t *testing.T, printings []printing) {
	for _, c := range printings {
		t.Run(c.name, func(t *testing.T) { expectLines(t, new(Refs).Print(capture(t, c.top, Scan{}), c.view), c.want) })
	}
}

func cell(words string) captured { return el("cell", "", text(words)) }

func row(cells ...captured) captured { return el("row", "", cells...) }

// table puts the rows under a header of these space-separated names.
func table(columns string, rows ...captured) captured {
	var headers []captured
	for name := range strings.FieldsSeq(columns) {
		headers = append(headers, el("columnheader", "", text(name)))
	}
	return el("table", "", row(headers...), div(rows...))
}

func TestPrune(t *testing.T) {
	expectPrintings(t, []printing{
		{"wrappers", page(div(div(el("paragraph", "", text("Hi")))), el("listitem", "", button(1, "Go"))), View{}, `
			- paragraph "Hi"
			- button "Go" [ref=e1]`},
		{"empty nodes", page(el("list", "", el("listitem", "")), el("canvas", "")), View{}, `- canvas`},
		{"echoes", page(el("group", "Login", text("Login"), text("Email"), input(1, "textbox", "Email"))), View{}, `
			- group "Login"
			  - textbox "Email" [ref=e1]`},
		{"a clickable's name", page(el("generic", "", text("Tea"), div(text("$4"))).with("key", 1).with("flags", clickable)), View{},
			`- generic "Tea $4" [ref=e1]`},
		{"a name leaves the controls in it", page(link(1, "Tea Buy", "/").with("children", []captured{text("Tea"), button(2, "Buy")})), View{}, `
			- link "Tea Buy" [ref=e1]
			  - button "Buy" [ref=e2]`},
	})
}

func TestNearTellsNamesakesApart(t *testing.T) {
	controls, box := View{Interactive: true, NoRefs: true}, func(key int) captured { return input(key, "checkbox", "") }
	long := strings.Repeat("Shared ", 8)
	twoEdits := func(first, second string) string {
		return fmt.Sprintf("- button \"Edit\" [near=%q]\n- button \"Edit\" [near=%q]", first, second)
	}
	expectPrintings(t, []printing{
		{"by their groups", page(div(text("Tea"), text("★"), button(1, "Edit")), div(text("Rice"), button(2, "Edit"))), controls,
			twoEdits("Tea", "Rice")},
		{"by the words before", page(text("Tea"), button(1, "Edit"), text("Rice"), button(2, "Edit")), controls, twoEdits("Tea", "Rice")},
		{"by the words after", page(button(1, "Edit"), text("Tea"), button(2, "Edit"), text("Rice")), controls, twoEdits("Tea", "Rice")},
		{"same start", page(div(text(long), text("Tea"), button(1, "Edit")), div(text(long), text("Rice"), button(2, "Edit"))), controls,
			twoEdits("Tea", "Rice")},
		{"by column", page(table("User Read Write", row(cell("Ann"), el("cell", "", box(1)), el("cell", "", box(2))))), controls, `
			- checkbox [near="Ann / Read"]
			- checkbox [near="Ann / Write"]`},
		{"not links to one place", page(text("Tea"), link(1, "Help", "/help"), text("Rice"), link(2, "Help", "/help")), controls, `
			- link "Help"
			- link "Help"`},
	})
}

func TestSpans(t *testing.T) {
	spanning := func(words string, columns, rows int) captured { return cell(words).with("span", []int{columns, rows}) }
	expectPrintings(t, []printing{
		{"a cell is repeated in its rows", page(table("A B C",
			row(spanning("x", 1, 2), cell("1"), spanning("y", 1, 3)), row(cell("2")), row(cell("3"), cell("4")))), View{}, `
			- table
			  - row "A | B | C"
			  - row "x | 1 | y"
			  - row "x | 2 | y"
			  - row "3 | 4 | y"`},
		{"a wide cell moves the columns after it", page(table("A B Read Write", row(spanning("Ann", 2, 2), cell("no"), cell("no")),
			row(el("cell", "", button(1, "Set")), el("cell", "", button(2, "Set"))))), View{Interactive: true}, `
			- button "Set" [near="Ann / Read", ref=e1]
			- button "Set" [near="Ann / Write", ref=e2]`},
	})
}

func TestGrep(t *testing.T) {
	grep := func(pattern string) View { return View{Grep: regexp.MustCompile(pattern)} }
	product := func(key int, name string) captured { return card(text(name), text("In stock"), button(key, "Buy")) }
	filler := strings.Repeat("filler\n", 150)
	expectPrintings(t, []printing{
		{"nothing", page(text("Tea")), grep("Rice"), ""},
		{"a row, under its heading and header", page(heading(1, 1, "Stock"), text("Intro"),
			table("Item Price", row(cell("Tea"), cell("4")), row(cell("Rice"), el("cell", "", button(2, "Ask"))))), grep("Rice"), `
			- heading "Stock" [level=1]
			- table
			  - row "Item | Price"
			  - row
			    - cell "Rice"
			    - button "Ask" [ref=e1]`},
		{"a card", page(product(1, "Tea"), product(2, "Rice")), grep("Rice"), `
			- text "Rice"
			- text "In stock"
			- button "Buy" [ref=e2]`},
		{"a label's value", page(text("Total"), text("$120"), text("Thanks")), grep("Total"), `
			- text "Total"
			- text "$120"`},
		{"through a link", page(text("Read the"), link(1, "terms", "/"), text(", then sign"), button(2, "Go")), grep("the terms, then"), `
			- text "Read the"
			- link "terms" [ref=e1]
			- text ", then sign"`},
		{"a value", page(input(1, "textbox", "Name").with("value", "Ann"), text("Other")), grep("Ann"), `- textbox "Name" [ref=e1]: Ann`},
		{"a line of a long text", page(text(filler + "the needle here\n" + filler)), grep("needle"), `- text "… the needle here …"`},
	})
}

func TestViews(t *testing.T) {
	items := series(3, func(n int) captured { return el("listitem", "", link(n, fmt.Sprint("Item ", n), "/")) })
	shop := page(el("main", "", heading(4, 1, "Shop"), text("Welcome"), el("list", "", items...)).with("key", 5))
	options := series(20, func(int) captured { return el("option", "Size") })
	expectPrintings(t, []printing{
		{"outline", shop, View{Outline: true}, `
			- main [controls=3, ref=e4]
			  - heading "Shop" [level=1, ref=e5]
			  - list [items=3, controls=3]`},
		{"depth", shop, View{Depth: 1}, `- main`},
		{"from", shop, View{Interactive: true, From: 3}, `- link "Item 3" [ref=e3]`},
		{"compact", page(el("main", "", text("Hi"), el("form", "Login", button(1, "Go")))), View{Compact: true}, `
			- text "Hi"
			- form "Login"
			  - button "Go" [ref=e1]`},
		{"a wall comes first", page(button(1, "Buy"), el("dialog", "Cookies", button(2, "OK")).with("flags", blocking)), View{}, `
			- dialog "Cookies" [blocking]
			  - button "OK" [ref=e2]
			- button "Buy" [ref=e1]`},
		{"a long list of options", page(options...), View{},
			strings.Repeat("- option \"Size\"\n", 12) + "- … 8 more options (--grep finds one)"},
	})
}

func TestFoldKeepsTheHeadingsAndSharesTheRestOut(t *testing.T) {
	chapter := func(key int, name string) []captured {
		links := series(20, func(n int) captured { return link(key+n, fmt.Sprint(name, n), "/") })
		return append([]captured{heading(key, 1, name)}, links...)
	}
	printed := new(Refs).Print(capture(t, page(slices.Concat(chapter(100, "A"), chapter(200, "B"))...), Scan{}), View{Limit: 280})
	expectLines(t, printed, `
		- heading "A" [level=1]
		- link "A1" [ref=e1]
		- link "A2" [ref=e2]
		- link "A3" [ref=e3]
		- … 17 more [ref=e4]
		- heading "B" [level=1]
		- link "B1" [ref=e21]
		- link "B2" [ref=e22]
		- link "B3" [ref=e23]
		- … 17 more [ref=e24]`)
	if !strings.HasPrefix(printed.Notice, "42 lines were fitted into 10") {
		t.Errorf("got the notice %q", printed.Notice)
	}
}
