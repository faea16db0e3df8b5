package cdp

import (
	"cmp"
	"context"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

type frameInfo struct{ ID, ParentID, URL, URLFragment, UnreachableURL string }

type navigationEvent struct {
	FrameID, LoaderID, URL, Disposition, Reason, NavigationType, Type string
	Frame                                                             frameInfo
}

// Navigate implements drivers.Page.
func (p *Page) Navigate(ctx context.Context, url string) error {
	var result struct {
		ErrorText  string
		IsDownload bool
	}
	if err := p.Call(ctx, "Page.navigate", Params{"url": url}, &result); err != nil {
		return err
	}
	// An error status with an empty body is still the server's answer.
	if result.ErrorText == "" || result.IsDownload || result.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		return nil
	}
	return drivers.LoadFailed(result.ErrorText)
}

// Traverse implements drivers.Page.
func (p *Page) Traverse(ctx context.Context, delta int) error {
	if delta == 0 {
		return p.Call(ctx, "Page.reload", nil, nil)
	}
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	if err := p.Call(ctx, "Page.getNavigationHistory", nil, &history); err != nil {
		return err
	}
	index := history.CurrentIndex + delta
	if index < 0 || index >= len(history.Entries) {
		return drivers.Errorf(codes.NavigationFailed, "the history has no page in that direction").Try("open URL")
	}
	return p.Call(ctx, "Page.navigateToHistoryEntry", Params{"entryId": history.Entries[index].ID}, nil)
}

// StopLoading implements drivers.Page.
func (p *Page) StopLoading(ctx context.Context) error {
	return p.Call(ctx, "Page.stopLoading", nil, nil)
}

func (p *Page) handleNavigation(session, method string, params []byte) {
	event := wire.Decode[navigationEvent](params)
	switch method {
	case "Page.frameRequestedNavigation":
		if event.Disposition == "currentTab" && event.Reason != "initialFrameNavigation" {
			p.progress(drivers.Requested, event.FrameID, event.URL)
		}
	case "Page.frameStartedNavigating":
		if !strings.HasSuffix(strings.ToLower(event.NavigationType), "samedocument") {
			p.mu.Lock()
			p.loaders[event.FrameID] = event.LoaderID
			p.mu.Unlock()
			p.progress(drivers.Started, event.FrameID, event.URL)
		}
	case "Page.frameStoppedLoading":
		p.abandon(event.FrameID, "")
	case "Page.navigatedWithinDocument":
		p.progress(drivers.SameDocument, event.FrameID, event.URL)
	case "Page.frameNavigated":
		p.commit(session, event)
	case "Page.frameDetached":
		p.mu.Lock()
		delete(p.loaders, event.FrameID)
		if event.Reason != "swap" {
			delete(p.frames, event.FrameID)
			delete(p.mainWorlds, event.FrameID)
		}
		p.mu.Unlock()
		p.emit(drivers.FrameGone{FrameID: event.FrameID})
	case "Page.domContentEventFired":
		p.emit(drivers.Navigation{Phase: drivers.DOMReady, Main: session == p.session})
	case "Page.loadEventFired":
		p.emit(drivers.Navigation{Phase: drivers.Loaded, Main: session == p.session})
	}
}

func (p *Page) commit(session string, event navigationEvent) {
	info := event.Frame
	committed := drivers.Navigation{
		Phase: drivers.Committed, FrameID: info.ID, Main: session == p.session && info.ParentID == "",
		URL: cmp.Or(info.UnreachableURL, info.URL+info.URLFragment),
	}
	p.mu.Lock()
	delete(p.loaders, info.ID)
	navigated := p.frames[info.ID]
	if committed.Main {
		navigated = p.main
		p.main.id, p.committed = info.ID, true
		clear(p.frames)
		if info.UnreachableURL != "" && p.failure != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
			committed.Failure = cmp.Or(p.failure, "the browser showed an error page")
		}
		p.failure = ""
	}
	if navigated != nil {
		navigated.script = handle{}
	}
	p.mu.Unlock()
	if committed.Main {
		p.emulateFocus()
	}
	p.emit(committed)
	if event.Type == "BackForwardCacheRestore" {
		p.emit(drivers.Navigation{Phase: drivers.Loaded, Main: committed.Main})
	}
}

// abandon ends a frame's navigation, if it is the one with this loader or no loader is named.
func (p *Page) abandon(frameID, loaderID string) {
	p.mu.Lock()
	current, underWay := p.loaders[frameID]
	if underWay = underWay && (loaderID == "" || loaderID == current); underWay {
		delete(p.loaders, frameID)
	}
	p.mu.Unlock()
	if underWay {
		p.progress(drivers.Abandoned, frameID, "")
	}
}

func (p *Page) progress(phase drivers.Phase, frameID, url string) {
	p.emit(drivers.Navigation{Phase: phase, FrameID: frameID, Main: p.isMain(frameID), URL: url})
}

// isMain also holds before the frame tree is known, when a new tab has no other frame.
func (p *Page) isMain(frameID string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.main.id == frameID || p.main.id == ""
}
