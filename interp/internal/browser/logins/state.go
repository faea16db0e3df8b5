// Package logins moves cookies and storage between sessions and state files, on request or automatically.
package logins

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/state"
)

const maxStateSize = 128 << 20

// ReadState reads and checks a state file.
func ReadState(path, key string, secrets secret.Store) (*state.File, error) {
	data, err := files.Read(path, maxStateSize)
	if err == nil {
		data, err = secrets.Unseal(data)
	}
	var file *state.File
	if err == nil {
		file, err = state.Parse(data, key)
	}
	if err != nil {
		return nil, drivers.Errorf(codes.BadStateFile, "cannot use %s: %v", path, err).Try("check the path, or sign in and state save again")
	}
	return file, nil
}

// WriteState saves a state file for its owner alone. Unless a key encrypts all of it, each value that holds a stored secret is sealed.
func WriteState(path, key string, secrets secret.Store, file *state.File) (sealed bool, err error) {
	data, err := file.Marshal(key)
	if key == "" {
		data = secrets.Seal(data, new(secret.Redactors).For(secrets))
	}
	if err == nil && len(data) > maxStateSize {
		err = fmt.Errorf("the state is over the limit of %d MB; narrow it with --domain", maxStateSize>>20)
	}
	if err != nil {
		return false, err
	}
	return secret.IsSealed(data), files.Write(path, data, 0o600)
}

func hostOf(origin string) string {
	parsed, _ := url.Parse(origin)
	return parsed.Hostname()
}

// Concerns reports whether a cookie would be sent to any host that the list allows.
func Concerns(list allowlist.List, cookie drivers.Cookie) bool {
	domain, shared := strings.CutPrefix(cookie.Domain, ".")
	return list.AllowsHost(domain) || shared && slices.ContainsFunc(list, func(host string) bool {
		return strings.HasSuffix(host, "."+domain)
	})
}

// Cookies returns the cookies of the domains. With no domains, it returns all of the session's own or, in a
// browser that is the person's, those of the sites that the session visited.
func Cookies(ctx context.Context, s *session.Session, domains allowlist.List) ([]drivers.Cookie, error) {
	if len(domains) == 0 && !s.Can(drivers.PrivateCookies) {
		for _, origin := range s.Visited() {
			domains = append(domains, hostOf(origin))
		}
		if len(domains) == 0 {
			return []drivers.Cookie{}, nil
		}
	}
	cookies, err := s.Browser().Cookies(ctx)
	return slices.DeleteFunc(cookies, func(c drivers.Cookie) bool { return !Concerns(domains, c) || !Concerns(s.Allowlist(), c) }), err
}

// Only returns the part of a state that concerns the sites on every one of the lists.
func Only(file state.File, lists []allowlist.List) *state.File {
	for _, sites := range lists {
		file.Cookies = slices.DeleteFunc(slices.Clone(file.Cookies), func(c drivers.Cookie) bool { return !Concerns(sites, c) })
		file.Origins = slices.DeleteFunc(slices.Clone(file.Origins), func(o state.Origin) bool { return !sites.AllowsHost(hostOf(o.Origin)) })
	}
	return &file
}

// Capture reads the session's state, or that of some domains. skipped counts records that no file can hold.
func Capture(ctx context.Context, s *session.Session, domains allowlist.List) (file *state.File, skipped int, err error) {
	origins := slices.DeleteFunc(s.Storing(), func(origin string) bool {
		return !domains.AllowsHost(hostOf(origin)) || !s.Allowlist().AllowsHost(hostOf(origin))
	})
	file = &state.File{}
	if file.Cookies, err = Cookies(ctx, s, domains); err != nil {
		return nil, 0, err
	}
	file.Origins, skipped, err = state.Capture(ctx, s.Browser(), origins, s.ReadablePages(), s.Seeds())
	session.Extra[seenState](s).note(file)
	return file, skipped, err
}

// Loaded says how much of a state went into a session.
type Loaded struct {
	Cookies, Origins int
	// Expired counts cookies that the browser does not keep, and Rejected the others, by the reason.
	Expired  int
	Rejected map[string]int
	// OffList is what the allowlist kept out.
	OffList state.File
}

// Omissions says what was left out, and why.
func (l Loaded) Omissions() (lines []string) {
	if off := l.OffList; len(off.Cookies)+len(off.Origins) > 0 {
		lines = append(lines, fmt.Sprintf("Left out, as off the allowlist: %d cookies, %d origins", len(off.Cookies), len(off.Origins)))
	}
	if l.Expired > 0 {
		lines = append(lines, fmt.Sprintf("%d cookies had expired, so the login may have too", l.Expired))
	}
	for _, reason := range slices.Sorted(maps.Keys(l.Rejected)) {
		lines = append(lines, fmt.Sprintf("The browser rejected %d cookies%s", l.Rejected[reason], reason))
	}
	return lines
}

// whyRejected names the rule that a cookie breaks, as the end of a sentence.
func whyRejected(c drivers.Cookie) string {
	hasHostPrefix := strings.HasPrefix(c.Name, "__Host-")
	needsSecure := c.SameSite == "None" || hasHostPrefix || strings.HasPrefix(c.Name, "__Secure-") || c.PartitionKey != ""
	switch {
	case len(c.Name)+len(c.Value) > 4096:
		return "; a name and value may have 4,096 bytes"
	case needsSecure && !c.Secure:
		return "; sameSite None and a __Secure- name need secure"
	case hasHostPrefix && (c.Path != "/" || strings.HasPrefix(c.Domain, ".")):
		return "; a __Host- name needs the path / and no shared domain"
	}
	return "; it keeps only about 180 a site, and none for a public suffix"
}

// SkippedOrigins names the origins that the allowlist kept out.
func (l Loaded) SkippedOrigins() []string {
	names := []string{}
	for _, origin := range l.OffList.Origins {
		names = append(names, origin.Origin)
	}
	return names
}

func cookieID(c drivers.Cookie) string {
	return strings.Join([]string{c.Name, strings.ToLower(strings.TrimPrefix(c.Domain, ".")), c.Path, c.PartitionKey}, ";")
}

// without returns the cookies that have no counterpart in others.
func without(cookies, others []drivers.Cookie) []drivers.Cookie {
	taken := map[string]bool{}
	for _, cookie := range others {
		taken[cookieID(cookie)] = true
	}
	return slices.DeleteFunc(slices.Clone(cookies), func(c drivers.Cookie) bool { return taken[cookieID(c)] })
}

// maxSeen bounds the table against a site that keeps inventing cookies.
const maxSeen = 50_000

// seenState is the cookies and origins that a session has had.
type seenState struct {
	mu  sync.Mutex
	ids map[string]bool
}

func (h *seenState) note(file *state.File) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ids == nil || len(h.ids) > maxSeen {
		h.ids = map[string]bool{}
	}
	for _, cookie := range file.Cookies {
		h.ids[cookieID(cookie)] = true
	}
	for _, origin := range file.Origins {
		h.ids[origin.Origin] = true
	}
}

// unseen is the part of a state that the session has not had, and so cannot have deleted.
func (h *seenState) unseen(file state.File) state.File {
	h.mu.Lock()
	defer h.mu.Unlock()
	return state.File{
		Cookies: slices.DeleteFunc(slices.Clone(file.Cookies), func(c drivers.Cookie) bool { return h.ids[cookieID(c)] }),
		Origins: slices.DeleteFunc(slices.Clone(file.Origins), func(o state.Origin) bool { return h.ids[o.Origin] }),
	}
}

// Load puts a state into the session.
func Load(ctx context.Context, s *session.Session, file *state.File) (loaded Loaded, err error) {
	var allowed state.File
	for _, cookie := range file.Cookies {
		switch {
		case !Concerns(s.Allowlist(), cookie):
			loaded.OffList.Cookies = append(loaded.OffList.Cookies, cookie)
		case cookie.Expires > 0 && cookie.Expires < float64(time.Now().Unix()):
			loaded.Expired++
		default:
			allowed.Cookies = append(allowed.Cookies, cookie)
		}
	}
	for _, origin := range file.Origins {
		if s.Allowlist().AllowsHost(hostOf(origin.Origin)) {
			allowed.Origins = append(allowed.Origins, origin)
		} else {
			loaded.OffList.Origins = append(loaded.OffList.Origins, origin)
		}
	}
	if err := state.Restore(ctx, s.Browser(), &allowed); err != nil {
		return loaded, err
	}
	session.Extra[seenState](s).note(&allowed)
	// A browser drops a cookie that breaks its rules, and says nothing.
	stored, err := s.Browser().Cookies(ctx)
	if err != nil {
		return loaded, err
	}
	rejected := without(allowed.Cookies, stored)
	loaded.Cookies, loaded.Origins, loaded.Rejected = len(allowed.Cookies)-len(rejected), len(allowed.Origins), map[string]int{}
	for _, cookie := range rejected {
		loaded.Rejected[whyRejected(cookie)]++
	}

	return loaded, s.AddSites(ctx, allowed.Origins)
}
