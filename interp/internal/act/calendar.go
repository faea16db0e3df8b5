package act

import (
	"context"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
	"github.com/agentbrowser/agent-browser/interp/internal/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/spelling"
)

const fadeTime = 500 * time.Millisecond

// pickDate sets a field that takes a date only from its calendar, and returns what the field then shows.
func (a *Actor) pickDate(ctx context.Context, field inFrame, text string) (shown string, err error) {
	plain, err := respell("date", text)
	if err != nil {
		return "", err
	}
	date, _ := time.Parse(time.DateOnly, plain)
	open, err := ask(ctx, field, inpage.BeginCalendar, nil)
	if err == nil && open {
		// One that is only fading away does not count.
		time.Sleep(fadeTime)
		open, err = inpage.CalendarOpen.Call(ctx, field.frame, nil)
	}
	if err == nil && !open {
		// Some open only when the field gains the focus.
		if _, err = inpage.LeaveList.Call(ctx, field.frame, inpage.Leaving{}); err == nil {
			err = a.clickOn(ctx, field)
		}
	}
	if err != nil {
		return "", err
	}
	if err = a.clickDay(ctx, field.frame, inpage.Day{Year: date.Year(), Month: int(date.Month()), Day: date.Day()}); err == nil {
		err = Retry(ctx, min(a.Patience, settle.Response), func() (err error) {
			if shown, err = ask(ctx, field, inpage.Text, nil); err == nil && shown == "" {
				shown, err = ask(ctx, field, inpage.Value, nil)
			}
			if err != nil || spelling.CouldBe(shown, date) {
				return err
			}
			return NotYet(drivers.Errorf(codes.NoEffect, "the day was clicked, but the field does not show it").Quoting("it holds: " + shown).
				Try("snapshot -i; the calendar may want a second date, or a button pressed"))
		})
		if drivers.CodeOf(err) == codes.NoEffect {
			return "", err // the calendar stays open for that
		}
	}
	_, _ = inpage.AwaitRest.Call(ctx, field.frame, nil)
	if open, _ := inpage.CalendarOpen.Call(ctx, field.frame, nil); open {
		_, _ = inpage.LeaveList.Call(ctx, field.frame, inpage.Leaving{})
		if open, _ = inpage.CalendarOpen.Call(ctx, field.frame, nil); open && err != nil {
			_ = a.tap(ctx, "Escape", 1)
		}
	}
	if shown == text {
		shown = ""
	}
	return shown, Delivered(err)
}

// clickDay turns the calendar's pages until the day shows, and clicks it.
func (a *Actor) clickDay(ctx context.Context, frame *session.Frame, day inpage.Day) error {
	// Each click must bring a month that has not shown before, so that this ends.
	turnedFrom := map[int]bool{}
	for {
		var move inpage.Move
		err := Retry(ctx, min(a.Patience, settle.Change), func() (err error) {
			if move, err = inpage.CalendarMove.Call(ctx, frame, day); err == nil && turnedFrom[move.Showing] {
				return NotYet(new(inpage.Refuse("calendar ends", "").Failure))
			}
			return err
		})
		if err == nil && move.Key != 0 {
			turnedFrom[move.Showing] = true
			err = a.clickOn(ctx, pinnedIn(frame, move.Pinned))
		}
		if drivers.CodeOf(err) == codes.StaleRef && move.Key != 0 {
			delete(turnedFrom, move.Showing) // it was drawn anew meanwhile
		} else if err != nil || move.Last {
			return err
		}
		if move.Key == 0 {
			_, _ = inpage.AwaitRest.Call(ctx, frame, nil)
		}
	}
}
