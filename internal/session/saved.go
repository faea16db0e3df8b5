package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/state"
)

// BadState is the code of a state file that cannot be used.
const BadState drivers.Code = "bad_state_file"

const maxStateSize = 128 << 20

// ReadState reads and checks a state file.
func ReadState(path, key string) (*state.File, error) {
	data, err := files.Read(path, maxStateSize)
	var file *state.File
	if err == nil {
		file, err = state.Parse(data, key)
	}
	if err != nil {
		return nil, drivers.Errorf(BadState, "cannot use %s: %v", path, err).Try("check the path, or sign in and state save again")
	}
	return file, nil
}

// WriteState saves a state file for its owner alone.
func WriteState(path, key string, file *state.File) error {
	data, err := file.Marshal(key)
	if err == nil && len(data) > maxStateSize {
		err = fmt.Errorf("the state is over the limit of %d MB; narrow it with --domain", maxStateSize>>20)
	}
	if err != nil {
		return err
	}
	return files.Write(path, data, 0o600)
}

func hostOf(origin string) string {
	parsed, _ := url.Parse(origin)
	return parsed.Hostname()
}

// Concerns reports whether a cookie would be sent to any host that the list allows.
func Concerns(list allowlist.List, cookie drivers.Cookie) bool {
	domain, shared := strings.CutPrefix(cookie.Domain, ".")
	return list.AllowsHost(domain) || shared && slices.ContainsFunc(list, func(host string) bool { return strings.HasSuffix(host, "."+domain) })
}

// Cookies returns those of the domains. With no domains, it returns all of the session's own or, in a
// browser that is the person's, those of the sites that the session visited.
func (s *Session) Cookies(ctx context.Context, domains allowlist.List) ([]drivers.Cookie, error) {
	if len(domains) == 0 && !s.Can(drivers.PrivateCookies) {
		for _, origin := range s.visited() {
			domains = append(domains, hostOf(origin))
		}
		if len(domains) == 0 {
			return []drivers.Cookie{}, nil
		}
	}
	cookies, err := s.Browser().Cookies(ctx)
	return slices.DeleteFunc(cookies, func(c drivers.Cookie) bool { return !Concerns(domains, c) || !Concerns(s.Allowlist(), c) }), err
}

func (s *Session) visited() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.origins))
}

// Capture reads the session's state, or that of some domains. skipped counts records that no file can hold.
func (s *Session) Capture(ctx context.Context, domains allowlist.List) (file *state.File, skipped int, err error) {
	var pages []drivers.Page
	s.mu.Lock()
	for _, tab := range append(slices.Clone(s.tabs), s.active) {
		if tab == nil {
			continue // no tab has opened yet
		}
		if underWay, _ := tab.navigating(true); tab.obstacle() == nil && !underWay && tab.failure == "" {
			pages = append(pages, tab.Page)
		}
	}
	seeds := maps.Clone(s.seeds)
	s.mu.Unlock()
	origins := slices.DeleteFunc(s.visited(), func(origin string) bool {
		return !domains.AllowsHost(hostOf(origin)) || !s.Allowlist().AllowsHost(hostOf(origin))
	})
	file = &state.File{}
	if file.Cookies, err = s.Cookies(ctx, domains); err != nil {
		return nil, 0, err
	}
	file.Origins, skipped, err = state.Capture(ctx, s.Browser(), origins, pages, seeds)
	return file, skipped, err
}

// Load puts a state into the session, and returns the origins that the allowlist kept out.
func (s *Session) Load(ctx context.Context, file *state.File) (skipped []string, err error) {
	allowed := state.File{Cookies: slices.DeleteFunc(slices.Clone(file.Cookies), func(c drivers.Cookie) bool { return !Concerns(s.Allowlist(), c) })}
	skipped = []string{}
	for _, origin := range file.Origins {
		if s.Allowlist().AllowsHost(hostOf(origin.Origin)) {
			allowed.Origins = append(allowed.Origins, origin)
		} else {
			skipped = append(skipped, origin.Origin)
		}
	}
	if err := state.Restore(ctx, s.Browser(), &allowed); err != nil {
		return nil, err
	}

	tab, seeded := s.Active(), false
	for _, origin := range allowed.Origins {
		s.update(func() { s.visit(origin.Origin) })
		switch {
		case len(origin.SessionStorage) == 0:
		case state.OriginOf(tab.URL()) == origin.Origin:
			err = errors.Join(err, tab.top.Call(ctx, "webStorage", map[string]any{"area": "session", "set": origin.SessionStorage}, nil))
		default:
			s.update(func() { s.seeds[origin.Origin], seeded = origin.SessionStorage, true })
		}
	}
	if seeded && err == nil {
		err = s.Configure(ctx, func(*drivers.Setup) {})
	}
	return skipped, err
}

// Restore is the automatic saving of a session under a name.
type Restore struct {
	mu sync.Mutex
	RestoreReport
	savedAt time.Time
	// kept is what the allowlist kept out of the session, which a save must not drop from the file.
	kept state.File
}

// RestoreReport says how restoring and saving went.
type RestoreReport struct {
	Name, Path string
	// Settings are those of the call that named it, and When the latest --restore-save.
	Settings *config.Settings
	When     string
	// Status is missing, loaded, expired or failed; Unchecked says that the --restore-check flags are still to run.
	Status, Saved string
	Unchecked     bool
	// Skipped are the origins that the allowlist kept out.
	Skipped []string
}

// Report returns how things stand.
func (r *Restore) Report() RestoreReport {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.RestoreReport
}

// Checked records the outcome of the --restore-check flags.
func (r *Restore) Checked(passed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Unchecked = false; !passed {
		r.Status = "failed"
	}
}

// RestoreNamed loads the state that the settings name, unless this browser has had it, and saves to it from then on.
func (s *Session) RestoreNamed(ctx context.Context, settings *config.Settings, freshBrowser bool) error {
	r := &s.Restore
	r.mu.Lock()
	defer r.mu.Unlock()
	if settings.Given("restore-save") {
		r.When = settings.RestoreSave
	}
	if r.Name != "" && !freshBrowser || r.Name+settings.RestoreName() == "" {
		return nil
	}
	if r.Name != "" {
		settings = r.Settings
	}
	name := settings.RestoreName()
	path := settings.NamespaceDir("sessions", name+".json")
	r.RestoreReport, r.savedAt = RestoreReport{Name: name, Path: path, Settings: settings, When: cmp.Or(r.When, settings.RestoreSave),
		Status: "failed", Saved: "not_attempted"}, time.Now()
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		r.Status = "missing"
		return nil
	}
	if days := settings.StateExpireDays; err == nil && days > 0 && time.Since(info.ModTime()).Hours() > float64(24*days) {
		r.Status = "expired"
		return nil
	}
	file, err := ReadState(path, settings.EncryptionKey)
	if err != nil {
		return err
	}
	skipped, err := s.Load(ctx, file)
	if err != nil {
		return err
	}
	r.kept.Cookies = slices.DeleteFunc(file.Cookies, func(c drivers.Cookie) bool { return Concerns(s.Allowlist(), c) })
	r.kept.Origins = slices.DeleteFunc(file.Origins, func(o state.Origin) bool { return !slices.Contains(skipped, o.Origin) })
	r.Skipped = skipped
	r.Status, r.Unchecked = "loaded", settings.RestoreCheckURL+settings.RestoreCheckText+settings.RestoreCheckFn != ""
	return nil
}

// Autosave saves a named session when it closes, or if it is due. A failed or unchecked restore is not saved over.
func (s *Session) Autosave(ctx context.Context, closing bool) error {
	r := &s.Restore
	r.mu.Lock()
	defer r.mu.Unlock()
	settings := r.Settings
	if r.Path == "" || !closing && (settings.AutosaveInterval == 0 || time.Since(r.savedAt) < settings.AutosaveInterval) {
		return nil
	}
	if r.When == "never" || s.Lost() != nil || r.When == "auto" && (r.Status == "failed" || r.Unchecked) {
		r.Saved = "skipped"
		return nil
	}
	r.savedAt, r.Saved = time.Now(), "error"
	file, _, err := s.Capture(ctx, nil)
	if err == nil {
		file.Cookies, file.Origins = append(file.Cookies, r.kept.Cookies...), append(file.Origins, r.kept.Origins...)
		err = WriteState(r.Path, settings.EncryptionKey, file)
	}
	if err != nil {
		return fmt.Errorf("the state %q was not saved: %w", r.Name, err)
	}
	r.Saved = "saved"
	return nil
}
