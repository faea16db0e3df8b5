package look

import (
	"context"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/view"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func getCommands() cli.Table {
	table := cli.Table{
		{Name: "get text", Command: &getText{}, Summary: "Print an element's visible text", Examples: []string{"get text h1"}},
		{Name: "get html", Command: &getHTML{}, Summary: "Print an element's inner HTML", Examples: []string{"get html h1"}},
		{Name: "get value", Command: &getValue{}, Summary: "Print a field's value", Examples: []string{"get value '#email'"}},
		{Name: "get attr", Command: &getAttribute{}, Summary: "Print an attribute", Examples: []string{"get attr a href"}},
		{Name: "get title", Command: &getTitle{}, Summary: "Print the page's title", Examples: []string{"get title"}},
		{Name: "get url", Command: &getURL{}, Summary: "Print the page's address", Examples: []string{"get url"}},
		{Name: "get count", Command: &getCount{}, Summary: "Count the matching elements", Examples: []string{"get count li"}},
		{Name: "get box", Command: &getBox{}, Summary: "Print an element's box in the viewport", Examples: []string{"get box h1"}},
		{Name: "get styles", Command: &getStyles{}, Summary: "Print an element's computed styles",
			Examples: []string{"get styles h1 color font-size"}},
		{Name: "is visible", Command: &isVisible{}, Summary: "Print whether an element is visible now", Examples: []string{"is visible h1"}},
		{Name: "is enabled", Command: &isEnabled{}, Summary: "Print whether a control is enabled", Examples: []string{"is enabled '#email'"}},
		{Name: "is checked", Command: &isChecked{}, Summary: "Print whether a box is checked", Examples: []string{"is checked '#remember'"}},
	}
	for i := range table {
		table[i].Categories = []string{"get", strings.ReplaceAll(table[i].Name, " ", "")}
	}
	return cli.AllWith(cli.Read, table)
}

// element is the argument of a command that reads one element. Of several matches it takes the first visible.
type element struct {
	contract.Reading
	Target locator.Target `arg:""`
}

// quote is the result for a text that was read from the element.
func (e element) quote(ctx context.Context, env *contract.Env, data any, text string, err error) (output.Result, error) {
	if err != nil {
		return output.Result{}, err
	}
	return view.WithGaps(output.Quote(data, text), env.Actor().GapsOf(ctx, e.Target, false), true), nil
}

type getText struct{ element }

func (c *getText) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	text, err := act.On(ctx, env.Actor(), c.Target, inpage.Text, nil)
	return c.quote(ctx, env, getTextResult{Text: text, Origin: env.Tab.URL()}, text, err)
}

type getHTML struct{ element }

func (c *getHTML) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	text, err := act.On(ctx, env.Actor(), c.Target, inpage.HTML, nil)
	return c.quote(ctx, env, getHTMLResult{HTML: text, Origin: env.Tab.URL()}, text, err)
}

func (*getValue) Seeks() describe.Purpose { return describe.Field }

type getValue struct {
	element
	Label bool `help:"For a native list: what it shows, not what it sends"`
}

func (c *getValue) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	property := inpage.Value
	if c.Label {
		property = inpage.ShownValue
	}
	text, err := act.On(ctx, env.Actor(), c.Target, property, nil)
	return c.quote(ctx, env, getValueResult{Value: text, Origin: env.Tab.URL()}, text, err)
}

type getAttribute struct {
	element
	Name string `arg:""`
}

func (c *getAttribute) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	value, err := act.On(ctx, env.Actor(), c.Target, inpage.Attribute, inpage.Named{Name: c.Name})
	if err != nil {
		return output.Result{}, err
	}
	return output.QuoteOrNull(getAttributeResult{Value: value, Origin: env.Tab.URL()}, value), nil
}

type getTitle struct{ contract.Reading }

func (getTitle) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	var title string
	err := env.Retry(ctx, func() (err error) {
		title, err = inpage.Title.Call(ctx, env.Tab.Top(), nil)
		return err
	})
	if err != nil {
		return output.Result{}, err
	}
	return output.Quote(titleField{title}, title), nil
}

type getURL struct {
	contract.InSession
	contract.KeepsToSites
}

func (getURL) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if err := env.Scope.CheckSite(env.Tab.URL()); err != nil {
		return output.Result{}, err
	}
	ctx, done, err := env.Tab.Use(ctx)
	defer done()
	if err == nil {
		err = env.Tab.Ready(ctx)
	}
	if err = session.IgnoreDialog(err); err != nil {
		return output.Result{}, err
	}
	url := env.Tab.URL()
	return output.Say(urlField{url}, "%s", url), nil
}

type getCount struct{ element }

func (c *getCount) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	count, err := env.Actor().Count(ctx, c.Target)
	if err != nil {
		return output.Result{}, err
	}
	result := output.Say(getCountResult{Count: count.Attached, Selector: c.Target.String()}, "%d", count.Attached)
	return view.WithGaps(result, env.Actor().GapsOf(ctx, c.Target, true), true), nil
}

type getBox struct{ element }

func (c *getBox) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	box, err := env.Actor().Box(ctx, c.Target)
	if err != nil {
		return output.Result{}, err
	}
	return output.Say(getBoxResult{X: box.X, Y: box.Y, Width: box.Width, Height: box.Height},
		"x: %.6g\ny: %.6g\nwidth: %.6g\nheight: %.6g", box.X, box.Y, box.Width, box.Height), nil
}

type getStyles struct {
	element
	Property []string `arg:"" optional:"" help:"Only these; there are hundreds"`
}

func (c *getStyles) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	styles, err := act.On(ctx, env.Actor(), c.Target, inpage.Styles, inpage.StyleNames{Names: strings.Fields(strings.Join(c.Property, " "))})
	if err != nil {
		return output.Result{}, err
	}
	return output.Listing(stylesField{styles}, output.Pairs(styles), "no styles"), nil
}

type isVisible struct{ element }

func (c *isVisible) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	count, err := env.Actor().Count(ctx, c.Target)
	if err != nil {
		return output.Result{}, err
	}
	return output.Say(isVisibleResult{Visible: count.Visible > 0, Origin: env.Tab.URL()}, "%t", count.Visible > 0), nil
}

type isEnabled struct{ element }

func (c *isEnabled) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	holds, err := act.On(ctx, env.Actor(), c.Target, inpage.Enabled, nil)
	if err != nil {
		return output.Result{}, err
	}
	return output.Say(isEnabledResult{Enabled: holds, Origin: env.Tab.URL()}, "%t", holds), nil
}

type isChecked struct{ element }

func (c *isChecked) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	holds, err := act.On(ctx, env.Actor(), c.Target, inpage.Checked, nil)
	if err != nil {
		return output.Result{}, err
	}
	return output.Say(isCheckedResult{Checked: holds, Origin: env.Tab.URL()}, "%t", holds), nil
}
