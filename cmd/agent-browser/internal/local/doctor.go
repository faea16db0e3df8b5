package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/cmd/agent-browser/internal/daemon"
	"github.com/agentbrowser/agent-browser/drivers/chrome"
	"github.com/agentbrowser/agent-browser/drivers/playwright"
	"github.com/agentbrowser/agent-browser/extension"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/skill"
)

func doctorCommands() cli.Table {
	return cli.Table{{Name: "doctor", Command: &doctor{},
		Summary:  "Check the installation, with a live launch, and give the remedy for each failure",
		Examples: []string{"doctor", "doctor --fix"}}}
}

type doctor struct {
	Fix     bool `help:"Mend file modes, outdated skills and the extension's registration"`
	Quick   bool `help:"Skip the live launch"`
	Offline bool `help:"Skip the request to a remote decider"`

	brokenConfig bool
	checks       []check
}

type check struct {
	ID      string `json:"id"`
	Status  string `json:"status"` // pass, info, warn or fail
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

func (c *doctor) note(id, status, format string, args ...any) {
	c.checks = append(c.checks, check{ID: id, Status: status, Message: fmt.Sprintf(format, args...)})
}

// problem records a fault or, with --fix and a way to mend it, that it was mended.
func (c *doctor) problem(id, status, message, remedy string, mend func() error) {
	if c.Fix && mend != nil && mend() == nil {
		c.note(id, "pass", "mended: %s", message)
		return
	}
	c.checks = append(c.checks, check{id, status, message, remedy})
}

func (c *doctor) Run(ctx context.Context, a *app) (reply, error) {
	c.checkConfig(a)
	c.checkBrowsers(a)
	if !c.brokenConfig && c.checkDaemon(ctx, a) && !c.Quick {
		c.checkLaunch(ctx, a)
	}
	c.checkExtension(ctx, a)
	c.checkSkills(a)
	c.checkModes(a)

	counts, lines := map[string]int{"pass": 0, "warn": 0, "fail": 0}, []string{}
	for _, one := range c.checks {
		counts[one.Status]++
		lines = append(lines,
			fmt.Sprintf("%s %-10s %s", map[string]string{"pass": "✓", "info": "·", "warn": "⚠", "fail": "✗"}[one.Status], one.ID, one.Message))
		if one.Fix != "" {
			lines = append(lines, "             Try: "+one.Fix)
		}
	}
	outcome := reply{doctorResult{Checks: c.checks, Summary: counts}, strings.Join(lines, "\n")}
	if counts["fail"] > 0 {
		return outcome, fmt.Errorf("%d of the checks failed", counts["fail"])
	}
	return outcome, nil
}

func (c *doctor) checkConfig(a *app) {
	s := a.settings
	warnings := slices.Concat(s.Warnings, s.ProjectWarnings)
	if s.ProjectFault != nil {
		warnings = append(warnings, s.ProjectFault.Error())
	}
	for _, warning := range warnings {
		level := "warn"
		if c.brokenConfig || s.ProjectFault != nil {
			level = "fail"
		}
		c.problem("config", level, warning, "correct it; help flags lists the settings", nil)
	}
	if len(warnings) == 0 {
		c.note("config", "pass", "%s", cmp.Or(strings.Join(s.ConfigFiles, ", "), "no config file"))
	}
	either := func(list []string, none string) string { return cmp.Or(strings.Join(list, ","), none) }
	c.note("guards", "info", "boundaries %t, output limit %d, domains %s, policy %s, confirm %s, workspace %s, state encryption %t",
		s.ContentBoundaries, s.MaxOutput,
		either(s.AllowedDomains, "any"), either(s.ActionPolicy, "none"), either(s.ConfirmActions, "none"),
		cmp.Or(s.Workspace, "none"), s.EncryptionKey != "")
	if _, err := secret.StoreOf(s).All(); err != nil {
		c.problem("secrets", "fail", err.Error(), "restore its key, or delete the file and set the secrets again", nil)
	}
}

func (c *doctor) checkBrowsers(a *app) {
	s := a.settings
	statusIfMissing := func(driver string) string {
		if cmp.Or(s.Driver, "chrome") == driver {
			return "fail"
		}
		return "info"
	}
	if path, err := chrome.Find(a.driverOptions()); err != nil {
		failure, _ := classify(err)
		c.problem("browser", statusIfMissing("chrome"), failure.Message, failure.Hint, nil)
	} else {
		c.note("browser", "pass", "%s", path)
	}
	if _, script, err := playwright.Locate(a.driverOptions()); err != nil {
		c.problem("playwright", statusIfMissing("playwright"), "not installed; only --driver playwright needs it",
			"agent-browser install playwright", nil)
	} else {
		c.note("playwright", "pass", "%s", script)
	}
}

// checkDaemon reports whether the daemon answers.
func (c *doctor) checkDaemon(ctx context.Context, a *app) bool {
	if _, err := a.capture(ctx, "version"); err != nil {
		failure, _ := classify(err)
		c.problem("daemon", "fail", failure.Message, failure.Hint, nil)
		return false
	}
	c.note("daemon", "pass", "version %s in %s", host.Version, daemon.FolderFor(a.settings).Dir)
	return true
}

func (c *doctor) checkLaunch(ctx context.Context, a *app) {
	began, session := time.Now(), "--session=doctor-"+strings.ToLower(rand.Text()[:6])
	printed, err := a.capture(ctx, session, "--restore=false", "--session-name=", "open about:blank && snapshot")
	took := time.Since(began)
	if err == nil {
		c.checkDecider(ctx, a, session)
	}
	_, _ = a.capture(ctx, session, "close")
	if err != nil {
		message, remedy, _ := strings.Cut(err.Error(), "\nTry: ")
		// A hint to run doctor would send its reader in a circle.
		if strings.HasPrefix(remedy, "agent-browser doctor") {
			remedy = "agent-browser install --with-deps, if a library is missing"
		}
		c.problem("launch", "fail", message, remedy, nil)
	} else {
		c.note("launch", "pass", "a session opened and was read in %d ms", took.Milliseconds())
	}
	for line := range strings.Lines(printed) {
		if notice, warns := strings.CutPrefix(line, "⚠ "); warns && err == nil {
			c.note("launch", "warn", "%s", strings.TrimSpace(notice))
		}
	}
}

// checkDecider runs ask on a blank page, and fails if that does. Which answer the decider gives does not matter.
func (c *doctor) checkDecider(ctx context.Context, a *app, session string) {
	if !a.settings.HasRemoteDecider() || c.Offline {
		return
	}
	printed, err := a.capture(ctx, session, "--restore=false", "--session-name=", "--json", "ask", "Is the page blank?")
	if err == nil {
		c.note("decider", "pass", "%s answers; page text is sent to it", a.settings.Decider)
		return
	}
	var reply struct {
		Error string
		Data  struct{ Confidence *float64 }
	}
	// Warnings may stand around the line of JSON.
	for line := range strings.Lines(printed) {
		_ = json.Unmarshal([]byte(line), &reply)
	}
	remedy := "check deciderUrl, deciderModel and deciderSecret in the config"
	if reply.Data.Confidence != nil {
		remedy = "another deciderModel, or a lower level for ask in deciderConfidence"
	}
	message, _, _ := strings.Cut(strings.TrimPrefix(cmp.Or(reply.Error, err.Error()), "ask 'Is the page blank?': "), ". Try: ")
	c.problem("decider", "fail", message, remedy, nil)
}

func (c *doctor) checkExtension(ctx context.Context, a *app) {
	home := a.extension()
	reinstall := func() error {
		program, err := os.Executable()
		if err != nil {
			return err
		}
		return home.Install(program, home.Registered())
	}
	browsers := home.Browsers(ctx)
	switch {
	case slices.ContainsFunc(home.Registered(), func(dir string) bool { return !exists(extension.HostProgram(dir)) }):
		c.problem("extension", "fail", "a browser's native host points at a program that is gone", "agent-browser extension install", reinstall)
	case slices.ContainsFunc(browsers, func(b extension.Browser) bool { return b.ExtensionVersion != extension.Version() }):
		c.problem("extension", "warn", "it is out of date", "agent-browser extension install, then reload it in chrome://extensions", nil)
	case len(browsers) > 0:
		c.note("extension", "pass", "%d connected", len(browsers))
	case exists(home.Folder()):
		c.problem("extension", "warn", "installed, but no browser is connected",
			"start the browser, and load "+home.Folder()+" in chrome://extensions", nil)
	default:
		c.problem("extension", "info", "not installed; only --driver extension needs it", "agent-browser extension install", nil)
	}
}

func (c *doctor) checkSkills(a *app) {
	var installed []string
	for _, target := range skill.Targets(a.settings.Home(), a.settings.Getenv) {
		status := skill.StatusOf(target.Path())
		if status == skill.Outdated {
			c.problem("skill", "warn", target.Path()+" is outdated", "agent-browser skill install", func() error {
				return skill.Write(files.Real(target.Path()), "")
			})
		}
		if status != skill.Absent {
			installed = append(installed, fmt.Sprintf("%s (%s)", target.Agent, skill.StatusOf(target.Path())))
		}
	}
	if len(installed) == 0 {
		c.problem("skill", "warn", "not installed for any agent", "agent-browser skill install", nil)
	} else {
		c.note("skill", "pass", "%s", strings.Join(installed, ", "))
	}
}

func (c *doctor) checkModes(a *app) {
	sound := true
	for _, pattern := range []string{"secrets.*", "audit.jsonl*", "run", "sessions/*", "namespaces/*/sessions/*", "extension/*.pairing"} {
		matches, _ := fs.Glob(os.DirFS(a.settings.DataDir()), pattern)
		for _, match := range matches {
			path := a.settings.DataDir(match)
			if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
				sound = false
				c.problem("modes", "fail", path+" is open to other users", "agent-browser doctor --fix", func() error {
					return os.Chmod(path, info.Mode().Perm()&0o700)
				})
			}
		}
	}
	if sound {
		c.note("modes", "pass", "secrets, states and logs are yours alone")
	}
}
