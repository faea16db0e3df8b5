// Package fake is a driver without a browser, for quick tests of everything above the driver seam.
//
// A test says what the page script answers and what input causes, and reads back the input that was sent.
package fake

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
)

// Browser is a driver, and the one context that it opens. Set its fields while no step runs.
type Browser struct {
	// AlsoCan adds to its abilities.
	AlsoCan []drivers.Ability
	// Script answers calls of the page script, by the function's name. An answer is sent as JSON, unless it is an error,
	// a Refusal or an Answer. A function that is not listed answers null.
	Script map[string]any
	// OnInput, if set, is what a page does after a click or a key.
	OnInput func(*Page)
	// Silent is an address whose server never answers.
	Silent string

	mu      sync.Mutex
	events  func(drivers.Event)
	setup   drivers.Setup
	cookies []drivers.Cookie
	pages   []*Page
	input   []string
}

// Refusal is a reason that the page script throws.
type Refusal string

// Answer works out an answer when it is asked for.
type Answer func(ctx context.Context, argument string) any

// Name implements drivers.Driver.
func (*Browser) Name() string { return "fake" }

// Abilities implements drivers.Driver.
func (b *Browser) Abilities(drivers.Options) []drivers.Ability {
	return append([]drivers.Ability{drivers.ClosedShadowRoots, drivers.Listeners, drivers.IsolatedWorld, drivers.AirtightAllowlist,
		drivers.Profiles, drivers.Attaching, drivers.PrivateCookies, drivers.DeviceEmulation, drivers.HTTPCredentials, drivers.Permissions,
		drivers.RemovingScripts}, b.AlsoCan...)
}

// Open implements drivers.Driver.
func (b *Browser) Open(_ context.Context, options drivers.Options) (drivers.Context, error) {
	b.events = options.Events
	return b, nil
}

// NewPage implements drivers.Context.
func (b *Browser) NewPage(context.Context, bool) (drivers.Page, error) { return b.Popup(nil, ""), nil }

// Popup opens a tab as a page would.
func (b *Browser) Popup(opener *Page, url string) *Page {
	b.mu.Lock()
	page := &Page{browser: b, id: fmt.Sprint("page", len(b.pages)+1)}
	b.pages = append(b.pages, page)
	b.mu.Unlock()
	opened := drivers.PageOpened{URL: url}
	if opener != nil {
		opened.Opener = opener
	}
	page.Emit(opened)
	return page
}

// Page returns the tab that was opened last.
func (b *Browser) Page() *Page {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pages[len(b.pages)-1]
}

// ScratchPage implements drivers.Context.
func (b *Browser) ScratchPage(context.Context) (drivers.Page, error) { return &Page{browser: b}, nil }

// Configure implements drivers.Context.
func (b *Browser) Configure(_ context.Context, setup drivers.Setup) error {
	b.setup = setup
	return nil
}

// Setup returns what the tabs were last given.
func (b *Browser) Setup() drivers.Setup { return b.setup }

// Cookies implements drivers.Context.
func (b *Browser) Cookies(context.Context) ([]drivers.Cookie, error) {
	return slices.Clone(b.cookies), nil
}

// SetCookies implements drivers.Context.
func (b *Browser) SetCookies(_ context.Context, cookies []drivers.Cookie) error {
	for _, cookie := range cookies {
		b.cookies = slices.DeleteFunc(b.cookies, func(old drivers.Cookie) bool { return old.Name == cookie.Name })
		if expired := cookie.Expires == 1; !expired {
			b.cookies = append(b.cookies, cookie)
		}
	}
	return nil
}

// Ping implements drivers.Context.
func (*Browser) Ping(context.Context) error { return nil }

// Close implements drivers.Context.
func (*Browser) Close(context.Context) error { return nil }

// TakeInput returns the input since it was last asked, such as "down left 5,5; up left 5,5".
func (b *Browser) TakeInput() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	input := strings.Join(b.input, "; ")
	b.input = nil
	return input
}

func (b *Browser) note(format string, args ...any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.input = append(b.input, fmt.Sprintf(format, args...))
}
