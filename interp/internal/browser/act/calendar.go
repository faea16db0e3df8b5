package act

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
)

const fadeTime = 500 * time.Millisecond

// mayBeDate is true of a date, a range, or a date and a time, even if it can be read in two ways.
func mayBeDate(text string) bool {
	_, notDates := spelling.Dates(text)
	if !strings.Contains(text, ":") || len(text) > 60 {
		return !errors.Is(notDates, spelling.ErrUnknown)
	}
	_, notMoment := spelling.DateTime(text)
	return notMoment == nil
}

// writeDates types a date as the field's placeholder has it, and the end of a range into the field beside it if there is one.
func (a *Actor) writeDates(ctx context.Context, f field, text string) (reformatted string, err error) {
	dates, _ := spelling.Dates(text)
	ends, keys := []string{text}, []int{f.Key, f.Partner}
	if len(dates) == 2 && f.Partner != 0 {
		ends = spelling.Ends(text)
	}
	_, err = ask(ctx, f.at, inpage.BeginCalendar, nil)
	for i := 0; i < len(ends) && err == nil; i++ {
		args, element := inpage.TextArgs{Text: ends[i], Replace: true, Respelled: true}, f.at.element()
		if layout := spelling.Layout(f.Pattern); layout != "" && len(dates) == len(ends) {
			args.Text = dates[i].Format(layout)
		}
		var e entry
		element.Key = keys[i]
		if e, err = a.replaceText(ctx, locator.Target{Element: &element}, args); err == nil {
			reformatted, err = a.readBack(ctx, e, args.Text, ends[i])
		}
	}
	// A calendar that typing has opened may want its OK for that too.
	if err == nil && calendarOpens(ctx, f.at.frame) {
		_, err = a.pressOK(ctx, f.at.frame, inpage.CalendarButtons)
	}
	if causedByInput(err) {
		return reformatted, nil
	}
	return reformatted, err
}

// calendarOpens gives a calendar a moment to show.
func calendarOpens(ctx context.Context, frame *session.Frame) bool {
	return Retry(ctx, fadeTime/3, func() error {
		if open, err := inpage.CalendarOpen.Call(ctx, frame, nil); err != nil || open {
			return err
		}
		return NotYet(drivers.Errorf(codes.NotVisible, "no calendar shows"))
	}) == nil
}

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
	err = Retry(ctx, min(a.Timeout, settle.Response), func() error {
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
		err := Retry(ctx, min(a.Timeout, settle.ControlUpdate), func() (err error) {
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
