package session

import (
	"context"
	"net/http"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/state"
)

// httpLogin is the origin whose challenges the session's credentials answer. The session's mutex guards it.
type httpLogin struct {
	origin string
	// isProvisional says that no challenge has used the credentials yet, so the next address that a step loads replaces origin.
	isProvisional bool
}

// SetCredentials answers the HTTP challenges of one origin: that of the current page if it has just made one, and otherwise
// that of the next address which a step names. Until then it is the current page's.
func (s *Session) SetCredentials(ctx context.Context, username, password string) error {
	s.update(func() {
		tab := s.active
		wasChallenged := tab.document.Response.Status == http.StatusUnauthorized || strings.Contains(tab.failure, "AUTH_CREDENTIALS")
		s.login = httpLogin{origin: state.OriginOf(tab.url), isProvisional: !wasChallenged}
	})
	return s.Configure(ctx, func(setup *drivers.Setup) {
		setup.Credentials, setup.LogsInAt = &drivers.Credentials{Username: username, Password: password}, s.sendsCredentialsTo
	})
}

// NoteAddress is called with each address that a step is about to load.
func (s *Session) NoteAddress(address string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if origin := state.OriginOf(address); s.login.isProvisional && origin != "" {
		s.login = httpLogin{origin: origin}
	}
}

func (s *Session) sendsCredentialsTo(origin string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	isThere := StaysAt(s.login.origin, origin)
	s.login.isProvisional = s.login.isProvisional && !isThere
	return isThere
}

// StaysAt reports whether an address is at an origin, or at the same host over HTTPS where that is plain HTTP.
func StaysAt(origin, address string) bool {
	reached := state.OriginOf(address)
	return reached != "" && (reached == origin || reached == strings.Replace(origin, "http:", "https:", 1))
}
