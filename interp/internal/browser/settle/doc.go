// Package settle is the one answer to two questions about a tab: is it over, and did it work?
//
// A [Tracker] hears the tab's requests and exceptions, and asks the page about its timers and messages. [Tracker.Await]
// waits for as much of that as a [Moment] calls for, and [Tracker.Take] gives the [Verdict]. Every time that either
// uses stands in times.go.
package settle
