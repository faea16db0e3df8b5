package drivers

import (
	"errors"
	"fmt"

	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Error is a classified failure.
type Error struct {
	Code    codes.Code
	Message string
	// Quote holds whatever the page wrote, apart from Message so that it can be marked as untrusted.
	Quote string
	// Hint says what to try next.
	Hint string
}

// Errorf makes an Error.
func Errorf(code codes.Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// Try sets the hint.
func (e *Error) Try(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Quoting sets the page's text.
func (e *Error) Quoting(text string) *Error {
	e.Quote = text
	return e
}

// CodeOf returns the code of the Error in err's chain, or "".
func CodeOf(err error) codes.Code {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	return ""
}
