package logins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/state"
)

// Restore is the automatic saving of a session under a name.
type Restore struct {
	// mu is never held while the browser is asked, so that a close need not wait for it.
	mu sync.Mutex
	RestoreReport
	key string
	// loadFailed says that the file could not be loaded; partlyLoaded, that its load was cut short.
	loadFailed, partlyLoaded bool
	schedule

	// ioMu serialises loads and saves, and guards the fields below.
	ioMu sync.Mutex
	// modified is the file's time when this session last read or wrote it.
	modified time.Time
	// kept is what the file has and the session never had, which a save must not drop.
	kept state.File
	// stored is the storage of each origin that has any, as it was last read.
	stored map[string]state.Origin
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
	// Stuck says that the last save went without a tab that did not answer.
	Stuck bool
	// Unread counts the origins whose storage the last save could not read.
	Unread int
	// Skipped are the origins that the allowlist kept out.
	Skipped []string
}

// RestoreOf returns a session's Restore.
func RestoreOf(s *session.Session) *Restore { return session.Extra[Restore](s) }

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

// Adjust applies a later call's --restore-save, and its encryption key unless a working one is in use.
func (r *Restore) Adjust(settings *config.Settings) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if settings.Given(&settings.RestoreSave) {
		r.When = settings.RestoreSave
	}
	if r.key == "" || r.loadFailed {
		r.key = cmp.Or(settings.EncryptionKey, r.key)
	}
}

func modifiedAt(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// RestoreNamed loads the state that the settings name, unless this browser has had it, and saves to it from then on.
// It returns what was left out.
func RestoreNamed(ctx context.Context, s *session.Session, settings *config.Settings, freshBrowser bool) (omissions []string, err error) {
	r := RestoreOf(s)
	r.Adjust(settings)
	r.mu.Lock()
	before, key, loadFailed := r.RestoreReport, r.key, r.loadFailed
	r.mu.Unlock()
	isLoaded, isUnnamed := before.Name != "" && !freshBrowser && !loadFailed, before.Name+settings.RestoreName() == ""
	if isLoaded || isUnnamed {
		return nil, nil
	}
	r.ioMu.Lock()
	defer r.ioMu.Unlock()
	// A load that failed is worth another try with another key or file.
	hasNewKeyOrFile := func() bool { return key != before.Settings.EncryptionKey || !modifiedAt(before.Path).Equal(r.modified) }
	canRetry := loadFailed && settings.RestoreName() != "" && hasNewKeyOrFile()
	if before.Name != "" && !canRetry {
		if settings = before.Settings; !freshBrowser {
			return nil, nil
		}
	}
	name := settings.RestoreName()
	report := RestoreReport{Name: name, Path: settings.NamespaceDir("sessions", name+".json"), Settings: settings,
		When: cmp.Or(before.When, settings.RestoreSave), Status: "failed", Saved: "not_attempted"}
	r.change(func() { r.RestoreReport, r.savedAt, r.loadFailed = report, time.Now(), true })
	loaded, status, err := r.load(ctx, s, report, key)
	r.change(func() {
		r.Status, r.Skipped, r.loadFailed = status, loaded.SkippedOrigins(), err != nil
		r.Unchecked = status == "loaded" && settings.RestoreCheckURL+settings.RestoreCheckText+settings.RestoreCheckFn != ""
		if err != nil && ctx.Err() != nil {
			r.partlyLoaded = true
		}
	})
	if status == "expired" {
		return []string{fmt.Sprintf("The saved state %s is over %d days old, so it was not restored", name, settings.StateExpireDays)}, nil
	}
	return loaded.Omissions(), err
}

func (r *Restore) change(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *Restore) load(ctx context.Context, s *session.Session, report RestoreReport,
	key string) (loaded Loaded, status string, err error) {
	r.modified, r.stored = time.Time{}, map[string]state.Origin{}
	r.change(func() { r.partlyLoaded = false })
	info, err := os.Stat(report.Path)
	if err == nil {
		r.modified = info.ModTime()
	} else if errors.Is(err, fs.ErrNotExist) {
		return loaded, "missing", nil
	}
	if days := report.Settings.StateExpireDays; err == nil && days > 0 && time.Since(r.modified).Hours() > float64(24*days) {
		return loaded, "expired", nil
	}
	file, err := ReadState(report.Path, key, secret.StoreOf(report.Settings))
	if err != nil {
		return loaded, "failed", err
	}
	had := s.TakeChanged()
	defer s.MarkChanged(had)
	if loaded, err = Load(ctx, s, file); err != nil {
		return loaded, "failed", err
	}
	// What was just written need not be read back.
	s.TakeChanged()
	for _, origin := range file.Origins {
		if s.Allowlist().AllowsHost(hostOf(origin.Origin)) {
			r.stored[origin.Origin] = origin
		}
	}
	r.kept = loaded.OffList
	return loaded, "loaded", nil
}
