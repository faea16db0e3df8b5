package session

import (
	"context"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

const maxPasswords = 100

// NotePassword keeps a text that was entered in a concealed field, so that it is masked wherever a request that has it is shown.
func (s *Session) NotePassword(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.passwords, text) {
		s.passwords = append(s.passwords[max(0, len(s.passwords)-maxPasswords):], text)
	}
}

// notePasswords records passwords that fill did not enter: those typed by single keys, and one that is about to be typed and submitted.
func (t *Tab) notePasswords(ctx context.Context, typed []string) {
	t.session.mu.Lock()
	frames := append(slices.Clip(t.watched), t.top)
	t.session.mu.Unlock()
	for _, frame := range frames {
		found, _ := inpage.ReadPasswords.Call(ctx, frame, nil)
		for _, text := range typed {
			// A line break sends the form within this very action.
			if password, _, sends := strings.Cut(text, "\n"); sends && found.HasFocus && password != "" {
				found.Values = append(found.Values, password)
			}
		}
		for _, password := range found.Values {
			t.session.NotePassword(password)
		}
	}
}

// Passwords returns the texts that were entered in concealed fields.
func (s *Session) Passwords() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.passwords)
}
