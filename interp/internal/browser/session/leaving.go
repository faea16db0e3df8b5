package session

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// leaving is the state by which a tab answers a beforeunload prompt, with which a page says that it has unsaved changes.
type leaving struct {
	// wasUsed says that the document has had an action or a person's input. Like a browser, we ignore the prompt otherwise.
	wasUsed bool
	// guarded says that the current step only navigates, and must fail rather than lose changes. cancelledLeaves counts those failures.
	guarded         bool
	cancelledLeaves int
	// leftUnsaved says that another step, such as one that sends a form, has left such a page.
	leftUnsaved bool
}

// UnsavedError is the failure of a navigation that would lose what a page holds.
func UnsavedError() error {
	return drivers.Errorf(codes.UnsavedChanges, "the page says that it has unsaved changes, so it was not left").
		Try("save them first, or add --force to leave without them")
}

// KeepIfUnsaved says whether a navigation is to fail if the page says that it has unsaved changes.
func (t *Tab) KeepIfUnsaved(keep bool) { t.session.update(func() { t.leaving.guarded = keep }) }

// GiveUpChanges lets the next navigation leave the document, whatever that says.
func (t *Tab) GiveUpChanges() { t.session.update(func() { t.leaving.wasUsed = false }) }

// mayLeave answers a beforeunload dialog. It runs under the session's mutex.
func (t *Tab) mayLeave() bool {
	if !t.leaving.wasUsed {
		return true
	}
	if t.leaving.guarded {
		t.leaving.cancelledLeaves++
		clear(t.navigations)
	}
	t.leaving.leftUnsaved = !t.leaving.guarded
	return !t.leaving.guarded
}

// HasUnsaved sends the page a synthetic beforeunload, for the ways of leaving in which the browser sends none.
func (t *Tab) HasUnsaved(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, settle.Stuck)
	defer cancel()
	ctx, done, err := t.Use(ctx)
	defer done()
	t.session.mu.Lock()
	wasUsed := t.leaving.wasUsed
	t.session.mu.Unlock()
	if err != nil || !wasUsed || t.Loading() {
		return false
	}
	unsaved, _ := inpage.HasUnsaved.Call(ctx, t.top, nil)
	return unsaved
}
