package local

import (
	"github.com/agentbrowser/agent-browser/internal/cli"
)

type doctor struct{ brokenConfig bool }

func setupCommands() cli.Table     { return nil }
func installCommands() cli.Table   { return nil }
func doctorCommands() cli.Table    { return nil }
func skillCommands() cli.Table     { return nil }
func extensionCommands() cli.Table { return nil }
func relayCommands() cli.Table     { return nil }
func mcpCommands() cli.Table       { return nil }
func promptCommands() cli.Table    { return nil }
