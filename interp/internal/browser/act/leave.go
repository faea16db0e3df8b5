package act

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Leave takes the focus from a field, which is when a page checks, changes or saves its value. The result is what it then holds,
// and nil if the field has gone.
func (a *Actor) Leave(ctx context.Context, element snapshot.Element) (*inpage.State, error) {
	at := pinned(element)
	if _, err := ask(ctx, at, inpage.LeaveField, nil); err != nil && !isGone(err) {
		return nil, err
	}
	a.Tab.Input.Left = at.frame
	return StateOf(ctx, element)
}

// StateOf reads a field of any kind. It returns nil for one that has gone, or no longer shows.
func StateOf(ctx context.Context, element snapshot.Element) (*inpage.State, error) {
	state, err := ask(ctx, pinned(element), inpage.FieldState, nil)
	if isGone(err) || err == nil && state.Hidden {
		return nil, nil
	}
	return &state, err
}

func isGone(err error) bool { return causedByInput(err) || drivers.CodeOf(err) == codes.StaleRef }

// returnToField refocuses a field that we blurred, so that keys reach it, as in `form query=tea && press Enter`.
func (a *Actor) returnToField(ctx context.Context) {
	if frame := a.Tab.Input.Left; frame != nil {
		a.Tab.Input.Left = nil
		_, _ = inpage.ReturnToField.Call(ctx, frame, nil)
	}
}

// RequireKept fails unless a field holds a text, in any spelling with the same meaning.
func RequireKept(state *inpage.State, text string) error {
	// A secret is never read out, and a password has one spelling.
	isIt := func(held string) bool {
		return held == text || held == "[secret]" || !state.Concealed && isEquivalent(held, text)
	}
	if state == nil || isIt(state.Text) || text != "" && slices.ContainsFunc(state.Pieces, isIt) {
		return nil
	}
	failure := drivers.Errorf(codes.NoEffect, "the page changed the value once the field was left").Try("a value that the field allows")
	if !state.Concealed {
		failure.Quote = "it holds: " + state.Text
	}
	return failure
}

// isEquivalent reports whether what a field holds is a text, perhaps as the field writes such a number, date or time.
func isEquivalent(held, text string) bool {
	if sameText(held, text) || reformats(held, text) || sameNumber(held, text) {
		return true
	}
	for _, read := range []func(string) (string, error){spelling.Time, spelling.Month} {
		if wanted, err := read(text); err == nil {
			if shown, _ := read(held); shown == wanted {
				return true
			}
		}
	}
	if plain, err := spelling.DateTime(text); err == nil {
		moment, _ := time.Parse("2006-01-02T15:04", plain[:16])
		clock := regexp.MustCompile(`(?i)\d\d?:\d\d(:\d\d)?(\s*[ap]m)?`).FindString(held)
		return clock != "" && isEquivalent(clock, plain[11:]) && spelling.CouldBe(strings.Replace(held, clock, "", 1), moment)
	}
	dates, err := spelling.Dates(text)
	return err == nil && spelling.CouldAllBe(held, dates)
}

// sameNumber accepts "03" or "3.0 kg" for the text "3". It does not accept "3" for "03", which may be a code.
func sameNumber(held, text string) bool {
	wanted, err := spelling.Number(text)
	hasLeadingZero := len(wanted) > 1 && wanted[0] == '0' && wanted[1] != '.'
	if err != nil || hasLeadingZero {
		return false
	}
	isUnit := func(r rune) bool { return !strings.ContainsRune("0123456789-−.,", r) }
	shown, err := spelling.Number(strings.TrimFunc(held, isUnit))
	plain := func(number string) string {
		if strings.Contains(number, ".") {
			number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
		}
		return strings.TrimLeft(number, "0")
	}
	return err == nil && plain(shown) == plain(wanted)
}
