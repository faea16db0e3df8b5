package session

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// loading is how far a tab has come with its navigations and its document.
type loading struct {
	url string
	// document is the request that the page came by, and failure why there is an error page instead.
	document logs.Exchange
	failure  string
	// navigations are those under way, by frame.
	navigations map[string]navigation
	// commits counts new documents, moves adds same-document navigations to those, and ends adds abandoned navigations too.
	commits, moves, ends int
	domReadyAt           time.Time
	loaded               bool
}

type navigation struct {
	main, started bool
	since         time.Time
}

// navigating reports whether a navigation is under way and, if it is only waited for so long, for how much longer.
func (l *loading) navigating(mainOnly bool) (underWay bool, left time.Duration) {
	for _, n := range l.navigations {
		grace := settle.NavigationStart
		if n.started && n.main {
			return true, 0
		} else if n.started {
			grace = settle.FrameLoad
		}
		if n.main || !mainOnly {
			left = max(left, grace-time.Since(n.since))
		}
	}
	return left > 0, left
}

// hasLateNavigation reports whether a navigation that was requested around the given time has neither started nor been abandoned.
func (t *Tab) hasLateNavigation(then time.Time) bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	for _, n := range t.navigations {
		if n.main && !n.started && then.Sub(n.since) < settle.FrameLoad {
			return true
		}
	}
	return false
}

// settled reports whether the tab has no navigation under way and its document is loaded, or as good as.
func (t *Tab) settled(mainOnly bool) (bool, time.Duration) {
	if t.obstacle() != nil {
		return true, 0
	}
	if underWay, left := t.navigating(mainOnly); underWay {
		return false, left
	}
	if t.loaded || t.domReadyAt.IsZero() {
		return t.loaded, 0
	}
	left := settle.AfterDOM - time.Since(t.domReadyAt)
	return left <= 0, left
}

// Ready waits out a navigation that the page began by itself, so that a step does not act on a dying document.
func (t *Tab) Ready(ctx context.Context) error {
	s := t.session
	s.mu.Lock()
	stale := s.sites.stale
	s.mu.Unlock()
	if stale {
		if err := s.Configure(ctx, func(*drivers.Setup) {}); err != nil {
			return err
		}
	}
	began := time.Now()
	return s.await(ctx, func() (bool, time.Duration) {
		if underWay, left := t.navigating(true); underWay {
			return false, left
		}
		left := settle.AfterDOM - time.Since(began)
		return !t.domReadyAt.IsZero() || left <= 0, left
	})
}

// Status is the HTTP status that the tab's document came with.
func (t *Tab) Status() int {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.document.Response.Status
}

// FormStatus is the status that a new window's document came with, if it is the answer to a form's POST, and otherwise 0.
// Some drivers reach a window only after its request has left. wasSent then says whether its opener has just sent a form.
func (t *Tab) FormStatus(ctx context.Context, wasSent bool) int {
	t.session.mu.Lock()
	document := t.document
	t.session.mu.Unlock()
	if document.Method == http.MethodPost {
		return document.Response.Status
	} else if document.Method != "" || !wasSent {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, settle.Stuck)
	defer cancel()
	status, _ := inpage.Status.Call(ctx, t.top, nil)
	return status
}

// Loading reports whether the tab is waiting for a server to answer a navigation.
func (t *Tab) Loading() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	underWay, _ := t.navigating(true)
	return underWay
}

// Stop gives up the navigation under way.
func (t *Tab) Stop(ctx context.Context) error {
	err := t.Page.StopLoading(ctx)
	t.session.update(func() {
		clear(t.navigations)
		if t.domReadyAt.IsZero() {
			t.domReadyAt, t.loaded = time.Now(), true
		}
	})
	return err
}

// AwaitState waits for "domcontentloaded" or "load".
func (t *Tab) AwaitState(ctx context.Context, state string) error {
	return t.session.await(ctx, func() (bool, time.Duration) {
		if underWay, left := t.navigating(true); underWay {
			return false, left
		}
		return t.loaded || state == "domcontentloaded" && !t.domReadyAt.IsZero(), 0
	})
}

// AwaitIdle waits until no request is in flight, and neither a request nor an action has happened for a while.
func (t *Tab) AwaitIdle(ctx context.Context, quiet time.Duration) error {
	return t.awaitRequests(ctx, quiet, t.Tracker.IdleIn)
}

// AwaitQuiet is AwaitIdle without polls, and without the requests from before the latest action.
func (t *Tab) AwaitQuiet(ctx context.Context, quiet time.Duration) error {
	return t.awaitRequests(ctx, quiet, t.Tracker.QuietIn)
}

func (t *Tab) awaitRequests(ctx context.Context, quiet time.Duration, quietIn func(time.Duration) time.Duration) error {
	return t.session.await(ctx, func() (bool, time.Duration) {
		if underWay, left := t.navigating(true); underWay || t.domReadyAt.IsZero() {
			return false, left
		}
		left := quietIn(quiet)
		return left <= 0, left
	})
}

// AwaitURL waits until the tab's address passes.
func (t *Tab) AwaitURL(ctx context.Context, matches func(string) bool) error {
	return t.session.await(ctx, func() (bool, time.Duration) {
		if !matches(t.url) {
			return false, 0
		}
		return t.settled(true)
	})
}

// CutShort reports whether the connection broke while the tab's document was arriving.
func (t *Tab) CutShort() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.cutShort()
}

func (t *Tab) cutShort() bool {
	// An abort is the page's or the caller's own doing, and an error status with an empty body is all of the server's answer.
	done := t.document.Done
	hasFailed := t.failure == "" && done != nil && done.Failure != ""
	return hasFailed && !strings.Contains(done.Failure, "ABORT") && !strings.Contains(done.Failure, "HTTP_RESPONSE_CODE")
}
