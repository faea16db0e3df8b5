// Command agent-browser lets an AI agent use a browser from a shell. One binary is client, daemon,
// native-messaging host and MCP server.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agentbrowser/agent-browser/cmd/agent-browser/internal/daemon"
	"github.com/agentbrowser/agent-browser/cmd/agent-browser/internal/local"
	"github.com/agentbrowser/agent-browser/drivers/chrome"
	extensiondriver "github.com/agentbrowser/agent-browser/drivers/extension"
	"github.com/agentbrowser/agent-browser/drivers/playwright"
	"github.com/agentbrowser/agent-browser/extension"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
	"github.com/agentbrowser/agent-browser/interp"
)

func main() {
	args := os.Args[1:]
	var err error
	switch {
	case len(args) == 2 && args[0] == daemon.Argument:
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		err = daemon.Serve(ctx, daemon.Folder{Dir: args[1]}, interp.New(chrome.New(), extensiondriver.New(), playwright.New()), local.Commands())
	case startsNativeHost(args):
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		home := extension.Home{Dir: config.Fallback(os.Environ(), nil).DataDir(), Client: httpclient.FromEnvironment(os.Getenv)}
		err = home.RunHost(ctx, os.Stdin, os.Stdout)
	default:
		os.Exit(local.Main(context.Background(), args))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// startsNativeHost reports whether these are the arguments with which a browser starts its native host.
func startsNativeHost(args []string) bool {
	byChromium := len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://")
	byFirefox := len(args) == 2 && filepath.IsAbs(args[0]) && args[1] == extension.FirefoxID
	return byChromium || byFirefox
}
