package session

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/state"
)

// Config is fixed when a session is made.
type Config struct {
	Name     string
	Driver   drivers.Driver
	Options  drivers.Options
	Settings *config.Settings
	// Gateway, if it has an upstream or the session has an allowlist, carries the browser's traffic.
	Gateway *allowlist.Gateway
	// PIDFile exists while the session does, so one that is left over shows that a daemon died.
	PIDFile string
	// Granted are hosts that the operator has added to the allowlist for good.
	Granted allowlist.List
	// OnBlocked, if set, is called for the first few hosts that the allowlist refuses. It must not call the session.
	OnBlocked func(s *Session, host string)
	// OnClipboardRead, if set, answers a page that waits to read the session's clipboard.
	OnClipboardRead func(context.Context, *Tab)
}

// Session is one isolated browser context. The package's comment says who may use which of its fields.
type Session struct {
	Config
	Logs logs.Book

	// These two belong to the step that holds the session.
	IdleTimeout time.Duration
	// LossReported says that a step has reported the lost browser, so that the next may start another.
	LossReported bool

	allowed atomic.Pointer[allowlist.List]
	sent    atomic.Int64
	life    lifeCycle
	rest    rest

	mu      sync.Mutex
	changed chan struct{}
	connection
	tabSet
	setup       drivers.Setup
	preferences Preferences
	sites       sites
	downloads   downloads
	person      person
	gate        gate
	login       httpLogin
	passwords   []string
	clipboard   clipboard
	blocked     map[string]int
	extras      map[reflect.Type]any
}

// connection is the session's present browser.
type connection struct {
	browser drivers.Context
	// generation tells its events from those of a browser that was lost.
	generation   int
	lost, paused error
}

// Preferences change how the session reacts to events.
type Preferences struct {
	KeepAlerts bool
	PinTab     bool
	// SaveDownload, if set, is run for each download that no step is waiting for.
	SaveDownload func(context.Context, drivers.Download) (path string, err error)
}

func newSession(config Config) *Session {
	s := &Session{
		Config: config, changed: make(chan struct{}), setup: config.Options.Setup,
		sites:   sites{visited: map[string]bool{}, storing: map[string]bool{}, changed: map[string]bool{}, seeds: map[string][]state.Item{}},
		blocked: map[string]int{}, extras: map[reflect.Type]any{},
	}
	s.allowed.Store(new(allowlist.List(config.Options.AllowedDomains).With(config.Granted...)))
	s.life.done = make(chan struct{})
	s.life.ctx, s.life.end = context.WithCancelCause(context.Background())
	return s
}

// Browser returns the session's context, which is nil until it has started.
func (s *Session) Browser() drivers.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.browser
}

// Ping gives up the browser if it lets the deadline pass without an answer.
func (s *Session) Ping(ctx context.Context) error {
	if browser := s.Browser(); browser != nil {
		return browser.Ping(ctx)
	}
	return nil
}

// Lost says why the browser is gone, if it is.
func (s *Session) Lost() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lost
}

// Paused says why the person has stopped the session, if they have.
func (s *Session) Paused() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.paused
}

// Can reports whether the session's driver has an ability.
func (s *Session) Can(ability drivers.Ability) bool {
	var able drivers.Able = s.Driver
	if browser, knows := s.Browser().(drivers.Able); knows {
		able = browser
	}
	return ability == "" || drivers.Can(able, s.Options, ability)
}

// SecretsForScript returns the secrets that the page script may be given: none, where the page could read them.
// It hides the fields that were filled with one all the same.
func (s *Session) SecretsForScript(secrets []string) []string {
	if secrets == nil || !s.Can(drivers.IsolatedWorld) {
		return []string{}
	}
	return secrets
}

// update changes guarded state and wakes whoever waits on it.
func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// await blocks until check, which runs under the lock, is done. A check that depends on time says when to ask again.
func (s *Session) await(ctx context.Context, check func() (done bool, again time.Duration)) error {
	for {
		s.mu.Lock()
		done, again := check()
		changed := s.changed
		s.mu.Unlock()
		if done {
			return nil
		}
		var due <-chan time.Time
		if again > 0 {
			due = time.After(again)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-changed:
		case <-due:
		}
	}
}

// Extra returns the session's one value of a type, in which a family of commands keeps its own state.
// It may be a Closer.
func Extra[T any](s *Session) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	kind := reflect.TypeFor[T]()
	if s.extras[kind] == nil {
		s.extras[kind] = new(T)
	}
	return s.extras[kind].(*T)
}

// Closer is an Extra that has something to finish when its session closes, while the browser, if it has one, is still there.
type Closer interface {
	CloseWith(context.Context, *Session) error
}

// Prefer changes the session's preferences.
func (s *Session) Prefer(change func(*Preferences)) {
	s.update(func() { change(&s.preferences) })
}

// Setup returns what every tab is given.
func (s *Session) Setup() drivers.Setup {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setup
}

// Configure changes the setup of every tab, or of none. change must replace maps and slices, not modify them.
func (s *Session) Configure(ctx context.Context, change func(*drivers.Setup)) error {
	s.mu.Lock()
	before, setup, browser := s.setup, s.setup, s.browser
	change(&setup)
	var seed []string
	if len(s.sites.seeds) > 0 {
		seed = []string{state.SeedScript(s.sites.seeds)}
	}
	s.sites.stale = false
	s.mu.Unlock()
	apply := func(ctx context.Context, setup drivers.Setup) error {
		setup.InitScripts = slices.Concat(seed, setup.InitScripts)
		return browser.Configure(ctx, setup)
	}
	if err := apply(ctx, setup); err != nil {
		// A busy page will still apply the change later, so queue the old setup behind it.
		undoing, cancel := context.WithTimeout(s.life.ctx, 200*time.Millisecond)
		defer cancel()
		_ = apply(undoing, before)
		return err
	}
	s.update(func() { s.setup = setup })
	return nil
}
