package debug

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
)

func consoleCommands() cli.Table {
	reads := cli.Effects(cli.Read)
	return cli.Table{
		{Name: "console", Command: &showConsole{}, Effects: reads, Summary: "Print the last 1000 console messages",
			Examples: []string{"console"}},
		{Name: "errors", Command: &showErrors{}, Effects: reads, Summary: "Print the last 1000 uncaught exceptions, through source maps",
			Examples: []string{"errors"}},
		{Name: "vitals", Command: &vitals{}, Effects: reads, Summary: "Print the page's Core Web Vitals, after loading a URL if one is given",
			Examples: []string{"vitals"}},
	}
}

type pageLog struct {
	contract.InSession
	contract.KeepsToSites
	Clear bool `help:"Forget them instead"`
}

// checkVisits denies a flow the logs if the session has visited sites outside the flow's, as an entry does not name its site.
func checkVisits(env *contract.Env) error {
	for _, origin := range env.Session.Visited() {
		if !env.Scope.Reaches(origin) {
			return drivers.Errorf(codes.GuardRefused, "the log holds messages of sites that the flow does not declare").
				Try("run it after the flow, or run the flow in a new session")
		}
	}
	return nil
}

type showConsole struct{ pageLog }

func (c *showConsole) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	if err := checkVisits(env); err != nil {
		return output.Result{}, err
	}
	messages := env.Session.Logs.Console(c.Clear)
	var lines []string
	for _, message := range messages {
		lines = append(lines, "["+message.Type+"] "+message.Text)
	}
	return c.result(messagesField{messages}, lines), nil
}

// maxMapped is how many of the last errors go through source maps.
const maxMapped = 50

type showErrors struct{ pageLog }

func (c *showErrors) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if err := checkVisits(env); err != nil {
		return output.Result{}, err
	}
	thrown := env.Session.Logs.Errors(c.Clear)
	var lines []string
	entries := make([]errorEntry, len(thrown))
	for i, one := range thrown {
		if entries[i].PageError = one; !c.Clear && i >= len(thrown)-maxMapped {
			if mapped := debugger.MapStack(ctx, env, one.Text); mapped != one.Text {
				entries[i].Mapped = mapped
			}
		}
		lines = append(lines, cmp.Or(entries[i].Mapped, one.Text))
	}
	return c.result(errorsField{entries}, lines), nil
}

func (l pageLog) result(data any, lines []string) output.Result {
	if l.Clear {
		return output.Done(clearedField{true})
	}
	return output.Listing(data, lines, "none")
}

type vitals struct {
	contract.Reading
	URL string `arg:"" optional:"" url:""`
}

var _ contract.Effectful = (*vitals)(nil)

func (c *vitals) MoreEffects() []cli.Effect { return cli.EffectIf(c.URL != "", cli.Navigate) }

func (c *vitals) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if c.URL != "" {
		if err := visit.Load(ctx, env, c.URL); err != nil {
			return output.Result{}, err
		}
	}
	env.Tab.AwaitCalm(ctx)
	measured, err := inpage.Vitals.Call(ctx, env.Tab.Top(), nil)
	if err != nil {
		return output.Result{}, err
	}
	var figures struct {
		TTFB, FCP, INP *float64
		LCP            struct{ StartTime *float64 }
		CLS            struct{ Score float64 }
	}
	// The last three are those of Vercel's agent-browser about React, which we do not inspect.
	data := vitalsResult{URL: env.Tab.URL(), Hydration: nil, Phases: []string{}, HydratedComponents: []string{}}
	if err := json.Unmarshal(measured, &figures); err != nil {
		return output.Result{}, err
	}
	millis := func(value *float64) string {
		if value == nil {
			return "none"
		}
		return fmt.Sprintf("%.0f ms", *value)
	}
	return output.Done(data).With(measured).Say("TTFB %s, FCP %s, LCP %s, CLS %.3f, INP %s",
		millis(figures.TTFB), millis(figures.FCP), millis(figures.LCP.StartTime), figures.CLS.Score, millis(figures.INP)), nil
}
