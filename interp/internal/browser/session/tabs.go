package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// tabSet is the open tabs of a session.
type tabSet struct {
	tabs    []*Tab
	active  *Tab
	lastTab int
	// popupsDue counts the tabs that pages have asked for and that have yet to appear.
	popupsDue int
	// alerts are the messages of the alert dialogs that were accepted automatically during the latest action.
	alerts []string
	// printed says that a page has called print(), and no step has said so yet.
	printed bool
}

// Tabs lists the open tabs, oldest first.
func (s *Session) Tabs() []*Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tabs)
}

// Active is the current tab. It is a closed one when no other is left, or when the session is pinned to it.
func (s *Session) Active() *Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.active
}

// FindTab takes an ID, a label or the browser's own ID.
func (s *Session) FindTab(name string) (*Tab, error) {
	for _, tab := range s.Tabs() {
		if strings.EqualFold(tab.ID, name) || tab.Label == name || tab.Page.ID() == name {
			return tab, nil
		}
	}
	return nil, drivers.Errorf(codes.NoSuchTab, "there is no tab %q", shorten.To(name, 60)).Try("tab to list them, then tab t1")
}

// Activate makes a tab the current one.
func (s *Session) Activate(ctx context.Context, tab *Tab) {
	s.update(func() { s.active, tab.refState.inherited = tab, false })
	// In the person's own browser, only `tab show` may take the screen.
	isUsersBrowser := s.Can(drivers.SharedTabs) || s.Options.CDP != "" || s.Options.AutoConnect
	if dialog, _ := tab.Dialog(); !isUsersBrowser && dialog == nil {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = tab.Page.BringToFront(ctx)
	}
}

// NewTab opens a blank tab and makes it the current one.
func (s *Session) NewTab(ctx context.Context, label string, window bool) (*Tab, error) {
	page, err := s.Browser().NewPage(ctx, window)
	if err != nil {
		return nil, err
	}
	return s.Adopt(page, label)
}

// Adopt makes current a page that the driver has announced.
func (s *Session) Adopt(page drivers.Page, label string) (tab *Tab, err error) {
	s.update(func() {
		if tab = s.tabOf(page); tab == nil {
			err = drivers.Errorf(codes.TabGone, "the new tab closed at once").Try("tab new")
			return
		}
		tab.Label, tab.requested, tab.writes.readOnly, s.active = label, true, writable, tab
	})
	return tab, err
}

// CloseTab closes a tab, or gives back a borrowed one.
func (s *Session) CloseTab(ctx context.Context, tab *Tab) error {
	tab.release(ctx, tabClosed)
	if err := tab.Page.Close(ctx); err != nil {
		return err
	}
	s.update(func() {
		if s.remove(tab); s.active == tab {
			s.activateNext(tab)
		}
	})
	return nil
}

// Replace puts a new blank tab, with the same ID and label, in the place of one that is closed, crashed or stuck.
func (s *Session) Replace(ctx context.Context, old *Tab) (*Tab, error) {
	tab, err := s.NewTab(ctx, old.Label, false)
	if err != nil {
		return nil, err
	}
	old.StopHeld(tabClosed)
	s.update(func() {
		if !old.closed {
			tab.ID = old.ID
			s.remove(old)
		}
	})
	_ = old.Page.Close(ctx)
	return tab, nil
}

func (s *Session) tabOf(page drivers.Page) *Tab {
	if index := slices.IndexFunc(s.tabs, func(tab *Tab) bool { return tab.Page == page }); index >= 0 {
		return s.tabs[index]
	}
	return nil
}

func (s *Session) addTab(page drivers.Page, opened drivers.PageOpened) {
	s.lastTab++
	top := &Frame{Frame: page.MainFrame()}
	tab := &Tab{
		ID: fmt.Sprint("t", s.lastTab), Page: page, number: s.lastTab, openedAt: time.Now(),
		session: s, top: top, frame: top, opener: s.tabOf(opened.Opener),
		interrupts: map[*int]context.CancelCauseFunc{},
		loading:    loading{url: opened.URL, loaded: true, domReadyAt: time.Now(), navigations: map[string]navigation{}},
		Tracker:    settle.NewTracker(&s.sent),
	}
	if tab.url == "" {
		tab.url = "about:blank"
	}
	if opener := cmp.Or(tab.opener, s.active); opener != nil && opener.writes.readOnly != writable {
		tab.writes.readOnly = readOnlyUntilEnded
	}
	s.sites.arrive(tab, tab.url, true)
	s.tabs = append(s.tabs, tab)
	s.popupsDue = max(0, s.popupsDue-1)
}

func (s *Session) remove(tab *Tab) {
	tab.closed = true
	s.dropHeld(tab.holds, tabClosed)
	s.tabs = slices.DeleteFunc(s.tabs, func(other *Tab) bool { return other == tab })
	for _, other := range s.tabs {
		if other.opener == tab {
			other.opener = nil
		}
	}
	s.interruptBlocked(tab)
	if s.active == tab && !s.preferences.PinTab {
		s.activateNext(tab)
	}
}

// activateNext makes current the closed tab's opener, or else the newest tab.
func (s *Session) activateNext(closed *Tab) {
	if len(s.tabs) == 0 {
		return
	}
	if s.active = closed.opener; s.active == nil || s.active.closed {
		s.active = s.tabs[len(s.tabs)-1]
	}
	s.active.refState.inherited = closed.refState.shown
}
