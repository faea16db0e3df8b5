package engine

import (
	"context"
	"errors"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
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

// classify gives an error its code, and says what timed out if that is the cause.
func classify(ctx context.Context, env *contract.Env, err error, limit limit) *drivers.Error {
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
