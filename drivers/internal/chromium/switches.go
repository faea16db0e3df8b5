package chromium

import (
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

var quietSwitches = []string{
	"--no-first-run", "--no-default-browser-check", "--no-pings", "--disable-background-networking",
	"--disable-component-update", "--disable-sync", "--disable-default-apps", "--disable-breakpad",
	"--disable-client-side-phishing-detection", "--disable-domain-reliability", "--disable-search-engine-choice-screen",
	"--disable-component-extensions-with-background-pages", "--metrics-recording-only",
	"--component-updater=url-source=data:", // despite those, it asks for components unless it has nowhere to ask
}

// drivableSwitches stop the browser from pausing, prompting or acting by itself.
var drivableSwitches = []string{
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-hang-monitor", "--disable-ipc-flooding-protection", "--disable-popup-blocking", "--disable-prompt-on-repost",
	"--disable-back-forward-cache", "--disable-auto-reload", "--disable-dev-shm-usage", "--force-color-profile=srgb",
}

var unusedFeatures = []string{"Translate", "OptimizationHints", "MediaRouter", "HttpsUpgrades",
	"AutofillServerCommunication", "NetworkTimeServiceQuerying"}

// windowFeatures draw the browser's own interface, which costs half of a headless launch.
var windowFeatures = []string{"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup",
	"PreloadTopChromeWebUI", "InitialWebUI", "WebUIReloadButton"}

// withMouse tells pages that there is a mouse, which a browser without a screen would deny.
const withMouse = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"

// Switches is the command line for these options, less the profile and the debugging channel.
func Switches(system string, options drivers.Options) []string {
	switches := slices.Concat(quietSwitches, drivableSwitches)
	disabled := slices.Clone(unusedFeatures)
	disabled = append(disabled, "DeferRendererTasksAfterInput") // an action waits for those tasks, and so would wait for a frame
	enabled := []string{"CDPScreenshotNewSurface"}              // a screenshot then waits for one frame fewer
	if !options.NoWebMCP {
		enabled = append(enabled, "WebMCPTesting", "DevToolsWebMCPSupport")
	}
	if !options.Headed {
		disabled = append(disabled, windowFeatures...)
		switches = append(switches, "--headless", "--mute-audio", "--window-size=1280,720", withMouse)
		if !options.ShowScrollbars {
			switches = append(switches, "--hide-scrollbars")
		}
	}
	switch system {
	case machine.MacOS:
		disabled = append(disabled, "MacAppCodeSignClone") // a killed browser would leave a copy of its app behind
	case machine.Windows:
		// From an administrator's shell, and as Edge, it would start itself anew, out of our reach.
		switches = append(switches, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
		if !options.Headed {
			switches = append(switches, "--window-position=-32000,-32000") // the hidden window can show as a blank box
		}
	}
	if options.Profile == "" {
		switches = append(switches, MockKeychain...)
		// It would ask Google which accounts it has. It refuses to connect to this port.
		switches = append(switches, "--gaia-url=http://gaia.localhost:1")
	}
	if options.IgnoreHTTPSErrors {
		switches = append(switches, "--ignore-certificate-errors")
	}
	// Branded Chrome ignores --load-extension, so the driver loads them by a call. Over the port that Windows uses, some refuse that call.
	if len(options.Extensions) > 0 && system == machine.Windows {
		switches = append(switches, "--load-extension="+strings.Join(options.Extensions, ","))
	}
	if len(options.Extensions) > 0 {
		switches = append(switches, "--enable-unsafe-extension-debugging")
	}
	for _, argument := range options.Args {
		// Chrome keeps only the last of a repeated switch.
		if features, ok := strings.CutPrefix(argument, "--disable-features="); ok {
			disabled = append(disabled, features)
		} else if features, ok := strings.CutPrefix(argument, "--enable-features="); ok {
			enabled = append(enabled, features)
		} else {
			switches = append(switches, argument)
		}
	}
	if len(options.AllowedDomains) > 0 {
		// WebRTC ignores a proxy unless both are given.
		switches = append(switches, "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
			"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--disable-quic")
		disabled = append(disabled, "WebRtcHideLocalIpsWithMdns")
	}
	return append(switches, "--disable-features="+strings.Join(disabled, ","), "--enable-features="+strings.Join(enabled, ","))
}
