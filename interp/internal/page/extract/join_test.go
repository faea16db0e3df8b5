package extract

import (
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

// rowsAt lays out texts, separated by commas, 20 pixels apart.
func rowsAt(top float64, texts string) (rows []row) {
	for text := range strings.SplitSeq(texts, ",") {
		rows = append(rows, newRow([]string{text}, inpage.RowPlace{Top: top, Bottom: top + 20}))
		top += 20
	}
	rows[0].firstOnScreen = true
	countRuns(rows)
	return rows
}

func spellRows(rows []row) string {
	var texts []string
	for _, r := range rows {
		texts = append(texts, r.text)
	}
	return strings.Join(texts, ",")
}

func TestJoin(t *testing.T) {
	for _, test := range []struct {
		name, all    string
		top          float64
		screen, want string
	}{
		{"overlap", "a,b,c", 20, "b,c,d", "a,b,c,d"},
		{"no overlap", "a,b", 40, "b,c", "a,b,b,c"},
		{"pairs shifted up", "a,a,b,b,c,c", 40, "b,c,c,d,d", "a,a,b,b,c,c,d,d"},
		{"pairs shifted down", "a,a,b,b,c", 60, "b,b,c,c,d", "a,a,b,b,c,c,d"},
		{"a pattern", "a,b,a,b,a,b", 80, "a,b,a,b", "a,b,a,b,a,b,a,b"},
		{"added above", "b,c,d", 0, "a,b,c,d", "a,b,c,d"},
		{"times change", "a 1,b 1,c 1", 20, "b 2,c 2,d 2", "a 1,b 2,c 2,d 2"},
		{"placeholders load", "a,…,…,…", 40, "c,d,e", "a,…,c,d,e"},
		{"a last row gives way", "a,b,wait", 40, "c,d", "a,b,c,d"},
		{"rows out of view are emptied", "a,b,c", 0, ",,c,d", "a,b,c,d"},
		{"a pinned row", "top,a,b,c,d", 40, "top,c,d,e", "top,a,b,c,d,e"},
		{"replaced", "a,b,c", 0, "x,y,z", ""},
	} {
		p := newPlaceholders()
		joined, fits := join(rowsAt(0, test.all), rowsAt(test.top, test.screen), &p)
		if got := spellRows(joined); fits != (test.want != "") || fits && got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, fits, test.want)
		}
	}
}

func TestJoinTellsEqualRowsApartByTheirElements(t *testing.T) {
	for _, test := range []struct {
		name        string
		first, want int
	}{{"kept elements, whose places have shifted", 4, 8}, {"a pool that has grown", 1, 7}} {
		p := newPlaceholders()
		all, screen := rowsAt(0, "a,a,a,a"), rowsAt(40, "a,a,a,a,a")
		p.trust(all)
		for i := range screen {
			all[min(i, 3)].Element, screen[i].Element = min(i, 3)+1, test.first+i
		}
		if joined, _ := join(all, screen, &p); len(joined) != test.want {
			t.Errorf("%s: got %d rows, want %d", test.name, len(joined), test.want)
		}
	}
}

func TestAPlaceholderIsKnownOnceItHasLoaded(t *testing.T) {
	p := newPlaceholders()
	join(rowsAt(0, "a,待って,待って"), rowsAt(0, "a,b,c"), &p)
	if got := spellRows(p.without(rowsAt(0, "d,d,待って"))); got != "d,d" {
		t.Errorf("got %q", got)
	}
}

func TestRecur(t *testing.T) {
	for _, test := range []struct {
		old, now string
		want     bool
	}{
		{"Row 0 3 s ago,Row 1 4 s ago", "Row 0 6 s ago,Row 1 7 s ago,Row 2 8 s ago", true},
		{"eben Ada schrieb,eben Bo schrieb", "vor 1 Min Ada schrieb,vor 1 Min Bo schrieb,eben Cy schrieb", true},
		{"a,a", "a,a,a", true},
		{"Row 0,Row 1", "Row 2,Row 3,Row 4", false},
		{"Row 0", "Row 1,Row 2", false},
		{"1. Apple,2. Pear", "1. Plum,2. Fig,3. Lime", false},
	} {
		if got := mostRecur(rowsAt(0, test.old), rowsAt(0, test.now)); got != test.want {
			t.Errorf("%q in %q: got %v", test.old, test.now, got)
		}
	}
}
