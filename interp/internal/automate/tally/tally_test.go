package tally

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string][]Field{
		"Name, price:number":    {{Name: "name"}, {Name: "price", Kind: "number"}},
		"count,link":            {{Summary: "count"}, {Name: "link", Kind: "url"}},
		"größe,sum(größe)":      {{Name: "größe", Kind: "number"}, {Name: "größe", Kind: "number", Summary: "sum"}},
		"max(added:date),added": {{Name: "added", Kind: "date", Summary: "max"}, {Name: "added", Kind: "date"}},
		"median(price)":         nil,
		"sum(added:date)":       nil,
		"sum(price":             nil,
	} {
		got, err := Parse(strings.Split(text, ","))
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestSummaries(t *testing.T) {
	for _, c := range []struct{ result, cells, want string }{
		{"sum(x),count", "100.00;(40.00);10.00-", `{"count":3,"sum(x)":50}`},
		{"sum(x)", "1.300 €;40,50 €", `{"sum(x)":1340.5}`},
		{"avg(x),count", "1;;2", `{"avg(x)":1.5,"count":3}`},
		{"min(x),max(x)", "9;10;-1", `{"max(x)":{"x":10},"min(x)":{"x":-1}}`},
		{"max(x:date)", "2027-03-01 10:00;14 March 2027", `{"max(x)":{"x":"2027-03-14"}}`},
		{"sum(x)", "", `{"sum(x)":null}`},
		{"sum(x)", "$5;€7", "unreadable: €7"},
		{"sum(x)", "5;on request", "unreadable: on request"},
		{"min(x:date)", "2027-03-01;03/04/2027", "unreadable: 03/04/2027"},
	} {
		fields, _ := Parse(strings.Split(c.result, ","))
		var rows [][]string
		for cell := range strings.SplitSeq(c.cells, ";") {
			rows = append(rows, []string{"name", cell})
		}
		typed, unreadable := Typed(rows, fields, map[string]int{"x": 1})
		got, _ := json.Marshal(Summaries(typed, fields))
		if unreadable != nil {
			got = []byte("unreadable: " + unreadable.Cell)
		}
		if string(got) != c.want {
			t.Errorf("%s of %q is %s, want %s", c.result, c.cells, got, c.want)
		}
	}
}
