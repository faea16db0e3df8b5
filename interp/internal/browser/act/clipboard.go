package act

import (
	"context"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

func isShortcut(event drivers.KeyEvent, letter string) bool {
	return event.Modifiers&(drivers.Control|drivers.Meta) != 0 && strings.EqualFold(event.Key, letter)
}

func pastes(event drivers.KeyEvent) bool {
	isShiftInsert := event.Key == "Insert" && event.Modifiers&drivers.Shift != 0
	return event.Down && (isShortcut(event, "v") || event.Key == "Paste" || isShiftInsert)
}

func copies(event drivers.KeyEvent) bool {
	return event.Down && (isShortcut(event, "c") || isShortcut(event, "x") || isShortcut(event, "Insert"))
}

// keys sends key events. A copy that they cause goes to the session's clipboard, and a paste comes from it.
func (a *Actor) keys(ctx context.Context, events ...drivers.KeyEvent) error {
	send := func() error { return a.Tab.Page.Keys(ctx, events...) }
	if slices.ContainsFunc(events, pastes) {
		return a.pasting(ctx, send)
	}
	if slices.ContainsFunc(events, copies) {
		a.SyncClipboard(ctx)
	}
	return send()
}

// pasting sends input that may paste.
func (a *Actor) pasting(ctx context.Context, send func() error) error {
	if err := callClipboard(ctx, a.Tab, session.ListenForCopies); err != nil {
		return err
	}
	defer func() { _ = callClipboard(ctx, a.Tab, session.WithdrawPaste) }()
	if err := callClipboard(ctx, a.Tab, session.OfferPaste); err != nil {
		return err
	}
	return send()
}

// SyncClipboard makes sure that the session has received what the tab's pages have copied, and listens for their next copies.
// It skips a page
// that does not answer.
func (a *Actor) SyncClipboard(ctx context.Context) {
	ctx, done, _ := a.Tab.Use(ctx)
	defer done()
	ctx, cancel := context.WithTimeout(ctx, settle.Stuck)
	defer cancel()
	_ = callClipboard(ctx, a.Tab, session.ListenForCopies)
}

// AnswerClipboardRead serves a page that the browser has allowed to read the clipboard.
func AnswerClipboardRead(ctx context.Context, tab *session.Tab) {
	ctx, cancel := context.WithTimeout(ctx, settle.Stuck)
	defer cancel()
	_ = callClipboard(ctx, tab, session.AnswerRead)
}

func callClipboard(ctx context.Context, tab *session.Tab, request session.ClipboardRequest) (err error) {
	if !tab.Session().Can(drivers.TrustedInput) {
		return nil
	}
	tab.Top().Each(ctx, func(frame *session.Frame) bool {
		if err = tab.Session().CallClipboard(ctx, frame, request); drivers.CodeOf(err) == codes.DocumentGone {
			err = nil
		}
		return err == nil
	})
	return err
}
