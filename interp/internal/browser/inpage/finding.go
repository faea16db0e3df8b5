package inpage

import "github.com/agentbrowser/agent-browser/interp/internal/words/locator"

// Finding elements: find.js, inspect.js and durable.js.
var (
	Pin      = ElementFunction[PinArgs, Pinned]{"pin"}
	PinFrame = ElementFunction[None, Pinned]{"pinFrame"}
	Count    = ElementFunction[None, Matches]{"count"}
	Durable  = ElementFunction[DurableArgs, []locator.Part]{"durable"}
	Frames   = Function[None, []Pinned]{"frames"}
)

type (
	// PinArgs with Acting refuses several matches.
	PinArgs struct{ Acting bool }
	// DurableArgs with Nameless does without the element's own text.
	DurableArgs struct{ Nameless bool }
	// Matches is how many elements a target names.
	Matches struct{ Attached, Visible int }
)
