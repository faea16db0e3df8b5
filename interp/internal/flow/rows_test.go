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
		rows, err := ParseRows([]byte(text), params, nil)
		var values []map[string]string
		for _, row := range rows {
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
		if _, err := ParseRows([]byte(text), params, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
