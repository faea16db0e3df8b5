// Package audit keeps the log of steps: what ran and how it ended, never what was typed or what a page said.
package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// maxSize is where the log is set aside for a new one, so the two files together stay under twice this.
const maxSize = 5 << 20

// Entry is one line of the log.
type Entry struct {
	Time    string   `json:"time"`
	Session string   `json:"session"`
	Command string   `json:"command"`
	Targets []string `json:"targets,omitempty"`
	// Files are those that were given to the page.
	Files []string `json:"files,omitempty"`
	// URL is the page's, without its query, fragment or credentials.
	URL string `json:"url,omitempty"`
	// Blocked is the host that the allowlist refused, and Secret the name of the secret that was filled.
	Blocked string     `json:"blocked,omitempty"`
	Secret  string     `json:"secret,omitempty"`
	Success bool       `json:"success"`
	Code    codes.Code `json:"code,omitempty"`
	Millis  int64      `json:"ms"`
}

// Log appends to the log of each step's user. Its zero value is ready.
type Log struct{ mu sync.Mutex }

func pathOf(settings *config.Settings) string { return settings.DataDir("audit.jsonl") }

// Observe logs a step that has effects, or that governs those that do. A full disk is warned of, but does not stop the step.
func (l *Log) Observe(_ context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	if len(step.Spec.Effects) == 0 && !step.Spec.Outside && !step.Traits().Audited {
		return nil, nil
	}
	return func(outcome contract.Outcome) error {
		if err := l.write(step.Settings, entryOf(step, outcome, env.Redactor)); err != nil {
			return fmt.Errorf("this step is not in the audit log: %w", err)
		}
		return nil
	}, nil
}

func entryOf(step *contract.Step, outcome contract.Outcome, redactor *secret.Redactor) Entry {
	url := shorten.WithoutUser(outcome.Result.Origin)
	entry := Entry{
		Command: step.Spec.Name, URL: shorten.To(redactor.Redact(url[:strings.IndexAny(url+"?", "?#")]), 300),
		Success: outcome.Failure == nil, Millis: outcome.Took.Milliseconds(),
	}
	for _, target := range step.Targets() {
		entry.Targets = append(entry.Targets, shorten.To(redactor.Redact(target.String()), 200))
	}
	if giving, ok := step.Command.(contract.Uploader); ok {
		for _, path := range giving.GivenFiles() {
			entry.Files = append(entry.Files, shorten.To(redactor.Redact(step.Settings.Abs(path)), 300))
		}
	}
	if filling, ok := step.Command.(contract.SecretUser); ok {
		entry.Secret = shorten.To(filling.SecretName(), 128)
	}
	if outcome.Failure != nil {
		if entry.Code = outcome.Failure.Code; entry.Code == codes.DomainBlocked {
			entry.Blocked = shorten.To(redactor.Redact(outcome.Failure.Quote), 300)
		}
	}
	return entry
}

// RecordRefusal logs a call that a guard refused before any step ran. Its words may hold typed text, so they stay out.
func (l *Log) RecordRefusal(settings *config.Settings) {
	_ = l.write(settings, Entry{Command: "call", Code: codes.NotAllowed})
}

func (l *Log) write(settings *config.Settings, entry Entry) error {
	entry.Time, entry.Session = time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), settings.Session
	l.mu.Lock()
	defer l.mu.Unlock()
	path := pathOf(settings)
	if info, err := os.Stat(path); err != nil {
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
	} else if info.Size() > maxSize {
		_ = os.Rename(path, path+".1")
	}
	return files.Append(path, append(output.Marshal(entry), '\n'))
}

// Tail returns the last entries, oldest first.
func Tail(settings *config.Settings, count int) []Entry {
	older, _ := os.ReadFile(pathOf(settings) + ".1")
	newer, _ := os.ReadFile(pathOf(settings))
	lines := slices.Collect(bytes.Lines(append(older, newer...)))
	entries := []Entry{}
	for _, line := range lines[max(0, len(lines)-count):] {
		var entry Entry
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}
