package flow

import (
	"fmt"
	"strings"
	"testing"
)

func TestRowsAsSpreadsheetsSaveThem(t *testing.T) {
	params := []Param{{Name: "item"}, {Name: "unit_price"}}
	const want = "[map[item:Tea, green unit_price:3] map[item:Zoë unit_price:4]]"
	for name, text := range map[string]string{
		"clean":      "item,unit_price\n\"Tea, green\",3\nZoë,4\n",
		"windows":    "\ufeffitem,unit_price\r\n\"Tea, green\",3\r\n\r\n,\r\nZoë,4",
		"semicolons": "sep=;\nPrices;;\n Unit Price ;Note;ITEM\n3;;Tea, green\n;;\n4;x;Zoë\n",
		"tabs":       "item\tunit_price\t\nTea, green\t3\t\nZoë\t4\t\n",
	} {
		sheet, err := ReadSheet([]byte(text), params, nil, Reading{})
		var values []map[string]string
		for _, row := range sheet.Rows {
			values = append(values, row.Values)
		}
		if fmt.Sprint(values) != want {
			t.Errorf("%s: got %v, %v", name, values, err)
		}
	}
	for text, want := range map[string]string{
		"name,price\na,1": "no header row", "item,unit_price\nZo\xeb,1": "UTF-8", "item,unit_price\na,1,5": "line 2 has more",
		"item,unit_price\na": "no cell for unit_price", "item,Item,unit_price\n": "two columns", "item,unit_price\n": "no rows",
	} {
		if _, err := ReadSheet([]byte(text), params, nil, Reading{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// outcome spells the rows that a file gives, with its notes, or else its error.
func outcome(text string, price Type, how Reading) string {
	sheet, err := ReadSheet([]byte(text), []Param{{Name: "item"}, {Name: "price", Type: price}}, nil, how)
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, row := range sheet.Rows {
		rows = append(rows, row.Values["item"]+"="+row.Values["price"])
	}
	return fmt.Sprint(rows, sheet.Notes)
}

func TestTotalsAndUnitsAreNeverData(t *testing.T) {
	for rows, want := range map[string]string{
		"a,1\nb,2\nTotal,3":                         "[a=1 b=2] [Line 4 is a total",
		"a,1\nSubtotal,1\nb,2\nGrand total:,3":      "[a=1 b=2] [Line 3 is a total",
		"a,$1.50\nb,$2\nSumme (2 Posten),$3.50":     "[a=$1.50 b=$2] [Line 4 is a total",
		"a,1\nb,2\nTOTAL,9":                         "line 4 looks like a total",
		"a,x\nTotal,":                               "line 3 looks like a total",
		"a,1\nb,2\n,3":                              "line 4 looks like a total",
		"a,1\nb,2\nc,3":                             "[a=1 b=2 c=3] []",
		"a,1\nb,1\nTotal eclipse,7\nSum of parts,4": "[a=1 b=1 Total eclipse=7 Sum of parts=4] []",
		",EUR\na,1":                                 "[a=1] [Line 2 is a row of units",
		"(text),[kg]\na,1":                          "[a=1] [Line 2 is a row of units",
		"name,EUR/kg\na,1":                          "line 2 looks like a row of units",
		",furlongs\na,1":                            "line 2 looks like a row of units",
		"a,unknown\nb,1":                            "[a=unknown b=1] []",
		"a,1\nItem,Price\nb,2":                      "[a=1 b=2] [Line 3 is the header again",
	} {
		if got := outcome("item,price\n"+rows, "", Reading{}); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", rows, got, want)
		}
	}
	if got := outcome("item,price\na,1\nTotal,1", "", Reading{AllRows: true}); got != "[a=1 Total=1] []" {
		t.Error(got)
	}
}

func TestNumbersAreNotMisread(t *testing.T) {
	for _, c := range []struct {
		rows          string
		price         Type
		decimal, want string
	}{
		{"a;1.300\nb;12,5", Number, "", "[a=1300 b=12.5]"},
		{"a;1.300\nb;12.5", Number, "", "[a=1.300 b=12.5]"},
		{"a;1.300\nb;12", Number, "", `line 2: "1.300" may be misread`},
		{"a;7\nb;12,5", "", "", `line 3: "12,5" may be misread`},
		{"a;1.300\nb;1 012,5", "", "comma", "[a=1300 b=1012.5]"},
		{"a;1.300\nb;12,5", "", "keep", "[a=1.300 b=12,5]"},
		{"a;1.300\nb;12,5", Text, "", "[a=1.300 b=12,5]"},
		{"a;12,5", "", "point", `line 2: "12,5" is not a number`},
		{"a;(1.300)\nb;12,5-\nc;(7)", Number, "", "[a=-1300 b=-12.5 c=-7]"},
		{"a;(1.300)\nb;12", Number, "", `line 2: "(1.300)" may be misread`},
		{"a;50.00\nb;(40.00)\nTotal;10.00", Number, "", "[a=50.00 b=-40.00] [Line 4 is a total"},
		{"a;(40)\nb;40-", "", "", "[a=(40) b=40-]"},
		{"a;1.5 kg\nb;2,5 kg", "", "comma", "[a=1.5 kg b=2,5 kg]"},
		{"a;007\nb;12.5", "", "", "[a=007 b=12.5]"},
		{"a;1.300\nb;12,5\nSumme;1.312,5", Number, "", "[a=1300 b=12.5] [Line 4 is a total"},
	} {
		if got := outcome("item;price\n"+c.rows, c.price, Reading{Decimal: c.decimal}); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
