package webfetch

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
)

// cookieHeader picks the browser's cookies for an address. net/http's jar would drop values that browsers accept, such as JSON.
func cookieHeader(cookies []drivers.Cookie, address *url.URL) string {
	host, folder := allowlist.Normalize(address.Hostname()), cmp.Or(address.EscapedPath(), "/")
	isSecure := address.Scheme == "https" || allowlist.IsLoopback(host)
	slices.SortStableFunc(cookies, func(a, b drivers.Cookie) int { return len(b.Path) - len(a.Path) })
	var pairs []string
	for _, cookie := range cookies {
		domain, shared := strings.CutPrefix(cookie.Domain, ".")
		onHost := host == strings.Trim(domain, "[]") || (shared && strings.HasSuffix(host, "."+domain))
		onPath := folder == cookie.Path || strings.HasPrefix(folder, strings.TrimSuffix(cookie.Path, "/")+"/")
		if onHost && onPath && (isSecure || !cookie.Secure) && cookie.PartitionKey == "" {
			pairs = append(pairs, strings.TrimPrefix(cookie.Name+"="+cookie.Value, "="))
		}
	}
	return strings.Join(pairs, "; ")
}

// cookiesFrom returns those of a response's cookies that a browser would keep.
func cookiesFrom(given []*http.Cookie, address *url.URL) (kept []drivers.Cookie) {
	host := allowlist.Normalize(address.Hostname())
	sameSite := map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}
	for _, one := range given {
		cookie := drivers.Cookie{Name: one.Name, Value: one.Value, Domain: host, Path: one.Path, Expires: -1,
			HTTPOnly: one.HttpOnly, Secure: one.Secure, SameSite: sameSite[one.SameSite]}
		if one.Quoted {
			cookie.Value = `"` + one.Value + `"`
		}
		if !strings.HasPrefix(one.Path, "/") {
			cookie.Path = path.Dir(cmp.Or(address.EscapedPath(), "/"))
		}
		if one.MaxAge != 0 {
			one.Expires = time.Now().Add(time.Duration(one.MaxAge) * time.Second)
		}
		if !one.Expires.IsZero() {
			cookie.Expires = float64(max(one.Expires.Unix(), 1))
		}
		domain := allowlist.Normalize(strings.TrimPrefix(one.Domain, "."))
		_, notRegistrable := publicsuffix.EffectiveTLDPlusOne(domain)
		isShared := domain != "" && notRegistrable == nil && strings.HasSuffix("."+host, "."+domain)
		if isShared {
			cookie.Domain = "." + domain
		}
		mayBeSecure := address.Scheme == "https" || allowlist.IsLoopback(host)
		isDomainValid := isShared || domain == "" || domain == host
		isSecureValid := mayBeSecure || !one.Secure
		isSameSiteValid := one.Secure || cookie.SameSite != "None"
		if isDomainValid && isSecureValid && isSameSiteValid {
			kept = append(kept, cookie)
		}
	}
	return kept
}
