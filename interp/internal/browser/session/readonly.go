package session

import (
	"context"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

// readOnlyScope says for how long a tab's writes are refused, after a read-only step has acted in it.
type readOnlyScope int

const (
	writable readOnlyScope = iota
	// readOnlyUntilEnded also covers the tab's later pages, until EndReading. readOnlyUntilLeft covers only the current page.
	readOnlyUntilEnded
	readOnlyUntilLeft
)

// RefuseWrites stops the tab's writes, also on the pages that it goes on to, until EndReading.
func (t *Tab) RefuseWrites(ctx context.Context) error {
	var lacksScript bool
	t.session.update(func() {
		lacksScript = !t.writes.hasScript && t.session.gate.rule == policy.Allow
		t.writes.readOnly, t.writes.hasScript = readOnlyUntilEnded, true
	})
	if lacksScript {
		t.runInFrames(ctx, callGateScript(false))
	}
	return t.session.syncGate(ctx)
}

// EndReading lets the next page of each tab write. The present one still may not.
func (s *Session) EndReading() {
	s.update(func() {
		for _, tab := range s.tabs {
			if tab.writes.readOnly == readOnlyUntilEnded {
				tab.writes.readOnly = readOnlyUntilLeft
			}
		}
	})
}

// AllowWrites lets the current page write too, once the timers that the read-only steps set have run.
func (t *Tab) AllowWrites(ctx context.Context) error {
	if !t.isReadOnly() {
		return nil
	}
	t.Tracker.Disown()
	t.Await(ctx, settle.AfterReading)
	t.endGateScript(ctx, false)
	t.session.update(func() { t.writes.readOnly, t.writes.hasScript = writable, false })
	return t.session.syncGate(ctx)
}

func (t *Tab) isReadOnly() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.writes.readOnly != writable
}
