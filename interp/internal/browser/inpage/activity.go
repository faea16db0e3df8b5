package inpage

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
)

// What comes of an action: watch.js, messages.js, motion.js and handover.js.
var (
	// Watch starts recording a new action's Activity, and returns the previous one's. Report returns the Activity so far.
	Watch  = Function[None, Activity]{"watch"}
	Report = Function[Question, Activity]{"report"}
	// Flush waits until the page has run the animation-frame callbacks and tasks that the input queued.
	Flush = Function[FlushArgs, None]{"flush"}
	// HasUnsaved asks the page what it would say if it were left now.
	HasUnsaved = Function[None, bool]{"hasUnsaved"}
)

//go:embed timers.js
var timers string

// InstallTimers gives a frame the script that tracks the timers and other deferred work that input causes.
func InstallTimers(ctx context.Context, frame drivers.Frame) error {
	_, err := frame.Evaluate(ctx, timers)
	return err
}

// Millis is a time as the page script counts it.
type Millis float64

// Milliseconds converts a duration.
func Milliseconds(d time.Duration) Millis { return Millis(d.Milliseconds()) }

// Duration converts back.
func (m Millis) Duration() time.Duration {
	return time.Duration(float64(m) * float64(time.Millisecond))
}

// Tone is the kind of a message, judged by its role, class and colour. That of a plain one is "".
type Tone string

// The tones.
const (
	Error Tone = "error"
	Good  Tone = "good"
	// Alert has only that role, Red only its colour, and Invalid is a field that is marked as invalid.
	Alert   Tone = "alert"
	Red     Tone = "red"
	Invalid Tone = "field"
)

type (
	// FlushArgs has the timeout for a busy page to run its queued tasks.
	FlushArgs struct{ Patience Millis }
	// Question asks for an Activity.
	Question struct {
		FlushArgs
		// Following says that the action's requests are in flight, so new timers are the action's. Otherwise that holds only for Tail.
		Following bool
		Tail      Millis
		// Edited names the fields of the document before, to know its form if that has come back. It is nil in the same document.
		Edited []string
	}
	// Activity is what a page has done since Watch, and how it stands.
	Activity struct {
		Origins []string
		// Untimed says that the frame lacks the script of InstallTimers.
		Untimed  bool
		Work     []Work
		QuietFor Millis
		// Changed says that anything is different, Redrawn that text has come or gone, and Edits that a field has had input.
		Changed, Redrawn, Edits bool
		Messages                []Message
		Form                    SentForm
		// Box names a box or radio button that was pressed, and is as it was.
		Box string
		// Edited names the fields that have had input in this document.
		Edited []string
		// HasPassword says that it shows a field for one, and SignIn that it asks for nothing but that and a name.
		HasPassword, SignIn bool
		Blank               bool
	}
	// Work is something that the page deferred because of input: a timer, or a task of a worker, a database or WebCrypto.
	// A job in slices is one timer with no delay, as old as its first slice.
	Work struct {
		// IsMotion marks an animation, which ends as a timer does.
		IsTimer, IsMotion bool
		Delay, Age        Millis
	}
	// Message is a text that the page marks as one.
	Message struct {
		Text string
		Tone Tone
		// IsBox says that it has a box of its own, and Floats that this lies over the page, as a toast does.
		IsBox, Floats bool
		// Showing is false of one that has gone again. Anew says that it was put up since Watch.
		Showing, Anew bool
		// These say where it is from the form.
		Near, InForm bool
	}
	// SentForm is the form that the input may have sent: a form element, or whatever holds some fields and their button.
	SentForm struct {
		// Submitted says that a submit event fired, and Pressed only that a button or Enter was pressed.
		Submitted, Pressed bool
		// Present says that it still shows, and Emptied that it has lost the text that it was given.
		Present, Emptied, HasFields bool
		// Locked says that it holds its text, and that the button that was pressed has been disabled.
		Locked bool
		// Unsent names the fields for which the browser would not send it.
		Unsent []string
	}
)

// Add joins the activity of a frame to that of its page.
func (a *Activity) Add(frame Activity) {
	a.Origins, a.Work = slices.Concat(a.Origins, frame.Origins), slices.Concat(a.Work, frame.Work)
	a.Messages, a.Edited = slices.Concat(a.Messages, frame.Messages), slices.Concat(a.Edited, frame.Edited)
	a.Changed, a.Redrawn, a.Edits = a.Changed || frame.Changed, a.Redrawn || frame.Redrawn, a.Edits || frame.Edits
	a.QuietFor, a.HasPassword = min(a.QuietFor, frame.QuietFor), a.HasPassword || frame.HasPassword
	if frame.Form.Submitted || frame.Form.Pressed || len(frame.Form.Unsent) > 0 {
		a.Form = frame.Form
	}
	if frame.Box != "" {
		a.Box = frame.Box
	}
}
