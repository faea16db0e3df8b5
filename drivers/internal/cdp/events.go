package cdp

import (
	"maps"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

type targetInfo struct{ TargetID, Type, URL, OpenerID, BrowserContextID, Subtype string }

type attached struct {
	SessionID  string
	TargetInfo targetInfo
}

// handle turns the events of one of the page's sessions into the seam's.
func (p *Page) handle(session, method string, params []byte) {
	domain, _, _ := strings.Cut(method, ".")
	p.mu.Lock()
	listener, target, inspect := p.listeners[method], p.targets[session], p.inspectors[domain]
	p.mu.Unlock()
	if inspect != nil && session == p.session {
		inspect(method, params)
	}
	if listener != nil {
		listener.Publish(rawEvent{session, slices.Clone(params)})
	}

	switch domain {
	case "Network":
		if !p.group.isDuplicateSession(target) {
			p.handleNetwork(method, params)
		}
	case "Fetch":
		p.handleFetch(session, method, params)
	case "Runtime":
		p.handleRuntime(session, method, params)
	case "Page":
		p.handlePage(session, method, params)
	}
	switch method {
	case "Target.attachedToTarget":
		p.attachChild(session, wire.Decode[attached](params))
	case "Target.detachedFromTarget":
		p.detachChild(wire.Decode[attached](params).SessionID)
	case "Inspector.targetCrashed":
		if session == p.session {
			p.Ended(wire.Crashed())
		} else if target == nil || target.serviceWorker == "" { // a service worker sends this whenever it stops
			p.detachChild(session)
		}
	case "Inspector.targetReloadedAfterCrash":
		p.conn.Send(session, "Runtime.runIfWaitingForDebugger", nil)
	}
}

func (p *Page) handlePage(session, method string, params []byte) {
	switch method {
	case "Page.windowOpen":
		p.emit(drivers.PopupExpected{})
	case "Page.javascriptDialogOpening":
		p.emit(wire.Decode[drivers.Dialog](params))
	case "Page.javascriptDialogClosed":
		p.emit(drivers.DialogClosed{})
	case "Page.screencastFrame":
		p.castFrame(params)
	case "Page.downloadWillBegin":
		if download := wire.Decode[downloadEvent](params); p.Downloading != nil {
			p.Downloading(download.GUID, download.URL, download.SuggestedFilename)
		}
	default:
		p.handleNavigation(session, method, params)
	}
}

func (p *Page) handleRuntime(session, method string, params []byte) {
	switch method {
	case "Runtime.executionContextCreated":
		created := wire.Decode[struct {
			Context struct {
				ID      int
				AuxData struct {
					FrameID   string
					IsDefault bool
				}
			}
		}](params).Context
		if created.AuxData.IsDefault {
			p.mu.Lock()
			p.mainWorlds[created.AuxData.FrameID] = world{session, created.ID}
			p.mu.Unlock()
		}
	case "Runtime.executionContextsCleared":
		p.mu.Lock()
		maps.DeleteFunc(p.mainWorlds, func(_ string, w world) bool { return w.session == session })
		p.mu.Unlock()
	case "Runtime.consoleAPICalled":
		p.emit(consoleMessage(params))
	case "Runtime.exceptionThrown":
		details := wire.Decode[evaluation](params).ExceptionDetails
		if details != nil {
			p.emit(drivers.PageError{Text: details.describe(), URL: details.URL, Line: details.LineNumber, Column: details.ColumnNumber})
		}
	}
}
