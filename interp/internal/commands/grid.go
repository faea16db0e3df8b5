package commands

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
)

// grid is what `extract` has read, as the page script's Grid describes it.
type grid struct {
	Columns      []string
	Rows, Footer [][]string
	Pending      bool
	Unmatched    []int
}

// tidy gives each column a name of its own, and hides secrets before quoting can disguise them.
func (g grid) tidy(redactor *secret.Redactor) {
	seen := map[string]bool{}
	for i, name := range g.Columns {
		for name = redactor.Redact(name); name == "" || seen[name]; {
			name = fmt.Sprintf("%s%d", cmp.Or(name, "column"), i+1)
		}
		g.Columns[i], seen[name] = name, true
	}
	for _, row := range g.Rows {
		for i, cell := range row {
			row[i] = redactor.Redact(cell)
		}
	}
}

// result prints as many whole rows as fit in limit, if that is above 0.
func (g grid) result(asCSV bool, limit int) output.Result {
	records := make([]json.RawMessage, len(g.Rows))
	for i, row := range g.Rows {
		records[i] = json.RawMessage(g.record(row))
	}
	text := g.text(asCSV, len(g.Rows))
	result := output.Done(fields{"columns": g.Columns, "rows": records, "count": len(records)})
	if asCSV {
		result = result.With("csv", text+"\n")
	}
	if limit == 0 || utf8.RuneCountInString(text) <= limit {
		return result.Quote(text)
	}
	shown := max(1, sort.Search(min(len(g.Rows), limit), func(rows int) bool { return utf8.RuneCountInString(g.text(asCSV, rows+1)) > limit }))
	return result.Quote(g.text(asCSV, min(shown, len(g.Rows)))).Aside("⚠ only %d of %d rows fit the output limit; --output FILE takes them all", shown, len(g.Rows))
}

// record keeps the columns in their order, which a map would not.
func (g grid) record(row []string) string {
	members := make([]string, min(len(row), len(g.Columns)))
	for i := range members {
		members[i] = fmt.Sprintf("%s:%s", output.Marshal(g.Columns[i]), output.Marshal(row[i]))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// text spells the first rows as CSV or JSON.
func (g grid) text(asCSV bool, rows int) string {
	if !asCSV {
		lines := make([]string, rows)
		for i := range lines {
			lines[i] = g.record(g.Rows[i])
		}
		return "[" + strings.Join(lines, ",\n") + "]"
	}
	var text strings.Builder
	writer := csv.NewWriter(&text)
	for _, row := range append([][]string{g.Columns}, g.Rows[:rows]...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = inertCell(cell)
		}
		_ = writer.Write(cells)
	}
	writer.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}

var signedAmount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[+-](\p{Sc}?[\d.,]+([eE][+-]?\d+)?%?)?$`) })

// inertCell keeps a spreadsheet from running a cell as a formula. A signed amount, or a sign alone, is no formula.
func inertCell(cell string) string {
	trimmed := strings.TrimSpace(cell)
	if first, _ := utf8.DecodeRuneInString(trimmed); !strings.ContainsRune("=+-@＝＋－＠", first) || signedAmount().MatchString(trimmed) {
		return cell
	}
	return "'" + cell
}
