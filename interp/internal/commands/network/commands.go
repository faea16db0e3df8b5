// Package network declares the commands that emulate a device, and watch or change requests.
package network

import (
	"slices"

	"github.com/agentbrowser/agent-browser/internal/cli"
)

// Commands returns the family, in the order of help.
func Commands() cli.Table {
	return cli.Group("Emulation and network",
		slices.Concat(emulationCommands(), environmentCommands(), networkCommands(), inspectCommands(), fetchCommands(), harCommands())...)
}
