package session

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

const closeTimeout = 5 * time.Second

// phase is where a session is in its life. It only moves on. A name has one session until that one is closed.
type phase int

const (
	_ phase = iota // starting
	running
	closing
	closed
)

// lifeCycle is what starting and closing a session need.
type lifeCycle struct {
	// ctx ends when the session begins to close. done is closed when it has, and failure then says what went wrong.
	ctx     context.Context
	end     context.CancelCauseFunc
	done    chan struct{}
	failure error
	// starting keeps a start and a close apart, and guards proxy.
	starting sync.Mutex
	proxy    *allowlist.Proxy
	// These are guarded by the manager.
	phase phase
	idle  *time.Timer
}

// ClosedMeanwhile is the failure of whatever a close has cut short.
func ClosedMeanwhile() *drivers.Error {
	return drivers.Errorf(codes.SessionClosed, "the session was closed meanwhile").Try("open URL to start a new one")
}

// Start opens the browser context and its first tab. After a loss, it opens new ones under the same guards.
func (s *Session) Start(ctx context.Context) error {
	return s.start(ctx, false)
}

// Resume connects again to a browser that outlasts its connection, and reports whether the session's tabs were still there.
func (s *Session) Resume(ctx context.Context) bool {
	return s.Can(drivers.SharedTabs) && s.start(ctx, true) == nil
}

func (s *Session) start(ctx context.Context, resume bool) error {
	s.life.starting.Lock()
	defer s.life.starting.Unlock()
	if s.Closing() {
		return ClosedMeanwhile()
	}
	ctx, cancel := s.Bind(ctx)
	defer cancel()
	var wasOn string
	if tab := s.Active(); tab != nil {
		wasOn = tab.Page.ID()
	}
	if old := s.Browser(); old != nil {
		_ = old.Close(ctx)
	}
	options, err := s.driverOptions()
	if err != nil {
		return err
	}
	options.Resume = resume
	browser, err := s.Driver.Open(ctx, options)
	if err != nil {
		return err
	}
	s.update(func() { s.browser = browser })
	if s.PIDFile != "" {
		_ = os.WriteFile(s.PIDFile, []byte(strconv.Itoa(os.Getpid())), 0o600)
	}
	if resume {
		var tab *Tab
		if tab, err = s.FindTab(wasOn); err == nil {
			_, err = s.Adopt(tab.Page, "")
		}
	} else {
		_, err = s.NewTab(ctx, "", false)
	}
	if err == nil {
		s.update(func() { s.lost = nil })
	}
	return err
}

func (s *Session) driverOptions() (options drivers.Options, err error) {
	options = s.Options
	options.AllowedDomains = s.Allowlist()
	if s.Gateway != nil && s.life.proxy == nil {
		gateway := *s.Gateway
		gateway.Admit = s.admitHost
		if s.life.proxy, err = gateway.Listen(); err != nil {
			return options, err
		}
	}
	if s.life.proxy != nil {
		options.Proxy = s.life.proxy.URL
	}
	if len(options.AllowedDomains) > 0 {
		options.Admit = s.admit
	}
	s.update(func() {
		s.generation++
		generation := s.generation
		s.browser, s.tabs, s.active, s.paused, s.popupsDue = nil, nil, nil, nil, 0
		options.Setup = s.setup
		options.Events = func(event drivers.Event) {
			s.update(func() {
				if s.generation == generation {
					s.handle(event)
				}
			})
		}
	})
	return options, nil
}

// Bind returns a context that also ends when the session is closed.
func (s *Session) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.life.ctx, func() { cancel(context.Cause(s.life.ctx)) })
	return ctx, func() { stop(); cancel(nil) }
}

// Closing reports whether the session is closing or closed.
func (s *Session) Closing() bool { return s.life.ctx.Err() != nil }

// AwaitClosed waits for a closing session to have saved its login and left its browser.
func (s *Session) AwaitClosed(ctx context.Context) error {
	select {
	case <-s.life.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *Session) close(ctx context.Context) (err error) {
	s.life.starting.Lock()
	defer s.life.starting.Unlock()
	for _, tab := range s.Tabs() {
		tab.release(ctx, "the session was closed")
	}
	s.mu.Lock()
	extras := slices.Collect(maps.Values(s.extras))
	s.mu.Unlock()
	failures := make([]error, len(extras))
	var finishing sync.WaitGroup
	for i, extra := range extras {
		if closer, ok := extra.(Closer); ok {
			finishing.Go(func() { failures[i] = closer.CloseWith(ctx, s) })
		}
	}
	finishing.Wait()
	if browser := s.Browser(); browser != nil {
		failures = append(failures, closeContext(ctx, browser))
	}
	if s.PIDFile != "" {
		_ = os.Remove(s.PIDFile)
	}
	if s.life.proxy != nil {
		s.life.proxy.Close()
	}
	return errors.Join(failures...)
}

func closeContext(ctx context.Context, browser drivers.Context) error {
	closing, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	err := browser.Close(closing)
	switch {
	case drivers.CodeOf(err) == codes.BrowserLost:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return drivers.Errorf(codes.Timeout, "the session has ended, but the browser did not answer in %v, so its tabs may still be open",
			closeTimeout).Try("doctor checks the browser; open URL starts a new session")
	}
	return err
}

// idleNote names the file that records an idle timeout. Memory would not do, as the daemon exits with its last session.
func idleNote(pidFile string) string { return strings.TrimSuffix(pidFile, ".pid") + ".idle" }

func (s *Session) leaveIdleNote(after time.Duration) {
	if tab := s.Active(); s.PIDFile != "" && tab != nil && tab.Documents() > 0 {
		_ = os.WriteFile(idleNote(s.PIDFile), []byte(after.String()), 0o600)
	}
}

// TakeLoss says, once, what became of the last session that had this file, unless it was closed on request.
func TakeLoss(pidFile string) *drivers.Error {
	if pidFile == "" {
		return nil
	}
	note, _ := os.ReadFile(idleNote(pidFile))
	after, _ := time.ParseDuration(string(note))
	idled := os.Remove(idleNote(pidFile)) == nil
	switch {
	case os.Remove(pidFile) == nil:
		return drivers.Errorf(codes.BrowserLost, "the background process died, so the session's pages are lost").Try("open URL to start again")
	case idled:
		return drivers.Errorf(codes.SessionClosed, "the session was closed after %v unused, so its page is gone", after).
			Try("open URL to start again; --idle-timeout keeps a session longer")
	}
	return nil
}
