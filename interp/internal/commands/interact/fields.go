package interact

import (
	"context"
	"errors"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/form"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func fieldCommands() cli.Table {
	return cli.AllWith(cli.Interact, cli.Table{
		{Name: "fill", Command: &fill{}, Summary: "Replace the value of a field, code editor, slider or date picker",
			Details:  "A date, time or number may have any spelling with one meaning.",
			Examples: []string{"fill '#email' ada@example.com", "fill @e2 --secret shop"}},
		{Name: "type", Command: &typeText{}, Categories: []string{"fill"}, Summary: "Add text with real key events",
			Details: "Use it for autocompletes and one-time codes.", Examples: []string{"type '#email' ada"}},
		{Name: "select", Command: &selectOptions{}, Summary: "Choose options of any list or menu, by label or value",
			Details: "A list that a script draws is opened, searched and closed for you. If it takes several, they are added to those it has.",

			Examples: []string{"select '#size' Large"}},
		{Name: "check", Command: &check{}, Summary: "Check a box, radio button or switch", Examples: []string{"check '#remember'"}},
		{Name: "uncheck", Command: &uncheck{}, Summary: "Uncheck a box or switch", Examples: []string{"uncheck '#remember'"}},
		{Name: "expand", Command: &expand{open: true}, Categories: []string{"click"}, Summary: "Open a panel, menu or branch, unless it is open",
			Examples: []string{"expand @e3"}},
		{Name: "collapse", Command: &expand{}, Categories: []string{"click"}, Summary: "Close a panel, menu or branch, unless it is closed",
			Examples: []string{"collapse @e3"}},
		{Name: "focus", Command: &focus{}, Summary: "Give an element the focus", Examples: []string{"focus '#email'"}},
	})
}

type fill struct {
	targeted
	contract.PartialInput
	Text   *string `arg:"" optional:"" typed:""`
	Secret string  `literal:"" placeholder:"NAME" help:"Fill a stored secret instead; see secret set"`
	Leave  bool    `help:"Then leave the field, and fail if the page changes the value"`
}

func (c *fill) Validate() error {
	if !cli.ExactlyOne(c.Text != nil, c.Secret != "") {
		return errors.New(`fill needs a target and then either text ("" clears) or --secret NAME`)
	}
	return nil
}

var _ contract.SecretUser = (*fill)(nil)

// SecretName is for the audit log.
func (c *fill) SecretName() string { return c.Secret }

var _ contract.Effectful = (*fill)(nil)

func (c *fill) MoreEffects() []cli.Effect { return cli.EffectIf(c.Secret != "", cli.Secret) }

func (c *fill) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	target := c.Target
	if c.Leave {
		element, err := env.Actor().Pin(ctx, target, true)
		if err != nil {
			return output.Result{}, err
		}
		target.Element = &element
	}
	reformatted, err := c.enter(ctx, env, target)
	if err == nil && c.Leave {
		var state *inpage.State
		if state, err = env.Actor().Leave(ctx, *target.Element); err == nil && c.Text != nil {
			err = act.RequireKept(state, *c.Text)
		}
	}
	result, err := output.DoneUnless(filledField{c.Target.String()}, err)
	if reformatted != "" && err == nil {
		result = result.With(valueField{reformatted}).Success("Filled; the page reformatted it").Quote(reformatted)
	}
	return result, err
}

func (c *fill) enter(ctx context.Context, env *contract.Env, target locator.Target) (reformatted string, err error) {
	if c.Secret != "" {
		stored, err := contract.FindSecret(env.Settings, c.Secret)
		if err != nil {
			return "", err
		}
		return "", form.FillSecret(ctx, env, target, stored)
	}
	return env.Actor().Fill(ctx, target, *c.Text, "")
}

func (c *fill) Export(w *export.Writer) []string {
	if c.Secret != "" {
		return export.Await("fill(%s, process.env.SECRET_%s)", w.Locator(c.Target), export.VariableName(c.Secret))
	}
	return export.Await("fill(%s, %s)", w.Locator(c.Target), w.Text(*c.Text))
}

type typeText struct {
	targeted
	contract.PartialInput
	Text string `arg:"" typed:""`
}

func (c *typeText) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(typedField{c.Text}, env.Actor().Type(ctx, c.Target, c.Text))
}

func (c *typeText) Export(w *export.Writer) []string {
	return append(export.Await("%s.press('End')", w.One(c.Target)), export.Await("page.keyboard.type(%s)", w.Text(c.Text))...)
}

type selectOptions struct {
	targeted
	Option []string `arg:""`
}

func (c *selectOptions) Choices() []string { return c.Option }

var _ contract.WildcardUser = (*selectOptions)(nil)

func (c *selectOptions) TakeLiterally() {
	for i, words := range c.Option {
		c.Option[i] = describe.Escape(words)
	}
}

func (c *selectOptions) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	selection, err := env.Actor().Select(ctx, c.Target, c.Option)
	result, err := output.DoneUnless(selectedField{selection.Values}, err)
	if shows := strings.Join(selection.Shows, ", "); err == nil && shows != "" {
		result = result.With(valueField{shows}).Success("Chosen; the list shows").Quote(shows)
	}
	return result, err
}

func (c *selectOptions) Export(w *export.Writer) []string {
	return export.Await("select(%s, %s)", w.Locator(c.Target), w.List(c.Option))
}

type check struct{ targeted }

func (c *check) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(checkedField{c.Target.String()}, env.Actor().SetChecked(ctx, c.Target, true))
}

func (c *check) Export(w *export.Writer) []string {
	return export.Await("setChecked(%s, true)", w.Locator(c.Target))
}

type uncheck struct{ targeted }

func (c *uncheck) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(uncheckedField{c.Target.String()}, env.Actor().SetChecked(ctx, c.Target, false))
}

func (c *uncheck) Export(w *export.Writer) []string {
	return export.Await("setChecked(%s, false)", w.Locator(c.Target))
}

type expand struct {
	targeted
	open bool
}

func (c *expand) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(expandedField{c.open}, env.Actor().SetExpanded(ctx, c.Target, c.open))
}

func (c *expand) Export(w *export.Writer) []string {
	return export.Await("setExpanded(%s, %t)", w.Locator(c.Target), c.open)
}

type focus struct{ targeted }

func (c *focus) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(focusedField{c.Target.String()}, session.IgnoreDialog(env.Actor().Do(ctx, c.Target, inpage.Focus)))
}

func (c *focus) Export(w *export.Writer) []string {
	return export.Await("%s.focus()", w.One(c.Target))
}
