// Package playwright is the driver that runs Chromium, Firefox or WebKit through Playwright.
package playwright

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime"
	"sync"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/chromium"
)

// New returns the driver. Playwright starts with its first session and stops with its last.
func New() drivers.Driver { return &driver{browsers: map[string]*browser{}} }

type driver struct {
	mu       sync.Mutex
	running  *pw.Playwright
	browsers map[string]*browser
}

// browser is shared by the sessions whose launch settings match.
type browser struct {
	pw.Browser
	key   string
	users int
	// notices are warnings from its launch, which go to its first session.
	notices []string
	// devTools is set for Chromium, under opening.
	devTools *cdp.Browser
	opening  sync.Mutex
}

func (*driver) Name() string { return "playwright" }

func isChromium(options drivers.Options) bool {
	return options.Browser == "" || options.Browser == "chromium"
}

// Abilities implements drivers.Able.
func (*driver) Abilities(options drivers.Options) []drivers.Ability {
	has := []drivers.Ability{drivers.PlaywrightServer, drivers.PrivateCookies, drivers.Tracing, drivers.TrustedInput, drivers.MockResponses}
	if isChromium(options) {
		has = append(has, cdp.PageAbilities(drivers.Permissions, drivers.Profiling)...)
	}
	if options.PlaywrightServer != "" {
		return has
	}
	// WebKit has no switch that keeps WebRTC inside the proxy.
	if options.Browser != "webkit" {
		has = append(has, drivers.AirtightAllowlist)
	}
	return append(has, drivers.Launching)
}

func (d *driver) Open(ctx context.Context, options drivers.Options) (drivers.Context, error) {
	opened := make(chan drivers.Context, 1)
	session, err := await(ctx, func() (session drivers.Context, err error) {
		defer func() { opened <- session }()
		b, err := d.acquire(options)
		if err != nil {
			return nil, err
		}
		shared := &base{browser: b, events: options.Events, release: sync.OnceFunc(func() { d.release(b) })}
		d.mu.Lock()
		shared.notices, b.notices = b.notices, nil
		d.mu.Unlock()
		if isChromium(options) {
			session, err = openChromium(ctx, shared, options)
		} else {
			session, err = openGeneric(ctx, shared, options)
		}
		if err != nil {
			_ = shared.close(context.WithoutCancel(ctx))
			return nil, err
		}
		return session, nil
	})
	if err != nil {
		// A launch that outlasts its caller must not leave a browser behind.
		go func() {
			if late := <-opened; late != nil {
				_ = late.Close(context.Background())
			}
		}()
	}
	return session, err
}

func (d *driver) acquire(options drivers.Options) (b *browser, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.stopIfUnused()
	key := fmt.Sprintf("%q %q %q", chromium.Switches(runtime.GOOS, options),
		[]string{options.Browser, options.ExecutablePath, options.PlaywrightServer}, chromium.Surroundings(options))
	b = d.browsers[key]
	if isDisconnected := b != nil && !b.IsConnected(); options.Isolate || isDisconnected {
		key, b = key+rand.Text(), nil
	}
	if b == nil {
		if d.running == nil {
			if d.running, err = start(options); err != nil {
				return nil, err
			}
		}
		b = &browser{key: key}
		if b.Browser, b.notices, err = launch(d.running, options); err != nil {
			return nil, err
		}
		d.browsers[key] = b
	}
	b.users++
	return b, nil
}

func (d *driver) release(b *browser) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if b.users--; b.users == 0 {
		delete(d.browsers, b.key)
		_ = b.Close() // of a server's browser, this only hangs up
		d.stopIfUnused()
	}
}

func (d *driver) stopIfUnused() {
	if len(d.browsers) == 0 && d.running != nil {
		_ = d.running.Stop()
		d.running = nil
	}
}
