package contract

import (
	"context"
	"io"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/finder"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/view"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

// Env is what a running step has to work with. Session and Tab are nil unless its command has the trait StartsBrowser.
// What only some commands need is a function in a package of the folder page, such as visit.Load.
type Env struct {
	Settings  *config.Settings
	Host      host.Info
	Scope     Scope
	Stdin     io.Reader
	Runner    Runner
	Redactor  *secret.Redactor
	Sessions  *session.Manager
	Inbox     *inbox.Inbox
	Dashboard Dashboard
	Session   *session.Session
	Tab       *session.Tab
	// Replaced is the address of the crashed or stuck tab whose place this step's tab has just taken.
	Replaced string
	// Mark is the state of the tab before an action.
	Mark session.Mark
	// Checks says that the step only reads, and is no part of one that acts.
	Checks bool
	// InScript says that the result goes to a script of the js command.
	InScript bool
	// OnWrites is what the step's own policy says of writes. WriteRule adds the session's.
	OnWrites policy.Ruling
	// Typed are the texts that the call has entered so far.
	Typed []string

	// CheckInput, if set, may refuse what the step reads from a file or standard input.
	CheckInput func([]byte) error

	search finder.Search
}

// Running returns the session that the step has entered. For a step that enters none, or has yet to, it is the one that is
// running under its name now, or nil.
func (e *Env) Running() *session.Session {
	if e.Session != nil {
		return e.Session
	}
	return e.Sessions.Get(e.Settings.Session)
}

// Actor acts in the step's tab.
func (e *Env) Actor() *act.Actor {
	return &act.Actor{Tab: e.Tab, Timeout: e.Settings.ElementTimeout(), Strict: e.Scope.InFlow(), Finder: e.Finder()}
}

// Finder finds elements in the step's tab by plain words.
func (e *Env) Finder() finder.Finder {
	return finder.Finder{Tab: e.Tab, Settings: e.Settings, Redactor: e.Redactor, WordsOnly: e.Scope.InFlow() || e.Checks, Search: &e.search}
}

// Viewer shows the step's tab.
func (e *Env) Viewer() view.Viewer {
	return view.Viewer{Tab: e.Tab, Settings: e.Settings, Redactor: e.Redactor, Typed: e.Typed}
}

// Files reads and writes the files that the step names.
func (e *Env) Files() workspace.Workspace {
	return workspace.Workspace{Settings: e.Settings, Redactor: e.Redactor, Stdin: e.Stdin, SocketDir: e.Host.SocketDir,
		CheckPath: e.Scope.checkFile, CheckInput: e.CheckInput}
}

// Retry repeats an attempt for as long as an element has to become actionable.
func (e *Env) Retry(ctx context.Context, attempt func() error) error {
	return act.Retry(ctx, e.Settings.ElementTimeout(), attempt)
}

// Need fails, naming a driver that can, unless the session's driver has the ability.
func (e *Env) Need(ability drivers.Ability) error {
	if e.Session.Can(ability) {
		return nil
	}
	return e.Runner.Unsupported(e.Session.Driver, ability)
}

// BrowserAs returns the session's browser as the interface that an ability comes with, or fails as Need does.
func BrowserAs[T any](e *Env, ability drivers.Ability) (T, error) {
	return as[T](e, e.Session.Browser(), ability)
}

// DevTools is BrowserAs for the current page and an ability that rests on CDP.
func (e *Env) DevTools(ability drivers.Ability) (drivers.DevToolsPage, error) {
	return as[drivers.DevToolsPage](e, e.Tab.Page, ability)
}

func as[T any](e *Env, part any, ability drivers.Ability) (T, error) {
	able, implements := part.(T)
	if !implements {
		return able, e.Runner.Unsupported(e.Session.Driver, ability)
	}
	return able, e.Need(ability)
}

// Configure changes every tab's setup, if the driver has the ability that this needs.
func (e *Env) Configure(ctx context.Context, needs drivers.Ability, change func(*drivers.Setup)) error {
	if err := e.Need(needs); err != nil {
		return err
	}
	return e.Session.Configure(ctx, change)
}
