// Package codes names every kind of failure. A code is printed in errors and in --json, so it never changes.
package codes

// Code is the stable name of a kind of failure.
type Code string

// The call was not understood or allowed. These exit with status 2.
const (
	Usage         Code = "usage"
	NotAllowed    Code = "not_allowed_here"
	InputTooLarge Code = "input_too_large"
)

// The target names no one element that fits, or the element could not be used in time.
const (
	StaleRef      Code = "stale_ref"
	NotFound      Code = "not_found"
	Ambiguous     Code = "ambiguous"
	WrongElement  Code = "wrong_element"
	NotVisible    Code = "not_visible"
	NotActionable Code = "not_actionable"
	Covered       Code = "covered"
)

// The page did not take it, or is not as expected.
const (
	BadValue      Code = "bad_value"
	NoEffect      Code = "no_effect"
	RequestFailed Code = "request_failed"
	ExpectFailed  Code = "expect_failed"
	ScriptError   Code = "script_error"
)

// The page did not load, has left, or is blocked.
const (
	NavigationFailed Code = "navigation_failed"
	DownloadFailed   Code = "download_failed"
	DocumentGone     Code = "document_gone"
	DialogOpen       Code = "dialog_open"
	AtBreakpoint     Code = "at_breakpoint"
	UnsavedChanges   Code = "unsaved_changes"
)

// Time ran out, or someone stopped the step.
const (
	Timeout       Code = "timeout"
	ChainTimeout  Code = "chain_timeout"
	Cancelled     Code = "cancelled"
	SessionBusy   Code = "session_busy"
	SessionClosed Code = "session_closed"
)

// A guard stopped the step.
const (
	DomainBlocked        Code = "domain_blocked"
	PolicyDenied         Code = "policy_denied"
	ConfirmationRequired Code = "confirmation_required"
	AlreadyDone          Code = "already_done"
	GuardRefused         Code = "guard_refused"
	SecretRefused        Code = "secret_refused"
)

// Question is a task or a decision that waits for the caller's answer.
const Question Code = "question"

// The browser or the tab is not there.
const (
	LaunchFailed  Code = "launch_failed"
	ConnectFailed Code = "connect_failed"
	BrowserLost   Code = "browser_lost"
	TabCrashed    Code = "tab_crashed"
	TabGone       Code = "tab_gone"
	Paused        Code = "paused"
	Detached      Code = "detached"
)

// The daemon or the session cannot serve the call.
const (
	DaemonLost        Code = "daemon_lost"
	DaemonUnreachable Code = "daemon_unreachable"
	VersionMismatch   Code = "version_mismatch"
	SessionConflict   Code = "session_conflict"
)

// A file, a name or the order of steps is wrong.
const (
	FileError    Code = "file_error"
	BadStateFile Code = "bad_state_file"
	TooLarge     Code = "too_large"
	NoSuchName   Code = "name_not_found"
	NoSuchTab    Code = "tab_not_found"
	WrongState   Code = "wrong_state"
)

// The rest.
const (
	// Unsupported is what the driver cannot do, and BrowserRefused what the browser would not.
	Unsupported    Code = "unsupported"
	BrowserRefused Code = "browser_refused"
	// Internal is a bug of ours, and Failed anything else.
	Internal Code = "internal"
	Failed   Code = "failed"
)

// IsUsage reports whether a code means that the call was refused before anything ran.
func IsUsage(code Code) bool {
	return code == Usage || code == NotAllowed || code == InputTooLarge
}
