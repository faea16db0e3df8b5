package debugger

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

//go:embed hook.js
var hookScript string

// Hook reports the calls of some functions.
type Hook struct {
	ID   int    `json:"id"`
	Path string `json:"path"`

	source string
}

// Hooks are a session's.
type Hooks struct {
	List   []Hook
	lastID int
}

func pathsOf(path string) []string {
	methods := func(owner, names string) (paths []string) {
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, owner+".prototype."+name)
		}
		return paths
	}
	switch path {
	case "xhr":
		return methods("XMLHttpRequest", "open setRequestHeader send")
	case "crypto":
		return append(methods("SubtleCrypto", "digest sign verify encrypt decrypt deriveBits deriveKey"), methods("Crypto", "randomUUID")...)
	}
	return []string{strings.TrimPrefix(path, "window.")}
}

// inEveryFrame runs a script wherever the session has a page that answers, and returns its value in the current tab's frames.
func inEveryFrame(ctx context.Context, env *contract.Env, source string) (values []string) {
	for _, tab := range env.Session.Tabs() {
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		page, done, blocked := tab.Use(ctx)
		if blocked == nil {
			tab.Top().Each(page, func(frame *session.Frame) bool {
				if value, err := frame.Evaluate(page, source); err == nil && tab == env.Tab {
					values = append(values, string(value.JSON))
				}
				return true
			})
		}
		done()
		cancel()
	}
	return values
}

// Add hooks a path in the present pages and in later ones. It reports whether the current page has such a function.
func (h *Hooks) Add(ctx context.Context, env *contract.Env, path string) (hook Hook, found bool, err error) {
	h.lastID++
	hook = Hook{ID: h.lastID, Path: path}
	hook.source = fmt.Sprintf("%s(%s, %s)", expression(hookScript),
		output.Marshal(params{"id": hook.ID, "paths": pathsOf(path), "mark": logs.HookMark}), expression(spellScript))
	if err := env.Configure(ctx, drivers.RemovingScripts, func(setup *drivers.Setup) {
		setup.InitScripts = slices.Concat(setup.InitScripts, []string{hook.source})
	}); err != nil {
		return hook, false, err
	}
	h.List = append(h.List, hook)
	return hook, slices.ContainsFunc(inEveryFrame(ctx, env, hook.source), func(count string) bool { return count != "0" }), nil
}

// Remove takes a hook out of every page.
func (h *Hooks) Remove(ctx context.Context, env *contract.Env, hook Hook) error {
	h.List = slices.DeleteFunc(h.List, func(other Hook) bool { return other == hook })
	inEveryFrame(ctx, env, fmt.Sprintf("globalThis[Symbol.for(%q)]?.()", fmt.Sprint(logs.HookMark, hook.ID)))
	return env.Session.Configure(ctx, func(setup *drivers.Setup) {
		setup.InitScripts = slices.DeleteFunc(slices.Clone(setup.InitScripts), func(source string) bool { return source == hook.source })
	})
}

// HookCall is one call. Its arguments and its outcome are JSON, cut short; with no outcome it is still under way.
type HookCall struct {
	Path    string  `json:"path"`
	Args    string  `json:"args"`
	Result  string  `json:"result,omitzero"`
	Threw   string  `json:"threw,omitzero"`
	Callers []Place `json:"callers"`

	Stack string `json:"-"`
}

// HookCalls puts the log's reports together, and counts those that were dropped.
func HookCalls(env *contract.Env, forget bool) (calls []*HookCall, dropped int) {
	reports, lost := env.Session.Logs.HookCalls(forget)
	open := map[float64]*HookCall{}
	for _, text := range reports {
		var report struct {
			Number                           float64
			Path, Args, Stack, Result, Threw string
			Skipped                          int
		}
		if json.Unmarshal([]byte(text), &report) != nil {
			dropped++
		} else if dropped += report.Skipped; report.Path != "" {
			open[report.Number] = &HookCall{Path: strings.Replace(report.Path, ".prototype", "", 1), Args: report.Args, Stack: report.Stack}
			calls = append(calls, open[report.Number])
		} else if call := open[report.Number]; call != nil {
			call.Result, call.Threw = report.Result, report.Threw
		}
	}
	// Each call makes two reports.
	return calls, dropped + (lost+1)/2
}
