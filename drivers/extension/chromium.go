package extension

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

var (
	_ drivers.Lender   = (*chromiumSession)(nil)
	_ drivers.Enforcer = (*chromiumSession)(nil)
)

// chromiumSession implements drivers.Context and drivers.Lender by CDP. Each tab's CDP session is named by the tab's ID.
type chromiumSession struct {
	*cdp.Group
	*relay
}

// openChromium also takes up the tabs that the session had before the extension's worker restarted.
func openChromium(ctx context.Context, r *relay, options drivers.Options) (drivers.Context, error) {
	s := &chromiumSession{Group: cdp.NewGroup(r.conn, options), relay: r}
	s.AvoidsPDFViewer, s.ListsTargets = true, "Relay.targets"
	r.conn.Handle("", s.handle)
	kept, err := r.begin(ctx, options, rules(options.AllowedDomains))
	for _, tab := range kept {
		page := s.add(tab.ID, false)
		page.Start(nil, tab.URL)
		err = cmp.Or(err, page.Ready(ctx))
	}
	return s, err
}

func (s *chromiumSession) handle(method string, params []byte) {
	switch message := wire.Decode[tabMessage](params); method {
	case "Relay.tabOpened":
		var opener drivers.Page
		if page := s.Page(message.OpenerID); page != nil {
			opener = page
		}
		s.add(message.TabID, false).Start(opener, message.URL)
	case "Relay.tabEnded":
		cause := map[string]error{
			"detached":  detachedError(),
			"cancelled": drivers.Errorf(codes.Detached, "the person cancelled debugging of this tab").Try("open URL for a new tab"),
		}[message.Reason]
		if page := s.Page(message.TabID); page != nil {
			page.Ended(cause)
		}
	default:
		s.handlePopup(method, params)
	}
}

// SetAllowlist replaces the list that the session began with.
func (s *chromiumSession) SetAllowlist(ctx context.Context, domains []string) error {
	return s.conn.Call(ctx, "", "Relay.rules", cdp.Params{"rules": rules(domains)}, nil)
}

func (s *chromiumSession) add(tabID string, scratch bool) *cdp.Page {
	page := s.Add(tabID, tabID, scratch, s.onTab("Relay.closeTab", tabID))
	page.KeepPainting, page.Show = !scratch, s.onTab("Relay.showTab", tabID)
	page.Downloading = func(guid, url, filename string) {
		s.events(drivers.Event{Page: page, Detail: s.download(guid, url, filename)})
	}
	return page
}

func (s *chromiumSession) open(ctx context.Context, window, scratch bool) (drivers.Page, error) {
	tabID, err := s.openTab(ctx, window)
	if err != nil {
		return nil, err
	}
	page := s.add(tabID, scratch)
	page.Start(nil, "about:blank")
	return page, page.Ready(ctx)
}

func (s *chromiumSession) NewPage(ctx context.Context, window bool) (drivers.Page, error) {
	return s.open(ctx, window, false)
}

func (s *chromiumSession) ScratchPage(ctx context.Context) (drivers.Page, error) {
	return s.open(ctx, false, true)
}

func (s *chromiumSession) Claim(ctx context.Context, id string) (drivers.Page, error) {
	tab, err := s.claimTab(ctx, id)
	if err != nil {
		return nil, err
	}
	page := s.add(tab.ID, false)
	page.Start(nil, tab.URL)
	return page, page.Ready(ctx)
}

// onAnyTab makes a call about the whole profile, which the extension can reach only through a tab.
func (s *chromiumSession) onAnyTab(ctx context.Context, method string, params, result any) error {
	for _, page := range s.Pages() {
		if err := page.Call(ctx, method, params, result); err == nil {
			return nil
		}
	}
	page, err := s.ScratchPage(ctx)
	if err != nil {
		return err
	}
	failure := page.(*cdp.Page).Call(ctx, method, params, result)
	closeErr := page.Close(ctx)
	return cmp.Or(failure, closeErr)
}

func (s *chromiumSession) Cookies(ctx context.Context) ([]drivers.Cookie, error) {
	var list cdp.CookieList
	err := s.onAnyTab(ctx, "Storage.getCookies", nil, &list)
	return list.Convert(), err
}

func (s *chromiumSession) SetCookies(ctx context.Context, cookies []drivers.Cookie) error {
	return s.onAnyTab(ctx, "Network.setCookies", cdp.Params{"cookies": cdp.CookieParams(cookies)}, nil)
}

func (s *chromiumSession) Close(ctx context.Context) error { return closeAll(ctx, s.conn, s.Pages()) }

// rules make the allowlist hold for WebSockets too. The extension binds them to the session's tabs.
func rules(domains []string) []cdp.Params {
	// Without a list of types, top-level loads would pass.
	types := strings.Fields("main_frame sub_frame stylesheet script image font object xmlhttprequest ping csp_report media websocket " +
		"webtransport webbundle other")
	rule := func(priority int, action string, condition cdp.Params) cdp.Params {
		condition["resourceTypes"] = types
		return cdp.Params{"priority": priority, "action": cdp.Params{"type": action}, "condition": condition}
	}
	list := []cdp.Params{}
	if len(domains) > 0 {
		list = append(list, rule(1, "block", cdp.Params{}))
	}
	for _, domain := range domains {
		if bare, wild := strings.CutPrefix(domain, "*."); wild {
			list = append(list, rule(2, "allow", cdp.Params{"requestDomains": []string{bare}}))
		} else {
			list = append(list, rule(2, "allow", cdp.Params{"regexFilter": `^[a-z]+://\[?` + regexp.QuoteMeta(domain) + `\]?(:\d+)?/`}))
		}
	}
	return list
}
