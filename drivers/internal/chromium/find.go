// Package chromium knows where Chrome-like browsers are installed, and how to start them on each system.
package chromium

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

const forTesting = "Google Chrome for Testing"

// Find returns the browsers that could be launched, best first: the one named, or else Chrome for Testing and then the machine's.
func Find(m machine.Machine, options drivers.Options) ([]string, error) {
	if options.ExecutablePath != "" {
		if found := Runnable(m, options.ExecutablePath); len(found) > 0 {
			return found, nil
		}
		return nil, drivers.Errorf(codes.LaunchFailed, "%s is not a program that can be run", options.ExecutablePath).
			Try("correct --executable-path or AGENT_BROWSER_EXECUTABLE_PATH")
	}
	var candidates []string
	for _, pattern := range []string{"chrome", "chrome.exe", "*.app/Contents/MacOS/*"} {
		fetched, _ := filepath.Glob(filepath.Join(options.DataDir, "browsers", "chrome", "*", pattern))
		candidates = append(candidates, fetched...)
	}
	if m.System == machine.MacOS {
		candidates = append(candidates, macPrograms(m, forTesting)...)
	}
	for _, browser := range Browsers(m) {
		candidates = append(candidates, browser.Programs...)
	}
	// A snap goes last, as it can read little of the disk.
	var free, confined []string
	for _, program := range Runnable(m, candidates...) {
		if SnapOf(m, program) == "" {
			free = append(free, program)
		} else {
			confined = append(confined, program)
		}
	}
	if len(free)+len(confined) == 0 {
		return nil, drivers.Errorf(codes.LaunchFailed, "no Chrome, Chromium, Edge or Brave was found").
			Try("agent-browser install, or apt install chromium, or set AGENT_BROWSER_EXECUTABLE_PATH")
	}
	return append(free, confined...), nil
}

// Runnable returns those of the paths and names that can be run. Names are sought on the caller's PATH.
func Runnable(m machine.Machine, candidates ...string) (found []string) {
	for _, candidate := range candidates {
		if path := files.FirstProgram(m.Getenv("PATH"), candidate); path != "" && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	return found
}

// FirstProgram returns the first of the paths and names that can be run.
func FirstProgram(options drivers.Options, candidates ...string) string {
	return files.FirstProgram(options.Getenv("PATH"), candidates...)
}

var snapLauncher = regexp.MustCompile(`/snap/bin/([a-z0-9-]+)`)

// SnapOf names the snap that a program is, or starts, as Ubuntu's chromium-browser script does. It is "" for any other.
func SnapOf(m machine.Machine, program string) string {
	if m.System != machine.Linux {
		return ""
	}
	link, _ := os.Readlink(program)
	text := program + "\n" + link
	if file, err := os.Open(program); err == nil {
		defer file.Close()
		if start, _ := io.ReadAll(io.LimitReader(file, 16<<10)); strings.HasPrefix(string(start), "#!") {
			text += "\n" + string(start)
		}
	}
	if match := snapLauncher.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// ScratchRoot is a folder for temporary files that both we and the browser can reach.
// A snap has a /tmp of its own, and may not look into hidden folders of the home.
func ScratchRoot(m machine.Machine, program string) string {
	if snap := SnapOf(m, program); snap != "" {
		return filepath.Join(m.Home(), "snap", snap, "common")
	}
	return os.TempDir()
}

// sharesAppIdentity reports whether macOS would take this program, run headless, for the person's own browser.
func sharesAppIdentity(m machine.Machine, program string) bool {
	return m.System == machine.MacOS && slices.ContainsFunc(Browsers(m), func(b Browser) bool { return slices.Contains(b.Programs, program) })
}
