package session

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// maxBlockedHosts bounds the table against a page that invents host names.
const maxBlockedHosts = 500

// maxOffered is how many refused hosts OnBlocked is called for, as a page can name any number.
const maxOffered = 5

// Allowlist is the list that the session started with, and the hosts that the operator has added.
func (s *Session) Allowlist() allowlist.List { return *s.allowed.Load() }

// Added returns the hosts that the operator has added to the allowlist.
func (s *Session) Added() allowlist.List {
	return slices.DeleteFunc(slices.Clone(s.Allowlist()), func(host string) bool { return slices.Contains(s.Options.AllowedDomains, host) })
}

// Allow adds a host to the session's allowlist.
func (s *Session) Allow(ctx context.Context, host string) error {
	s.update(func() { s.allowed.Store(new(s.Allowlist().With(host))) })
	if browser, copies := s.Browser().(drivers.Enforcer); copies && s.Lost() == nil {
		return browser.SetAllowlist(ctx, s.Allowlist())
	}
	return nil
}

// BlockedHost is the detail of a BlockedError. The name may be the page's invention.
type BlockedHost string

func (h BlockedHost) String() string { return string(h) }

// BlockedError reports a host that the allowlist has refused.
func BlockedError(host string) error {
	return drivers.Errorf(codes.DomainBlocked, "the allowlist does not have this host").Showing(BlockedHost(host)).
		Try("stay on the allowed domains, or ask the operator to add it")
}

// CountBlocked records a refusal that was made before any request.
func (s *Session) CountBlocked(host string) { s.update(func() { s.countBlocked(host) }) }

func (s *Session) admitHost(host string) bool {
	allowed := s.Allowlist().AllowsHost(host)
	if !allowed {
		s.CountBlocked(allowlist.Normalize(host))
	}
	return allowed
}

func (s *Session) admit(page drivers.Page, url string, topLevel bool) bool {
	refused, ok := s.Allowlist().Check(url)
	if ok || strings.HasPrefix(url, "blob:") || strings.HasPrefix(url, "data:") {
		return true
	}
	s.update(func() {
		s.countBlocked(refused)
		if tab := s.tabOf(page); tab != nil && topLevel {
			tab.blockedHost = refused
			tab.blocks++
		}
	})
	return false
}

func (s *Session) countBlocked(host string) {
	if len(s.blocked) >= maxBlockedHosts && s.blocked[host] == 0 {
		host = "(others)"
	}
	if s.blocked[host]++; s.blocked[host] == 1 && len(s.blocked) <= maxOffered && s.OnBlocked != nil {
		s.OnBlocked(s, host)
	}
}

// BlockedHosts counts the refusals of each host.
func (s *Session) BlockedHosts() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.blocked)
}
