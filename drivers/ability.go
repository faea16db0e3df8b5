package drivers

import (
	"context"
	"encoding/json"
	"slices"
)

// Ability is something that not every driver can do. Its value is its name in messages and docs.
type Ability string

// The abilities.
const (
	ClosedShadowRoots  Ability = "closed shadow roots"
	Listeners          Ability = "finding click listeners"
	IsolatedWorld      Ability = "an isolated script world"
	AirtightAllowlist  Ability = "an airtight allowlist"
	Launching          Ability = "launch options"
	Profiles           Ability = "profiles and browser extensions"
	Attaching          Ability = "--cdp, --auto-connect and --grid"
	PlaywrightServer   Ability = "--playwright-server"
	PrivateCookies     Ability = "a cookie jar of its own"
	PDF                Ability = "PDF output"
	RawCDP             Ability = "raw CDP calls"
	CDPAddress         Ability = "a CDP address"
	DeviceEmulation    Ability = "device, media and offline emulation"
	HTTPCredentials    Ability = "HTTP authentication"
	Permissions        Ability = "clipboard and location access"
	Tracing            Ability = "tracing"
	Profiling          Ability = "profiling"
	Video              Ability = "video recording"
	SharedTabs         Ability = "borrowing the person's tabs"
	RemovingScripts    Ability = "removing init scripts"
	Localizing         Ability = "time zone and locale emulation"
	ClientCertificates Ability = "client certificates"
	Debugging          Ability = "breakpoints, scripts, audits and WebMCP"
	TrustedInput       Ability = "trusted input"
	MockResponses      Ability = "answering requests in the server's place"
	HoldingRequests    Ability = "holding or refusing writes"
)

// Abilities lists every ability.
func Abilities() []Ability {
	return []Ability{ClosedShadowRoots, Listeners, IsolatedWorld, AirtightAllowlist, Launching, Profiles, Attaching,
		PlaywrightServer, PrivateCookies, PDF, RawCDP, CDPAddress, DeviceEmulation, HTTPCredentials, Permissions, Tracing, Profiling,
		Video, SharedTabs, RemovingScripts, Localizing, ClientCertificates, Debugging, TrustedInput, MockResponses, HoldingRequests}
}

// Able lists abilities. Every Driver implements it; a Context does too if its abilities are known only once it is open.
type Able interface {
	// Abilities lists what a context opened with these options can do.
	Abilities(Options) []Ability
}

// Can reports whether a context opened with these options has an ability.
func Can(able Able, options Options, ability Ability) bool {
	return slices.Contains(able.Abilities(options), ability)
}

// DevToolsPage is a Page that speaks the Chrome DevTools Protocol: PDF, RawCDP, Profiling, Video and Debugging.
type DevToolsPage interface {
	CDP(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error)
	PDF(context.Context) ([]byte, error)
	// Profile starts a DevTools trace; stop ends it and returns its JSON.
	Profile(ctx context.Context, categories []string) (stop func(context.Context) ([]byte, error), err error)
	// Screencast passes each painted frame as JPEG to a function that must not block.
	Screencast(ctx context.Context, frame func([]byte)) (stop func(), err error)
	// Listen passes a domain's events of the tab's own process, in order, to a function that must not block. Nil unsubscribes.
	Listen(domain string, listener func(method string, params []byte))
}

// DevToolsFrame is a Frame of such a page.
type DevToolsFrame interface {
	// Extend runs a library beside the page script, out of the page's sight.
	Extend(ctx context.Context, source string) error
}

// Tracer is a Context with a trace format of its own.
type Tracer interface {
	Trace(context.Context) (stop func(context.Context) ([]byte, error), err error)
	// MarkStep names what happens in a running trace until done is called.
	MarkStep(name string) (done func())
}

// PermissionSetter is a Context with the ability Permissions.
type PermissionSetter interface {
	// SetPermission takes a name of the Permissions API, such as "notifications".
	SetPermission(ctx context.Context, origin, name string, granted bool) error
}

// Addressable is a Context with the ability CDPAddress.
type Addressable interface {
	CDPAddress(context.Context) (string, error)
}

// Lender is a Context with the ability SharedTabs.
type Lender interface {
	SharedTabs(context.Context) ([]SharedTab, error)
	// Claim borrows a shared tab. Closing the Page gives the tab back.
	Claim(ctx context.Context, id string) (Page, error)
}

// SharedTab is a tab that the person offers.
type SharedTab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// Notifier is a Context with warnings about how it was opened, such as that the browser runs without its sandbox.
type Notifier interface{ Notices() []string }

// Enforcer is a Context whose browser keeps a copy of the allowlist.
type Enforcer interface {
	SetAllowlist(ctx context.Context, domains []string) error
}

// StatusShower is a Context that shows its person what a session is doing, and takes their answers.
type StatusShower interface {
	ShowStatus(ctx context.Context, status any) error
	OnAnswer(func(id, choice, text string) error)
}

// MemoryReleaser is a Context that can take less memory for a while, in a way that its pages do not notice.
type MemoryReleaser interface {
	Rest(ctx context.Context) (wake func(context.Context) error)
}

// Prober is a Driver that is not always usable. --driver auto asks it before choosing it.
type Prober interface {
	Available(context.Context, Options) bool
}
