package session

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/state"
)

const maxOrigins = 5000

// sites is what a session knows of the origins that its pages have been at.
type sites struct {
	visited map[string]bool
	// storing are those that may hold storage, and changed those of them whose storage may differ from when it was last read.
	storing, changed map[string]bool
	// seeds is sessionStorage that an origin gets when a tab first arrives there, by an init script.
	seeds map[string][]state.Item
	// stale says that the tabs' init script still has a seed that was used.
	stale bool
}

// arrive notes a document. A browser keeps the storage of another site's frame apart, where no saved state can reach it.
func (s *sites) arrive(tab *Tab, url string, isTop bool) {
	origin := state.OriginOf(url)
	if isTop {
		tab.origins = nil
	}
	if origin == "" {
		return
	}
	if len(s.visited) < maxOrigins {
		s.visited[origin] = true
	}
	isFirstParty := isTop || settle.SiteOf(url) == settle.SiteOf(tab.url)
	if isFirstParty && !slices.Contains(tab.origins, origin) && s.store(origin) {
		tab.origins = append(tab.origins, origin)
	}
}

func (s *sites) store(origin string) bool {
	if len(s.storing) < maxOrigins || s.storing[origin] {
		s.visited[origin], s.storing[origin], s.changed[origin] = true, true, true
	}
	return s.storing[origin]
}

func (s *sites) dropSeed(url string) {
	if origin := state.OriginOf(url); s.seeds[origin] != nil {
		delete(s.seeds, origin)
		s.stale = true
	}
}

// Storing lists the origins that may hold storage of the session's.
func (s *Session) Storing() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.sites.storing))
}

// TakeChanged lists the origins whose storage may have changed since it was last called, those of the open tabs first.
func (s *Session) TakeChanged() (origins []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := map[string]bool{}
	for _, tab := range s.tabs {
		for _, origin := range tab.origins {
			open[origin] = true
		}
	}
	maps.DeleteFunc(s.sites.changed, func(origin string, _ bool) bool { return open[origin] })
	origins = slices.Concat(slices.Sorted(maps.Keys(open)), slices.Sorted(maps.Keys(s.sites.changed)))
	s.sites.changed = open
	return origins
}

// MarkChanged gives back origins that TakeChanged listed and that were not read.
func (s *Session) MarkChanged(origins []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, origin := range origins {
		s.sites.store(origin)
	}
}

// Visited lists the origins that the session's pages and frames have been at.
func (s *Session) Visited() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.sites.visited))
}

// Seeds returns the sessionStorage that was loaded for origins which no tab has been at since.
func (s *Session) Seeds() map[string][]state.Item {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.sites.seeds)
}

// AddSites counts origins as visited, and gives each its sessionStorage: now if the current tab is there, else on arrival.
func (s *Session) AddSites(ctx context.Context, origins []state.Origin) (err error) {
	tab, seeded := s.Active(), false
	for _, origin := range origins {
		s.update(func() { s.sites.store(origin.Origin) })
		switch {
		case len(origin.SessionStorage) == 0:
		case state.OriginOf(tab.URL()) == origin.Origin:
			_, failure := inpage.WebStorage(ctx, tab.top, inpage.StorageRequest{Area: "session", Set: origin.SessionStorage})
			err = errors.Join(err, failure)
		default:
			s.update(func() { s.sites.seeds[origin.Origin], seeded = origin.SessionStorage, true })
		}
	}
	if seeded && err == nil {
		err = s.Configure(ctx, func(*drivers.Setup) {})
	}
	return err
}

// ReadablePages lists the pages whose storage can be asked for now. The current one is last, so that it has the last word.
func (s *Session) ReadablePages() (pages []drivers.Page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, tab := range append(slices.Clone(s.tabs), s.active) {
		if tab == nil {
			continue // no tab has opened yet
		}
		if underWay, _ := tab.navigating(true); tab.obstacle() == nil && !underWay && tab.failure == "" {
			pages = append(pages, tab.Page)
		}
	}
	return pages
}
