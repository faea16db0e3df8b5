// Package extension is the driver that works in the person's own browser, through our extension.
package extension

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	link "github.com/agentbrowser/agent-browser/extension"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
)

// New returns the driver.
func New() drivers.Driver { return driver{} }

type driver struct{}

func (driver) Name() string { return "extension" }

// Abilities implements drivers.Able. Unless the options name Firefox, only an open context knows whether it is in one.
func (driver) Abilities(options drivers.Options) []drivers.Ability {
	if strings.EqualFold(options.Browser, firefoxName) {
		return firefoxAbilities()
	}
	return cdp.PageAbilities(drivers.SharedTabs, drivers.Tracing, drivers.Profiling)
}

var _ drivers.Prober = driver{}

// Available implements drivers.Prober.
func (driver) Available(ctx context.Context, options drivers.Options) bool {
	return len(matching(ctx, options)) > 0
}

func matching(ctx context.Context, options drivers.Options) []link.Browser {
	home := link.Home{Dir: options.DataDir, Client: httpclient.FromEnvironment(options.Getenv)}
	return slices.DeleteFunc(home.Browsers(ctx), func(browser link.Browser) bool {
		wanted := strings.ToLower(options.Browser)
		byName := strings.Contains(strings.ToLower(browser.Name), wanted)
		byRelay := wanted == "relay" && browser.Remote
		return wanted != browser.ID && !byName && !byRelay
	})
}

// reconnectGrace covers a browser or extension that is just starting again.
const reconnectGrace = 3 * time.Second

func choose(ctx context.Context, options drivers.Options) (link.Browser, error) {
	began := time.Now()
	found := matching(ctx, options)
	for len(found) == 0 && time.Since(began) < reconnectGrace && ctx.Err() == nil {
		time.Sleep(100 * time.Millisecond)
		found = matching(ctx, options)
	}
	switch len(found) {
	case 0:
		return link.Browser{},
			drivers.Errorf(codes.ConnectFailed, "no browser %sis connected through the extension", strings.TrimLeft(options.Browser+" ", " ")).
				Try("ask the person to start the browser; agent-browser extension status shows what is missing")
	case 1:
		return found[0], nil
	}
	var choices []string
	for _, browser := range found {
		choices = append(choices, fmt.Sprintf("--browser %s (%s)", browser.ID, browser.Name))
	}
	return link.Browser{}, drivers.Errorf(codes.ConnectFailed, "several browsers are connected").Try("%s", strings.Join(choices, " or "))
}

func (driver) Open(ctx context.Context, options drivers.Options) (drivers.Context, error) {
	browser, err := choose(ctx, options)
	if err != nil {
		return nil, err
	}
	stream, err := browser.Dial(ctx)
	if err != nil {
		return nil, drivers.Errorf(codes.ConnectFailed, "the browser went away: %v", err).Try("agent-browser extension status")
	}
	conn := wire.NewConn(wire.StreamTransport{MessageStream: stream}, classify)
	open := openChromium
	if browser.Name == firefoxName {
		open = openFirefox
	}
	s, err := open(ctx, &relay{conn: conn, events: options.Events}, options)
	if err != nil {
		conn.Close()
		return nil, err
	}
	go func() {
		<-conn.Done()
		options.Events(drivers.Event{Detail: drivers.ContextLost{Err: conn.Err()}})
	}()
	return s, nil
}

// The codes in the extension's state.js.
const (
	codePaused       = -31001
	codeNotYours     = -31002
	codeUnsupported  = -31003
	codeDocumentGone = -31004
	codeNotLoaded    = -31005
)

func classify(code int64, message string) error {
	switch {
	case code == codePaused:
		return pausedError(message)
	case code == codeNotYours:
		return drivers.Errorf(codes.TabGone, "%s", message).Try("tab list --all; the person shares a tab in the extension's popup")
	case code == codeUnsupported:
		return drivers.Errorf(codes.Unsupported, "%s", message).Try("handoff, so that the person does it; or use Chrome")
	case code == codeDocumentGone:
		return wire.DocumentGone()
	case code == codeNotLoaded:
		return drivers.LoadFailed(message)
	case strings.Contains(message, "Invalid tab ID"):
		return tabClosedError()
	case strings.Contains(message, "Debugger is not attached"), strings.Contains(message, "Cannot access a chrome"),
		strings.Contains(message, "Cannot attach to this target"):
		return detachedError()
	case strings.Contains(message, "Detached while handling command"), strings.Contains(message, "No tab with"):
		return drivers.Errorf(codes.TabGone, "the tab closed meanwhile, or Chrome shut us out of it").Try("tab to list the tabs")
	}
	return nil
}

func pausedError(reason string) error {
	switch reason {
	case "":
		return nil
	case "stepped in":
		return drivers.Errorf(codes.Paused, "the person has clicked or typed in the session's tab").
			Try("stop and ask them; they can press Resume in the extension's popup")
	case "cancelled":
		return drivers.Errorf(codes.Paused, "the person cancelled Chrome's debugging bar").
			Try("stop and ask them; they can press Resume in the extension's popup")
	}
	return drivers.Errorf(codes.Paused, "the person has paused agents in this browser").
		Try("stop and ask them; they can press Resume in the extension's popup")
}

func detachedError() error {
	return drivers.Errorf(codes.Detached, "Chrome shut us out of the tab, as it does when the page holds another extension's frame "+
		"(often a password manager's) or is a chrome: page").
		Try("open URL for a new tab; if it recurs, ask the person to turn that extension off for this site")
}

func tabClosedError() *drivers.Error {
	return drivers.Errorf(codes.TabGone, "the tab closed meanwhile").Try("tab to list the tabs")
}
