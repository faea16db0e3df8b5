package describe_test

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// printed is what the look prints as a control's name.
func printed(item *snapshot.Item) string {
	return cmp.Or(item.Name, item.Label, item.Guess)
}

// gist is the test's own idea of a name, so that it does not rest on the code that it tests: its letters, less any shortcut.
func gist(text string) string {
	return cmp.Or(notLetters.ReplaceAllString(shortcut.ReplaceAllString(strings.ToLower(text), ""), ""), strings.Trim(text, "[]"))
}

var (
	shortcut   = regexp.MustCompile(`\S*((ctrl|alt|shift)\+|⌘)\S+$|\((optional|required|.)\)$`)
	notLetters = regexp.MustCompile(`\PL+`)
)

// namesakes has, for a gist, the controls that a person could call by it: by a name that one shows, alone or with all of a cell of
// its record or of the title of its section.
func namesakes(items []snapshot.Item) map[string][]*snapshot.Item {
	called, gists := map[string][]*snapshot.Item{}, map[string]string{}
	gistOf := func(text string) string {
		if _, known := gists[text]; !known {
			gists[text] = gist(text)
		}
		return gists[text]
	}
	for i := range items {
		item := &items[i]
		for _, name := range slices.Concat([]string{item.Name, item.Label, item.Guess}, item.Hints, item.Cells) {
			for _, where := range slices.Concat([]string{""}, item.Row, item.Sections) {
				if name == "" || !item.Usable {
					continue
				}
				called[gistOf(name)+gistOf(where)] = append(called[gistOf(name)+gistOf(where)], item)
				if describe.IsField(item) {
					called[gistOf(where)+gistOf(name)] = append(called[gistOf(where)+gistOf(name)], item)
				}
			}
		}
	}
	return called
}

// afterRemoving also takes a name out of the records that had it. That is slow, so it only confirms a pick.
func afterRemoving(items []snapshot.Item, isGone func(*snapshot.Item) bool, name string) (rest []snapshot.Item) {
	rows := map[*string][]string{}
	for _, item := range items {
		if len(item.Row) > 0 {
			first := &item.Row[0]
			if rows[first] == nil {
				rows[first] = slices.DeleteFunc(slices.Clone(item.Row), func(cell string) bool { return cell == name })
			}
			item.Row = rows[first]
		}
		if !isGone(&item) {
			rest = append(rest, item)
		}
	}
	return rest
}

// TestEachControlIsFoundByItsNameAndNothingInItsPlace needs no labels, so it runs on any stored pages; see testdata/README.md.
func TestEachControlIsFoundByItsNameAndNothingInItsPlace(t *testing.T) {
	files, err := os.ReadDir(*pagesFolder)
	if err != nil || len(files) == 0 {
		t.Fatal("no pages: ", err)
	}
	var controls, alone, allowed int
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), pageSuffix)
		items := storedPage(t, name).Items()
		page, called, tried := describe.Read(items), namesakes(items), map[string]bool{}
		for i := range items {
			control, words := &items[i], printed(&items[i])
			if !control.Usable || control.Blocked || words == "" || tried[control.Role+words] {
				continue
			}
			tried[control.Role+words] = true
			controls++
			purpose := describe.Click
			if describe.IsField(control) {
				purpose = describe.Field
			}
			// The same place may also be reached by a link with other words.
			isSame := func(item *snapshot.Item) bool {
				return slices.ContainsFunc(called[gist(words)], func(one *snapshot.Item) bool { return one.Element == item.Element }) ||
					item.Usable && len(control.URL) > 1 && item.URL == control.URL
			}
			found := page.Find(words, purpose)
			if found.Winner != nil {
				alone++
				found.Tied = []snapshot.Item{*found.Winner}
			}
			if !slices.ContainsFunc(found.Tied, func(item snapshot.Item) bool { return isSame(&item) }) {
				t.Errorf("%s: %q does not find %.100s, but %d others", name, words, spell(*control), len(found.Tied))
			}
			without := page.Where(func(item *snapshot.Item) bool { return !isSame(item) }).Find(words, purpose)
			if without.Winner != nil {
				without = describe.Find(afterRemoving(items, isSame, words), words, purpose)
			}
			switch other := without.Winner; {
			case other == nil:
			case describe.IsAllowedStandIn(other, words, purpose):
				allowed++
				t.Logf("%s: without it, %q takes %.100s", name, words, spell(*other))
			default:
				t.Errorf("%s: without it, %q takes %.100s", name, words, spell(*other))
			}
		}
	}
	t.Logf("%d pages, %d names; %d find one control, and the rest its namesakes; %d have a stand-in", len(files), controls, alone, allowed)
}
