package extract

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// Tidy gives each column a unique name, and redacts secrets before CSV or JSON escaping could keep them from being recognised.
func (t Table) Tidy(redactor *secret.Redactor) {
	seen := map[string]bool{}
	for i, name := range t.Columns {
		for name = redactor.Redact(name); name == "" || seen[name]; {
			name = fmt.Sprintf("%s%d", cmp.Or(name, "column"), i+1)
		}
		t.Columns[i], seen[name] = name, true
	}
	for _, row := range t.Rows {
		for i, cell := range row {
			row[i] = redactor.Redact(cell)
		}
	}
}

// Records returns each row as a JSON object.
func (t Table) Records() []json.RawMessage {
	records := make([]json.RawMessage, len(t.Rows))
	for i, row := range t.Rows {
		record := t.record(row)
		if i < len(t.Refs) && len(t.Refs[i]) > 0 && len(row) > 0 && !slices.Contains(t.Columns, "refs") {
			record = fmt.Sprintf(`%s,"refs":%s}`, strings.TrimSuffix(record, "}"), output.Marshal(t.Refs[i]))
		}
		records[i] = json.RawMessage(record)
	}
	return records
}

// Spell returns as many whole rows as fit in limit characters, if that is above 0, as CSV or JSON.
func (t Table) Spell(asCSV bool, limit int) (text string, rows int, whole bool) {
	spelled := t.spell(asCSV)
	whole = limit == 0 || spelled.cut(limit)
	return spelled.String(), len(spelled.rows), whole
}

// record keeps the columns in their order, which a map would not.
func (t Table) record(row []string) string {
	members := make([]string, min(len(row), len(t.Columns)))
	for i := range members {
		members[i] = fmt.Sprintf("%s:%s", output.Marshal(t.Columns[i]), output.Marshal(row[i]))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// spelledRows are rows as CSV or JSON, and what goes around and between them.
type spelledRows struct {
	before, between, after string
	rows                   []string
}

func (s spelledRows) String() string { return s.before + strings.Join(s.rows, s.between) + s.after }

// cut drops the rows, after the first, that do not fit in limit characters. It reports whether all of it fitted.
func (s *spelledRows) cut(limit int) (whole bool) {
	size := utf8.RuneCountInString(s.before+s.after) - len(s.between)
	for i, row := range s.rows {
		if size += len(s.between) + utf8.RuneCountInString(row); size > limit {
			s.rows = s.rows[:max(1, i)]
			return false
		}
	}
	return true
}

func (t Table) spell(asCSV bool) spelledRows {
	spelled, spellRow := spelledRows{before: "[", between: ",\n", after: "]"}, t.record
	if asCSV {
		var line strings.Builder
		writer := csv.NewWriter(&line)
		spellRow = func(row []string) string {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = inertCell(cell)
			}
			line.Reset()
			_ = writer.WriteAll([][]string{cells})
			return strings.TrimSuffix(line.String(), "\n")
		}
		spelled = spelledRows{before: spellRow(t.Columns), between: "\n"}
		if len(t.Rows) > 0 {
			spelled.before += "\n"
		}
	}
	for _, row := range t.Rows {
		spelled.rows = append(spelled.rows, spellRow(row))
	}
	return spelled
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
