package engine

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

const launchTimeout = 45 * time.Second

// enteredSessions are the sessions that a call has worked in, so that it does not go on in new ones after someone has closed them.
type enteredSessions struct {
	mu       sync.Mutex
	sessions map[string]*session.Session
	// sweeps is the manager's count when the first was entered.
	sweeps int
}

func (e *enteredSessions) note(manager *session.Manager, s *session.Session) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.sessions == nil {
		e.sessions, e.sweeps = map[string]*session.Session{}, manager.CloseAllCount()
	}
	e.sessions[s.Name] = s
}

func (e *enteredSessions) wasStopped(manager *session.Manager, name string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.sessions != nil && (e.sweeps != manager.CloseAllCount() || e.sessions[name] != nil && e.sessions[name].Closing())
}

// forget follows the call's own close, after which it may start afresh.
func (e *enteredSessions) forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sessions = nil
}

// drop lets go of sessions that the call is done with.
func (e *enteredSessions) drop(name string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.sessions, name)
}

// enterSession finds or starts the step's session, and applies the settings that a running one can take.
// previous is the session of that name when the step began to wait for its turn.
func (r *runner) enterSession(ctx context.Context, env *contract.Env, step *contract.Step,
	previous *session.Session) (notices []string, err error) {
	settings, traits := step.Settings, step.Traits()
	if r.entered.wasStopped(&r.Sessions, settings.Session) {
		return nil, session.ClosedMeanwhile()
	}
	s, loss, err := r.findSession(ctx, settings.Session, previous)
	if err == nil && s != nil {
		err = conflict(s, settings)
	}
	if err != nil {
		return nil, err
	}
	if s != nil && s.Lost() != nil && s.Resume(ctx) {
		notices = append(notices, "the connection to the browser was lost and made again; the tab is still there, but its refs are not")
	}
	if s != nil && s.Lost() == nil && s.Paused() != nil {
		return nil, s.Paused()
	}
	// A step that needs the lost page fails, however often it is tried. Others are told once.
	needsPage := traits.UsesPage && !traits.Opens
	if s != nil && (needsPage || !s.LossReported) {
		loss = s.Lost()
	}
	if loss != nil {
		mayStartAnew := traits.Opens || !needsPage && drivers.CodeOf(loss) == codes.SessionClosed
		if !mayStartAnew {
			env.Session = s
			return nil, loss
		}
		notices = append(notices, loss.Error()+"; this is a new browser")
	}

	fresh := s == nil || s.Lost() != nil
	if s == nil {
		var config session.Config
		if config, err = r.configure(ctx, settings); err == nil {
			s, err = r.Sessions.Start(ctx, config)
		}
	} else if fresh {
		err = s.Start(ctx)
	}
	if err != nil {
		return nil, err
	}
	if r.entered.note(&r.Sessions, s); fresh {
		s.LossReported, session.Extra[applied](s).state = false, ""
		if browser, tells := s.Browser().(drivers.Notifier); tells {
			notices = append(notices, browser.Notices()...)
		}
	}
	env.Session, env.Tab = s, s.Active()
	ctx, unbind := s.Bind(ctx)
	defer unbind()
	omissions, err := r.applySettings(ctx, env, fresh)
	if report := logins.RestoreOf(s).Report(); report.Status == "failed" && traits.Opens && loss == nil {
		notices = append(notices, fmt.Sprintf("the saved state %s was not restored, so you may be signed out", report.Name))
	}
	return append(notices, omissions...), err
}

// findSession waits out a session that is closing, so that the next has its login. Without one, loss says what became of it.
func (r *runner) findSession(ctx context.Context, name string, previous *session.Session) (s *session.Session, loss, err error) {
	if s = r.Sessions.Latest(name); s != nil && !s.Closing() {
		return s, nil, nil
	}
	if s != nil {
		if err := s.AwaitClosed(ctx); err != nil {
			return nil, nil, err
		}
	}
	if earlier := session.TakeLoss(r.host.PIDFile(name)); earlier != nil {
		return nil, earlier, nil
	}
	if s != nil || previous != nil {
		return nil, drivers.Errorf(codes.SessionClosed, "the session was closed just now, so its page is gone").
			Try("open URL to start again"), nil
	}
	return nil, nil, nil
}

// hold takes the session's turn for the rest of the call.
func (r *runner) hold(ctx context.Context, settings *config.Settings) error {
	if r.held[settings.Session] != nil {
		return nil
	}
	busy := drivers.Errorf(codes.SessionBusy, "another command has held the session for too long").
		Try("close, which interrupts it, or use --session NAME")
	ctx, cancel := context.WithTimeoutCause(ctx, max(settings.ChainTimeout, settings.Timeout)+5*time.Second, busy)
	defer cancel()
	release, err := r.Sessions.Hold(ctx, settings.Session)
	if err == nil {
		r.held[settings.Session] = release
	}
	return err
}
