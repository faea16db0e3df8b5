package engine

import (
	"context"
	"errors"
	"runtime/debug"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/watchdog"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// limit is the time that a step may take; ofChain says that its command string has less left than a step's.
type limit struct {
	time.Duration
	unbounded, ofChain bool
}

func limitOf(step *contract.Step, spent time.Duration) limit {
	settings := step.Settings
	if waiter, ok := step.Command.(contract.Waiter); ok {
		asked := waiter.Waits(settings)
		return limit{Duration: asked, unbounded: asked == 0}
	}
	left := settings.ChainTimeout - spent
	if settings.Given(&settings.Timeout) && !settings.Given(&settings.ChainTimeout) {
		left = max(settings.ChainTimeout, settings.Timeout) - spent
	}
	return limit{Duration: min(left, settings.Timeout), ofChain: left < settings.Timeout}
}

func (r *runner) newEnv(ctx context.Context, step *contract.Step) *contract.Env {
	env := &contract.Env{
		InScript: step.InScript,
		Settings: step.Settings, Host: r.host, Scope: contract.ScopeOf(ctx), Stdin: r.call.Stdin, Runner: r,
		Redactor: r.redactor(step.Settings), Sessions: &r.Sessions, Inbox: &r.Inbox, Dashboard: r.Dashboard,
	}
	if env.Guarded() {
		env.Scope.Barred = r.Dashboard.Serves
	}
	if traits := step.Traits(); !traits.Acts && (traits.Looks || traits.Recorded) {
		env.Checks = true
	}
	if r.brief != nil {
		env.Typed = r.brief.typed
	}
	return env
}

// execute is the one way in which a step runs.
func (r *runner) execute(ctx context.Context, step *contract.Step, limit limit) (outcome contract.Outcome) {
	env := r.newEnv(ctx, step)
	began := time.Now()
	answered, err := observe(ctx, r.observers.Asked, env, step)
	defer func() {
		// One session's fault must not end the daemon, and every other session with it.
		if cause := recover(); cause != nil {
			outcome.Failure = drivers.Errorf(codes.Internal, "a bug in agent-browser: %v\n%s", cause, debug.Stack()).Try("close, then open again")
		}
		if env.Tab != nil && outcome.Result.Origin == "" {
			outcome.Result.Origin = env.Tab.URL()
		}
		outcome.Took = time.Since(began)
		if failure, s := outcome.Failure, env.Session; failure != nil && failure.Code == codes.DomainBlocked && s != nil && s.OnBlocked != nil {
			s.OnBlocked(s, failure.Quote)
		}
		answered(outcome)
	}()

	var result output.Result
	var notices []string
	if err == nil {
		err = env.Scope.Admit(step)
	}
	if err == nil {
		result, err = r.permit(ctx, env, step)
	}
	wasThere := r.Sessions.Latest(step.Settings.Session)
	if err == nil && step.Traits().HoldsSession {
		err = r.hold(ctx, step.Settings)
	}
	if err == nil {
		var end func()
		end, err = r.awaitPerson(ctx, step)
		defer end()
	}
	if err == nil && step.Traits().StartsBrowser {
		notices, err = r.prepare(ctx, env, step, wasThere)
	}
	if err != nil {
		return contract.Outcome{Result: result, Failure: r.classify(ctx, env, err, limit)}
	}

	began = time.Now()
	ended, err := observe(ctx, r.observers.Prepared, env, step)
	if err == nil {
		result, err = r.runWithin(ctx, env, step, limit)
	}
	outcome = contract.Outcome{Result: result, Failure: r.classify(ctx, env, err, limit)}
	for _, notice := range notices {
		outcome.Result = outcome.Result.With(warningField{strings.Join(notices, "; ")}).Say("⚠ %s", notice)
	}
	ended(outcome)
	if traits := step.Traits(); traits.Closes {
		r.entered.forget()
	} else if env.Session != nil && traits.StartsBrowser {
		warnOf(env, logins.SaveSoon(env.Session))
	}
	return outcome
}

// prepare starts the step's session, and returns what the agent has yet to be told of it.
func (r *runner) prepare(ctx context.Context, env *contract.Env, step *contract.Step, wasThere *session.Session) ([]string, error) {
	// A short --timeout is meant for the page, not for a launch.
	ctx, cancel := context.WithTimeoutCause(ctx, max(step.Settings.Timeout, launchTimeout),
		drivers.Errorf(codes.LaunchFailed, "the browser did not start or answer in time").Try("agent-browser doctor"))
	defer cancel()
	notices, err := r.enterSession(ctx, env, step, wasThere)
	if err != nil {
		return nil, err
	}
	if len(env.Session.Typed()) > 0 {
		env.Redactor = r.redactor(step.Settings) // the person may have typed while the step waited
	}
	return notices, nil
}

// hold takes the session's turn for the rest of the call.
func (r *runner) hold(ctx context.Context, settings *config.Settings) error {
	if r.held[settings.Session] != nil {
		return nil
	}
	busy := drivers.Errorf(codes.SessionBusy, "another command has held the session for too long").
		Try("close, which interrupts it, or use --session NAME")
	ctx, cancel := context.WithTimeoutCause(ctx, max(settings.ChainTimeout, settings.Timeout)+5*time.Second, busy)
	defer cancel()
	release, err := r.Sessions.Hold(ctx, settings.Session)
	if err == nil {
		r.held[settings.Session] = release
	}
	return err
}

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
	defer watchdog.Start(min(watchdog.Suspicion, step.Settings.Timeout/2), env.Session.Ping)()
	result, err := r.runInTab(ctx, env, step)
	// What killed a renderer may also have killed the spare one that its replacement was given.
	if env.Replaced != "" && drivers.CodeOf(err) == codes.TabCrashed && env.Tab.Documents() == 0 {
		return r.runInTab(ctx, env, step)
	}
	return result, err
}

func (r *runner) classify(ctx context.Context, env *contract.Env, err error, limit limit) *drivers.Error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*drivers.Error](err); ok {
		if failure.Code == codes.BrowserLost && env.Session != nil {
			env.Session.LossReported = true
		}
		return failure
	}
	if ctx.Err() != nil {
		return drivers.Errorf(codes.Cancelled, "the caller stopped it").Try("snapshot -i to see how far it got")
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		return drivers.Errorf(codes.Failed, "%v", err)
	}
	if limit.ofChain {
		return drivers.Errorf(codes.ChainTimeout, "the command string has used up its time").Try("run the rest as another call")
	}
	if env.Tab != nil && env.Tab.Loading() {
		stopping, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = env.Tab.Stop(stopping)
		return drivers.Errorf(codes.Timeout, "a navigation began, but the server did not answer in %v, so it was stopped", limit.Duration).
			Try("--timeout MS for a slow site; the server may have received the request")
	}
	return drivers.Errorf(codes.Timeout, "the page did not answer in %v; it may be busy or stuck", limit.Duration).
		Try("--timeout MS; or open URL, which replaces a stuck tab")
}
