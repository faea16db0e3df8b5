// Package drivers is the seam between the interpreter and a browser. A driver supplies primitives only:
// snapshots, refs, waiting and hit-testing are written once, above it.
package drivers

import (
	"context"
	"net/http"

	"github.com/agentbrowser/agent-browser/internal/machine"
)

// Driver opens browser contexts of one kind.
type Driver interface {
	// Name is the value of --driver that picks it.
	Name() string
	Able
	Open(context.Context, Options) (Context, error)
}

// Context is one session's share of a browser: its tabs, cookies and storage.
type Context interface {
	// NewPage opens a blank tab, which is also announced by a PageOpened event.
	NewPage(ctx context.Context, window bool) (Page, error)
	// ScratchPage opens an unannounced tab whose every request is answered locally with an empty document.
	ScratchPage(context.Context) (Page, error)
	// Configure applies the setup to every present and future tab.
	Configure(context.Context, Setup) error
	Cookies(context.Context) ([]Cookie, error)
	// SetCookies stores cookies; an expired one deletes the stored cookie of that name.
	SetCookies(context.Context, []Cookie) error
	// Ping returns once the browser has answered. A browser that misses the deadline is treated as frozen and lost.
	Ping(context.Context) error
	// Close releases the context, and the browser too if the driver started it and nothing else uses it.
	Close(context.Context) error
}

// Options choose the browser and bind a context to its session.
type Options struct {
	Session string
	// DataDir is the folder of the user's installation.
	DataDir string
	// Env is the caller's environment, which a launched browser inherits.
	Env []string

	Browser           string
	ExecutablePath    string
	Profile           string
	Args              []string
	Extensions        []string
	Headed            bool
	Isolate           bool
	IgnoreHTTPSErrors bool
	ShowScrollbars    bool
	NoWebMCP          bool
	// Proxy carries all of the context's traffic, loopback included.
	Proxy string

	CDP         string
	CDPHeaders  map[string]string
	AutoConnect bool
	Grid        string
	// GridCapabilities is a JSON object, or "".
	GridCapabilities string
	PlaywrightServer string

	// Resume asks for the pages that the session had when its connection was lost. A driver that has them announces them in Open.
	Resume bool

	// AllowedDomains is the allowlist in force, in normal form. Proxy enforces it where there is one.
	AllowedDomains []string
	// Admit, when set, is asked about every document request, and about all others if there is no Proxy.
	Admit func(page Page, url string, topLevel bool) bool

	// Script is a JavaScript expression whose value serves Frame.Call.
	Script string
	Setup  Setup
	// Events receives the context's events in order. It must not block.
	Events func(Event)
}

// Getenv reads a variable of the caller's environment.
func (o Options) Getenv(name string) string { return machine.This(o.Env).Getenv(name) }

// Remote reports whether the options name a browser that is already running.
func (o Options) Remote() bool {
	return o.CDP != "" || o.AutoConnect || o.Grid != "" || o.PlaywrightServer != ""
}

// Setup is what every tab of a context is given before its first request.
type Setup struct {
	Viewport      Viewport
	UserAgent     string
	ColorScheme   string
	ReducedMotion bool
	Offline       bool
	Position      *Position
	Headers       map[string]string
	// OriginHeaders are added to the requests for one origin only.
	OriginHeaders map[string]map[string]string
	// Credentials answer the HTTP authentication challenges of each origin for which LogsInAt is true.
	Credentials *Credentials
	LogsInAt    func(origin string) bool
	InitScripts []string
	Routes      []Route
	// Timezone and Locale need the ability Localizing.
	Timezone, Locale string
	// Transports make the requests to some origins in the browser's place. They need the ability ClientCertificates.
	Transports map[string]http.RoundTripper
	// Gate, if set, is shown each request that is about to leave, which waits until answer is called, once, at any time.
	// It must not block. Without the ability HoldingRequests, it may miss bodies and a service worker's requests.
	Gate func(request Outgoing, answer func(allow bool))
}

// Outgoing is a request that has not left yet. Its ID is that of its events, or "" if it has none.
type Outgoing struct {
	Request
	// Page is nil if the request belongs to no one tab, as a service worker's does.
	Page Page
	// TopLevel says that it would load the tab's own document.
	TopLevel bool
	// PartlyKnown says that Body lacks something, such as a file's content.
	PartlyKnown bool
}

// Viewport is an emulated screen. The zero value leaves the window as it is.
type Viewport struct {
	Width, Height int
	Scale         float64
	Mobile        bool
}

// Position is an emulated location.
type Position struct{ Latitude, Longitude float64 }

// Credentials are a user name and password.
type Credentials struct{ Username, Password string }

// Route intercepts matching requests. With neither Abort nor Body, they pass.
type Route struct {
	Pattern string
	Matches func(url, resourceType string) bool
	Abort   bool
	Body    *string
	Headers map[string]string
	// Answer, if set, gives each matching request an answer of its own. For nil, the rest of the route applies.
	Answer func(method, url, body string) *Answer
}

// Answer is a response that is made in the server's place.
type Answer struct {
	Status  int
	Headers map[string]string
	Body    string
}

// Cookie has the fields of Playwright's storage state.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is the top-level site of a partitioned cookie.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}
