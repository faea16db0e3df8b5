package flow

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/files"
)

// MaxRows is the most rows that --each takes.
const MaxRows = 100_000

// Row is the values of one run, with the line of the file that they came from.
type Row struct {
	Line   int
	Values Values
	// cells are all that the line has, also those that name no parameter.
	cells []string
}

// Sheet is a file of rows. Notes say what was passed over or read in a special way.
type Sheet struct {
	Rows  []Row
	Notes []string

	header    []string
	columns   map[string]int
	separator rune
}

// Reading says how to take what a file leaves open.
type Reading struct {
	// AllRows takes a row as data even if it looks like a total or units.
	AllRows bool
	// Decimal is comma, point or keep, or "" to tell from the file.
	Decimal string
}

// ReadSheet returns the rows that are data, each with the given values for the parameters that have no column.
func ReadSheet(data []byte, params []Param, given Values, how Reading) (*Sheet, error) {
	sheet, err := parseSheet(data, params, given)
	if err != nil {
		return sheet, err
	}
	if !how.AllRows {
		if err := sheet.dropNonData(); err != nil {
			return sheet, err
		}
	}
	if err := sheet.readNumbers(params, how.Decimal); err != nil {
		return sheet, err
	}
	if len(sheet.Rows) == 0 {
		return sheet, errors.New("it has a header but no rows")
	}
	return sheet, nil
}

// parseSheet reads CSV as spreadsheets save it. The header is the first row that names every required parameter,
// which also settles the separator; columns that name no parameter are passed over.
func parseSheet(data []byte, params []Param, given Values) (*Sheet, error) {
	text := files.Text(data)
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\ufffd") {
		return nil, errors.New("it is not UTF-8 text; save it as CSV UTF-8")
	}
	for _, separator := range []rune{';', '\t', ',', '|'} {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		for range 20 {
			header, err := reader.Read()
			if _, malformed := errors.AsType[*csv.ParseError](err); err != nil && !malformed {
				break
			}
			columns, err := columnsOf(header, params)
			if err != nil {
				return nil, err
			}
			var wanted []string
			for _, param := range params {
				_, isGiven := given[param.Name]
				if _, found := columns[param.Name]; !found && !isGiven && !param.Optional {
					wanted = append(wanted, param.Name)
				}
			}
			// A header of one column shows no separator, so assume a comma: that is what a spreadsheet has quoted its cells for.
			fitsSeparator := len(header) > 1 || separator == ','
			if len(columns) > 0 && len(wanted) == 0 && fitsSeparator {
				rows, err := readRows(reader, len(header), columns, given)
				return &Sheet{Rows: rows, header: header, columns: columns, separator: separator}, err
			}
		}
	}
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = param.Name
	}
	return nil, fmt.Errorf("no header row names the flow's parameters (%s)", strings.Join(names, ", "))
}

func columnsOf(header []string, params []Param) (map[string]int, error) {
	loose := strings.NewReplacer(" ", "", "\u00a0", "", "_", "", "-", "")
	columns := map[string]int{}
	for i, cell := range header {
		for _, param := range params {
			if !strings.EqualFold(loose.Replace(strings.TrimSpace(cell)), loose.Replace(param.Name)) {
				continue
			}
			if _, twice := columns[param.Name]; twice {
				return nil, fmt.Errorf("two columns are named %s", param.Name)
			}
			columns[param.Name] = i
		}
	}
	return columns, nil
}

func readRows(reader *csv.Reader, width int, columns map[string]int, given Values) (rows []Row, err error) {
	blank := func(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		switch {
		case blank(cells):
			continue
		case len(cells) > width && !blank(cells[width:]):
			return nil, fmt.Errorf("line %d has more cells than the header; quote a value that holds %q", line, reader.Comma)
		case len(rows) == MaxRows:
			return nil, fmt.Errorf("it has more than %d rows", MaxRows)
		}
		row := Row{Line: line, Values: Values{}, cells: make([]string, width)}
		for i, cell := range cells[:min(width, len(cells))] {
			row.cells[i] = strings.TrimSpace(cell)
		}
		maps.Copy(row.Values, given)
		for name, column := range columns {
			if column >= len(cells) {
				return nil, fmt.Errorf("line %d has no cell for %s", line, name)
			}
			row.Values[name] = row.cells[column]
		}
		rows = append(rows, row)
	}
}
