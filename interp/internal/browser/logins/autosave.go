package logins

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/state"
)

const (
	// saveTimeout bounds a save. Storage that it has not read by then keeps what was saved before.
	saveTimeout = 20 * time.Second
	// stepWait is how long a step waits for the save that it began, which then goes on by itself.
	stepWait = 250 * time.Millisecond
	// originsAtOnce is how many origins are read between chances to stop.
	originsAtOnce = 20
)

// schedule is guarded by the Restore's mutex.
type schedule struct {
	savedAt time.Time
	// planned says that a save is waiting for its time, or under way.
	planned bool
	// unreported is the failure of a save that no step has reported yet.
	unreported error
}

// SaveSoon schedules the next save of a named session, in the background. It returns the failure of an earlier save.
func SaveSoon(s *session.Session) (err error) {
	r := RestoreOf(s)
	var done chan struct{}
	r.change(func() {
		if r.Path == "" || r.Settings.AutosaveInterval == 0 || r.planned {
			return
		}
		wait, finished := r.Settings.AutosaveInterval-time.Since(r.savedAt), make(chan struct{})
		if r.planned = true; wait <= 0 {
			done = finished
		}
		go func() {
			defer close(finished)
			r.saveAfter(wait, s)
		}()
	})
	if done != nil {
		select {
		case <-done:
		case <-time.After(stepWait):
		}
	}
	r.change(func() { err, r.unreported = r.unreported, nil })
	return err
}

func (r *Restore) saveAfter(wait time.Duration, s *session.Session) {
	ctx, cancel := s.Bind(context.Background())
	defer cancel()
	select {
	case <-time.After(wait):
	case <-ctx.Done():
		return
	}
	// A step that comes during the save may change what it has read already, and so plans another.
	r.change(func() { r.planned, r.savedAt = false, time.Now() })
	if !r.ioMu.TryLock() {
		return
	}
	defer r.ioMu.Unlock()
	if err := r.save(ctx, s, false); err != nil && ctx.Err() == nil && s.Lost() == nil {
		r.change(func() { r.unreported = err })
	}
}

// CloseWith implements session.Closer.
func (r *Restore) CloseWith(ctx context.Context, s *session.Session) error {
	r.ioMu.Lock()
	defer r.ioMu.Unlock()
	return r.save(ctx, s, true)
}

// save writes the file, unless that would put a failed, unchecked or lost login in the place of a good one.
func (r *Restore) save(ctx context.Context, s *session.Session, closing bool) error {
	var key string
	var partlyLoaded bool
	r.change(func() { key, partlyLoaded = r.key, r.partlyLoaded })
	report := r.Report()
	if report.Path == "" {
		return nil
	}
	outcome, stuck, unread := "skipped", false, 0
	defer r.change(func() { r.Saved, r.Stuck, r.Unread = outcome, stuck, unread })
	isDoubtful := report.Status == "failed" || report.Unchecked
	isUnwanted := report.When == "never" || report.When == "auto" && isDoubtful
	if isUnwanted || s.Lost() != nil || partlyLoaded {
		return nil
	}
	if closing {
		stuck = closeStuckTabs(ctx, s)
	}
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	file, unread, err := r.capture(ctx, s)
	if drivers.CodeOf(err) == codes.BrowserLost {
		return nil
	}
	if err == nil {
		err = r.write(s, report.Path, key, file)
	}
	if outcome = "saved"; err == nil {
		return nil
	}
	if outcome = "error"; errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the browser did not answer")
	}
	return drivers.Errorf(codes.FileError, "the state %q was not saved: %v", report.Name, err).
		Try("the last one saved is still there; sign in again if it is too old")
}

// capture reads the cookies, and only that storage which may have changed. unread counts the origins that it did not get to.
func (r *Restore) capture(ctx context.Context, s *session.Session) (file *state.File, unread int, err error) {
	file = &state.File{}
	if file.Cookies, err = Cookies(ctx, s, nil); err != nil {
		return nil, 0, err
	}
	changed := slices.DeleteFunc(s.TakeChanged(), func(origin string) bool { return !s.Allowlist().AllowsHost(hostOf(origin)) })
	seeds := s.Seeds()
	for name, origin := range r.stored {
		origin.SessionStorage = seeds[name] // a tab's own is read below
		r.stored[name] = origin
	}
	for batch := range slices.Chunk(changed, originsAtOnce) {
		read, _, err := state.Capture(ctx, s.Browser(), batch, s.ReadablePages(), seeds)
		if drivers.CodeOf(err) == codes.BrowserLost {
			return nil, 0, err
		} else if err != nil {
			s.MarkChanged(batch)
			unread += len(batch)
			continue
		}
		for _, name := range batch {
			delete(r.stored, name)
		}
		for _, origin := range read {
			r.stored[origin.Origin] = origin
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.stored)) {
		if origin := r.stored[name]; len(origin.LocalStorage)+len(origin.SessionStorage)+len(origin.IndexedDB) > 0 {
			file.Origins = append(file.Origins, origin)
		}
	}
	return file, unread, nil
}

func (r *Restore) write(s *session.Session, path, key string, file *state.File) error {
	had := session.Extra[seenState](s)
	had.note(file)
	secrets := secret.StoreOf(s.Settings)
	// Another session of this name may have saved a login that this one never had.
	if !modifiedAt(path).Equal(r.modified) {
		if theirs, err := ReadState(path, key, secrets); err == nil {
			r.kept = *theirs
		}
	}
	r.kept = had.unseen(r.kept)
	file.Cookies, file.Origins = append(file.Cookies, r.kept.Cookies...), append(file.Origins, r.kept.Origins...)
	if _, err := WriteState(path, key, secrets, file); err != nil {
		return err
	}
	r.modified = modifiedAt(path)
	return nil
}

// closeStuckTabs closes the tabs that do not answer, as in an endless loop, so that their storage can be read through another tab.
func closeStuckTabs(ctx context.Context, s *session.Session) bool {
	var found atomic.Bool
	var asking sync.WaitGroup
	for _, tab := range s.Tabs() {
		asking.Go(func() {
			if errors.Is(tab.Probe(ctx, saveTimeout/2), context.DeadlineExceeded) {
				found.Store(true)
				_ = s.CloseTab(ctx, tab)
			}
		})
	}
	asking.Wait()
	return found.Load()
}
