package commands

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/act"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
)

func extractCommands() cli.Table {
	return cli.Table{{
		Name: "extract", Command: &extract{}, Effects: effects(cli.Read),
		Summary:  "Turn a table or repeated items into rows of JSON or CSV",
		Details:  "The target is a table, a list, or a selector that matches each item.",
		Examples: words{"extract table --csv", "extract li --field name=a --field link=a@href", "extract table --next text=Next --pages 3"},
	}}
}

const maxPages = 1000

type extract struct {
	command.Reading
	command.Replayed
	Target act.Target `arg:""`
	Field  []string   `sep:"none" placeholder:"NAME=SELECTOR" help:"A column, from CSS within each item; end it with @attribute for an attribute (repeatable)"`
	CSV    bool       `name:"csv" help:"Print CSV instead of JSON"`
	Next   act.Target `placeholder:"TARGET" help:"What to click for the next page"`
	Pages  int        `placeholder:"N" help:"With --next: at most this many pages (default 10)"`
}

func (c *extract) Validate() error {
	switch {
	case slices.ContainsFunc(c.Field, func(field string) bool { return strings.Index(field, "=") < 1 }):
		return errors.New("write a field as --field price=.price")
	case c.Pages != 0 && !c.Next.Given() || c.Pages < 0 || c.Pages > maxPages:
		return fmt.Errorf("--pages goes with --next, and takes 1 to %d", maxPages)
	case c.Next.Given() && c.Next.Ref+c.Target.Ref > 0:
		return errors.New("refs do not outlast a page; give selectors with --next")
	}
	return nil
}

func (c *extract) pages() int {
	if !c.Next.Given() {
		return 1
	}
	return cmp.Or(c.Pages, 10)
}

func (c *extract) Waits(settings *config.Settings) time.Duration {
	return settings.Timeout * time.Duration(c.pages())
}

func (c *extract) MoreEffects() []cli.Effect { return effectIf(c.Next.Given(), cli.Interact) }

type grid struct {
	Columns []string
	Rows    [][]string
}

func (c *extract) readPage(ctx context.Context, env *command.Env) (page grid, err error) {
	var selectors []string
	for _, field := range c.Field {
		name, selector, _ := strings.Cut(field, "=")
		page.Columns, selectors = append(page.Columns, name), append(selectors, selector)
	}
	err = env.Call(ctx, c.Target, "extract", act.Args{"fields": selectors}, &page)
	return page, err
}

// turnPage clicks on and waits for other rows. It returns none at the last page.
func (c *extract) turnPage(ctx context.Context, env *command.Env, current grid) (next grid, err error) {
	count, err := env.Count(ctx, c.Next)
	enabled := count.Visible > 0
	if enabled {
		err = env.Read(ctx, c.Next, "enabled", "", &enabled)
	}
	if err != nil || !enabled {
		return grid{}, err
	}
	mark := env.Tab.Mark()
	if err := env.Click(ctx, c.Next, 1); err != nil {
		return grid{}, err
	}
	if _, err := mark.Settle(ctx); err != nil {
		return grid{}, err
	}
	if err := env.Scope.CheckSite(env.Tab.URL()); err != nil {
		return grid{}, err
	}
	err = act.Retry(ctx, env.Patience, func() (err error) {
		env.AwaitCalm(ctx)
		if next, err = c.readPage(ctx, env); err == nil && (len(next.Rows) == 0 || reflect.DeepEqual(next.Rows, current.Rows)) {
			return act.NotYet(drivers.Errorf(act.NoEffect, "the rows did not change after --next was clicked").Try("check --next, or lower --pages"))
		}
		return err
	})
	return next, err
}

func (c *extract) Run(ctx context.Context, env *command.Env) (output.Result, error) {
	page, err := c.readPage(ctx, env)
	if err != nil {
		return output.Result{}, err
	}
	all, pages := page, 1
	for ; pages < c.pages(); pages++ {
		var next grid
		if next, err = c.turnPage(ctx, env, page); err != nil || next.Rows == nil {
			break
		}
		// "Load more" keeps the earlier rows on the page.
		fresh := next.Rows
		if len(fresh) > len(page.Rows) && reflect.DeepEqual(fresh[:len(page.Rows)], page.Rows) {
			fresh = fresh[len(page.Rows):]
		}
		all.Rows, page = append(all.Rows, fresh...), next
	}
	// The rows that were read are printed even if a later page failed.
	result := all.result(c.CSV).With("pages", pages)
	if c.Next.Given() {
		result = result.Say("[%d rows from %d pages]", len(all.Rows), pages)
	}
	return result, err
}

func (g grid) result(asCSV bool) output.Result {
	seen := map[string]bool{}
	for i, name := range g.Columns {
		for name == "" || seen[name] {
			name = fmt.Sprintf("%s%d", cmp.Or(name, "column"), i+1)
		}
		g.Columns[i], seen[name] = name, true
	}
	records, lines := []json.RawMessage{}, words{}
	for _, row := range g.Rows {
		members := make([]string, min(len(row), len(g.Columns)))
		for i := range members {
			members[i] = fmt.Sprintf("%s:%s", output.Marshal(g.Columns[i]), output.Marshal(row[i]))
		}
		record := "{" + strings.Join(members, ",") + "}"
		records, lines = append(records, json.RawMessage(record)), append(lines, record)
	}
	data := fields{"columns": g.Columns, "rows": records, "count": len(records)}
	if !asCSV {
		return output.Quote(data, "["+strings.Join(lines, ",\n")+"]")
	}
	var text strings.Builder
	writer := csv.NewWriter(&text)
	for _, row := range append([][]string{g.Columns}, g.Rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = inertCell(cell)
		}
		_ = writer.Write(cells)
	}
	writer.Flush()
	return output.Quote(data, strings.TrimSuffix(text.String(), "\n")).With("csv", text.String())
}

// inertCell keeps a spreadsheet from running a cell as a formula. A signed number is no formula.
func inertCell(cell string) string {
	trimmed := strings.TrimSpace(cell)
	if trimmed == "" || !strings.ContainsAny(string([]rune(trimmed)[:1]), "=+-@＝＋－＠") {
		return cell
	}
	if digits := trimmed[1:]; (trimmed[0] == '-' || trimmed[0] == '+') && digits != "" && strings.Trim(digits, "0123456789.,%") == "" {
		return cell
	}
	return "'" + cell
}
