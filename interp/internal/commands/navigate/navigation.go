package navigate

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/state"
)

func navigationCommands() cli.Table {
	navigates := cli.Effects(cli.Navigate)
	return cli.Table{
		{Name: "open", Aliases: []string{"goto", "navigate"}, Command: &open{}, Effects: navigates,
			Summary:  "Load a page, or with no URL only start the session",
			Details:  "A missing scheme is https, or http for this machine. Returns when the page has loaded, or 3 s after its DOM is ready.",
			Examples: []string{"open example.com", `open example.com --headers '{"Authorization": "Bearer abc"}'`}},
		{Name: "back", Command: &traverse{delta: -1}, Effects: navigates, Summary: "Go back", Examples: []string{"back"}},
		{Name: "forward", Command: &traverse{delta: 1}, Effects: navigates, Summary: "Go forward", Examples: []string{"forward"}},
		{Name: "reload", Command: &traverse{}, Effects: navigates, Summary: "Reload the page", Examples: []string{"reload"}},
		{Name: "pushstate", Command: &pushState{}, Effects: navigates,
			Summary: "Change route in a single-page app without loading", Examples: []string{"pushstate /inbox"}},
	}
}

type open struct {
	contract.Opening
	contract.Forcing
	URL string `arg:"" optional:"" url:""`
}

func (c *open) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if c.URL == "" {
		return output.Success(launchedField{true}, "Session ready"), nil
	}
	address, err := visit.Address(env, c.URL)
	if err != nil {
		return output.Result{}, err
	}
	if headers := env.Settings.Headers; headers != nil {
		if err := env.Session.Configure(ctx, func(setup *drivers.Setup) {
			byOrigin := map[string]map[string]string{}
			maps.Copy(byOrigin, setup.OriginHeaders)
			byOrigin[state.OriginOf(address)], setup.OriginHeaders = headers, byOrigin
		}); err != nil {
			return output.Result{}, err
		}
	}
	result := output.Done(targetIDField{env.Tab.Page.ID()})
	if state.OriginOf(address) != state.OriginOf(env.Tab.URL()) {
		result = flow.SuggestForSite(env, result, address)
	}
	if err := env.Mark.Navigate(ctx, address); err != nil {
		return output.Result{}, err
	}
	return result, nil
}

func (c *open) Export(w *export.Writer) []string {
	address := c.URL
	if !strings.HasPrefix(address, "{{") {
		address = visit.CompleteURL(address)
	}
	w.Root = export.TopFrame
	return export.Await("page.goto(%s)", w.Text(address, "encodeURIComponent"))
}

type traverse struct {
	contract.Navigation
	contract.Forcing
	delta int
}

func (c *traverse) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if previous := env.Replaced; previous != "" {
		// The new tab has no history, but it can load what the old one showed.
		if c.delta != 0 {
			return output.Result{}, drivers.Errorf(codes.TabCrashed, "the tab had crashed or was stuck, and its history is lost").Try("open URL")
		}
		return output.Done(nil), env.Mark.Navigate(ctx, previous)
	}
	return output.Done(nil), env.Mark.Traverse(ctx, c.delta)
}

func (c *traverse) Export(w *export.Writer) []string {
	return export.Await("page.%s()", map[int]string{-1: "goBack", 0: "reload", 1: "goForward"}[c.delta])
}

//go:embed pushstate.js
var pushStateScript string

type pushState struct {
	contract.Action
	URL string `arg:"" url:""`
}

func (c *pushState) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	_, err := env.Tab.Top().Evaluate(ctx, fmt.Sprintf("(%s)(%s)", pushStateScript, output.Marshal(c.URL)))
	return output.Done(urlField{env.Tab.URL()}), act.Delivered(err)
}
