// Package commands declares the browser commands, a family a file.
package commands

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
)

// All returns every command, in the order of help.
var All = sync.OnceValue(func() cli.Table {
	return slices.Concat(
		cli.Group("Navigate", slices.Concat(navigationCommands(), waitCommands())...),
		cli.Group("Look", slices.Concat(snapshotCommands(), readCommands(), extractCommands(), getCommands(), screenshotCommands(), diffCommands())...),
		cli.Group("Act", slices.Concat(pointerCommands(), fieldCommands(), keyboardCommands(), fileCommands(), findCommands(), evalCommands(), clipboardCommands())...),
		cli.Group("Tabs, frames and dialogs", slices.Concat(tabCommands(), dialogCommands(), handoffCommands())...),
		cli.Group("Logins", slices.Concat(stateCommands(), cookieCommands(), storageCommands(), secretCommands(), authCommands())...),
		cli.Group("Scripts and flows", slices.Concat(scriptCommands(), expectCommands(), flowCommands(), reportCommands())...),
		cli.Group("Emulation and network", slices.Concat(emulationCommands(), networkCommands(), harCommands())...),
		cli.Group("Debugging", slices.Concat(consoleCommands(), traceCommands(), videoCommands(), cdpCommands())...),
		cli.Group("Sessions and guards", slices.Concat(sessionCommands(), guardCommands(), helpCommands())...),
		absentCommands(),
	)
})

// Shorter names for what nearly every declaration and result uses.
type (
	fields = output.Fields
	words  = []string
)

func effects(list ...cli.Effect) []cli.Effect { return list }

// effectIf is for an effect that only some arguments add.
func effectIf(applies bool, effect cli.Effect) []cli.Effect {
	if applies {
		return effects(effect)
	}
	return nil
}

// withOrigin adds the page's address to a result's data, as the peer does for what it reads.
func withOrigin(env *command.Env, data fields) fields {
	data["origin"] = env.Tab.URL()
	return data
}

// listing quotes lines from the page, or says in our words that there are none.
func listing(data fields, lines []string, none string) output.Result {
	if len(lines) == 0 {
		return output.Say(data, "(%s)", none)
	}
	return output.Quote(data, strings.Join(lines, "\n"))
}

// ownListing is listing for lines that no page wrote.
func ownListing(data fields, lines []string, none string) output.Result {
	return output.Say(data, "%s", cmp.Or(strings.Join(lines, "\n"), "("+none+")"))
}

func saved(path string) output.Result { return output.Say(fields{"path": path}, "✓ Saved %s", path) }

// exactlyOne reports whether one of the choices was made, and no other.
func exactlyOne(choices ...bool) bool {
	return len(slices.DeleteFunc(choices, func(chosen bool) bool { return !chosen })) == 1
}
