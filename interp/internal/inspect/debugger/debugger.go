package debugger

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/sourcemap"
)

// params are those of a protocol call.
type params = map[string]any

// Debugger is that of one tab. It sees the tab's own process, so not its cross-site frames or its workers.
type Debugger struct {
	tab  *session.Tab
	page drivers.DevToolsPage

	mu      sync.Mutex
	enabled bool
	scripts map[string]script
	// mapped is the code with a source map that has been read since it was switched on, by its hash.
	mapped      map[string]*Code
	breakpoints []*Breakpoint
	lastID      int
	// pause is nil while the page runs.
	pause *pause
}

type script struct {
	ScriptID, URL, Hash, SourceMapURL string
	StartLine, StartColumn, Length    int
	ExecutionContextAuxData           struct{ IsDefault bool }
}

// debuggers are those of a session's tabs.
type debuggers struct {
	mu    sync.Mutex
	byTab map[*session.Tab]*Debugger
}

// CloseWith implements session.Closer. A tab of the person's own outlives the session, and must go on.
func (all *debuggers) CloseWith(ctx context.Context, _ *session.Session) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, d := range all.byTab {
		_, _ = d.Clear(ctx, 0)
	}
	return nil
}

func existing(env *contract.Env) *Debugger {
	all := session.Extra[debuggers](env.Session)
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byTab[env.Tab]
}

// Of returns the current tab's debugger, switched on. done switches it off again, unless it has breakpoints.
func Of(ctx context.Context, env *contract.Env) (d *Debugger, done func(), err error) {
	page, err := env.DevTools(drivers.Debugging)
	if err != nil {
		return nil, nil, err
	}
	if d = existing(env); d == nil {
		d = &Debugger{tab: env.Tab, page: page}
		all := session.Extra[debuggers](env.Session)
		all.mu.Lock()
		maps.DeleteFunc(all.byTab, func(tab *session.Tab, _ *Debugger) bool { return tab.Closed() })
		if all.byTab == nil {
			all.byTab = map[*session.Tab]*Debugger{}
		}
		all.byTab[env.Tab] = d
		all.mu.Unlock()
	}
	done = func() {
		if len(d.Breakpoints()) == 0 && d.paused() == nil {
			_ = d.disable(ctx)
		}
	}
	return d, done, d.enable(ctx)
}

// Call makes a protocol call, and reads its result.
func Call(ctx context.Context, page drivers.DevToolsPage, method string, given map[string]any, result any) error {
	if given == nil {
		given = params{}
	}
	reply, err := page.CDP(ctx, method, output.Marshal(given))
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(reply, result)
}

func (d *Debugger) call(ctx context.Context, method string, given params, result any) error {
	return Call(ctx, d.page, method, given, result)
}

// enable switches the debugger on. By the time that it returns, the browser has reported every script.
func (d *Debugger) enable(ctx context.Context) error {
	d.mu.Lock()
	wasEnabled := d.enabled
	if d.enabled = true; !wasEnabled {
		d.scripts, d.mapped = map[string]script{}, map[string]*Code{}
	}
	d.mu.Unlock()
	if wasEnabled {
		return nil
	}
	d.page.Listen("Debugger", d.onEvent)
	d.page.Listen("Runtime", d.onEvent)
	err := d.call(ctx, "Debugger.enable", params{"maxScriptsCacheSize": 10 << 20}, nil)
	if err == nil {
		// Our own scripts have no address, and must be neither stepped into nor stopped in.
		err = d.call(ctx, "Debugger.setBlackboxPatterns", params{"patterns": []string{}, "skipAnonymous": true}, nil)
	}
	if err != nil {
		_ = d.disable(ctx)
	}
	return err
}

func (d *Debugger) disable(ctx context.Context) error {
	d.mu.Lock()
	wasEnabled := d.enabled
	d.enabled, d.pause = false, nil
	d.mu.Unlock()
	if !wasEnabled {
		return nil
	}
	defer d.tab.SetHalted(false)
	defer d.page.Listen("Debugger", nil)
	defer d.page.Listen("Runtime", nil)
	return d.call(ctx, "Debugger.disable", nil, nil)
}

const maxScripts = 5000

func (d *Debugger) onEvent(method string, event []byte) {
	switch method {
	case "Debugger.scriptParsed":
		var parsed script
		_ = json.Unmarshal(event, &parsed)
		d.mu.Lock()
		defer d.mu.Unlock()
		if parsed.URL != "" && parsed.ExecutionContextAuxData.IsDefault && len(d.scripts) < maxScripts {
			d.scripts[parsed.ScriptID] = parsed
		}
	case "Runtime.executionContextsCleared":
		d.mu.Lock()
		defer d.mu.Unlock()
		clear(d.scripts)
	case "Debugger.paused":
		var stopped pause
		_ = json.Unmarshal(event, &stopped)
		go d.handlePause(&stopped)
	case "Debugger.resumed":
		d.setPause(nil)
	}
}

func (d *Debugger) setPause(stopped *pause) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.enabled {
		return
	}
	d.pause = stopped
	d.tab.SetHalted(stopped != nil)
}

func (d *Debugger) paused() *pause {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.pause
}

func (d *Debugger) scriptOf(id string) (found script, known bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	found, known = d.scripts[id]
	return found, known
}

func (d *Debugger) code(ctx context.Context, env *contract.Env, s script) *Code {
	found := cached(env, s.URL, s.Hash, func() *Code {
		var read struct{ ScriptSource string }
		_ = d.call(ctx, "Debugger.getScriptSource", params{"scriptId": s.ScriptID}, &read)
		code := &Code{Source: read.ScriptSource, start: sourcemap.Position{Line: s.StartLine, Column: s.StartColumn}}
		code.loadMap(ctx, env, s.URL, s.SourceMapURL)
		return code
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	if found.Map != nil {
		d.mapped[s.Hash] = found
	}
	return found
}

// Codes yields the page's scripts in the order in which they were loaded.
func (d *Debugger) Codes(ctx context.Context, env *contract.Env) iter.Seq[*Code] {
	d.mu.Lock()
	scripts := slices.SortedFunc(maps.Values(d.scripts), func(a, b script) int {
		return cmp.Or(len(a.ScriptID)-len(b.ScriptID), strings.Compare(a.ScriptID, b.ScriptID))
	})
	d.mu.Unlock()
	return func(yield func(*Code) bool) {
		seen := map[string]bool{}
		for _, s := range scripts {
			if key := s.URL + s.Hash; !seen[key] && ctx.Err() == nil {
				if seen[key] = true; !yield(d.code(ctx, env, s)) {
					return
				}
			}
		}
	}
}
