package chromium

import (
	"regexp"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

// Attempt is one way to start a browser.
type Attempt struct {
	Program     string
	Unsandboxed bool
	// Notices are warnings for the user if it succeeds.
	Notices []string
}

// sandboxFailure matches what Chrome, and Playwright for it, say when neither user namespaces nor a setuid helper can be used.
var sandboxFailure = regexp.MustCompile(`No usable sandbox|SUID sandbox helper|Failed to move to new namespace|sandboxing failed`)

// LacksSandbox reports whether a launch failed for want of a sandbox.
func LacksSandbox(err error) bool { return err != nil && sandboxFailure.MatchString(err.Error()) }

// Start launches the first of the programs. If its sandbox is unavailable, a container or CI job runs it unsandboxed. On a
// person's machine the other programs are tried instead, as Ubuntu grants the sandbox only to browsers that it knows.
func Start(m machine.Machine, options drivers.Options, programs []string, launch func(Attempt) error) error {
	first := Attempt{Program: programs[0]}
	if !options.Headed && options.ExecutablePath == "" && sharesAppIdentity(m, first.Program) {
		first.Notices = []string{"until this session closes, macOS may send it the links and Dock clicks " +
			"that are meant for the person's own browser; agent-browser install fetches one that avoids this"}
	}
	if err := launch(first); !LacksSandbox(err) {
		return err
	}
	if m.Disposable() {
		return launch(Attempt{Program: first.Program, Unsandboxed: true,
			Notices: []string{"the browser runs without its sandbox, which this container or CI job does not allow"}})
	}
	if slices.ContainsFunc(programs[1:], func(other string) bool { return launch(Attempt{Program: other}) == nil }) {
		return nil
	}
	return drivers.Errorf(codes.LaunchFailed,
		"%s cannot use its sandbox, as this system denies it user namespaces (Ubuntu does so with AppArmor)", first.Program).
		Try("install Google Chrome's .deb or the system's Chromium; or sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0; " +
			"or, for sites that you trust, AGENT_BROWSER_ARGS=--no-sandbox")
}
