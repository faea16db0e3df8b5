package markdown

import (
	"strings"
	"testing"
)

func TestTables(t *testing.T) {
	expectConversions(t, false, []conversion{
		{"caption", "<table><caption>Stock</caption><tr><th>A<tr><td>1</table>", "Stock\n\n| A |\n| --- |\n| 1 |"},
		{"short header", "<table><tr><th>A<tr><td>1<td>2</table>", "| A |  |\n| --- | --- |\n| 1 | 2 |"},
		{"cell on one line", "<table><tr><td><p>a|b<p>wal|nut<td hidden>x</table>", "| a\\|b [secret] |\n| --- |"},
		{"roles", "<div role=grid><div role=row><p role=columnheader>A<p role=gridcell>B</div></div>", "| A | B |\n| --- | --- |"},
		{"text outside the cells", "<div role=table>Loose<div role=row><p role=cell>A</div></div>", "Loose\n\nA"},
		{"presentation", "<table role=presentation><tr><td>A<td>B</table>", "A\n\nB"},
		{"nested", "<table><tr><td>A<td><table><tr><td>B</table></table>", "A\n\n| B |\n| --- |"},
		{"empty", "<table><tr></table>", ""},
	})
}

func TestSpansKeepEachValueUnderItsHeader(t *testing.T) {
	long := strings.Repeat("é", 80)
	bodies := []conversion{
		{"colspan", "<tr><td colspan=2>x<td>1", "| x |  | 1 |"},
		{"rowspan first", "<tr><td rowspan=2>x<td>1<td>2<tr><td>3<td>4<tr><td>5<td>6<td>7", "| x | 1 | 2 |\n| x | 3 | 4 |\n| 5 | 6 | 7 |"},
		{"rowspan between", "<tr><td>1<td rowspan=2>x<td>2<tr><td>3<td>4", "| 1 | x | 2 |\n| 3 | x | 4 |"},
		{"rowspans last", "<tr><td>1<td rowspan=2>x<td rowspan=3>y<tr><td>2<tr><td>3<td>4", "| 1 | x | y |\n| 2 | x | y |\n| 3 | 4 | y |"},
		{"both", "<tr><td rowspan=2 colspan=2>x<td>1<tr><td>2", "| x |  | 1 |\n| x |  | 2 |"},
		{"over a hidden row", "<tr><td rowspan=2>x<td>1<tr hidden><td>2<tr><td>3<td>4", "| x | 1 |\n| 3 | 4 |"},
		{"past its group", "<tr><td rowspan=9>x<td>1<tr><td>2<tbody><tr><td>3<td>4", "| x | 1 |\n| x | 2 |\n| 3 | 4 |"},
		{"past a short row", "<tr><td>1<td>2<td rowspan=2>x<tr><td>3<tr><td>4<td>5<td>6", "| 1 | 2 | x |\n| 3 |  | x |\n| 4 | 5 | 6 |"},
		{"0 is all its group", "<tr><td rowspan=0>x<td>1<tr><td>2<tbody><tr><td>3<td>4", "| x | 1 |\n| x | 2 |\n| 3 | 4 |"},
		{"nonsense", "<tr><td colspan=0 rowspan=-1>1<td colspan=x rowspan=x>2<tr><td>3<td>4", "| 1 | 2 |\n| 3 | 4 |"},
		{"long text is cut when repeated", "<tr><td rowspan=2>" + long + "!<td>1<tr><td>2",
			"| " + long + "! | 1 |\n| " + long[len("é"):] + "… | 2 |"},
	}
	for i, c := range bodies {
		bodies[i].html = "<table><tr><th>A<th>B<th>C" + c.html + "</table>"
		bodies[i].want = "| A | B | C |\n| --- | --- | --- |\n" + c.want
	}
	expectConversions(t, false, bodies)
}

func TestAHugeColspanIsBoundedAndLosesNoCell(t *testing.T) {
	want := "| x |" + strings.Repeat("  |", maxColumns-1) + " y |\n|" + strings.Repeat(" --- |", maxColumns+1)
	expectConversions(t, false, []conversion{{"huge", "<table><tr><td colspan=999999999>x<td>y</table>", want}})
}
