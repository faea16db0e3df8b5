package playwright

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/chromium"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

func launch(running *pw.Playwright, options drivers.Options) (launched pw.Browser, notices []string, err error) {
	name := cmp.Or(options.Browser, "chromium")
	kind := map[string]pw.BrowserType{"chromium": running.Chromium, "firefox": running.Firefox, "webkit": running.WebKit}[name]
	if kind == nil {
		return nil, nil, drivers.Errorf(codes.LaunchFailed, "Playwright has no browser named %s", name).
			Try("--browser chromium, firefox or webkit")
	}
	if options.PlaywrightServer != "" {
		launched, err = connect(kind, options)
		return launched, nil, err
	}

	settings := pw.BrowserTypeLaunchOptions{Headless: new(!options.Headed), Args: options.Args, Env: map[string]string{}}
	for _, entry := range chromium.Environment(options) {
		name, value, _ := strings.Cut(entry, "=")
		settings.Env[name] = value
	}
	own := chromium.FirstProgram(options, kind.ExecutablePath())
	switch name {
	case "chromium":
		return launchChromium(kind, settings, options, own)
	case "firefox":
		settings.FirefoxUserPrefs = firefoxPrefs(options)
		// Left alone, Firefox calls home whatever its prefs say. Sessions have proxies of their own.
		settings.Proxy = &pw.Proxy{Server: "http://127.0.0.1:1"}
		// One variable names the browser of every driver, so it counts here only if it names a Firefox.
		named := chromium.FirstProgram(options, options.ExecutablePath)
		if !strings.Contains(strings.ToLower(named), "firefox") {
			named = ""
		}
		if named != "" || own == "" {
			stock := chromium.FirstProgram(options, named, "firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox",
				filepath.Join(options.Getenv("ProgramFiles"), "Mozilla Firefox", "firefox.exe"))
			if stock == "" {
				return nil, nil, drivers.Errorf(codes.LaunchFailed, "no Firefox was found").Try("apt install firefox-esr, or --executable-path")
			}
			settings.ExecutablePath, settings.Channel = &stock, new("moz-firefox")
		}
	}
	launched, err = kind.Launch(settings)
	return launched, nil, launchFailure(name, err)
}

// launchChromium prefers own, the one that Playwright has downloaded, unless another is named.
func launchChromium(kind pw.BrowserType, settings pw.BrowserTypeLaunchOptions, options drivers.Options,
	own string) (launched pw.Browser, notices []string, err error) {
	m := machine.This(options.Env)
	programs, err := chromium.Find(m, options)
	if own != "" && options.ExecutablePath == "" {
		programs = append([]string{own}, programs...)
	} else if err != nil {
		return nil, nil, err
	}
	settings.Args = chromium.Switches(m.System, options)
	err = chromium.Start(m, options, programs, func(attempt chromium.Attempt) (err error) {
		sandboxed := os.Geteuid() != 0 && !attempt.Unsandboxed && !slices.Contains(options.Args, "--no-sandbox")
		settings.ExecutablePath, settings.ChromiumSandbox, settings.DownloadsPath = &attempt.Program, &sandboxed, nil
		if chromium.SnapOf(m, attempt.Program) != "" {
			settings.DownloadsPath = new(filepath.Join(chromium.ScratchRoot(m, attempt.Program), "agent-browser-downloads"))
		}
		notices = attempt.Notices
		if launched, err = kind.Launch(settings); chromium.LacksSandbox(err) {
			return err
		}
		return launchFailure("chromium", err)
	})
	return launched, notices, err
}

func launchFailure(name string, err error) error {
	if err == nil {
		return nil
	}
	return drivers.Errorf(codes.LaunchFailed, "%s did not start: %s", name, firstLine(err)).
		Try("agent-browser doctor; for WebKit, npx playwright@%s install webkit", coreVersion)
}

func firefoxPrefs(options drivers.Options) map[string]any {
	const finePointerThatHovers = 2 | 4
	return map[string]any{
		"ui.primaryPointerCapabilities": finePointerThatHovers,
		"ui.allPointerCapabilities":     finePointerThatHovers,
		// Input misses cross-site frames unless they share their page's process.
		"fission.webContentIsolationStrategy":      0,
		"network.proxy.allow_hijacking_localhost":  true,
		"network.proxy.failover_direct":            false,
		"network.proxy.allow_bypass":               false,
		"network.dns.disablePrefetch":              true,
		"browser.sessionhistory.max_total_viewers": 0,
		"media.peerconnection.enabled":             len(options.AllowedDomains) == 0,
		"network.webtransport.enabled":             len(options.AllowedDomains) == 0,
	}
}

func connect(kind pw.BrowserType, options drivers.Options) (pw.Browser, error) {
	settings := pw.BrowserTypeConnectOptions{Headers: map[string]string{}, Timeout: new(20_000.0)}
	maps.Copy(settings.Headers, options.CDPHeaders)
	// A server honours this only if it was started with --unsafe.
	if options.ExecutablePath != "" {
		wanted, _ := json.Marshal(map[string]string{"executablePath": options.ExecutablePath})
		settings.Headers["x-playwright-launch-options"] = string(wanted)
	}
	connected, err := kind.Connect(options.PlaywrightServer, settings)
	if err != nil {
		reason := regexp.MustCompile(`\w+://\S+`).ReplaceAllString(firstLine(err), "the server")
		return nil, drivers.Errorf(codes.ConnectFailed, "cannot use the Playwright server: %s", reason).
			Try("check that it runs Playwright %s and has a browser", coreVersion)
	}
	return connected, nil
}
