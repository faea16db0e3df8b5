package settle

import "time"

// These are all the times by which we decide that something is over. docs/verdict.md repeats them, and a test holds the two together.

// The timers that input sets. One that is longer than Debounce is no part of the action.
const (
	// Prompt is the longest timer that a click or key waits for within its step.
	Prompt = 500 * time.Millisecond
	// Delayed is the longest that a call waits for at its end. A longer one mostly takes away what the click has shown.
	Delayed = time.Second
	// Debounce is the longest that is waited for after an edit, after a refused write, and before the page is left.
	Debounce = 3 * time.Second
	// Deferred is the longest that is waited for before a page whose writes were refused may write again.
	Deferred = 10 * time.Second
	// TimerSlack allows for a timer that is late, or that is set again for the rest of its time.
	TimerSlack = 250 * time.Millisecond
)

// Requests.
const (
	// AfterWrite and AfterRead are how soon after an answer a request must begin to follow from it.
	AfterWrite = 300 * time.Millisecond
	AfterRead  = 100 * time.Millisecond
	// OwnRead is how long a step waits for a read of its own, in case that is the first half of a write.
	OwnRead = 500 * time.Millisecond
	// Loading is how long after a page or an action its scripts and data are waited for.
	Loading = 5 * time.Second
	// Body is how long the rest of an answer is waited for. It may be a stream, or the page may never read it.
	Body = time.Second
	// PollGap tells a poll from a page that loads many things at once.
	PollGap = 40 * time.Millisecond
	// NetworkIdle is how long no request may begin for the network to count as idle.
	NetworkIdle = 500 * time.Millisecond
	// Longest bounds a wait that no step's time does.
	Longest = 20 * time.Second
)

// The page.
const (
	// FlushTimeout is how long a page that is at work may keep its next frame and tasks waiting.
	FlushTimeout = 250 * time.Millisecond
	// Quiet is how long the page must not have changed for a look, and Restless how long it has to get there.
	Quiet        = 120 * time.Millisecond
	QuietTimeout = 2500 * time.Millisecond
	// Echo is how long a box that was clicked, or a field that was typed in, has to show it.
	Echo = 500 * time.Millisecond
	// Response is how long the page has to take a drop, open a file picker or add rows, when there is no sign that it will.
	Response = time.Second
	// Linger bounds the wait for rows on a sign that may mean nothing, such as a timer, however high --timeout is.
	Linger = 15 * time.Second
	// ControlUpdate is how long a control has to show what it was set to.
	ControlUpdate = 2 * time.Second
	// Stuck is how long a page may leave a question of ours unanswered, or be at a job that it has cut into slices.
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
