// Package scripting runs JavaScript whose calls are steps, so that every guard holds for them. See docs/js.md.
package scripting

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/jsvm"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// DefaultTimeLimit ends a script that makes calls for ever.
const DefaultTimeLimit = 2 * time.Minute

// Script is JavaScript that is about to run.
type Script struct {
	Source    string
	Params    map[string]any
	Runner    contract.Runner
	Settings  *config.Settings
	TimeLimit time.Duration
	// HasFlow reports whether a flow has exactly this name.
	HasFlow func(name string) bool
	// BeforeStep, if set, is called before each step, and can refuse it.
	BeforeStep func(*contract.Step) error
}

// Result is the JSON of a script. Result is null if its last value was undefined.
type Result struct {
	Result json.RawMessage `json:"result"`
	Logs   []string        `json:"logs,omitempty"`
}

// RunAlone runs a script with variables of its own.
func (s Script) RunAlone(ctx context.Context) (output.Result, error) {
	machine, err := jsvm.Start()
	if err != nil {
		return output.Result{}, err
	}
	defer machine.Close()
	return s.runOn(ctx, machine, "")
}

// Workspace keeps a session's variables.
type Workspace struct {
	// running is held by the one script that may run.
	running sync.Mutex
	mu      sync.Mutex
	machine *jsvm.Machine
}

// Reset forgets every variable.
func (w *Workspace) Reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.machine != nil {
		w.machine.Close()
		w.machine = nil
	}
}

// CloseWith implements session.Closer.
func (w *Workspace) CloseWith(context.Context, *session.Session) error {
	w.Reset()
	return nil
}

// start returns the engine. ctx ends with the session, so none is started once that has closed.
func (w *Workspace) start(ctx context.Context) (machine *jsvm.Machine, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if w.machine == nil || w.machine.Ended() {
		w.machine, err = jsvm.Start()
	}
	return w.machine, err
}

// Run runs a script among the variables of the earlier ones or, with fresh, without them.
func (w *Workspace) Run(ctx context.Context, script Script, fresh bool) (output.Result, error) {
	if !w.running.TryLock() {
		return output.Result{}, drivers.Errorf(codes.WrongState, "js cannot run inside js").Try("a function")
	}
	defer w.running.Unlock()
	if fresh {
		w.Reset()
	}
	if script.Source == "" {
		return output.Done(Result{}), nil
	}
	machine, err := w.start(ctx)
	if err != nil {
		return output.Result{}, err
	}
	return script.runOn(ctx, machine, "; its variables are lost, and the tabs are as they were")
}

// runOn runs the script on an engine. loss is added to the error's message if the engine's process has ended.
func (s Script) runOn(ctx context.Context, machine *jsvm.Machine, loss string) (output.Result, error) {
	limit := cmp.Or(s.TimeLimit, DefaultTimeLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, drivers.Errorf(codes.Timeout, "the script was stopped at its limit of %v", limit).
		Try("--time-limit SECONDS, or less work a call; what it had done stays done"))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	calls := &caller{Script: s}
	outcome, err := machine.Run(ctx, jsvm.Job{Source: s.Source, Params: s.Params}, func(call jsvm.Call) jsvm.Reply {
		reply := calls.answer(ctx, call)
		if reply.Failure != nil && codes.Code(reply.Failure.Code) == codes.SessionClosed {
			stop(session.ClosedMeanwhile())
		}
		return reply
	})
	if !machine.Ended() {
		loss = ""
	}
	switch {
	case errors.Is(err, jsvm.ErrTooLong):
		err = drivers.Errorf(codes.Timeout, "the script was stopped, as it computed for %v without a call%s", jsvm.ComputeLimit, loss).
			Try("look for a loop that never ends")
	case errors.Is(err, jsvm.ErrMemory):
		err = drivers.Errorf(codes.TooLarge, "the script was stopped at its limit of %d MB of memory%s", jsvm.MemoryLimit>>20, loss).
			Try("look for something that grows without end")
	case err == nil:
		err = calls.thrown(outcome)
	}
	return calls.result(outcome), err
}

func (c *caller) result(outcome jsvm.Outcome) output.Result {
	result := output.Done(Result{Result: outcome.Value, Logs: outcome.Logs})
	lines := slices.Clone(outcome.Logs)
	if text := ""; bytes.HasPrefix(outcome.Value, []byte(`"`)) && json.Unmarshal(outcome.Value, &text) == nil && text != "" {
		lines = append(lines, text)
	} else if len(outcome.Value) > 0 {
		lines = append(lines, output.ReadableJSON(outcome.Value))
	}
	if len(lines) > 0 {
		result = result.Quote(strings.Join(lines, "\n"))
	}
	result.Parts, result.Origin = append(result.Parts, slices.Concat(c.warnings...)...), c.origin
	return result
}

// thrown returns what the script did not catch. A step's failure keeps its code.
func (c *caller) thrown(outcome jsvm.Outcome) error {
	failure := *drivers.Errorf(codes.ScriptError, "the script failed").Quoting(outcome.Thrown).Try("help js")
	switch {
	case outcome.FailureID > 0 && outcome.FailureID <= len(c.failures):
		failure = *c.failures[outcome.FailureID-1]
		// Exit 2 would say that nothing has run.
		if codes.IsUsage(failure.Code) {
			failure.Code = codes.ScriptError
		}
	case outcome.Thrown == "":
		return nil
	case strings.HasPrefix(outcome.Thrown, "Error: "):
		failure.Hint = "what its message says, as the script threw this itself"
	case regexp.MustCompile(`^ReferenceError: (document|window|location|localStorage|fetch) `).MatchString(outcome.Thrown):
		failure.Hint = "js runs outside the page: use page.eval(() => …) or page.fetch(url)"
	}
	if outcome.Line > 0 {
		failure.Message = fmt.Sprintf("line %d: %s", outcome.Line, failure.Message)
	}
	return &failure
}
