package act

import (
	"cmp"
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// Click is how to click. With no Count it only hovers.
type Click struct {
	Count int
	// Button is "left" if it is empty.
	Button string
	// Holding are the keys that are down meanwhile.
	Holding  Chord
	Position *inpage.Spot
	// KeepsUnsaved makes a click on a link fail if the page says that it has unsaved changes.
	KeepsUnsaved bool
}

// Click clicks a target once or twice with the left button; with 0 clicks it only hovers.
func (a *Actor) Click(ctx context.Context, target locator.Target, clicks int) error {
	_, err := a.ClickAs(ctx, target, Click{Count: clicks})
	return err
}

// ClickAs clicks a target in any way.
func (a *Actor) ClickAs(ctx context.Context, target locator.Target, how Click) (inpage.HitResult, error) {
	return a.click(ctx, func() (inFrame, error) { return a.locate(ctx, target) }, how)
}

// clickOn clicks an element that is already found.
func (a *Actor) clickOn(ctx context.Context, element inFrame) error {
	_, err := a.click(ctx, func() (inFrame, error) { return element, nil }, Click{Count: 1})
	return err
}

func (a *Actor) click(ctx context.Context, locate func() (inFrame, error), how Click) (seen inpage.HitResult, err error) {
	args, attempts := inpage.AimArgs{Gesture: inpage.Click, Position: how.Position}, 0
	if how.Count == 0 {
		args.Gesture = inpage.Hover
	}
	err = a.retry(ctx, func() error {
		at, err := locate()
		if err != nil {
			return err
		}
		// An element in a frame cannot tell that the page around hides it.
		attempts++
		args.Recentre = at.frame.Parent != nil && attempts%3 == 2
		found, err := a.aimAt(ctx, at, args)
		if err != nil {
			a.hoverToReveal(ctx, at, err)
			return err
		}
		if found.isLink {
			a.Tab.Tracker.FollowsLink()
			a.Tab.KeepIfUnsaved(how.KeepsUnsaved)
		}
		if err := a.ClickAt(ctx, found.X, found.Y, how); err != nil {
			return err
		}
		seen, err = a.checkHit(ctx, found)
		return err
	})
	return seen, err
}

// IsLink reports whether a click on a target would now follow a link to another page.
func (a *Actor) IsLink(ctx context.Context, target locator.Target) (isLink bool) {
	if at, err := a.locate(ctx, target); err == nil {
		isLink, _ = ask(ctx, at, inpage.IsLink, nil)
	}
	return isLink
}

// ClickAt sends a click to a point of the viewport, whatever is there.
func (a *Actor) ClickAt(ctx context.Context, x, y float64, how Click) error {
	var events []drivers.MouseEvent
	there := a.Tab.Input.X == x && a.Tab.Input.Y == y
	if there && how.Count == 0 {
		// Firefox drops a move that goes nowhere.
		events = append(events, drivers.MouseEvent{Action: drivers.MouseMove, X: x + 1, Y: y})
	}
	if !there || how.Count == 0 {
		events = append(events, drivers.MouseEvent{Action: drivers.MouseMove, X: x, Y: y})
	}
	button := cmp.Or(how.Button, "left")
	for count := 1; count <= how.Count; count++ {
		events = append(events, drivers.MouseEvent{Action: drivers.MouseDown, Button: button, Clicks: count},
			drivers.MouseEvent{Action: drivers.MouseUp, Button: button, Clicks: count})
	}
	if len(how.Holding.keys) == 0 {
		return a.Mouse(ctx, events...)
	}
	err := Delivered(a.keys(ctx, a.chordEvents(ctx, how.Holding, true, false)...))
	if err == nil {
		err = a.Mouse(ctx, events...)
	}
	unreleased := Delivered(a.keys(ctx, a.chordEvents(ctx, how.Holding, false, true)...))
	return cmp.Or(err, unreleased)
}

// hoverToReveal moves the pointer over the row of an element that could not be reached, as many show only then.
func (a *Actor) hoverToReveal(ctx context.Context, at inFrame, refusal error) {
	if code := drivers.CodeOf(refusal); code != codes.NotVisible && code != codes.Covered {
		return
	}
	row, err := ask(ctx, at, inpage.HoverAncestor, nil)
	if err != nil {
		return
	}
	found, err := a.aimAt(ctx, pinnedIn(at.frame, row), inpage.AimArgs{Gesture: inpage.Hover})
	if err == nil && a.ClickAt(ctx, found.X, found.Y, Click{}) == nil {
		_, _ = a.checkHit(ctx, found)
	}
}
