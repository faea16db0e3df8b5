// Package codes names every kind of failure. A code is printed in errors and in --json, so it never changes.
// The constants have no type, which lets them serve as a drivers.Code without this package importing anything.
package codes

// The call was not understood or allowed. These exit with status 2.
const (
	Usage         = "usage"
	NotAllowed    = "not_allowed_here"
	InputTooLarge = "input_too_large"
)

// The target names no one element that fits, or the element could not be used in time.
const (
	StaleRef      = "stale_ref"
	NotFound      = "not_found"
	Ambiguous     = "ambiguous"
	WrongElement  = "wrong_element"
	NotVisible    = "not_visible"
	NotActionable = "not_actionable"
	Covered       = "covered"
)

// The page did not take it, or is not as expected.
const (
	BadValue      = "bad_value"
	NoEffect      = "no_effect"
	RequestFailed = "request_failed"
	ExpectFailed  = "expect_failed"
	ScriptError   = "script_error"
)

// The page did not load, has left, or is blocked.
const (
	NavigationFailed = "navigation_failed"
	DownloadFailed   = "download_failed"
	DocumentGone     = "document_gone"
	DialogOpen       = "dialog_open"
	AtBreakpoint     = "at_breakpoint"
	UnsavedChanges   = "unsaved_changes"
)

// Time ran out, or someone stopped the step.
const (
	Timeout       = "timeout"
	ChainTimeout  = "chain_timeout"
	Cancelled     = "cancelled"
	SessionBusy   = "session_busy"
	SessionClosed = "session_closed"
)

// A guard stopped the step.
const (
	DomainBlocked        = "domain_blocked"
	PolicyDenied         = "policy_denied"
	ConfirmationRequired = "confirmation_required"
	AlreadyDone          = "already_done"
	GuardRefused         = "guard_refused"
	SecretRefused        = "secret_refused"
)

// Question is a task or a decision that waits for the caller's answer.
const Question = "question"

// The browser or the tab is not there.
const (
	LaunchFailed  = "launch_failed"
	ConnectFailed = "connect_failed"
	BrowserLost   = "browser_lost"
	TabCrashed    = "tab_crashed"
	TabGone       = "tab_gone"
	Paused        = "paused"
	Detached      = "detached"
)

// The daemon or the session cannot serve the call.
const (
	DaemonLost        = "daemon_lost"
	DaemonUnreachable = "daemon_unreachable"
	VersionMismatch   = "version_mismatch"
	SessionConflict   = "session_conflict"
)

// A file, a name or the order of steps is wrong.
const (
	FileError    = "file_error"
	BadStateFile = "bad_state_file"
	TooLarge     = "too_large"
	NoSuchName   = "name_not_found"
	NoSuchTab    = "tab_not_found"
	WrongState   = "wrong_state"
)

// The rest.
const (
	// Unsupported is what the driver cannot do, and BrowserRefused what the browser would not.
	Unsupported    = "unsupported"
	BrowserRefused = "browser_refused"
	// Internal is a bug of ours, and Failed anything else.
	Internal = "internal"
	Failed   = "failed"
)

// UnwrittenOutput is what each kind of client prints if standard output did not take all that a call gave it.
const UnwrittenOutput = "✗ the steps ran, but their output could not be written [" + FileError + "]\n" +
	"Try: check the disk or the pipe that takes it, and run again only what reads\n"

// IsUsage reports whether a code means that the call was refused before anything ran.
func IsUsage[Code ~string](code Code) bool {
	return code == Usage || code == NotAllowed || code == InputTooLarge
}
