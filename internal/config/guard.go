package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/files"
)

// GuardError is the refusal of a flag that would loosen a guard or get round one.
type GuardError struct{ message string }

func (e *GuardError) Error() string { return e.message }

// confining names the guards that make a session Confined.
var confining = []string{"allowed-domains", "action-policy", "confirm-actions", "read-only", "workspace"}

var guards = append([]string{"content-boundaries", "max-output", "confirm-interactive", "guard-credentials"}, confining...)

// runsCode names the settings that put a program of the caller's choosing where no guard can see it.
var runsCode = []string{"executable-path", "args", "extensions", "allow-file-access", "grid-capabilities"}

func (l layer) sets(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return l.values[name] != nil })
}

// Confined reports whether a guard limits what the session may reach or do.
func (s *Settings) Confined() bool {
	return len(s.AllowedDomains)+len(s.ActionPolicy)+len(s.ConfirmActions) > 0 || s.ReadOnly || s.Workspace != ""
}

// permits checks a value from a less trusted source against the settings so far.
func (s *Settings) permits(field Field, value any, from source, spelled string) error {
	present := field.in(s).Interface()
	if field.Name == "guard-credentials" {
		present = s.GuardsCredentials()
	}
	if from == fromUserFile || from == fromVariable || reflect.DeepEqual(value, present) {
		return nil
	}
	refuse := func(why string) error {
		return &GuardError{fmt.Sprintf("%s is refused: %s; leave it out, or ask the operator", spelled, why)}
	}
	loosens := false
	switch field.Name {
	case "allowed-domains":
		loosens = !s.AllowedDomains.Covers(value.(allowlist.List))
	case "content-boundaries", "confirm-interactive":
		loosens = s.given[field.Name] > 0 && !value.(bool)
	case "guard-credentials", "read-only":
		loosens = !value.(bool)
	case "max-output":
		loosens = s.given[field.Name] > 0 && s.given[field.Name] != fromProjectFile && value.(int) > s.MaxOutput
	case "workspace":
		loosens = s.Workspace != "" && (value == "" || !files.Inside(s.Workspace, value.(string)))
	case "allowlist-best-effort", "allowlist-ask":
		loosens = len(s.AllowedDomains) > 0
	case "safe-addresses":
		loosens = s.Confined()
	case "proxy":
		// A proxy sees all traffic, so it must be a host that the session could reach anyway.
		if proxy, err := parseProxy(value.(string)); err == nil && !allowlist.IsLoopback(proxy.Hostname()) {
			loosens = !s.AllowedDomains.AllowsHost(proxy.Hostname())
		}
	case "proxy-bypass":
		loosens = s.Confined() && s.Proxy != ""
	case "restore", "session-name":
		// Named states lie outside the workspace, and hold other tasks' logins.
		loosens = s.Workspace != "" && value != "" && value != "false"
	case "profile":
		loosens = s.Workspace != "" && !files.Inside(s.Workspace, value.(string))
	case "init-scripts", "action-policy":
		loosens = s.Workspace != "" && slices.ContainsFunc(value.([]string), func(path string) bool {
			return !files.Inside(s.Workspace, path) && !slices.Contains(s.ActionPolicy, path)
		})
	}
	choosesBrowser := field.Is("outside") && field.Is("launch")
	switch {
	case loosens:
		return refuse("it would loosen a guard that is already set")
	case s.Confined() && slices.Contains(runsCode, field.Name):
		return refuse("it could get round the guards that are set")
	case s.Confined() && choosesBrowser && s.given[field.Name] > 0:
		return refuse("the operator chose this along with the guards")
	}
	return nil
}

// Gateway names the proxy that the session's traffic goes through, if any, and the hosts that skip it.
func (s *Settings) Gateway() allowlist.Gateway {
	upstream, bypass, _ := s.upstreamProxy() // Load has refused a bad one
	return allowlist.Gateway{Upstream: upstream, Bypass: bypass}
}

func (s *Settings) upstreamProxy() (proxy *url.URL, bypass string, err error) {
	either := func(name string) string { return cmp.Or(s.Getenv(name), s.Getenv(strings.ToLower(name))) }
	bypass = cmp.Or(s.ProxyBypass, either("NO_PROXY"))
	if s.Proxy != "" {
		proxy, err = parseProxy(s.Proxy)
		return proxy, bypass, err
	}
	if proxy, err = parseProxy(cmp.Or(either("HTTPS_PROXY"), either("HTTP_PROXY"), either("ALL_PROXY"))); err != nil {
		return nil, "", nil
	}
	return proxy, bypass + ",localhost,.localhost,127.0.0.1,::1", nil
}

func parseProxy(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	proxy, err := url.Parse(text)
	if err != nil || proxy.Hostname() == "" {
		return nil, errors.New("--proxy takes an address such as http://user:password@host:8080")
	}
	port, known := map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}[proxy.Scheme]
	if !known {
		return nil, errors.New("--proxy takes an http, https or socks5 address")
	}
	proxy.Host = net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), port))
	return proxy, nil
}
