package act

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// dragRounds bounds the moves towards a destination that shifts, or that has not accepted the element yet.
const dragRounds = 6

const longPress = 700 * time.Millisecond

var errDropIgnored = NotYet(drivers.Errorf(codes.NoEffect, "nothing took the drop, and nothing changed").
	Try("drag by its handle, or onto another part of the destination; or by a distance, with --by DX,DY"))

// Drag presses on one target, moves as drag libraries need, lets go over the other, and checks that it had an effect.
// position, if given, is where in the destination.
func (a *Actor) Drag(ctx context.Context, source, destination locator.Target, position *inpage.Spot) (inpage.Dropped, error) {
	return withAndWithoutHold(func(hold time.Duration) (inpage.Dropped, error) {
		return a.dragTo(ctx, source, destination, position, hold)
	})
}

// withAndWithoutHold tries a drag that did nothing once more, after a long press. A list that also scrolls by touch often wants one.
func withAndWithoutHold(drag func(hold time.Duration) (inpage.Dropped, error)) (inpage.Dropped, error) {
	dropped, err := drag(0)
	if errors.Is(err, errDropIgnored) {
		return drag(longPress)
	}
	return dropped, err
}

func (a *Actor) dragTo(ctx context.Context, source, destination locator.Target, position *inpage.Spot,
	hold time.Duration) (inpage.Dropped, error) {
	from, to, err := a.beginDrag(ctx, source, destination, position)
	if err != nil {
		return inpage.Dropped{}, err
	}
	time.Sleep(hold)
	if err = a.moveToDestination(ctx, from, to); err != nil {
		// Letting go anywhere else would be a drop that nobody asked for.
		_ = a.moveTo(ctx, from, from.X, from.Y)
		_ = a.finishDrag(ctx, from)
		return inpage.Dropped{}, err
	}
	return a.drop(ctx, from, to)
}

// DragBy is Drag over a distance.
func (a *Actor) DragBy(ctx context.Context, source locator.Target, by inpage.Spot) (inpage.Dropped, error) {
	return withAndWithoutHold(func(hold time.Duration) (inpage.Dropped, error) { return a.dragBy(ctx, source, by, hold) })
}

func (a *Actor) dragBy(ctx context.Context, source locator.Target, by inpage.Spot, hold time.Duration) (inpage.Dropped, error) {
	from, _, err := a.beginDrag(ctx, source, locator.Target{}, nil)
	if err != nil {
		return inpage.Dropped{}, err
	}
	time.Sleep(hold)
	distance := math.Hypot(by.X, by.Y)
	// A drag begins only after some movement, and some libraries measure from there.
	for _, part := range []float64{min(3/distance, 0.2), min(7/distance, 0.4), min(12/distance, 0.6), 0.8, 0.95, 1} {
		if err := a.moveAndSettle(ctx, from, from.X+math.Round(by.X*part), from.Y+math.Round(by.Y*part)); err != nil {
			_ = a.release(ctx)
			return inpage.Dropped{}, err
		}
	}
	return a.drop(ctx, from, from)
}

func (a *Actor) drop(ctx context.Context, from, to aim) (inpage.Dropped, error) {
	if err := a.finishDrag(ctx, from); err != nil {
		return inpage.Dropped{}, err
	}
	dropped, err := a.awaitDrop(ctx, from, to)
	if causedByInput(err) || drivers.CodeOf(err) == codes.StaleRef {
		return inpage.Dropped{Changed: true}, nil
	}
	return dropped, err
}

// beginDrag finds both ends, has their frames watch the drag, and presses on the source.
func (a *Actor) beginDrag(ctx context.Context, source, destination locator.Target, position *inpage.Spot) (from, to aim, err error) {
	aimAt := func(target locator.Target, gesture inpage.Gesture) (aim, error) {
		at, err := a.locate(ctx, target)
		if err != nil {
			return aim{}, err
		}
		found, err := a.aimAt(ctx, at, inpage.AimArgs{Gesture: gesture})
		a.hoverToReveal(ctx, at, err)
		return found, err
	}
	err = a.retry(ctx, func() (err error) {
		if destination.Given() {
			if to, err = aimAt(destination, inpage.Unguarded); err != nil {
				return err
			}
			if _, err = ask(ctx, to.inFrame, inpage.MarkDestination, inpage.DropArgs{Position: position}); err != nil {
				return err
			}
		}
		if from, err = aimAt(source, inpage.Click); err != nil {
			return err
		}
		err = a.Mouse(ctx, drivers.MouseEvent{Action: drivers.MouseMove, X: from.X, Y: from.Y},
			drivers.MouseEvent{Action: drivers.MouseDown, Button: "left", Clicks: 1})
		_, missed := a.checkHit(ctx, from)
		if err = cmp.Or(err, missed); err == nil {
			_, err = inpage.MarkSource.Call(ctx, from.frame, inpage.DragSource{Key: from.Key, Together: from.Document == to.Document})
		}
		if err != nil {
			_ = a.release(ctx)
		}
		return err
	})
	return from, to, err
}

// moveToDestination takes the element to the destination, wherever that has gone meanwhile.
func (a *Actor) moveToDestination(ctx context.Context, from, to aim) error {
	// A drag begins only after some movement, and often a frame later.
	for _, nudge := range []float64{3, 7, 12} {
		if err := a.moveAndSettle(ctx, from, from.X+nudge, from.Y+nudge/2); err != nil {
			return err
		}
	}
	var held inpage.Dropped
	for round := range dragRounds {
		point, err := inpage.DropPoint.Call(ctx, to.frame, nil)
		if err != nil {
			return err
		}
		fresh, err := a.aimFromTop(ctx, aim{inFrame: to.inFrame, Point: point}, inpage.Unguarded)
		if err == nil {
			to = fresh
		}
		// What is being dragged may cover a frame, which is no fault.
		if err != nil && drivers.CodeOf(err) != codes.Covered {
			return err
		}
		if arrived := math.Hypot(to.X-a.Tab.Input.X, to.Y-a.Tab.Input.Y) < 3; round > 1 && arrived && !held.Astray {
			return nil
		}
		if err := a.moveTo(ctx, to, to.X, to.Y); err != nil {
			return err
		}
		if held, err = inpage.DragState.Call(ctx, from.frame, nil); err != nil {
			return err
		}
	}
	if held.Astray {
		return drivers.Errorf(codes.NoEffect, "the destination did not take the element, so it was carried back").
			Try("snapshot to see where it is, then drag onto an item of the list")
	}
	return nil
}

// moveTo jumps to near a point, so that nothing on the way reacts. It moves the last few pixels in steps, which sortable lists need.
func (a *Actor) moveTo(ctx context.Context, in aim, x, y float64) error {
	acrossLeft, downLeft := x-a.Tab.Input.X, y-a.Tab.Input.Y
	distance := math.Hypot(acrossLeft, downLeft)
	if distance < 1 {
		acrossLeft, distance = 1, 1
	}
	for _, short := range []float64{min(distance, 4), 1, 0} {
		if err := a.moveAndSettle(ctx, in, x-acrossLeft/distance*short, y-downLeft/distance*short); err != nil {
			return err
		}
	}
	return nil
}

func (a *Actor) moveAndSettle(ctx context.Context, in aim, x, y float64) error {
	err := a.Mouse(ctx, drivers.MouseEvent{Action: drivers.MouseMove, X: x, Y: y})
	if err == nil {
		_, err = inpage.AwaitRest.Call(ctx, in.frame, nil)
	}
	return err
}

// finishDrag releases the button, and completes a native drag in a browser that would leave it unfinished.
func (a *Actor) finishDrag(ctx context.Context, from aim) error {
	err := a.release(ctx)
	_, _ = inpage.EndDrag.Call(ctx, from.frame, nil)
	return err
}

func (a *Actor) release(ctx context.Context) error {
	return a.Mouse(ctx, drivers.MouseEvent{Action: drivers.MouseUp, Button: "left", Clicks: 1})
}

// awaitDrop fails unless the page took the drop, changed or wrote something.
func (a *Actor) awaitDrop(ctx context.Context, from, to aim) (dropped inpage.Dropped, err error) {
	var there inpage.Dropped
	err = Retry(ctx, settle.Response, func() error {
		_, err := inpage.AwaitRest.Call(ctx, from.frame, nil)
		if err == nil {
			dropped, err = inpage.DragState.Call(ctx, from.frame, nil)
		}
		if err != nil {
			return err
		}
		if to.Document != from.Document {
			there, _ = inpage.DragState.Call(ctx, to.frame, nil)
		}
		if dropped.Changed = dropped.Changed || there.Changed || a.Tab.Tracker.Wrote(); !dropped.Changed {
			return errDropIgnored
		}
		return nil
	})
	if drivers.CodeOf(err) == codes.NoEffect && (dropped.Taken || there.Taken) {
		return dropped, nil
	}
	return dropped, err
}
