package main_test

import (
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/internal/testsite"
)

func TestAClientOfAnotherVersionLosesNoSession(t *testing.T) {
	t.Parallel()
	user, site := newUser(t), httptest.NewServer(&testsite.Site{})
	defer site.Close()
	other := *user
	other.Program = filepath.Join(t.TempDir(), "agent-browser")
	if printed, err := exec.Command("go", "build", "-o", other.Program,
		"-ldflags=-X github.com/agentbrowser/agent-browser/internal/host.Version=9.9.9", ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	for _, step := range []struct {
		run           func(...string) (string, error)
		command, want string
	}{
		{user.Run, "open " + site.URL, "Sign in"}, {other.Run, "get title", "version_mismatch"}, {user.Run, "get title", "Sign in"},
		{other.Run, "close", "Closed"}, {other.Run, "open " + site.URL, "Sign in"},
	} {
		if printed, _ := step.run(step.command); !strings.Contains(printed, step.want) {
			t.Fatalf("%s: got %s", step.command, printed)
		}
	}
}
