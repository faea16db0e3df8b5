package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Tab is one page of a session. The step that holds the session may use its exported fields.
type Tab struct {
	ID       string
	Label    string
	Page     drivers.Page
	Borrowed bool
	Refs     snapshot.Refs
	// Input is where the pointer is and what is held down.
	Input struct {
		X, Y      float64
		Button    string
		Modifiers drivers.Modifiers
		// OnMac is known once a modifier has been pressed.
		OnMac bool
		// Left is the frame of a field that we blurred without focusing anything else. The next keys go back to that field.
		Left *Frame
	}
	// Seen is the last capture of the whole page that the agent was shown.
	Seen *snapshot.Tree
	// Tracker knows what its actions have begun, and what has come of that.
	Tracker *settle.Tracker

	session *Session
	top     *Frame

	// The rest is guarded by the session's mutex.
	number     int
	openedAt   time.Time
	requested  bool // by a command, not by a page
	opener     *Tab
	frame      *Frame
	broken     error
	closed     bool
	dialog     *drivers.Dialog
	halted     bool // by the debugger
	interrupts map[*int]context.CancelCauseFunc
	loading
	refusals
	refState refState
	// origins are those whose storage its document and frames can change.
	origins []string
	leaving leaving
	writes  tabWrites
	// watched are the frames, besides the top one, that have had input.
	watched []*Frame
}

// refusals records the tab's navigations that the allowlist has blocked.
type refusals struct {
	blocks      int
	blockedHost string
	// willBeBlocked says that the navigation under way is to a host off the list.
	willBeBlocked bool
}

// Frame is a driver's frame, with links to its ancestors.
type Frame struct {
	drivers.Frame
	Parent *Frame
	// Owner is the element in Parent that shows it.
	Owner snapshot.Element
}

// Enter implements snapshot.Frame.
func (f *Frame) Enter(ctx context.Context, owner snapshot.Element) (snapshot.Frame, error) {
	child, err := f.Child(ctx, owner.Key)
	return &Frame{Frame: child, Parent: f, Owner: owner}, err
}

// Each visits the frame and the visible ones in it, until visit returns false.
func (f *Frame) Each(ctx context.Context, visit func(*Frame) bool) bool {
	if !visit(f) {
		return false
	}
	owners, _ := inpage.Frames.Call(ctx, f, nil)
	return !slices.ContainsFunc(owners, func(owner inpage.Pinned) bool {
		child, err := f.Enter(ctx, snapshot.Element{Frame: f, Document: owner.Document, Key: owner.Key})
		return err == nil && !child.(*Frame).Each(ctx, visit)
	})
}

// Call implements drivers.Frame. The script is ours, so what it throws is no fault of the caller's.
func (f *Frame) Call(ctx context.Context, name string, argument, result any) error {
	err := f.Frame.Call(ctx, name, argument, result)
	if failure, ok := errors.AsType[*drivers.Error](err); ok && failure.Code == codes.ScriptError {
		return drivers.Errorf(codes.Internal, "a bug in agent-browser: its page script threw").Quoting(failure.Quote).
			Try("snapshot -i to see what happened, then another way to do it")
	}
	return err
}

// Session is the one that the tab belongs to.
func (t *Tab) Session() *Session { return t.session }

// Top is the tab's main frame.
func (t *Tab) Top() *Frame { return t.top }

// Frame is the frame that selectors address.
func (t *Tab) Frame() *Frame {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.frame
}

// SelectFrame changes Frame until the tab navigates.
func (t *Tab) SelectFrame(frame *Frame) { t.session.update(func() { t.frame = frame }) }

// URL is the tab's address.
func (t *Tab) URL() string {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.url
}

// Documents counts the documents that the tab has had.
func (t *Tab) Documents() int {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.commits
}

// Use returns a context for calls to the page, which ends if a dialog, crash or close would leave them unanswered.
func (t *Tab) Use(ctx context.Context) (context.Context, func(), error) {
	s := t.session
	ctx, cancel := context.WithCancelCause(ctx)
	key := new(int)
	s.mu.Lock()
	defer s.mu.Unlock()
	t.interrupts[key] = cancel
	return ctx, func() {
		cancel(nil)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(t.interrupts, key)
	}, t.obstacle()
}

// Probe returns nil if the page answers in time. A page that is stuck in a loop gives context.DeadlineExceeded.
// One that is loading, or has no document yet, is not asked, as it could not answer.
func (t *Tab) Probe(ctx context.Context, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ctx, done, err := t.Use(ctx)
	defer done()
	if err == nil && t.Documents() > 0 && !t.Loading() {
		_, err = t.top.Evaluate(ctx, "0")
	}
	return err
}

// SetHalted says that the debugger has stopped the page, or let it go on.
func (t *Tab) SetHalted(halted bool) {
	t.session.update(func() {
		t.halted = halted
		t.session.interruptBlocked(t)
	})
}

func (t *Tab) obstacle() error {
	s := t.session
	switch {
	case s.lost != nil:
		return s.lost
	case s.paused != nil:
		return s.paused
	case t.closed:
		return drivers.Errorf(codes.TabGone, "tab %s was closed", t.ID).Try("tab to list the others, or tab new")
	case t.broken != nil:
		return t.broken
	case t.halted:
		return drivers.Errorf(codes.AtBreakpoint, "the page is paused in the debugger").Try("debug stack, debug resume, or debug clear")
	case t.awaitsHeldPage():
		return heldError()
	}
	if holder := t.dialogHolder(); holder != nil {
		return drivers.Errorf(codes.DialogOpen, "a %s dialog is open", holder.dialog.Type).Quoting(holder.dialog.Message).
			Try("dialog accept [TEXT], or dialog dismiss")
	}
	return nil
}

// dialogHolder also looks at the tab's opener and popups, which can share its thread.
func (t *Tab) dialogHolder() *Tab {
	if t.dialog != nil {
		return t
	}
	for _, other := range t.session.tabs {
		if other.dialog != nil && (other.opener == t || t.opener == other) {
			return other
		}
	}
	return nil
}

// Dialog returns the dialog that blocks the tab, if any, and the page that must answer it.
func (t *Tab) Dialog() (*drivers.Dialog, drivers.Page) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	if holder := t.dialogHolder(); holder != nil {
		return holder.dialog, holder.Page
	}
	return nil, nil
}

// AnswerDialog answers the dialog that blocks the tab.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text string) error {
	dialog, page := t.Dialog()
	if dialog == nil {
		return drivers.Errorf(codes.WrongState, "the dialog has closed meanwhile").Try("snapshot -i to see the page")
	}
	if err := page.AnswerDialog(ctx, accept, text); err != nil {
		return err
	}
	t.session.update(func() {
		if holder := t.session.tabOf(page); holder != nil && holder.dialog == dialog {
			holder.dialog = nil
		}
	})
	return nil
}

func (s *Session) interruptBlocked(tabs ...*Tab) {
	for _, tab := range tabs {
		if err := tab.obstacle(); err != nil {
			for _, cancel := range tab.interrupts {
				cancel(err)
			}
		}
	}
}

// Closed reports whether the tab is gone.
func (t *Tab) Closed() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.closed
}
