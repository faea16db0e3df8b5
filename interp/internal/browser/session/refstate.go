package session

// refState records which of a tab's refs the agent has seen, so that a ref which was meant for another page or tab is refused.
type refState struct {
	shown bool
	// shownAt is the tab's count of documents when its refs were last shown.
	shownAt int
	// inherited says that the tab became current because another closed, so refs may mean that other's elements.
	inherited bool
	// undelivered says that the refs start again from e1, in output that the caller gets only when the call ends.
	undelivered bool
}

// Inherited reports whether the tab became current by itself, since its refs were last shown or chosen.
func (t *Tab) Inherited() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.refState.inherited
}

// Show records that the agent has been given refs of this tab.
func (t *Tab) Show() {
	t.session.update(func() {
		t.refState.shown, t.refState.shownAt, t.refState.inherited, t.refState.undelivered = true, t.commits, false, false
	})
}

// ShowUnasked is Show for refs that the caller did not ask for, and so cannot have foreseen if the page is new.
func (t *Tab) ShowUnasked() {
	t.session.update(func() {
		t.refState.undelivered = t.refState.undelivered || !t.refState.shown || t.refState.shownAt != t.commits
		t.refState.shown, t.refState.shownAt, t.refState.inherited = true, t.commits, false
	})
}

// RefsUndelivered reports whether the tab's refs are ones that the caller has yet to see.
func (t *Tab) RefsUndelivered() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.refState.undelivered
}

// endCall notes that the caller is getting the output of its call.
func (s *Session) endCall() {
	s.update(func() {
		for _, tab := range s.tabs {
			tab.refState.undelivered = false
		}
	})
}
