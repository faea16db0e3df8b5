package act

import (
	"errors"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

func TestRetryReturnsTheFailureThatItWasGiven(t *testing.T) {
	notReady, attempts := NotYet(drivers.Errorf(codes.Timeout, "not ready")), 0
	err := Retry(t.Context(), 0, func() error { attempts++; return notReady })
	if !errors.Is(err, notReady) || drivers.CodeOf(err) != codes.Timeout {
		t.Errorf("got %v after %d attempts", err, attempts)
	}
}
