package act

import (
	"context"
	"errors"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Tie is the failure of a description that fits several elements equally well.
type Tie struct {
	inpage.Refusal
	Count int
}

func (t Tie) Unwrap() error { return t.Refusal }

// Count is how many elements a target names now; it does not wait. A ref whose element has gone counts none.
func (a *Actor) Count(ctx context.Context, target locator.Target) (count inpage.Matches, err error) {
	at, err := a.locate(ctx, target)
	if tie, tied := errors.AsType[Tie](err); tied {
		return inpage.Matches{Attached: tie.Count, Visible: tie.Count}, nil
	}
	if drivers.CodeOf(err) == codes.NotFound {
		return count, nil
	}
	if err != nil {
		return count, err
	}
	if count, err = ask(ctx, at, inpage.Count, nil); drivers.CodeOf(err) == codes.StaleRef {
		return count, nil
	}
	return count, err
}

// Box returns where a target is drawn, in the top frame's viewport.
func (a *Actor) Box(ctx context.Context, target locator.Target) (box drivers.Rect, err error) {
	err = a.attempt(ctx, target, func(at inFrame) (err error) {
		if box, err = ask(ctx, at, inpage.Box, nil); err == nil {
			box, err = BoxOnScreen(ctx, at.frame, box)
		}
		return err
	})
	return box, err
}

// BoxOnScreen takes a box from a frame's viewport to the tab's.
func BoxOnScreen(ctx context.Context, frame *session.Frame, box drivers.Rect) (_ drivers.Rect, err error) {
	for ; frame.Parent != nil && err == nil; frame = frame.Parent {
		var inner inpage.View
		if inner, err = inpage.Metrics.Call(ctx, frame, nil); err == nil {
			box, err = ask(ctx, pinned(frame.Owner), inpage.BoxThrough, inpage.FramedBox{Box: box, Width: inner.Width, Height: inner.Height})
		}
	}
	return box, err
}

// Sketch names a target's element for a person, or returns "" if it is not there now. A description names it already.
func Sketch(ctx context.Context, tab *session.Tab, target locator.Target) (sketch string) {
	ctx, done, err := tab.Use(ctx)
	defer done()
	if err == nil && target.Description() == "" {
		sketch, _ = On(ctx, &Actor{Tab: tab}, target, inpage.Sketch, nil)
	}
	return sketch
}

// ShowsText reports whether the selected frame, or one in it, shows the text.
func (a *Actor) ShowsText(ctx context.Context, text string) bool {
	return !a.Tab.Frame().Each(ctx, func(frame *session.Frame) bool {
		shown, _ := inpage.ShowsText.Call(ctx, frame, inpage.Words{Text: text})
		return !shown
	})
}

// Holds reports whether a script, or the function that it is, gives a truthy value.
func (a *Actor) Holds(ctx context.Context, source string) (bool, error) {
	value, err := a.Tab.Frame().Evaluate(ctx, source)
	if err == nil && value.Function {
		value, err = a.Tab.Frame().Evaluate(ctx, "("+source+"\n)()")
	}
	falsy := []string{"", "undefined", "NaN", "-0", "0n", "null", "false", "0", `""`}
	return !slices.Contains(falsy, value.Special+string(value.JSON)), err
}

// Durable finds a locator that names a target's element alone, from the frame that selectors address, and outlasts its ref.
func (a *Actor) Durable(ctx context.Context, target locator.Target) (locator.Target, error) {
	element, err := a.Pin(ctx, target, true)
	if err != nil {
		return locator.Target{}, err
	}
	return a.DurableFor(ctx, element)
}

// DurableFor is Durable for an element that is already found.
func (a *Actor) DurableFor(ctx context.Context, element snapshot.Element) (locator.Target, error) {
	return a.durable(ctx, element, inpage.DurableArgs{})
}

func (a *Actor) durable(ctx context.Context, element snapshot.Element, how inpage.DurableArgs) (locator.Target, error) {
	at := pinned(element)
	parts, err := ask(ctx, at, inpage.Durable, how)
	for frame := at.frame; frame.Parent != nil && frame.Frame != a.Tab.Frame().Frame && err == nil; frame = frame.Parent {
		var outer []locator.Part
		outer, err = ask(ctx, pinned(frame.Owner), inpage.Durable, inpage.DurableArgs{})
		parts = slices.Concat(outer, []locator.Part{{Kind: "frame"}}, parts)
	}
	return locator.Of(parts...), err
}

// ButtonsFor returns the buttons that belong to the fields from one to another.
func ButtonsFor(ctx context.Context, first, last snapshot.Element) (inpage.Buttons, error) {
	if first.Document != last.Document {
		first = last
	}
	return ask(ctx, pinned(last), inpage.FormButtons, inpage.FieldSpan{First: first.Key})
}
