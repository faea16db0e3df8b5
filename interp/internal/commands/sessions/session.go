package sessions

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

func sessionCommands() cli.Table {
	return cli.Table{
		{Name: "session", Command: &sessionName{}, Summary: "Print the session's name", Examples: []string{"session"}},
		{Name: "session list", Command: &listSessions{}, Summary: "List the open sessions", Examples: []string{"session list"}},
		{Name: "session info", Command: &sessionInfo{}, Summary: "Show the session's driver, tabs and guards",
			Examples: []string{"session info"}},
		{Name: "session id", Command: &sessionID{}, Summary: "Print a session name that is stable for this checkout",
			Examples: []string{"session id --prefix shop"}},
		{Name: "connect", Command: &connect{}, Outside: true, Summary: "Start the session in a Chrome that is already running",
			Details: "It is short for --cdp PORT|URL open.", Examples: []string{"connect 9222"}},
		{Name: "close", Aliases: []string{"quit", "exit"}, Command: &closeSession{},
			Summary: "Close the session, at once even if a step is stuck", Examples: []string{"close", "close --all"}},
	}
}

type sessionName struct {
	contract.Offline
	contract.KeepsToSites
}

func (sessionName) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	return output.Say(sessionField{env.Settings.Session}, "%s", env.Settings.Session), nil
}

type listSessions struct{ contract.Offline }

func (listSessions) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	names := slices.DeleteFunc(env.Sessions.Names(), func(name string) bool { return env.Host.OneSession && name != env.Settings.Session })
	return output.OwnListing(sessionsField{names}, names, "no sessions"), nil
}

func restoreStatusOf(s *session.Session) restoreStatus {
	report := logins.RestoreOf(s).Report()
	return restoreStatus{RestoreStatus: cmp.Or(report.Status, "not_configured"), SaveStatus: cmp.Or(report.Saved, "not_configured")}
}

func describeRuntime(env *contract.Env, s *session.Session) *runtimeInfo {
	report := logins.RestoreOf(s).Report()
	restoring := cmp.Or(report.Settings, s.Settings)
	info := &runtimeInfo{
		Session: env.Settings.Session, Namespace: output.OrNull(env.Settings.Namespace), SocketDir: env.Host.SocketDir,
		BackgroundPID: os.Getpid(), Goroutines: goruntime.NumGoroutine(),
		BrowserLaunched: s.Lost() == nil, Engine: "chrome", CompatibilityStatus: "current", PageCount: len(s.Tabs()),
		restoreStatus: restoreStatusOf(s), RestoreKey: output.OrNull(report.Name), RestoreSave: cmp.Or(report.When, restoring.RestoreSave),
		RestoreCheckURL: output.OrNull(restoring.RestoreCheckURL), RestoreCheckText: output.OrNull(restoring.RestoreCheckText),
		RestoreCheckFn: output.OrNull(restoring.RestoreCheckFn), RestoreValidationPending: report.Unchecked,
		RestoreSkippedOrigins: append([]string{}, report.Skipped...),
	}
	if report.Status == "loaded" {
		info.RestoreLoadedPath = output.OrNull(report.Path)
	}
	if report.Saved == "saved" {
		info.RestoreSavedPath = output.OrNull(report.Path)
	}
	return info
}

type sessionInfo struct{ contract.Offline }

func (sessionInfo) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	name := env.Settings.Session
	data := infoResult{Session: name, Namespace: output.OrNull(env.Settings.Namespace), SocketDir: env.Host.SocketDir, Version: host.Version}
	s := env.Sessions.Get(name)
	if s == nil {
		return output.Say(data, "%s: not started", name), nil
	}
	report, tabs, alive := logins.RestoreOf(s).Report(), len(s.Tabs()), s.Lost() == nil
	data.Active, data.PID, data.Runtime = true, new(os.Getpid()), describeRuntime(env, s)
	data.Driver, data.AllowedDomains = s.Driver.Name(), append([]string{}, s.Allowlist()...)

	result := output.Say(data, "%s: driver %s, %d tabs, pid %d", name, s.Driver.Name(), tabs, os.Getpid())
	if len(s.Allowlist()) > 0 {
		result = result.Say("allowed domains: %s", s.Allowlist())
	}
	if rule, _ := s.WriteRule(); rule == policy.Deny {
		result = result.With(writesField{"denied"}).Say("writes: denied")
	} else if rule == policy.Confirm {
		result = result.With(writesField{"confirmed"}).Say("writes: each must be confirmed")
	}
	if report.Name != "" {
		result = result.Say("restore %s: %s; last save: %s", report.Name, report.Status, report.Saved)
	}
	if !alive {
		result = result.With(runtimeErrorField{s.Lost().Error()}).Warn("%v", s.Lost())
	}
	return result, nil
}

type sessionID struct {
	contract.Offline
	Scope  string `default:"worktree" enum:"worktree,cwd,git-root" placeholder:"worktree|git-root|cwd" help:"What it is stable for (default worktree)"`
	Prefix string `help:"Start it with this"`
}

func (c *sessionID) Validate() error { return config.CheckName(c.Prefix + "x") }

func (c *sessionID) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	root := files.Real(env.Settings.Dir)
	for dir := root; c.Scope != "cwd" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			root = dir
			// In a linked worktree, .git is a file that names a folder inside the main checkout's.
			link, _ := os.ReadFile(filepath.Join(dir, ".git"))
			if main, _, linked := strings.Cut(strings.TrimPrefix(string(link), "gitdir: "), "/.git/worktrees/"); linked && c.Scope == "git-root" {
				root = main
			}
			break
		}
	}
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(root)))[:12]
	name := strings.TrimPrefix(c.Prefix+"-"+hash, "-")
	return output.Say(sessionIDResult{Session: name, Hash: hash, Path: root, Scope: c.Scope}, "%s", name), nil
}

type connect struct {
	Address string `arg:"" name:"port|url"`
}

func (c *connect) Expand() ([]string, error) { return []string{"open", "--cdp=" + c.Address}, nil }

type closeSession struct {
	contract.Offline
	contract.KeepsToSites
	All bool `help:"Every session"`
}

func (*closeSession) Traits() contract.Traits { return contract.Traits{Closes: true, Audited: true} }

func (c *closeSession) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if c.All && !env.Host.OneSession && !env.Scope.InFlow() {
		var tabs []*session.Tab
		for _, name := range env.Sessions.Names() {
			s := env.Sessions.Get(name)
			if s == nil {
				continue
			}
			if tabs = append(tabs, s.Tabs()...); env.Settings.Flagged(&env.Settings.RestoreSave) {
				logins.RestoreOf(s).Adjust(env.Settings)
			}
		}
		last, refused := judge.BeforeClosing(ctx, env, tabs...)
		names, failures := env.Sessions.CloseAll(ctx)
		result := output.Success(closeAllResult{Closed: len(names), Sessions: names,
			Failed: append([]string{}, slices.Sorted(maps.Keys(failures))...)}, "Closed %d sessions", len(names))
		return result.Then(last), cmp.Or(refused, errors.Join(slices.Collect(maps.Values(failures))...))
	}
	s := env.Sessions.Latest(env.Settings.Session)
	if s == nil {
		_ = session.TakeLoss(env.Host.PIDFile(env.Settings.Session)) // so that a later call does not report the loss
		return output.Success(nothingClosedResult{Closed: true, RestoreStatus: "not_configured", SaveStatus: "not_configured"},
			"Nothing was open"), nil
	}
	logins.RestoreOf(s).Adjust(env.Settings)
	last, refused := judge.BeforeClosing(ctx, env, s.Tabs()...)
	failed := env.Sessions.Close(ctx, s)
	result := output.Success(restoreStatusOf(s), "Closed").With(closedField{true}).Then(last)
	if failed != nil && refused != nil { // a step has one failure, and the lost write matters more
		result = result.With(closeErrorField{failed.Error()}).Warn("%v", failed)
	}
	if report := logins.RestoreOf(s).Report(); report.Saved == "skipped" && report.When != "never" {
		why := "its restore did not succeed"
		if s.Lost() != nil {
			why = "the browser was lost"
		}
		result = result.Warn("the state %s was not saved, as %s", report.Name, why)
	} else if report.Saved == "saved" && report.Stuck {
		result = result.Warn("the state %s was saved without the sessionStorage of a stuck tab", report.Name)
	} else if report.Saved == "saved" && report.Unread > 0 {
		result = result.Warn("the state %s was saved, but the storage of %d origins could not be read anew", report.Name, report.Unread)
	}
	return result, cmp.Or(refused, failed)
}
