package act

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"unicode"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// field is a field that is ready for text.
type field struct {
	at inFrame
	inpage.Field
}

func (f field) read(ctx context.Context) (inpage.FieldText, error) {
	return ask(ctx, f.at, inpage.EndText, nil)
}

// entry is what came of sending a field text.
type entry struct {
	field
	held inpage.FieldText
	// gone says that the input led the page away, so that nothing can be read back.
	gone bool
}

// enterText readies a field and sends it input, again if another field stole the focus meanwhile.
func (a *Actor) enterText(ctx context.Context, target locator.Target, args inpage.TextArgs, send func(field) error) (e entry, err error) {
	var sendErr error
	err = a.attempt(ctx, target, func(at inFrame) error {
		ready, err := ask(ctx, at, inpage.BeginText, args)
		if err != nil {
			a.hoverToReveal(ctx, at, err)
			return err
		}
		e.field = field{pinnedIn(at.frame, ready.Pinned), ready}
		if ready.Kind != "" {
			return nil
		}
		if ready.Password && args.Text != "" {
			a.Tab.Session().NotePassword(args.Text)
		}
		if !e.Done {
			// Part of the text may have gone in, so this must not be tried again.
			if sendErr = send(e.field); sendErr != nil {
				_, _ = e.read(ctx) // disarms the guard
				return nil
			}
		}
		e.held, err = e.read(ctx)
		if e.gone = causedByInput(err) || drivers.CodeOf(err) == codes.StaleRef; e.gone {
			return nil
		}
		if err == nil && e.held.Hit == "missed" && !e.Done {
			return inpage.Refuse("unfocusable", "")
		}
		return err
	})
	return e, cmp.Or(sendErr, err)
}

// awaitText fails unless the field comes to hold a text that passes. Editors may apply input a moment later.
func (a *Actor) awaitText(ctx context.Context, e *entry, passes func(held string) bool) error {
	return Retry(ctx, min(a.Timeout, settle.InputShown), func() error {
		if passes(e.held.Text) {
			return nil
		}
		if held, err := e.read(ctx); err == nil {
			e.held = held
		}
		failure := drivers.Errorf(codes.NoEffect, "the field did not keep the text").
			Try("snapshot -i to see why; fill and type reach a page differently, so try the other")
		if !e.Password {
			failure.Quote = "it holds: " + e.held.Text
		}
		return NotYet(failure)
	})
}

func sameText(a, b string) bool {
	return strings.Join(strings.Fields(a), " ") == strings.Join(strings.Fields(b), " ")
}

func alphanumerics(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// reformats reports whether held is text in another case, or with punctuation added or exchanged.
// A sign or a decimal mark that comes, goes or moves changes the meaning, so that does not count.
func reformats(held, text string) bool {
	heldWhole, heldFraction := splitAmount(held)
	whole, fraction := splitAmount(text)
	if strings.Contains(whole, ".") && !strings.ContainsAny(held, ".,") {
		return false
	}
	hasSameCharacters := alphanumerics(heldWhole) == alphanumerics(whole) && heldFraction == fraction
	isOnlyPunctuation := alphanumerics(text) == "" && text != ""
	hasSameSign := strings.HasPrefix(text, "-") == strings.HasPrefix(held, "-")
	return hasSameCharacters && hasSameSign && !isOnlyPunctuation
}

// splitAmount takes off one or two decimals, less their trailing zeros. A mark that is repeated only groups digits.
func splitAmount(text string) (whole, fraction string) {
	mark := strings.LastIndexAny(text, ".,")
	if mark < 0 || strings.Count(text, text[mark:mark+1]) > 1 {
		return text, ""
	}
	decimals := strings.TrimRightFunc(text[mark+1:], func(r rune) bool { return !unicode.IsDigit(r) })
	if _, err := strconv.ParseUint(decimals, 10, 8); err != nil || len(decimals) > 2 {
		return text, ""
	}
	return text[:mark] + text[mark+1+len(decimals):], strings.TrimRight(decimals, "0")
}
