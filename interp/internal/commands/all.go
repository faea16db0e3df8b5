// Package commands lists the browser commands. Each family has a package below it.
package commands

import (
	"slices"
	"sync"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/auth"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/debug"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/flows"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/interact"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/look"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/navigate"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/network"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/sessions"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/tabs"
	"github.com/agentbrowser/agent-browser/interp/internal/commands/tasks"
)

// All returns every command, in the order of help.
var All = sync.OnceValue(func() cli.Table {
	return slices.Concat(
		navigate.Commands(),
		look.Commands(),
		interact.Commands(),
		tabs.Commands(),
		auth.Commands(),
		flows.Commands(),
		tasks.Commands(),
		network.Commands(),
		debug.Commands(),
		sessions.Commands(),
		absentCommands(),
	)
})
