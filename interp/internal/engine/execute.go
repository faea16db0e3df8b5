package engine

import (
	"context"
	"runtime/debug"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/watchdog"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func (r *runner) newEnv(ctx context.Context, step *contract.Step) *contract.Env {
	env := &contract.Env{
		InScript: step.InScript,
		Settings: step.Settings, Host: r.host, Scope: contract.ScopeOf(ctx), Stdin: r.call.Stdin, Runner: r,
		Redactor: r.redactor(step.Settings), Sessions: &r.Sessions, Inbox: &r.Inbox, Dashboard: r.Dashboard,
	}
	if env.Guarded() {
		env.Scope.IsDashboard = r.Dashboard.Serves
	}
	if traits := step.Traits(); !traits.Acts && (traits.Looks || traits.Recorded) {
		env.Checks = true
	}
	if r.brief != nil {
		env.Typed = r.brief.typed
	}
	return env
}

// execute is the one way in which a step runs: admit it, wait for its turn, start its session, and perform it.
func (r *runner) execute(ctx context.Context, step *contract.Step, limit limit) (outcome contract.Outcome) {
	env := r.newEnv(ctx, step)
	failed := func(result output.Result, err error) contract.Outcome {
		return contract.Outcome{Result: result, Failure: classify(ctx, env, err, limit)}
	}
	began := time.Now()
	notifyEnd, err := observe(ctx, r.observers.Asked, env, step)
	defer func() {
		outcome = conclude(env, outcome, recover())
		outcome.Took = time.Since(began)
		notifyEnd(outcome)
	}()
	if err != nil {
		return failed(output.Result{}, err)
	}

	if refusal, err := r.admit(ctx, env, step); err != nil {
		return failed(refusal, err)
	}
	previous := r.Sessions.Latest(step.Settings.Session)
	endTurn, err := r.awaitTurn(ctx, step)
	defer endTurn()
	if err != nil {
		return failed(output.Result{}, err)
	}
	notices, err := r.prepare(ctx, env, step, previous)
	if err != nil {
		return failed(output.Result{}, err)
	}
	began = time.Now()
	return r.perform(ctx, env, step, limit, notices)
}

// admit applies the limits of the running flows, and then the policy.
func (r *runner) admit(ctx context.Context, env *contract.Env, step *contract.Step) (output.Result, error) {
	if err := env.Scope.Admit(step); err != nil {
		return output.Result{}, err
	}
	return r.permit(ctx, env, step)
}

// awaitTurn waits until neither another call nor a person is using the step's session. end must be called, even after an error.
func (r *runner) awaitTurn(ctx context.Context, step *contract.Step) (end func(), err error) {
	if step.Traits().HoldsSession {
		if err := r.hold(ctx, step.Settings); err != nil {
			return func() {}, err
		}
	}
	return r.awaitPerson(ctx, step)
}

// prepare starts the step's session if it needs one, and returns what the agent has yet to be told of it.
func (r *runner) prepare(ctx context.Context, env *contract.Env, step *contract.Step, previous *session.Session) ([]string, error) {
	if !step.Traits().StartsBrowser {
		return nil, nil
	}
	// A short --timeout is meant for the page, not for a launch.
	ctx, cancel := context.WithTimeoutCause(ctx, max(step.Settings.Timeout, launchTimeout),
		drivers.Errorf(codes.LaunchFailed, "the browser did not start or answer in time").Try("agent-browser doctor"))
	defer cancel()
	notices, err := r.enterSession(ctx, env, step, previous)
	if err != nil {
		return nil, err
	}
	if len(env.Session.Typed()) > 0 {
		env.Redactor = r.redactor(step.Settings) // the person may have typed while the step waited
	}
	return notices, nil
}

// perform runs a prepared step, and saves the login that it may have changed.
func (r *runner) perform(ctx context.Context, env *contract.Env, step *contract.Step, limit limit, notices []string) contract.Outcome {
	var result output.Result
	notifyEnd, err := observe(ctx, r.observers.Prepared, env, step)
	if err == nil {
		result, err = r.runWithin(ctx, env, step, limit)
	}
	for _, notice := range notices {
		result = result.With(warningField{strings.Join(notices, "; ")}).Warn("%s", notice)
	}
	outcome := contract.Outcome{Result: result, Failure: classify(ctx, env, err, limit)}
	notifyEnd(outcome)
	if traits := step.Traits(); traits.Closes {
		r.entered.forget()
	} else if traits.StartsBrowser {
		warnOf(env, logins.SaveSoon(env.Session))
	}
	return outcome
}

// runWithin runs a step's command within its time, and no longer than its session lives.
func (r *runner) runWithin(ctx context.Context, env *contract.Env, step *contract.Step, limit limit) (output.Result, error) {
	if !limit.unbounded {
		if limit.Duration <= 0 {
			return output.Result{}, context.DeadlineExceeded
		}
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, limit.Duration)
		defer cancel()
	}
	if env.Session == nil {
		return step.Command.Run(ctx, env)
	}
	ctx, unbind := env.Session.Bind(ctx)
	defer unbind()
	defer watchdog.Start(min(watchdog.PingAfter, step.Settings.Timeout/2), env.Session.Ping)()
	result, err := r.runInTab(ctx, env, step)
	// What killed a renderer may also have killed the spare one that its replacement was given.
	if env.Replaced != "" && drivers.CodeOf(err) == codes.TabCrashed && env.Tab.Documents() == 0 {
		return r.runInTab(ctx, env, step)
	}
	return result, err
}

// conclude completes a step's outcome, however it ended. One session's panic must not end the daemon, and every other session with it.
func conclude(env *contract.Env, outcome contract.Outcome, panicked any) contract.Outcome {
	if panicked != nil {
		outcome.Failure = drivers.Errorf(codes.Internal, "a bug in agent-browser: %v\n%s", panicked, debug.Stack()).Try("close, then open again")
	}
	if env.Tab != nil && outcome.Result.Origin == "" {
		outcome.Result.Origin = env.Tab.URL()
	}
	host, wasBlocked := drivers.DetailOf[session.BlockedHost](outcome.Failure)
	if s := env.Session; wasBlocked && s != nil && s.OnBlocked != nil {
		s.OnBlocked(s, string(host))
	}
	return outcome
}
