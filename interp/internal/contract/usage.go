package contract

import (
	"errors"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
)

// AsFailure returns the failure in err's chain. Any other error is taken for one of usage, as it comes before a step could run.
func AsFailure(err error) *drivers.Error {
	if failure, ok := errors.AsType[*drivers.Error](err); ok {
		return failure
	}
	failure := &drivers.Error{Code: codes.Usage, Message: err.Error()}
	if usage, ok := errors.AsType[*cli.UsageError](err); ok {
		failure.Hint = usage.Hint
	} else if _, ok := errors.AsType[*config.GuardError](err); ok {
		failure.Code = codes.NotAllowed
	} else if errors.Is(err, chain.ErrTooLarge) {
		failure.Code, failure.Hint = codes.InputTooLarge, "split it into several calls"
	}
	return failure
}

// AlreadyRunning refuses to start a second recording of one kind.
func AlreadyRunning(stop string) error {
	return drivers.Errorf(codes.WrongState, "one is running already").Try("%s first", stop)
}

// NotRunning refuses to stop a recording that was not started.
func NotRunning(start string) error {
	return drivers.Errorf(codes.WrongState, "none is running").Try("%s first", start)
}
