package look

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/view"
	"github.com/agentbrowser/agent-browser/interp/internal/page/extract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func extractCommands() cli.Table {
	return cli.Table{{
		Name: "extract", Command: &extractRows{}, Effects: cli.Effects(cli.Read),
		Summary: "Turn a table or repeated items into rows of JSON or CSV",
		Details: "The target is a table, a list, or a selector that matches each item; " +
			"without one, it is the page's main list. " +
			"In js, each row of one screen also has refs, by the names of its controls. " +
			"With --next, a table's footer is left out. " +
			"If --all or --next cannot get every row, it gives those that it has and exits 1.",
		Examples: []string{"extract", "extract table --csv", "extract li --field name=a --field link=a@href",
			"extract table --next text=Next --pages 3"},
	}}
}

const defaultPages, maxPages = 10, 1000

type extractRows struct {
	contract.Reading
	contract.Replayed
	contract.Shows
	Target locator.Target `arg:"" optional:""`
	Field  []string       `sep:"none" placeholder:"NAME=SELECTOR" help:"A column, from CSS within each item; end it with @attribute for an attribute (repeatable)"`
	Join   string         `placeholder:"TEXT" help:"Give all of a field's matches with this between them, not the first"`
	All    bool           `help:"Scroll a virtual list or endless feed to its end, or to 10,000 rows"`
	CSV    bool           `name:"csv" help:"Print CSV instead of JSON"`
	Next   locator.Target `placeholder:"TARGET" help:"What to click for the next page"`
	Pages  int            `placeholder:"N" help:"With --next: at most this many pages (default 10)"`
	Output string         `short:"o" placeholder:"FILE" help:"Write the rows here, however many, instead of printing them"`
}

func (c *extractRows) Validate() error {
	switch {
	case slices.ContainsFunc(c.Field, func(field string) bool { return strings.Index(field, "=") < 1 }):
		return errors.New("write a field as --field price=.price")
	case c.Pages != 0 && !c.Next.Given(), c.Pages < 0, c.Pages > maxPages:
		return fmt.Errorf("--pages goes with --next, and takes 1 to %d", maxPages)
	case c.All && c.Next.Given():
		return errors.New("give --all for a list that scrolls, or --next for one with pages")
	case c.Next.Given() && c.Next.Ref+c.Target.Ref > 0:
		return errors.New("refs do not outlast a page; give selectors with --next")
	}
	return nil
}

// wantsEveryRow reports whether it reads beyond what the page shows now.
func (c *extractRows) wantsEveryRow() bool { return c.All || c.Next.Given() }
func (c *extractRows) pages() int {
	if !c.Next.Given() {
		return 1
	}
	return cmp.Or(c.Pages, defaultPages)
}

func (c *extractRows) Waits(settings *config.Settings) time.Duration {
	switch {
	case c.All:
		return extract.ScrollTimeout + extract.BatchTimeout(settings)
	case c.Next.Given():
		return extract.BatchTimeout(settings) * time.Duration(c.pages())
	}
	return settings.Timeout
}

var _ contract.Effectful = (*extractRows)(nil)

func (c *extractRows) MoreEffects() []cli.Effect {
	return append(cli.EffectIf(c.wantsEveryRow(), cli.Interact), cli.EffectIf(c.Output != "", cli.File)...)
}

var _ contract.Composite = (*extractRows)(nil)

// AlsoDoes implements contract.Composite.
func (c *extractRows) AlsoDoes() []string {
	switch {
	case c.Next.Given():
		return []string{"click"}
	case c.All:
		return []string{"scroll"}
	}
	return nil
}

func (c *extractRows) Run(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	var path string
	if c.Output != "" {
		if path, err = env.Files().Path(c.Output); err != nil {
			return result, err
		}
	}
	reader := extract.Reader{Env: env, Target: c.Target, Join: c.Join}
	if !c.Target.Given() {
		if reader.Target, err = extract.MainList(ctx, env); err != nil {
			return result, err
		}
	}
	for _, field := range c.Field {
		name, selector, _ := strings.Cut(field, "=")
		reader.Fields = append(reader.Fields, extract.Field{Name: name, Selector: selector})
	}
	found, err := c.collect(ctx, reader)
	if found.Pages == 0 {
		return result, err
	}
	body := len(found.Rows)
	if !c.Next.Given() {
		found.Rows, found.Footer = append(found.Rows, found.Footer...), nil
	}
	found.Tidy(env.Redactor)

	// The rows that were read are given even if the rest could not be.
	result, writeErr := c.deliver(env, found.Table, path)
	if writeErr != nil {
		return result, writeErr
	}
	result = c.withFieldWarnings(result, found.Table).With(pagesField{found.Pages}).
		With(extract.Body{Rows: found.Rows[:body], Pages: found.Pages, More: found.More})
	if c.Next.Given() || found.More {
		result = result.With(moreField{found.More})
	}
	if err == nil {
		gaps := c.gapsLeft(ctx, reader, found)
		result, err = view.WithGaps(result, gaps, true), c.shortfall(found, gaps)
	}
	if c.Next.Given() {
		result = result.Aside(output.Note("rows: %d, pages: %d%s", len(found.Rows), found.Pages, whyStopped(found)))
	}
	return result, err
}

func (c *extractRows) collect(ctx context.Context, reader extract.Reader) (found extract.Found, err error) {
	switch {
	case c.Next.Given():
		return reader.TurnPages(ctx, c.Next, c.pages())
	case c.All:
		found, err = reader.ScrollThrough(ctx)
	default:
		read := reader.Read
		if reader.Env.InScript {
			read = reader.ReadWithRefs
		}
		if found.Table, err = read(ctx); err == nil {
			found.Pages = 1
		}
	}
	return found, err
}

func whyStopped(found extract.Found) string {
	switch {
	case found.More:
		return "; there are more, so raise --pages"
	case found.Pager == inpage.PagerMissing && found.Pages == 1:
		return "; --next matches nothing"
	}
	return ""
}

// shortfall is the error for rows that were asked for and are known to be missing.
func (c *extractRows) shortfall(found extract.Found, gaps []inpage.Gap) error {
	if found.More && c.Pages == 0 {
		return drivers.Errorf(codes.TooLarge, "stopped at %d pages, and there are more", defaultPages).
			Try("start again from the first page with --pages N, up to %d", maxPages)
	}
	if found.More || !c.wantsEveryRow() {
		return nil
	}
	for _, gap := range gaps {
		if gap.Kind == "rows" && !gap.Estimated && gap.Total > 0 {
			return drivers.Errorf(codes.NoEffect, "only %d of the %d rows that the list declares were read", gap.Shown, gap.Total).
				Try("a target that matches every row; --all if the list scrolls, or --next TARGET if it has pages or a button for more")
		}
	}
	return nil
}

func (c *extractRows) Export(w *export.Writer) []string {
	if !c.Target.Given() {
		return nil
	}
	return export.Await("expect(%s.first()).toBeVisible()", w.Locator(c.Target))
}

// deliver writes the rows to path or, without one, prints as many as fit.
func (c *extractRows) deliver(env *contract.Env, table extract.Table, path string) (output.Result, error) {
	all, count, _ := table.Spell(c.CSV, 0)
	result := output.Done(extractResult{Columns: table.Columns, Count: count})
	if path != "" {
		if err := env.Files().WriteOutput(path, 0o644, []byte(all+"\n")); err != nil {
			return output.Result{}, err
		}
		return result.With(pathField{path}).Success("Wrote %d rows to %s", count, path), nil
	}
	if result = result.With(rowsField{table.Records()}); c.CSV {
		result = result.With(csvField{all + "\n"})
	}
	text, fitted, whole := table.Spell(c.CSV, env.Viewer().Limit(result))
	if result = result.Quote(text); !whole {
		result = result.Aside(output.Warning("only %d of %d rows fit the output limit; --output FILE takes them all", fitted, count))
	}
	return result, nil
}

func (c *extractRows) withFieldWarnings(result output.Result, table extract.Table) output.Result {
	for _, column := range table.Unmatched {
		result = result.With(warningField{"no item has a match for a --field"}).
			Aside(output.Warning("no item has a match for --field %s", c.Field[column]))
	}
	for _, column := range slices.Compact(slices.Sorted(slices.Values(table.MultiMatched))) {
		result = result.With(warningField{"an item has several matches for a --field"}).
			Aside(output.Warning("an item has several matches for --field %s, and only the first is given; --join ', ' gives all", c.Field[column]))
	}
	return result
}

// gapsLeft are the list's gaps that the rows found have not closed.
func (c *extractRows) gapsLeft(ctx context.Context, reader extract.Reader, found extract.Found) (left []inpage.Gap) {
	rows := len(found.Rows) + len(found.Footer)
	for _, gap := range reader.Env.Actor().GapsOf(ctx, reader.Target, true) {
		if isOfRows := gap.Kind == "rows" || gap.Kind == "lines"; isOfRows && c.wantsEveryRow() {
			gap.Shown = rows
			// Having scrolled to the end outweighs an estimated total, unless that is far higher.
			beatsEstimate := gap.Estimated && c.All && rows > gap.Total/2
			if rows >= gap.Total || beatsEstimate {
				continue
			}
		}
		left = append(left, gap)
	}
	return left
}
