package session

import (
	"context"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
)

// A session rests, which frees browser memory, when it has been unused for restAfter and at least minSessionsToRest sessions are open. With
// fewer, the memory is not worth the delay of waking.
const (
	restAfter         = 10 * time.Second
	minSessionsToRest = 8
	restTimeout       = 2 * time.Second
)

type rest struct {
	timer *time.Timer // guarded by the manager
	// mu keeps a call out until a rest that has begun can be ended.
	mu   sync.Mutex
	wake func(context.Context) error
}

// restWhenIdle runs under the manager's mutex.
func (m *Manager) restWhenIdle(s *Session) {
	if s.rest.timer != nil {
		s.rest.timer.Stop()
	}
	s.rest.timer = time.AfterFunc(restAfter, func() {
		s.rest.mu.Lock()
		defer s.rest.mu.Unlock()
		m.mu.Lock()
		unused, crowded := m.turns[s.Name] == nil && s.life.phase == running, len(m.sessions) >= minSessionsToRest
		if unused && !crowded {
			m.restWhenIdle(s)
		}
		m.mu.Unlock()
		if browser, can := s.Browser().(drivers.MemoryReleaser); can && unused && crowded && s.rest.wake == nil {
			ctx, cancel := context.WithTimeout(s.life.ctx, restTimeout)
			defer cancel()
			s.rest.wake = browser.Rest(ctx)
		}
	})
}

// wakeUp ends a rest. A timeout is harmless: a page that is blocked, as by a dialog, still gets the wake command before any later one.
func (s *Session) wakeUp() {
	s.rest.mu.Lock()
	defer s.rest.mu.Unlock()
	if s.rest.wake != nil {
		ctx, cancel := context.WithTimeout(s.life.ctx, restTimeout)
		defer cancel()
		_ = s.rest.wake(ctx)
		s.rest.wake = nil
	}
}
