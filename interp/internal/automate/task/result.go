package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/tally"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/page/amounts"
	"github.com/agentbrowser/agent-browser/interp/internal/page/extract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

const defaultPages = 10

// collect reads all pages of the list with extract, once it knows each field's column and the control that brings more rows.
func (r *run) collect(ctx context.Context, p *page) error {
	fields, _ := tally.Parse(r.Result)
	if r.Found != nil {
		return r.finishList(ctx, p, fields)
	}
	if p.address != r.Search.Start {
		return question(stored.AskStuck, "the browser has left the list's page; open that again").Quoting(r.Search.Start)
	}
	ctx = unrecorded(ctx)
	var list extract.Outline
	if err := r.inPage(ctx, func(ctx context.Context, env *contract.Env) (err error) {
		list, err = extract.OutlineOf(ctx, env)
		return err
	}); err != nil {
		return err
	}
	needed := slices.Clone(fields)
	for _, value := range r.filters() {
		needed = append(needed, tally.Field{Name: strings.ToLower(value.Name)})
	}
	places, flags, err := r.chooseParts(ctx, p, list, needed)
	if err != nil {
		return err
	}
	pager, err := r.choosePager(ctx, p, list)
	if err != nil {
		return err
	}
	// If this is cut off, the list is read from its start again.
	r.Search.Start, r.Search.Address = p.address, ""
	body, err := r.readPages(ctx, pager, flags)
	if r.Search.TriedToWrite != "" && !pager.isInformed() && pager.control != nil {
		return r.open(ctx, r.Search.Start)
	}
	last, observeErr := r.observe(ctx)
	if err = cmp.Or(err, observeErr); err != nil {
		return err
	}
	linksToNextNumber := func(c *control) bool { return c.Called() == strconv.Itoa(body.Pages+1) && c.Loads }
	more := body.More || (pager.control != nil && last.has(linksToNextNumber))
	stoppedBeforeGivenLimit := r.Pages == 0 || body.Pages < r.Pages
	wantsSummary := slices.ContainsFunc(fields, func(f tally.Field) bool { return f.Summary != "" })
	if more && stoppedBeforeGivenLimit && wantsSummary {
		r.Pages = 10 * cmp.Or(r.Pages, defaultPages) // the limit if the caller answers continue
		return question(stored.AskLimit, fmt.Sprintf("the list goes on after %d pages, so its summary is not known", body.Pages))
	}
	r.Search.Address, r.Found = last.address, &stored.Found{Pages: body.Pages, More: more, Cells: body.Rows, Places: places}
	return nil
}

// filters are the values that had no use on the way to the list. A row counts only if it has each, whole, in the column of its name.
func (r *run) filters() []stored.Value {
	return filter(r.Values, func(value stored.Value) bool {
		return !value.Spent && value.Secret == "" && !slices.Contains(r.login(), value)
	})
}

// chooseParts returns the column that each field will have, and the flags of extract that make it so.
func (r *run) chooseParts(ctx context.Context, p *page, list extract.Outline, fields []tally.Field) (map[string]int, []string, error) {
	var options []option
	for _, part := range list.Parts {
		label := fmt.Sprintf("%q (%s)", shorten.To(r.redact(part.Text), 40), shorten.To(strings.TrimSpace(part.Marks), 30))
		options = append(options, option{key: part.Path, label: label})
	}
	places, parts := map[string]int{}, list.Parts
	for _, field := range fields {
		q := question(stored.AskField, fmt.Sprintf("which part of a record is its %s?", field.Name)).About(field.Name).Quoting(p.String())
		switch places[field.Name] = partFor(field.Name, list.Parts); {
		case field.Kind == "url":
			places[field.Name], parts = len(parts), append(slices.Clip(parts), inpage.RecordPart{Selector: "a@href"})
		case field.Name == "" && !list.IsTable && len(fields) == 1:
			q.Subject, q.Text = r.Goal, "if these are the parts of a record that is to be counted, which is its name?"
			fallthrough
		case field.Name != "" && places[field.Name] < 0:
			chosen, err := r.choose(ctx, p, q, options)
			if places[field.Name] = slices.Index(options, chosen); err != nil {
				return nil, nil, err
			}
		}
	}
	var flags []string
	for i := 0; i < len(parts) && (!list.IsTable || len(parts) > len(list.Parts)); i++ {
		flags = append(flags, "--field", "part="+parts[i].Selector)
	}
	return places, flags, nil
}

// partFor returns the index of the one part whose header or class has a field's name, or -1. A record's title is its name.
func partFor(name string, parts []inpage.RecordPart) int {
	for _, fits := range []func(inpage.RecordPart) bool{
		func(part inpage.RecordPart) bool { return describe.Same(part.Marks, name) },
		func(part inpage.RecordPart) bool { return describe.ContainsWords(part.Marks, name) },
		func(part inpage.RecordPart) bool { return part.Names && (name == "name" || name == "title") },
	} {
		if count := len(filter(parts, fits)); count == 1 {
			return slices.IndexFunc(parts, fits)
		} else if count > 1 {
			break
		}
	}
	return -1
}

// maxCharges is how many rows, such as tax and shipping, may stand between a subtotal and the total.
const maxCharges = 3

// mayBeNoRecord is true of a row that may be a total, of one between the last two totals, and of one with only a first cell.
func mayBeNoRecord(rows [][]string, totals []amounts.Total, i int) bool {
	row := rows[i]
	if last := len(totals) - 1; last > 0 {
		if from, to := totals[last-1].Row, totals[last].Row; from < i && i < to && to-from <= maxCharges+1 {
			return true
		}
	}
	isOnlyRow := len(row) == 2 && len(rows) == 1
	isNote := (len(row) > 2 || isOnlyRow) && strings.Join(row[1:], "") == ""
	return isNote || slices.Contains(totals, amounts.Total{Row: i})
}

// finishList leaves out the rows that are no records, and gives each field its type.
func (r *run) finishList(ctx context.Context, p *page, fields []tally.Field) error {
	var rows [][]string
	totals, records := amounts.Totals(r.Found.Cells), 0
	for i, row := range r.Found.Cells {
		isRecord := !slices.Contains(totals, amounts.Total{Row: i, Sure: true}) && strings.Join(row, "") != ""
		if isRecord && mayBeNoRecord(r.Found.Cells, totals, i) {
			q := question(stored.AskForm, "this row may be a total or a note; is it a record?").About(digest(row))
			q.Quote = strings.Join(row, " | ")
			chosen, err := r.choose(ctx, p, q, []option{{key: "no", label: "no: leave out " + q.Quote}, {key: "yes", label: "yes: it counts"}})
			if isRecord = chosen.key == "yes"; err != nil {
				return err
			}
		}
		differs := func(value stored.Value) bool {
			column := r.Found.Places[strings.ToLower(value.Name)]
			return column >= len(row) || !describe.Same(row[column], value.Text)
		}
		if !isRecord {
			continue
		}
		if records++; !slices.ContainsFunc(r.filters(), differs) {
			rows = append(rows, row)
		}
	}
	if claim := claimOfMore(p.Text, records); claim != "" && !r.Found.More && !r.HasYes(stored.AskLimit, claim) {
		return question(stored.AskLimit, fmt.Sprintf("it has read %d rows, and the list may go on", records)).About(claim).Quoting(claim)
	}
	if filters := r.filters(); len(filters) > 0 && len(rows) == 0 {
		r.Found, r.Search.Address = nil, ""
		names := strings.Join(stored.NamesOf(filters), ", ")
		return question(stored.AskStuck, "no row has the whole value of "+names).About(filters[0].Name)
	}
	typed, unreadable := tally.Typed(rows, fields, r.Found.Places)
	if unreadable != nil {
		r.Found, r.Search.Address = nil, ""
		return question(stored.AskStuck, unreadable.Error()).Quoting(unreadable.Cell)
	}
	r.Found = &stored.Found{Rows: typed, Pages: r.Found.Pages, More: r.Found.More, Whole: true}
	return nil
}
