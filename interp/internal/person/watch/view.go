package watch

import (
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
)

// View is all that a viewer is shown, apart from pictures.
type View struct {
	Sessions []SessionView `json:"sessions"`
	Inbox    []inbox.Item  `json:"inbox"`
}

// SessionView is one session. Only the one that the viewer has chosen has its entries.
type SessionView struct {
	Name   string `json:"name"`
	Driver string `json:"driver"`
	// Status is working, idle, paused, taken, lost or ended.
	Status string `json:"status"`
	// Mine says that this viewer has taken over, and Busy that the agent's last step has yet to end.
	Mine    bool      `json:"mine"`
	Busy    bool      `json:"busy"`
	Latest  string    `json:"latest"`
	Tabs    []TabView `json:"tabs"`
	Entries []Entry   `json:"entries"`
}

// TabView is one of its tabs.
type TabView struct {
	ID     string      `json:"id"`
	URL    string      `json:"url"`
	Active bool        `json:"active"`
	Dialog *DialogView `json:"dialog,omitempty"`
}

// DialogView is a dialog, which no picture shows.
type DialogView struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// View returns the board as it is now. chosen is the session whose entries are wanted.
func (v *Viewer) View(chosen string) View {
	b := v.board
	view := View{Sessions: []SessionView{}, Inbox: b.Inbox.Items()}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, j := range b.journals {
		b.addPageErrors(j)
		shown := SessionView{Name: j.name, Status: "ended", Tabs: []TabView{}, Entries: []Entry{}}
		for _, entry := range j.entries {
			if entry.Kind == "step" {
				shown.Latest = entry.Text
			}
			if j.name == chosen {
				shown.Entries = append(shown.Entries, *entry)
			}
		}
		if s := b.Sessions.Get(j.name); s != nil {
			v.describe(s, j.runningStep() != nil, &shown)
		} else if j.runningStep() != nil {
			shown.Status = "working"
		}
		view.Sessions = append(view.Sessions, shown)
	}
	return view
}

func (v *Viewer) describe(s *session.Session, working bool, shown *SessionView) {
	control, holder, busy := s.Control()
	shown.Driver, shown.Mine, shown.Busy = s.Driver.Name(), holder == v, busy
	switch {
	case s.Lost() != nil:
		shown.Status = "lost"
	case control != session.AgentWorks:
		shown.Status = string(control)
	case working:
		shown.Status = "working"
	default:
		shown.Status = "idle"
	}
	redactor := v.board.redactor(s)
	for _, tab := range s.Glimpses() {
		shownTab := TabView{ID: tab.ID, URL: clip(redactor.Redact(shorten.WithoutUser(tab.URL))), Active: tab.Active}
		if tab.Dialog != nil {
			shownTab.Dialog = &DialogView{Type: tab.Dialog.Type, Message: clip(redactor.Redact(tab.Dialog.Message))}
		}
		shown.Tabs = append(shown.Tabs, shownTab)
	}
}
