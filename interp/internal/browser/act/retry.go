package act

import (
	"context"
	"errors"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// Retry repeats attempt while it fails with a retryable error. At the timeout it returns the last such error.
func Retry(ctx context.Context, timeout time.Duration, attempt func() error) error {
	deadline := time.Now().Add(timeout)
	var last error
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := attempt()
		if last != nil && errors.Is(err, context.DeadlineExceeded) {
			return last
		}
		if !isRetryable(err) || time.Now().After(deadline) {
			return err
		}
		last = err
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			if cause := context.Cause(ctx); !errors.Is(cause, context.DeadlineExceeded) {
				return cause
			}
			return last
		}
	}
}

func isRetryable(err error) bool {
	if refused, isRefusal := errors.AsType[inpage.Refusal](err); isRefusal {
		return !refused.Final
	}
	return drivers.CodeOf(err) == codes.DocumentGone
}

// NotYet marks a failure as one that Retry tries again.
func NotYet(failure *drivers.Error) error { return inpage.Refusal{Failure: *failure} }

// retry is Retry for an action. What the page requests while the element is awaited is not the action's doing.
func (a *Actor) retry(ctx context.Context, attempt func() error) error {
	var last error
	return Retry(ctx, a.Timeout, func() error {
		if code := drivers.CodeOf(last); code == codes.NotFound || code == codes.NotVisible {
			a.Tab.Tracker.Restart()
		}
		last = attempt()
		return last
	})
}

// attempt retries an action on a target, finding it anew each time.
func (a *Actor) attempt(ctx context.Context, target locator.Target, action func(inFrame) error) error {
	return a.retry(ctx, func() error {
		at, err := a.locate(ctx, target)
		if err != nil {
			return err
		}
		return action(at)
	})
}
