package engine

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// personTimeout is how long a step waits for a person to hand its session back, unless --timeout is given.
const personTimeout = 5 * time.Minute

// Deputy implements contract.Runner.
func (r *runner) Deputy(settings *config.Settings) contract.Deputy {
	kept := r.withoutCaller()
	return func(ctx context.Context, words ...string) (output.Result, error) {
		own := kept.withoutCaller()
		defer own.release()
		step, _, err := own.parseStep(words)
		if err != nil {
			return output.Result{}, contract.AsFailure(err)
		}
		step.Settings, step.Confirmed = settings, true
		outcome := own.execute(ctx, step, limitOf(step, 0))
		if outcome.Failure != nil {
			return outcome.Result, outcome.Failure
		}
		return outcome.Result, nil
	}
}

// awaitPerson holds a step for as long as a person has paused or taken over its session.
func (r *runner) awaitPerson(ctx context.Context, step *contract.Step) (end func(), err error) {
	s, settings := r.Sessions.Get(step.Settings.Session), step.Settings
	if s == nil || !step.Traits().StartsBrowser {
		return func() {}, nil
	}
	timeout := personTimeout
	if settings.Flagged(&settings.Timeout) {
		timeout = settings.Timeout
	}
	ctx, unbind := s.Bind(ctx)
	defer unbind()
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errHeld)
	defer cancel()
	_, waits := step.Command.(contract.Waiter)
	if end, err = s.BeginStep(ctx, waits && !step.Traits().Acts); errors.Is(err, errHeld) {
		err = drivers.Errorf(codes.Paused, "it has not run, as the person has paused or taken over the session").
			Try("ask them to hand it back in the dashboard, then run it again")
	}
	return end, err
}

var errHeld = errors.New("the person still has the session")

// redactor hides stored secrets, what the person has typed in the session, and the dashboard's token from a guarded step.
func (r *runner) redactor(settings *config.Settings) *secret.Redactor {
	var more []string
	if s := r.Sessions.Latest(settings.Session); s != nil {
		more = s.Typed()
	}
	if token := r.Dashboard.Token(); token != "" && (&contract.Env{Settings: settings, Host: r.host, Sessions: &r.Sessions}).Guarded() {
		more = append(more, token)
	}
	return r.Secrets(settings).With(more...)
}

// askAboutBlockedHosts returns what puts a refused host in the inbox, or nil unless the operator has opted in.
func (r *runner) askAboutBlockedHosts(settings *config.Settings) func(*session.Session, string) {
	if !settings.AllowlistAsk {
		return nil
	}
	deputy, box := r.Deputy(settings), &r.Inbox
	return func(s *session.Session, host string) {
		// The name may be the page's invention, or a scheme.
		if list, err := allowlist.Parse(host); err != nil || list.String() != host || strings.ContainsAny(host, "*,") {
			return
		}
		box.Post(inbox.Item{
			ID: s.Name + "/" + host, Session: s.Name, Kind: inbox.BlockedHost, Text: "The allowlist blocked this host", Quote: host,
			Choices: []inbox.Choice{{ID: "session", Label: "Allow for this session"}, {ID: "always", Label: "Always allow"},
				{ID: "never", Label: "Keep blocked"}},
			Moot: func() bool { return s.Closing() || s.Allowlist().AllowsHost(host) },
			Answer: func(ctx context.Context, choice, _ string) (err error) {
				if choice == "never" {
					s.Notify("the person has kept " + host + " blocked")
					return nil
				}
				_, err = deputy(ctx, "network", "allow", "--always="+strconv.FormatBool(choice == "always"), "--", host)
				return err
			},
		})
	}
}
