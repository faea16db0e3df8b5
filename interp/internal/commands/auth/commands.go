// Package auth declares the commands that keep logins: saved states, cookies, storage and secrets.
package auth

import (
	"slices"

	"github.com/agentbrowser/agent-browser/internal/cli"
)

// Commands returns the family, in the order of help.
func Commands() cli.Table {
	return cli.Group("Logins", slices.Concat(stateCommands(), cookieCommands(), storageCommands(), secretCommands(), authCommands())...)
}
