package contract

import (
	"context"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// WithSession runs a function as a step of the named command, so that it has the session to itself and under the call's guards.
func WithSession(ctx context.Context, runner Runner, settings *config.Settings, name string,
	use func(context.Context, *session.Session) error) error {
	return runUnreported(ctx, runner, innerStep(settings, name, &sessionStep{use: use}))
}

func innerStep(settings *config.Settings, name string, inner Command) *Step {
	return &Step{Spec: &cli.Spec{Name: name}, Command: inner, Settings: settings, Words: strings.Fields(name), Confirmed: true}
}

func runUnreported(ctx context.Context, runner Runner, step *Step) error {
	if failure := runner.Run(ctx, []*Step{step}, func(*Step, Outcome) {}); failure != nil {
		return failure
	}
	return nil
}

type sessionStep struct {
	InSession
	KeepsToSites
	use func(context.Context, *session.Session) error
}

func (c *sessionStep) Run(ctx context.Context, env *Env) (output.Result, error) {
	return output.Result{}, c.use(ctx, env.Session)
}

// WithPage is WithSession for a function that reads the page, and shows the caller nothing.
func WithPage(ctx context.Context, runner Runner, settings *config.Settings, name string, read func(context.Context, *Env) error) error {
	return runUnreported(ctx, runner, PageStep(settings, name, locator.Target{}, read))
}

// PageStep is the step that WithPage runs. about, if given, is the target whose candidates a failure lists.
func PageStep(settings *config.Settings, name string, about locator.Target, read func(context.Context, *Env) error) *Step {
	return innerStep(settings, name, &pageStep{Target: about, read: read})
}

type pageStep struct {
	Reading
	Unseen
	Target locator.Target
	read   func(context.Context, *Env) error
}

func (c *pageStep) Run(ctx context.Context, env *Env) (output.Result, error) {
	return output.Result{}, c.read(ctx, env)
}
