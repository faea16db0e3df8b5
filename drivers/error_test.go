package drivers

import (
	"fmt"
	"testing"

	"github.com/agentbrowser/agent-browser/internal/codes"
)

func TestAnExceptionWithoutAMessageHasItsName(t *testing.T) {
	if name, _ := DetailOf[ExceptionName](ScriptThrew("SyntaxError\n    at <anonymous>:1:7")); name != "SyntaxError" {
		t.Errorf("got %q", name)
	}
}

func TestAFailureKeepsItsDetails(t *testing.T) {
	failure := ScriptThrew("SyntaxError: missing )")
	prefixed := failure.Prefixed("line %d: ", 3).With(LoadError("ERR_FAILED"))
	wrapped := fmt.Errorf("wrapped: %w", prefixed)
	if name, ok := DetailOf[ExceptionName](wrapped); !ok || name != "SyntaxError" || CodeOf(wrapped) != codes.ScriptError {
		t.Errorf("got %q and %q", name, CodeOf(wrapped))
	}
	if _, ok := DetailOf[LoadError](failure); ok || failure.Message != "the script threw" {
		t.Errorf("the copy has changed its original: %v", failure)
	}
	if _, ok := DetailOf[LoadError]((*Error)(nil)); ok {
		t.Error("no failure has a detail")
	}
	if copied := *failure; copied != *failure {
		t.Error("a copy differs from its original")
	}
}
