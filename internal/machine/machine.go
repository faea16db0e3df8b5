// Package machine describes the computer of a caller. The system is a value, so that what depends on it can be tested anywhere.
package machine

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The values of System.
const (
	Linux   = "linux"
	MacOS   = "darwin"
	Windows = "windows"
)

// Machine is an operating system and a caller's variables on it.
type Machine struct {
	System string
	Env    []string
	// Root is put before the system's own paths. Only a test sets it.
	Root string
}

// This is the machine that we run on.
func This(env []string) Machine { return Machine{System: runtime.GOOS, Env: env} }

// Getenv reads a variable. On Windows its name may be in any case, as shells and MCP clients each have their own.
func (m Machine) Getenv(name string) string {
	for _, entry := range slices.Backward(m.Env) {
		found, value, _ := strings.Cut(entry, "=")
		matchesOnWindows := m.System == Windows && strings.EqualFold(found, name)
		if found == name || matchesOnWindows {
			return value
		}
	}
	return ""
}

// Only keeps the variables whose names start so, which makes many look-ups quick.
func (m Machine) Only(prefix string) Machine {
	m.Env = slices.DeleteFunc(slices.Clone(m.Env), func(entry string) bool {
		return len(entry) < len(prefix) || !strings.EqualFold(entry[:len(prefix)], prefix)
	})
	return m
}

// Home is the user's home folder.
func (m Machine) Home() string { return cmp.Or(m.Getenv("HOME"), m.Getenv("USERPROFILE")) }

// ConfigDir is where desktop applications keep their settings.
func (m Machine) ConfigDir() string {
	switch m.System {
	case MacOS:
		return filepath.Join(m.Home(), "Library", "Application Support")
	case Windows:
		return cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.Home(), "AppData", "Roaming"))
	}
	return m.XDGConfigDir()
}

// XDGConfigDir is where command-line tools keep their settings, on macOS too.
func (m Machine) XDGConfigDir() string {
	return cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home(), ".config"))
}

// LocalAppData is the folder of Windows for what does not roam.
func (m Machine) LocalAppData() string {
	return cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home(), "AppData", "Local"))
}

// Disposable reports whether this is a container or a CI job, and so not a person's own computer.
func (m Machine) Disposable() bool {
	if ci := strings.ToLower(m.Getenv("CI")); ci != "" && ci != "0" && ci != "false" {
		return true
	}
	if m.Getenv("container")+m.Getenv("KUBERNETES_SERVICE_HOST")+m.Getenv("TF_BUILD")+m.Getenv("JENKINS_URL") != "" {
		return true
	}
	return slices.ContainsFunc([]string{"/.dockerenv", "/run/.containerenv", "/run/systemd/container"}, func(mark string) bool {
		_, err := os.Stat(m.Root + mark)
		return err == nil
	})
}
