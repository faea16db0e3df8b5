package flow

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/writes"
	"github.com/agentbrowser/agent-browser/state"
)

// inSiblings returns a function that runs a row in a new session, with the current one's settings, logins and rule on writes.
func (r Replay) inSiblings(ctx context.Context, sites allowlist.List) (func(run, Row) (output.Result, error), error) {
	env := r.Env
	var running *config.Settings
	var saved *state.File
	var rule policy.Ruling
	var safe writes.Addresses
	if env.Running() != nil {
		if err := contract.WithSession(ctx, env.Runner, env.Settings, "flow run", func(ctx context.Context, s *session.Session) (err error) {
			rule, safe = s.WriteRule()
			if running = s.Settings; s.Can(drivers.PrivateCookies) {
				saved, _, err = logins.Capture(ctx, s, sites)
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	if rule == policy.Confirm {
		return nil, drivers.Errorf(codes.GuardRefused, "a row's session would end before its write could be confirmed").
			Try("leave --parallel out")
	}
	prefix := "flow-" + strings.ToLower(rand.Text()[:6])
	return func(one run, row Row) (output.Result, error) {
		settings := env.Settings.Sibling(fmt.Sprint(prefix, "-", row.Line), running)
		runner, end := env.Runner.Fork()
		defer end()
		defer func() {
			if s := env.Sessions.Get(settings.Session); s != nil {
				_ = env.Sessions.Close(ctx, s)
			}
		}()
		if err := contract.WithSession(ctx, runner, settings, "flow run", func(ctx context.Context, s *session.Session) (err error) {
			if err = s.GuardWrites(ctx, rule, safe); err == nil && saved != nil {
				_, err = logins.Load(ctx, s, saved)
			}
			return err
		}); err != nil {
			return output.Result{}, err
		}
		one.runner, one.settings = runner, settings
		return one.do(ctx)
	}, nil
}
