// Package extension holds the browser extension, the native host through which sessions reach it, and the
// relay that lets an agent on another machine do so.
package extension

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
)

//go:embed unpacked
var unpacked embed.FS

const hostName = "dev.agent_browser.host"

// Home is the extension's part of a user's installation.
type Home struct {
	// Dir is the installation's folder.
	Dir string
	// Client reaches a relay.
	Client *http.Client
}

func (h Home) path(below ...string) string {
	return filepath.Join(append([]string{h.Dir, "extension"}, below...)...)
}

// Folder is where the extension is unpacked.
func (h Home) Folder() string { return h.path("unpacked") }

func manifest() (fields struct{ Version, Key string }) {
	data, _ := unpacked.ReadFile("unpacked/manifest.json")
	_ = json.Unmarshal(data, &fields)
	return fields
}

// Version is that of the embedded extension.
func Version() string { return manifest().Version }

// ID is the extension's ID in every browser, which its manifest's key fixes.
func ID() string {
	key, _ := base64.StdEncoding.DecodeString(manifest().Key)
	digest := sha256.Sum256(key)
	var id []byte
	for _, b := range digest[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	return string(id)
}

func hostManifest(userDataDir string) string {
	return filepath.Join(userDataDir, "NativeMessagingHosts", hostName+".json")
}

// Install unpacks the extension, and registers program as its native host with each browser.
func (h Home) Install(program string, userDataDirs []string) error {
	if err := h.unpack(h.Folder(), "chromium"); err != nil {
		return err
	}
	registered := h.Registered()
	for _, dir := range userDataDirs {
		path := hostManifest(dir)
		err := writeHostManifest(path, program, "allowed_origins", "chrome-extension://"+ID()+"/")
		if err = cmp.Or(err, register(path, chromiumVendors...)); err != nil {
			return err
		}
		if !slices.Contains(registered, dir) {
			registered = append(registered, dir)
		}
	}
	list, _ := json.Marshal(registered)
	return os.WriteFile(h.path("registered.json"), list, 0o600)
}

// FirefoxID is the extension's ID in Firefox, which is also the last argument with which Firefox starts the native host.
const FirefoxID = "agent-browser@agentbrowser"

// FirefoxFolder is where the extension for Firefox is unpacked.
func (h Home) FirefoxFolder() string { return h.path("firefox") }

// InstallFirefox is Install for Firefox, which has one folder for the native hosts of all profiles.
func (h Home) InstallFirefox(program, hostsDir string) error {
	path := filepath.Join(hostsDir, hostName+".json")
	if err := h.unpack(h.FirefoxFolder(), "firefox"); err != nil {
		return err
	}
	return cmp.Or(writeHostManifest(path, program, "allowed_extensions", FirefoxID), register(path, firefoxVendor),
		os.WriteFile(h.path(firefoxRegistered), []byte(path), 0o600))
}

// firefoxRegistered is the file that says where InstallFirefox has registered the host.
const firefoxRegistered = "registered-firefox"

// The names of the browsers' keys in the registry of Windows.
var chromiumVendors = []string{`Google\Chrome`, `Chromium`, `Microsoft\Edge`}

const firefoxVendor = "Mozilla"

func (h Home) unpack(folder string, browser string) error {
	if err := errors.Join(os.MkdirAll(h.path(), 0o700), os.RemoveAll(folder)); err != nil {
		return err
	}
	source, _ := fs.Sub(unpacked, "unpacked")
	if err := os.CopyFS(folder, source); err != nil {
		return err
	}
	// The source has Chromium's manifest at its top, and a folder for each browser's own files.
	remove := func(name string) error { return os.RemoveAll(filepath.Join(folder, name)) }
	if browser == "chromium" {
		return remove("firefox")
	}
	return cmp.Or(remove("chromium"), os.Rename(filepath.Join(folder, "firefox", "manifest.json"), filepath.Join(folder, "manifest.json")))
}

func writeHostManifest(path, program, callersKey, caller string) error {
	registration, _ := json.MarshalIndent(map[string]any{
		"name": hostName, "description": "agent-browser", "path": program, "type": "stdio", callersKey: []string{caller},
	}, "", "  ")
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, registration, 0o644))
}

// Registered lists the user data folders that Install has written to.
func (h Home) Registered() (userDataDirs []string) {
	data, _ := os.ReadFile(h.path("registered.json"))
	_ = json.Unmarshal(data, &userDataDirs)
	return userDataDirs
}

// HostProgram returns the program that a browser would start, or "" if none is registered with it.
func HostProgram(userDataDir string) string {
	var registration struct{ Path string }
	data, _ := os.ReadFile(hostManifest(userDataDir))
	_ = json.Unmarshal(data, &registration)
	return registration.Path
}

// Uninstall undoes every Install and any pairing, and cuts off the browsers that are connected.
func (h Home) Uninstall() error {
	var manifests []string
	if path, err := os.ReadFile(h.path(firefoxRegistered)); err == nil {
		manifests = append(manifests, string(path))
	}
	for _, dir := range h.Registered() {
		manifests = append(manifests, hostManifest(dir))
	}
	for _, path := range manifests {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errors.Join(register("", append(chromiumVendors, firefoxVendor)...), os.RemoveAll(h.path()))
}
