package local

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/chrome"
	"github.com/agentbrowser/agent-browser/extension"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

func extensionCommands() cli.Table {
	return cli.Table{
		{Name: "extension install", Command: &installExtension{}, Summary: "Unpack the extension and register its native host",
			Details:  "With --browser chrome, chromium, edge or brave, only for that one. Firefox needs --browser firefox.",
			Examples: []string{"extension install", "extension install --browser firefox"}},
		{Name: "extension status", Command: &extensionStatus{}, Summary: "List the browsers that are connected",
			Examples: []string{"extension status"}},
		{Name: "extension uninstall", Command: &uninstallExtension{}, Summary: "Remove the extension's files and its native host",
			Examples: []string{"extension uninstall"}},
		{Name: "profiles", Command: &listProfiles{}, Summary: "List your browser's profiles, of which --profile NAME uses a copy",
			Examples: []string{"profiles"}},
	}
}

func (a *app) extension() extension.Home {
	return extension.Home{Dir: a.settings.DataDir(), Client: httpclient.FromEnvironment(a.settings.Getenv)}
}

type installExtension struct {
	UserDataDir string `placeholder:"DIR" help:"The browser's user data folder, if it is not the usual one"`
}

func (c *installExtension) folders(a *app) ([]string, error) {
	usual := chrome.UserDataDirs(a.settings.Env)
	if c.UserDataDir != "" {
		return []string{a.settings.Abs(c.UserDataDir)}, nil
	}
	if name := strings.ToLower(a.settings.Browser); a.settings.Flagged(&a.settings.Browser) {
		if usual[name] == "" {
			return nil, drivers.Errorf(codes.Usage, "the extension does not run in %s", name).
				Try("--browser chrome, chromium, edge, brave or firefox")
		}
		return []string{usual[name]}, nil
	}
	present := slices.DeleteFunc(slices.Sorted(maps.Values(usual)), func(folder string) bool { return !exists(folder) })
	if len(present) == 0 {
		return []string{usual["chrome"], usual["chromium"]}, nil
	}
	return present, nil
}

// withHostFolders adds Chrome's folder for Brave on macOS, which looks there for native hosts.
func withHostFolders(system string, folders []string, usual map[string]string) []string {
	if system == machine.MacOS && slices.Contains(folders, usual["brave"]) && !slices.Contains(folders, usual["chrome"]) {
		return append(folders, usual["chrome"])
	}
	return folders
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (c *installExtension) Run(_ context.Context, a *app) (reply, error) {
	if strings.EqualFold(a.settings.Browser, "firefox") {
		return c.installInFirefox(a)
	}
	folders, err := c.folders(a)
	folders = withHostFolders(runtime.GOOS, folders, chrome.UserDataDirs(a.settings.Env))
	program, unknown := os.Executable()
	if err = cmp.Or(err, unknown); err == nil {
		err = a.extension().Install(program, folders)
	}
	if err != nil {
		return reply{}, err
	}
	path := a.extension().Folder()
	return say(installExtensionResult{Path: path, ID: extension.ID(), UserDataDirs: folders},
		"✓ Installed. One step is yours: open chrome://extensions, turn on Developer mode, press Load unpacked and choose\n  %s\nThen "+
			"check with: agent-browser extension status", path), nil
}

// firefoxHostsDir is where Firefox looks for native hosts. On Windows it asks the registry, so any folder does.
func firefoxHostsDir(system, home string, own extension.Home) string {
	switch system {
	case machine.MacOS:
		return filepath.Join(home, "Library", "Application Support", "Mozilla", "NativeMessagingHosts")
	case machine.Windows:
		return filepath.Dir(own.FirefoxFolder())
	}
	return filepath.Join(home, ".mozilla", "native-messaging-hosts")
}

func (c *installExtension) installInFirefox(a *app) (reply, error) {
	if c.UserDataDir != "" {
		return reply{}, drivers.Errorf(codes.Usage, "Firefox has one native host for all profiles").Try("leave --user-data-dir out")
	}
	program, err := os.Executable()
	if err == nil {
		err = a.extension().InstallFirefox(program, firefoxHostsDir(runtime.GOOS, a.settings.Home(), a.extension()))
	}
	path := a.extension().FirefoxFolder()
	return say(installExtensionResult{Path: path, ID: extension.FirefoxID, UserDataDirs: []string{}},
		"✓ Installed. One step is yours, after each start of Firefox: open about:debugging#/runtime/this-firefox, press Load Temporary "+
			"Add-on and choose\n  %s\nThen check with: agent-browser extension status", filepath.Join(path, "manifest.json")), err
}

type extensionStatus struct{}

func (extensionStatus) Run(ctx context.Context, a *app) (reply, error) {
	folder, page := a.extension().Folder(), "chrome://extensions"
	if !exists(folder) && exists(a.extension().FirefoxFolder()) {
		folder, page = a.extension().FirefoxFolder(), "about:debugging"
	}
	browsers, installed := a.extension().Browsers(ctx), exists(folder)
	data := statusResult{Connected: len(browsers) > 0, Installed: installed, Browsers: browsers, Path: folder, Version: host.Version}
	if len(browsers) == 0 && installed {
		return say(data, "Not connected. Start the browser, and check in %s that this folder is loaded:\n  %s", page, folder), nil
	} else if len(browsers) == 0 {
		return say(data, "Not installed. Run: agent-browser extension install"), nil
	}
	data.Browser, data.BrowserVersion, data.ExtensionVersion = &browsers[0].Name, &browsers[0].Version, &browsers[0].ExtensionVersion
	var lines []string
	for _, browser := range browsers {
		line := fmt.Sprintf("✓ %s %s, extension %s (--browser %s)", browser.Name, browser.Version, browser.ExtensionVersion, browser.ID)
		for _, note := range []struct {
			applies bool
			text    string
		}{{browser.Remote, "through the relay"}, {browser.Paused != "", "paused"},
			{browser.ExtensionVersion != extension.Version(), "out of date: run extension install, and reload it"}} {
			if note.applies {
				line += "; " + note.text
			}
		}
		lines = append(lines, line)
	}
	return reply{data, strings.Join(lines, "\n")}, nil
}

type uninstallExtension struct{}

func (uninstallExtension) Run(_ context.Context, a *app) (reply, error) {
	if err := a.extension().Uninstall(); err != nil {
		return reply{}, err
	}
	return say(uninstalledField{true}, "✓ Removed. Remove it from the browser's list of extensions too."), nil
}

type listProfiles struct{}

func (listProfiles) Run(_ context.Context, a *app) (reply, error) {
	profiles := chrome.Profiles(a.settings.Env)
	var lines []string
	for _, profile := range profiles {
		lines = append(lines, fmt.Sprintf("%s  %q", profile.Directory, profile.Name))
	}
	return reply{profiles, cmp.Or(strings.Join(lines, "\n"), "(no profiles)")}, nil
}
