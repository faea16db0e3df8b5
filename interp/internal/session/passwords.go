package session

import "slices"

const maxPasswords = 100

// NotePassword keeps a text that was entered in a concealed field, so that it is masked wherever a request that has it is shown.
func (s *Session) NotePassword(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passwords = append(s.passwords[max(0, len(s.passwords)-maxPasswords):], text)
}

// Passwords returns those texts.
func (s *Session) Passwords() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.passwords)
}
