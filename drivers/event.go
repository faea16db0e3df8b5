package drivers

import (
	"context"
	"io"
)

// Event is something that happened in a context. Page is nil when it concerns the whole context.
type Event struct {
	Page Page
	// Detail is one of the types below.
	Detail any
}

// PageOpened announces a tab. Opener is set for a popup.
type PageOpened struct {
	Opener Page
	URL    string
}

// PopupExpected says that a PageOpened is about to follow.
type PopupExpected struct{}

// PageClosed says that the tab is gone.
type PageClosed struct{}

// PageBroken says that the tab remains but cannot be driven any more.
type PageBroken struct{ Err error }

// ContextLost says that the whole context is gone.
type ContextLost struct{ Err error }

// ContextPaused says that the person has stopped agents or, without an error, let them go on.
type ContextPaused struct{ Err error }

// Phase is how far a navigation has come.
type Phase int

// The phases of a navigation. Abandoned means that no new document came of it.
const (
	Requested Phase = iota
	Started
	Abandoned
	Committed
	SameDocument
	DOMReady
	Loaded
)

// Navigation reports the progress of one frame.
type Navigation struct {
	Phase   Phase
	FrameID string
	Main    bool
	URL     string
	// Failure is the browser's reason, when what committed is its error page.
	Failure string
}

// FrameGone says that a frame's requests will have no further events.
type FrameGone struct{ FrameID string }

// Dialog is an alert, confirm, prompt or beforeunload that has opened.
type Dialog struct{ Type, Message, DefaultPrompt string }

// DialogClosed says that the open dialog was answered.
type DialogClosed struct{}

// ConsoleMessage is one call of the console API.
type ConsoleMessage struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Args describe the arguments, each with a type and a value or description.
	Args []map[string]any `json:"args"`
}

// PageError is an uncaught exception.
type PageError struct {
	Text   string  `json:"text"`
	URL    *string `json:"url"`
	Line   int     `json:"line"`
	Column int     `json:"column"`
}

// Request starts a request, or the next hop of a redirect with the same ID.
type Request struct {
	ID, FrameID, Method, URL, ResourceType, Body string
	Headers                                      map[string]string
	// Worker says that it fetches a worker's script, or that a worker made it.
	Worker bool
	// Initiator is the code that made it, the innermost call first, or the place in a document that names it.
	Initiator []CallSite
}

// CallSite is a place in a script. Lines and columns count from 0.
type CallSite struct {
	Function string `json:"functionName"`
	URL      string `json:"url"`
	Line     int    `json:"lineNumber"`
	Column   int    `json:"columnNumber"`
}

// Response reports a request's status and headers.
type Response struct {
	ID, StatusText, MIMEType, Protocol string
	Status                             int
	Headers                            map[string]string
}

// RequestHeaders reports the headers as they went out, cookies included.
type RequestHeaders struct {
	ID      string
	Headers map[string]string
}

// RequestDone ends a request.
type RequestDone struct {
	ID, Failure string
	Size        int
}

// SocketFrame is one message of a WebSocket or an event stream.
type SocketFrame struct {
	ID, Data string
	Sent     bool
}

// Download announces a download that has begun.
type Download struct {
	URL, Filename string
	// Save waits for the download to finish and copies its bytes.
	Save func(context.Context, io.Writer) error
}
