package session

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Control says who may work in a session.
type Control string

// While a session is not the agent's, its steps wait.
const (
	AgentWorks  Control = ""
	PersonHolds Control = "paused"
	PersonWorks Control = "taken"
)

// person is what a session knows of whoever watches it. The session's mutex guards it.
type person struct {
	control Control
	// viewer is the one who has taken over.
	viewer any
	// steps counts the agent's running steps, and inputs the person's running inputs. They never overlap.
	steps, inputs int
	// typed has the texts that the person has entered, by field or by run of keys.
	typed map[string]string
	// acted says that the person has sent input since they took over.
	acted   bool
	notices []string
}

// Control returns who may work in the session, the viewer who has taken it over, and whether a step is still under way.
func (s *Session) Control() (control Control, viewer any, busy bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.person.control, s.person.viewer, s.person.steps > 0
}

// SetControl pauses the session, or gives it to a viewer.
func (s *Session) SetControl(control Control, viewer any) {
	s.update(func() { s.setControl(control, viewer) })
}

// HandBack gives the session to the agent again, without what the person left half done or has caused.
func (s *Session) HandBack(ctx context.Context) {
	var acted bool
	s.update(func() {
		if acted, s.person.acted = s.person.acted, false; acted {
			s.setControl(PersonHolds, nil)
		}
	})
	defer s.SetControl(AgentWorks, nil)
	if !acted {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if s.await(ctx, func() (bool, time.Duration) { return s.person.inputs == 0, 0 }) != nil {
		return
	}
	for _, tab := range s.Tabs() {
		if held := &tab.Input; held.Button != "" {
			_ = tab.Page.Mouse(ctx, drivers.MouseEvent{Action: drivers.MouseUp, X: held.X, Y: held.Y, Button: held.Button})
			held.Button = ""
		}
		tab.Tracker.Forget()
		s.update(func() { tab.leaving.wasUsed = true })
	}
	if tab := s.Active(); tab != nil && !tab.Closed() {
		s.Activate(ctx, tab)
	}
	s.Notify(PersonActed)
}

// PersonActed is the notice that HandBack leaves.
const PersonActed = "the person used this session meanwhile, so the page may have changed"

// Abandon pauses a session whose viewer has gone without handing it back.
func (s *Session) Abandon(viewer any) {
	s.update(func() {
		if s.person.viewer == viewer {
			s.setControl(PersonHolds, nil)
		}
	})
}

func (s *Session) setControl(control Control, viewer any) {
	if control != PersonWorks {
		viewer = nil
	}
	s.person.control, s.person.viewer = control, viewer
}

// BeginStep waits until the agent has control. The person's input is then refused until end is called, unless onlyWaits is set. A nested
// step starts at once, as the person is already waiting for the outer one.
func (s *Session) BeginStep(ctx context.Context, onlyWaits bool) (end func(), err error) {
	err = s.await(ctx, func() (bool, time.Duration) {
		free := s.person.steps > 0 || s.person.control == AgentWorks && s.person.inputs == 0
		if free && !onlyWaits {
			s.person.steps++
		}
		return free, 0
	})
	if err != nil || onlyWaits {
		return func() {}, err
	}
	return func() { s.update(func() { s.person.steps-- }) }, nil
}

// AsPerson runs a viewer's input, if they have taken over and the agent's last step has ended.
func (s *Session) AsPerson(viewer any, input func() error) error {
	var admitted bool
	s.update(func() {
		if admitted = s.person.control == PersonWorks && s.person.viewer == viewer && s.person.steps == 0; admitted {
			s.person.inputs++
			s.person.acted = true
		}
	})
	if !admitted {
		return drivers.Errorf(codes.WrongState, "you do not have control of the session")
	}
	defer s.update(func() { s.person.inputs-- })
	return input()
}

// NoteTyped keeps a text of the person's, in place of any under that name, so that it can be hidden from the agent.
func (s *Session) NoteTyped(name, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.person.typed == nil {
		s.person.typed = map[string]string{}
	}
	s.person.typed[name] = text
}

// Typed returns the person's texts.
func (s *Session) Typed() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.person.typed))
}

// Notify leaves a line for the agent's next step to print.
func (s *Session) Notify(notice string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.person.notices, notice) {
		s.person.notices = append(s.person.notices, notice)
	}
}

// Retract takes back a line that the agent need not be told.
func (s *Session) Retract(notice string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.person.notices = slices.DeleteFunc(s.person.notices, func(left string) bool { return left == notice })
}

// TakeNotices returns and clears the lines that Notify has left.
func (s *Session) TakeNotices() (notices []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices, s.person.notices = s.person.notices, nil
	return notices
}

// withoutKeystrokes strips an event of what could carry the person's typing. It returns nil if nothing is left.
// A document keeps its address, which is the tab's; the text in it is redacted like any other.
func withoutKeystrokes(detail any) any {
	switch event := detail.(type) {
	case drivers.ConsoleMessage, drivers.PageError, drivers.SocketFrame:
		return nil
	case drivers.Request:
		if event.Body = ""; event.ResourceType != "Document" {
			event.URL, _, _ = strings.Cut(event.URL, "?")
		}
		return event
	}
	return detail
}

// Glimpse is a tab as it is at one moment, for someone who does not hold the session.
type Glimpse struct {
	Tab     *Tab
	ID, URL string
	Active  bool
	Dialog  *drivers.Dialog
}

// Glimpses returns the current state of each tab.
func (s *Session) Glimpses() (glimpses []Glimpse) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, tab := range s.tabs {
		glimpses = append(glimpses, Glimpse{Tab: tab, ID: tab.ID, URL: tab.url, Active: tab == s.active, Dialog: tab.dialog})
	}
	return glimpses
}
