package engine

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// runner is one call. It implements contract.Runner.
type runner struct {
	*Engine
	call      Call
	host      host.Info
	table     cli.Table
	observers Observers
	look      string
	// brief is nil unless the call is one.
	brief *briefCall
	// held releases each session that the call has used; a chain keeps its session until it ends.
	held map[string]func()
	// acted marks the sessions in which it has run an action.
	acted map[string]bool
	// entered is shared with the call's forks.
	entered *enteredSessions
}

func (r *runner) release() {
	for name, release := range r.held {
		r.entered.drop(name)
		release()
	}
}

// Fork implements contract.Runner.
func (r *runner) Fork() (contract.Runner, func()) {
	forked := *r
	forked.held, forked.acted, forked.brief = map[string]func(){}, map[string]bool{}, nil
	return &forked, forked.release
}

// Detach implements contract.Runner.
func (r *runner) Detach() (contract.Runner, func()) {
	r.release()
	clear(r.held)
	detached := r.withoutCaller()
	return detached, detached.release
}

// withoutCaller returns a runner that prints nothing, asks nobody, and holds no session yet.
func (r *runner) withoutCaller() *runner {
	own := *r
	own.held, own.acted, own.brief, own.entered = map[string]func(){}, map[string]bool{}, nil, new(enteredSessions)
	own.call = Call{Dir: r.call.Dir, Env: r.call.Env, Stdout: io.Discard, Stderr: io.Discard}
	own.host.Ask, own.host.Image = host.From(context.Background()).Ask, nil
	return &own
}

// Commands implements contract.Runner.
func (r *runner) Commands() cli.Table { return r.table }

func (r *runner) runCall(ctx context.Context) *drivers.Error {
	if r.host.Inspect != nil {
		r.host.Inspect(r.table)
		return nil
	}
	steps, settings, err := r.planCall()
	if err != nil {
		r.reportUnplanned(settings, err)
	}
	if settings == nil {
		// The settings may be what is wrong, yet a program that asked for JSON must still get it.
		settings = config.Fallback(r.call.Env, r.call.Args)
	}
	renderer := r.Renderer(settings)
	for _, warning := range settings.Warnings {
		renderer.Warn(warning)
	}
	if len(settings.ProjectWarnings) > 0 {
		renderer.WarnQuoting("Parts of agent-browser.json were passed over", strings.Join(settings.ProjectWarnings, "\n"))
	}
	onlyCloses := !slices.ContainsFunc(steps, func(step *contract.Step) bool { return !step.Traits().Closes })
	if fault := settings.ProjectFault; err == nil && fault != nil && !onlyCloses {
		err = drivers.Errorf(codes.Usage, "cannot use the config file agent-browser.json; nothing ran").Quoting(shorten.To(fault.Error(), 500)).
			Try("correct that file, or run from another folder")
	}
	if err != nil {
		failure := contract.AsFailure(err)
		if failure.Code == codes.NotAllowed && !r.host.CheckOnly && settings.Home() != "" {
			for _, refused := range r.observers.Refused {
				refused(settings)
			}
		}
		renderer.Print("", output.Result{}, failure)
		return failure
	}
	if r.host.CheckOnly {
		return nil
	}
	if slices.ContainsFunc(steps, func(step *contract.Step) bool { return step.Settings.Brief && !step.Settings.JSON }) {
		return r.runBriefly(ctx, steps, settings)
	}
	return r.runAll(ctx, steps, r.Print, true)
}

// Run implements contract.Runner.
func (r *runner) Run(ctx context.Context, steps []*contract.Step, report func(*contract.Step, contract.Outcome)) *drivers.Error {
	return r.runAll(ctx, steps, report, false)
}

// runAll is Run. isCall says that the steps are a whole call's. The last of them to succeed then waits for what any of them began.
func (r *runner) runAll(ctx context.Context, steps []*contract.Step, report func(*contract.Step, contract.Outcome),
	isCall bool) (status *drivers.Error) {
	var spent time.Duration
	for i, step := range steps {
		if isSkipped(step, status) {
			continue
		}
		limit := limitOf(step, spent)
		outcome := r.execute(ctx, step, limit)
		if _, asked := step.Command.(contract.Waiter); !asked {
			spent += outcome.Took
		}
		if isCall && outcome.Failure == nil && !slices.ContainsFunc(steps[i+1:], followsSuccess) {
			if outcome = r.finishCall(ctx, step, outcome); outcome.Failure != nil {
				r.reportFailure(step.Settings, "after "+step.Describe(), outcome.Failure)
			}
		}
		if outcome = r.answerOnTerminal(ctx, step, outcome); isCall {
			outcome = r.withAnswers(step, outcome)
		}
		r.brief.note(step, outcome)
		report(step, outcome)
		if step.Settings.Debug {
			fmt.Fprintf(r.call.Stderr, "%s took %v\n", step.Spec.Name, outcome.Took.Round(10*time.Microsecond))
		}
		if status = outcome.Failure; status != nil && endsCall(ctx, status) {
			break
		}
	}
	return status
}

// isSkipped applies && and || to the status so far.
func isSkipped(step *contract.Step, status *drivers.Error) bool {
	if status == nil {
		return step.When == chain.IfFailed
	}
	return step.When == chain.IfSucceeded
}

// endsCall is true of a failure after which no step runs, whatever joins them.
func endsCall(ctx context.Context, failure *drivers.Error) bool {
	return ctx.Err() != nil || failure.Code == codes.SessionClosed || failure.Code == codes.ChainTimeout
}

func followsSuccess(step *contract.Step) bool { return step.When != chain.IfFailed }

// Renderer implements contract.Runner.
func (r *runner) Renderer(settings *config.Settings) output.Renderer {
	return output.Renderer{
		Stdout: r.call.Stdout, Stderr: r.call.Stderr, Settings: settings, Colour: r.host.Colour,
		Redactor: r.redactor(settings),
	}
}

// Print implements contract.Runner.
func (r *runner) Print(step *contract.Step, outcome contract.Outcome) {
	var name string
	if outcome.Failure != nil {
		name = step.Describe()
	}
	renderer := r.Renderer(step.Settings)
	if step.Traits().GivesLink {
		renderer.Redactor = r.Secrets(step.Settings)
	}
	if r.brief != nil && !step.Settings.JSON {
		r.brief.Add(renderer, r.brief.number(step)+name, outcome.Result, outcome.Failure)
		return
	}
	renderer.Print(name, outcome.Result, outcome.Failure)
}

// Unsupported implements contract.Runner.
func (r *runner) Unsupported(driver drivers.Driver, ability drivers.Ability) error {
	failure := drivers.Errorf(codes.Unsupported, "this browser, on the %s driver, lacks %s", driver.Name(), ability)
	for _, other := range r.Drivers {
		if drivers.Can(other, drivers.Options{}, ability) {
			return failure.Try("a session with --driver %s and its default browser", other.Name())
		}
	}
	return failure
}
