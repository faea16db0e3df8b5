// Package httpclient makes the clients for the requests that we send ourselves, not through a browser.
// Each reaches *.localhost as a browser does, and uses the caller's proxy, never that of whoever started the daemon.
package httpclient

import (
	"cmp"
	"crypto/tls"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"golang.org/x/net/http/httpproxy"
)

// New returns a client that goes by way of a gateway's upstream proxy. With a nil tlsConfig it checks certificates as usual.
func New(gateway allowlist.Gateway, tlsConfig *tls.Config) *http.Client {
	return &http.Client{Transport: newTransport(gateway, tlsConfig)}
}

// FromEnvironment returns a client that heeds HTTP_PROXY, HTTPS_PROXY and NO_PROXY, in either case.
func FromEnvironment(getenv func(name string) string) *http.Client {
	either := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToLower(name))) }
	proxies := httpproxy.Config{HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY")}
	transport := newTransport(allowlist.Gateway{}, nil)
	transport.TLSHandshakeTimeout = 10 * time.Second // some of its users have no deadline
	transport.Proxy = func(request *http.Request) (*url.URL, error) { return proxies.ProxyFunc()(request.URL) }
	return &http.Client{Transport: transport}
}

func newTransport(gateway allowlist.Gateway, tlsConfig *tls.Config) *http.Transport {
	transport := gateway.Transport()
	transport.DisableCompression, transport.TLSClientConfig = false, tlsConfig
	return transport
}
