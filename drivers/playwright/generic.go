package playwright

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/routing"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// genericSession drives Firefox and WebKit through Playwright's own API.
type genericSession struct {
	*base
	options drivers.Options
	proxy   *allowlist.Proxy

	// creating serializes NewPage, so that a page that arrives without an opener is known to be the one asked for.
	creating sync.Mutex
	scratch  atomic.Bool

	mu      sync.Mutex
	setup   drivers.Setup
	routing bool
	scripts []string
	pages   map[pw.Page]*page
}

func openGeneric(ctx context.Context, shared *base, options drivers.Options) (_ drivers.Context, err error) {
	s := &genericSession{base: shared, options: options, pages: map[pw.Page]*page{}}
	if options.Proxy == "" && options.Browser == "firefox" && !options.Remote() {
		// The browser's own proxy is a dead end; see launch.
		if s.proxy, err = (allowlist.Gateway{}).Listen(); err != nil {
			return nil, err
		}
		options.Proxy = s.proxy.URL
		release := shared.release
		shared.release = func() { s.proxy.Close(); release() }
	}
	setup := options.Setup
	settings := pw.BrowserNewContextOptions{NoViewport: new(true)}
	if view := setup.Viewport; view.Width > 0 {
		settings = pw.BrowserNewContextOptions{Viewport: &pw.Size{Width: view.Width, Height: view.Height}}
	}
	if setup.UserAgent != "" {
		settings.UserAgent = &setup.UserAgent
	}
	if setup.ColorScheme != "" {
		settings.ColorScheme = new(pw.ColorScheme(setup.ColorScheme))
	}
	if err := s.create(options, settings); err != nil {
		return nil, err
	}
	s.setup = drivers.Setup{Viewport: setup.Viewport, UserAgent: setup.UserAgent, ColorScheme: setup.ColorScheme}
	s.context.OnPage(func(opened pw.Page) { s.adopt(opened) })
	s.context.OnDialog(func(dialog pw.Dialog) { s.adopt(dialog.Page()).dialogOpened(dialog) })
	s.context.OnClose(func(pw.BrowserContext) {
		options.Events(drivers.Event{Detail: drivers.ContextLost{
			Err: drivers.Errorf(codes.BrowserLost, "the browser exited or the connection to it was lost").Try("open URL to start again"),
		}})
	})
	return s, s.Configure(ctx, setup)
}

func (s *genericSession) adopt(opened pw.Page) *page {
	s.mu.Lock()
	p, known := s.pages[opened]
	openerPage, _ := opened.Opener()
	opener := s.pages[openerPage]
	if !known {
		p = &page{session: s, page: opened, id: rand.Text(), scratch: openerPage == nil && s.scratch.Load(),
			requests: map[pw.Request]string{}, responses: map[string]pw.Response{}}
		s.pages[opened] = p
	}
	s.mu.Unlock()
	if !known {
		p.start(opener)
	}
	return p
}

func (s *genericSession) open(ctx context.Context, scratch bool) (drivers.Page, error) {
	return await(ctx, func() (drivers.Page, error) {
		s.creating.Lock()
		defer s.creating.Unlock()
		s.scratch.Store(scratch)
		defer s.scratch.Store(false)
		opened, err := s.context.NewPage()
		if err != nil {
			return nil, err
		}
		if view := s.currentSetup().Viewport; scratch {
			err = opened.Route("**/*", func(route pw.Route) { apply(route, routing.Blank()) })
		} else if view != s.options.Setup.Viewport {
			err = opened.SetViewportSize(view.Width, view.Height)
		}
		return s.adopt(opened), err
	})
}

// NewPage ignores window, as each of Playwright's pages has one of its own.
func (s *genericSession) NewPage(ctx context.Context, _ bool) (drivers.Page, error) {
	return s.open(ctx, false)
}

func (s *genericSession) ScratchPage(ctx context.Context) (drivers.Page, error) {
	return s.open(ctx, true)
}

func (s *genericSession) currentSetup() drivers.Setup {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setup
}

// Configure cannot take an init script back, so Abilities leaves out RemovingScripts.
func (s *genericSession) Configure(ctx context.Context, setup drivers.Setup) error {
	old := s.currentSetup()
	if setup.UserAgent != old.UserAgent || setup.ColorScheme != old.ColorScheme {
		return drivers.Errorf(codes.Unsupported, "this browser takes a user agent and colour scheme only when the session starts").
			Try("close first, or --driver chrome")
	}
	// Playwright sends a request's added headers on with each of its redirects, which we are not shown.
	if len(setup.OriginHeaders) > 0 {
		return drivers.Errorf(codes.Unsupported, "this browser cannot keep headers to one origin").
			Try("--browser chromium; or set headers, if every origin may have them")
	}
	s.mu.Lock()
	s.setup = setup
	needsRouting := routing.SeesAll(s.options, setup) || s.options.Admit != nil
	route := needsRouting && !s.routing
	s.routing = s.routing || route
	scripts := slices.DeleteFunc(slices.Clone(setup.InitScripts), func(source string) bool { return slices.Contains(s.scripts, source) })
	s.scripts = append(s.scripts, scripts...)
	s.mu.Unlock()

	return do(ctx, func() (err error) {
		if route {
			if err := s.context.Route("**/*", s.intercept); err != nil {
				return err
			}
		}
		for _, source := range scripts {
			if err := s.context.AddInitScript(pw.Script{Content: &source}); err != nil {
				return err
			}
		}
		if !maps.Equal(setup.Headers, old.Headers) {
			if err := s.context.SetExtraHTTPHeaders(setup.Headers); err != nil {
				return err
			}
		}
		for _, open := range s.context.Pages() {
			if setup.Viewport != old.Viewport {
				if err := open.SetViewportSize(setup.Viewport.Width, setup.Viewport.Height); err != nil {
					return err
				}
			}
		}
		return err
	})
}

func (s *genericSession) intercept(route pw.Route) {
	request := route.Request()
	paused := drivers.Outgoing{
		Request: drivers.Request{Method: request.Method(), URL: request.URL(), ResourceType: resourceType(request), Headers: request.Headers()},
	}
	paused.Body, _ = request.PostData()
	paused.PartlyKnown = paused.Body == "" // stock Firefox never reports a body
	if frame := request.Frame(); frame != nil && frame.Page() != nil {
		p := s.adopt(frame.Page())
		p.mu.Lock()
		paused.ID = p.requests[request]
		p.mu.Unlock()
		paused.Page, paused.TopLevel = p, request.IsNavigationRequest() && frame.ParentFrame() == nil
	}
	// Playwright waits for the browser's reply, and whoever answers for the gate must not.
	routing.Decide(s.options, s.currentSetup(), paused, func(decision routing.Decision) { go apply(route, decision) })
}

func apply(route pw.Route, decision routing.Decision) {
	switch decision.Action {
	case routing.Block:
		_ = route.Abort("aborted")
	case routing.Fail:
		_ = route.Abort("failed")
	case routing.Fulfil:
		_ = route.Fulfill(pw.RouteFulfillOptions{Status: new(cmp.Or(decision.Status, 200)), Body: decision.Body, Headers: decision.Headers})
	default:
		_ = route.Continue(pw.RouteContinueOptions{Headers: decision.Headers})
	}
}

func fromPlaywrightCookie(c pw.Cookie) drivers.Cookie {
	cookie := drivers.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires,
		HTTPOnly: c.HttpOnly, Secure: c.Secure}
	if c.SameSite != nil {
		cookie.SameSite = string(*c.SameSite)
	}
	if c.PartitionKey != nil {
		cookie.PartitionKey = *c.PartitionKey
	}
	// Firefox reports a cookie without a policy as SameSite=None, which Chrome would drop unless it is secure.
	if cookie.SameSite == "None" && !cookie.Secure {
		cookie.SameSite = ""
	}
	return cookie
}
func toPlaywrightCookie(c drivers.Cookie) pw.OptionalCookie {
	cookie := pw.OptionalCookie{Name: c.Name, Value: c.Value, Domain: &c.Domain, Path: &c.Path, Expires: &c.Expires,
		HttpOnly: &c.HTTPOnly, Secure: &c.Secure, SameSite: new(pw.SameSiteAttribute(cmp.Or(c.SameSite, "Lax")))}
	if c.PartitionKey != "" {
		cookie.PartitionKey = &c.PartitionKey
	}
	return cookie
}

func (s *genericSession) Cookies(ctx context.Context) ([]drivers.Cookie, error) {
	cookies, err := await(ctx, func() ([]pw.Cookie, error) { return s.context.Cookies() })
	list := make([]drivers.Cookie, len(cookies))
	for i, cookie := range cookies {
		list[i] = fromPlaywrightCookie(cookie)
	}
	return list, err
}

func (s *genericSession) SetCookies(ctx context.Context, cookies []drivers.Cookie) error {
	return do(ctx, func() (err error) {
		var live []pw.OptionalCookie
		for _, cookie := range cookies {
			if cookie.Expires > 0 && cookie.Expires < float64(time.Now().Unix()) {
				if err := s.context.ClearCookies(pw.BrowserContextClearCookiesOptions{Name: cookie.Name,
					Domain: cookie.Domain, Path: cookie.Path}); err != nil {
					return err
				}
			} else {
				live = append(live, toPlaywrightCookie(cookie))
			}
		}
		if len(live) > 0 {
			if err := s.context.AddCookies(live); err != nil {
				return err
			}
		}
		return err
	})
}

func (s *genericSession) Ping(ctx context.Context) error {
	_, err := s.Cookies(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		s.events(drivers.Event{Detail: drivers.ContextLost{Err: drivers.Errorf(codes.BrowserLost, "the browser froze, so its pages are lost").
			Try("close --all, then open URL")}})
	}
	return err
}

func (s *genericSession) Close(ctx context.Context) error { return s.close(ctx) }
