package chrome

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/chromium"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

// Profile is a profile of one of the person's own browsers.
type Profile struct {
	Directory string `json:"directory"`
	Name      string `json:"name"`
	browser   *chromium.Browser
	// appBound says that Windows has tied its cookies to the browser's own folder.
	appBound bool
}

const loginsHint = "--driver extension works in the profile itself, and state save there makes a file for --state"

// Profiles lists the profiles that --profile accepts by name, for a user with this environment.
func Profiles(env []string) []Profile { return profilesOn(machine.This(env)) }

func profilesOn(m machine.Machine) []Profile {
	profiles := []Profile{}
	for _, browser := range chromium.Browsers(m) {
		var state struct {
			OSCrypt struct {
				AppBoundKey string `json:"app_bound_encrypted_key"`
			} `json:"os_crypt"`
			Profile struct {
				InfoCache map[string]struct{ Name string } `json:"info_cache"`
			}
		}
		data, _ := os.ReadFile(filepath.Join(browser.UserData, "Local State"))
		_ = json.Unmarshal(data, &state)
		for _, directory := range slices.Sorted(maps.Keys(state.Profile.InfoCache)) {
			profiles = append(profiles, Profile{Directory: directory, Name: state.Profile.InfoCache[directory].Name,
				browser: &browser, appBound: state.OSCrypt.AppBoundKey != ""})
		}
	}
	return profiles
}

func findProfile(m machine.Machine, name string) (Profile, bool) {
	if name != "" && !filepath.IsAbs(name) {
		for _, profile := range profilesOn(m) {
			if strings.EqualFold(profile.Directory, name) || strings.EqualFold(profile.Name, name) {
				return profile, true
			}
		}
	}
	return Profile{}, false
}

// programsFor prefers a named profile's own browser, as each has its own key to the cookies.
func programsFor(m machine.Machine, options drivers.Options) ([]string, error) {
	if profile, named := findProfile(m, options.Profile); named && options.ExecutablePath == "" {
		if own := chromium.Runnable(m, profile.browser.Programs...); len(own) > 0 {
			return own, nil
		}
	}
	return chromium.Find(m, options)
}

// lostLogins warns if the profile's copy is signed out. cookies is how many the browser could read from it.
func (p Profile) lostLogins(system string, cookies int) []string {
	switch {
	case system == machine.Windows && p.appBound:
		return []string{"Windows keeps this profile's cookies from any copy, so its logins were not carried; " + loginsHint}
	case cookies == 0:
		return []string{"no cookie of the profile could be read, so it is signed out; if it has logins, their key is another " +
			"browser's or the keyring is locked; " + loginsHint}
	}
	return nil
}

// profileDir returns the user data folder: the one given by path, which lasts, or a temporary one.
func profileDir(m machine.Machine, options drivers.Options, scratch *scratchDir) (dir string, persistent bool, err error) {
	if filepath.IsAbs(options.Profile) {
		return options.Profile, true, os.MkdirAll(options.Profile, 0o700)
	}
	if options.Profile == "" {
		return scratch.profile(), false, nil
	}
	if profile, named := findProfile(m, options.Profile); named {
		if err := profile.copyTo(scratch.profile()); err != nil {
			return "", false, drivers.Errorf(codes.LaunchFailed, "cannot copy the profile: %v", err).
				Try("quit %s, which on Windows locks its files; or %s", profile.browser.Brand, loginsHint)
		}
		return scratch.profile(), false, nil
	}
	return "", false, drivers.Errorf(codes.LaunchFailed, "no browser profile is named %q", options.Profile).
		Try("agent-browser profiles, or --profile ./%s for a folder", options.Profile)
}

// copyTo copies the profile without its caches and open tabs, so that the original is never touched.
func (p Profile) copyTo(root string) error {
	copyFile := func(from, to string) error {
		data, err := os.ReadFile(from)
		if os.IsNotExist(err) {
			return nil // the running browser has just removed it
		}
		if err != nil {
			return err
		}
		return os.WriteFile(to, data, 0o600)
	}
	if err := copyFile(filepath.Join(p.browser.UserData, "Local State"), filepath.Join(root, "Local State")); err != nil {
		return err
	}
	source := filepath.Join(p.browser.UserData, p.Directory)
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		copied := filepath.Join(root, "Default", strings.TrimPrefix(path, source))
		isSkipped := func(name string) bool {
			return strings.Contains(name, "Cache") || name == "Sessions" || name == "Service Worker"
		}
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isSkipped(entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(copied, 0o700)
		case entry.Type().IsRegular():
			return copyFile(path, copied)
		}
		return nil
	})
}

// UserDataDirs returns where the person's chrome, chromium, edge and brave keep their profiles, by those names.
func UserDataDirs(env []string) map[string]string {
	folders := map[string]string{}
	for _, browser := range chromium.Browsers(machine.This(env)) {
		if _, missing := os.Stat(browser.UserData); missing == nil || folders[browser.Brand] == "" {
			folders[browser.Brand] = browser.UserData
		}
	}
	return folders
}
