package local

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/extension"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

func TestWhereMCPClientsKeepTheirServers(t *testing.T) {
	const msix = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"
	for _, c := range []struct{ system, folder, client, want string }{
		{machine.Windows, "", "claude-desktop", "AppData/Roaming/Claude"},
		{machine.Windows, msix, "claude-desktop", msix},
		{machine.MacOS, "", "claude-desktop", "Library/Application Support/Claude"},
		{machine.Windows, "", "devin", "AppData/Roaming/devin"},
		{machine.MacOS, "", "devin", ".config/devin"},
		{machine.Linux, "", "vscode", ".config/Code/User"},
	} {
		home := t.TempDir()
		_ = os.MkdirAll(filepath.Join(home, c.folder), 0o700)
		clients := mcpClients(machine.Machine{System: c.system, Env: []string{"HOME=" + home}})
		if got := clients[c.client].path; filepath.Dir(got) != filepath.Join(home, c.want) {
			t.Errorf("%s on %s: got %s", c.client, c.system, got)
		}
		if got := withSuccessors([]string{"windsurf"}, clients); len(got) != 1 {
			t.Errorf("without Devin: got %v", got)
		}
		_ = os.MkdirAll(filepath.Dir(clients["devin"].path), 0o700)
		if got := withSuccessors([]string{"windsurf"}, clients); !slices.Contains(got, "devin") {
			t.Errorf("with Devin: got %v", got)
		}
	}
}

func TestBraveOnMacOSGetsItsHostInChromesFolder(t *testing.T) {
	usual := map[string]string{"chrome": "c", "brave": "b"}
	for system, want := range map[string]string{machine.MacOS: "b c", machine.Linux: "b"} {
		if got := strings.Join(withHostFolders(system, []string{"b"}, usual), " "); got != want {
			t.Errorf("%s: got %s", system, got)
		}
	}
}

func TestWhereFirefoxLooksForItsHost(t *testing.T) {
	for system, want := range map[string]string{
		machine.Linux:   "home/.mozilla/native-messaging-hosts",
		machine.MacOS:   "home/Library/Application Support/Mozilla/NativeMessagingHosts",
		machine.Windows: "data/extension",
	} {
		if got := filepath.ToSlash(firefoxHostsDir(system, "home", extension.Home{Dir: "data"})); got != want {
			t.Errorf("%s: got %s", system, got)
		}
	}
}

func TestADownloadedChromeIsGivenItsSandboxPermissions(t *testing.T) {
	for status, succeeds := range map[string]bool{"78": true, "79": false} {
		dir := filepath.Join(t.TempDir(), "chrome-win64")
		script := "#!/bin/sh\n[ \"$1\" = '--configure-browser-in-directory=" + dir + "' ] && exit " + status
		if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "setup.exe"), []byte(script), 0o700)); err != nil {
			t.Fatal(err)
		}
		if err := permitSandbox(t.Context(), filepath.Dir(dir)); (err == nil) != succeeds {
			t.Errorf("status %s: got %v", status, err)
		}
	}
}
