package chromium

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

// Environment is the caller's environment, made fit for a browser that may outlive the caller and serve others: its temporary
// folder is one that lasts, and the proxy variables are removed, as each session's gateway applies its own.
func Environment(options drivers.Options) []string {
	env := slices.DeleteFunc(slices.Clone(options.Env), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return slices.Contains([]string{"TMPDIR", "TMP", "TEMP", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"}, name)
	})
	// Chrome puts a socket there, whose path must be short.
	dir := os.TempDir()
	if runtime.GOOS != machine.Windows {
		if trial, err := os.MkdirTemp("/tmp", "agent-browser-trial"); err == nil && os.Remove(trial) == nil {
			dir = "/tmp"
		}
	}
	return append(env, "TMPDIR="+dir, "TMP="+dir, "TEMP="+dir)
}

// Surroundings are the variables that a page can notice, so that only callers who agree on them share a browser.
func Surroundings(options drivers.Options) (values []string) {
	names := []string{"HOME", "TZ", "LANG", "LANGUAGE", "LC_ALL"}
	if options.Headed {
		names = append(names, "DISPLAY", "WAYLAND_DISPLAY")
	}
	for _, name := range names {
		values = append(values, options.Getenv(name))
	}
	return values
}
