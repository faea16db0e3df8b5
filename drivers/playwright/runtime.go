package playwright

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/chromium"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// coreVersion is the playwright-core that our playwright-go speaks to.
const coreVersion = "1.64.1"

func installDir(options drivers.Options) string { return filepath.Join(options.DataDir, "playwright") }

// Locate returns the Node and the Playwright script that the driver would run.
func Locate(options drivers.Options) (node, script string, err error) {
	node = chromium.FirstProgram(options, cmp.Or(options.Getenv("PLAYWRIGHT_NODEJS_PATH"), "node"))
	script = cmp.Or(options.Getenv("PLAYWRIGHT_CLI_PATH"), filepath.Join(installDir(options), "node_modules", "playwright-core", "cli.js"))
	if _, missing := os.Stat(script); missing != nil || node == "" {
		return "", "", drivers.Errorf(codes.LaunchFailed, "Playwright is not installed, or Node is not on the PATH").
			Try("agent-browser install playwright")
	}
	return node, script, nil
}

// Install fetches playwright-core with npm, which reports to progress.
func Install(ctx context.Context, options drivers.Options, progress io.Writer) error {
	npm := chromium.FirstProgram(options, "npm")
	if npm == "" {
		return drivers.Errorf(codes.LaunchFailed, "the Playwright driver needs Node and npm").
			Try("install Node 20 or later; the other drivers do without")
	}
	if err := os.MkdirAll(installDir(options), 0o700); err != nil {
		return err
	}
	fmt.Fprintf(progress, "Installing playwright-core %s with npm\n", coreVersion)
	cmd := exec.CommandContext(ctx, npm, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix",
		installDir(options), "playwright-core@"+coreVersion)
	cmd.Env, cmd.Stdout, cmd.Stderr = options.Env, progress, progress
	if err := cmd.Run(); err != nil {
		return drivers.Errorf(codes.LaunchFailed, "npm failed: %v", err).Try("check that npm can reach its registry")
	}
	return nil
}

func start(options drivers.Options) (*pw.Playwright, error) {
	node, script, err := Locate(options)
	if err != nil {
		return nil, err
	}
	// playwright-go, and the Node that it starts, take these from the process's environment alone.
	variables := map[string]string{"PLAYWRIGHT_NODEJS_PATH": node, "PLAYWRIGHT_CLI_PATH": script}
	for _, name := range []string{"PLAYWRIGHT_BROWSERS_PATH", "XDG_CACHE_HOME", "NODE_EXTRA_CA_CERTS", "PATH"} {
		variables[name] = options.Getenv(name)
	}
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	running, err := pw.Run(&pw.RunOptions{DriverDirectory: installDir(options), Stdout: io.Discard,
		Stderr: io.Discard, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, drivers.Errorf(codes.LaunchFailed, "Playwright did not start: %s", firstLine(err)).
			Try("agent-browser install playwright; it must be version %s", coreVersion)
	}
	return running, nil
}

// firstLine leaves out Playwright's call log, which is long and can hold addresses with credentials.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// await runs a Playwright call, which takes no context, and returns early if ctx ends.
func await[T any](ctx context.Context, call func() (T, error)) (value T, err error) {
	type answer struct {
		value T
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		value, err := call()
		answered <- answer{value, err}
	}()
	select {
	case got := <-answered:
		return got.value, classify(got.err)
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}

func do(ctx context.Context, call func() error) error {
	_, err := await(ctx, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

func classify(err error) error {
	if err == nil || drivers.CodeOf(err) != "" {
		return err
	}
	text := firstLine(err)
	switch {
	case errors.Is(err, pw.ErrTargetClosed), strings.Contains(text, "has been closed"), strings.Contains(text, "DiscardedBrowsingContext"):
		return drivers.Errorf(codes.TabGone, "the tab was closed").Try("tab to list the others")
	case regexp.MustCompile("context was destroyed|was detached|no such frame|Cannot find context|Actor .* destroyed").MatchString(text):
		return drivers.Errorf(codes.DocumentGone, "the page navigated away meanwhile").Try("snapshot -i to see the new page")
	}
	return drivers.Errorf(codes.BrowserRefused, "the browser refused").Quoting(text).Try("check the arguments, or reload")
}
