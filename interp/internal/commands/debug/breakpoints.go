package debug

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
)

func breakpointCommands() cli.Table {
	return cli.AllWith(cli.Eval, cli.Table{
		{Name: "debug break", Command: &addBreakpoint{}, Summary: "Pause at a line, a function, a request or an exception; alone, list those",
			Details: "A line or function is that of the source, if the script has a map. The action that reaches it says so, and other steps " +
				"then fail until debug resume. It holds for the current tab.",
			Examples: []string{"debug break cart.js:42 --if 'total < 0'", "debug break --request /api/cart", "debug break --function total"}},
		{Name: "debug stack", Command: &showStack{}, Summary: "Print the paused calls, with their variables", Examples: []string{"debug stack"}},
		{Name: "debug eval", Command: &evalPaused{}, Summary: "Evaluate an expression in a paused frame",
			Examples: []string{"debug eval items[0]"}},
		{Name: "debug step", Command: &step{}, Summary: "Go to the next line, or into or out of a call", Examples: []string{"debug step into"}},
		{Name: "debug resume", Command: &resume{}, Summary: "Let the page go on", Examples: []string{"debug resume"}},
		{Name: "debug clear", Command: &clearBreakpoints{}, Summary: "Remove a breakpoint, or all, and with the last let the page go on",
			Examples: []string{"debug clear"}},
	})
}

// withDebugger runs a command that needs the tab's debugger.
func withDebugger(ctx context.Context, env *contract.Env, run func(*debugger.Debugger) (output.Result, error)) (output.Result, error) {
	_, release, blocked := env.Tab.Use(ctx)
	if release(); blocked != nil && drivers.CodeOf(blocked) != codes.AtBreakpoint {
		return output.Result{}, blocked
	}
	d, done, err := debugger.Of(ctx, env)
	if err != nil {
		return output.Result{}, err
	}
	defer done()
	return run(d)
}

type addBreakpoint struct {
	contract.InSession
	Place     string `arg:"" optional:"" name:"file:line"`
	Request   string `placeholder:"PART" help:"Where a script sends a request with this in its URL"`
	Function  string `placeholder:"NAME" help:"At the start of this function"`
	Exception bool   `help:"Where an uncaught exception is thrown"`
	Caught    bool   `help:"With --exception: also one that is caught"`
	If        string `placeholder:"JS" help:"Only if this holds there; at a request it has url"`
}

func (c *addBreakpoint) Validate() error {
	given := []bool{c.Place != "", c.Request != "", c.Function != "", c.Exception || c.Caught}
	onlyLists := !slices.Contains(given, true) && c.If == ""
	badChoice := !onlyLists && !cli.ExactlyOne(given...)
	badPlace := c.Place != "" && !regexp.MustCompile(`:[1-9]\d*$`).MatchString(c.Place)
	if badChoice || badPlace {
		return errors.New("give one of FILE:LINE, --request, --function and --exception")
	}
	return nil
}

func (c *addBreakpoint) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return withDebugger(ctx, env, func(d *debugger.Debugger) (_ output.Result, err error) {
		if c.If != "" {
			d.ReadMaps(ctx, env)
		}
		var added *debugger.Breakpoint
		switch {
		case c.Request != "":
			added, err = d.BreakOnRequest(ctx, c.Request, c.If)
		case c.Caught:
			added, err = d.BreakOnException(ctx, "all", c.If)
		case c.Exception:
			added, err = d.BreakOnException(ctx, "uncaught", c.If)
		case c.Function != "":
			added, err = d.BreakInFunction(ctx, env, c.Function, c.If)
		case c.Place != "":
			file, at, missing := d.Find(ctx, env, c.Place, false)
			if err = missing; err == nil {
				added, err = d.BreakAt(ctx, env, file, at, c.If)
			}
		default:
			var lines []string
			for _, one := range d.Breakpoints() {
				lines = append(lines, one.String())
			}
			return output.Listing(breakpointsField{d.Breakpoints()}, lines, "no breakpoints"), nil
		}
		if err != nil {
			return output.Result{}, err
		}
		return output.Quote(added, "breakpoint "+added.String()), nil
	})
}

type showStack struct {
	contract.InSession
	Frame *uint8 `placeholder:"N" help:"The variables of this frame, instead of the first three's"`
	requests.Masking
}

func (c *showStack) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return withDebugger(ctx, env, func(d *debugger.Debugger) (output.Result, error) {
		frames, err := d.Stack(ctx, env, c.Frame, c.Masking)
		if err != nil {
			return output.Result{}, err
		}
		var lines []string
		for i, frame := range frames {
			lines = append(lines, fmt.Sprintf("#%d %s", i, frame.WithCode()))
			for _, v := range frame.Variables {
				lines = append(lines, strings.TrimSuffix(fmt.Sprintf("  %s = %s (%s)", v.Name, v.Value, v.Scope), " (local)"))
			}
		}
		return output.Quote(framesField{frames}, strings.Join(lines, "\n")), nil
	})
}

type evalPaused struct {
	contract.InSession
	Expression []string `arg:"" code:""`
	Frame      uint8    `placeholder:"N" help:"In this frame of debug stack"`
	requests.Masking
}

func (c *evalPaused) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return withDebugger(ctx, env, func(d *debugger.Debugger) (output.Result, error) {
		value, err := d.Evaluate(ctx, env, int(c.Frame), strings.Join(c.Expression, " "))
		if err != nil {
			return output.Result{}, err
		}
		return output.Quote(valueField{c.Value(value)}, c.Value(value)), nil
	})
}

func proceed(ctx context.Context, env *contract.Env, method string) (output.Result, error) {
	return withDebugger(ctx, env, func(d *debugger.Debugger) (output.Result, error) {
		if err := d.Proceed(ctx, env, method); err != nil {
			return output.Result{}, err
		}
		if paused, isPaused := debugger.Report(ctx, env); isPaused {
			return paused, nil
		}
		return output.Success(runningField{true}, "The page runs"), nil
	})
}

type step struct {
	contract.InSession
	How string `arg:"" optional:"" enum:"over,into,out" default:"over" name:"over|into|out"`
}

func (c *step) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return proceed(ctx, env, map[string]string{"over": "stepOver", "into": "stepInto", "out": "stepOut"}[c.How])
}

type resume struct{ contract.InSession }

func (resume) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return proceed(ctx, env, "resume")
}

type clearBreakpoints struct {
	contract.InSession
	ID uint16 `arg:"" optional:"" name:"id"`
}

func (c *clearBreakpoints) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return withDebugger(ctx, env, func(d *debugger.Debugger) (output.Result, error) {
		removed, err := d.Clear(ctx, int(c.ID))
		if err == nil && removed == 0 && c.ID != 0 {
			err = drivers.Errorf(codes.NoSuchName, "there is no such breakpoint").Try("debug break, which lists them")
		}
		return output.DoneUnless(removedField{removed}, err)
	})
}
