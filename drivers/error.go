package drivers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Error is a classified failure. Code branches on its Code and its Details, never on its text.
type Error struct {
	Code    codes.Code
	Message string
	// Quote holds whatever the page wrote, apart from Message so that it can be marked as untrusted.
	Quote string
	// Hint says what to try next.
	Hint string
	// Details is what the failure found, such as a list's options, each as a value of its own type. DetailOf reads one.
	Details []any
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

// With adds a detail.
func (e *Error) With(detail any) *Error {
	e.Details = append(slices.Clip(e.Details), detail)
	return e
}

// Showing adds a detail that the page wrote, and quotes it.
func (e *Error) Showing(detail fmt.Stringer) *Error { return e.With(detail).Quoting(detail.String()) }

// Prefixed returns a copy whose message begins with some words.
func (e *Error) Prefixed(format string, args ...any) *Error {
	prefixed := *e
	prefixed.Message = fmt.Sprintf(format, args...) + e.Message
	return &prefixed
}

// DetailOf returns the first detail of a type that the Error in err's chain has.
func DetailOf[T any](err error) (detail T, ok bool) {
	if failure, _ := errors.AsType[*Error](err); failure != nil {
		for _, each := range failure.Details {
			if detail, ok = each.(T); ok {
				break
			}
		}
	}
	return detail, ok
}

// CodeOf returns the code of the Error in err's chain, or "".
func CodeOf(err error) codes.Code {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	return ""
}

// LoadError is the browser's own account of why a page did not load, with a name such as ERR_CERT_DATE_INVALID in it.
type LoadError string

// LoadFailed is the failure of a page that did not load.
func LoadFailed(why string) *Error {
	return Errorf(codes.NavigationFailed, "the page did not load: %s", why).With(LoadError(why)).
		Try("check the address and that the server is up")
}

// ExceptionName is the name of what a script threw, such as SyntaxError.
type ExceptionName string

// ScriptThrew is the failure of a script, given the browser's description of the exception, which begins with its name.
func ScriptThrew(description string) *Error {
	name, _, _ := strings.Cut(description, ":")
	return Errorf(codes.ScriptError, "the script threw").With(ExceptionName(name)).Quoting(description).Try("fix the script")
}
