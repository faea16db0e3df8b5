package session

import (
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

const tabClosed = "its tab was closed"

// Held is the writes that one action has sent together, which wait in the browser for an approval.
type Held struct {
	Tab *Tab
	// Requests do not change once TakeHeld has returned them.
	Requests []drivers.Outgoing

	// The rest is guarded by the session's mutex.
	answers []func(letGo bool)
	// onDropped is set once an approval has been asked for.
	onDropped func(why string)
}

func (h *Held) ids() (ids []string) {
	for _, request := range h.Requests {
		if request.ID != "" {
			ids = append(ids, request.ID)
		}
	}
	return ids
}

func (t *Tab) holds(held *Held) bool { return held.Tab == t }

// heldError interrupts a call to a page whose write is held. The engine replaces it with the request for approval.
func heldError() error {
	return drivers.Errorf(codes.ConfirmationRequired, "the tab waits for a request that needs confirmation").
		Try("ask the operator, or open another page")
}

// awaitsHeldPage reports whether a navigation of the tab is held. A browser answers no call to a page meanwhile.
func (t *Tab) awaitsHeldPage() bool {
	loadsPage := func(request drivers.Outgoing) bool { return request.ResourceType == "Document" }
	return slices.ContainsFunc(t.session.gate.held, func(held *Held) bool {
		return t.holds(held) && slices.ContainsFunc(held.Requests, loadsPage)
	})
}

// hold runs under the session's mutex. It groups a write with the tab's other held ones, unless approval for those was already asked for.
func (s *Session) hold(tab *Tab, request drivers.Outgoing, answer func(letGo bool)) policy.Ruling {
	index := slices.IndexFunc(s.gate.held, func(held *Held) bool { return tab.holds(held) && held.onDropped == nil })
	if index < 0 {
		index, s.gate.held = len(s.gate.held), append(s.gate.held, &Held{Tab: tab})
	}
	held := s.gate.held[index]
	if len(held.Requests) == maxStopped {
		s.noteBackground(request.Request, tab, true)
		return policy.Deny
	}
	held.Requests, held.answers = append(held.Requests, request), append(held.answers, answer)
	tab.Tracker.Hold(request.ID)
	s.interruptBlocked(tab)
	timeout := settle.Response
	if tab.writes.inStep {
		timeout = settle.AfterWrite
	}
	time.AfterFunc(timeout, func() { s.update(held.interruptStep) })
	return policy.Confirm
}

// interruptStep ends the step that began the writes, if that is still at work, as it may be waiting for their answer.
func (h *Held) interruptStep() {
	t := h.Tab
	if h.onDropped == nil && slices.Contains(t.session.gate.held, h) && (t.writes.inStep || t.Tracker.Acting()) {
		for _, cancel := range t.interrupts {
			cancel(heldError())
		}
	}
}

// HoldsWrites reports whether any of the tab's writes are waiting for approval.
func (t *Tab) HoldsWrites() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return slices.ContainsFunc(t.session.gate.held, t.holds)
}

// TakeHeld returns writes for which no approval has been asked, or nil. onDropped is called if they end without an answer.
func (s *Session) TakeHeld(onDropped func(held *Held, why string)) *Held {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, held := range s.gate.held {
		if held.onDropped == nil {
			held.onDropped = func(why string) { onDropped(held, why) }
			s.sent.Add(1) // it may go after its call has ended
			return held
		}
	}
	return nil
}

// remove runs under the session's mutex, and reports whether the writes were still held.
func (h *Held) remove() bool {
	g := &h.Tab.session.gate
	wasHeld := slices.Contains(g.held, h)
	g.held = slices.DeleteFunc(g.held, func(other *Held) bool { return other == h })
	return wasHeld
}

func (h *Held) answer(letGo bool) {
	for _, answer := range h.answers {
		answer(letGo)
	}
}

// Release sends the writes, as a part of the action that began them, and reports whether they were still held.
func (h *Held) Release() (wasHeld bool) {
	s := h.Tab.session
	s.update(func() {
		if wasHeld = h.remove(); wasHeld {
			s.gate.letGo = append(s.gate.letGo[max(0, len(s.gate.letGo)-maxStopped):], h.ids()...)
			h.Tab.Tracker.Resume(h.ids())
		}
	})
	if wasHeld {
		h.answer(true)
	}
	return wasHeld
}

// Stop makes the writes fail in the page.
func (h *Held) Stop() {
	var wasHeld bool
	if h.Tab.session.update(func() { wasHeld = h.giveUp() }); wasHeld {
		h.answer(false)
	}
}

func (h *Held) giveUp() (wasHeld bool) {
	if wasHeld = h.remove(); wasHeld {
		h.Tab.Tracker.Disown(h.ids()...)
	}
	return wasHeld
}

// StopHeld fails all the tab's held writes. Call it before closing the tab: a browser sends paused requests when we detach.
func (t *Tab) StopHeld(why string) {
	var finish func()
	t.session.update(func() { finish = t.session.takeDropped(t.holds, why) })
	finish()
}

// dropHeld is StopHeld for an event, which comes under the session's mutex.
func (s *Session) dropHeld(matches func(*Held) bool, why string) {
	if len(s.gate.held) > 0 {
		go s.takeDropped(matches, why)()
	}
}

// takeDropped runs under the session's mutex. Call finish after unlocking, as it calls the driver.
func (s *Session) takeDropped(matches func(*Held) bool, why string) (finish func()) {
	dropped := slices.DeleteFunc(slices.Clone(s.gate.held), func(held *Held) bool { return !matches(held) })
	for _, held := range dropped {
		if held.giveUp(); held.onDropped == nil {
			for _, request := range held.Requests {
				held.Tab.noteRefused(request, GivenUp)
			}
		}
	}
	return func() {
		for _, held := range dropped {
			if held.answer(false); held.onDropped != nil {
				held.onDropped(why)
			}
		}
	}
}
