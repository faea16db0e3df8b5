package session

import (
	"runtime"
	"testing"
	"weak"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

type idlePage struct{ drivers.Page }

func (*idlePage) MainFrame() drivers.Frame { return nil }

// A tab holds its refs and its last snapshot, which can be many megabytes.
func TestAClosedTabIsForgotten(t *testing.T) {
	s, page, popup := newSession(Config{}), new(idlePage), new(idlePage)
	s.handle(drivers.Event{Page: page, Detail: drivers.PageOpened{}})
	s.handle(drivers.Event{Page: page, Detail: drivers.Request{ID: "1", URL: "http://a.localhost/"}})
	s.handle(drivers.Event{Page: popup, Detail: drivers.PageOpened{Opener: page}})
	tab := weak.Make(s.Tabs()[0])
	s.handle(drivers.Event{Page: page, Detail: drivers.PageClosed{}})

	runtime.GC()
	if tab.Value() != nil {
		t.Error("the closed tab is still held")
	}
	if len(s.Logs.Exchanges(false)) != 1 {
		t.Error("its request has left the log")
	}
}

func TestLogsKeepOnlyTheNewestEntries(t *testing.T) {
	s, page := newSession(Config{}), new(idlePage)
	s.handle(drivers.Event{Page: page, Detail: drivers.PageOpened{}})
	for line := range logs.MaxEntries + 5 {
		s.handle(drivers.Event{Page: page, Detail: drivers.PageError{Line: line}})
	}
	if errors := s.Logs.Errors(false); len(errors) != logs.MaxEntries || errors[0].Line != 5 {
		t.Errorf("kept %d entries, from line %d", len(errors), errors[0].Line)
	}
}
