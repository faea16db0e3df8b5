package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/writes"
)

// maxStopped bounds each list of stopped writes against a page that sends without end.
const maxStopped = 100

// gate is the one place in which a session's writes are stopped or held. The session's mutex guards it.
type gate struct {
	// rule holds for the whole session, and only ever tightens. Writes to the safe addresses pass under any.
	rule policy.Ruling
	safe writes.Addresses
	held []*Held
	// letGo has the IDs of the latest requests that were approved, which come again with each redirect.
	letGo []string
	// refused are the stopped writes of steps, and background those that pages sent by themselves. Both are unreported.
	refused    []Refused
	background []string
	// reported has the background writes that were queued for a report already, so that each is reported once.
	reported []string
}

// tabWrites is a tab's part of the gate.
type tabWrites struct {
	readOnly readOnlyScope
	// hasScript says that its document has been given gateScript for that.
	hasScript bool
	// inStep says that a step is under way whose requests are its own although it sends no input.
	inStep bool
}

// Refused is a write of a step's that was stopped.
type Refused struct {
	drivers.Outgoing
	Why Refusal
	tab *Tab
}

// Refusal is why a write was stopped.
type Refusal int

// Denied is by the session's rule, and OnlyReading because the step was read-only. GivenUp was dropped before approval could be asked for.
const (
	Denied Refusal = iota
	OnlyReading
	GivenUp
)

// WriteRule says what becomes of the session's writes, and which addresses it passes over.
func (s *Session) WriteRule() (policy.Ruling, writes.Addresses) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.gate.rule, s.gate.safe
}

// GuardsWrites reports whether that rule holds or denies them.
func (s *Session) GuardsWrites() bool {
	rule, _ := s.WriteRule()
	return rule != policy.Allow
}

// GuardWrites tightens the session's rule. The safe addresses are those given with its first.
func (s *Session) GuardWrites(ctx context.Context, rule policy.Ruling, safe writes.Addresses) error {
	var isTighter bool
	s.update(func() {
		if s.gate.rule == policy.Allow {
			s.gate.safe = safe
		}
		isTighter, s.gate.rule = rule > s.gate.rule, max(rule, s.gate.rule)
	})
	if isTighter && rule == policy.Deny {
		for _, tab := range s.Tabs() {
			tab.StopHeld("the session has become read-only")
		}
	}
	return s.syncGate(ctx)
}

// resetWrites runs under the session's mutex when the tab gets another document.
func (t *Tab) resetWrites() {
	t.session.dropHeld(t.holds, "its page was left")
	if t.writes.hasScript = false; t.writes.readOnly == readOnlyUntilLeft {
		t.writes.readOnly = writable
	}
}

// syncGate intercepts requests only while one could be stopped, as interception slows every request.
func (s *Session) syncGate(ctx context.Context) error {
	isGuarded, setup := s.GuardsWrites(), s.Setup()
	needsGate := isGuarded || slices.ContainsFunc(s.Tabs(), (*Tab).isReadOnly)
	lacksScript := isGuarded && !slices.Contains(setup.InitScripts, callGateScript(true))
	if needsGate == (setup.Gate != nil) && !lacksScript {
		return nil
	}
	err := s.Configure(ctx, func(setup *drivers.Setup) {
		if setup.Gate = nil; needsGate {
			setup.Gate = s.judge
		}
		if lacksScript {
			setup.InitScripts = append(slices.Clip(setup.InitScripts), callGateScript(true))
		}
	})
	if err == nil && lacksScript {
		for _, tab := range s.Tabs() {
			tab.runInFrames(ctx, callGateScript(true))
		}
	}
	return err
}

// ClaimWrites attributes the tab's writes to a step that sends no input, such as a script, until end is called.
func (t *Tab) ClaimWrites(ctx context.Context) (end func()) {
	s := t.session
	if s.Setup().Gate == nil {
		return func() {}
	}
	s.update(func() { t.writes.inStep = true })
	return func() {
		// A request that a script has not awaited reaches the gate a moment later.
		select {
		case <-ctx.Done():
		case <-time.After(settle.AfterRead):
		}
		s.update(func() { t.writes.inStep = false })
	}
}

// judge implements drivers.Setup.Gate.
func (s *Session) judge(request drivers.Outgoing, answer func(letGo bool)) {
	ruling := policy.Allow
	if writes.IsWrite(request.Request) {
		s.update(func() { ruling = s.judgeWrite(request, answer) })
	}
	if ruling != policy.Confirm {
		answer(ruling == policy.Allow)
	}
}

// judgeWrite runs under the session's mutex. If it returns Confirm, the write is held, and answer is called later.
func (s *Session) judgeWrite(request drivers.Outgoing, answer func(letGo bool)) policy.Ruling {
	g, tab := &s.gate, cmp.Or(s.tabOf(request.Page), s.active)
	isReadOnly := tab != nil && tab.writes.readOnly != writable
	switch {
	case g.rule == policy.Allow && !isReadOnly, g.safe.Has(request.Request), slices.Contains(g.letGo, request.ID):
		return policy.Allow
	case g.rule != policy.Deny && s.person.control == PersonWorks:
		return policy.Allow // the person needs nobody's approval
	case tab == nil:
		return policy.Deny
	}
	switch cause := tab.causeOf(request); {
	case cause != settle.ByStep:
		s.noteBackground(request.Request, tab, cause == settle.BesideStep)
	case isReadOnly:
		tab.noteRefused(request, OnlyReading)
	case g.rule == policy.Confirm:
		return s.hold(tab, request, answer)
	default:
		tab.noteRefused(request, Denied)
	}
	return policy.Deny
}

// causeOf says what caused a write. The tracker decides, except that a top-level navigation counts as the step's.
func (t *Tab) causeOf(request drivers.Outgoing) settle.Cause {
	cause := t.Tracker.Gated(request.Request, t.url, t.writes.inStep)
	// Once the steps that only read have ended, only one that reloads the page can have caused it.
	isOver := t.writes.readOnly == readOnlyUntilLeft
	if request.TopLevel && (!isOver || len(t.interrupts) > 0) {
		return settle.ByStep
	} else if isOver {
		return settle.ByPage
	}
	return cause
}

func (t *Tab) noteRefused(request drivers.Outgoing, why Refusal) {
	if g := &t.session.gate; len(g.refused) < maxStopped {
		g.refused = append(g.refused, Refused{request, why, t})
	}
}

// noteBackground queues a stopped write for a step to report: once, or each time if isDoubtful says that a step may have caused it.
func (s *Session) noteBackground(request drivers.Request, tab *Tab, isDoubtful bool) {
	address, _, _ := strings.Cut(request.URL, "?")
	line, g := request.Method+" "+address, &s.gate
	isOwn := settle.SiteOf(address) == settle.SiteOf(tab.url)
	isAnalyticsBeacon := request.ResourceType == "Ping" && !isOwn
	if isAnalyticsBeacon || len(g.background) == maxStopped || slices.Contains(g.background, line) {
		return
	}
	if isNew := !slices.Contains(g.reported, line); isNew || isDoubtful && isOwn {
		g.background, g.reported = append(g.background, line), append(g.reported[max(0, len(g.reported)-maxStopped):], line)
	}
}

// hasRefusedNavigation reports whether the gate has stopped a navigation of the tab, and that is still unreported.
func (t *Tab) hasRefusedNavigation() bool {
	return slices.ContainsFunc(t.session.gate.refused, func(write Refused) bool { return write.tab == t && write.TopLevel })
}

// TakeRefused returns the writes of steps that were stopped, once.
func (s *Session) TakeRefused() (refused []Refused) {
	s.mu.Lock()
	defer s.mu.Unlock()
	refused, s.gate.refused = s.gate.refused, nil
	for _, write := range refused {
		write.tab.Tracker.Disown()
	}
	return refused
}

// TakeBackground returns the method and address of the writes that pages sent by themselves and that were stopped, each once.
func (s *Session) TakeBackground() (stopped []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stopped, s.gate.background = s.gate.background, nil
	return stopped
}
