// Package tracing marks steps in a browser's trace, and takes its pictures out.
package tracing

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// MarkStep is the observer that names each step in the trace, on a driver whose traces can show steps.
func MarkStep(_ context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	tracer, traces := env.Session.Browser().(drivers.Tracer)
	if !traces || step.Traits().Untraced {
		return nil, nil
	}
	end := tracer.MarkStep(env.Redactor.Redact(step.Describe()))
	return func(contract.Outcome) error {
		end()
		return nil
	}, nil
}
