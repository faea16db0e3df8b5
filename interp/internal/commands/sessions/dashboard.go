package sessions

import (
	"context"
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/state"
)

func dashboardCommands() cli.Table {
	return cli.Table{
		{Name: "dashboard start", Aliases: []string{"dashboard"}, Command: &startDashboard{}, Outside: true,
			Summary:  "Print the link of a page on which a person can watch sessions, take over and approve",
			Details:  "The link is as good as a login. The page is served on 127.0.0.1 until dashboard stop.",
			Examples: []string{"dashboard start --port 0"}},
		{Name: "dashboard stop", Command: &stopDashboard{}, Outside: true, Summary: "Stop serving it, and end its link",
			Examples: []string{"dashboard stop"}},
	}
}

type startDashboard struct {
	contract.Offline
	contract.GivesLink
	Port           *uint16  `placeholder:"N" help:"The port; 0 picks a free one (default 4848, if it is free)"`
	AllowedOrigins []string `placeholder:"ORIGINS" help:"The addresses of proxies in front of it, such as https://watch.example.com"`
}

func (c *startDashboard) Validate() error {
	for i, given := range c.AllowedOrigins {
		if c.AllowedOrigins[i] = state.OriginOf(strings.TrimSpace(given)); c.AllowedOrigins[i] == "" || strings.Contains(given, "*") {
			return fmt.Errorf("%q is not an origin; write it as https://HOST or https://HOST:PORT", shorten.To(given, 100))
		}
	}
	return nil
}

func (c *startDashboard) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	link, err := env.Dashboard.Start(env, contract.DashboardOptions{Port: c.Port, Origins: c.AllowedOrigins})
	if err != nil {
		return output.Result{}, err
	}
	result := output.Say(linkField{link}, "%s", link)
	for _, origin := range c.AllowedOrigins {
		result = result.Say("%s/?token=%s", origin, env.Dashboard.Token())
	}
	return result, nil
}

type stopDashboard struct{ contract.Offline }

func (stopDashboard) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if !env.Dashboard.Stop(ctx, env) {
		return output.Say(stoppedField{false}, "The dashboard was not running"), nil
	}
	return output.Success(stoppedField{true}, "Stopped"), nil
}
