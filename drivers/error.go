package drivers

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Error is a classified failure. Code branches on its Code and its details, never on its text.
type Error struct {
	Code    codes.Code
	Message string
	// Quote holds whatever the page wrote, apart from Message so that it can be marked as untrusted.
	Quote string
	// Hint says what to try next.
	Hint string
	// details are what the failure found, such as a list's options. A slice would make Error incomparable, which errors.Is passes over.
	details *detail
}

// detail is a list, the latest first.
type detail struct {
	value   any
	earlier *detail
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

// With adds a detail, which is a value of its own type. DetailOf reads it.
func (e *Error) With(value any) *Error {
	e.details = &detail{value, e.details}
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

// DetailOf returns the latest detail of a type that the Error in err's chain has.
func DetailOf[T any](err error) (value T, ok bool) {
	if failure, _ := errors.AsType[*Error](err); failure != nil {
		for each := failure.details; each != nil && !ok; each = each.earlier {
			value, ok = each.value.(T)
		}
	}
	return value, ok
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
	name := description[:strings.IndexAny(description+":", ":\n")]
	return Errorf(codes.ScriptError, "the script threw").With(ExceptionName(name)).Quoting(description).Try("fix the script")
}
