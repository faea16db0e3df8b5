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
	dates, err := spelling.Dates(text)
	if err != nil {
		return "", drivers.Errorf(codes.BadValue, "the field takes a date, and %v", err).Try("YYYY-MM-DD, or START..END")
	}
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
	for i := 0; i < len(dates) && err == nil; i++ {
		err = a.clickDay(ctx, field.frame, inpage.Day{Year: dates[i].Year(), Month: int(dates[i].Month()), Day: dates[i].Day()})
	}
	if err == nil {
		_, err = a.pressOK(ctx, field.frame, inpage.CalendarButtons)
	}
	if err == nil {
		if _, err = a.awaitDates(ctx, field, dates); drivers.CodeOf(err) == codes.NoEffect {
			return "", err // the calendar stays open for a second date or a button
		}
	}
	_, _ = inpage.AwaitRest.Call(ctx, field.frame, nil)
	if open, _ := inpage.CalendarOpen.Call(ctx, field.frame, nil); open {
		_, _ = inpage.LeaveList.Call(ctx, field.frame, inpage.Leaving{})
		if open, _ = inpage.CalendarOpen.Call(ctx, field.frame, nil); open && err != nil {
			_ = a.tap(ctx, "Escape", 1)
		}
	}
	// While a calendar is open, its field may show the day that the pointer is over.
	if err == nil {
		shown, err = a.awaitDates(ctx, field, dates)
	}
	if shown == text {
		shown = ""
	}
	return shown, Delivered(err)
}

// awaitDates fails unless a field comes to show a date or a range, and returns what it shows.
func (a *Actor) awaitDates(ctx context.Context, field inFrame, dates []time.Time) (shown string, err error) {
	err = Retry(ctx, min(a.Patience, settle.Response), func() error {
		state, err := ask(ctx, field, inpage.FieldState, nil)
		if shown = state.Text; err != nil || spelling.CouldAllBe(shown, dates) {
			return err
		}
		return NotYet(drivers.Errorf(codes.NoEffect, "the day was clicked, but the field does not show it").Quoting("it holds: " + shown).
			Try("snapshot -i; the calendar may want a range, as in START..END, or a button pressed"))
	})
	return shown, err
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
