package session

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Manager owns the sessions of one interpreter. Its zero value is ready.
type Manager struct {
	mu            sync.Mutex
	sessions      map[string]*Session
	turns         map[string]*turn
	closeAllCount int
	// copies counts the clipboard copies in all sessions.
	copies atomic.Int64
}

// turn lets one chain at a time use a session's name, whether or not the session has started.
type turn struct {
	taken chan struct{}
	users int
}

// want marks a name as in use, so that its session neither rests nor closes as idle, until leave is called.
func (m *Manager) want(name string) (t *turn, leave func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.turns == nil {
		m.turns = map[string]*turn{}
	}
	if m.turns[name] == nil {
		m.turns[name] = &turn{taken: make(chan struct{}, 1)}
	}
	t = m.turns[name]
	t.users++
	return t, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if t.users--; t.users > 0 {
			return
		}
		delete(m.turns, name)
		if s := m.sessions[name]; s != nil && s.life.phase < closing {
			m.closeWhenIdle(s)
			m.restWhenIdle(s)
		}
	}
}

// KeepAwake keeps a session awake for someone who watches it, without taking its turn.
func (m *Manager) KeepAwake(s *Session) (leave func()) {
	_, leave = m.want(s.Name)
	s.wakeUp()
	return leave
}

// Hold waits for the name to be free and keeps it until release is called.
func (m *Manager) Hold(ctx context.Context, name string) (release func(), err error) {
	t, leave := m.want(name)
	select {
	case t.taken <- struct{}{}:
		if s := m.Get(name); s != nil {
			s.wakeUp()
		}
		return func() {
			if s := m.Get(name); s != nil {
				s.endCall()
			}
			<-t.taken
			leave()
		}, nil
	case <-ctx.Done():
		leave()
		return nil, context.Cause(ctx)
	}
}

func (m *Manager) closeWhenIdle(s *Session) {
	if s.life.idle != nil {
		s.life.idle.Stop()
	}
	if after := s.IdleTimeout; after > 0 {
		s.life.idle = time.AfterFunc(after, func() {
			// One lock covers the check and the change, so that no call can begin between them.
			m.mu.Lock()
			ours := m.turns[s.Name] == nil && m.beginClosing(s)
			m.mu.Unlock()
			if ours {
				s.leaveIdleNote(after)
				m.finishClosing(context.Background(), s)
			}
		})
	}
}

// Get returns the session of this name, unless there is none or it is closing.
func (m *Manager) Get(name string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[name]; s != nil && s.life.phase < closing {
		return s
	}
	return nil
}

// Latest is Get, and also returns a session that is closing.
func (m *Manager) Latest(name string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[name]
}

// Names lists the sessions that are not closing.
func (m *Manager) Names() []string {
	m.mu.Lock()
	names := slices.Sorted(maps.Keys(m.sessions))
	m.mu.Unlock()
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return m.Get(name) == nil })
}

// Busy reports whether any session is open or still closing.
func (m *Manager) Busy() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.sessions) > 0
}

// CloseAllCount counts the times that all sessions were closed.
func (m *Manager) CloseAllCount() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.closeAllCount
}

// Start registers a session and starts it. The caller holds its name, and has seen any earlier one close.
func (m *Manager) Start(ctx context.Context, config Config) (*Session, error) {
	s := newSession(config)
	s.initClipboard(&m.copies)
	m.mu.Lock()
	if m.sessions == nil {
		m.sessions = map[string]*Session{}
	}
	m.sessions[s.Name] = s // now, so that a close can cut the launch short
	m.mu.Unlock()
	if err := s.Start(ctx); err != nil {
		_ = m.Close(ctx, s)
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	s.life.phase = max(s.life.phase, running)
	return s, nil
}

// Close ends a session at once, interrupting whatever step is running in it. It returns when the session is closed, whoever began that.
func (m *Manager) Close(ctx context.Context, s *Session) error {
	m.mu.Lock()
	ours := m.beginClosing(s)
	m.mu.Unlock()
	if ours {
		m.finishClosing(context.WithoutCancel(ctx), s)
	}
	<-s.life.done
	return s.life.failure
}

// beginClosing runs under the manager's mutex, and reports whether the session was not closing already.
func (m *Manager) beginClosing(s *Session) bool {
	if s.life.phase >= closing {
		return false
	}
	if s.life.phase = closing; s.life.idle != nil {
		s.life.idle.Stop()
	}
	s.life.end(ClosedMeanwhile())
	return true
}

func (m *Manager) finishClosing(ctx context.Context, s *Session) {
	s.life.failure = s.close(ctx)
	m.mu.Lock()
	defer m.mu.Unlock()
	s.life.phase = closed
	delete(m.sessions, s.Name)
	close(s.life.done)
}

// CloseAll ends every session and returns the failures by name.
func (m *Manager) CloseAll(ctx context.Context) (names []string, failures map[string]error) {
	m.mu.Lock()
	m.closeAllCount++
	sessions := maps.Clone(m.sessions)
	m.mu.Unlock()
	failures = map[string]error{}
	var all sync.WaitGroup
	var mu sync.Mutex
	for name, s := range sessions {
		all.Go(func() {
			if err := m.Close(ctx, s); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failures[name] = err
			}
		})
	}
	all.Wait()
	return append([]string{}, slices.Sorted(maps.Keys(sessions))...), failures
}
