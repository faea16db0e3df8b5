package cdp

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/feed"
)

// Group is the pages of one context and the setup that they share.
type Group struct {
	conn    *wire.Conn
	options drivers.Options
	// AvoidsPDFViewer is for an extension, which Chrome shuts out of a tab that shows its PDF viewer.
	AvoidsPDFViewer bool
	// ListsTargets is the call that an extension has in place of Target.getTargets.
	ListsTargets string

	mu    sync.Mutex
	setup drivers.Setup
	pages map[string]*Page
	// serviceWorkers are the sessions with service workers, oldest first.
	serviceWorkers []*pageTarget
	// foreignTabs is set while a trace runs. It has the IDs of the browser's other tabs.
	foreignTabs map[string]bool
}

// NewGroup makes an empty group.
func NewGroup(conn *wire.Conn, options drivers.Options) *Group {
	return &Group{conn: conn, options: options, setup: options.Setup, pages: map[string]*Page{}}
}

// Add makes a page of an attached session. The caller starts it.
func (g *Group) Add(id, session string, scratch bool, closeTab func(context.Context) error) *Page {
	p := &Page{
		conn: g.conn, group: g, id: id, session: session, scratch: scratch, close: closeTab,
		ready:      make(chan struct{}),
		targets:    map[string]*pageTarget{},
		mainWorlds: map[string]world{},
		loaders:    map[string]string{},
		listeners:  map[string]*feed.Feed[rawEvent]{},
		frames:     map[string]*frame{},
	}
	p.main = newFrame(p, nil, "")
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pages[id] = p
	delete(g.foreignTabs, id)
	return p
}

// Page returns the page with this ID, or nil.
func (g *Group) Page(id string) *Page {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.pages[id]
}

// Pages returns every page, in no order.
func (g *Group) Pages() []*Page {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.pages))
}

// Configure implements drivers.Context.
func (g *Group) Configure(ctx context.Context, setup drivers.Setup) error {
	g.mu.Lock()
	g.setup = setup
	g.mu.Unlock()
	var replies []*wire.Reply
	for _, page := range g.Pages() {
		for _, target := range page.documentTargets() {
			replies = append(replies, page.configure(target, setup)...)
		}
	}
	g.configureServiceWorkers(ctx)
	if err := wire.WaitAll(ctx, replies...); drivers.CodeOf(err) != codes.DocumentGone {
		return err
	}
	return nil
}

func (g *Group) currentSetup() drivers.Setup {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.setup
}

func (g *Group) remove(p *Page) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pages[p.id] == p {
		delete(g.pages, p.id)
	}
}
