package contract

import (
	"context"

	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// Deputy runs one command for a person after its call has ended, under that call's guards. It prints nothing.
type Deputy func(ctx context.Context, words ...string) (output.Result, error)

// Dashboard is the page on which a person watches.
type Dashboard interface {
	// Start returns its link. It changes nothing if the dashboard is running as asked.
	Start(*Env, DashboardOptions) (link string, err error)
	// Stop reports whether it was running.
	Stop(context.Context, *Env) bool
	// Token is the secret in its link, or "" if it is not running.
	Token() string
	// Serves reports whether an address is the dashboard's.
	Serves(address string) bool
	// NoteDecision shows among a session's steps what a task has decided.
	NoteDecision(env *Env, decision Decision)
}

// DashboardOptions say where the dashboard listens.
type DashboardOptions struct {
	// Port, unless nil, is the only one that will do; 0 is any.
	Port *uint16
	// Origins are those of the proxies in front of it.
	Origins []string
	// Temporary lets it end with the last session. Otherwise it runs until it is stopped.
	Temporary bool
}

// Decision is a question that a task has settled, with the likeliest option first.
type Decision struct {
	Text    string   `json:"text"`
	By      string   `json:"by"`
	Options []Option `json:"options"`
}

// Option is one answer to it.
type Option struct {
	Label       string  `json:"label"`
	Probability float64 `json:"probability"`
}

// Guarded reports whether the step must be kept from the dashboard, with which it could approve its own steps or use other sessions.
func (e *Env) Guarded() bool {
	if e.Settings.Confined() || e.Settings.GuardCredentials || e.Host.OneSession {
		return true
	}
	s := e.Running()
	return s != nil && (s.Settings.Confined() || s.Settings.GuardCredentials || s.GuardsWrites())
}
