package engine

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// Observers are told of steps, each list at its own moment.
type Observers struct {
	// Refused hears of a call that a guard turned away before any step ran.
	Refused []func(*config.Settings)
	// Failed hears of a failure that no step's observers do: that of a call which could not be planned, or a verdict after the last step.
	Failed []FailureObserver
	// Asked hears of every step, also one that the policy then denies.
	Asked []contract.Observer
	// Prepared hears of a step that is permitted, once its session has started. Its time is not the step's.
	Prepared []contract.Observer
	// InPage hears of a step of a started session just before it runs, within its time, while its targets are still there.
	InPage []contract.Observer
}

// FailureObserver is told what has failed. An error from it is shown as a warning.
type FailureObserver func(env *contract.Env, what string, failure *drivers.Error) error

// reportUnplanned is reportFailure for a call that no step came of. If its command was not understood, settings is nil.
func (r *runner) reportUnplanned(settings *config.Settings, err error) {
	if flags, _, unsplit := config.SplitCommandLine(r.call.Args, r.table.IsVerb); settings == nil && unsplit == nil {
		if loaded, refused := config.Load(r.call.Dir, r.call.Env, flags); refused == nil {
			settings = loaded
		}
	}
	if settings != nil && !r.host.CheckOnly {
		r.reportFailure(settings, "call", contract.AsFailure(err))
	}
}

func (r *runner) reportFailure(settings *config.Settings, what string, failure *drivers.Error) {
	env := &contract.Env{Settings: settings, Host: r.host, Runner: r, Redactor: r.redactor(settings), Sessions: &r.Sessions}
	for _, observer := range r.observers.Failed {
		warnOf(env, observer(env, what, failure))
	}
}

// observe tells observers that a step begins. ended tells those that were reached how it ended, and warns of their faults.
func observe(ctx context.Context, observers []contract.Observer, env *contract.Env,
	step *contract.Step) (ended func(contract.Outcome), err error) {
	var endings []contract.Ending
	for _, observer := range observers {
		var ending contract.Ending
		if ending, err = observer(ctx, env, step); err != nil {
			break
		}
		if ending != nil {
			endings = append(endings, ending)
		}
	}
	return func(outcome contract.Outcome) {
		for _, ending := range slices.Backward(endings) {
			warnOf(env, ending(outcome))
		}
	}, err
}

func warnOf(env *contract.Env, err error) {
	if err != nil {
		env.Runner.Renderer(env.Settings).Warn(err.Error())
	}
}
