// Package engine is the one way in which a step runs: it plans a call, asks the policy, starts the session, runs
// the command, and tells its observers. It knows commands only by their traits.
package engine

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
)

// Engine holds what outlives a call. It is safe for concurrent use.
type Engine struct {
	// Drivers are those that sessions may use. The first is the default.
	Drivers   []drivers.Driver
	Sessions  session.Manager
	Inbox     inbox.Inbox
	Dashboard contract.Dashboard

	redactors secret.Redactors
	approvals approvals
}

// Call is interp.Call, with its defaults filled in.
type Call struct {
	Args           []string
	Command        string
	Dir            string
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Program is what a call can run, and who is told of it.
type Program struct {
	Commands  cli.Table
	Observers Observers
	// Look is the command with which a brief call ends.
	Look string
}

// Run runs a call, prints its steps, and returns the failure that decides its status.
func (e *Engine) Run(ctx context.Context, call Call, program Program) *drivers.Error {
	r := &runner{Engine: e, call: call, host: host.From(ctx), observers: program.Observers,
		look: program.Look, held: map[string]func(){}, acted: map[string]bool{}, entered: new(enteredSessions)}
	r.table = slices.Concat(program.Commands, r.host.Commands)
	defer r.release()
	return r.runCall(ctx)
}

// Secrets returns what hides the user's stored secrets.
func (e *Engine) Secrets(settings *config.Settings) *secret.Redactor {
	return e.redactors.For(secret.StoreOf(settings))
}

// Idle reports whether no session is open and no step awaits confirmation.
func (e *Engine) Idle() bool { return !e.Sessions.Busy() && !e.approvals.anyWaiting() }

// Close closes every session.
func (e *Engine) Close() error {
	_, failures := e.Sessions.CloseAll(context.Background())
	return errors.Join(slices.Collect(maps.Values(failures))...)
}
