package scripting

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/jsvm"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// maxWarnings is how many of its steps' warnings a script passes on.
const maxWarnings = 5

// caller carries out the calls of one run of a script.
type caller struct {
	Script
	// failures are those that were thrown in the script. An ID is an index plus one.
	failures []*drivers.Error
	// warnings are the steps' own, which the script may never look at.
	warnings [][]output.Part
	origin   string
}

func (c *caller) answer(ctx context.Context, call jsvm.Call) jsvm.Reply {
	result, err := c.inTab(ctx, call)
	// The script could disguise a secret before printing it, so it never gets one.
	renderer := c.Runner.Renderer(c.Settings)
	reply := jsvm.Reply{Data: output.Marshal(output.Redacted(result.Object(), renderer.Redactor))}
	if err != nil {
		failure := contract.AsFailure(err)
		c.failures = append(c.failures, failure)
		reply.Failure = &jsvm.Failure{ID: len(c.failures), Code: string(failure.Code),
			Message: *renderer.Envelope("", output.Result{}, failure).Error}
	}
	return reply
}

// newTab is the Tab of a call that opens one.
const newTab = "new"

// inTab moves to the tab of a handle for one call, and back.
func (c *caller) inTab(ctx context.Context, call jsvm.Call) (output.Result, error) {
	links, err := c.linksOf(call)
	if err != nil {
		return output.Result{}, err
	}
	if call.Tab == "" {
		return c.run(ctx, links)
	}
	var home *session.Tab
	if err := contract.WithSession(ctx, c.Runner, c.Settings, "js", func(_ context.Context, s *session.Session) error {
		home = s.Active()
		return nil
	}); err != nil {
		return output.Result{}, err
	}
	moveTo := func(id string) error {
		_, err := c.run(ctx, []chain.Link{{Words: []string{"tab", "--", id}}})
		return err
	}
	if call.Tab != newTab {
		if err := moveTo(call.Tab); err != nil {
			return output.Result{}, err
		}
	}
	result, err := c.run(ctx, links)
	if origin := c.origin; !home.Closed() {
		err, c.origin = cmp.Or(err, moveTo(home.ID)), origin
	}
	return result, err
}

func (c *caller) linksOf(call jsvm.Call) ([]chain.Link, error) {
	if call.Object == "flows" {
		return c.flowLink(call)
	}
	if call.Member == "run" {
		var line string
		if len(call.Args) != 1 || json.Unmarshal(call.Args[0], &line) != nil || strings.TrimSpace(line) == "" {
			return nil, drivers.Errorf(codes.Usage, "page.run takes one command string").Try(`page.run("open example.com && get title")`)
		}
		return chain.Parse(line)
	}
	spec, err := findMember(c.Runner.Commands(), call.Member)
	if err != nil {
		return nil, err
	}
	words, err := wordsOf(spec, call.Args)
	return []chain.Link{{Words: words}}, err
}

// flowLink spells flows.NAME(params). The name may be in camel case.
func (c *caller) flowLink(call jsvm.Call) ([]chain.Link, error) {
	name := call.Member
	if !c.HasFlow(name) {
		name = kebabCase(name)
	}
	words := []string{"flow", "run"}
	for _, arg := range call.Args {
		if !isObject(arg) && !isNull(arg) {
			return nil, drivers.Errorf(codes.Usage, "a flow takes its parameters as one object").Try("flows.NAME({title: 'Tea'})")
		}
		for _, pair := range texts(arg) {
			words = append(words, "--param="+pair)
		}
	}
	return []chain.Link{{Words: append(words, "--", name)}}, nil
}

// run runs steps, and returns the result of the last one that ran.
func (c *caller) run(ctx context.Context, links []chain.Link) (result output.Result, err error) {
	steps, err := c.Runner.Plan(links, c.Settings)
	if err != nil {
		return result, err
	}
	for _, step := range steps {
		// A step without flags of its own shares the call's settings.
		step.Settings = new(*step.Settings)
		step.Settings.JSON, step.Settings.Brief, step.InScript = true, false, true
		if c.BeforeStep != nil {
			if err := c.BeforeStep(step); err != nil {
				return result, err
			}
		}
	}
	var last *contract.Step
	failure := c.Runner.Run(ctx, steps, func(step *contract.Step, outcome contract.Outcome) {
		last, result, c.origin = step, outcome.Result, cmp.Or(outcome.Result.Origin, c.origin)
		c.noteWarnings(result.Parts)
	})
	if failure == nil {
		return result, nil
	}
	// A locator may hold a page's words, so the step is quoted with them.
	return result, drivers.Errorf(failure.Code, "%s", failure.Message).
		Quoting(strings.TrimSpace(last.Describe()+"\n"+failure.Quote)).Try("%s", failure.Hint)
}

// noteWarnings keeps each warning, with the page's words that follow it.
func (c *caller) noteWarnings(parts []output.Part) {
	for i, part := range parts {
		isWarning := part.News != "" || part.Kind == output.KindWarning
		if !isWarning || len(c.warnings) == maxWarnings {
			continue
		}
		part.Aside = true
		warning := []output.Part{part}
		isQuoteNext := i+1 < len(parts) && parts[i+1].Page && parts[i+1].News == ""
		if !part.Page && isQuoteNext {
			warning = append(warning, output.Part{Text: shorten.To(parts[i+1].Text, 300), Page: true, Aside: true})
		}
		if !slices.ContainsFunc(c.warnings, func(known []output.Part) bool { return slices.Equal(known, warning) }) {
			c.warnings = append(c.warnings, warning)
		}
	}
}
