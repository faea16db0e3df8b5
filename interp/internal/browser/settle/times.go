package settle

import "time"

// These are all the durations by which we decide that something is over. A test checks that docs/verdict.md lists the same.

// Limits on the timers that input makes the page set. A timer longer than Debounce does not count as part of the action.
const (
	// Prompt is the longest timer that a click or key waits for within its step.
	Prompt = 500 * time.Millisecond
	// Delayed is the longest timer that a call waits for at its end. A longer one usually just hides what the click showed, such as a toast.
	Delayed = time.Second
	// Debounce is the longest timer that is waited for after an edit, after a refused write, and before the page is left.
	Debounce = 3 * time.Second
	// Deferred is the longest timer that is waited for before a read-only page may write again.
	Deferred = 10 * time.Second
	// TimerSlack allows for a timer that is late, or that is set again for the rest of its time.
	TimerSlack = 250 * time.Millisecond
)

// Requests.
const (
	// AfterWrite and AfterRead are how soon after an answer a request must begin to follow from it.
	AfterWrite = 300 * time.Millisecond
	AfterRead  = 100 * time.Millisecond
	// OwnRead is how long a step waits for a read that it began, as the response may trigger a write.
	OwnRead = 500 * time.Millisecond
	// Loading is how long after a page or an action its scripts and data are waited for.
	Loading = 5 * time.Second
	// Body is how long a response's body is waited for after its headers. It may be a stream, or the page may never read it.
	Body = time.Second
	// PollGap is the least time between the requests of a poll. Closer ones are a page loading many things at once.
	PollGap = 40 * time.Millisecond
	// NetworkIdle is how long no request may begin for the network to count as idle.
	NetworkIdle = 500 * time.Millisecond
	// Longest bounds a wait whose context has no deadline.
	Longest = 20 * time.Second
)

// The page.
const (
	// FlushTimeout is how long we wait for a busy page to run its next animation frame and its queued tasks.
	FlushTimeout = 250 * time.Millisecond
	// Quiet is how long the page must be unchanged before a look, and QuietTimeout how long we wait for that.
	Quiet        = 120 * time.Millisecond
	QuietTimeout = 2500 * time.Millisecond
	// InputShown is how long a box that was clicked, or a field that was typed in, has to show it.
	InputShown = 500 * time.Millisecond
	// Response is how long the page has to take a drop, open a file picker or add rows, when there is no sign that it will.
	Response = time.Second
	// MaxRowWait bounds the wait for more rows when the only sign of them is weak, such as a timer, however high --timeout is.
	MaxRowWait = 15 * time.Second
	// ControlUpdate is how long a control has to show what it was set to.
	ControlUpdate = 2 * time.Second
	// Stuck is how long a page may leave a call of ours unanswered, or run a job that it has cut into slices.
	Stuck = 3 * time.Second
)

// Navigations.
const (
	// NavigationStart is how long a navigation or popup that was asked for may take to begin; some never do.
	NavigationStart = 1500 * time.Millisecond
	// AfterDOM is how long loading may go on after the DOM is ready before the page counts as loaded.
	AfterDOM = 3 * time.Second
	// FrameLoad bounds the wait for a subframe's navigation, or a popup's.
	FrameLoad = 5 * time.Second
)

// While it waits, a tracker checks its own state every CheckEvery, and queries the page every AskEvery.
const (
	CheckEvery = 10 * time.Millisecond
	AskEvery   = 100 * time.Millisecond
)
