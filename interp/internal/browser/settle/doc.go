// Package settle decides when an action in a tab is over, and whether it worked.
//
// A [Tracker] listens to the tab's requests and exceptions, and queries the page for its timers and messages. [Tracker.Await] waits for as
// much of that as a [Moment] calls for, and [Tracker.TakeVerdict] gives the [Verdict].
// All their timeouts are in times.go.
package settle
