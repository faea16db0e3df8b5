package session

import (
	"context"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

// reading says for how long a tab's writes are refused, as a step that may only read has acted in it.
type reading int

const (
	notReading reading = iota
	// readingInScope also holds for the pages that the tab goes on to.
	readingInScope
	readingUntilLeft
)

// RefuseWrites stops the tab's writes, also on the pages that it goes on to, until EndReading.
func (t *Tab) RefuseWrites(ctx context.Context) error {
	var lacksScript bool
	t.session.update(func() {
		lacksScript = !t.writes.hasScript && t.session.gate.rule == policy.Allow
		t.writes.reading, t.writes.hasScript = readingInScope, true
	})
	if lacksScript {
		t.runInFrames(ctx, callGateScript(false))
	}
	return t.session.fitGate(ctx)
}

// EndReading lets the next page of each tab write. The present one still may not.
func (s *Session) EndReading() {
	s.update(func() {
		for _, tab := range s.tabs {
			if tab.writes.reading == readingInScope {
				tab.writes.reading = readingUntilLeft
			}
		}
	})
}

// AllowWrites lets the present page write too, once it has run what earlier input made it put off.
func (t *Tab) AllowWrites(ctx context.Context) error {
	if !t.isReading() {
		return nil
	}
	t.Tracker.Disown()
	t.Await(ctx, settle.AfterReading)
	t.endGateScript(ctx, false)
	t.session.update(func() { t.writes.reading, t.writes.hasScript = notReading, false })
	return t.session.fitGate(ctx)
}

func (t *Tab) isReading() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.writes.reading != notReading
}
