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
)

// Profile is a profile of one of the person's own browsers.
type Profile struct {
	Directory string `json:"directory"`
	Name      string `json:"name"`
	root      string
}

// Profiles lists the profiles that --profile accepts by name, for a user with this environment.
func Profiles(env []string) []Profile {
	profiles := []Profile{}
	for _, root := range chromium.UserDataDirs(drivers.Options{Env: env}) {
		var state struct {
			Profile struct {
				InfoCache map[string]struct{ Name string } `json:"info_cache"`
			}
		}
		data, _ := os.ReadFile(filepath.Join(root, "Local State"))
		_ = json.Unmarshal(data, &state)
		for _, directory := range slices.Sorted(maps.Keys(state.Profile.InfoCache)) {
			profiles = append(profiles, Profile{Directory: directory, Name: state.Profile.InfoCache[directory].Name, root: root})
		}
	}
	return profiles
}

// profileDir returns the user data folder: the one given by path, which lasts, or a temporary one.
func profileDir(options drivers.Options, scratch *scratchDir) (dir string, lasting bool, err error) {
	if filepath.IsAbs(options.Profile) {
		return options.Profile, true, os.MkdirAll(options.Profile, 0o700)
	}
	if options.Profile == "" {
		return scratch.profile(), false, nil
	}
	for _, profile := range Profiles(options.Env) {
		if strings.EqualFold(profile.Directory, options.Profile) || strings.EqualFold(profile.Name, options.Profile) {
			return scratch.profile(), false, profile.copyTo(scratch.profile())
		}
	}
	return "", false, drivers.Errorf(drivers.LaunchFailed, "no browser profile is named %q", options.Profile).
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
	if err := copyFile(filepath.Join(p.root, "Local State"), filepath.Join(root, "Local State")); err != nil {
		return err
	}
	source := filepath.Join(p.root, p.Directory)
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		copied := filepath.Join(root, "Default", strings.TrimPrefix(path, source))
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (strings.Contains(entry.Name(), "Cache") || entry.Name() == "Sessions" || entry.Name() == "Service Worker"):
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
	folders := chromium.UserDataDirs(drivers.Options{Env: env})
	return map[string]string{"chrome": folders[0], "chromium": folders[1], "edge": folders[2], "brave": folders[3]}
}
