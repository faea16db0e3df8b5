package network

import (
	"context"
	"errors"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
)

type allowHost struct {
	contract.Offline
	Host   string `arg:""`
	Always bool   `help:"Also allow it in every other session that opts in, now and later"`
}

func (c *allowHost) Validate() error {
	list, err := allowlist.Parse(c.Host)
	if err == nil && len(list) != 1 {
		err = errors.New("give one host, such as cdn.example.com")
	}
	c.Host = list.String()
	return err
}

func (c *allowHost) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	own, settings := env.Running(), env.Settings
	if own != nil {
		settings = own.Settings
	}
	switch {
	case own == nil && !c.Always:
		return output.Result{}, drivers.Errorf(codes.WrongState, "the session is not running").Try("--session NAME, or --always")
	case own != nil && len(own.Allowlist()) == 0 && !c.Always:
		return output.Result{}, drivers.Errorf(codes.WrongState, "the session has no allowlist, so it blocks no host").Try("--session NAME")
	case !settings.AllowlistAsk:
		return output.Result{}, drivers.Errorf(codes.GuardRefused, "the operator has not let hosts be added to the allowlist").
			Try("ask them to set AGENT_BROWSER_ALLOWLIST_ASK=1 before the session starts")
	}
	if c.Always {
		if err := visit.Grant(env.Settings, c.Host); err != nil {
			return output.Result{}, err
		}
	}
	for _, name := range env.Sessions.Names() {
		s := env.Sessions.Get(name)
		optsIn := s != nil && s.Settings.AllowlistAsk
		if optsIn && (s == own || c.Always) {
			if err := s.Allow(ctx, c.Host); err != nil {
				return output.Result{}, err
			}
			s.Notify("the person has allowed " + c.Host)
		}
	}
	return output.Success(allowedResult{c.Host, c.Always}, "Allowed %s", c.Host), nil
}
