// Package watch lets a person see what sessions do, and step in. While nobody looks, it only keeps a short journal of each.
package watch

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
)

const (
	maxEntries = 100
	// maxEnded is how many sessions stay on the board once they have closed.
	maxEnded = 20
	maxText  = 400
)

// Board knows what every session is doing. It is safe for concurrent use.
type Board struct {
	Sessions *session.Manager
	Inbox    *inbox.Inbox
	// Secrets returns what hides a user's stored secrets.
	Secrets func(*config.Settings) *secret.Redactor

	viewers  atomic.Int32
	mu       sync.Mutex
	journals []*journal
}

// Entry is a step, or something that happened between steps.
type Entry struct {
	Number int       `json:"number"`
	Kind   string    `json:"kind"`
	At     time.Time `json:"at"`
	Text   string    `json:"text"`
	// Target names the element that a step's ref or selector meant.
	Target string `json:"target,omitempty"`
	// Outcome is "running", "ok" or a failure's code, which Detail explains.
	Outcome string `json:"outcome,omitempty"`
	Detail  string `json:"detail,omitempty"`
	Millis  int64  `json:"ms"`
	// Options are those of a task's decision.
	Options []contract.Option `json:"options,omitempty"`
}

// journal is the recent past of a session's name. It does not hold the session, which may end. The board's mutex guards it.
type journal struct {
	name      string
	entries   []*Entry
	count     int
	lastError time.Time
	deputy    contract.Deputy
	// changed wakes the goroutine that updates the browser's popup.
	changed chan struct{}
}

func (j *journal) add(entry Entry) *Entry {
	j.count++
	entry.Number, entry.Text = j.count, clip(entry.Text)
	j.entries = append(j.entries[max(0, len(j.entries)-maxEntries+1):], &entry)
	return &entry
}

func clip(text string) string { return shorten.To(text, maxText) }

// find runs under the mutex, and returns nil for a name that no step has used.
func (b *Board) find(name string) *journal {
	if index := slices.IndexFunc(b.journals, func(j *journal) bool { return j.name == name }); index >= 0 {
		return b.journals[index]
	}
	return nil
}

// open makes sure that a name has a journal, and forgets the oldest of those that have ended.
func (b *Board) open(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.find(name) != nil {
		return
	}
	ended := slices.DeleteFunc(slices.Clone(b.journals), func(j *journal) bool { return b.Sessions.Latest(j.name) != nil })
	forgotten := ended[:max(0, len(ended)-maxEnded)]
	b.journals = slices.DeleteFunc(b.journals, func(j *journal) bool { return slices.Contains(forgotten, j) })
	b.journals = append(b.journals, &journal{name: name, changed: make(chan struct{}, 1)})
}

// write changes a name's journal, if it has one, after adding the errors that its pages have logged since the last time.
func (b *Board) write(name string, change func(*journal)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if j := b.find(name); j != nil {
		b.addPageErrors(j)
		change(j)
		select {
		case j.changed <- struct{}{}:
		default:
		}
	}
}

func (b *Board) addPageErrors(j *journal) {
	s := b.Sessions.Latest(j.name)
	if s == nil {
		return
	}
	troubles := s.Logs.TroublesSince(j.lastError)
	if len(troubles) == 0 {
		return
	}
	redactor := b.redactor(s)
	for _, trouble := range troubles {
		kind := "console"
		if trouble.Request {
			kind = "request"
		}
		j.add(Entry{Kind: kind, At: trouble.At, Text: redactor.Redact(trouble.Text)})
		j.lastError = trouble.At
	}
}

func (b *Board) redactor(s *session.Session) *secret.Redactor {
	return b.Secrets(s.Settings).With(s.Typed()...)
}

// Observe enters a step in its session's journal.
func (b *Board) Observe(_ context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	name, traits := step.Settings.Session, step.Traits()
	if len(step.Spec.Effects) == 0 && !traits.Closes {
		return nil, nil
	}
	if traits.StartsBrowser {
		b.open(name)
	}
	var entry *Entry
	b.write(name, func(j *journal) {
		entry = j.add(Entry{Kind: "step", At: time.Now(), Text: env.Redactor.Redact(step.Describe()), Outcome: running})
		if traits.StartsBrowser {
			j.deputy = env.Runner.Deputy(step.Settings)
		}
	})
	if entry == nil {
		return nil, nil
	}
	return func(outcome contract.Outcome) error {
		b.write(name, func(*journal) {
			entry.Outcome, entry.Millis = "ok", outcome.Took.Milliseconds()
			if failure := outcome.Failure; failure != nil {
				entry.Outcome = string(failure.Code)
				entry.Detail = clip(env.Redactor.Redact(strings.TrimSpace(failure.Message + "\n" + failure.Quote)))
			}
		})
		return nil
	}, nil
}

const running = "running"

// ObserveInPage names the target of the running step, which costs a call to the page and so is done only for a viewer.
func (b *Board) ObserveInPage(ctx context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	b.startPopupUpdates(env.Session)
	if b.viewers.Load() == 0 || len(step.Targets()) == 0 {
		return nil, nil
	}
	sketch := env.Redactor.Redact(act.Sketch(ctx, env.Tab, *step.Targets()[0]))
	b.write(step.Settings.Session, func(j *journal) {
		if entry := j.runningStep(); entry != nil {
			entry.Target = clip(sketch)
		}
	})
	return nil, nil
}

func (j *journal) runningStep() *Entry {
	for _, entry := range slices.Backward(j.entries) {
		if entry.Outcome == running {
			return entry
		}
	}
	return nil
}

// NoteDecision enters what a task has decided.
func (b *Board) NoteDecision(env *contract.Env, decision contract.Decision) {
	entry := Entry{Kind: "decision", At: time.Now(), Text: env.Redactor.Redact(decision.Text), Detail: decision.By}
	for _, option := range decision.Options {
		option.Label = clip(env.Redactor.Redact(option.Label))
		entry.Options = append(entry.Options, option)
	}
	b.write(env.Settings.Session, func(j *journal) { j.add(entry) })
}

func (b *Board) notePerson(name, text string) {
	b.write(name, func(j *journal) { j.add(Entry{Kind: "person", At: time.Now(), Text: text}) })
}
