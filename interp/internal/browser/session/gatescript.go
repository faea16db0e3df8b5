package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"

	_ "embed"
)

// gateScript is a function that closes the ways by which a page could send a write that the driver is not shown.
//
//go:embed gate.js
var gateScript string

// offEvent switches the script off. Neither a page nor a step can know its name.
var offEvent = sync.OnceValue(rand.Text)

func callGateScript(isPermanent bool) string {
	return fmt.Sprintf("%s(%v, %q)", gateScript, isPermanent, offEvent())
}

// endGateScript switches the gate script off in the tab's current documents.
func (t *Tab) endGateScript(ctx context.Context, isPermanent bool) {
	t.runInFrames(ctx, fmt.Sprintf("void dispatchEvent(new Event('%s %v'))", offEvent(), isPermanent))
}

// runInFrames runs a script in the documents that a tab has already, as far as they let it.
func (t *Tab) runInFrames(ctx context.Context, source string) {
	ctx, cancel := context.WithTimeout(ctx, settle.Stuck)
	defer cancel()
	ctx, done, err := t.Use(ctx)
	defer done()
	if err == nil && t.Documents() > 0 {
		t.top.Each(ctx, func(frame *Frame) bool {
			_, _ = frame.Evaluate(ctx, source)
			return true
		})
	}
}

// release stops a tab's held writes before it is closed. A borrowed tab goes back to the person, so its gate script is switched off too.
func (t *Tab) release(ctx context.Context, why string) {
	if t.StopHeld(why); t.Borrowed && t.session.Setup().Gate != nil {
		t.endGateScript(ctx, true)
		t.endGateScript(ctx, false)
	}
}
