package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/testrig"
)

var (
	refPlaceholder = regexp.MustCompile(`@\{(.+?)\}`)
	printedRef     = regexp.MustCompile(`\bref=(\w+)\]`)
)

// browser is the binary under test, in a scratch home.
type browser struct {
	*testrig.User
	ctx context.Context
	// variables are added to each call of the job under way, and approvals counts those that it has needed.
	variables []string
	approvals int
	// wasRefused says that it has met a read-only session's refusal.
	wasRefused bool
}

// newBrowser stores the applications' password as the secret "apps".
func newBrowser(ctx context.Context, binary, password string) (*browser, error) {
	program, _ := filepath.Abs(binary)
	user, err := testrig.NewUser(program)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"AGENT_BROWSER_DRIVER", "PLAYWRIGHT_CLI_PATH"} {
		if value := os.Getenv(name); value != "" {
			user.Env = append(user.Env, name+"="+value)
		}
	}
	if *firefox {
		user.Env = append(user.Env, "AGENT_BROWSER_DRIVER=extension")
	}
	if err := storeSecret(user, password); err != nil {
		user.Close()
		return nil, err
	}
	// An interrupt does not wait for the step under way.
	context.AfterFunc(ctx, func() { testrig.KillAll(user.Home) })
	return &browser{User: user, ctx: ctx}, nil
}

func storeSecret(user *testrig.User, password string) error {
	store := user.Command("secret", "set", "apps", "--origin", "http://127.0.0.1")
	store.Stdin = strings.NewReader(password)
	if printed, err := store.CombinedOutput(); err != nil {
		return fmt.Errorf("storing the password: %w\n%s", err, printed)
	}
	return nil
}

// run returns all that a command string printed.
func (b *browser) run(command string) (string, error) {
	if *guard == "write" {
		return b.runApproving(command)
	}
	return b.call(command)
}

func (b *browser) call(arguments ...string) (string, error) {
	if err := b.ctx.Err(); err != nil {
		return "", err
	}
	call := b.Command(append([]string{"--bare"}, arguments...)...)
	call.Env = append(call.Env, b.variables...)
	printed, err := call.CombinedOutput()
	b.wasRefused = b.wasRefused || strings.Contains(string(printed), "the session is read-only")
	return strings.TrimSpace(string(printed)), err
}

// runTest runs an exported test in the browser that the binary would launch.
func (b *browser) runTest(step step) (string, error) {
	modules, _ := filepath.Abs("tools/js/node_modules")
	const config = `module.exports = {use: {launchOptions: {executablePath: process.env.AGENT_BROWSER_EXECUTABLE_PATH}}};`
	if err := writeFiles(b.Home, map[string]string{"playwright.config.js": config}); err != nil {
		return "", err
	}
	test := exec.CommandContext(b.ctx, "node", filepath.Join(modules, "@playwright/test/cli.js"), "test", step.test)
	test.Dir = b.Home
	test.Env = slices.Concat(b.Env, step.env, []string{"NODE_PATH=" + modules, "STORAGE_STATE=login.json"})
	printed, err := test.CombinedOutput()
	return string(printed), err
}

// follow runs steps until one fails.
func (b *browser) follow(steps []step) error {
	var printed string
	for _, step := range steps {
		command, err := withRefs(step.run, printed)
		approvals := b.approvals
		if step.test != "" {
			command = "playwright test " + step.test
			printed, err = b.runTest(step)
		} else if err == nil {
			printed, err = b.run(command)
		}
		// What confirm prints is not what the step would have.
		if err == nil && b.approvals == approvals {
			err = step.judge(printed)
		}
		if err != nil {
			return fmt.Errorf("%s\n%w, after:\n%s", command, err, tail(printed))
		}
		if *verbose {
			fmt.Printf("$ %s\n%s\n", command, printed)
		}
	}
	return nil
}

func (s step) judge(printed string) error {
	if !strings.Contains(printed, s.prints) {
		return fmt.Errorf("it did not print %q", s.prints)
	}
	if s.omits != "" && strings.Contains(printed, s.omits) {
		return fmt.Errorf("it printed %q", s.omits)
	}
	return nil
}

// withRefs picks refs out of printed lines, as an agent would.
func withRefs(command, printed string) (_ string, err error) {
	command = refPlaceholder.ReplaceAllStringFunc(command, func(placeholder string) string {
		text := refPlaceholder.FindStringSubmatch(placeholder)[1]
		for line := range strings.Lines(printed) {
			if ref := printedRef.FindStringSubmatch(line); ref != nil && strings.Contains(line, text) {
				return "@" + ref[1]
			}
		}
		err = errors.Join(err, fmt.Errorf("no line with a ref has %s", text))
		return placeholder
	})
	return command, err
}
