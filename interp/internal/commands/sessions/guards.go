package sessions

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/engine/audit"
)

func guardCommands() cli.Table {
	return cli.Table{
		{Name: "confirm", Command: &resolve{approve: true}, Outside: true,
			Summary:  "Run a step, or send a held request, that awaits confirmation",
			Examples: []string{"confirm c_x3k9q2m7ab"}},
		{Name: "deny", Command: &resolve{}, Summary: "Drop a step or a held request that awaits confirmation",
			Examples: []string{"deny c_x3k9q2m7ab"}},
		{Name: "audit tail", Command: &auditTail{}, Outside: true, Summary: "Print the end of the log of steps",
			Examples: []string{"audit tail -n 50"}},
	}
}

type resolve struct {
	contract.Unbounded
	contract.Audited
	ID      string `arg:"" name:"id"`
	approve bool
}

func (c *resolve) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if c.approve && env.Settings.ConfirmInteractive {
		return output.Result{}, drivers.Errorf(codes.GuardRefused, "confirmations are taken only from a terminal").
			Try("run the step again, and answer there")
	}
	return env.Runner.Resolve(ctx, c.ID, c.approve)
}

type auditTail struct {
	contract.Offline
	Lines uint16 `short:"n" default:"20" placeholder:"N" help:"How many (default 20)"`
}

func (c *auditTail) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	entries := audit.Tail(env.Settings, int(c.Lines))
	var lines []string
	for _, e := range entries {
		lines = append(lines, fmt.Sprintf("%s %s %s %s %s", e.Time, e.Session, chain.Join(append(strings.Fields(e.Command), e.Targets...)...),
			cmp.Or(string(e.Code), "ok"), cmp.Or(e.Blocked, e.URL)))
	}
	return output.Listing(entriesField{entries}, lines, "no steps yet"), nil
}
