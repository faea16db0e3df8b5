// Package interp runs agent-browser commands. The agent-browser program is a thin client of it, and a Go
// program can embed it with no daemon; see the example.
package interp

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/commands"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/engine"
	"github.com/agentbrowser/agent-browser/interp/internal/engine/audit"
	"github.com/agentbrowser/agent-browser/interp/internal/engine/leaks"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/tracing"
	"github.com/agentbrowser/agent-browser/interp/internal/person/dashboard"
	"github.com/agentbrowser/agent-browser/interp/internal/person/report"
	"github.com/agentbrowser/agent-browser/interp/internal/person/watch"
)

// Interpreter runs commands in named sessions. It is safe for concurrent use.
type Interpreter struct {
	engine    engine.Engine
	audit     audit.Log
	dashboard dashboard.Dashboard
	report    report.Reporter
}

// New returns an interpreter that can use these drivers. The first is the default.
func New(available ...drivers.Driver) *Interpreter {
	in := &Interpreter{}
	in.engine.Drivers, in.engine.Dashboard = available, &in.dashboard
	in.dashboard.Board = &watch.Board{Sessions: &in.engine.Sessions, Inbox: &in.engine.Inbox, Secrets: in.engine.Secrets}
	return in
}

// Call is one invocation.
type Call struct {
	// Args are the words of a command line, less the program's name: global flags, and either a command with
	// its arguments or one command string. They are trusted as the operator's.
	Args []string
	// Command is a command string, which may come from a model. Args may then hold only global flags.
	Command string
	// Dir and Env are the caller's working directory and environment. They default to this process's.
	Dir string
	Env []string
	// Each stream may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs a call and returns its exit status: 0 if it happened, 1 if a step failed, 2 if it was not understood.
// Ending ctx stops the running step and leaves the session open.
func (in *Interpreter) Run(ctx context.Context, call Call) int {
	if call.Dir == "" {
		call.Dir, _ = os.Getwd()
	}
	if call.Env == nil {
		call.Env = os.Environ()
	}
	stdout := &files.Stream{Writer: cmp.Or(call.Stdout, io.Discard)}
	call.Stdout, call.Stderr = stdout, cmp.Or(call.Stderr, io.Discard)
	failure := in.engine.Run(ctx, engine.Call(call), engine.Program{Commands: commands.All(), Observers: in.observers(), Look: "look"})
	return stdout.ExitStatus(exitStatus(failure), call.Stderr)
}

func (in *Interpreter) observers() engine.Observers {
	return engine.Observers{
		Refused: []func(*config.Settings){in.audit.RecordRefusal},
		Failed:  []engine.FailureObserver{in.report.KeepFailure},
		Asked: []contract.Observer{
			in.audit.Observe, in.report.ObserveAsked, in.dashboard.Resume, in.dashboard.Observe, leaks.CheckFlags,
		},
		Prepared: []contract.Observer{in.report.Observe, leaks.Observe},
		InPage:   []contract.Observer{in.dashboard.ObserveInPage, tracing.MarkStep, flow.Observe, flow.ObserveInto},
	}
}

// Idle reports whether nothing would be lost by Close: no session is open and no step awaits confirmation.
func (in *Interpreter) Idle() bool {
	return in.engine.Idle()
}

// Close closes every session, and with them the browsers that they launched.
func (in *Interpreter) Close() error {
	in.dashboard.Close()
	return in.engine.Close()
}

func exitStatus(failure *drivers.Error) int {
	switch {
	case failure == nil:
		return 0
	case codes.IsUsage(failure.Code):
		return 2
	}
	return 1
}
