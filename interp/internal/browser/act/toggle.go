package act

import (
	"context"
	"strconv"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// SetChecked clicks a checkbox, radio button or switch if it is not as wanted, and confirms the change.
func (a *Actor) SetChecked(ctx context.Context, target locator.Target, wanted bool) error {
	return a.setToggle(ctx, target, wanted, false)
}

// SetExpanded is SetChecked for what opens and closes, such as a panel or a menu.
func (a *Actor) SetExpanded(ctx context.Context, target locator.Target, wanted bool) error {
	return a.setToggle(ctx, target, wanted, true)
}

func (a *Actor) setToggle(ctx context.Context, target locator.Target, wanted, expanding bool) error {
	var toggle inpage.Toggle
	var element inFrame
	err := a.attempt(ctx, target, func(at inFrame) (err error) {
		toggle, err = ask(ctx, at, inpage.ToggleState, inpage.ToggleArgs{Expanding: expanding})
		element = pinnedIn(at.frame, toggle.Pinned)
		return err
	})
	state := strconv.FormatBool(wanted)
	if err != nil || toggle.State == state {
		return err
	}
	if toggle.Radio && !wanted {
		return drivers.Errorf(codes.WrongElement, "a radio button cannot be unchecked").Try("check another of its group")
	}
	if !expanding {
		a.Tab.Tracker.SetsBox()
	}
	if err := a.clickOn(ctx, element); err != nil {
		return err
	}
	err = Retry(ctx, min(a.Timeout, settle.ControlUpdate), func() error {
		toggle, err := ask(ctx, element, inpage.ToggleState, inpage.ToggleArgs{After: true, Expanding: expanding})
		if err != nil || toggle.State == state {
			return err
		}
		// A page that redraws the control leaves the old element as it was, so look the target up again.
		if toggle.Removed && target.Ref == 0 && a.hasState(ctx, target, state, expanding) {
			return nil
		}
		return NotYet(drivers.Errorf(codes.NoEffect, "it was clicked, but is not seen to have changed").Try("snapshot -i to check"))
	})
	if drivers.CodeOf(err) == codes.StaleRef {
		return nil // the change submitted a form
	}
	return Delivered(err)
}

func (a *Actor) hasState(ctx context.Context, target locator.Target, state string, expanding bool) bool {
	at, err := a.locate(ctx, target)
	if err != nil {
		return false
	}
	toggle, err := ask(ctx, at, inpage.ToggleState, inpage.ToggleArgs{Expanding: expanding})
	return err == nil && toggle.State == state
}

// Toggle is a control with two states, as it was when it was found.
type Toggle struct {
	Expanding bool
	actor     *Actor
	element   inFrame
	state     string
}

// ToggleAt returns the target if it is itself a control that is checked or, with expanding, one that opens.
func (a *Actor) ToggleAt(ctx context.Context, target locator.Target, expanding bool) (_ Toggle, found bool) {
	at, err := a.locate(ctx, target)
	if err != nil {
		return Toggle{}, false
	}
	toggle, err := ask(ctx, at, inpage.ToggleState, inpage.ToggleArgs{Expanding: expanding, Itself: true})
	return Toggle{Expanding: expanding, actor: a, element: pinnedIn(at.frame, toggle.Pinned), state: toggle.State}, err == nil
}

// Changed gives the control a moment to change its state, and returns the new one.
func (t Toggle) Changed(ctx context.Context) (on, changed bool) {
	err := Retry(ctx, settle.InputShown, func() error {
		now, err := ask(ctx, t.element, inpage.ToggleState, inpage.ToggleArgs{After: true, Expanding: t.Expanding})
		if on = now.State == "true"; err == nil && (now.State == t.state || now.State == "mixed") {
			return NotYet(drivers.Errorf(codes.NoEffect, "it has not changed"))
		}
		return err
	})
	return on, err == nil
}

// Nameless returns a lasting locator that does not rest on the control's text. It is not Given if there is none.
func (t Toggle) Nameless(ctx context.Context) locator.Target {
	target, err := t.actor.durable(ctx, t.element.element(), inpage.DurableArgs{Nameless: true})
	if err != nil {
		return locator.Target{}
	}
	return target
}
