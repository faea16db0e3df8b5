package act

import (
	"context"
	"errors"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// aim is a point in the top frame's viewport that reaches an element.
type aim struct {
	inFrame
	inpage.Point
	// guarded says that a guard in the element's frame checks where the input lands. The frames around it always have one.
	guarded bool
	isLink  bool
}

// aimAt readies an element for a gesture.
func (a *Actor) aimAt(ctx context.Context, at inFrame, args inpage.AimArgs) (aim, error) {
	aimed, err := ask(ctx, at, inpage.Aim, args)
	if err != nil {
		return aim{}, err
	}
	return a.aimFromTop(ctx, aim{pinnedIn(at.frame, aimed.Pinned), aimed.Point, aimed.Guarded, aimed.IsLink}, args.Gesture)
}

// aimFromTop converts a point in an element's frame to the top frame's viewport, and arms the guard of each frame on the way.
func (a *Actor) aimFromTop(ctx context.Context, found aim, gesture inpage.Gesture) (aim, error) {
	for frame := found.frame; frame.Parent != nil; frame = frame.Parent {
		outer, err := ask(ctx, pinned(frame.Owner), inpage.AimThrough, inpage.AimThroughArgs{Point: found.Point, Gesture: gesture})
		if err != nil {
			_, _ = a.checkHit(ctx, found)
			return found, err
		}
		found.Point = outer
	}
	return found, nil
}

// checkHit disarms the guards, and fails unless the input reached the element.
func (a *Actor) checkHit(ctx context.Context, found aim) (outcome inpage.HitResult, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, settle.Stuck, errPageBusy)
	defer cancel()
	outcome.Hit = "landed"
	for frame := found.frame; frame != nil; frame = frame.Parent {
		seen, err := inpage.HitTest.Call(ctx, frame, nil)
		// A guard swallows input that misses, so whatever cuts this call short was caused by input that landed.
		if err != nil && !causedByInput(err) {
			return outcome, err
		}
		isFromTargetsGuard := frame == found.frame && found.guarded && seen.Hit != ""
		if seen.Hit == "missed" || isFromTargetsGuard {
			outcome = seen
		}
	}
	return outcome, failureOf(outcome)
}

func failureOf(outcome inpage.HitResult) error {
	switch outcome.Hit {
	case "landed", "replaced":
		return nil
	case "missed":
		return inpage.Refuse("covered", outcome.Cover)
	case "slipped":
		return inpage.Final(drivers.Errorf(codes.NoEffect, "the element moved away when pressed, so the click did not complete").
			Try("snapshot -i"))
	case "unseen":
		return inpage.Final(drivers.Errorf(codes.NoEffect, "the page never saw the pointer reach the element").
			Try("snapshot -i to check, then try again"))
	}
	return inpage.UnknownAnswer(outcome.Hit)
}

// errPageBusy ends a call to a page that has been too busy to answer since the input. A handler that loops on scheduler.yield() does that,
// as its continuations run before our calls.
var errPageBusy = errors.New("the page has been busy since the input")

// causedByInput is true of the errors that show that the page acted on the input: it opened a dialog, navigated, closed or became busy.
func causedByInput(err error) bool {
	switch drivers.CodeOf(err) {
	case codes.DialogOpen, codes.ConfirmationRequired, codes.AtBreakpoint, codes.DocumentGone, codes.TabGone:
		return true
	}
	return errors.Is(err, errPageBusy)
}

// Delivered returns nil for an error that only shows that the input had an effect, such as a dialog, a navigation or a closed tab.
func Delivered(err error) error {
	if causedByInput(err) {
		return nil
	}
	return err
}

// Mouse sends events from where the pointer is, with the keys that are held, and remembers where it ends.
func (a *Actor) Mouse(ctx context.Context, events ...drivers.MouseEvent) error {
	input := &a.Tab.Input
	for i := range events {
		event := &events[i]
		switch event.Action {
		case drivers.MouseMove:
			input.X, input.Y, event.Button = event.X, event.Y, input.Button
		case drivers.MouseDown:
			input.Button, input.Left = event.Button, nil
		case drivers.MouseUp:
			input.Button = ""
		}
		event.X, event.Y, event.Modifiers = input.X, input.Y, input.Modifiers
	}
	send := func() error { return a.Tab.Page.Mouse(ctx, events...) }
	// On Linux, the middle button pastes what was last selected anywhere in the browser.
	if slices.ContainsFunc(events, func(event drivers.MouseEvent) bool { return event.Button == "middle" }) {
		return Delivered(a.pasting(ctx, send))
	}
	return Delivered(send())
}
