package watch

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
)

// popup is a browser that shows its person what a session is doing, and takes their answers.
type popup interface {
	ShowStatus(ctx context.Context, status any) error
	OnAnswer(func(id, choice, text string) error)
}

type popupStatus struct {
	Step  string       `json:"step"`
	Inbox []inbox.Item `json:"inbox"`
}

// informing is the browser of a session whose popup is being kept up to date. A session that reconnects has another.
type informing struct {
	browser drivers.Context
	stop    func()
}

// informPopup starts that, if the browser has a popup. It may be on another machine, so it hears of no other session.
func (b *Board) informPopup(s *session.Session) {
	shown, has := s.Browser().(popup)
	if !has {
		return
	}
	current := session.Extra[informing](s)
	if current.browser == s.Browser() {
		return
	} else if current.stop != nil {
		current.stop()
	}
	ctx, stop := s.Bind(context.Background())
	*current = informing{s.Browser(), stop}
	shown.OnAnswer(func(id, choice, text string) error {
		if !slices.ContainsFunc(b.itemsOf(s.Name), func(item inbox.Item) bool { return item.ID == id }) {
			id = ""
		}
		return b.Inbox.Answer(context.WithoutCancel(ctx), id, choice, text)
	})
	b.write(s.Name, func(j *journal) { go b.keepInformed(ctx, j, shown) })
}

func (b *Board) itemsOf(name string) []inbox.Item {
	return slices.DeleteFunc(b.Inbox.Items(), func(item inbox.Item) bool { return item.Session != name })
}

func (b *Board) keepInformed(ctx context.Context, j *journal, shown popup) {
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
		case <-j.nudge:
		case <-changes.Values:
		}
	}
}
