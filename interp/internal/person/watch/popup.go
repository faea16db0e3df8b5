package watch

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
)

type popupStatus struct {
	Step  string       `json:"step"`
	Inbox []inbox.Item `json:"inbox"`
}

// popupUpdater updates the popup of a session's browser. A session that reconnects has another browser.
type popupUpdater struct {
	browser drivers.Context
	stop    func()
}

// startPopupUpdates does nothing unless the browser has a popup. The browser may be on another machine, so it is told of no other session.
func (b *Board) startPopupUpdates(s *session.Session) {
	shown, has := s.Browser().(drivers.StatusShower)
	if !has {
		return
	}
	current := session.Extra[popupUpdater](s)
	if current.browser == s.Browser() {
		return
	} else if current.stop != nil {
		current.stop()
	}
	ctx, stop := s.Bind(context.Background())
	*current = popupUpdater{s.Browser(), stop}
	shown.OnAnswer(func(id, choice, text string) error {
		if !slices.ContainsFunc(b.itemsOf(s.Name), func(item inbox.Item) bool { return item.ID == id }) {
			id = ""
		}
		return b.Inbox.Answer(context.WithoutCancel(ctx), id, choice, text)
	})
	b.write(s.Name, func(j *journal) { go b.updatePopup(ctx, j, shown) })
}

func (b *Board) itemsOf(name string) []inbox.Item {
	return slices.DeleteFunc(b.Inbox.Items(), func(item inbox.Item) bool { return item.Session != name })
}

func (b *Board) updatePopup(ctx context.Context, j *journal, shown drivers.StatusShower) {
	changes := b.Inbox.Changed.Subscribe(1)
	defer changes.Cancel()
	for {
		status := popupStatus{Inbox: b.itemsOf(j.name)}
		b.mu.Lock()
		if entry := j.runningStep(); entry != nil {
			status.Step = entry.Text
		}
		b.mu.Unlock()
		_ = shown.ShowStatus(ctx, status) // an older extension does not know the call
		select {
		case <-ctx.Done():
			return
		case <-j.changed:
		case <-changes.Values:
		}
	}
}
