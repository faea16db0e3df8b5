// Package tracing marks steps in a browser's trace, and takes its pictures out.
package tracing

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
)

// MarkStep is the observer that names each step in the trace, on a driver whose traces can show steps.
func MarkStep(_ context.Context, env *command.Env, step *command.Step) (command.Ending, error) {
	tracer, traces := env.Session.Browser().(drivers.Tracer)
	if !traces || step.Traits().Untraced {
		return nil, nil
	}
	end := tracer.MarkStep(env.Redactor.Redact(step.Describe()))
	return func(command.Outcome) error {
		end()
		return nil
	}, nil
}
