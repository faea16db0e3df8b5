// Package tally gives the columns of a list their types, and counts, sums and compares them, as a task's --result asks.
package tally

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/page/amounts"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
)

// Field is one part of --result: a field with its type, or a summary of a field. A count has no name.
type Field struct{ Name, Kind, Summary string }

// Row is a record, by the names of its fields. A blank cell is nil.
type Row = map[string]any

// Parse reads the parts of --result.
func Parse(parts []string) (all []Field, err error) {
	pattern := regexp.MustCompile(`^(?:(min|max|sum|avg)\()?([\pL\pN _-]+?)(?::(text|number|date|url))?(\))?$`)
	for _, part := range parts {
		match := pattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(part)))
		if match == nil || (match[1] == "") != (match[4] == "") || !canSummarise(match[1], match[3]) {
			return nil, fmt.Errorf("write %q of --result as NAME, NAME:text|number|date|url, count, or min, max, sum or avg(NAME)",
				shorten.To(part, 40))
		}
		one := Field{Name: match[2], Kind: match[3], Summary: match[1]}
		switch {
		case one == Field{Name: "count"}:
			one = Field{Summary: "count"}
		case one.Kind == "" && (one.Name == "url" || one.Name == "link"):
			one.Kind = "url"
		case one.Kind == "" && one.Summary != "":
			one.Kind = "number"
		}
		all = append(all, one)
	}
	// A field has one type, whichever part gives it.
	for i := range all {
		for _, other := range all {
			if other.Name == all[i].Name {
				all[i].Kind = cmp.Or(all[i].Kind, other.Kind)
			}
		}
	}
	return all, nil
}

func canSummarise(summary, kind string) bool {
	isDateExtreme := kind == "date" && (summary == "min" || summary == "max")
	return summary == "" || kind == "" || kind == "number" || isDateExtreme
}

// Unreadable is a cell that does not have its field's type.
type Unreadable struct {
	Field, Cell string
	*amounts.Unreadable
}

func (u *Unreadable) Error() string { return fmt.Sprintf("the %s of %v", u.Field, u.Unreadable) }

// Typed reads each field from its column of some rows.
func Typed(rows [][]string, fields []Field, columns map[string]int) ([]Row, *Unreadable) {
	typed := make([]Row, len(rows))
	for i := range typed {
		typed[i] = Row{}
	}
	for _, field := range fields {
		if field.Name == "" {
			continue
		}
		cells := make([]string, len(rows))
		for i, row := range rows {
			if column := columns[field.Name]; column < len(row) {
				cells[i] = row[column]
			}
		}
		values, bad := field.read(cells)
		if bad != nil {
			return nil, &Unreadable{field.Name, cells[bad.Row], bad}
		}
		for i, value := range values {
			typed[i][field.Name] = value
		}
	}
	return typed, nil
}

func (f Field) read(cells []string) ([]any, *amounts.Unreadable) {
	values := make([]any, len(cells))
	if f.Kind == "number" {
		numbers, err := amounts.Column(cells)
		for i, number := range numbers {
			if !math.IsNaN(number) {
				values[i] = number
			}
		}
		bad, _ := errors.AsType[*amounts.Unreadable](err)
		return values, bad
	}
	for i, cell := range cells {
		var err error
		switch {
		case cell == "":
		case f.Kind == "date":
			values[i], err = dateOf(cell)
		default:
			values[i] = cell
		}
		if err != nil {
			return nil, &amounts.Unreadable{Row: i, Why: "is no date, or can be read in two ways"}
		}
	}
	return values, nil
}

func dateOf(cell string) (string, error) {
	day := cell[:min(len(cell), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, day); err == nil {
		return day, nil
	}
	return spelling.Date(cell)
}

// Summaries computes the count, sum, avg, min and max that the fields ask for. A min or max is the whole row.
func Summaries(all []Row, fields []Field) map[string]any {
	summaries := map[string]any{}
	for _, field := range fields {
		rows := slices.DeleteFunc(slices.Clone(all), func(row Row) bool { return row[field.Name] == nil })
		switch key := fmt.Sprintf("%s(%s)", field.Summary, field.Name); {
		case field.Summary == "":
		case field.Summary == "count":
			summaries["count"] = len(all)
		case len(rows) == 0:
			summaries[key] = nil
		default:
			summaries[key] = field.summarise(rows)
		}
	}
	return summaries
}

func (f Field) summarise(rows []Row) any {
	compare := func(a, b Row) int {
		if number, isNumber := a[f.Name].(float64); isNumber {
			return cmp.Compare(number, b[f.Name].(float64))
		}
		return cmp.Compare(a[f.Name].(string), b[f.Name].(string))
	}
	sum := 0.0
	for _, row := range rows {
		number, _ := row[f.Name].(float64)
		sum += number
	}
	switch f.Summary {
	case "min":
		return slices.MinFunc(rows, compare)
	case "max":
		return slices.MaxFunc(rows, compare)
	case "avg":
		sum /= float64(len(rows))
	}
	return math.Round(sum*1e6) / 1e6
}
