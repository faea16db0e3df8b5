package drivers

import (
	"context"
	"encoding/json"
)

// Page is one tab.
type Page interface {
	// ID is the browser's own name for the tab.
	ID() string
	MainFrame() Frame
	// Navigate returns when the navigation has committed or failed. It reports progress through events.
	Navigate(ctx context.Context, url string) error
	// Traverse moves through history: -1 is back, 1 is forward and 0 reloads.
	Traverse(ctx context.Context, delta int) error
	StopLoading(context.Context) error
	// Mouse and Keys send input, which is trusted given the ability TrustedInput, and return when the page has handled it.
	Mouse(context.Context, ...MouseEvent) error
	Keys(context.Context, ...KeyEvent) error
	InsertText(ctx context.Context, text string) error
	Screenshot(context.Context, Shot) ([]byte, error)
	// CatchFileChooser runs trigger and returns the frame and script key of the input whose picker it opened.
	CatchFileChooser(ctx context.Context, trigger func() error) (Frame, int, error)
	AnswerDialog(ctx context.Context, accept bool, text string) error
	ResponseBody(ctx context.Context, requestID string) ([]byte, error)
	BringToFront(context.Context) error
	Close(context.Context) error
}

// Frame is a place for documents in a page; it outlives a navigation.
//
// The value of Options.Script must have these methods: call(name, argument), which resolves to JSON text;
// element(key) and keyOf(element); shadowCount(); adoptRoots(...roots), adoptListeners(...elements) and adoptHandlers(sources).
// A driver without TrustedInput also needs vouchFor(event), pointInFrame(frame, x, y) and fromScrollStart(box).
type Frame interface {
	// Call runs a named function of Options.Script, in an isolated world where there is one.
	Call(ctx context.Context, name string, argument, result any) error
	// Evaluate runs source among the page's own scripts and awaits its value.
	Evaluate(ctx context.Context, source string) (Value, error)
	// Child returns the frame shown by the element with this script key.
	Child(ctx context.Context, key int) (Frame, error)
	// Reveal hands the script what it cannot see: closed shadow roots and elements with listeners.
	Reveal(ctx context.Context) error
}

// Value is the result of Frame.Evaluate.
type Value struct {
	JSON json.RawMessage
	// Special spells a value that JSON cannot hold, such as undefined or NaN.
	Special string
	// Function says that JSON is the source text of a function.
	Function bool
}

// MouseAction is the kind of a MouseEvent.
type MouseAction int

// The mouse actions.
const (
	MouseMove MouseAction = iota
	MouseDown
	MouseUp
	MouseWheel
)

// MouseEvent is in CSS pixels of the top frame's viewport.
type MouseEvent struct {
	Action MouseAction
	X, Y   float64
	// Button is left, middle or right: the one pressed, released or held during a move.
	Button         string
	Clicks         int
	DeltaX, DeltaY float64
	Modifiers      Modifiers
}

// Modifiers is a set of held keys.
type Modifiers int

// The modifier keys.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// KeyEvent presses or releases one key. Key and Code are as in the DOM.
type KeyEvent struct {
	Down      bool
	Key, Code string
	Text      string
	KeyCode   int
	Modifiers Modifiers
	// Command is the editing command, such as "selectAll", that the browser's system would attach to the key.
	Command string
}

// Rect is a box in CSS pixels.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Shot describes a screenshot.
type Shot struct {
	JPEG    bool
	Quality int
	// Clip is in page coordinates; nil means the viewport.
	Clip *Rect
	// BeyondViewport says that Clip reaches outside the viewport.
	BeyondViewport bool
	// ViewportClip is Clip from the viewport's corner, if all of it is on screen.
	ViewportClip *Rect
}
