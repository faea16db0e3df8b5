package debug

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/tracing"
)

func traceCommands() cli.Table {
	starts, stops := cli.Effects(cli.Read), cli.Effects(cli.File, cli.Secret)
	return cli.Table{
		{Name: "trace start", Command: &startTrace{}, Effects: starts, Summary: "Start a trace",
			Details:  "It is a Playwright trace on that driver, and otherwise one for Chrome's DevTools.",
			Examples: []string{"'trace start && reload && trace stop'"}},
		{Name: "trace stop", Command: &stopTrace{kind: "trace"}, Effects: stops, Summary: "Save the trace",
			Examples: []string{"'trace start && trace stop trace.json'"}},
		{Name: "profiler start", Command: &startProfile{}, Effects: starts, Summary: "Start a CPU profile for Chrome's DevTools",
			Examples: []string{"'profiler start && reload && profiler stop'"}},
		{Name: "profiler stop", Command: &stopTrace{kind: "profiler"}, Effects: stops, Summary: "Save the profile",
			Examples: []string{"'profiler start && profiler stop cpu.json'"}},
	}
}

// runningTrace is the trace or profile that is running. Its data stays after a failed save, for another try.
type runningTrace struct {
	kind, extension string
	stop            func(context.Context) ([]byte, error)
	data            []byte
}

func beginTracing(env *contract.Env, kind, extension string,
	begin func() (func(context.Context) ([]byte, error), error)) (output.Result, error) {
	running := session.Extra[runningTrace](env.Session)
	if running.kind != "" {
		return output.Result{}, contract.AlreadyRunning(running.kind + " stop")
	}
	stop, err := begin()
	if err == nil {
		*running = runningTrace{kind: kind, extension: extension, stop: stop}
	}
	return output.DoneUnless(startedField{true}, err)
}

func beginDevToolsTrace(ctx context.Context, env *contract.Env, kind string, needs drivers.Ability,
	categories []string) (output.Result, error) {
	page, err := env.DevTools(needs)
	if err != nil {
		return output.Result{}, err
	}
	return beginTracing(env, kind, ".json", func() (func(context.Context) ([]byte, error), error) { return page.Profile(ctx, categories) })
}

var timelineCategories = []string{"devtools.timeline", "disabled-by-default-devtools.timeline",
	"disabled-by-default-devtools.timeline.frame", "blink.user_timing", "loading", "v8.execute"}

type startTrace struct {
	contract.InSession
	contract.Untraced
}

func (startTrace) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if tracer, err := contract.BrowserAs[drivers.Tracer](env, drivers.Tracing); err == nil {
		return beginTracing(env, "trace", ".zip", func() (func(context.Context) ([]byte, error), error) { return tracer.Trace(ctx) })
	}
	return beginDevToolsTrace(ctx, env, "trace", drivers.Tracing, timelineCategories)
}

type startProfile struct {
	contract.InSession
	Categories []string `placeholder:"LIST" help:"Trace categories instead of the usual"`
}

func (c *startProfile) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if len(c.Categories) == 0 {
		c.Categories = slices.Concat(timelineCategories, []string{"disabled-by-default-v8.cpu_profiler", "v8", "blink", "toplevel"})
	}
	return beginDevToolsTrace(ctx, env, "profiler", drivers.Profiling, c.Categories)
}

type stopTrace struct {
	contract.InSession
	contract.Untraced
	Path string `arg:"" optional:""`
	kind string
}

func (c *stopTrace) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	running := session.Extra[runningTrace](env.Session)
	if running.kind != c.kind {
		return output.Result{}, contract.NotRunning(c.kind + " start")
	}
	result, err := env.Files().SaveOutput(c.Path, c.kind, running.extension, func() (_ []byte, err error) {
		if running.data == nil {
			if running.data, err = running.stop(ctx); err != nil {
				*running = runningTrace{}
			}
		}
		if err == nil && env.Redactor != nil {
			return tracing.WithoutPictures(running.data)
		}
		return running.data, err
	})
	if err != nil {
		return result, err
	}
	var trace struct{ TraceEvents []struct{} }
	if json.Unmarshal(running.data, &trace) == nil {
		result = result.With(eventCountField{len(trace.TraceEvents)})
	}
	*running = runningTrace{}
	return result, nil
}
