package playwright

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Handlers run on Playwright's one reader, so they make no call that goes to the browser.

// keptResponses is how many responses can still be asked for their bodies.
const keptResponses = 1000

func (p *page) emit(detail any) {
	if !p.scratch {
		p.session.events(drivers.Event{Page: p, Detail: detail})
	}
}

func frameID(frame pw.Frame) string { return fmt.Sprintf("%p", frame) }

func (p *page) start(opener *page) {
	opened := drivers.PageOpened{URL: p.page.URL()}
	if opener != nil {
		opened.Opener = opener
	}
	p.emit(opened)
	p.watchFrame(p.page.MainFrame())
	p.page.OnFrameAttached(p.watchFrame)
	p.page.OnFrameDetached(func(gone pw.Frame) { p.emit(drivers.FrameGone{FrameID: frameID(gone)}) })
	p.page.OnDOMContentLoaded(func(pw.Page) { p.emit(drivers.Navigation{Phase: drivers.DOMReady, Main: true}) })
	p.page.OnLoad(func(pw.Page) { p.emit(drivers.Navigation{Phase: drivers.Loaded, Main: true}) })
	p.page.OnDialogClosed(func(pw.Dialog) { p.emit(drivers.DialogClosed{}) })
	p.page.OnPageError(func(err error) { p.emit(drivers.PageError{Text: strings.TrimPrefix(err.Error(), "playwright: ")}) })
	p.page.OnConsole(func(message pw.ConsoleMessage) {
		p.emit(drivers.ConsoleMessage{Type: message.Type(), Text: message.Text(), Args: []map[string]any{}})
	})
	p.page.OnCrash(func(pw.Page) {
		p.emit(drivers.PageBroken{Err: drivers.Errorf(codes.TabCrashed, "the tab crashed and its page is lost").
			Try("open URL to load it again")})
	})
	p.page.OnClose(func(pw.Page) {
		p.session.mu.Lock()
		delete(p.session.pages, p.page)
		p.session.mu.Unlock()
		p.emit(drivers.PageClosed{})
	})
	p.page.OnDownload(func(pw.Download) {
		p.emit(drivers.Navigation{Phase: drivers.Abandoned, FrameID: frameID(p.page.MainFrame()), Main: true})
	})
	p.watchNetwork()
}

// watchFrame listens to the frame's raw event, the only one that tells a new document from a new address.
func (p *page) watchFrame(watched pw.Frame) {
	watched.(pw.EventEmitter).On("navigated", func(event map[string]any) {
		moved := drivers.Navigation{Phase: drivers.SameDocument, FrameID: frameID(watched), Main: watched == p.page.MainFrame()}
		moved.URL, _ = event["url"].(string)
		if event["error"] != nil {
			moved.Phase = drivers.Abandoned
		} else if event["newDocument"] != nil {
			moved.Phase = drivers.Committed
		}
		if strings.HasPrefix(moved.URL, "about:neterror") || strings.HasPrefix(moved.URL, "about:certerror") {
			moved.Failure = "the browser showed an error page"
		}
		p.emit(moved)
	})
}

// resourceType spells a type as Chromium does.
func resourceType(request pw.Request) string {
	kind := request.ResourceType()
	if request.IsNavigationRequest() {
		kind = "document"
	} else if kind == "document" {
		kind = "ping" // Firefox's beacons
	}
	return cmp.Or(map[string]string{"xhr": "XHR", "eventsource": "EventSource", "websocket": "WebSocket", "": "Other"}[kind],
		strings.ToUpper(kind[:min(1, len(kind))])+kind[min(1, len(kind)):])
}

func (p *page) nextRequestID() string {
	p.lastRequest++
	delete(p.responses, fmt.Sprintf("%s.%d", p.id[:4], p.lastRequest-keptResponses))
	return fmt.Sprintf("%s.%d", p.id[:4], p.lastRequest)
}

func (p *page) watchNetwork() {
	navigation := func(phase drivers.Phase, request pw.Request) {
		if from := request.Frame(); request.IsNavigationRequest() && from == p.page.MainFrame() {
			p.emit(drivers.Navigation{Phase: phase, FrameID: frameID(from), Main: true, URL: request.URL()})
		}
	}
	p.page.OnRequest(func(request pw.Request) {
		p.mu.Lock()
		id := p.nextRequestID()
		p.requests[request] = id
		p.mu.Unlock()
		body, _ := request.PostData()
		navigation(drivers.Started, request)
		p.emit(drivers.Request{ID: id, FrameID: frameID(request.Frame()), Method: request.Method(), URL: request.URL(),
			ResourceType: resourceType(request), Body: body, Headers: request.Headers()})
	})
	p.page.OnResponse(func(response pw.Response) {
		p.mu.Lock()
		id := p.requests[response.Request()]
		p.responses[id] = response
		p.mu.Unlock()
		mimeType, _, _ := strings.Cut(response.Headers()["content-type"], ";")
		p.emit(drivers.Response{ID: id, Status: response.Status(), StatusText: response.StatusText(),
			MIMEType: mimeType, Headers: response.Headers()})
		if response.Status() == http.StatusNoContent || response.Status() == http.StatusResetContent {
			navigation(drivers.Abandoned, response.Request())
		}
	})
	finish := func(request pw.Request) {
		p.mu.Lock()
		done := drivers.RequestDone{ID: p.requests[request]}
		delete(p.requests, request)
		p.mu.Unlock()
		if failure := request.Failure(); failure != nil {
			done.Failure = failure.Error()
			navigation(drivers.Abandoned, request)
		}
		p.emit(done)
	}
	p.page.OnRequestFinished(finish)
	p.page.OnRequestFailed(finish)
	p.page.OnWebSocket(func(socket pw.WebSocket) {
		p.mu.Lock()
		id := p.nextRequestID()
		p.mu.Unlock()
		p.emit(drivers.Request{ID: id, Method: "GET", URL: socket.URL(), ResourceType: "WebSocket"})
		socket.OnFrameSent(func(data []byte) { p.emit(drivers.SocketFrame{ID: id, Data: string(data), Sent: true}) })
		socket.OnFrameReceived(func(data []byte) { p.emit(drivers.SocketFrame{ID: id, Data: string(data)}) })
	})
}
