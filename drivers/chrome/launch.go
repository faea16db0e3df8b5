package chrome

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/chromium"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

const (
	launchTimeout = 60 * time.Second
	// exitGrace is how long a browser with a lasting profile gets to write it out.
	exitGrace = 5 * time.Second
)

// process is a browser that we started. It runs under no caller's deadline, as others may come to share it.
type process struct {
	// bridged says that another tool has been given the browser's address.
	bridged atomic.Bool

	key   string
	users int // guarded by the driver

	started chan struct{}
	browser *cdp.Browser
	scratch *scratchDir
	err     error
	// notices are for the first session that takes them.
	notices atomic.Pointer[[]string]

	stopping    context.Context
	requestStop context.CancelFunc
	stopped     chan struct{}
}

func launch(programs []string, options drivers.Options) *process {
	p := &process{started: make(chan struct{}), stopped: make(chan struct{})}
	p.stopping, p.requestStop = context.WithCancel(context.Background())
	go func() {
		defer close(p.stopped)
		m := machine.This(options.Env)
		if err := chromium.Start(m, options, programs, func(attempt chromium.Attempt) error { return p.run(m, attempt, options) }); err != nil {
			p.err = err
			close(p.started)
		}
	}()
	return p
}

// run starts the browser and, unless that fails, blocks until it ends and cleans up.
func (p *process) run(m machine.Machine, attempt chromium.Attempt, options drivers.Options) (err error) {
	program := attempt.Program
	if options.Headed && m.System == machine.Linux && options.Getenv("DISPLAY")+options.Getenv("WAYLAND_DISPLAY") == "" {
		return drivers.Errorf(codes.LaunchFailed, "--headed needs a display, and DISPLAY is not set").Try("leave --headed out, or use xvfb-run")
	}
	if p.scratch, err = newScratchDir(chromium.ScratchRoot(m, program)); err != nil {
		return err
	}
	defer p.scratch.remove()
	profile, persistent, err := profileDir(m, options, p.scratch)
	if err != nil {
		return err
	}

	var launchConn launchConn
	allocator, kill := chromedp.NewExecAllocator(context.Background(), append(launchConn.options(),
		chromedp.ExecPath(program), chromedp.UserDataDir(profile), chromedp.NoInheritEnv, chromedp.Env(chromium.Environment(options)...),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
			cmd.Args = append(slices.DeleteFunc(cmd.Args, func(s string) bool { return s == "about:blank" }), switches(m, options)...)
			if attempt.Unsandboxed {
				cmd.Args = append(cmd.Args, "--no-sandbox")
			}
			launchConn.prepare(cmd)
		}))...)
	defer kill()
	defer launchConn.close()
	root, cancel := chromedp.NewContext(allocator)
	defer cancel()

	launching, endLaunch := context.WithTimeout(p.stopping, launchTimeout)
	defer endLaunch()
	cancelKill := context.AfterFunc(launching, kill)
	if _, err := chromedp.FromContext(root).Allocator.Allocate(root); err != nil {
		return launchFailure(program, options.Profile, err)
	}
	if p.browser, err = cdp.NewBrowser(launching, launchConn.conn, true); err != nil {
		return launchFailure(program, options.Profile, err)
	}
	if err := loadExtensions(launching, launchConn.conn, m, program, options.Extensions); err != nil {
		return err
	}
	p.notices.Store(new(append(attempt.Notices, p.browser.CheckVersion(launching)...)))
	cancelKill()
	p.browser.WatchCookieStore()
	close(p.started)

	select {
	case <-launchConn.conn.Done():
	case <-p.stopping.Done():
		if persistent {
			launchConn.conn.Send("", "Browser.close", nil)
			grace := time.AfterFunc(exitGrace, kill)
			defer grace.Stop()
			chromedp.FromContext(root).Allocator.Wait()
		}
	}
	return nil
}

func loadExtensions(ctx context.Context, conn *wire.Conn, m machine.Machine, program string, folders []string) error {
	if m.System == machine.Windows && !slices.Contains(chromium.Browsers(m)[0].Programs, program) {
		return nil // the switch has loaded them
	}
	for _, folder := range folders {
		if err := conn.Call(ctx, "", "Extensions.loadUnpacked", cdp.Params{"path": folder}, nil); err != nil {
			return drivers.Errorf(codes.LaunchFailed, "the extension in %s was not loaded: %v", folder, err).
				Try("check its manifest.json; or agent-browser install, for a browser that takes any extension")
		}
	}
	return nil
}

func switches(m machine.Machine, options drivers.Options) []string {
	list := append(chromium.Switches(m.System, options), "--no-startup-window")
	if filepath.IsAbs(options.Profile) && chromium.MadeWithMockKeychain(m.System, options.Profile) {
		list = append(list, chromium.MockKeychain...)
	}
	if options.Profile != "" && !filepath.IsAbs(options.Profile) {
		list = append(list, "--profile-directory=Default") // where the copy of a named profile is put
	}
	if options.Proxy != "" && usesDefaultContext(options) {
		list = append(list, "--proxy-server="+options.Proxy, "--proxy-bypass-list=<-loopback>")
	}
	return list
}

func launchFailure(program, profile string, err error) error {
	if chromium.LacksSandbox(err) {
		return drivers.Errorf(codes.LaunchFailed, "%s did not start: No usable sandbox", program)
	}
	hint := "agent-browser doctor"
	if strings.Contains(err.Error(), "shared libraries") {
		hint = "agent-browser install --with-deps"
	} else if filepath.IsAbs(profile) {
		hint = "close any other browser that has this --profile open; or " + hint
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	return drivers.Errorf(codes.LaunchFailed, "%s did not start: %s", program, strings.Join(lines[max(0, len(lines)-3):], " ")).
		Try("%s", hint)
}

func (p *process) wait(ctx context.Context) (*cdp.Browser, error) {
	select {
	case <-p.started:
		return p.browser, p.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (p *process) ended() bool {
	select {
	case <-p.started:
		return p.err != nil || p.browser.Conn.Err() != nil
	default:
		return false
	}
}

func (p *process) stop() {
	p.requestStop()
	<-p.stopped
}
