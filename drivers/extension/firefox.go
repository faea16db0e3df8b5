package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/routing"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// firefoxName is what the extension calls any browser of that kind.
const firefoxName = "Firefox"

func firefoxAbilities() []drivers.Ability {
	return []drivers.Ability{drivers.ClosedShadowRoots, drivers.IsolatedWorld, drivers.SharedTabs, drivers.RemovingScripts,
		drivers.HoldingRequests}
}

var (
	_ drivers.Lender = (*firefoxSession)(nil)
	_ drivers.Able   = (*firefoxSession)(nil)
)

// firefoxSession implements drivers.Context and drivers.Lender. The extension has the seam's primitives, and its events
// have the names and fields of the seam's.
type firefoxSession struct {
	*relay
	options drivers.Options

	mu    sync.Mutex
	setup drivers.Setup
	pages map[string]*firefoxPage
}

func openFirefox(ctx context.Context, r *relay, options drivers.Options) (drivers.Context, error) {
	s := &firefoxSession{relay: r, options: options, pages: map[string]*firefoxPage{}}
	r.conn.Handle("", s.handle)
	kept, err := r.begin(ctx, options, []wire.Params{})
	for _, tab := range kept {
		s.add(tab.ID, nil, tab.URL)
	}
	return s, cmp.Or(err, r.conn.Call(ctx, "", "Relay.configure", wire.Params{"script": options.Script}, nil), s.Configure(ctx, options.Setup))
}

// Abilities implements drivers.Able.
func (*firefoxSession) Abilities(drivers.Options) []drivers.Ability { return firefoxAbilities() }

func (s *firefoxSession) page(tabID string) *firefoxPage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pages[tabID]
}

func (s *firefoxSession) allPages() []*firefoxPage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.pages))
}

func (s *firefoxSession) add(tabID string, opener *firefoxPage, url string) *firefoxPage {
	page := &firefoxPage{session: s, id: tabID, chooser: make(chan fileChooser, 1)}
	s.mu.Lock()
	s.pages[tabID] = page
	s.mu.Unlock()
	opened := drivers.PageOpened{URL: url}
	if opener != nil {
		opened.Opener = opener
	}
	s.events(drivers.Event{Page: page, Detail: opened})
	return page
}

// remove also fails the calls that the tab has left unanswered.
func (s *firefoxSession) remove(tabID string) {
	s.mu.Lock()
	page := s.pages[tabID]
	delete(s.pages, tabID)
	s.mu.Unlock()
	if page != nil {
		s.events(drivers.Event{Page: page, Detail: drivers.PageClosed{}})
	}
	s.conn.Forget(tabID, tabClosedError())
}

func (s *firefoxSession) handle(method string, params []byte) {
	message := wire.Decode[struct {
		tabMessage
		Detail json.RawMessage
	}](params)
	switch page := s.page(message.TabID); {
	case method == "Relay.tabOpened":
		s.add(message.TabID, s.page(message.OpenerID), message.URL)
	case method == "Relay.tabEnded":
		s.remove(message.TabID)
	case method == "RequestHeld":
		go s.decide(page, message.Detail)
	case page != nil:
		page.handle(method, message.Detail)
	default:
		s.handlePopup(method, params)
	}
}

// decide passes or cancels a held request. page is nil for a scratch page's.
func (s *firefoxSession) decide(page *firefoxPage, detail []byte) {
	held := wire.Decode[drivers.Outgoing](detail)
	if page != nil {
		held.Page = page
	}
	s.mu.Lock()
	setup := s.setup
	s.mu.Unlock()
	routing.Decide(s.options, setup, held, func(decision routing.Decision) {
		s.conn.Send("", "Relay.decide", wire.Params{"id": held.ID, "cancel": decision.Action != routing.Pass, "headers": decision.Headers})
	})
}

func (s *firefoxSession) Configure(ctx context.Context, setup drivers.Setup) error {
	var lacking drivers.Ability
	switch {
	case setup.UserAgent != "" || setup.ColorScheme != "" || setup.Viewport.Scale > 1:
		lacking = drivers.DeviceEmulation
	case slices.ContainsFunc(setup.Routes, func(route drivers.Route) bool { return route.Body != nil || route.Answer != nil }):
		lacking = drivers.MockResponses
	}
	if lacking != "" {
		return drivers.Errorf(codes.Unsupported, "this browser, on the extension driver, lacks %s", lacking).Try("--driver chrome")
	}
	s.mu.Lock()
	s.setup = setup
	s.mu.Unlock()
	var viewport wire.Params
	if view := setup.Viewport; view.Width > 0 {
		viewport = wire.Params{"width": view.Width, "height": view.Height}
	}
	err := s.conn.Call(ctx, "", "Relay.configure", wire.Params{
		"initScripts": setup.InitScripts, "headers": setup.Headers, "viewport": viewport, "intercept": routing.SeesAll(s.options, setup),
	}, nil)
	for _, page := range s.allPages() {
		if err == nil && viewport != nil {
			err = page.call(ctx, "Tab.fit", nil, nil)
		}
	}
	return err
}

func (s *firefoxSession) NewPage(ctx context.Context, window bool) (drivers.Page, error) {
	tabID, err := s.openTab(ctx, window)
	if err != nil {
		return nil, err
	}
	page := s.add(tabID, nil, "about:blank")
	return page, page.call(ctx, "Tab.fit", nil, nil)
}

// ScratchPage cannot answer locally. It asks each origin for its icon, without cookies, and shows an empty page instead.
func (s *firefoxSession) ScratchPage(ctx context.Context) (drivers.Page, error) {
	tabID, err := s.openTab(ctx, false)
	if err != nil {
		return nil, err
	}
	page := &firefoxPage{session: s, id: tabID}
	return page, page.call(ctx, "Tab.scratch", nil, nil)
}

func (s *firefoxSession) Claim(ctx context.Context, id string) (drivers.Page, error) {
	tab, err := s.claimTab(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.add(tab.ID, nil, tab.URL), nil
}

func (s *firefoxSession) Cookies(ctx context.Context) ([]drivers.Cookie, error) {
	var jar struct{ Cookies []drivers.Cookie }
	err := s.conn.Call(ctx, "", "Relay.cookies", nil, &jar)
	return jar.Cookies, err
}

func (s *firefoxSession) SetCookies(ctx context.Context, cookies []drivers.Cookie) error {
	return s.conn.Call(ctx, "", "Relay.setCookies", wire.Params{"cookies": append([]drivers.Cookie{}, cookies...)}, nil)
}

func (s *firefoxSession) Close(ctx context.Context) error { return closeAll(ctx, s.conn, s.allPages()) }
