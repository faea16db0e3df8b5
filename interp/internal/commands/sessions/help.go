package sessions

import (
	"context"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/scripting"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func helpCommands() cli.Table {
	return cli.Table{
		{Name: "help", Command: &help{}, Summary: "List the commands, or explain one, or the global flags",
			Examples: []string{"help", "help snapshot", "help flags"}},
		{Name: "version", Command: &version{}, Summary: "Print the version", Examples: []string{"--version"}},
	}
}

type help struct {
	contract.Offline
	contract.KeepsToSites
	Command []string `arg:"" optional:""`
}

func (c *help) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	words := strings.Fields(strings.Join(c.Command, " "))
	text, err := env.Runner.Commands().Help(words)
	if len(words) > 0 && words[0] == "js" {
		text, err = scripting.Help(env.Runner.Commands(), strings.Join(words[1:], ""))
	}
	if err != nil {
		return output.Result{}, contract.AsFailure(err)
	}
	return output.Say(helpField{text}, "%s", text), nil
}

type version struct {
	contract.Offline
	contract.KeepsToSites
}

func (version) Run(context.Context, *contract.Env) (output.Result, error) {
	return output.Say(versionField{host.Version}, "agent-browser %s", host.Version), nil
}
