// Package act does things to elements: it resolves a target, waits until it is actionable, acts with trusted
// input and checks the outcome. It is the same for every driver.
package act

import (
	"context"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Actor acts in one tab.
type Actor struct {
	Tab *session.Tab
	// Timeout is the timeout for an element to become actionable.
	Timeout time.Duration
	// Strict makes reading, like acting, refuse a target that matches several elements.
	Strict bool
	// Finder resolves the targets that are descriptions. It may be nil if there are none.
	Finder Finder
}

// Finder finds elements by description.
type Finder interface {
	// Find returns the element that is meant, or fails with not_found or ambiguous.
	Find(ctx context.Context, target locator.Target) (snapshot.Item, error)
}

// inFrame is a target narrowed to one frame.
type inFrame struct {
	frame *session.Frame
	inpage.Target
}

func pinnedIn(frame *session.Frame, element inpage.Pinned) inFrame {
	return inFrame{frame, inpage.Target{Pinned: element}}
}

func pinned(element snapshot.Element) inFrame {
	return pinnedIn(element.Frame.(*session.Frame), inpage.Pinned{Key: element.Key, Document: element.Document})
}

func (at inFrame) element() snapshot.Element {
	return snapshot.Element{Frame: at.frame, Document: at.Document, Key: at.Key}
}

// ask runs a function of the page script on a target, once.
func ask[In, Out any](ctx context.Context, at inFrame, function inpage.ElementFunction[In, Out], args In) (Out, error) {
	return function.Call(ctx, at.frame, at.Target, args)
}

// On runs a function of the page script on a target, waiting for the target if need be.
func On[In, Out any](ctx context.Context, a *Actor, target locator.Target, function inpage.ElementFunction[In, Out], args In) (Out, error) {
	var result Out
	err := a.attempt(ctx, target, func(at inFrame) (err error) {
		result, err = ask(ctx, at, function, args)
		return err
	})
	return result, err
}

// Do is On for a function that takes and gives nothing.
func (a *Actor) Do(ctx context.Context, target locator.Target, function inpage.ElementFunction[inpage.None, inpage.None]) error {
	_, err := On(ctx, a, target, function, nil)
	return err
}

// locate finds the frame in which a target's last parts apply. An action under way is then followed in that frame too.
func (a *Actor) locate(ctx context.Context, target locator.Target) (inFrame, error) {
	at, err := a.findFrame(ctx, target)
	if err == nil {
		a.Tab.Watch(ctx, at.frame)
	}
	return at, err
}

func (a *Actor) findFrame(ctx context.Context, target locator.Target) (inFrame, error) {
	if target.Element != nil {
		return pinned(*target.Element), nil
	}
	if target.Ref > 0 {
		return a.lookUp(target.Ref)
	}
	if target.Description() != "" {
		item, err := a.Finder.Find(ctx, target)
		if err != nil {
			return inFrame{}, err
		}
		if item.Element.Key == 0 || item.Role == "text" {
			return inFrame{item.Element.Frame.(*session.Frame), inpage.Target{Parts: []locator.Part{{Kind: "text", Value: item.Name}}}}, nil
		}
		return pinned(item.Element), nil
	}
	frame, parts := a.Tab.Frame(), target.Parts
	for {
		boundary := slices.IndexFunc(parts, func(part locator.Part) bool { return part.Kind == "frame" })
		if boundary < 0 {
			return inFrame{frame, inpage.Target{Parts: parts, Strict: a.Strict}}, nil
		}
		var err error
		if frame, err = enter(ctx, inFrame{frame, inpage.Target{Parts: parts[:boundary]}}); err != nil {
			return inFrame{}, err
		}
		parts = parts[boundary+1:]
	}
}

func (a *Actor) lookUp(ref int) (inFrame, error) {
	element, known := a.Tab.Refs.Lookup(ref)
	switch {
	case !known || a.Tab.Inherited():
		return inFrame{}, inpage.Final(drivers.Errorf(codes.StaleRef, "the last snapshot of this tab has no such ref").Try("snapshot -i"))
	case a.Tab.RefsUndelivered():
		return inFrame{}, inpage.Final(drivers.Errorf(codes.StaleRef, "the page is new, and the ref was written before its refs were shown").
			Try("the refs above, in a new call"))
	}
	return pinned(element), nil
}

func enter(ctx context.Context, at inFrame) (*session.Frame, error) {
	owner, err := ask(ctx, at, inpage.PinFrame, nil)
	if err != nil {
		return nil, err
	}
	frame, err := at.frame.Enter(ctx, pinnedIn(at.frame, owner).element())
	return frame.(*session.Frame), err
}

// Pin returns the one element that a target names.
func (a *Actor) Pin(ctx context.Context, target locator.Target, acting bool) (element snapshot.Element, err error) {
	err = a.attempt(ctx, target, func(at inFrame) error {
		found, err := ask(ctx, at, inpage.Pin, inpage.PinArgs{Acting: acting})
		element = pinnedIn(at.frame, found).element()
		return err
	})
	return element, err
}

// Frame returns the frame that a target shows.
func (a *Actor) Frame(ctx context.Context, target locator.Target) (frame *session.Frame, err error) {
	err = a.attempt(ctx, target, func(at inFrame) (err error) {
		frame, err = enter(ctx, at)
		return err
	})
	return frame, err
}

// OnElement is On for an element that is already found. It does not wait.
func OnElement[In, Out any](ctx context.Context, element snapshot.Element, function inpage.ElementFunction[In, Out], args In) (Out, error) {
	return ask(ctx, pinned(element), function, args)
}

// Await repeats an attempt for as long as an action would wait for its element.
func (a *Actor) Await(ctx context.Context, attempt func() error) error { return a.retry(ctx, attempt) }
