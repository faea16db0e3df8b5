package cdp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// Browser hands the targets of one browser connection to the contexts that own them.
type Browser struct {
	Conn *wire.Conn

	watchesCookies atomic.Bool
	cookieProcess  atomic.Int64

	mu          sync.Mutex
	contexts    map[*Context]bool
	sessions    map[string]*Page       // by session
	pendingTabs map[string]*pendingTab // by target
	creating    int                    // calls of Target.createTarget that await their reply
	deferred    []func()               // events that may concern those targets
	downloads   map[string]*download   // by GUID
}

// pendingTab is a tab that we asked for.
type pendingTab struct {
	context *Context
	scratch bool
	// abandoned is closed if whoever asked has given up.
	abandoned <-chan struct{}
	page      chan *Page
}

// NewBrowser starts watching a connection. With pause, each new tab waits for its setup before it runs;
// that would stall on the sleeping tabs of a browser that we share, and needs a flat connection.
func NewBrowser(ctx context.Context, conn *wire.Conn, pause bool) (*Browser, error) {
	b := &Browser{
		Conn: conn, contexts: map[*Context]bool{}, sessions: map[string]*Page{},
		pendingTabs: map[string]*pendingTab{}, downloads: map[string]*download{},
	}
	conn.Handle("", b.handle)
	go func() {
		<-conn.Done()
		for _, c := range b.allContexts() {
			c.options.Events(drivers.Event{Detail: drivers.ContextLost{Err: conn.Err()}})
		}
	}()
	pages := []Params{{"type": "page"}}
	if pause {
		return b, conn.Call(ctx, "", "Target.setAutoAttach",
			Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": pages}, nil)
	}
	return b, conn.Call(ctx, "", "Target.setDiscoverTargets", Params{"discover": true, "filter": pages}, nil)
}

func (b *Browser) allContexts() []*Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Keys(b.contexts))
}

func (b *Browser) handle(method string, params []byte) {
	switch method {
	case "Target.targetCreated", "Target.attachedToTarget":
		target := wire.Decode[attached](params)
		for _, c := range b.allContexts() {
			c.recordForeignTabs(target.TargetInfo)
		}
		b.announce(target)
	case "Target.detachedFromTarget":
		session := wire.Decode[attached](params).SessionID
		b.mu.Lock()
		page := b.sessions[session]
		delete(b.sessions, session)
		b.mu.Unlock()
		if page != nil {
			page.Ended(nil)
		}
	case "Browser.downloadProgress":
		b.downloadProgressed(wire.Decode[downloadEvent](params))
	}
}

// announce takes a target that was discovered or attached. Chrome reports a tab before the reply that says
// whose it is, so the event waits while any such reply is due.
func (b *Browser) announce(target attached) {
	info := target.TargetInfo
	b.mu.Lock()
	undecided := b.creating > 0 && b.pendingTabs[info.TargetID] == nil && info.OpenerID == ""
	if undecided {
		b.deferred = append(b.deferred, func() { b.announce(target) })
	}
	b.mu.Unlock()
	switch {
	case undecided:
	case target.SessionID != "":
		b.attach(target)
	case b.owner(info) != nil:
		b.Conn.Send("", "Target.attachToTarget", Params{"targetId": info.TargetID, "flatten": true})
	}
}

// create opens a tab for a context and waits until it is set up. If the caller gives up, the tab is closed when it comes,
// so that it is not taken for a popup.
func (b *Browser) create(ctx context.Context, c *Context, params Params, scratch bool) (drivers.Page, error) {
	asked := &pendingTab{context: c, scratch: scratch, abandoned: ctx.Done(), page: make(chan *Page, 1)}
	refused := make(chan error, 1)
	go func() {
		if err := b.createTarget(asked, params); err != nil {
			refused <- err
		}
	}()
	select {
	case page := <-asked.page:
		return page, page.Ready(ctx)
	case err := <-refused:
		return nil, err
	case <-b.Conn.Done():
		return nil, b.Conn.Err()
	case <-ctx.Done():
		go func() {
			select {
			case page := <-asked.page:
				_ = page.Close(context.Background())
			case <-refused: //nolint:errcheck // nobody is left to hear why
			case <-b.Conn.Done():
			}
		}()
		return nil, context.Cause(ctx)
	}
}

func (a *pendingTab) isUnannounced() bool {
	select {
	case <-a.abandoned:
		return true
	default:
		return a.scratch
	}
}

func (b *Browser) createTarget(asked *pendingTab, params Params) error {
	b.mu.Lock()
	b.creating++
	b.mu.Unlock()
	var created struct{ TargetID string }
	err := b.Conn.Call(context.Background(), "", "Target.createTarget", params, &created)

	b.mu.Lock()
	b.creating--
	if err == nil {
		b.pendingTabs[created.TargetID] = asked
	}
	deferred := b.deferred
	b.deferred = nil
	b.mu.Unlock()
	for _, replay := range deferred {
		replay()
	}
	return err
}

// owner finds the context that asked for a tab, opened it as a popup, or has its browser context to itself.
func (b *Browser) owner(info targetInfo) *Context {
	if info.Type != "page" || info.Subtype != "" {
		return nil
	}
	b.mu.Lock()
	asked := b.pendingTabs[info.TargetID]
	b.mu.Unlock()
	if asked != nil {
		return asked.context
	}
	for _, c := range b.allContexts() {
		ownsBrowserContext := c.layout.ID != "" && c.layout.ID == info.BrowserContextID
		if c.Page(info.OpenerID) != nil || ownsBrowserContext {
			return c
		}
	}
	return nil
}

func (b *Browser) attach(target attached) {
	info := target.TargetInfo
	if info.Type == "browser" {
		return
	}
	c := b.owner(info)
	if c == nil || c.Page(info.TargetID) != nil {
		release(b.Conn, "", target.SessionID)
		return
	}
	b.mu.Lock()
	asked := b.pendingTabs[info.TargetID]
	delete(b.pendingTabs, info.TargetID)
	b.mu.Unlock()

	page := c.Add(info.TargetID, target.SessionID, asked != nil && asked.isUnannounced(), func(ctx context.Context) error {
		return b.Conn.Call(ctx, "", "Target.closeTarget", Params{"targetId": info.TargetID}, nil)
	})
	page.KeepPainting = c.layout.StaysBehind && !page.scratch
	if !c.layout.ForeignDownloads {
		page.Downloading = func(guid, url, filename string) { c.downloadBegan(page, guid, url, filename) }
	}
	b.mu.Lock()
	b.sessions[target.SessionID] = page
	b.mu.Unlock()

	var opener drivers.Page
	if found := c.Page(info.OpenerID); found != nil {
		opener = found
	}
	if asked != nil {
		defer func() { asked.page <- page }()
	}
	page.Start(opener, info.URL)
}
