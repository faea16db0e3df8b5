package cdp

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/feed"
)

// Page is a tab: one CDP session, and one more for each cross-site frame and worker in it.
type Page struct {
	// Downloading, if set before Start, is told of each download that the page begins.
	Downloading func(guid, url, filename string)
	// KeepPainting, if set before Start, makes a tab that is never shown accept input.
	KeepPainting bool
	// Show, if set, brings the tab to the front in place of the protocol's own way.
	Show func(context.Context) error

	conn    *wire.Conn
	group   *Group
	id      string
	session string
	scratch bool
	close   func(context.Context) error
	ready   chan struct{}
	main    *frame

	focusing sync.Once
	// hasRawEmulation says that a raw command has changed what we emulate.
	hasRawEmulation atomic.Bool
	// pictures has the screencast's frames; casting orders its starts and stops.
	pictures feed.Feed[[]byte]
	casting  sync.Mutex

	mu         sync.Mutex
	gone       bool
	committed  bool
	targets    map[string]*pageTarget          // by session
	mainWorlds map[string]world                // by frame
	loaders    map[string]string               // navigation under way, by frame
	failure    string                          // why the last top-level request failed
	challenged string                          // the last request that was given credentials
	listeners  map[string]*feed.Feed[rawEvent] // by method
	inspectors map[string]func(string, []byte) // by domain
	frames     map[string]*frame
}

// pageTarget is one session of a page.
type pageTarget struct {
	session, frameID, parent string
	serviceWorker            string // the worker's own ID, if the session is with one
	applied                  drivers.Setup
	intercepting             bool
	scripts                  map[string]*wire.Reply // the call that installed each init script
}

type world struct {
	session string
	id      int
}

// ID implements drivers.Page.
func (p *Page) ID() string { return p.id }

// MainFrame implements drivers.Page.
func (p *Page) MainFrame() drivers.Frame { return p.main }

// Start announces the page, sets it up and lets it run. It does not wait; Ready does.
func (p *Page) Start(opener drivers.Page, url string) {
	p.emit(drivers.PageOpened{Opener: opener, URL: url})
	root := &pageTarget{session: p.session}
	p.adopt(root)
	enabled := p.conn.Send(p.session, "Page.enable", nil)
	tree := p.conn.Send(p.session, "Page.getFrameTree", nil)
	replies := p.enable(root)
	if opener == nil {
		p.emulateFocus()
	}
	if p.KeepPainting {
		replies = append(replies, p.startThumbnailCast())
	}
	p.conn.Send(p.session, "Runtime.runIfWaitingForDebugger", nil)
	go func() {
		defer close(p.ready)
		var found struct{ FrameTree struct{ Frame frameInfo } }
		_ = enabled.Wait(context.Background(), nil)
		_ = tree.Wait(context.Background(), &found)
		p.mu.Lock()
		if p.main.id == "" {
			p.main.id = found.FrameTree.Frame.ID
		}
		missedCommit := !p.committed
		p.mu.Unlock()
		if info := found.FrameTree.Frame; missedCommit && strings.Contains(info.URL, "//") {
			p.reportExistingDocument(info)
		}
		_ = wire.WaitAll(context.Background(), replies...)
	}()
}

// emulateFocus lets a tab act as if it were in front. A popup gets that only with its first document or input:
// sent while the popup moves out of its opener's process, the call can crash that process.
func (p *Page) emulateFocus() {
	p.focusing.Do(func() { p.conn.Send(p.session, "Emulation.setFocusEmulationEnabled", Params{"enabled": true}) })
}

// reportExistingDocument reports the document that a tab had before we attached to it.
func (p *Page) reportExistingDocument(info frameInfo) {
	p.commit(p.session, navigationEvent{Frame: info})
	state, err := p.evaluate(context.Background(), p.session, "Runtime.evaluate", Params{"expression": "document.readyState"})
	if err != nil || state.Value == "complete" {
		p.emit(drivers.Navigation{Phase: drivers.Loaded, Main: true})
	} else if state.Value == "interactive" {
		p.emit(drivers.Navigation{Phase: drivers.DOMReady, Main: true})
	}
}

// Ready waits until the page is set up.
func (p *Page) Ready(ctx context.Context) error {
	select {
	case <-p.ready:
		return p.conn.Err()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *Page) adopt(target *pageTarget) {
	p.mu.Lock()
	p.targets[target.session] = target
	p.mu.Unlock()
	p.conn.Handle(target.session, func(method string, params []byte) { p.handle(target.session, method, params) })
}

func (p *Page) enable(target *pageTarget) []*wire.Reply {
	return append(p.configure(target, p.group.currentSetup()),
		p.conn.Send(target.session, "Runtime.enable", nil),
		p.enableNetwork(target.session),
		p.conn.Send(target.session, "Target.setAutoAttach", Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}))
}

// attachChild takes on a frame or worker, which stays paused until it has the page's setup.
func (p *Page) attachChild(parent string, child attached) {
	target := &pageTarget{session: child.SessionID, parent: parent}
	switch kind := child.TargetInfo.Type; {
	case kind == "iframe":
		target.frameID = child.TargetInfo.TargetID
		p.adopt(target)
		p.conn.Send(target.session, "Page.enable", nil)
		p.enable(target)
	case kind == "service_worker" && !p.scratch:
		target.serviceWorker = child.TargetInfo.TargetID
		p.attachServiceWorker(target)
	case kind == "worker":
		p.adopt(target)
		p.conn.Send(target.session, "Runtime.enable", nil)
		p.enableNetwork(target.session)
	default:
		release(p.conn, parent, child.SessionID)
		return
	}
	p.conn.Send(target.session, "Runtime.runIfWaitingForDebugger", nil)
}

// release resumes a target that we do not manage, and detaches from it.
func release(conn *wire.Conn, parent, session string) {
	resumed := conn.Send(session, "Runtime.runIfWaitingForDebugger", nil)
	go func() {
		_ = resumed.Wait(context.Background(), nil)
		conn.Send(parent, "Target.detachFromTarget", Params{"sessionId": session})
	}()
}

func (p *Page) detachChild(session string) {
	p.mu.Lock()
	target := p.targets[session]
	delete(p.targets, session)
	maps.DeleteFunc(p.mainWorlds, func(_ string, w world) bool { return w.session == session })
	var nested []string
	for _, other := range p.targets {
		if other.parent == session {
			nested = append(nested, other.session)
		}
	}
	p.mu.Unlock()
	p.conn.Forget(session, wire.DocumentGone())
	p.group.forgetSessions(session)
	if target != nil && target.frameID != "" {
		p.emit(drivers.FrameGone{FrameID: target.frameID})
	}
	for _, child := range nested {
		p.detachChild(child)
	}
}

// Ended records that the tab has closed or, with an error, that it can no longer be driven.
func (p *Page) Ended(cause error) {
	p.mu.Lock()
	sessions := slices.Collect(maps.Keys(p.targets))
	wasGone := p.gone
	p.gone = true
	p.mu.Unlock()
	p.group.forgetSessions(sessions...)
	if cause != nil {
		p.emit(drivers.PageBroken{Err: cause})
	} else {
		cause = drivers.Errorf(codes.TabGone, "the tab was closed").Try("tab to list the others")
		p.group.remove(p)
		p.emit(drivers.PageClosed{})
	}
	if !wasGone {
		for _, session := range sessions {
			p.conn.Forget(session, cause)
		}
	}
}

func (p *Page) emit(detail any) {
	if !p.scratch {
		p.group.options.Events(drivers.Event{Page: p, Detail: detail})
	}
}

// Call makes a call on the page's own session, once the page is set up.
func (p *Page) Call(ctx context.Context, method string, params, result any) error {
	if err := p.Ready(ctx); err != nil {
		return err
	}
	return p.conn.Call(ctx, p.session, method, params, result)
}

// rawEvent is a protocol event of one of a page's sessions.
type rawEvent struct {
	session string
	params  []byte
}

// listen subscribes to one kind of event.
func (p *Page) listen(method string, room int) *feed.Subscription[rawEvent] {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.listeners[method] == nil {
		p.listeners[method] = new(feed.Feed[rawEvent])
	}
	return p.listeners[method].Subscribe(room)
}

// documentTargets are the page's sessions that hold documents.
func (p *Page) documentTargets() []*pageTarget {
	return p.targetsWith(p.holdsDocument)
}

func (p *Page) holdsDocument(target *pageTarget) bool {
	return target.frameID != "" || target.session == p.session
}

func (p *Page) targetsWith(wanted func(*pageTarget) bool) (targets []*pageTarget) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, target := range p.targets {
		if !p.gone && wanted(target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// BringToFront implements drivers.Page.
func (p *Page) BringToFront(ctx context.Context) error {
	if p.Show != nil {
		return p.Show(ctx)
	}
	return p.Call(ctx, "Page.bringToFront", nil, nil)
}

// AnswerDialog implements drivers.Page. It does not wait for setup, which a dialog can hold up.
func (p *Page) AnswerDialog(ctx context.Context, accept bool, text string) error {
	return p.conn.Call(ctx, p.session, "Page.handleJavaScriptDialog", Params{"accept": accept, "promptText": text}, nil)
}

// Close implements drivers.Page.
func (p *Page) Close(ctx context.Context) error {
	err := p.close(ctx)
	if err == nil {
		p.Ended(nil)
	}
	return err
}

// Params are the parameters of a call.
type Params = wire.Params
