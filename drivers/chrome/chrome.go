// Package chrome is the default driver. It launches Chrome, or attaches to one that is already running.
package chrome

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/chromium"
	"github.com/agentbrowser/agent-browser/internal/machine"
	"github.com/agentbrowser/agent-browser/internal/watchdog"
)

// New returns the driver. Its sessions share a browser when their launch settings match.
func New() drivers.Driver {
	return &driver{shared: map[string]*process{}}
}

type driver struct {
	mu     sync.Mutex
	shared map[string]*process // by command line
}

func (*driver) Name() string { return "chrome" }

var (
	_, _ drivers.Addressable    = (*launched)(nil), (*attached)(nil)
	_    drivers.MemoryReleaser = (*launched)(nil)
	_, _ drivers.Notifier       = (*launched)(nil), (*attached)(nil)
)

// Abilities implements drivers.Able.
func (*driver) Abilities(options drivers.Options) []drivers.Ability {
	has := cdp.PageAbilities(drivers.Attaching, drivers.CDPAddress, drivers.Permissions, drivers.Tracing, drivers.Profiling)
	if options.Grid != "" {
		return append(has, drivers.PrivateCookies) // a grid starts a browser for each session
	}
	if options.Remote() {
		return has
	}
	return append(has, drivers.AirtightAllowlist, drivers.Launching, drivers.Profiles, drivers.PrivateCookies)
}

func (d *driver) Open(ctx context.Context, options drivers.Options) (drivers.Context, error) {
	if options.Remote() {
		return attach(ctx, options)
	}
	programs, err := programsFor(machine.This(options.Env), options)
	if err != nil {
		return nil, err
	}
	session := &launched{driver: d, process: d.acquire(programs, options), headed: options.Headed}
	if err := session.open(ctx, options); err != nil {
		d.release(session.process)
		return nil, err
	}
	return session, nil
}

// usesDefaultContext reports whether the session needs the profile itself, and so a browser of its own.
func usesDefaultContext(options drivers.Options) bool {
	return options.Profile != "" || len(options.Extensions) > 0
}

func (d *driver) acquire(programs []string, options drivers.Options) *process {
	key := fmt.Sprintf("%q %q %q", programs[0], chromium.Switches(runtime.GOOS, options), chromium.Surroundings(options))
	d.mu.Lock()
	defer d.mu.Unlock()
	alone := options.Isolate || usesDefaultContext(options)
	p := d.shared[key]
	if alone || p == nil || p.ended() {
		p = launch(programs, options)
		if !alone {
			p.key, d.shared[key] = key, p
		}
	}
	p.users++
	return p
}

// release stops the browser with its last user, and reports whether it did.
func (d *driver) release(p *process) bool {
	d.mu.Lock()
	p.users--
	last := p.users == 0
	if last && d.shared[p.key] == p {
		delete(d.shared, p.key)
	}
	d.mu.Unlock()
	if last {
		p.stop()
	}
	return last
}

// launched is a session in a browser that we started.
type launched struct {
	*cdp.Context
	driver    *driver
	process   *process
	headed    bool
	notices   []string
	downloads string
	bridge    bridge
}

func (s *launched) open(ctx context.Context, options drivers.Options) (err error) {
	browser, err := s.process.wait(ctx)
	if err != nil {
		return err
	}
	// A shared browser may have frozen while no step was watching it.
	defer watchdog.Start(watchdog.PingAfter, func(ctx context.Context) error { return browser.Conn.Ping(ctx, "Browser.getVersion") })()
	var layout cdp.ContextLayout
	if !usesDefaultContext(options) {
		if layout.ID, err = browser.CreateContext(ctx, options.Proxy); err != nil {
			return err
		}
	}
	if s.downloads, err = os.MkdirTemp(s.process.scratch.path, "downloads"); err != nil {
		return err
	}
	layout.DownloadDir = s.downloads
	if s.Context, err = browser.NewContext(ctx, options, layout); err != nil {
		return err
	}
	if notices := s.process.notices.Swap(nil); notices != nil {
		s.notices = *notices
	}
	if profile, named := findProfile(machine.This(options.Env), options.Profile); named {
		cookies, _ := s.Cookies(ctx)
		s.notices = append(s.notices, profile.lostLogins(runtime.GOOS, len(cookies))...)
	}
	return nil
}

// Notices implements drivers.Notifier.
func (s *launched) Notices() []string { return s.notices }

func (s *launched) CDPAddress(context.Context) (string, error) {
	s.process.bridged.Store(true)
	return s.bridge.address(s.process.browser.Conn)
}

// Rest shrinks the pages to save memory until wake, which may be nil, is called. It skips pages that a person or another tool can see.
func (s *launched) Rest(ctx context.Context) (wake func(context.Context) error) {
	if s.headed || s.process.bridged.Load() {
		return nil
	}
	return s.Shrink(ctx)
}

func (s *launched) Close(ctx context.Context) error {
	s.bridge.close()
	s.Leave()
	if s.driver.release(s.process) || s.process.ended() {
		return nil
	}
	defer os.RemoveAll(s.downloads)
	return s.Context.Close(ctx)
}

// Find returns the path of the browser that these options would launch.
func Find(options drivers.Options) (string, error) {
	programs, err := programsFor(machine.This(options.Env), options)
	if err != nil {
		return "", err
	}
	return programs[0], nil
}
