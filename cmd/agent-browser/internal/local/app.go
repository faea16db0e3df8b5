// Package local is the program as a caller meets it: it passes calls to the daemon, and itself runs the
// commands about the installation.
package local

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/term"

	"github.com/agentbrowser/agent-browser/cmd/agent-browser/internal/daemon"
	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/chrome"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/interp"
)

// app is one run of the program.
type app struct {
	settings *config.Settings
	// flags are the global flags as given, for the calls that a command makes in turn.
	flags []string
	info  host.Info
}

// command is the kong-tagged struct of a command about the installation.
type command interface {
	Run(ctx context.Context, a *app) (reply, error)
}

// reply is a command's outcome: data for --json, and text otherwise. With neither, nothing is printed.
type reply struct {
	data any
	text string
}

func say(data any, format string, args ...any) reply {
	return reply{data, fmt.Sprintf(format, args...)}
}

// Commands declares the commands about the installation.
var Commands = sync.OnceValue(func() cli.Table {
	table := cli.Group("Installation", slices.Concat(setupCommands(), installCommands(), doctorCommands(), skillCommands(),
		extensionCommands(), relayCommands(), mcpCommands(), promptCommands())...)
	for i := range table {
		table[i].Outside = true
	}
	return table
})

// stdout remembers a failed write, which then fails the call. An interpreter in this process checks its own output.
var stdout = &files.Stream{Writer: os.Stdout}

// Main runs a command line and returns its exit status.
func Main(ctx context.Context, args []string) int {
	return stdout.ExitStatus(run(ctx, args), os.Stderr)
}

func run(ctx context.Context, args []string) int {
	a := &app{info: host.Info{Ask: ask, StdinIsTerminal: term.IsTerminal(int(os.Stdin.Fd()))}}
	a.info.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(os.Stdout.Fd())) &&
		term.IsTerminal(int(os.Stderr.Fd()))
	call := interp.Call{Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	flags, words, err := config.SplitCommandLine(args, Commands().IsVerb)
	spec, rest := Commands().Find(words)
	asksForHelp := len(words) > 0 && slices.Contains([]string{"help", "--help", "-h", "version", "--version", "-V"}, words[0])
	var chosen command = status{} // nil for a call that the daemon runs
	switch {
	case err != nil || asksForHelp:
		return a.runHere(ctx, call)
	case spec != nil:
		parsed, err := spec.Parse(rest)
		if err != nil || parsed.Help {
			return a.runHere(ctx, call)
		}
		chosen, flags = parsed.Command.(command), append(flags, parsed.Globals...)
	case len(words) > 0:
		flags, chosen = append(flags, daemonFlags(words)...), nil
	}

	dir, _ := os.Getwd()
	if a.settings, err = config.Load(dir, os.Environ(), flags); err != nil {
		diagnosis, isDoctor := chosen.(*doctor)
		if !isDoctor {
			return a.fail(config.Fallback(os.Environ(), args), err)
		}
		a.settings = config.Fallback(os.Environ(), args)
		a.settings.Dir, a.settings.Warnings = dir, []string{err.Error()}
		diagnosis.brokenConfig = true
	}
	if chosen == nil {
		return a.runInDaemon(ctx, call)
	}
	for _, flag := range flags {
		a.flags = append(a.flags, flag.Field.Flag+"="+flag.Value)
	}
	return a.print(chosen.Run(ctx, a))
}

func (a *app) runInDaemon(ctx context.Context, call interp.Call) int {
	// A closed pipe, as after "| head", must not kill the client, as that would cancel the steps that are left.
	// A daemon that this call starts does not inherit that, as Go sets its own handler.
	signal.Ignore(syscall.SIGPIPE)
	call.Stdout = stdout
	exit, err := a.call(ctx, call, a.info)
	if err != nil {
		a.settings.JSON = a.settings.JSON || slices.Contains(call.Args, "--json")
		return a.fail(a.settings, err)
	}
	return exit
}

// daemonFlags finds the flags after a command that decide which daemon serves it.
func daemonFlags(words []string) (flags []config.Flag) {
	for i := 0; i < len(words) && words[i] != "--"; i++ {
		if name, _, _ := strings.Cut(words[i], "="); name == "--namespace" || name == "--config" {
			if flag, used, _ := config.TakeFlag(words[i:], nil); used > 0 {
				flags = append(flags, flag)
			}
		}
	}
	return flags
}

// runHere answers a call that needs no session, such as one for help, without a daemon.
func (a *app) runHere(ctx context.Context, call interp.Call) int {
	info := a.info
	info.Commands = Commands()
	return interp.New().Run(host.With(ctx, info), call)
}

// allCommands returns the interpreter's commands with ours.
func allCommands() (all cli.Table) {
	interp.New().Run(host.With(context.Background(), host.Info{Commands: Commands(), Inspect: func(table cli.Table) { all = table }}),
		interp.Call{})
	return all
}

func (a *app) call(ctx context.Context, call interp.Call, info host.Info) (int, error) {
	call.Dir, call.Env = a.settings.Dir, a.settings.Env
	return daemon.FolderFor(a.settings).Run(ctx, call, info)
}

// capture runs a command line in the daemon, under this run's flags, and returns what it printed.
func (a *app) capture(ctx context.Context, args ...string) (string, error) {
	var printed strings.Builder
	exit, err := a.call(ctx, interp.Call{Args: slices.Concat(a.flags, []string{"--json=false"}, args), Stdout: &printed, Stderr: &printed},
		host.Info{})
	if text := strings.TrimSpace(printed.String()); err == nil && exit != 0 {
		err = errors.New(strings.TrimPrefix(text, "✗ "))
	}
	return strings.TrimSpace(printed.String()), err
}

// driverOptions is what the drivers' helpers need to find things as a session would.
func (a *app) driverOptions() drivers.Options {
	s := a.settings
	return drivers.Options{DataDir: s.DataDir(), Env: s.Env, ExecutablePath: s.ExecutablePath, Browser: s.Browser}
}

func (a *app) print(outcome reply, err error) int {
	if a.settings.JSON && (outcome.data != nil || err != nil) {
		return printJSON(outcome.data, err)
	}
	if outcome.text != "" {
		fmt.Fprintln(stdout, a.colour(outcome.text))
	}
	if err != nil {
		return a.fail(a.settings, err)
	}
	return 0
}

func (a *app) colour(text string) string {
	if !a.info.Colour {
		return text
	}
	return strings.NewReplacer("✓", "\x1b[32m✓\x1b[0m", "✗", "\x1b[31m✗\x1b[0m", "⚠", "\x1b[33m⚠\x1b[0m").Replace(text)
}

func (a *app) fail(settings *config.Settings, err error) int {
	if a.settings == nil {
		failure := &drivers.Error{Code: codes.Usage, Message: err.Error()}
		if _, guarded := errors.AsType[*config.GuardError](err); guarded {
			failure.Code = codes.NotAllowed
		}
		err = failure
	}
	if settings.JSON {
		return printJSON(nil, err)
	}
	failure, exit := classify(err)
	fmt.Fprintln(os.Stderr, a.colour(describe(failure)))
	return exit
}

func describe(failure *drivers.Error) string {
	return strings.TrimSuffix(fmt.Sprintf("✗ %s [%s]\nTry: %s", failure.Message, failure.Code, failure.Hint), "\nTry: ")
}

func classify(err error) (failure *drivers.Error, exit int) {
	failure, classified := errors.AsType[*drivers.Error](err)
	if !classified {
		failure = drivers.Errorf(codes.Failed, "%v", err)
	}
	if codes.IsUsage(failure.Code) {
		return failure, 2
	}
	return failure, 1
}

func printJSON(data any, err error) (exit int) {
	printed := envelope{Success: err == nil, Data: data}
	if err != nil {
		var failure *drivers.Error
		failure, exit = classify(err)
		printed.Error, printed.Code = new(strings.TrimSuffix(failure.Message+". Try: "+failure.Hint, ". Try: ")), failure.Code
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(printed)
	return exit
}

// ask takes an answer only from a terminal, never from a pipe that a program could feed.
func ask(question string, hidden bool) (string, error) {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return "", host.ErrNoTerminal
	}
	fmt.Fprint(os.Stderr, question)
	if hidden {
		defer fmt.Fprintln(os.Stderr)
		answer, err := term.ReadPassword(int(os.Stdin.Fd()))
		return string(answer), err
	}
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.TrimSpace(answer), err
}

// status is what the bare program prints.
type status struct{}

func (status) Run(ctx context.Context, a *app) (reply, error) {
	browser, missing := chrome.Find(a.driverOptions())
	sessions, next := "none", "agent-browser 'open example.com && snapshot -i'"
	if names := a.sessionNames(ctx); len(names) > 0 {
		sessions, next = strings.Join(names, ", "), "agent-browser snapshot -i"
	} else if missing != nil {
		next = "agent-browser setup"
	}
	return say(statusVersionResult{Version: host.Version, Browser: browser, Next: next},
		"agent-browser %s\nBrowser:  %s\nSessions: %s\nNext:     %s\nHelp:     agent-browser help",
		host.Version, cmp.Or(browser, "none found"), sessions, next), nil
}

// sessionNames lists the open sessions, and starts no daemon to do so.
func (a *app) sessionNames(ctx context.Context) []string {
	if !daemon.FolderFor(a.settings).Running() {
		return nil
	}
	var printed bytes.Buffer
	call := interp.Call{Args: slices.Concat(a.flags, []string{"--json", "session", "list"}), Stdout: &printed, Stderr: io.Discard}
	_, _ = a.call(ctx, call, host.Info{})
	var listed struct{ Data struct{ Sessions []string } }
	_ = json.Unmarshal(printed.Bytes(), &listed)
	return listed.Data.Sessions
}
