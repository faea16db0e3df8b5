// Package config resolves a call's settings from flags, variables and config files, and keeps a less trusted
// source from loosening a guard that a more trusted one set.
package config

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

// Settings declares every setting. A field's name gives its flag (--max-output), variable
// (AGENT_BROWSER_MAX_OUTPUT) and config key (maxOutput), unless a tag gives another or "-" for none.
//
// The tag "effects" lists what a policy judges the setting by, and the tag "is" holds these traits:
//
//	outside  it is refused in a command string
//	project  it is allowed in ./agent-browser.json
//	launch   it is fixed when a session starts
//	local    only a browser that we launch can honour it
//	acting   it goes only with an action
//	opening  it goes only with open
//	path     it is made absolute, unless it is an address in a list
//	adds     a later source adds to its list
//	hidden   it is accepted, and left out of help
//	absent   Vercel's agent-browser has it, and it is refused here
type Settings struct {
	Session           string        `arg:"NAME" help:"Isolated session to use"`
	JSON              bool          `name:"json" is:"project" help:"Print one JSON object a step"`
	Brief             bool          `is:"project" help:"Output for a model: only what matters, and a look at the page at the end"`
	Bare              bool          `env:"-" key:"-" help:"Print page text without boundary markers"`
	ContentBoundaries bool          `help:"Wrap page text in boundary markers (default)"`
	MaxOutput         int           `arg:"CHARS" is:"project" help:"Cut page text at this length (default 50000)"`
	Timeout           time.Duration `arg:"MS" env:"DEFAULT_TIMEOUT" key:"defaultTimeout" help:"Time for a step (default 25 s) and for an element to become actionable (5 s)"`
	ChainTimeout      time.Duration `arg:"MS" flag:"-" help:"Time for a command string, less its waits (default 60 s)"`
	Diff              bool          `env:"-" key:"-" is:"acting" help:"After an action, print what changed on the page"`
	Response          string        `arg:"GLOB" env:"-" key:"-" is:"acting" effects:"read" help:"After an action, wait for and print the response to its request whose URL matches"`
	AllowErrors       bool          `is:"project" help:"Only warn of a refused save or form, for a test that provokes one"`
	Debug             bool          `is:"project" help:"Print each step's duration to stderr"`
	Config            string        `arg:"FILE" key:"-" is:"outside path" help:"Config file to use instead of the usual two"`
	Namespace         string        `arg:"NAME" is:"outside" help:"Use a separate daemon and saved states"`
	SocketDir         string        `arg:"DIR" flag:"-" key:"-" is:"path" help:"Folder for the daemon's socket and SESSION.pid files"`
	IdleTimeout       time.Duration `arg:"TIME" env:"IDLE_TIMEOUT_MS" is:"project" help:"Close an unused session after this long: 10s, 3m, 1h (default) or ms; 0 never"`

	Driver            string   `arg:"NAME" enum:"chrome extension playwright auto" is:"outside launch" help:"chrome (default), extension, playwright or auto"`
	Browser           string   `arg:"NAME" is:"outside launch" help:"Playwright's chromium, firefox or webkit; or which connected browser the extension driver uses"`
	ExecutablePath    string   `arg:"FILE" is:"local outside launch" help:"Browser program to launch"`
	Args              []string `arg:"SWITCHES" is:"local outside launch" help:"Browser switches, separated by commas or newlines"`
	Extensions        []string `arg:"DIR" flag:"extension" is:"outside launch path" help:"Unpacked browser extension to load (repeatable)"`
	Profile           string   `arg:"DIR|NAME" is:"outside launch" help:"Lasting profile folder, or a copy of a named profile of your browser"`
	Headed            bool     `is:"local project launch" help:"Show the browser's window"`
	Isolate           bool     `is:"local launch" help:"Give the session a browser process of its own"`
	Proxy             string   `arg:"URL" is:"outside launch" help:"HTTP or SOCKS5 proxy, with user:password@ if needed"`
	ProxyBypass       string   `arg:"HOSTS" is:"outside launch" help:"Hosts that skip the proxy"`
	IgnoreHTTPSErrors bool     `name:"ignore-https-errors" is:"local outside launch" help:"Accept invalid certificates"`
	AllowFileAccess   bool     `is:"local outside launch" help:"Let file: pages read other files"`
	HideScrollbars    bool     `is:"local project launch" help:"Hide scrollbars when headless (default)"`
	CDP               string   `arg:"PORT|URL" name:"cdp" is:"outside launch" help:"Attach to a running Chrome"`
	CDPHeaders        Headers  `arg:"JSON" name:"cdp-headers" is:"outside" help:"Headers for --cdp or --grid"`
	AutoConnect       bool     `is:"outside launch" help:"Attach to a local Chrome that has remote debugging on"`
	Grid              string   `arg:"URL" is:"outside launch" help:"Take a browser from a Selenium Grid"`
	GridCapabilities  string   `arg:"JSON" is:"outside launch" help:"With --grid: W3C capabilities to ask for"`
	PlaywrightServer  string   `arg:"URL" is:"outside launch" help:"Use a playwright run-server"`

	UserAgent    string   `arg:"TEXT" is:"project" help:"User-Agent to send"`
	ColorScheme  string   `arg:"SCHEME" enum:"dark light no-preference" is:"project" help:"dark, light or no-preference"`
	Headers      Headers  `arg:"JSON" is:"opening" help:"With open: headers sent to that origin only"`
	InitScripts  []string `arg:"FILE" flag:"init-script" is:"outside path" effects:"eval" help:"Script to run before every page's own (repeatable)"`
	DownloadPath string   `arg:"DIR" effects:"file" help:"Folder in which downloads are saved"`
	NoAutoDialog bool     `help:"Leave alert and beforeunload dialogs open"`
	PinTab       bool     `help:"Fail when the current tab closes, rather than move to another"`
	NoPinTab     bool     `env:"-" key:"-" help:"Undo --pin-tab"`
	Report       string   `arg:"DIR" effects:"file" help:"Keep each step, with a screenshot, for the report command"`

	Annotate          bool   `is:"project" help:"Number the controls in a screenshot"`
	ScreenshotDir     string `arg:"DIR" help:"Folder for screenshots that are given no path"`
	ScreenshotFormat  string `arg:"FORMAT" enum:"png jpeg" is:"project" help:"png (default) or jpeg"`
	ScreenshotQuality int    `arg:"0-100" is:"project" help:"JPEG quality (default 80)"`

	State            string        `arg:"FILE" effects:"file secret" help:"Saved state to load into the session"`
	Restore          string        `arg:"[NAME]" effects:"file secret" help:"Save and restore state automatically, under NAME or the session's name"`
	SessionName      string        `arg:"NAME" effects:"file secret" help:"Same as --restore NAME"`
	RestoreSave      string        `arg:"WHEN" enum:"auto always never" help:"auto (not after a failed restore; default), always or never"`
	RestoreCheckURL  string        `arg:"GLOB" name:"restore-check-url" help:"URL that the first page must have for the restore to count"`
	RestoreCheckText string        `arg:"TEXT" help:"Text that it must show"`
	RestoreCheckFn   string        `arg:"JS" is:"outside" effects:"eval" help:"Expression that must hold in it"`
	AutosaveInterval time.Duration `arg:"MS" flag:"-" env:"AUTOSAVE_INTERVAL_MS" help:"Least time between automatic saves (default 30 s; 0 saves only on close)"`
	StateExpireDays  int           `arg:"DAYS" flag:"-" help:"Do not restore automatic states older than this"`
	EncryptionKey    string        `arg:"HEX" flag:"-" key:"-" help:"64 hex digits; state files are then AES-256-GCM"`

	AllowedDomains      allowlist.List `arg:"HOSTS" help:"Hosts that the session may reach, such as example.com,*.cdn.net"`
	AllowlistBestEffort bool           `flag:"-" help:"Accept an allowlist on a driver that cannot make it airtight"`
	AllowlistAsk        bool           `flag:"-" help:"Let a person add a blocked host, in the inbox or with network allow"`
	GuardCredentials    bool           `help:"Refuse to give one site's cookie or storage value to another (default with a policy)"`
	ActionPolicy        []string       `arg:"FILE" is:"path adds" help:"JSON file of allowed and denied actions"`
	ConfirmActions      []string       `arg:"LIST" is:"adds" help:"Actions that need confirmation"`
	ReadOnly            bool           `help:"Refuse each request that could change something at a site, and show what it would have sent"`
	SafeAddresses       []string       `arg:"LIST" flag:"-" help:"Addresses that only read or sign in, whose requests are no writes: HOST/PATH[?NAME=VALUE], with * for any text"`
	ConfirmInteractive  bool           `help:"Take confirmations only from a terminal"`
	Workspace           string         `arg:"DIR" is:"path" help:"The only folder whose files steps may read and write"`
	FlowIndexes         []string       `arg:"LIST" flag:"-" is:"path" help:"Folders and addresses in which flow search and flow install look"`

	Decider           string   `arg:"NAME" flag:"-" enum:"builtin typesafe openrouter chat" help:"Who decides for task, ask and ~: builtin (nobody; the default), typesafe, openrouter or chat"`
	DeciderURL        string   `arg:"URL" flag:"-" name:"decider-url" help:"The decider's base address"`
	DeciderModel      string   `arg:"NAME" flag:"-" help:"The decider's model"`
	DeciderSecret     string   `arg:"NAME" flag:"-" help:"The stored secret that is the decider's key"`
	DeciderMaxTokens  int      `arg:"N" flag:"-" help:"Tokens that one task may spend on the decider (default 200000)"`
	DeciderConfidence []string `arg:"RULES" flag:"-" help:"How sure a decision must be, each as [HOST] [KIND=]LEVEL"`

	Engine      string `enum:"chrome" is:"hidden"`
	InputMode   string `enum:"instant" is:"hidden"`
	NoWebMCP    bool   `name:"no-webmcp" is:"launch hidden"`
	Provider    string `is:"absent"`
	Device      string `env:"IOS_DEVICE" is:"absent"`
	Enable      string `is:"absent"`
	CACert      string `name:"ca-cert" is:"absent"`
	NoCACert    bool   `name:"no-ca-cert" is:"absent"`
	UseSystemCA bool   `name:"use-system-ca" is:"hidden"`
	WebGPU      bool   `name:"webgpu" is:"absent"`
	Model       string `is:"absent"`
	Verbose     bool   `is:"absent"`
	Quiet       bool   `is:"absent"`

	// Dir and Env are the caller's.
	Dir string   `name:"-"`
	Env []string `name:"-"`
	// ConfigFiles were read, and Warnings says what in them was passed over.
	ConfigFiles []string `name:"-"`
	Warnings    []string `name:"-"`
	// ProjectWarnings are those about ./agent-browser.json, whose words they repeat. ProjectFault is why none of it could be used.
	ProjectWarnings []string `name:"-"`
	ProjectFault    error    `name:"-"`
	given           map[string]source
	// operatorPolicy says that a variable or the user's file has set a policy.
	operatorPolicy bool
}

// Headers are HTTP headers, given as a JSON object.
type Headers map[string]string

func defaults() Settings {
	return Settings{
		Session: "default", ContentBoundaries: true, MaxOutput: 50_000, Timeout: 25 * time.Second, ChainTimeout: time.Minute,
		IdleTimeout: time.Hour, HideScrollbars: true, ScreenshotQuality: 80, RestoreSave: "auto", AutosaveInterval: 30 * time.Second,
		DeciderMaxTokens: 200_000, given: map[string]source{},
	}
}

// Given reports whether any source set a setting, which is named by its address, as in s.Given(&s.MaxOutput).
func (s *Settings) Given(setting any) bool { return s.sourceOf(setting) > 0 }

// GivenByCaller is Given, but ignores the project's file, which may not change a running session.
func (s *Settings) GivenByCaller(setting any) bool {
	return s.Given(setting) && s.sourceOf(setting) != fromProjectFile
}

// Flagged reports whether a flag set it.
func (s *Settings) Flagged(setting any) bool { return s.sourceOf(setting) >= fromFlag }

func (s *Settings) sourceOf(setting any) source {
	for _, field := range Fields() {
		if field.in(s).Addr().Interface() == setting {
			return s.given[field.Name]
		}
	}
	panic("config: not the address of one of these settings")
}

// AsksToLaunch reports whether a flag was given that means something only to a browser that we launch.
// A variable that names the browser to launch is no request to launch one.
func (s *Settings) AsksToLaunch() bool {
	return s.Proxy != "" || slices.ContainsFunc(Fields(), func(f Field) bool { return f.Is("local") && s.given[f.Name] >= fromFlag })
}

// EffectsUnderPolicy lists the effects that the policy must judge: those of settings from a less trusted source than its own.
func (s *Settings) EffectsUnderPolicy() (effects []string) {
	for _, field := range Fields() {
		from := s.given[field.Name]
		isBelowOperator := from >= fromFlag && s.operatorPolicy
		if from == fromStep || isBelowOperator {
			effects = append(effects, strings.Fields(field.tag.Get("effects"))...)
		}
	}
	return effects
}

// GuardsCredentials reports whether a site's cookies and storage values are kept from other sites.
func (s *Settings) GuardsCredentials() bool {
	hasPolicy := len(s.ActionPolicy)+len(s.ConfirmActions) > 0
	isOnByDefault := hasPolicy && !s.Given(&s.GuardCredentials)
	return s.GuardCredentials || isOnByDefault
}

// HasRemoteDecider reports whether the operator lets page text go to a model.
func (s *Settings) HasRemoteDecider() bool { return s.Decider != "" && s.Decider != "builtin" }

// ElementTimeout is how long an element has to become actionable.
func (s *Settings) ElementTimeout() time.Duration {
	if s.Given(&s.Timeout) {
		return s.Timeout
	}
	return 5 * time.Second
}

// Getenv reads a variable of the caller's environment.
func (s *Settings) Getenv(name string) string { return machine.This(s.Env).Getenv(name) }

// Home is the caller's home folder.
func (s *Settings) Home() string { return machine.This(s.Env).Home() }

// DataDir returns a path in the user's installation.
func (s *Settings) DataDir(below ...string) string {
	return filepath.Join(append([]string{s.Home(), ".agent-browser"}, below...)...)
}

// AxeScript is where install a11y puts axe-core.
func (s *Settings) AxeScript() string {
	return s.DataDir("a11y", "node_modules", "axe-core", "axe.min.js")
}

// NamespaceDir is DataDir for what each namespace has of its own.
func (s *Settings) NamespaceDir(below ...string) string {
	if s.Namespace != "" {
		below = append([]string{"namespaces", s.Namespace}, below...)
	}
	return s.DataDir(below...)
}

// RestoreName is the name under which the session is saved automatically, or "".
func (s *Settings) RestoreName() string {
	switch s.Restore {
	case "", "false":
		return s.SessionName
	case "true":
		return s.Session
	}
	return s.Restore
}

// Abs resolves a path from the caller's directory, and a leading ~ from their home.
func (s *Settings) Abs(path string) string { return s.absFrom(s.Dir, path) }

func (s *Settings) absFrom(dir, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(s.Home(), path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
