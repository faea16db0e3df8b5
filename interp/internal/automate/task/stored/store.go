package stored

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
	"github.com/agentbrowser/agent-browser/state"
)

const (
	maxKept = 200
	maxFile = 32 << 20
)

// Store is the folder of tasks. Whoever runs a task holds its lock, so a task that nobody holds is not running, whatever its file says.
type Store struct {
	dir string
	// secrets encrypts whatever redactor would hide. Redacting would not do, as a task must read back all that it was given.
	secrets  secret.Store
	redactor *secret.Redactor
}

// At returns the store in a folder.
func At(dir string) Store { return Store{dir: dir} }

// StoreOf returns the store of a call's namespace.
func StoreOf(env *contract.Env) Store {
	return Store{dir: env.Settings.NamespaceDir("tasks"), secrets: secret.StoreOf(env.Settings), redactor: env.Redactor}
}

func (s Store) path(id, extension string) string { return filepath.Join(s.dir, id+extension) }

// Load reads a task.
func (s Store) Load(id string) (*Task, error) {
	t, err := s.read(id)
	if err != nil || t.Status != Running {
		return t, err
	}
	lock := flock.New(s.path(id, ".lock"))
	defer lock.Close()
	if free, _ := lock.TryRLock(); free {
		return s.readStopped(id)
	}
	return t, nil
}

func (s Store) readStopped(id string) (*Task, error) {
	t, err := s.read(id)
	if err == nil && t.Status == Running {
		t.Status = Paused
	}
	return t, err
}

func (s Store) read(id string) (*Task, error) {
	data, err := s.readFile(s.path(id, ".json"))
	if config.CheckName(id) != nil || errors.Is(err, os.ErrNotExist) {
		return nil, drivers.Errorf(codes.NoSuchName, "there is no such task").Try("task list")
	}
	var t Task
	if err == nil {
		err = json.Unmarshal(data, &t)
	}
	if isKnownFormat := t.Format == 1 || t.Format == format; err != nil || !isKnownFormat {
		return nil, drivers.Errorf(codes.FileError, "%s is damaged, or from a later release", s.path(id, ".json")).Try("start the task anew")
	}
	if t.Format == 1 {
		t.upgrade()
	}
	return &t, nil
}

// All returns the tasks that can be read, the newest first.
func (s Store) All() (all []*Task) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if id, isTask := strings.CutSuffix(entry.Name(), ".json"); isTask {
			if t, err := s.Load(id); err == nil {
				all = append(all, t)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Task) int { return b.Created.Compare(a.Created) })
	return all
}

// Save writes a task.
func (s Store) Save(t *Task) error { return s.write(s.path(t.ID, ".json"), t) }

func (s Store) write(path string, value any) error {
	return workspace.WriteFile(path, 0o600, s.seal(value))
}

func (s Store) seal(value any) []byte { return s.secrets.Seal(output.Marshal(value), s.redactor) }

func (s Store) readFile(path string) ([]byte, error) {
	data, err := files.Read(path, maxFile)
	if err != nil {
		return nil, err
	}
	return s.secrets.Unseal(data)
}

// Add saves a new task, and forgets the oldest that have ended.
func (s Store) Add(t *Task) error {
	if entries, _ := filepath.Glob(s.path("*", ".json")); len(entries) > maxKept {
		all := s.All()
		for _, old := range all[min(maxKept*3/4, len(all)):] {
			if old.Status == Done || old.Status == Aborted {
				_, _ = os.Remove(s.path(old.ID, ".json")), os.Remove(s.path(old.ID, ".lock"))
			}
		}
	}
	return s.Save(t)
}

// Take locks a task and reads it. The caller must call release.
func (s Store) Take(ctx context.Context, id string) (t *Task, release func(), err error) {
	if _, err := s.read(id); err != nil {
		return nil, nil, err
	}
	// A reader holds the lock for an instant.
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	lock := flock.New(s.path(id, ".lock"))
	if taken, _ := lock.TryLockContext(ctx, 5*time.Millisecond); !taken {
		return nil, nil, drivers.Errorf(codes.WrongState, "the task is running").Try("task wait %s, or task pause %[1]s", id)
	}
	_ = os.Remove(s.path(id, ".pause"))
	if t, err = s.readStopped(id); err != nil {
		_ = lock.Close()
		return nil, nil, err
	}
	return t, func() { _ = lock.Close() }, nil
}

// Pause asks a running task to stop after its step, and waits until it has.
func (s Store) Pause(ctx context.Context, id string) (*Task, error) {
	if t, err := s.Load(id); err != nil || t.Status != Running {
		return t, err
	}
	if err := s.write(s.path(id, ".pause"), true); err != nil {
		return nil, err
	}
	return s.Await(ctx, id)
}

// IsAskedToPause takes a request to pause, if there is one.
func (s Store) IsAskedToPause(id string) bool { return os.Remove(s.path(id, ".pause")) == nil }

// Await returns a task once it is not running, or as it is when ctx ends.
func (s Store) Await(ctx context.Context, id string) (*Task, error) {
	for {
		t, err := s.Load(id)
		if err != nil || t.Status != Running {
			return t, err
		}
		select {
		case <-ctx.Done():
			return t, nil
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (s Store) memoryPath(site string) string {
	return filepath.Join(s.dir, "answers", url.QueryEscape(state.OriginOf(site))+".json")
}

// Remembered returns the answers that were kept for a site.
func (s Store) Remembered(site string) (picks []Pick) {
	data, _ := s.readFile(s.memoryPath(site))
	_ = json.Unmarshal(data, &picks)
	for i := range picks {
		picks[i].Key = upgradeKey(picks[i].Topic, picks[i].Key)
	}
	return picks
}

func (s Store) remember(site string, answer Pick) error {
	isReplaced := func(old Pick) bool {
		// A route may have several steps, so each of its answers is kept.
		isOtherStep := old.Topic == string(decide.Route) && old.Key != answer.Key
		return old.Topic == answer.Topic && old.Subject == answer.Subject && !isOtherStep
	}
	return workspace.Update(s.memoryPath(site), func() ([]byte, error) {
		return s.seal(append(slices.DeleteFunc(s.Remembered(site), isReplaced), answer)), nil
	})
}
