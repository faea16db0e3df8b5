package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers/chrome"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

func setupCommands() cli.Table {
	return cli.Table{{Name: "setup", Command: &setup{}, Summary: "Check the browser, install the skill, and offer the extension and MCP",
		Details:  "It asks only on a terminal, and not with --yes.",
		Examples: []string{"setup", "setup --yes --mcp claude,cursor --with-extension"}}}
}

type setup struct {
	Yes           bool     `short:"y" help:"Ask nothing, and download a browser if there is none"`
	MCP           []string `name:"mcp" placeholder:"CLIENT,…" help:"Register with these: claude, claude-desktop, codex, cursor, devin, gemini, vscode, windsurf"`
	WithExtension bool     `help:"Install the extension too"`
	NoSkill       bool     `help:"Leave the skill out"`
}

func (c *setup) Validate() error {
	for _, name := range c.MCP {
		if _, known := mcpClients(machine.Machine{})[name]; !known {
			return fmt.Errorf("no MCP client is named %s", name)
		}
	}
	return nil
}

// hindersOwnBrowser reports whether macOS would mistake this program, run headless, for the person's browser.
func hindersOwnBrowser(system, program string) bool {
	return system == machine.MacOS && !strings.Contains(program, "for Testing")
}

func (c *setup) Run(ctx context.Context, a *app) (reply, error) {
	agrees := func(question string) bool {
		if c.Yes {
			return false
		}
		answer, _ := a.info.Ask(question+" [y/N] ", false)
		return strings.HasPrefix(strings.ToLower(answer), "y")
	}
	data, lines := map[string]any{}, []string{}
	var failures error
	note := func(part string, outcome reply, err error) {
		if data[part], lines = outcome.data, append(lines, outcome.text); err != nil {
			failure, _ := classify(err)
			lines, failures = append(lines, describe(failure)), errors.New("setup is not complete")
		}
	}
	run := func(part string, step command) {
		outcome, err := step.Run(ctx, a)
		note(part, outcome, err)
	}

	browser, err := chrome.Find(a.driverOptions())
	wantsDownload := func(reason string) bool {
		return a.settings.ExecutablePath == "" && (c.Yes || agrees(reason+" Download Chrome for Testing?"))
	}
	switch {
	case err != nil && wantsDownload("No browser was found."):
		run("browser", &installChrome{})
	case err != nil:
		note("browser", reply{}, err)
	case hindersOwnBrowser(runtime.GOOS, browser) && wantsDownload("A headless copy of your own browser can swallow your links."):
		run("browser", &installChrome{})
	default:
		note("browser", say(pathField{browser}, "✓ Browser: %s", browser), nil)
	}
	if !c.NoSkill {
		run("skill", &installSkill{})
	}
	if c.WithExtension || agrees("Install the extension, so that agents can work in your own browser?") {
		run("extension", &installExtension{})
	}
	clients := mcpClients(machine.This(a.settings.Env))
	named := withSuccessors(c.MCP, clients)
	for _, name := range slices.Sorted(maps.Keys(clients)) {
		client := clients[name]
		mayOffer := len(c.MCP) == 0 && exists(client.path)
		if slices.Contains(named, name) || mayOffer && agrees("Register the MCP server with "+name+"?") {
			if err := client.register(); err != nil {
				note("mcp-"+name, reply{}, fmt.Errorf("%s was left as it is: %w", client.path, err))
			} else {
				note("mcp-"+name, say(pathField{client.path}, "✓ MCP for %s: %s", name, client.path), nil)
			}
		}
	}
	if failures == nil {
		lines = append(lines, "Next: agent-browser 'open example.com && snapshot -i'")
	}
	return reply{data, strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")}, failures
}
