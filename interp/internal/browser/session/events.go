package session

import (
	"context"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/state"
)

const (
	maxAlerts = 5
	// maxDialogText is less than browsers keep, as their own cut has no mark.
	maxDialogText = 4000
)

// handle runs under the session's mutex.
func (s *Session) handle(event drivers.Event) {
	if s.handleClipboardEvent(event) {
		return
	}
	if s.person.control == PersonWorks {
		event.Detail = withoutKeystrokes(event.Detail)
	}
	switch detail := event.Detail.(type) {
	case nil:
	case drivers.PageOpened:
		s.addTab(event.Page, detail)
	case drivers.PopupExpected:
		s.popupsDue++
	case drivers.ContextLost:
		s.lost = detail.Err
		s.dropHeld(func(*Held) bool { return true }, "the browser was lost")
		s.interruptBlocked(s.tabs...)
	case drivers.ContextPaused:
		s.paused = detail.Err
		s.interruptBlocked(s.tabs...)
	case drivers.Download:
		s.addDownload(detail)
	default:
		if isPrintCall(detail) {
			s.printed = true
		} else if tab := s.tabOf(event.Page); tab != nil {
			s.Logs.Note(event)
			s.handleTab(tab, event.Detail)
		}
	}
}

func (s *Session) handleTab(tab *Tab, detail any) {
	switch detail := detail.(type) {
	case drivers.PageClosed:
		s.remove(tab)
	case drivers.PageBroken:
		tab.broken, tab.dialog = detail.Err, nil
		s.dropHeld(tab.holds, "its tab was lost")
		s.interruptBlocked(tab)
	case drivers.Dialog:
		s.openDialog(tab, detail)
	case drivers.DialogClosed:
		tab.dialog = nil
	case drivers.Navigation:
		s.navigate(tab, detail)
	case drivers.FrameGone:
		delete(tab.navigations, detail.FrameID)
	case drivers.RequestDone:
		if detail.ID == tab.document.ID && tab.document.Done == nil {
			tab.document.Done = &detail
		}
		s.dropHeld(func(held *Held) bool { return slices.Contains(held.ids(), detail.ID) }, "the page gave the request up")
	}
	tab.Tracker.Observe(detail, tab.url)
	if !tab.loaded && tab.cutShort() {
		// The browser never says that such a page has loaded.
		s.handleTab(tab, drivers.Navigation{Phase: drivers.Loaded, Main: true})
	}
}

func (s *Session) openDialog(tab *Tab, dialog drivers.Dialog) {
	dialog.Message = shorten.To(dialog.Message, maxDialogText)
	if s.preferences.KeepAlerts || dialog.Type != "alert" && dialog.Type != "beforeunload" {
		tab.dialog = &dialog
		s.interruptBlocked(s.tabs...)
		return
	}
	if dialog.Type == "alert" && len(s.alerts) < maxAlerts {
		s.alerts = append(s.alerts, dialog.Message)
	}
	accept := dialog.Type == "alert" || tab.mayLeave()
	go func() {
		ctx, cancel := context.WithTimeout(s.life.ctx, time.Minute)
		defer cancel()
		_ = tab.Page.AnswerDialog(ctx, accept, "")
	}()
}

func (s *Session) navigate(tab *Tab, event drivers.Navigation) {
	_, followed := tab.navigations[event.FrameID]
	switch event.Phase {
	case drivers.Requested, drivers.Started:
		// Of a subframe, only a navigation that the page asked for is waited for, not each frame that it inserts.
		if event.Main || followed || event.Phase == drivers.Requested {
			tab.navigations[event.FrameID] = navigation{main: event.Main, started: event.Phase == drivers.Started, since: time.Now()}
		}
	case drivers.Abandoned, drivers.Committed:
		delete(tab.navigations, event.FrameID)
	case drivers.SameDocument:
		if !tab.navigations[event.FrameID].started {
			delete(tab.navigations, event.FrameID)
		}
	}
	if event.Phase == drivers.Committed && event.Failure == "" {
		s.sites.arrive(tab, event.URL, event.Main)
	}
	if !event.Main {
		return
	}
	// A driver may stop a navigation below the point at which it would have asked us.
	refusable := event.Phase == drivers.Started || event.Phase == drivers.Committed && event.Failure != ""
	if host, ok := s.Allowlist().Check(event.URL); !ok && refusable && state.OriginOf(event.URL) != "" {
		tab.blockedHost = host
		tab.willBeBlocked = event.Phase == drivers.Started
		if !tab.willBeBlocked {
			tab.blocks++
		}
	} else if event.Phase == drivers.Abandoned && tab.willBeBlocked {
		tab.blocks++
	}
	if event.Phase == drivers.Abandoned || event.Phase == drivers.Committed {
		tab.willBeBlocked = false
	}
	switch event.Phase {
	case drivers.Committed:
		tab.commits++
		tab.resetWrites()
		tab.failure, tab.frame, tab.loaded, tab.domReadyAt = event.Failure, tab.top, false, time.Time{}
		clear(tab.navigations)
		tab.watched, tab.leaving.wasUsed = nil, false
		tab.document = s.Logs.Document(tab.Page, event.URL)
		if event.Failure == "" {
			s.sites.dropSeed(event.URL)
		}
		fallthrough
	case drivers.SameDocument:
		tab.url = event.URL
		tab.moves++
		fallthrough
	case drivers.Abandoned:
		tab.ends++
	case drivers.Loaded:
		tab.loaded = true
		fallthrough
	case drivers.DOMReady:
		if tab.domReadyAt.IsZero() {
			tab.domReadyAt = time.Now()
		}
	}
}
