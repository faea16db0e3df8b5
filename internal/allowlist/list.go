// Package allowlist holds the list of hosts that a session may reach, and the proxy that enforces it.
package allowlist

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// List is a sorted set of hosts in normal form; "*.name" covers name and all below it. Empty allows everything.
type List []string

// Parse reads entries separated by commas, semicolons or white space. An entry may be a pasted URL.
func Parse(text string) (List, error) {
	var list List
	for _, entry := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		host := entry
		if _, err := netip.ParseAddr(entry); err != nil {
			if !strings.Contains(host, "://") {
				host = "http://" + host
			}
			address, err := url.Parse(host)
			if err != nil {
				return nil, fmt.Errorf("%q is not a host name", entry)
			}
			host = address.Hostname()
		}
		bare, wild := strings.CutPrefix(host, "*.")
		if bare = Normalize(bare); bare == "" || strings.HasPrefix(bare, ".") || strings.Contains(bare, "*") {
			return nil, fmt.Errorf("%q is not a host name; write example.com or *.example.com", entry)
		}
		if wild {
			bare = "*." + bare
		}
		list = append(list, bare)
	}
	if len(list) == 0 && strings.TrimSpace(text) != "" {
		return nil, fmt.Errorf("%q names no host", text)
	}
	slices.Sort(list)
	return slices.Compact(list), nil
}

// With returns the list with more hosts, which are in normal form. An empty list allows them already.
func (l List) With(hosts ...string) List {
	if len(l) == 0 || len(hosts) == 0 {
		return l
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(l, hosts))))
}

// Normalize gives a host its one spelling: lower case, Punycode and no trailing dot. It returns "" for nonsense.
func Normalize(host string) string {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return address.String()
	}
	ascii, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(ascii, ".")
}

// AllowsHost reports whether the host may be reached.
func (l List) AllowsHost(host string) bool {
	if len(l) == 0 {
		return true
	}
	host = Normalize(host)
	return host != "" && slices.ContainsFunc(l, func(entry string) bool {
		bare, wild := strings.CutPrefix(entry, "*.")
		isSubdomain := wild && strings.HasSuffix(host, "."+bare)
		return host == bare || isSubdomain
	})
}

// Check reports whether a URL may be loaded and, if not, names what is refused: its host or its scheme.
func (l List) Check(address string) (refused string, ok bool) {
	if len(l) == 0 || address == "about:blank" {
		return "", true
	}
	scheme, rest, _ := strings.Cut(address, ":")
	if scheme = strings.ToLower(scheme); !slices.Contains([]string{"http", "https", "ws", "wss"}, scheme) {
		return scheme + ":", false
	}
	// Browsers end the host at a backslash too, and accept paths that url.Parse does not.
	authority := strings.TrimLeft(rest, `/\`)
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority = authority[:end]
	}
	parsed, err := url.Parse("//" + authority[strings.LastIndex(authority, "@")+1:])
	if err != nil {
		return "a malformed address", false
	}
	return Normalize(parsed.Hostname()), l.AllowsHost(parsed.Hostname())
}

// Covers reports whether everything that other allows is allowed by l.
func (l List) Covers(other List) bool {
	if len(l) == 0 || len(other) == 0 {
		return len(l) == 0
	}
	for _, entry := range other {
		// Read as a host, "*.name" is allowed only by a wildcard at or above name.
		if !l.AllowsHost(entry) {
			return false
		}
	}
	return true
}

func (l List) String() string { return strings.Join(l, ",") }

// IsLoopback reports whether a host always means this machine.
func IsLoopback(host string) bool {
	host = Normalize(host)
	address, err := netip.ParseAddr(host)
	isLocalName := host == "localhost" || strings.HasSuffix(host, ".localhost")
	isLocalAddress := err == nil && address.IsLoopback()
	return isLocalName || isLocalAddress
}
