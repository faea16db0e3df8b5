package cdp

import (
	"context"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// serviceWorkerTimeout bounds the wait for a service worker's setup. One that is stopped takes it when it next starts.
const serviceWorkerTimeout = 500 * time.Millisecond

// attachServiceWorker gives a service worker the page's setup, as the page's requests go out through it.
func (p *Page) attachServiceWorker(target *pageTarget) {
	p.group.mu.Lock()
	p.group.serviceWorkers = append(p.group.serviceWorkers, target)
	p.group.mu.Unlock()
	p.adopt(target)
	p.enableNetwork(target.session)
	p.configure(target, p.group.currentSetup())
}

func (p *Page) isServiceWorker(session string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.targets[session] != nil && p.targets[session].serviceWorker != ""
}

// configureServiceWorkers sends the group's setup to each of them.
func (g *Group) configureServiceWorkers(ctx context.Context) {
	var replies []*wire.Reply
	for _, page := range g.Pages() {
		for _, target := range page.targetsWith(func(target *pageTarget) bool { return target.serviceWorker != "" }) {
			replies = append(replies, page.configure(target, g.currentSetup())...)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, serviceWorkerTimeout)
	defer cancel()
	_ = wire.WaitAll(ctx, replies...)
}

// isDuplicateSession reports whether a session's network events also arrive on another. Each tab that a service worker serves
// has a session with it, and only the oldest one's events are used.
func (g *Group) isDuplicateSession(target *pageTarget) bool {
	if target == nil || target.serviceWorker == "" {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	oldest := slices.IndexFunc(g.serviceWorkers, func(other *pageTarget) bool { return other.serviceWorker == target.serviceWorker })
	return oldest < 0 || g.serviceWorkers[oldest] != target
}

// forgetSessions takes ended sessions off the list of those with service workers.
func (g *Group) forgetSessions(sessions ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.serviceWorkers = slices.DeleteFunc(g.serviceWorkers, func(target *pageTarget) bool { return slices.Contains(sessions, target.session) })
}
