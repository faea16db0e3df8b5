package describe_test

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// spell is what a label's pattern is matched against.
func spell(item snapshot.Item) string {
	return fmt.Sprintf("%s:%s|%s|%s", item.Role, cmp.Or(item.Name, item.Guess, item.Label, strings.Join(item.Hints, " ")),
		strings.Join(item.Row, " "), item.URL)
}

// TestLabelledDescriptions is explained in testdata/README.md.
func TestLabelledDescriptions(t *testing.T) {
	pages := map[string][]snapshot.Item{}
	for _, part := range []string{"tuning", "aside"} {
		t.Run(part, func(t *testing.T) {
			labels, err := os.ReadFile("testdata/" + part + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			found, meant, refusals := 0, 0, 0
			for line := range strings.Lines(string(labels)) {
				cells := strings.SplitN(strings.TrimSpace(line), " ; ", 4)
				if pages[cells[0]] == nil {
					pages[cells[0]] = storedPage(t, cells[0]).Items()
				}
				items, isMeant := pages[cells[0]], func(item snapshot.Item) bool { return regexp.MustCompile(cells[3]).MatchString(spell(item)) }
				if cells[3] == "NONE" {
					refusals++
				} else if meant++; !slices.ContainsFunc(items, isMeant) {
					t.Errorf("the page has no such item: %s", line)
				}
				switch winner := describe.Find(items, cells[2], describe.Purpose(cells[1])).Winner; {
				case winner != nil && !isMeant(*winner):
					t.Errorf("wrong pick %.120s for %s", spell(*winner), line)
				case winner != nil:
					found++
				case cells[3] != "NONE":
					t.Logf("refused: %s", line)
				}
			}
			if t.Logf("found %d of %d; %d more were to be refused", found, meant, refusals); found*100 < meant*45 {
				t.Error("fewer than 45% were found")
			}
		})
	}
}

// outcome is the winner's name, with the first cell of its record.
func outcome(items []snapshot.Item, words string, purpose describe.Purpose) string {
	winner := cmp.Or(describe.Find(items, words, purpose).Winner, &snapshot.Item{})
	return strings.Join(append([]string{winner.Name + winner.Guess}, winner.Row[:min(1, len(winner.Row))]...), "/")
}

func controls(role, names string) (items []snapshot.Item) {
	for name := range strings.SplitSeq(names, ";") {
		items = append(items, snapshot.Item{Role: role, Name: name, Usable: true})
	}
	return items
}

func TestWhatActsWinsOnlyByItsWholeName(t *testing.T) {
	for _, c := range []struct{ words, names, want string }{
		{"instance", "Terminate instance", ""}, {"speichern", "Nicht speichern", ""}, {"保存", "保存しない", ""}, {"close", "Close account", ""},
		{"save", "Save and publish", ""}, {"save", "Save (draft)", ""}, {"updates", "Update", ""}, {"remove", "Delete", ""},
		{"order place", "Place order", ""}, {"important first", "Important", ""}, {"last page", "Page", ""}, {"close tab", "Close", ""},
		{"CAFE", "Café;Tea", "Café"}, {"strasse", "Straße", "Straße"}, {"はは", "ばば", ""}, {"time zone", "Timezone", "Timezone"},
		{"don't save", "Don’t save;Save", "Don’t save"}, {"save button", "Save;Save all", "Save"}, {"保存", "保存;取消", "保存"},

		// Marks are known by their form.
		{"issues", "New issue;Issues 45;Issue templates", "Issues 45"}, {"inbox", "Inbox (1,204)", "Inbox (1,204)"},
		{"branches", "3 Branches", "3 Branches"}, {"issue 4", "Issue 45", ""}, {"page", "Page 1;Page 2", ""}, {"page", "Page 2;Page", "Page"},
		{"save", "Save Ctrl+S;Save All", "Save Ctrl+S"}, {"sichern", "Sichern (Strg+S)", "Sichern (Strg+S)"}, {"copy", "Copy ⌘C", "Copy ⌘C"},
		{"save as", "Save As… ⇧⌘S;Save", "Save As… ⇧⌘S"}, {"new", "+ New", "+ New"}, {"next", "Next →", "Next →"},
		{"terms", "Terms *", "Terms *"},
		{"zoom +", "Zoom −", ""}, {"+1", "+1;-1", "+1"}, {"+1", "-1", ""}, {"…", "…;More", "…"},

		// These are matched whole.
		{"pay $1", "Pay $1,000", ""}, {"pay $50", "Pay €50", ""}, {"pay 50", "Pay €50", ""}, {"pay", "Pay € 50", ""},
		{"version 1", "Version 1.2", ""},
		{"plan", "Plan A", ""}, {"c", "C++;C#", ""}, {"env", ".env", ""}, {"march 2026", "3 March 2026", ""}, {"10", "10:30", ""},
		{"report.pdf", "re-port.pdf", ""}, {"invoice", "Invoice 2041", ""}, {"report", "2026 Report", ""},

		// The caller hedges, or leaves the end open.
		{"save|update|apply", "Apply;Update", "Update"}, {"save|apply", "Save;Save;Apply", ""},
		{"export*", "Export as CSV;Import", "Export as CSV"},
		{"export*", "Export as CSV;Export", "Export"}, {"export*", "Export as CSV;Export as PDF", ""}, {"export*", "Cancel export", ""},
		{"on|off", "Off;On|Off", "On|Off"}, {`a\|b`, "a;b", ""}, {`export\*`, "Export all", ""}, {"a | b", "a;b", ""},
		{"Ask the owner of this reposi…", "Ask the owner of this repository", "Ask the owner of this repository"}, {"Save…", "Save all", ""},

		// The vocabulary adds whole names.
		{"log in", "Sign in help;Sign In", "Sign In"}, {"log in", "Sign in;Log in", "Log in"}, {"log in", "Sign out", ""},
		{"save", "Save changes", "Save changes"}, {"delete file", "Delete this file", "Delete this file"}, {"close", "×", "×"},
		{"close", "×;Close account", ""}, {"edit", "✎", "✎"},
	} {
		if got := outcome(controls("button", c.names), c.words, describe.Click); got != c.want {
			t.Errorf("%q among %s: got %q, want %q", c.words, c.names, got, c.want)
		}
	}
}

func TestTheVocabularyIsThatOfThePagesLanguage(t *testing.T) {
	for language, want := range map[string]string{"de-CH": "Anmelden", "en": "", "fi": ""} {
		items := []snapshot.Item{{Role: "button", Name: "Anmelden", Usable: true, Language: language}}
		if got := outcome(items, "einloggen", describe.Click); got != want {
			t.Errorf("%s: got %q, want %q", language, got, want)
		}
	}
}

func TestWordsOfARecordAreAPhraseInOneCell(t *testing.T) {
	for _, c := range []struct{ words, rows, want string }{
		{"delete invoice 3", "Invoice 10|3 March;Invoice 11|4 March", ""}, {"delete 3", "Invoice 10|3 March;Invoice 11|4 March", ""},
		{"delete ada stone", "Ada Smith|manager: Bob Stone;Cy|Di", ""}, {"delete stone ada", "Ada Stone;Bob", ""},
		{"delete ada@example.com", "ada.stone@example.com;x.ada@example.com", ""}, {"delete report", "report.pdf;notes", ""},
		{"delete shop", "shop-old;notes", ""}, {"delete 1", "1 000;2", ""}, {"ada delete", "Ada;Bob", ""},
		{"delete 17", "Order 17;Order 170", "Order 17"}, {"delete amlodipine", "Amlodipine 5 mg;Aspirin", "Amlodipine 5 mg"},
		{"delete dune", "Dune Messiah;Dune", "Dune"}, {"delete bob", "Ada|Bob;Bob Stone|Cy", ""}, {"delete 田中", "田中の表;山田", "田中の表"},
		{"delete ada | open", "Ada|paid;Ada|open;Bob|open", "Ada"}, {"delete* bob", "Ada;Bob", "Bob"}, {"remove|delete bob", "Ada;Bob", "Bob"},
		{"delete|remove bob", "Ada", ""}, {"delete|remove bob", "Bob", "Bob"},
		{"delete 京都", "東京都;大阪", ""}, {"delete 张伟", "张伟东;李", ""}, {"delete bar", "Bär;Wolf", ""}, {"delete muller", "Müller;Muller", "Muller"},
		{"second delete", "Ada;Bob", "Bob"}, {"last delete", "Ada;Bob", "Bob"}, {"delete second", "Ada;Bob", ""}, {"third delete", "Ada;Bob", ""},
	} {
		var items []snapshot.Item
		for row := range strings.SplitSeq(c.rows, ";") {
			cells := strings.Split(row, "|")
			items = append(items, snapshot.Item{Role: "row", Name: strings.Join(cells, " | "), Cells: cells, Usable: true},
				snapshot.Item{Role: "button", Name: "Delete", Row: cells, InRecord: true, Usable: true})
		}
		if got := strings.TrimPrefix(outcome(items, c.words, describe.Click), "Delete/"); got != c.want {
			t.Errorf("%q among %s: got %q, want %q", c.words, c.rows, got, c.want)
		}
	}
}

func TestAFieldIsFoundByAPartOfItsLabelIfNoOtherFits(t *testing.T) {
	for _, c := range []struct{ words, names, want string }{
		{"email", "Username or email address *;Password", "Username or email address *"}, {"name", "First name;Last name", ""},
		{"name", "Company name;Name", "Name"}, {"first name", "Last name;Company name", ""},
		{"title", "Title (optional);Job title", "Title (optional)"},
		{"tag", "Tags", "Tags"}, {"title", "Search by title", ""}, {"search", "Search by title", "Search by title"}, {"name", "Surname", ""},
		{"zip|city", "Town or city", "Town or city"},
	} {
		if got := outcome(controls("textbox", c.names), c.words, describe.Field); got != c.want {
			t.Errorf("%q among %s: got %q, want %q", c.words, c.names, got, c.want)
		}
	}
	lone := []snapshot.Item{{Role: "textbox", Name: "Hae otsikko tai tekijä", Hints: []string{"Hae otsikko tai tekijä"}, Usable: true}}
	if got := outcome(lone, "otsikko", describe.Field) + outcome(controls("textbox", "Search posts"), "search", describe.Click); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestTextIsNotClickedInPlaceOfAControl(t *testing.T) {
	items := []snapshot.Item{{Role: "heading", Name: "Sign in"}}
	if outcome(items, "sign in", describe.Click) != "" || outcome(items, "sign in", describe.Point) != "Sign in" {
		t.Error("a heading can be pointed at, but not clicked")
	}
}
