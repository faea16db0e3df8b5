package daemon

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

// inheritedVariables describe the user and the machine, not one job. The rest come anew with each call.
var inheritedVariables = strings.Fields("HOME USER LOGNAME XDG_RUNTIME_DIR SSL_CERT_FILE SSL_CERT_DIR " +
	"GORACE GODEBUG GOCOVERDIR GOTRACEBACK " +
	"USERPROFILE USERNAME APPDATA LOCALAPPDATA PROGRAMDATA SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT")

// ownEnvironment is what the daemon keeps of the caller that happens to start it.
func ownEnvironment(callers machine.Machine) []string {
	env := slices.DeleteFunc(slices.Clone(callers.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inheritedVariables, strings.ToUpper(name))
	})
	if callers.System == machine.Windows {
		return append(env, "PATH="+callers.Getenv("SystemRoot")+`\System32`)
	}
	return append(env, "PATH=/usr/local/bin:/usr/bin:/bin")
}

// useOwnTempDir gives the daemon a temporary folder that no job will remove. Without a home, it keeps the system's.
func useOwnTempDir() {
	dir := config.Fallback(os.Environ(), nil).DataDir("scratch")
	if filepath.IsAbs(dir) && os.MkdirAll(dir, 0o700) == nil {
		for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
			_ = os.Setenv(name, dir)
		}
	}
}

// adoptSessionBus takes the keyring's address from any caller that has one. Its client reads only the process's variables.
func adoptSessionBus(callers []string) {
	const name = "DBUS_SESSION_BUS_ADDRESS"
	for _, entry := range callers {
		if address, found := strings.CutPrefix(entry, name+"="); found && address != os.Getenv(name) {
			_ = os.Setenv(name, address)
		}
	}
}
