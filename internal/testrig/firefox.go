package testrig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// firefoxPreferences keep Firefox quiet and let it load an unsigned extension. All else is as a person has it, the popup blocker too.
var firefoxPreferences = map[string]any{
	"network.dns.disabled":                       true, // loopback names need no look-up
	"network.trr.mode":                           5,
	"network.proxy.type":                         0,
	"network.captive-portal-service.enabled":     false,
	"network.connectivity-service.enabled":       false,
	"datareporting.policy.dataSubmissionEnabled": false,
	"termsofuse.bypassNotification":              true,
	"browser.preonboarding.enabled":              false,
	"browser.aboutwelcome.enabled":               false,
	"browser.shell.checkDefaultBrowser":          false,
	"browser.startup.homepage_override.mstone":   `"ignore"`,
	"browser.newtabpage.enabled":                 false,
	"xpinstall.signatures.required":              false,
	"extensions.autoDisableScopes":               0,
	"remote.prefs.recommended":                   false,
	"marionette.port":                            0,
	"extensions.webextensions.uuids":             fmt.Sprintf("%q", `{"agent-browser@agentbrowser": "`+firefoxUUID+`"}`),
}

// firefoxUUID is the host of the extension's pages, which Firefox would otherwise choose at random.
const firefoxUUID = "00000000-0000-4000-8000-000000000000"

// FirefoxPopup is the address of the extension's popup.
const FirefoxPopup = "moz-extension://" + firefoxUUID + "/popup.html"

// FirefoxProfile is the profile of the Firefox that StartFirefox starts.
func (u *User) FirefoxProfile() string { return filepath.Join(u.Home, "firefox-profile") }

// StartFirefox starts Debian's Firefox with a new profile and the real extension, and waits until that has connected.
// It ends the one that it started before.
func (u *User) StartFirefox(switches ...string) error {
	if u.endFirefox != nil {
		u.endFirefox()
	}
	var installed struct{ Data struct{ Path, ID string } }
	printed, err := u.Run("extension", "install", "--browser", "firefox", "--json")
	if err = cmp.Or(err, json.Unmarshal([]byte(printed), &installed)); err != nil {
		return err
	}
	var preferences []byte
	for name, value := range firefoxPreferences {
		preferences = fmt.Appendf(preferences, "user_pref(%q, %v);\n", name, value)
	}
	profile := u.FirefoxProfile()
	browser := exec.Command("firefox-esr", append(switches, "--headless", "--no-remote", "--profile", profile, "about:blank")...)
	browser.Env = append(u.Env, "MOZ_CRASHREPORTER_DISABLE=1")
	err = cmp.Or(os.RemoveAll(profile), os.MkdirAll(filepath.Join(profile, "extensions"), 0o700),
		os.WriteFile(filepath.Join(profile, "user.js"), preferences, 0o600),
		os.WriteFile(filepath.Join(profile, "extensions", installed.Data.ID), []byte(installed.Data.Path), 0o600), browser.Start())
	if err != nil {
		return err
	}
	wait := sync.OnceValue(browser.Wait)
	go func() { _ = wait() }()
	u.endFirefox = func() { _, _ = browser.Process.Signal(syscall.SIGTERM), wait() }
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if status, _ := u.Run("extension", "status"); strings.Contains(status, "Firefox") {
			return nil
		}
	}
	return errors.New("the extension has not connected from Firefox")
}
