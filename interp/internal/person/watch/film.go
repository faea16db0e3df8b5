package watch

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
)

const (
	frameInterval = 120 * time.Millisecond
	// shotInterval is for a browser that cannot say when it has painted.
	shotInterval = 500 * time.Millisecond
	callTimeout  = 2 * time.Second
	quality      = 80
)

// tabOf returns the tab of this ID, or else the current one. It may be nil.
func tabOf(s *session.Session, id string) *session.Tab {
	var active *session.Tab
	for _, tab := range s.Glimpses() {
		if tab.ID == id {
			return tab.Tab
		} else if tab.Active {
			active = tab.Tab
		}
	}
	return active
}

// Film passes on JPEGs of a tab as it changes, until ctx ends. Without a tab's ID it follows the agent.
func (b *Board) Film(ctx context.Context, name, tabID string, show func(picture []byte)) {
	for ; ctx.Err() == nil; wait(ctx, frameInterval) {
		if s := b.Sessions.Get(name); s != nil && tabOf(s, tabID) != nil {
			leave := b.Sessions.KeepAwake(s)
			b.filmTab(ctx, s, tabID, show)
			leave()
		}
	}
}

// Picture returns one JPEG of a session's current tab, or nil if there is none soon.
func (b *Board) Picture(ctx context.Context, name string) (picture []byte) {
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	if b.Sessions.Get(name) != nil {
		b.Film(ctx, name, "", func(first []byte) {
			picture = first
			cancel()
		})
	}
	return picture
}

func wait(ctx context.Context, pause time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}

func (b *Board) filmTab(ctx context.Context, s *session.Session, tabID string, show func([]byte)) {
	ctx, unbind := s.Bind(ctx)
	defer unbind()
	tab := tabOf(s, tabID)
	if tab == nil {
		return
	}
	if control, _, _ := s.Control(); control == session.PersonWorks && !s.Can(drivers.SharedTabs) {
		_ = tab.Page.BringToFront(ctx) // a hidden tab neither paints nor takes input
	}
	var painted atomic.Pointer[[]byte]
	stop, err := startCamera(ctx, s, tab, func(frame []byte) { painted.Store(&frame) })
	if err != nil {
		return
	}
	defer stop()
	var screen censor
	for ; ctx.Err() == nil && tabOf(s, tabID) == tab; wait(ctx, frameInterval) {
		screen.offer(ctx, tab, &painted, func() []string { return b.Secrets(s.Settings).Forms() }, show)
	}
}

// startCamera prefers the browser's own frames, as a screenshot could disturb one that a step is taking.
func startCamera(ctx context.Context, s *session.Session, tab *session.Tab, painted func([]byte)) (stop func(), err error) {
	if page, casts := tab.Page.(drivers.DevToolsPage); casts && s.Can(drivers.Video) {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		return page.Screencast(ctx, painted)
	}
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for ; ctx.Err() == nil; wait(ctx, shotInterval) {
			if frame, err := tab.Page.Screenshot(ctx, drivers.Shot{JPEG: true, Quality: quality}); err == nil {
				painted(frame)
			}
		}
	}()
	return stop, nil
}
