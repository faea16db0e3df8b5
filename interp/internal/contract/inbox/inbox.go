// Package inbox holds what waits for a person. Whoever posts an item gives it the function that carries out the answer,
// so an answer runs under the guards of the call that asked, wherever it is given.
package inbox

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/feed"
)

const maxItems = 200

// Kind says what an item asks for.
type Kind string

// The kinds.
const (
	Confirmation Kind = "confirmation"
	Question     Kind = "question"
	Handoff      Kind = "handoff"
	BlockedHost  Kind = "host"
)

// Item is one thing to answer.
type Item struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	Kind    Kind   `json:"kind"`
	// Text is what is asked, and Quote the page's words about it.
	Text    string    `json:"text"`
	Quote   string    `json:"quote,omitempty"`
	Choices []Choice  `json:"choices"`
	Expires time.Time `json:"expires,omitzero"`
	// Moot, if set, says that the answer no longer matters.
	Moot   func() bool                                          `json:"-"`
	Answer func(ctx context.Context, choice, text string) error `json:"-"`
}

// Choice is one button. With NeedsText, a field stands beside it.
type Choice struct {
	ID        string `json:"id"`
	Label     string `json:"label"`
	NeedsText bool   `json:"needsText,omitempty"`
}

// Inbox is safe for concurrent use. Its zero value is ready.
type Inbox struct {
	// Changed hears of each item that is posted or taken out.
	Changed feed.Feed[struct{}]

	mu    sync.Mutex
	items []Item
}

// Post adds an item, unless one with its ID is there.
func (in *Inbox) Post(item Item) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.dropStale(); !slices.ContainsFunc(in.items, func(other Item) bool { return other.ID == item.ID }) {
		in.items = append(in.items[max(0, len(in.items)-maxItems+1):], item)
		in.Changed.Publish(struct{}{})
	}
}

// Withdraw takes an item out, as it was answered in some other way.
func (in *Inbox) Withdraw(id string) { in.take(id) }

func (in *Inbox) take(id string) (item Item, found bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.dropStale()
	index := slices.IndexFunc(in.items, func(item Item) bool { return item.ID == id })
	if index < 0 {
		return item, false
	}
	item = in.items[index]
	in.items = slices.Delete(in.items, index, index+1)
	in.Changed.Publish(struct{}{})
	return item, true
}

func (in *Inbox) dropStale() {
	in.items = slices.DeleteFunc(in.items, func(item Item) bool {
		return !item.Expires.IsZero() && time.Now().After(item.Expires) || item.Moot != nil && item.Moot()
	})
}

// Items lists them, the oldest first.
func (in *Inbox) Items() []Item {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.dropStale()
	return append([]Item{}, in.items...)
}

// Answer carries out a choice. Of two people who answer at once, one is told that it is too late.
func (in *Inbox) Answer(ctx context.Context, id, choice, text string) error {
	item, found := in.take(id)
	if !found {
		return drivers.Errorf(codes.NoSuchName, "that has been answered, or has expired")
	}
	var err error = drivers.Errorf(codes.Usage, "that is not one of its answers")
	if slices.ContainsFunc(item.Choices, func(offered Choice) bool { return offered.ID == choice }) {
		err = item.Answer(ctx, choice, text)
	}
	if codes.IsUsage(drivers.CodeOf(err)) {
		in.Post(item)
	}
	return err
}
